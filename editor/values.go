package editor

import (
	"encoding/json"
	"reflect"
	"slices"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/internal/format/prefabdoc"
	"github.com/facet-engine/facet/internal/format/propjson"
	"github.com/facet-engine/facet/problem"
	"github.com/facet-engine/facet/property"
)

// A keyTable stands in for a world where values are only read and written. It
// gives each key that it meets an id.
type keyTable []Key

func (t *keyTable) id(key Key) entity.ID {
	if key == "" {
		return 0
	}
	*t = append(*t, key)
	return entity.ID(len(*t))
}

func (t *keyTable) key(id entity.ID) string {
	if id == 0 || int(id) > len(*t) {
		return ""
	}
	return string((*t)[id-1])
}

// decode returns the value of c, a component of e whose type is known.
func decode(e *prefabdoc.Entity, c *prefabdoc.Component, id func(Key) entity.ID) (reflect.Value, problem.List) {
	d := propjson.Decoder{Partial: c.Partial(), Entity: func(reference *jsondoc.Node) entity.ID { return id(resolve(e, reference.Text())) }}
	return reflect.ValueOf(d.Component(c.Type, c.Fields).Value).Elem(), d.Problems
}

// valuesOf returns the properties of c in the form of [Component.Values].
func (l *level) valuesOf(e *prefabdoc.Entity, c *prefabdoc.Component) (map[string]json.RawMessage, problem.List) {
	var keys keyTable
	v, problems := decode(e, c, func(key Key) entity.ID {
		if !l.holds(key) {
			return 0
		}
		return keys.id(key)
	})
	return shownValues(c.Type.Struct(), v, keys.key), problems
}

// holds reports whether a reference to key is good. It is while the entity's prefab is missing too.
func (l *level) holds(key Key) bool { return l.find(key) != nil || l.missingAt(key) != nil }

// spellOutEmptyMaps rewrites each empty map in n, a value of type t, as [], and returns n.
// In [Component.Values] {} is an empty map, but to a decoder it stands for the default.
func spellOutEmptyMaps(t *property.Type, n *jsondoc.Node) *jsondoc.Node {
	switch {
	case t.Kind == property.Map && n.Kind() == jsondoc.Object && n.Len() == 0:
		n.Replace(jsondoc.NewArray())
	case t.Kind == property.List, t.Kind == property.Map && n.Kind() == jsondoc.Object:
		for _, child := range n.Children() {
			spellOutEmptyMaps(t.Elem, child)
		}
	case t.Kind == property.Struct:
		for f := range t.Properties() {
			spellOutEmptyMaps(f.Type, n.Find(propjson.Pointer(f)))
		}
	}
	return n
}

func shownValues(t *property.Type, v reflect.Value, key func(entity.ID) string) map[string]json.RawMessage {
	values := map[string]json.RawMessage{}
	for i := range t.Fields {
		if f := &t.Fields[i]; !f.State {
			values[f.Name] = raw(propjson.Encoder{Entity: key}.Value(shown(f.Type), v.FieldByIndex(f.Index)))
		}
	}
	return values
}

// shown returns t without the nesting that only files have.
func shown(t *property.Type) *property.Type {
	if t.Elem == nil && t.Kind != property.Struct {
		return t
	}
	plain := *t
	if t.Elem != nil {
		plain.Elem = shown(t.Elem)
	}
	plain.Fields = slices.Clone(t.Fields)
	for i, f := range t.Fields {
		plain.Fields[i].In, plain.Fields[i].Type = nil, shown(f.Type)
	}
	return &plain
}

func raw(n *jsondoc.Node) json.RawMessage {
	if n == nil {
		return nil
	}
	return json.RawMessage(n.String())
}
