package web

import (
	"reflect"
	"slices"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/property"
)

// encode returns v as JSON. It differs from a file's in that every field is
// directly under its own name, and state is there too.
func encode(t *property.Type, v reflect.Value, key func(entity.ID) string) string {
	return prefab.FormatValue(ungrouped(t), v, key)
}

func ungrouped(t *property.Type) *property.Type {
	if t == nil {
		return nil
	}
	flat := *t
	flat.Elem, flat.Fields = ungrouped(t.Elem), slices.Clone(t.Fields)
	for i := range flat.Fields {
		f := &flat.Fields[i]
		f.In, f.Type, f.State = nil, ungrouped(f.Type), false
	}
	return &flat
}
