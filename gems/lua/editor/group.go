package editor

import (
	"cmp"
	"encoding/json"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/lua/internal/maths"
	"github.com/facet-engine/facet/gems/lua/internal/stored"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/property"
)

// O3DE stores a group as {Name, Properties, Groups}, and a property as {$type, id, name,
// value}, or with values for a list. A class's value is again {$type, value}. Whatever
// has its type's default is left out.

const prefabClass = "AzFramework::Scripts::SpawnableScriptAssetRef"

func objects(list any) (all []stored.Object) {
	items, _ := list.([]any)
	for _, item := range items {
		if object, ok := item.(stored.Object); ok {
			all = append(all, object)
		}
	}
	return all
}

// typeOf returns an object's type without its namespace, or the UUID before it.
func typeOf(object stored.Object) string {
	name, _ := object["$type"].(string)
	return name[strings.LastIndexAny(name, ": ")+1:]
}

// readGroup returns a group's values by name, in the form of package lua.
func readGroup(group stored.Object, skipped *[]string) stored.Object {
	values := stored.Object{}
	for _, p := range objects(group["Properties"]) {
		name, _ := p["name"].(string)
		if value := readProperty(p); value != nil {
			values[name] = value
		} else if typeOf(p) != "ScriptPropertyNil" {
			*skipped = append(*skipped, name)
		}
	}
	for _, inner := range objects(group["Groups"]) {
		name, _ := inner["Name"].(string)
		values[name] = readGroup(inner, skipped)
	}
	return values
}

// readProperty returns nil for a type that Facet lacks.
func readProperty(p stored.Object) any {
	kind, isList := strings.CutSuffix(strings.TrimPrefix(typeOf(p), "ScriptProperty"), "Array")
	if !isList {
		return readValue(kind, p["value"])
	}
	items, _ := p["values"].([]any)
	list := make([]any, len(items))
	for i, item := range items {
		if list[i] = readValue(kind, item); list[i] == nil {
			return nil
		}
	}
	return list
}

func readValue(kind string, value any) any {
	object, isObject := value.(stored.Object)
	switch zero := map[string]any{"Boolean": false, "Number": 0, "String": ""}[kind]; {
	case zero != nil && (value == nil || isObject && len(object) == 0):
		return zero
	case zero != nil:
		return value
	case kind == "Asset":
		return hint(value)
	case kind != "GenericClass":
		return nil
	case isObject:
		return readClass(typeOf(object), object["value"])
	default:
		id, _ := value.(entity.ID)
		return id
	}
}

func hint(reference any) string {
	object, _ := reference.(stored.Object)
	path, _ := object["assetHint"].(string)
	return stored.Source(path)
}

func readClass(class string, value any) any {
	object, _ := value.(stored.Object)
	if class == "SpawnableScriptAssetRef" {
		return hint(object["asset"])
	}
	parts := map[string]string{"Vector2": "xy", "Vector3": "xyz", "Vector4": "xyzw", "Quaternion": "xyzw", "Color": "rgba"}[class]
	if list, ok := value.([]any); ok && parts != "" {
		return list
	} else if parts == "" {
		return nil
	}
	list := make([]any, len(parts))
	for i, part := range strings.Split(parts, "") {
		usual := 0
		if i == 3 && class != "Vector4" {
			usual = 1
		}
		list[i] = cmp.Or[any](object[part], object[strings.ToUpper(part)], usual)
	}
	return list
}

// store sets a property of a group, or for a struct all those of an inner one. It leaves
// alone the rest, and a property that has that value already.
func store(group stored.Object, name string, value any) error {
	entry := func(list, key string) stored.Object {
		all := objects(group[list])
		if i := slices.IndexFunc(all, func(o stored.Object) bool { return o[key] == name }); i >= 0 {
			return all[i]
		}
		added := stored.Object{key: name}
		items, _ := group[list].([]any)
		group[list] = append(items, added)
		return added
	}
	v := reflect.ValueOf(value)
	if v.Kind() == reflect.Struct && v.Type().Name() == "" {
		inner := entry("Groups", "Name")
		for field, part := range v.Fields() {
			if err := store(inner, field.Tag.Get("name"), part.Interface()); err != nil {
				return err
			}
		}
		return nil
	}
	plain, err := stored.Plain(value)
	p := entry("Properties", "name")
	if err != nil || sameJSON(readProperty(p), plain) {
		return err
	}
	clear(p)
	p["id"], p["name"] = maths.Checksum(name), name
	if v.Kind() != reflect.Slice {
		p["$type"], p["value"] = writeValue(value)
		return nil
	}
	items := make([]any, v.Len())
	for i := range items {
		_, items[i] = writeValue(v.Index(i).Interface())
	}
	kind, _ := writeValue(reflect.Zero(v.Type().Elem()).Interface())
	if p["$type"], p["values"] = kind+"Array", items; strings.HasSuffix(kind, "GenericClass") {
		p["$type"] = "AZ::ScriptPropertyGenericClassArray"
	}
	return nil
}

func sameJSON(a, b any) bool {
	normal := func(v any) (plain any) {
		data, _ := json.Marshal(v) // it has been read from JSON, or checked
		_ = json.Unmarshal(data, &plain)
		return plain
	}
	return reflect.DeepEqual(normal(a), normal(b))
}

// writeValue returns O3DE's type for a property of one value, and that value's form.
func writeValue(value any) (kind string, written any) {
	const prefix = "AzFramework::ScriptProperty"
	plain, _ := stored.Plain(value) // store has checked it
	var class string
	switch value := value.(type) {
	case bool:
		return prefix + "Boolean", value
	case float64:
		return prefix + "Number", decimal(value)
	case string:
		return prefix + "String", value
	case property.Asset:
		return "AZ::ScriptPropertyAsset", assetFor(string(value))
	case entity.ID:
		return prefix + "GenericClass", value
	case prefab.Ref:
		class, plain = prefabClass, stored.Object{"asset": assetFor(string(value))}
	case geom.Vec2:
		class = "Vector2"
	case geom.Vec3:
		class = "Vector3"
	case geom.Quat:
		class = "Quaternion"
	case geom.Color:
		class = "Color"
	default:
		class = "Vector4"
	}
	if parts, ok := plain.([]any); ok {
		for i, part := range parts {
			parts[i] = decimal(part.(float64))
		}
	}
	return prefix + "GenericClass", stored.Object{"$type": class, "value": plain}
}

// decimal spells a whole number with a point, as O3DE does.
func decimal(n float64) json.Number {
	text := strconv.FormatFloat(n, 'g', -1, 64)
	if !strings.ContainsAny(text, ".e") {
		text += ".0"
	}
	return json.Number(text)
}
