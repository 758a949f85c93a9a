package behavior

import (
	"fmt"
	"math"
	"reflect"
	"strconv"

	"github.com/facet-engine/facet/entity"
)

// A Property is a field of a component type that [Define] makes.
type Property struct {
	// Name is what files and the inspector call it. With none, the field is memory
	// of the binding's own, which is in no file or snapshot.
	Name string
	Doc  string
	// Type is any Go type that a component's field can have, or [Stored].
	Type reflect.Type
	// Default is nil for the type's zero.
	Default any
	// Min and Max bound a number, unless both are zero. Either may be infinite.
	Min, Max float64
	// Choices makes it an enum, such as "Red, Green".
	Choices string
	// State keeps it in snapshots, but out of prefabs and the inspector. A Stored is always state.
	State bool
}

// Define makes a component type at run time. Its Go struct has a field for each
// property, in order. [Get] and [Set] reach them by name.
func Define(d entity.Descriptor, properties []Property, b entity.Behavior) (entity.Type, error) {
	fields := make([]reflect.StructField, len(properties))
	for i, p := range properties {
		if p.Type == nil {
			return nil, invalid("%s: property %q has no type; give it one", d.Name, p.Name)
		}
		fields[i] = reflect.StructField{Name: "Field" + strconv.Itoa(i), Type: p.Type, Tag: p.tags()}
		if p.Name == "" {
			fields[i] = reflect.StructField{Name: "own" + strconv.Itoa(i), PkgPath: "behavior", Type: p.Type}
		}
	}
	defaults := reflect.New(reflect.StructOf(fields)).Elem()
	for i, p := range properties {
		if p.Name == "" || p.Default == nil {
			continue
		}
		if err := p.setDefault(defaults.Field(i)); err != nil {
			return nil, fmt.Errorf("%s: the default of %q: %w", d.Name, p.Name, err)
		}
	}
	t := entity.DefineDynamic(defaults, d, b)
	return t, t.Err()
}

func (p Property) setDefault(to reflect.Value) error {
	if stored, ok := reflect.TypeAssert[*Stored](to.Addr()); ok {
		return stored.Set(p.Default)
	}
	value, err := TypeOf(p.Type).goValue(p.Default, nil)
	if err == nil {
		to.Set(value)
	}
	return err
}

func (p Property) tags() reflect.StructTag {
	tags := fmt.Sprintf("name:%q doc:%q", p.Name, p.Doc)
	if p.State || p.Type == reflect.TypeFor[Stored]() {
		tags += ` facet:"state"`
	}
	if p.Choices != "" {
		tags += fmt.Sprintf(" enum:%q", p.Choices)
	}
	if p.Min != 0 || p.Max != 0 {
		if !math.IsInf(p.Min, -1) {
			tags += fmt.Sprintf(` min:"%v"`, p.Min)
		}
		if !math.IsInf(p.Max, 1) {
			tags += fmt.Sprintf(` max:"%v"`, p.Max)
		}
	}
	return reflect.StructTag(tags)
}
