// Package property describes a component's data, from its Go struct alone.
// Prefabs, the inspector and snapshots all work from these descriptions.
//
// Every exported field is a property. Struct tags say the rest:
//
//	name:"Field of View"  the name in files and the inspector; by default the field's
//	in:"Shape/Settings"   objects that the value is nested in, in a prefab only
//	doc:"Hit points"      a description for the inspector
//	min:"1" max:"100"     bounds on a number, or on the seconds of a duration
//	enum:"Red,Blue"       the choices for a string or an integer; see also [Enumerated]
//	facet:"state"         run-time state: in snapshots, but not in prefabs
//	facet:"-"             not described at all, like an unexported field
//
// The fields of an embedded struct count as the outer struct's own. Pointers,
// interfaces, funcs, channels and recursive types cannot be described.
package property

import (
	"iter"
	"reflect"
)

// A Kind says what a value is, and so how it is stored and edited.
type Kind uint8

// The kinds, with the Go types that have them.
const (
	Bool      Kind = iota + 1 // bool
	Int                       // a signed integer
	Uint                      // an unsigned integer
	Float                     // float32 or float64
	String                    // string
	Enum                      // an [Enumerated] type, or a field with an enum tag
	Duration                  // time.Duration
	Vec2                      // geom.Vec2
	Vec3                      // geom.Vec3
	Quat                      // geom.Quat
	Color                     // geom.Color
	EntityRef                 // entity.ID
	PrefabRef                 // prefab.Ref
	AssetRef                  // [Asset]
	List                      // a slice or an array
	Map                       // a map with string, integer or enum keys; in state, entity ids too
	Struct                    // any other struct
)

var kindNames = [...]string{
	"invalid", "bool", "int", "uint", "float", "string", "enum", "duration", "vec2", "vec3",
	"quat", "color", "entity", "prefab", "asset", "list", "map", "struct",
}

func (k Kind) String() string {
	if int(k) >= len(kindNames) {
		return kindNames[0]
	}
	return kindNames[k]
}

// A Type describes a Go type. It is shared, so treat it as read-only.
type Type struct {
	Kind   Kind
	Go     reflect.Type
	Elem   *Type    // of a List or a Map
	Key    *Type    // of a Map
	Fields []Field  // of a Struct, as declared
	Names  []string // of an Enum
	// Verbatim says that a Struct is a [Verbatim].
	Verbatim bool
}

// A Field is one property, or one piece of state, of a struct.
type Field struct {
	Name     string
	Type     *Type
	Index    []int    // for reflect.Value.FieldByIndex
	In       []string // the objects that enclose it in a prefab, outermost first
	Doc      string
	Min, Max float64 // infinite where the field sets no bound
	State    bool
}

// Properties yields the fields that are not state.
func (t *Type) Properties() iter.Seq[*Field] {
	return func(yield func(*Field) bool) {
		for i := range t.Fields {
			if !t.Fields[i].State && !yield(&t.Fields[i]) {
				return
			}
		}
	}
}

// Field returns the field with exactly this name, or nil.
func (t *Type) Field(name string) *Field {
	for i := range t.Fields {
		if t.Fields[i].Name == name {
			return &t.Fields[i]
		}
	}
	return nil
}

// Enumerated makes a string or integer type an [Enum]. An integer stands for
// the name at that index; a string is the name itself.
type Enumerated interface {
	EnumNames() []string
}

// A Reference is a type whose values name something outside the component:
// an integer type for [EntityRef], a string type for [PrefabRef] and [AssetRef].
type Reference interface {
	ReferenceKind() Kind
}

// Asset is the slash-separated path of a file of the project or of one of its
// Gems. The empty path names nothing.
type Asset string

// ReferenceKind returns [AssetRef].
func (Asset) ReferenceKind() Kind { return AssetRef }
