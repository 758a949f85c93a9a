package editor

import (
	"encoding/json"
	"errors"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/property"
)

// Errors to test for with [errors.Is].
var (
	ErrNotFound       = errors.New("not found")
	ErrInvalid        = errors.New("invalid value")
	ErrFixed          = errors.New("cannot be changed")
	ErrPlaying        = errors.New("the level is being played; stop it first")
	ErrEntered        = errors.New("one of the document's prefabs is being edited in place; leave it first")
	ErrClosed         = errors.New("the document is closed")
	ErrChangedOnDisk  = errors.New("the file has changed on disk since it was opened; reload it, or overwrite it")
	ErrOutsideProject = errors.New("only files inside the project's folder can be written")
)

// A Key names an entity of a document for as long as it exists, across undo,
// saving and loading. It is the alias path, such as "Instance_[1]/Entity_[2]".
// The empty key names none.
type Key string

// A Start says what becomes of an entity when its level is spawned. Children do
// not inherit it.
type Start string

// The start statuses.
const (
	StartActive   Start = "active"
	StartInactive Start = "inactive"
	EditorOnly    Start = "editor-only"
)

// An Entity describes one entity as it is now.
type Entity struct {
	Key    Key
	Name   string
	Parent Key
	Next   Key // the sibling that follows it
	Start  Start
	// ID is the entity in the world, which a debugdraw.Figure names.
	ID           entity.ID
	Local, World geom.Transform

	// Container marks the root of the document, or of an instance.
	Container bool
	// Instance is the container of the innermost instance that holds the entity,
	// and Source that instance's prefab. Both are empty for the document's own.
	Instance Key
	Source   prefab.Ref
	// Overridden says that [Document.Overrides] lists some for it.
	Overridden bool
	// Troubled says that a component is pending, or has problems.
	Troubled bool
}

// A Status says whether a component is on its entity.
type Status string

// The statuses.
const (
	Live     Status = "live"
	Pending  Status = "pending"  // wanted, but it lacks a service or conflicts
	Disabled Status = "disabled" // turned off by the user
	Unknown  Status = "unknown"  // no loaded Gem defines its type; it is kept as it is
)

// A Component describes one component as it is now.
type Component struct {
	Key      string // unique within its entity
	TypeName string
	Type     entity.Type // nil if it is Unknown
	Status   Status
	Fixed    bool // it cannot be removed or disabled

	// Form describes Values if the component is [Inspectable], and is otherwise nil.
	Form *property.Type
	// Values holds the whole of each property as JSON, by name. A struct is an
	// object of its properties by name; a vector, quaternion or colour is an
	// array; an enum is a name; a duration is seconds; an entity is its [Key].
	Values map[string]json.RawMessage
	// Overridden names the properties that differ from the instance's source.
	Overridden []string
	// Added says that the instance's source lacks the component.
	Added bool
	// Raw is the stored form of an Unknown component.
	Raw json.RawMessage

	// Missing and Conflicts say why it is Pending.
	Missing   []Need
	Conflicts []Conflict
	// Problems holds the mistakes in its stored values, and its failure in edit mode.
	Problems []string
}

// A Need is a required service that no live component provides.
type Need struct {
	Service entity.Service
	// Waiting holds the keys of the entity's pending and disabled components that
	// provide it.
	Waiting []string
	// Providers holds the types that provide it and could be added without conflict.
	Providers []entity.Type
}

// A Conflict is a live component that keeps another off the entity.
type Conflict struct {
	Component string // its key
	Service   entity.Service
	Cycle     bool // each would have to activate before the other
}

// A Change lists the entities that an edit touched, so that a client can follow
// it at a cost in proportion.
type Change struct {
	// Created holds the topmost entities that the edit made, to be selected.
	Created []Key
	// Updated holds, parents first, the entities that are new or that differ in
	// anything but their world pose. That includes [Entity.Next].
	Updated []Key
	// Moved holds the others whose world pose changed along with an ancestor's.
	Moved   []Key
	Removed []Key
	// Replaced says that the whole content was, as by [Document.Reload]. What is on
	// offer from [Document.Recovery] may then have changed too.
	Replaced bool
}
