// Package stored reads and writes the JSON that holds a script's properties in a prefab.
package stored

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/property"
)

// An Object is what encoding/json makes of one, except that a number is a json.Number
// and a reference to an entity is an entity.ID.
type Object = map[string]any

// Read returns the object that v holds.
func Read(v property.Verbatim[entity.ID]) (Object, error) {
	var value any
	decoder := json.NewDecoder(strings.NewReader(cmp.Or(v.JSON, "{}")))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil {
		return Object{}, err
	}
	object, ok := rewrite(value, func(value any) any {
		if o, ok := value.(Object); ok && o["$type"] == property.EntityType {
			place, _ := o["value"].(json.Number)
			if i, err := place.Int64(); err == nil && i >= 0 && i < int64(len(v.Entities)) {
				return v.Entities[i]
			}
			return entity.ID(0)
		}
		return nil
	}).(Object)
	if !ok {
		return Object{}, errors.New("its Properties are not an object; write the value of each by its name, in { }")
	}
	return object, nil
}

// Write is the inverse of [Read].
func Write(object Object) (v property.Verbatim[entity.ID], err error) {
	data, err := json.Marshal(rewrite(object, func(value any) any {
		if id, ok := value.(entity.ID); ok {
			v.Entities = append(v.Entities, id)
			return Object{"$type": property.EntityType, "value": len(v.Entities) - 1}
		}
		return nil
	}))
	if len(object) > 0 {
		v.JSON = string(data)
	}
	return v, err
}

// rewrite copies a value. Each part for which replace returns something becomes that.
func rewrite(value any, replace func(any) any) any {
	if replaced := replace(value); replaced != nil {
		return replaced
	}
	switch value := value.(type) {
	case Object:
		object := make(Object, len(value))
		for _, name := range slices.Sorted(maps.Keys(value)) {
			object[name] = rewrite(value[name], replace)
		}
		return object
	case []any:
		list := make([]any, len(value))
		for i, item := range value {
			list[i] = rewrite(item, replace)
		}
		return list
	default:
		return value
	}
}

// Plain returns a Go value in the form that [Write] takes. A vector is a list, and a
// struct an object of its properties.
func Plain(value any) (plain any, err error) {
	v := reflect.ValueOf(value)
	switch value.(type) {
	case entity.ID:
		return value, nil
	case geom.Vec2, geom.Vec3, geom.Quat, geom.Color:
		var parts []any
		for _, part := range v.Fields() {
			parts = append(parts, part.Float())
		}
		return parts, nil
	}
	add := func(part reflect.Value) any {
		plain, failed := Plain(part.Interface())
		err = cmp.Or(err, failed)
		return plain
	}
	object := Object{}
	switch kind := v.Kind(); {
	case kind == reflect.Bool, kind == reflect.String, v.CanInt(), v.CanUint(), v.CanFloat():
		return value, nil
	case kind == reflect.Slice, kind == reflect.Array:
		list := make([]any, v.Len())
		for i := range list {
			list[i] = add(v.Index(i))
		}
		return list, err
	case kind == reflect.Map && v.Type().Key().Kind() == reflect.String:
		for name, part := range v.Seq2() {
			object[name.String()] = add(part)
		}
	case kind == reflect.Struct:
		for field, part := range v.Fields() {
			if field.IsExported() {
				object[cmp.Or(field.Tag.Get("name"), field.Name)] = add(part)
			}
		}
	default:
		err = fmt.Errorf("a %T cannot be a script's property", value)
	}
	return object, err
}

// Source returns the path of the file that O3DE makes a product of, such as a .spawnable.
func Source(product string) string {
	product = strings.ReplaceAll(product, `\`, "/")
	switch ext := path.Ext(product); strings.ToLower(ext) {
	case ".luac":
		return strings.TrimSuffix(product, ext) + ".lua"
	case ".spawnable":
		return strings.TrimSuffix(product, ext) + ".prefab"
	default:
		return product
	}
}

// clash is the inspector's name for a property that is called as the component's own field is.
const clash = "Script (property)"

// FieldName returns the name under which the inspector shows a property.
func FieldName(property string) string {
	if property == "Script" {
		return clash
	}
	return property
}

// PropertyName is the inverse of [FieldName].
func PropertyName(field string) string {
	if field == clash {
		return "Script"
	}
	return field
}
