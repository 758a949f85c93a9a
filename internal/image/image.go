// Package image describes the structure of a world as plain data. It is what
// package entity and package snapshot pass between them.
//
// The fields of [World] and of the types in it, in order, are the layout of a
// snapshot file. Changing one takes a new version of that format.
package image

// A World is all of a world but its components' values and its clock. Types,
// names and the rest are referred to by their index in their lists.
type World struct {
	Random      []byte
	Generations []uint32 // of each entity index, from 1
	Free        []uint32 // entity indexes; the last is used next

	Names        []string
	Compositions []Composition
	Entities     []Entity // system components first, then by latest activation

	Layouts [][]int // the types of each, in the order that queries visit them
	Chunks  []Chunk // in the order that queries visit them
	Open    []int   // the chunks with a free row; in each layout the last is used next
	Vacated []Place // rows that the next flush frees

	Buses []Bus
}

// A Composition is a list of components that entities share.
type Composition struct {
	Parts      []Part
	LastSerial uint32
	System     bool
}

// A Part is one component of a composition.
type Part struct {
	Type   int
	ID     uint64
	Serial uint32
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

// An Entity is one entity. A system component has no places.
type Entity struct {
	Index       uint32
	Name        int
	Composition int
	State       State
	Home        Place // the row that it was created in
	Loose       int   // the chunk that it has moved to, plus 1; or 0
}

// A Chunk is a run of rows. One with no rows holds an entity that has moved.
type Chunk struct{ Layout, Rows int }

// MaxChunkRows bounds [Chunk.Rows].
const MaxChunkRows = 1 << 16

// A Place is a row of a chunk.
type Place struct{ Chunk, Row int }

// An Owner names a context. For one of no entity, Entity is zero.
type Owner struct {
	Entity  uint64
	Context uint32
}

// A Bus is the connections to the buses of one name.
type Bus struct {
	Name     string
	Handlers int    // that components own
	Seats    []Seat // connecting them in this order gives the order of dispatch
}

// A Seat is one connection that shares its address or its bus with others.
type Seat struct {
	Owner   Owner
	Address string
	Order   int
}

// opener is set once, while package entity is initialised. That package imports
// this one, so its types can appear here only as parameters.
var opener any

// Provide tells [Of] how to reach a world.
func Provide[Type, Context, World any](open func(World) Access[Type, Context]) { opener = open }

// Of returns the access to an *entity.World.
func Of[Type, Context, World any](w World) Access[Type, Context] {
	return opener.(func(World) Access[Type, Context])(w)
}

// Access reads and replaces the structure of one world.
type Access[Type, Context any] interface {
	// CanCapture returns an error unless the world is at rest.
	CanCapture() error
	// Jobs returns the number of jobs that have been posted and not begun.
	Jobs() int
	// Capture calls each with a pointer to every component, in the order of
	// the entities and then of their parts.
	Capture(each func(index int, t Type, value any)) (*World, []Type)
	// Restore takes a world that [World.Check] has passed, and its types, nil
	// where one is missing. It changes nothing before it calls Source.Begin.
	Restore(w *World, types []Type, from Source) (Outcome, error)
	// Owner names a context in a way that holds across a restore.
	Owner(Context) Owner
}

// A Source holds saved components. The nth of a type is the nth that Capture gave.
type Source interface {
	// Begin is called once the world is empty, before any component runs.
	Begin()
	// Value returns a pointer to a saved component.
	Value(typeIndex, n int) any
	// Apply sets what was saved of a component, or only its state.
	Apply(typeIndex, n int, to any, stateOnly bool)
}

// An Outcome is how a restored world differs from its image.
type Outcome struct {
	Repacked bool  // queries may visit entities in another order
	Foreign  []int // the types of System components, left out of a world that is not the main one
	Buses    []BusChange
}

// A BusChange is a bus on which components have another number of handlers.
type BusChange struct {
	Name            string
	Saved, Restored int
}
