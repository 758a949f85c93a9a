package web

import (
	"cmp"
	"encoding/json"
	"math"
	"reflect"
	"strings"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/property"
)

var kindNames = map[property.Kind]string{
	property.Bool: "bool", property.Int: "int", property.Uint: "uint", property.Float: "float",
	property.String: "string", property.Enum: "enum", property.Duration: "duration",
	property.Vec2: "vec2", property.Vec3: "vec3", property.Quat: "quat", property.Color: "color",
	property.EntityRef: "entity", property.PrefabRef: "prefab", property.AssetRef: "asset",
	property.List: "list", property.Map: "map", property.Struct: "struct",
}

// Types describes the registered component types, none of them as addable.
func Types(registry *entity.Registry) (types []ComponentType) {
	for _, t := range registry.Types() {
		d := t.Descriptor()
		types = append(types, ComponentType{
			UUID: d.UUID, Name: Label(t), Category: cmp.Or(d.Category, "Miscellaneous"), Description: d.Description,
			Gem: registry.Gem(t), Fields: Fields(t.Struct()),
		})
	}
	return types
}

// Label returns a type's name without O3DE's "Editor" and "Component".
func Label(t entity.Type) string {
	name := t.Name()
	if t.Descriptor().Kind == entity.Editor {
		name = strings.TrimSuffix(strings.TrimPrefix(name, "Editor"), "EditorComponent")
	}
	return cmp.Or(strings.TrimSuffix(name, "Component"), t.Name())
}

// Fields describes those of a struct.
func Fields(t *property.Type) []Field {
	bound := func(x float64) *float64 {
		if math.IsInf(x, 0) {
			return nil
		}
		return &x
	}
	fields := make([]Field, len(t.Fields))
	for i := range t.Fields {
		f := &t.Fields[i]
		fields[i] = Field{Name: f.Name, Type: describe(f.Type, f), Doc: f.Doc, Min: bound(f.Min), Max: bound(f.Max), State: f.State}
	}
	return fields
}

// describe returns the schema of t, which is the type of f or of its elements.
func describe(t *property.Type, f *property.Field) *Schema {
	if t.Verbatim {
		return &Schema{Kind: "json"}
	}
	s := &Schema{Kind: kindNames[t.Kind], Names: t.Names, Fields: Fields(t), Fixed: t.Go.Kind() == reflect.Array}
	s.Single = t.Go.Kind() == reflect.Float32
	if t.Key != nil {
		s.Key = describe(t.Key, f)
	}
	if t.Elem != nil {
		s.Elem = describe(t.Elem, f)
		s.Elem.Zero = newElement(t.Elem, f)
	}
	return s
}

// newElement returns the encoded value nearest to zero that f's checks accept.
func newElement(t *property.Type, f *property.Field) any {
	switch t.Kind {
	case property.Int, property.Uint:
		return max(math.Ceil(f.Min), min(0, math.Floor(f.Max)))
	case property.Float, property.Duration:
		return max(f.Min, min(0, f.Max))
	case property.Enum:
		return t.Names[0]
	case property.Quat:
		return []int{0, 0, 0, 1}
	case property.Color:
		return []int{1, 1, 1, 1}
	case property.Struct:
		members := map[string]any{}
		for member := range t.Properties() {
			members[member.Name] = newElement(member.Type, member)
		}
		return members
	case property.List:
		elements := make([]any, reflect.Zero(t.Go).Len())
		for i := range elements {
			elements[i] = newElement(t.Elem, f)
		}
		return elements
	default:
		return json.RawMessage(encode(t, reflect.Zero(t.Go), nil))
	}
}
