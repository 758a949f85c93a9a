package propjson

import (
	"reflect"
	"slices"
	"time"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/property"
)

// An Encoder turns values into JSON that a [Decoder] reads back the same.
type Encoder struct {
	// Entity returns the alias path of an id other than zero. If it is nil,
	// every reference is "".
	Entity func(entity.ID) string

	enumNumbers bool
}

// Component returns an object with c's version, if it has one, and those of its
// properties that differ from the defaults, at every depth.
func (e Encoder) Component(c entity.Component) *jsondoc.Node {
	object := jsondoc.NewObject()
	if version := c.Type.Descriptor().Version; version != 0 {
		object.Set(VersionMember, jsondoc.NewInt(int64(version)))
	}
	if c.Value != nil {
		e.For(c.Type).changes(object, Stored(c.Type), reflect.ValueOf(c.Value).Elem(), reflect.ValueOf(c.Type.New().Value).Elem())
	}
	return object
}

func (e Encoder) changes(object *jsondoc.Node, t *property.Type, v, defaults reflect.Value) *jsondoc.Node {
	for f := range t.Properties() {
		value, usual := v.FieldByIndex(f.Index), defaults.FieldByIndex(f.Index)
		if f.Type.Kind == property.Struct && !f.Type.Verbatim {
			if n := e.changes(jsondoc.NewObject(), f.Type, value, usual); n.Len() > 0 {
				put(object, f, n)
			}
		} else if n := e.Value(f.Type, value); !n.Equal(e.Value(f.Type, usual)) {
			if isDefault(n) { // an empty map, where the default is not
				n = jsondoc.NewArray()
			}
			put(object, f, n)
		}
	}
	return object
}

func put(object *jsondoc.Node, f *property.Field, value *jsondoc.Node) {
	for _, name := range f.In {
		if object.Get(name) == nil {
			object.Set(name, jsondoc.NewObject())
		}
		object = object.Get(name)
	}
	object.Set(f.Name, value)
}

// Pointer returns where a property is stored, from the object of its struct.
func Pointer(f *property.Field) jsondoc.Pointer { return append(slices.Clip(f.In), f.Name) }

// Value returns the whole of v, a value of type t, defaults included.
func (e Encoder) Value(t *property.Type, v reflect.Value) *jsondoc.Node {
	switch t.Kind {
	case property.Struct:
		if t.Verbatim {
			return e.verbatim(v)
		}
		object := jsondoc.NewObject()
		for f := range t.Properties() {
			put(object, f, e.Value(f.Type, v.FieldByIndex(f.Index)))
		}
		return object
	case property.List:
		array := jsondoc.NewArray()
		for i := range v.Len() {
			array.Append(e.Value(t.Elem, v.Index(i)))
		}
		return array
	case property.Map:
		object := jsondoc.NewObject()
		for _, key := range property.SortedKeys(v) {
			object.Set(e.Value(t.Key, key).Text(), e.Value(t.Elem, v.MapIndex(key)))
		}
		return object
	case property.Vec2, property.Vec3, property.Quat, property.Color:
		array := jsondoc.NewArray()
		for _, part := range v.Fields() {
			array.Append(jsondoc.NewFloat(part.Float()))
		}
		return array
	case property.EntityRef:
		if v.IsZero() || e.Entity == nil {
			return jsondoc.NewString("")
		}
		return jsondoc.NewString(e.Entity(entity.ID(v.Uint())))
	case property.Enum:
		if name, ok := t.EnumName(v); ok && !e.enumNumbers {
			return jsondoc.NewString(name)
		}
	case property.Duration:
		// Seconds in a float64 lose nanoseconds after some days.
		if d := time.Duration(v.Int()); d.Abs() > 1<<50 && d%time.Second != 0 {
			return jsondoc.NewString(d.String())
		}
		return jsondoc.NewFloat(float64(v.Int()) / 1e9)
	}
	return plain(v)
}

func plain(v reflect.Value) *jsondoc.Node {
	switch {
	case v.Kind() == reflect.Bool:
		return jsondoc.NewBool(v.Bool())
	case v.CanInt():
		return jsondoc.NewInt(v.Int())
	case v.CanUint():
		return jsondoc.NewUint(v.Uint())
	case v.CanFloat():
		return jsondoc.NewFloat(v.Float())
	default:
		return jsondoc.NewString(v.String())
	}
}
