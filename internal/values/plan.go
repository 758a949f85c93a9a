// Package values works on components' values in memory. A [Plan] is compiled once
// for each described type, and copying, comparing, encoding and finding references
// are then loops over it. So they all agree on what a value consists of.
package values

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/facet-engine/facet/property"
)

// A Pointer is the address of a value whose type is known from its plan.
type Pointer = unsafe.Pointer

// Address returns the address of v, which must have one.
func Address(v reflect.Value) Pointer { return v.Addr().UnsafePointer() }

// A Plan says where the described parts of a value are.
type Plan struct {
	Size uintptr
	// Flat is set if assignment copies the value deeply: it holds no list or map.
	Flat bool
	// Whole is set if the plan leaves out no field, at any depth.
	Whole bool

	goType reflect.Type
	steps  []step // every part, as declared
	runs   []run  // the parts that are plain bytes, joined where they touch
	others []step // the rest
}

// A step is a number, a string or a collection.
type step struct {
	kind      reflect.Kind // Struct for one with no fields
	offset    uintptr
	size      uintptr // of a number
	described *property.Type
	state     bool
	length    int   // of an array
	key, elem *Plan // of a collection
}

type run struct{ offset, size uintptr }

// Compile returns the plan of all that t describes.
func Compile(t *property.Type) *Plan { return CompileSome(t, nil) }

// CompileSome returns the plan of some fields of a struct. Keep is asked of each
// field that is not itself a struct, and gets its path, such as ".Stats.Health".
func CompileSome(t *property.Type, keep func(path string, f *property.Field) bool) *Plan {
	p := &Plan{Size: t.Go.Size(), Flat: true, Whole: keep == nil, goType: t.Go}
	p.add(&property.Field{Type: t}, 0, "", keep)
	return p
}

func (p *Plan) add(f *property.Field, offset uintptr, path string, keep func(string, *property.Field) bool) {
	t := f.Type
	s := step{kind: t.Go.Kind(), offset: offset, described: t, state: f.State}
	switch {
	case t.Kind == property.Struct:
		if p.Whole = p.Whole && countFields(t.Go, t, nil) == len(t.Fields); len(t.Fields) == 0 {
			p.steps = append(p.steps, s)
		}
		for i := range t.Fields {
			inner := &t.Fields[i]
			p.add(inner, offset+offsetOf(t.Go, inner.Index), path+"."+inner.Name, keep)
		}
	case keep != nil && !keep(path, f):
	case s.kind == reflect.Struct: // a vector, a rotation or a colour
		for part := range t.Go.Fields() {
			p.addPlain(step{kind: part.Type.Kind(), offset: offset + part.Offset, described: t, state: f.State}, part.Type.Size())
		}
	case t.Elem != nil:
		p.addCollection(s)
	case s.kind == reflect.String:
		p.steps, p.others = append(p.steps, s), append(p.others, s)
	default:
		p.addPlain(s, t.Go.Size())
	}
}

func (p *Plan) addCollection(s step) {
	t := s.described
	if s.elem = Compile(t.Elem); t.Key != nil {
		s.key = Compile(t.Key)
	}
	if s.kind == reflect.Array {
		s.length, p.Whole = t.Go.Len(), p.Whole && s.elem.Whole
		if s.elem.plain() {
			p.addPlain(s, t.Go.Size())
			return
		}
	}
	p.Flat = p.Flat && s.kind == reflect.Array && s.elem.Flat
	p.steps, p.others = append(p.steps, s), append(p.others, s)
}

func (p *Plan) addPlain(s step, size uintptr) {
	s.size = size
	p.steps = append(p.steps, s)
	if n := len(p.runs) - 1; n >= 0 && p.runs[n].offset+p.runs[n].size == s.offset {
		p.runs[n].size += size
	} else {
		p.runs = append(p.runs, run{s.offset, size})
	}
}

// plain reports whether the value is one run of described bytes.
func (p *Plan) plain() bool { return len(p.runs) == 1 && p.runs[0].size == p.Size }

// countFields counts the fields of a struct, with those of an embedded one that
// t looks into in place of it.
func countFields(goType reflect.Type, t *property.Type, index []int) (n int) {
	for f := range goType.Fields() {
		at := slices.Concat(index, f.Index)
		if slices.ContainsFunc(t.Fields, func(d property.Field) bool { return len(d.Index) > len(at) && slices.Equal(d.Index[:len(at)], at) }) {
			n += countFields(f.Type, t, at)
		} else {
			n++
		}
	}
	return n
}

func offsetOf(t reflect.Type, index []int) (offset uintptr) {
	for _, i := range index {
		offset, t = offset+t.Field(i).Offset, t.Field(i).Type
	}
	return offset
}

// At returns the address of the ith value of an array.
func (p *Plan) At(first Pointer, i int) Pointer { return unsafe.Add(first, uintptr(i)*p.Size) }

func (s *step) in(value Pointer) Pointer { return unsafe.Add(value, s.offset) }

func (s *step) value(in Pointer) reflect.Value { return reflect.NewAt(s.described.Go, s.in(in)).Elem() }

// items returns those of a slice or an array. The first is nil for a nil slice.
func (s *step) items(in Pointer) (first Pointer, n int) {
	if s.kind == reflect.Array {
		return s.in(in), s.length
	}
	header := *(*[]struct{})(s.in(in))
	return Pointer(unsafe.SliceData(header)), len(header)
}

func (r run) in(value Pointer) []byte {
	return unsafe.Slice((*byte)(unsafe.Add(value, r.offset)), r.size)
}

// new returns a zero value that can be set, and its address.
func (p *Plan) new() (reflect.Value, Pointer) {
	v := reflect.New(p.goType)
	return v.Elem(), v.UnsafePointer()
}
