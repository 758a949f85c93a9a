package snapshot

import (
	"bytes"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/internal/format/propjson"
	"github.com/facet-engine/facet/property"
)

// A migration sets values from their generic form, for a type that has changed
// since it was saved. Fields are matched by name. A path names a field, with a
// dot before each name; the items of a list or a map share its path.
//
// Each value is read by the code that reads prefabs, so an Upgrade works alike on both.
type migration struct {
	grouped bool            // fields are nested as their `in` tags say
	set     map[string]bool // the paths that got a value
	removed map[string]bool // the saved paths that the type lacks
	misfits map[string]bool // the paths with a value that they cannot hold
}

func newMigration(grouped bool) *migration {
	return &migration{grouped, map[string]bool{}, map[string]bool{}, map[string]bool{}}
}

// assign leaves v as it is, and returns false, if it cannot hold the value.
func (m *migration) assign(path string, t *property.Type, v reflect.Value, saved any) (ok bool) {
	saved = plain(saved)
	object, isObject := saved.(map[string]any)
	items, isArray := saved.([]any)
	switch {
	case t.Kind == property.Struct && isObject:
		m.assignGroup(path, t, v, object, nil)
		ok = true
	case t.Kind == property.List && (isArray || saved == nil):
		ok = m.assignList(path, t, v, items)
	case t.Kind == property.Map && (isObject || saved == nil):
		m.assignMap(path, t, v, object)
		ok = true
	default:
		ok = assignValue(t, v, saved)
	}
	if ok {
		m.set[path] = true
	} else {
		m.misfits[path] = true
	}
	return ok
}

// plain converts whatever an Upgrade has stored to the generic form.
func plain(value any) any {
	switch value.(type) {
	case nil, bool, string, json.Number, []any, map[string]any:
		return value
	}
	text, err := json.Marshal(value)
	d := json.NewDecoder(bytes.NewReader(text))
	d.UseNumber()
	var converted any
	if err != nil || d.Decode(&converted) != nil {
		return value // which fits nothing
	}
	return converted
}

func (m *migration) assignGroup(path string, t *property.Type, v reflect.Value, object map[string]any, in []string) {
	for name, value := range object { // each sets a field of its own, so the order has no effect
		if f := t.Field(name); f != nil && (!m.grouped || slices.Equal(f.In, in)) {
			m.assign(path+"."+name, f.Type, v.FieldByIndex(f.Index), value)
		} else if inner, ok := value.(map[string]any); ok && m.grouped && len(in) < property.MaxDepth {
			m.assignGroup(path, t, v, inner, append(slices.Clip(in), name))
		} else {
			m.removed[strings.Join(slices.Concat([]string{path}, in, []string{name}), ".")] = true
		}
	}
}

func (m *migration) assignList(path string, t *property.Type, v reflect.Value, items []any) bool {
	switch {
	case v.Kind() == reflect.Array && len(items) > v.Len():
		return false
	case v.Kind() == reflect.Slice && items == nil:
		v.SetZero()
	case v.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(t.Go, len(items), len(items)))
	}
	for i, item := range items {
		m.assign(path, t.Elem, v.Index(i), item)
	}
	return true
}

func (m *migration) assignMap(path string, t *property.Type, v reflect.Value, entries map[string]any) {
	if v.SetZero(); entries != nil {
		v.Set(reflect.MakeMap(t.Go))
	}
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		key, elem := reflect.New(t.Key.Go).Elem(), reflect.New(t.Elem.Go).Elem()
		if !assignValue(t.Key, key, name) && !assignValue(t.Key, key, json.Number(name)) {
			m.misfits[path] = true
		} else if m.assign(path, t.Elem, elem, entries[name]) {
			v.SetMapIndex(key, elem)
		}
	}
}

// assignValue also takes an enum that is none of its choices, as state may be.
func assignValue(t *property.Type, v reflect.Value, saved any) bool {
	if _, isNumber := saved.(json.Number); t.Kind == property.Enum && (isNumber || saved == "") {
		t = &property.Type{Kind: property.Int, Go: t.Go}
		if v.Kind() == reflect.String {
			t.Kind = property.String
		}
	}
	known := true
	d := propjson.Decoder{Entity: func(digits *jsondoc.Node) entity.ID {
		id, err := strconv.ParseUint(digits.Text(), 10, 64)
		known = known && err == nil
		return entity.ID(id)
	}}
	read := reflect.New(t.Go).Elem()
	read.Set(v)
	if d.Value(t, read, nodeOf(saved)); !known || len(d.Problems) > 0 {
		return false
	}
	v.Set(read)
	return true
}

// nodeOf keeps what JSON's text cannot: a NaN, and bytes that are not UTF-8.
func nodeOf(value any) *jsondoc.Node {
	switch value := plain(value).(type) {
	case bool:
		return jsondoc.NewBool(value)
	case string:
		return jsondoc.NewString(value)
	case json.Number:
		return jsondoc.NewNumber(string(value))
	case []any:
		array := jsondoc.NewArray()
		for _, item := range value {
			array.Append(nodeOf(item))
		}
		return array
	case map[string]any:
		object := jsondoc.NewObject()
		for _, name := range slices.Sorted(maps.Keys(value)) {
			object.Set(name, nodeOf(value[name]))
		}
		return object
	default:
		return jsondoc.NewNull()
	}
}

// checkUpgraded holds the properties that an Upgrade has written to their bounds,
// as in a prefab. One that the game had set out of bounds comes back as it was.
func (m *migration) checkUpgraded(t *property.Type, v reflect.Value, before, after any) {
	old, upgraded := nodeOf(before), nodeOf(after)
	for f := range t.Properties() {
		if at := propjson.Pointer(f); !old.Find(at).Equal(upgraded.Find(at)) && f.Check(v.FieldByIndex(f.Index)) != nil {
			m.misfits["."+f.Name] = true
		}
	}
}
