package web

import "github.com/facet-engine/facet/logbook"

// An Update holds what has changed since the last. page/protocol.js mirrors the
// types of this file.
type Update struct {
	Status *Status         `json:"status,omitempty"`
	Types  []ComponentType `json:"types,omitempty"`
	// Reset says that Entities replaces all that the page had.
	Reset    bool     `json:"reset,omitempty"`
	Entities []Entity `json:"entities,omitempty"`
	Removed  []string `json:"removed,omitempty"`
	// Details are those of the entity that the page inspects.
	Details *Details         `json:"details,omitempty"`
	Log     []logbook.Record `json:"log,omitempty"`
	Frame   *uint64          `json:"frame,omitempty"`
	// Surroundings, sent with Reset, is what stands around a prefab that is edited in place.
	Surroundings []Figure  `json:"surroundings,omitempty"`
	Problems     *Problems `json:"problems,omitempty"`
	// Notice is a failure that no request caused.
	Notice string `json:"notice,omitempty"`
}

// A Mode says what the page shows.
type Mode string

// The modes. All but Edit show a running world, a frame for each request.
const (
	Edit  Mode = "edit"
	Play  Mode = "play"
	Pause Mode = "pause"
	View  Mode = "view"
)

// Status is the state of the whole editor or viewer.
type Status struct {
	Project string `json:"project"`
	// Level is the open file, or in a viewer the one of Worlds that is shown.
	Level  string   `json:"level"`
	Worlds []string `json:"worlds,omitempty"`
	Mode   Mode     `json:"mode"`
	Dirty  bool     `json:"dirty,omitempty"`
	// Undo and Redo name their steps, if there are any.
	Undo string `json:"undo,omitempty"`
	Redo string `json:"redo,omitempty"`
	// Recoverable says that an earlier run left unsaved work.
	Recoverable bool `json:"recoverable,omitempty"`
	// Stale says that the file has changed on disk.
	Stale bool `json:"stale,omitempty"`
	// Outer lists the files around a prefab that is edited in place, the level first.
	// OuterDirty says that one of them has unsaved changes.
	Outer      []string `json:"outer,omitempty"`
	OuterDirty bool     `json:"outerDirty,omitempty"`
	// Unopened is the level that could not be opened, if none is open for that reason.
	Unopened string `json:"unopened,omitempty"`
}

// An Entity is what the outliner and the viewport need of one.
type Entity struct {
	ID       string     `json:"id"`
	Name     string     `json:"name"`
	Parent   string     `json:"parent,omitempty"`
	Next     string     `json:"next,omitempty"`    // the sibling that follows it, where the order matters
	Position [3]float32 `json:"position"`          // in the world
	Rotation [4]float32 `json:"rotation,omitzero"` // in the world, while editing
	Figures  []Figure   `json:"figures,omitempty"`
	// Prefab is set on the root of an instance, and Member on its other entities.
	Prefab  string `json:"prefab,omitempty"`
	Member  bool   `json:"member,omitempty"`
	Missing bool   `json:"missing,omitempty"` // it is no entity, but an instance whose Prefab cannot be loaded
	Pending bool   `json:"pending,omitempty"` // a component is pending, or has problems
	Start   string `json:"start,omitempty"`   // "inactive" or "editor-only"
}

// A Figure is a debugdraw.Figure, in which a line's size leads from its start to its end.
type Figure struct {
	Kind     string     `json:"kind"`
	Color    [4]float32 `json:"color"`
	Position [3]float32 `json:"position"`
	Rotation [4]float32 `json:"rotation,omitzero"`
	Size     [3]float32 `json:"size,omitzero"`
	Filled   bool       `json:"filled,omitempty"`
	Text     string     `json:"text,omitempty"`
	// An image shows the pixels of File between Source's left, top, right and bottom.
	File   string `json:"file,omitempty"`
	Source [4]int `json:"source,omitzero"`
	Order  int    `json:"order,omitempty"`
}

// Details are what the inspector shows of an entity.
type Details struct {
	ID         string      `json:"id"`
	Components []Component `json:"components"`
	// Others are the entities that are inspected along with it. Components then holds
	// those that all have, and Unshared says whether that leaves any out.
	Others    []string   `json:"others,omitempty"`
	Unshared  bool       `json:"unshared,omitempty"`
	Overrides []Override `json:"overrides,omitempty"`
}

// A Component is one card of the inspector.
type Component struct {
	Key   string `json:"key"` // unique on its entity
	Name  string `json:"name"`
	Type  string `json:"type,omitempty"`  // the UUID
	State string `json:"state"`           // live, pending, disabled or unknown
	Fixed bool   `json:"fixed,omitempty"` // it cannot be removed or disabled
	// Fields replace those of its type, if it has its own. Overridden then names those that differ from the prefab's.
	Fields     []Field  `json:"fields,omitempty"`
	Overridden []string `json:"overridden,omitempty"`
	// Values holds each field's JSON as text, which the page reads with care not
	// to round a large integer.
	Values    map[string]string `json:"values,omitempty"`
	JSON      string            `json:"json,omitempty"` // what is stored for an unknown one
	Obstacles []Obstacle        `json:"obstacles,omitempty"`
	Peers     []Peer            `json:"peers,omitempty"` // one for each of the details' Others
}

// A Peer is another entity's component of the same type.
type Peer struct {
	Key    string            `json:"key"`
	State  string            `json:"state"`
	Values map[string]string `json:"values,omitempty"` // only those that differ
}

// An Obstacle is a reason that a component is not live.
type Obstacle struct {
	Text      string   `json:"text"`
	Providers []string `json:"providers,omitempty"` // the UUIDs of types that would remove it
}

// An Override is one way in which an instance differs from its prefab.
type Override struct {
	Key       string `json:"key"`
	Text      string `json:"text"` // the entity, the component and the property, as they are shown
	Old       string `json:"old,omitempty"`
	New       string `json:"new,omitempty"`
	Entity    string `json:"entity,omitempty"`
	Component string `json:"component,omitempty"` // its key
	Property  string `json:"property,omitempty"`
	Local     bool   `json:"local,omitempty"` // it cannot be pushed
	Problem   string `json:"problem,omitempty"`
}

// A ComponentType is what the inspector and the Add Component menu need of one.
type ComponentType struct {
	UUID        string  `json:"uuid"`
	Name        string  `json:"name"`
	Category    string  `json:"category"`
	Description string  `json:"description"`
	Gem         string  `json:"gem"`
	Addable     bool    `json:"addable"`
	Fields      []Field `json:"fields"`
}

// A Field is a property.Field.
type Field struct {
	Name  string   `json:"name"`
	Type  *Schema  `json:"type"`
	Doc   string   `json:"doc,omitempty"`
	Min   *float64 `json:"min,omitempty"`
	Max   *float64 `json:"max,omitempty"`
	State bool     `json:"state,omitempty"`
}

// A Schema is a property.Type.
type Schema struct {
	Kind   string   `json:"kind"`
	Names  []string `json:"names,omitempty"`
	Elem   *Schema  `json:"elem,omitempty"`
	Key    *Schema  `json:"key,omitempty"`
	Fields []Field  `json:"fields,omitempty"`
	Fixed  bool     `json:"fixed,omitempty"`  // a list that is an array
	Single bool     `json:"single,omitempty"` // a float that is a float32
	Zero   any      `json:"zero,omitempty"`   // what a new element starts as
}
