package propjson

import (
	"reflect"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/property"
)

type verbatim = property.Verbatim[entity.ID]

var entityType, _ = property.Describe(reflect.TypeFor[entity.ID]()) // it is valid

// verbatimReferences calls found with the value of each reference to an entity in n.
func verbatimReferences(n *jsondoc.Node, found func(*jsondoc.Node)) {
	if name, _ := n.Get("$type").Str(); name == property.EntityType && n.Get("value") != nil {
		found(n.Get("value"))
		return
	}
	for _, child := range n.Children() {
		verbatimReferences(child, found)
	}
}

func (d *Decoder) verbatim(v reflect.Value, n *jsondoc.Node) {
	var value verbatim
	verbatimReferences(n, func(path *jsondoc.Node) {
		value.Entities = append(value.Entities, 0)
		d.Value(entityType, reflect.ValueOf(&value.Entities[len(value.Entities)-1]).Elem(), path)
	})
	numbered, next := n.Clone(), int64(0)
	verbatimReferences(numbered, func(path *jsondoc.Node) {
		path.Replace(jsondoc.NewInt(next))
		next++
	})
	value.JSON = numbered.String()
	v.Set(reflect.ValueOf(value))
}

// verbatim writes text that is not JSON as a string.
func (e Encoder) verbatim(v reflect.Value) *jsondoc.Node {
	value := v.Interface().(verbatim)
	if value.JSON == "" {
		return jsondoc.NewObject()
	}
	n, err := jsondoc.Parse("", []byte(value.JSON), jsondoc.Options{})
	if err != nil {
		return jsondoc.NewString(value.JSON)
	}
	verbatimReferences(n, func(place *jsondoc.Node) {
		var id entity.ID
		if i, ok := place.Int(); ok && i >= 0 && i < int64(len(value.Entities)) {
			id = value.Entities[i]
		}
		place.Replace(e.Value(entityType, reflect.ValueOf(id)))
	})
	return n
}
