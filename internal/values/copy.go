package values

import (
	"bytes"
	"reflect"

	"github.com/facet-engine/facet/property"
)

// Unshare replaces each list and map in a value with a copy. After an
// assignment, it completes a deep copy.
func (p *Plan) Unshare(value Pointer) {
	for i := range p.others {
		p.others[i].unshare(value)
	}
}

func (s *step) unshare(in Pointer) {
	switch s.kind {
	case reflect.String:
	case reflect.Map:
		s.rewrite(in, s.elem.Unshare)
	default:
		if first, n := s.items(in); s.kind == reflect.Slice && first != nil {
			v := s.value(in)
			copied := reflect.MakeSlice(v.Type(), n, n)
			reflect.Copy(copied, v)
			v.Set(copied)
		}
		for first, n := s.items(in); n > 0 && !s.elem.Flat; n-- {
			s.elem.Unshare(s.elem.At(first, n-1))
		}
	}
}

// rewrite replaces a map with a copy whose values have been through f.
func (s *step) rewrite(in Pointer, f func(Pointer)) {
	v := s.value(in)
	if v.IsNil() {
		return
	}
	copied := reflect.MakeMapWithSize(v.Type(), v.Len())
	elem, at := s.elem.new()
	for key, original := range v.Seq2() {
		elem.Set(original)
		f(at)
		copied.SetMapIndex(key, elem)
	}
	v.Set(copied)
}

// Copy sets the planned parts of a value from another, deeply, and leaves the
// rest. A list or a map that differs is replaced and never written to, since it
// may be shared. One that is equal is kept.
func (p *Plan) Copy(to, from Pointer) {
	for _, r := range p.runs {
		copy(r.in(to), r.in(from))
	}
	for i := range p.others {
		switch s := &p.others[i]; {
		case s.kind == reflect.String:
			*(*string)(s.in(to)) = *(*string)(s.in(from))
		case s.kind == reflect.Array:
			for i := range s.length {
				s.elem.Copy(s.elem.At(s.in(to), i), s.elem.At(s.in(from), i))
			}
		case !s.equal(to, from):
			s.value(to).Set(s.value(from))
			s.unshare(to)
		}
	}
}

// Equal reports whether the planned parts of two values are the same. Floats are
// compared by their bits, and a nil list differs from an empty one.
func (p *Plan) Equal(a, b Pointer) bool {
	for _, r := range p.runs {
		if !bytes.Equal(r.in(a), r.in(b)) {
			return false
		}
	}
	for i := range p.others {
		if !p.others[i].equal(a, b) {
			return false
		}
	}
	return true
}

func (s *step) equal(a, b Pointer) bool {
	switch s.kind {
	case reflect.String:
		return *(*string)(s.in(a)) == *(*string)(s.in(b))
	case reflect.Map:
		return s.equalMaps(s.value(a), s.value(b))
	}
	x, n := s.items(a)
	y, m := s.items(b)
	same := n == m && (x == nil) == (y == nil)
	for i := 0; same && i < n; i++ {
		same = s.elem.Equal(s.elem.At(x, i), s.elem.At(y, i))
	}
	return same
}

func (s *step) equalMaps(a, b reflect.Value) bool {
	if same := a.Len() == b.Len() && a.IsNil() == b.IsNil(); !same || a.Len() == 0 {
		return same
	}
	x, xAt := s.elem.new()
	y, yAt := s.elem.new()
	for key, value := range a.Seq2() {
		other := b.MapIndex(key)
		if !other.IsValid() {
			return false
		}
		x.Set(value)
		if y.Set(other); !s.elem.Equal(xAt, yAt) {
			return false
		}
	}
	return true
}

// Visit calls f with each reference of the given kind among a value's
// properties, in a fixed order. F may change it.
func Visit[T ~uint64 | ~string](p *Plan, value Pointer, kind property.Kind, f func(*T)) {
	for i := range p.steps {
		switch s := &p.steps[i]; {
		case s.state:
		case s.described.Kind == kind:
			f((*T)(s.in(value)))
		case s.elem == nil || !s.elem.Holds(kind):
		case s.kind == reflect.Map:
			v := s.value(value)
			elem, at := s.elem.new()
			for _, key := range property.SortedKeys(v) {
				elem.Set(v.MapIndex(key))
				Visit(s.elem, at, kind, f)
				v.SetMapIndex(key, elem)
			}
		default:
			first, n := s.items(value)
			for i := range n {
				Visit(s.elem, s.elem.At(first, i), kind, f)
			}
		}
	}
}

// Holds reports whether [Visit] could find anything.
func (p *Plan) Holds(kind property.Kind) bool {
	for i := range p.steps {
		if s := &p.steps[i]; !s.state && (s.described.Kind == kind || s.elem != nil && s.elem.Holds(kind)) {
			return true
		}
	}
	return false
}
