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
	lease    *lease

	assign    func(to, from Pointer)
	copyRows  func(to, from Pointer, n int)
	clearRows func(first Pointer, n int)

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
	t := newType(reflect.TypeFor[T]())
	t.assign = func(to, from Pointer) { *(*T)(to) = *(*T)(from) }
	t.copyRows = func(to, from Pointer, n int) { copy(unsafe.Slice((*T)(to), n), unsafe.Slice((*T)(from), n)) }
	t.clearRows = func(first Pointer, n int) { clear(unsafe.Slice((*T)(first), n)) }
	return t
}

// TypeLike is [TypeOf] for a struct type that is made at run time.
func TypeLike(of reflect.Type) Type {
	t := newType(of)
	t.assign = func(to, from Pointer) { reflect.NewAt(of, to).Elem().Set(reflect.NewAt(of, from).Elem()) }
	t.copyRows = func(to, from Pointer, n int) { reflect.Copy(reflect.SliceAt(of, to, n), reflect.SliceAt(of, from, n)) }
	t.clearRows = func(first Pointer, n int) { reflect.SliceAt(of, first, n).Clear() }
	return t
}

func newType(t reflect.Type) Type {
	lease, number := newLease()
	return Type{number: number, lease: lease, size: t.Size(), pointers: holdsPointers(t), Go: t}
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

// Copy copies a component as an assignment does, and then each described list and map.
func (t *Type) Copy(to, from Pointer) {
	if t.assign(to, from); !t.Plan.Flat {
		t.Plan.Unshare(to)
	}
}

// fill is [Type.Copy] to n neighbouring cells.
func (t *Type) fill(to, from Pointer, n int) {
	t.assign(to, from)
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
