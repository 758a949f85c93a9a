package prefab

import (
	"reflect"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/internal/format/propjson"
	"github.com/facet-engine/facet/property"
)

// FormatValue returns v, a value of type t, as the JSON that a prefab stores, on
// one line. The func gives the text for each entity that it refers to.
func FormatValue(t *property.Type, v reflect.Value, reference func(entity.ID) string) string {
	return propjson.Encoder{Entity: reference}.Value(t, v).String()
}
