package schema

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/facet-engine/facet/property"
)

// CheckBounds is [property.Type.Check] for what a [Codec] sends of a value. That
// takes in state fields, and leaves out those that the net tags do.
func CheckBounds(t *property.Type, v reflect.Value) error {
	return checkParts(t, v, t.Check)
}

// checkParts calls check if the value has no parts.
func checkParts(t *property.Type, v reflect.Value, check func(reflect.Value) error) error {
	switch t.Kind {
	case property.List:
		for i := range v.Len() {
			if err := CheckBounds(t.Elem, v.Index(i)); err != nil {
				return fmt.Errorf("item %d: %w", i, err)
			}
		}
	case property.Map:
		for _, key := range property.SortedKeys(v) {
			if err := cmp.Or(t.Key.Check(key), CheckBounds(t.Elem, v.MapIndex(key))); err != nil {
				return fmt.Errorf("key %v: %w", key, err)
			}
		}
	case property.Struct:
		for i := range t.Fields {
			if f := &t.Fields[i]; sends(v.Type(), f.Index) {
				if err := checkParts(f.Type, v.FieldByIndex(f.Index), f.Check); err != nil {
					return fmt.Errorf("%s: %w", f.Name, err)
				}
			}
		}
	default:
		return check(v)
	}
	return nil
}

// sends reports whether the field of a struct at an index, as in reflect, is sent.
func sends(t reflect.Type, index []int) bool {
	for _, i := range index {
		if !slices.Contains(sentFields(t), i) {
			return false
		}
		t = t.Field(i).Type
	}
	return true
}
