package propjson

import (
	"reflect"
	"slices"
	"sync"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/property"
)

// O3DE reads the built-in components too. This file has the two ways in which its
// form of them departs from what their structs would give.
//
// The transform's enum is a number, as O3DE's serializer has no names for it.
//
// A shape's colour and fill are stored twice. The pair at the top is what O3DE's
// inspector shows, and the pair in the shape's Configuration is what it draws. Both
// are written. The drawn one is read, or the other where that is left out.

const transformUUID = "{22B10178-39B6-4C12-BB37-77DB45FDD3B6}"

// shapeGroups gives the member that holds a shape's Configuration, by the UUIDs of
// the runtime and editor forms.
var shapeGroups = map[string]string{
	"{5EDF4B9E-0D3D-40B8-8C91-5142BCFC30A6}": "BoxShape", "{2ADD9043-48E8-4263-859A-72E0024372BF}": "BoxShape",
	"{E24CBFF0-2531-4F8D-A8AB-47AF4D54BCD2}": "SphereShape", "{2EA56CBF-63C8-41D9-84D5-0EC2BECE748E}": "SphereShape",
	"{967EC13D-364D-4696-AB5C-C00CC05A2305}": "CapsuleShape", "{06B6C9BE-3648-4DA2-9892-755636EF6E19}": "CapsuleShape",
	"{B0C6AA97-E754-4E33-8D32-33E267DB622F}": "CylinderShape", "{D5FC4745-3C75-47D9-8C10-9F89502487DE}": "CylinderShape",
}

// drawColor is a colour whose alpha, if left out, is the default's: O3DE writes it so.
var drawColor = &property.Type{Kind: property.Color, Go: reflect.TypeFor[geom.Color]()}

// A form is how a component type is stored.
type form struct {
	stored *property.Type // the struct, with a further field for each drawn copy
	twins  []twin
}

// A twin is a property and its drawn copy.
type twin struct{ shown, drawn *property.Field }

var shapeForms sync.Map // entity.Type to form

func formOf(t entity.Type) form {
	group := shapeGroups[t.Descriptor().UUID]
	if group == "" {
		return form{stored: t.Struct()}
	}
	if known, ok := shapeForms.Load(t); ok {
		return known.(form)
	}
	made := form{stored: &property.Type{Kind: property.Struct, Go: t.Struct().Go}}
	for _, names := range [][2]string{{"ShapeColor", "DrawColor"}, {"DisplayFilled", "IsFilled"}} {
		if shown := t.Struct().Field(names[0]); shown != nil {
			drawn := *shown
			drawn.Name, drawn.In = names[1], []string{group, "Configuration"}
			if drawn.Type.Kind == property.Color {
				drawn.Type = drawColor
			}
			made.twins, made.stored.Fields = append(made.twins, twin{shown, &drawn}), append(made.stored.Fields, drawn)
		}
	}
	made.stored.Fields = append(made.stored.Fields, t.Struct().Fields...)
	shapeForms.Store(t, made)
	return made
}

// Stored returns the struct of t as files have it, with a field for each place
// that holds a property.
func Stored(t entity.Type) *property.Type { return formOf(t).stored }

// Places returns the fields of [Stored] that hold the property f of t.
func Places(t entity.Type, f *property.Field) []*property.Field {
	for _, pair := range formOf(t).twins {
		if pair.shown.Name == f.Name {
			return []*property.Field{f, pair.drawn}
		}
	}
	return []*property.Field{f}
}

// Twin returns the other place of the value at p in a stored component of type t,
// or nil if it has only one. Drawn says that the other is the one which is read.
func Twin(t entity.Type, p jsondoc.Pointer) (other jsondoc.Pointer, drawn bool) {
	for _, pair := range formOf(t).twins {
		if rest, ok := cutPlace(p, pair.shown); ok {
			return slices.Concat(Pointer(pair.drawn), rest), true
		}
		if rest, ok := cutPlace(p, pair.drawn); ok {
			return slices.Concat(Pointer(pair.shown), rest), false
		}
	}
	return nil, false
}

// cutPlace returns the steps of p within the field f, if p leads there.
func cutPlace(p jsondoc.Pointer, f *property.Field) (rest jsondoc.Pointer, ok bool) {
	if depth := len(f.In); len(p) > depth && p[depth] == f.Name && slices.Equal([]string(p[:depth]), f.In) {
		return p[depth+1:], true
	}
	return nil, false
}

// preferDrawn reads the drawn copies again, as the others may have come after them.
func (f form) preferDrawn(t entity.Type, v reflect.Value, n *jsondoc.Node) {
	for _, pair := range f.twins {
		if stored := n.Find(Pointer(pair.drawn)); stored != nil && !isDefault(stored) {
			field := v.FieldByIndex(pair.drawn.Index)
			field.Set(reflect.ValueOf(t.New().Value).Elem().FieldByIndex(pair.drawn.Index))
			new(Decoder).Field(pair.drawn, field, stored) // its mistakes have been reported
		}
	}
}

// For returns e as it must be to write the values of a component of type t.
func (e Encoder) For(t entity.Type) Encoder {
	e.enumNumbers = t.Descriptor().UUID == transformUUID
	return e
}

// Restate turns a change of the value at p, in the stored component n, into the one
// that O3DE would read: a whole value, and the places to put it. It returns no
// places where the change can be stored as it is, or is a mistake.
func Restate(t entity.Type, n *jsondoc.Node, p jsondoc.Pointer, value *jsondoc.Node) (whole *jsondoc.Node, places []jsondoc.Pointer) {
	e := Encoder{}.For(t)
	for f := range t.Struct().Properties() {
		fields := Places(t, f)
		for _, place := range fields {
			rest, ok := cutPlace(p, place)
			if !ok || len(fields) == 1 && (!e.enumNumbers || f.Type.Kind != property.Enum) {
				continue
			}
			v := reflect.ValueOf(new(Decoder).Component(t, n).Value).Elem().FieldByIndex(f.Index)
			whole = e.Value(f.Type, v)
			if whole.Find(rest) == nil || isDefault(value) {
				return nil, nil
			}
			whole.Find(rest).Replace(value.Clone())
			var d Decoder
			if d.Field(place, v, whole); len(d.Problems) > 0 {
				return nil, nil
			}
			for _, each := range fields {
				places = append(places, Pointer(each))
			}
			return e.Value(f.Type, v), places
		}
	}
	return nil, nil
}
