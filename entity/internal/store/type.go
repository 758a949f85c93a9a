package store

import (
	"reflect"
	"runtime"
	"sync"
	"unsafe"

	"github.com/facet-engine/facet/internal/values"
)

// A Pointer is the address of a component, or of a column of them, whose type
// is known from elsewhere.
type Pointer = unsafe.Pointer

// A Type says how the components of one type are made and copied.
type Type struct {
	number   int // unique in the process
	size     uintptr
	pointers bool
	copyRows func(to, from Pointer, n int)
	zero     Pointer
	lease    *lease

	Go   reflect.Type
	Plan *values.Plan
	// Key orders layouts, and is the same in every process.
	Key [16]byte
	// Transient columns are left as they are by [Store.Load]. A layout that is born
	// with one is left out of a [Copy].
	Transient bool
	// Owner is for the store's user.
	Owner any
}

// numbers hands out the numbers of types. One is used again once its type is
// garbage, so that a library that is loaded again and again does not grow the tables.
var numbers struct {
	sync.Mutex
	last int
	free []int
}

// A lease is a number that is in use. It is too large to share an allocation.
type lease [4]int

func newLease() (*lease, int) {
	numbers.Lock()
	defer numbers.Unlock()
	var number int
	if n := len(numbers.free) - 1; n >= 0 {
		number, numbers.free = numbers.free[n], numbers.free[:n]
	} else {
		numbers.last++
		number = numbers.last
	}
	l := new(lease)
	runtime.AddCleanup(l, func(number int) {
		numbers.Lock()
		defer numbers.Unlock()
		numbers.free = append(numbers.free, number)
	}, number)
	return l, number
}

// TypeOf returns the type of a T.
func TypeOf[T any]() Type {
	return newType(reflect.TypeFor[T](), func(to, from Pointer, n int) {
		if n == 1 {
			*(*T)(to) = *(*T)(from)
		} else {
			copy(unsafe.Slice((*T)(to), n), unsafe.Slice((*T)(from), n))
		}
	})
}

// TypeLike is [TypeOf] for a struct type that is made at run time.
func TypeLike(t reflect.Type) Type {
	return newType(t, func(to, from Pointer, n int) { reflect.Copy(reflect.SliceAt(t, to, n), reflect.SliceAt(t, from, n)) })
}

func newType(t reflect.Type, copyRows func(to, from Pointer, n int)) Type {
	lease, number := newLease()
	return Type{
		number: number, lease: lease, size: t.Size(), pointers: holdsPointers(t),
		copyRows: copyRows, zero: reflect.New(t).UnsafePointer(), Go: t,
	}
}

// holdsPointers reports whether a value of type t can keep other memory alive.
func holdsPointers(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return holdsPointers(t.Elem())
	case reflect.Struct:
		for f := range t.Fields() {
			if holdsPointers(f.Type) {
				return true
			}
		}
		return false
	default:
		return t.Kind() > reflect.Complex128 // the kinds up to here are booleans and numbers
	}
}

// Number tells apart the types of one process.
func (t *Type) Number() int { return t.number }

// Zero returns a zero value, which must not be written.
func (t *Type) Zero() Pointer { return t.zero }

// Assign copies a component as an assignment does.
func (t *Type) Assign(to, from Pointer) {
	switch { // a call would cost more than the copy of a small one
	case t.pointers:
		t.copyRows(to, from, 1)
	case t.size == 16:
		*(*[16]byte)(to) = *(*[16]byte)(from)
	case t.size == 8:
		*(*[8]byte)(to) = *(*[8]byte)(from)
	default:
		t.copyRows(to, from, 1)
	}
}

// Copy is [Type.Assign], with a copy of each described list and map.
func (t *Type) Copy(to, from Pointer) {
	if t.Assign(to, from); !t.Plan.Flat {
		t.Plan.Unshare(to)
	}
}

// fill is [Type.Copy] to n neighbouring cells.
func (t *Type) fill(to, from Pointer, n int) {
	t.Assign(to, from)
	for done := 1; done < n; done *= 2 {
		t.copyRows(t.Plan.At(to, done), to, min(done, n-done))
	}
	for i := 0; i < n && !t.Plan.Flat; i++ {
		t.Plan.Unshare(t.Plan.At(to, i))
	}
}

// Clone returns a new component that is a [Type.Copy] of another.
func (t *Type) Clone(from Pointer) Pointer {
	to := reflect.New(t.Go).UnsafePointer()
	t.Copy(to, from)
	return to
}

func (t *Type) newRows(n int) Pointer {
	return reflect.MakeSlice(reflect.SliceOf(t.Go), n, n).UnsafePointer()
}

// Box returns the component at p as a pointer to its struct.
func (t *Type) Box(p Pointer) any { return reflect.NewAt(t.Go, p).Interface() }

// Unbox undoes [Type.Box]. It returns nil for a value of another type.
func (t *Type) Unbox(value any) Pointer {
	if boxed := reflect.TypeOf(value); boxed.Kind() != reflect.Pointer || boxed.Elem() != t.Go {
		return nil
	}
	return reflect.ValueOf(value).UnsafePointer()
}

// Cell returns one cell of a column of Ts, with no check of bounds.
func Cell[T any](column Pointer, row int) *T {
	var zero T
	return (*T)(unsafe.Add(column, uintptr(row)*unsafe.Sizeof(zero)))
}

// After returns the cell that is n rows after another.
func After[T any](cell *T, n int) *T {
	return (*T)(unsafe.Add(Pointer(cell), uintptr(n)*unsafe.Sizeof(*cell)))
}

// Cells returns the cells of a column of Ts from from up to to, of which there is at least one.
func Cells[T any](column Pointer, from, to int) []T {
	return unsafe.Slice(Cell[T](column, from), to-from)
}

// Erase returns method, if it is a Typed, as an Erased. The two may differ only
// in that one takes a [Pointer] for a pointer. A wrapper would be safe, but would
// double the cost of each call.
func Erase[Typed, Erased any](method reflect.Value) (erased Erased) {
	if method.IsValid() && method.Type().AssignableTo(reflect.TypeFor[Typed]()) {
		reflect.ValueOf((*Typed)(Pointer(&erased))).Elem().Set(method)
	}
	return erased
}

// SameBytes compares two slices of one length whose items have no padding. It is
// many times faster than comparing them item by item.
func SameBytes[T any](a, b []T) bool {
	var zero T
	size := len(a) * int(unsafe.Sizeof(zero))
	return unsafe.String((*byte)(Pointer(unsafe.SliceData(a))), size) == unsafe.String((*byte)(Pointer(unsafe.SliceData(b[:len(a)]))), size)
}
