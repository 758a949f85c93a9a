package behavior

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/property"
)

// FindType returns the registered component type with this name or UUID.
func FindType(w *entity.World, name string) (entity.Type, error) {
	registry := w.Registry()
	t := registry.ByName(name)
	if t == nil {
		t = registry.ByUUID(name)
	}
	if t != nil {
		return t, nil
	}
	var known []string
	for _, t := range registry.Types() {
		known = append(known, t.Name())
	}
	return nil, notFound("no component type is named %q; enable its Gem, or %s", name, suggest(name, known))
}

// holder returns the entity with an id or, for zero, that of a system component.
func (s Scope) holder(id entity.ID, t entity.Type) entity.Entity {
	if id == 0 {
		return s.World().System(t)
	}
	return s.World().Entity(id)
}

// component finds what [Scope.Get] reads, or the next of its type that is not taken.
func (s Scope) component(id entity.ID, typeName string, taken ...entity.ComponentID) (entity.Component, error) {
	if typeName == "" {
		own, ok := s.Component()
		if !ok || id != s.ID() {
			return own, invalid("no component type is named, and this code is not a component of that entity; name one")
		}
		return own, nil
	}
	t, err := FindType(s.World(), typeName)
	if err != nil {
		return entity.Component{}, err
	}
	e := s.holder(id, t)
	components := e.Components()
	for _, c := range components {
		if c.Type == t && !slices.Contains(taken, c.ID) {
			return c, nil
		}
	}
	if e.Has(t) {
		return entity.Component{}, invalid("%s is named more often than entity %q has it; name it once for each to remove", t.Name(), e.Name())
	}
	if len(components) == 0 && !e.Alive() {
		return entity.Component{}, fmt.Errorf("entity %v: %w", id, entity.ErrDestroyed)
	}
	return entity.Component{}, fmt.Errorf("%w: entity %q has no %s; add one to it", entity.ErrNoComponent, e.Name(), t.Name())
}

// Get is the func [Get] for an entity's first component of a type. For a system
// component of the scope's world, the id is zero. On the scope's own entity, an empty
// type stands for the scope's component.
func (s Scope) Get(id entity.ID, typeName, field string) (any, error) {
	c, err := s.component(id, typeName)
	if err != nil {
		return nil, err
	}
	return Get(c, field)
}

// Set is the func [Set] for the component that [Scope.Get] reads.
func (s Scope) Set(id entity.ID, typeName, field string, value any) error {
	c, err := s.component(id, typeName)
	if err != nil {
		return err
	}
	return Set(c, field, value)
}

// Get returns a component's property or state, by the name that files have for it.
func Get(c entity.Component, field string) (any, error) {
	f, place, err := fieldOf(c, field)
	if err != nil {
		return nil, err
	}
	if stored, ok := reflect.TypeAssert[Stored](place); ok {
		return stored.Value()
	}
	return PropertyType(f.Type).Value(place), nil
}

// Set changes what [Get] returns. A value that the inspector would refuse changes
// nothing. As with an assignment in Go, the component is not told: where it has a bus
// for the change, as a transform does, use that.
func Set(c entity.Component, field string, value any) error {
	f, place, err := fieldOf(c, field)
	if err != nil {
		return err
	}
	changed := reflect.New(place.Type()).Elem()
	changed.Set(place) // Type.Set replaces lists and maps, so it writes to nothing that the two share
	if stored, ok := reflect.TypeAssert[*Stored](changed.Addr()); ok {
		err = stored.Set(value)
	} else if err = PropertyType(f.Type).Set(changed, value, nil); err == nil && !f.State {
		err = f.Check(changed)
	}
	if err != nil {
		return invalid("%s.%s: %w", c.Type.Name(), f.Name, err)
	}
	place.Set(changed)
	return nil
}

func fieldOf(c entity.Component, name string) (*property.Field, reflect.Value, error) {
	if f := c.Type.Struct().Field(name); f != nil {
		return f, reflect.ValueOf(c.Value).Elem().FieldByIndex(f.Index), nil
	}
	var known []string
	for _, f := range c.Type.Struct().Fields {
		known = append(known, f.Name)
	}
	return nil, reflect.Value{}, notFound("%s has no property %q; %s", c.Type.Name(), name, suggest(name, known))
}
