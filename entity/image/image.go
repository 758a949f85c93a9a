// Package image describes a world as plain data, in the terms of its user:
// entities, types and connections. It is what entity.World.Capture gives and
// entity.World.Restore takes. To save a world, use package snapshot.
//
// The fields of [World] and of the types in it, in order, are the layout of a
// snapshot file. Changing one takes a new version of that format.
package image

import (
	"reflect"

	"github.com/facet-engine/facet/problem"
)

// A World is all of a world but its components' values. Types, names and the
// rest are referred to by their index in their lists.
type World struct {
	Random      []byte
	Generations []uint32 // of each entity index, from 1
	Free        []uint32 // entity indexes; the last is used next
	Transient   []uint32 // entity indexes that only transient entities get

	Names        []string
	Compositions []Composition
	Entities     []Entity // system components first, then by latest activation

	Groups  [][]int // the sets of types that entities were born with
	Vacated []Place // of entities that were destroyed since the last flush

	Buses    []Bus
	Sections []int // their types
}

// ID returns the id of one of the world's entities.
func (w *World) ID(e Entity) uint64 { return uint64(w.Generations[e.Index-1])<<32 | uint64(e.Index) }

// A Composition is a list of components that entities share.
type Composition struct {
	Parts  []Part
	System bool
}

// A Part is one component of a composition.
type Part struct {
	Type   int
	ID     uint64
	Serial uint32 // tells its contexts from those of the others
	Nth    uint16 // tells its column from those of the others of its type, and so where a query's runs end
}

// A State is how far an entity has come.
type State uint8

// The states of an entity at rest.
const (
	Constructed State = iota
	Initialized
	Deactivated
	Active
)

// An Entity is one entity. A system component has no place.
type Entity struct {
	Index       uint32
	Name        int
	Composition int
	State       State
	Place       Place
}

// A Place is an entity's turn among those of its group. Queries follow it, and a
// new entity takes the lowest that is free.
type Place struct{ Group, Row int }

// An Owner names a context. For one of no saved entity, Entity is zero.
type Owner struct {
	Entity  uint64
	Context uint32
}

// A Bus is the connections to the buses of one name.
type Bus struct {
	Name        string
	Handlers    int          // that components own
	Connections []Connection // making them in this order gives the order of dispatch
}

// A Connection is one that shares its address or its bus with others.
type Connection struct {
	Owner   Owner
	Address string
	Order   int
}

// A Column is the saved values of one type, in the order that they were captured.
type Column struct {
	// Values is a slice of the type's struct.
	Values reflect.Value
	// Saved holds the paths, such as ".Stats.Health", of the fields that have a
	// saved value. The others are left as Init sets them. Nil stands for all.
	Saved map[string]bool
}

// An Outcome is how a restored world differs from its image.
type Outcome struct {
	Repacked bool  // queries may visit entities in another order
	Foreign  []int // the types of System components, left out of a world that is not the main one
	Buses    []BusChange
	Lost     problem.List // what sections could not bring back
}

// A BusChange is a bus on which components have another number of handlers.
type BusChange struct {
	Name            string
	Saved, Restored int
}
