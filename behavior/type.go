package behavior

import (
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/property"
)

// A Kind says what a value is.
type Kind uint8

// The kinds, with what a value of each holds. A [Stored] has their numbers, so those cannot change.
const (
	None      Kind = iota // nil
	Bool                  // bool
	Int                   // int64
	Uint                  // uint64
	Float                 // float64
	String                // string
	Duration              // time.Duration
	Vec2                  // geom.Vec2
	Vec3                  // geom.Vec3
	Quat                  // geom.Quat
	Color                 // geom.Color
	Entity                // entity.ID
	Transform             // geom.Transform
	Bytes                 // []byte; a Go type that is a slice of bytes is a List, which takes one
	List                  // []any
	Map                   // a [Table], by ascending key
	Struct                // a [Table] of the fields, by name
	Any                   // any of the above
	Opaque                // a Go value that has no other form, such as a pointer
)

var kindNames = [...]string{
	"nothing", "bool", "int", "uint", "float", "string", "duration", "vec2", "vec3", "quat", "color",
	"entity", "transform", "bytes", "list", "map", "struct", "any", "opaque",
}

func (k Kind) String() string { return kindNames[min(k, Opaque)] }

// Type returns the plainest type of this kind, or nil for None and Opaque. That of
// Struct is a Map.
func (k Kind) Type() *Type {
	switch {
	case k == None || k >= Opaque:
		return nil
	case k == Bytes:
		return &Type{Kind: Bytes, Go: plainType(k)}
	default:
		return TypeOf(plainType(k))
	}
}

func plainType(k Kind) reflect.Type {
	if k == Any {
		return reflect.TypeFor[any]()
	}
	return reflect.TypeOf(samples[k])
}

var samples = [...]any{
	Bool: false, Int: int64(0), Uint: uint64(0), Float: 0.0, String: "", Duration: time.Duration(0),
	Vec2: geom.Vec2{}, Vec3: geom.Vec3{}, Quat: geom.Quat{}, Color: geom.Color{},
	Entity: entity.ID(0), Transform: geom.Transform{}, Bytes: []byte(nil), List: []any(nil), Map: Table(nil), Struct: Table(nil),
}

// KindOf returns the kind of a value. That of a [Table] is Map.
func KindOf(value any) Kind {
	switch value.(type) {
	case nil:
		return None
	case []byte:
		return Bytes
	default:
		return TypeOf(reflect.TypeOf(value)).Kind
	}
}

// A Table is the value of a map or a struct. Unlike a Go map it has an order, so
// that what is done with it repeats.
type Table []Entry

// An Entry is one key of a [Table].
type Entry struct{ Key, Value any }

// Get returns the value at a key that is a string, or nil.
func (t Table) Get(key string) any {
	for _, e := range t {
		if e.Key == key {
			return e.Value
		}
	}
	return nil
}

// A Type is a Go type as other languages see it. It is shared, so treat it as read-only.
type Type struct {
	Kind   Kind
	Go     reflect.Type
	Elem   *Type    // of a List or a Map
	Key    *Type    // of a Map
	Fields []Field  // of a Struct
	Names  []string // of an enum, which is an Int, a Uint or a String
}

// A Field is a part of a struct.
type Field struct {
	Name  string
	Type  *Type
	index []int
}

// types holds the Type of each reflect.Type and *property.Type that has been asked for.
var types sync.Map

// TypeOf describes a Go type as a bus carries it. A struct has its exported fields,
// whatever their tags, and an embedded struct is one of them.
func TypeOf(t reflect.Type) *Type {
	found, ok := types.Load(t)
	if !ok {
		found, _ = types.LoadOrStore(t, describe(t, nil))
	}
	return found.(*Type)
}

// describe makes a type opaque where it contains itself.
func describe(t reflect.Type, outer []reflect.Type) *Type {
	d := &Type{Kind: kindOfGo(t), Go: t}
	if slices.Contains(outer, t) {
		d.Kind = Opaque
	}
	outer = append(outer, t)
	switch d.Kind {
	case Int, Uint, String:
		if enum, ok := reflect.TypeAssert[property.Enumerated](reflect.New(t)); ok {
			d.Names = enum.EnumNames()
		}
	case List:
		d.Elem = describe(t.Elem(), outer)
	case Map:
		if t == plainType(Map) {
			d.Key, d.Elem = Any.Type(), Any.Type()
			break
		}
		d.Key, d.Elem = describe(t.Key(), outer), describe(t.Elem(), outer)
		if k := d.Key.Kind; k != Int && k != Uint && k != String && t.Key() != plainType(Entity) {
			return &Type{Kind: Opaque, Go: t} // its keys have no order
		}
	case Struct:
		for f := range t.Fields() {
			if f.IsExported() {
				d.Fields = append(d.Fields, Field{f.Name, describe(f.Type, outer), f.Index})
			}
		}
		if len(d.Fields) == 0 && t.NumField() > 0 {
			d.Kind = Opaque
		}
	}
	return d
}

func kindOfGo(t reflect.Type) Kind {
	for k := Duration; k <= Transform; k++ {
		if t == plainType(k) {
			return k
		}
	}
	switch k := t.Kind(); {
	case t == reflect.TypeFor[entity.Entity]():
		return Entity
	case t == plainType(Any):
		return Any
	case t == plainType(Map):
		return Map
	case k == reflect.Bool:
		return Bool
	case k >= reflect.Int && k <= reflect.Int64:
		return Int
	case k >= reflect.Uint && k <= reflect.Uint64:
		return Uint
	case k == reflect.Float32 || k == reflect.Float64:
		return Float
	case k == reflect.String:
		return String
	case k == reflect.Slice || k == reflect.Array:
		return List
	case k == reflect.Map:
		return Map
	case k == reflect.Struct:
		return Struct
	default:
		return Opaque
	}
}

// PropertyType describes a property. A struct has the fields, and the names, that
// the inspector shows.
func PropertyType(p *property.Type) *Type {
	if found, ok := types.Load(p); ok {
		return found.(*Type)
	}
	d := &Type{Kind: kindOfGo(p.Go), Go: p.Go, Names: p.Names}
	if p.Elem != nil {
		d.Elem = PropertyType(p.Elem)
	}
	if p.Key != nil {
		d.Key = PropertyType(p.Key)
	}
	if d.Kind == Struct {
		for _, f := range p.Fields {
			d.Fields = append(d.Fields, Field{f.Name, PropertyType(f.Type), f.Index})
		}
	}
	types.Store(p, d)
	return d
}

// Plain reports whether no part of the type is Opaque.
func (t *Type) Plain() bool {
	return t.Kind != Opaque && (t.Elem == nil || t.Elem.Plain()) &&
		!slices.ContainsFunc(t.Fields, func(f Field) bool { return !f.Type.Plain() })
}
