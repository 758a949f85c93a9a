package entity

import (
	"fmt"

	"github.com/facet-engine/facet/entity/internal/store"
	"github.com/facet-engine/facet/property"
)

// An ID names an entity within its world, and is how one component refers to
// another entity. Zero means none. The id of a destroyed entity reaches
// nobody, and is never given out again.
type ID uint64

func makeID(index, generation uint32) ID { return ID(generation)<<32 | ID(index) }

// Index is a small number that no other living entity of the world has, for
// use in a table. A later entity may get the same one.
func (id ID) Index() int { return int(id.index()) }

func (id ID) index() uint32      { return uint32(id) }
func (id ID) generation() uint32 { return uint32(id >> 32) }

// String returns the id as [index.generation].
func (id ID) String() string { return fmt.Sprintf("[%d.%d]", id.index(), id.generation()) }

// ReferenceKind makes a field of type ID an entity reference, which is
// remapped each time that its prefab is spawned.
func (ID) ReferenceKind() property.Kind { return property.EntityRef }

// A State is a stage in an entity's life.
type State uint8

// The states. An entity goes from Constructed to Initialized once, and from
// there to Active and back any number of times.
const (
	Destroyed State = iota // also the state of an id that names no entity
	Destroying
	Constructed
	Initializing
	Initialized
	Activating
	Active
	Deactivating
)

func (s State) String() string {
	return nameOf(s, "destroyed", "destroying", "constructed", "initializing", "initialized", "activating", "active", "deactivating")
}

func nameOf[E ~uint8](value E, names ...string) string {
	if int(value) >= len(names) {
		return "invalid"
	}
	return names[value]
}

// An Entity is a world and an id. It is a small value, safe to copy, compare
// and keep after the entity is destroyed. The zero value is a destroyed entity.
//
// After [World.Rewind] the same spawns give the same ids again. An Entity of the
// abandoned future stays destroyed all the same.
type Entity reference

type reference struct {
	world *World
	id    ID
	epoch uint32 // the world's, when the entity was made
}

// place returns zero if the entity is destroyed.
func (e Entity) place() store.Place {
	if e.world == nil || e.epoch != e.world.epoch && e.outdated() {
		return 0
	}
	return e.world.store.Find(uint64(e.id))
}

// outdated reports whether the entity's index has been used in a later epoch.
func (e Entity) outdated() bool {
	return uint32(e.id) > e.world.records.last || e.epoch != e.world.records.at(uint32(e.id)).epoch
}

// record returns nil if the entity is destroyed.
func (e Entity) record() *record {
	if e.world == nil {
		return nil
	}
	if r := e.world.record(e.id); r != nil && r.epoch == e.epoch {
		return r
	}
	return nil
}

// ID returns the entity's id.
func (e Entity) ID() ID { return e.id }

// World returns the world that the entity is, or was, in.
func (e Entity) World() *World { return e.world }

// State returns where the entity is in its lifecycle.
func (e Entity) State() State {
	if r := e.record(); r != nil {
		return r.state
	}
	return Destroyed
}

// Alive reports whether the entity exists and is not being destroyed.
func (e Entity) Alive() bool { return e.State() > Destroying }

// Name returns the entity's name, which need not be unique. By default it is
// the id as text.
func (e Entity) Name() string {
	if r := e.record(); r != nil && *r.name != "" {
		return *r.name
	}
	return e.id.String()
}

// A Composition stands for the components that an entity holds. Two of one world are
// equal only if those have the same types and ids, so it is a cheap way to notice a change.
type Composition struct{ of *composition }

// Composition returns what the entity holds now. It is zero once that is destroyed.
func (e Entity) Composition() Composition {
	if r := e.record(); r != nil {
		return Composition{r.composition}
	}
	return Composition{}
}

// SetName renames the entity. An active one sends [EventRenamed].
func (e Entity) SetName(name string) {
	r := e.record()
	if r == nil {
		return
	}
	if r.name = &name; r.state == Active {
		e.world.notify(e.id, r, EventRenamed)
	}
}

// Components returns the entity's components in activation order. Each value
// points at the component itself.
func (e Entity) Components() []Component {
	r := e.record()
	if r == nil {
		return nil
	}
	components := make([]Component, len(r.composition.parts))
	for i := range components {
		components[i] = e.world.component(e.id, &r.composition.parts[i])
	}
	return components
}

// Component returns the entity's component with the given id.
func (e Entity) Component(id ComponentID) (c Component, ok bool) {
	if r := e.record(); r != nil {
		if i := r.composition.indexOfID(id); i >= 0 {
			return e.world.component(e.id, &r.composition.parts[i]), true
		}
	}
	return c, false
}

// Has reports whether the entity has a component of type t.
func (e Entity) Has(t Type) bool { return e.first(&t.info().stored) != nil }

// first returns the entity's first component of a type, or nil.
func (e Entity) first(t *store.Type) pointer {
	// This is place spelt out: with no call left, a lookup takes a third less.
	if e.world == nil || e.epoch != e.world.epoch && e.outdated() {
		return nil
	}
	at := e.world.store.Find(uint64(e.id))
	return e.world.store.Column(at, t).Shown(at)
}
