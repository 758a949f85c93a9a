package schema

import (
	"math"
	"reflect"
)

// A Watch tells cheaply whether a binding's fields may have changed. Most have not, in
// most updates. It reads the usual types through plain pointers.
type Watch struct {
	floats []watched[float64]
	ints   []watched[int]
	others *moreWatched // nil if there are none
}

type moreWatched struct {
	int64s  []watched[int64]
	uint64s []watched[uint64]
	bools   []watched[bool]
	strings []watched[string]
	unknown bool // some field is of none of these types
}

type watched[T comparable] struct {
	field *T
	last  T
}

// NewWatch watches the fields that are not rare.
func NewWatch(b *Binding) (w Watch) {
	var more moreWatched
	for _, list := range [][]bound{b.slots, b.blobs} {
		for _, f := range list {
			if f.flags&Rare != 0 || watch(&w.floats, f) || watch(&w.ints, f) {
				continue
			}
			if w.others = &more; !watch(&more.int64s, f) && !watch(&more.uint64s, f) && !watch(&more.bools, f) && !watch(&more.strings, f) {
				more.unknown = true
			}
		}
	}
	return w
}

func watch[T comparable](list *[]watched[T], f bound) bool {
	if f.Kind() != reflect.TypeFor[T]().Kind() {
		return false
	}
	field := f.Addr().Convert(reflect.TypeFor[*T]()).Interface().(*T)
	*list = append(*list, watched[T]{field, *field})
	return true
}

// Changed reports whether any field may differ from the last time.
func (w *Watch) Changed() (changed bool) {
	for i := range w.floats {
		if f := &w.floats[i]; math.Float64bits(*f.field) != math.Float64bits(f.last) {
			f.last, changed = *f.field, true
		}
	}
	changed = refresh(w.ints, changed)
	if m := w.others; m != nil {
		return refresh(m.int64s, refresh(m.uint64s, refresh(m.bools, refresh(m.strings, changed || m.unknown))))
	}
	return changed
}

func refresh[T comparable](list []watched[T], changed bool) bool {
	for i := range list {
		if f := &list[i]; *f.field != f.last {
			f.last, changed = *f.field, true
		}
	}
	return changed
}
