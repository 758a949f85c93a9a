package propjson

import (
	"reflect"
	"strconv"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/property"
)

// A Cursor is a place in the stored form of a component type. It knows the
// default there, which a file leaves out but a patch may lead through.
type Cursor struct {
	t     *property.Type
	v     reflect.Value // the default
	group []string      // within a struct, the `in` path so far
}

// NewCursor returns a cursor at the top of a component of type t.
func NewCursor(t entity.Type) Cursor {
	return Cursor{t: Stored(t), v: reflect.ValueOf(t.New().Value).Elem()}
}

// Step returns the cursor at a member or element, if the type can have it.
func (c Cursor) Step(name string) (next Cursor, ok bool) {
	switch c.t.Kind {
	case property.Struct:
		if c.t.Verbatim {
			return c, true
		}
		f, inner := Member(c.t, c.group, name)
		if f != nil {
			return Cursor{t: f.Type, v: c.v.FieldByIndex(f.Index)}, true
		}
		return Cursor{t: c.t, v: c.v, group: inner}, inner != nil
	case property.List, property.Map:
		return Cursor{t: c.t.Elem, v: reflect.Zero(c.t.Elem.Go)}, true
	default:
		return c, false
	}
}

// IsStruct reports whether the members here are properties.
func (c Cursor) IsStruct() bool { return c.t.Kind == property.Struct && !c.t.Verbatim }

// Advise says what to do about a member that the struct here lacks, and whether
// it is likely that a property was meant.
func (c Cursor) Advise(name string) (cure string, likely bool) { return advise(c.t, c.group, name) }

// Complete returns stored, the value here or nil, in the form that O3DE patches:
// the default in place of nothing or {}, and a vector as a whole array. It
// returns stored itself if that is the form it has.
func (c Cursor) Complete(stored *jsondoc.Node, step string) *jsondoc.Node {
	switch {
	case c.IsStruct() && stored == nil:
		return jsondoc.NewObject() // its members are completed one by one
	case c.IsStruct():
		return stored
	case stored == nil || isDefault(stored):
		return Encoder{}.Value(c.t, c.v)
	case c.t.Kind < property.Vec2 || c.t.Kind > property.Color:
		return stored
	}
	if _, err := strconv.Atoi(step); err != nil || stored.Kind() == jsondoc.Array && stored.Len() == c.v.NumField() {
		return stored
	}
	var d Decoder
	v := reflect.New(c.t.Go).Elem()
	v.Set(c.v)
	if d.vector(c.t, v, stored); len(d.Problems) > 0 {
		return stored
	}
	return Encoder{}.Value(c.t, v)
}
