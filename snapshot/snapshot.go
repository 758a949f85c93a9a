// Package snapshot saves a running world and restores it, in this process or
// another, so that it goes on exactly as it would have.
//
// [Take] copies a world into a [Snapshot], and [Snapshot.Restore] puts it back.
// [Save] and [Load] keep any number of them in a file; [Write] and [Read] do the
// same with a stream.
//
// A snapshot holds entities, their components' properties and state fields,
// system components, the clock, timers' deadlines, the order of connections and
// of queries, sections, and the random state. It cannot hold unexported fields, funcs or
// goroutines: each component makes those again when it is activated, and can
// tell from [entity.Context.Restoring] that its state is already set.
package snapshot

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/entity/image"
	"github.com/facet-engine/facet/internal/values"
	"github.com/facet-engine/facet/tick"
)

// Why [Take] can fail with an [*IncompleteError].
var (
	ErrJobsWaiting  = entity.ErrJobsWaiting
	ErrUnregistered = errors.New("the world holds components that a restore would not find")
	// ErrUnsaved is a section that holds something which it cannot save.
	ErrUnsaved = errors.New("the world holds something that cannot be saved")
)

// An IncompleteError is a world that cannot be saved whole.
type IncompleteError struct {
	// Err wraps one or more of [ErrJobsWaiting], [ErrUnregistered] and [ErrUnsaved].
	Err error
	// Partial is all the rest, for a caller that would otherwise lose the world.
	// It has the unregistered components too, for when their types are registered.
	Partial *Snapshot
}

func (e *IncompleteError) Error() string { return e.Err.Error() }
func (e *IncompleteError) Unwrap() error { return e.Err }

// A Snapshot is one world at one moment. It shares nothing with that world, and
// can be written and restored any number of times, from any goroutine.
type Snapshot struct {
	// Name tells apart the worlds of one file. It may be empty.
	Name string
	// Labels are the caller's own notes, which a file keeps.
	Labels map[string]string

	content content
	counts  []int  // of each type's components, if the content has been checked
	file    string // that it was loaded from

	unregistered []string // names of types
	unsaved      error
	// amend, if set, changes the values that a restore has decoded. As a func, it is
	// linked only into programs that call Follow.
	amend func(*restorer)
}

// content is what a file holds of one world. Its fields are the file's layout.
type content struct {
	World image.World
	Types []savedType
}

// A savedType is a component type, and all its components.
type savedType struct {
	UUID, Name string
	Version    int
	Shape      []shapeNode
	Values     []byte
}

func savedTypeOf(t entity.Type) savedType {
	d := t.Descriptor()
	return savedType{UUID: d.UUID, Name: d.Name, Version: d.Version, Shape: shapeOf(t.Struct())}
}

// Take copies a world. Call it on the world's goroutine, between ticks, or from
// another inside [entity.Handle.Call]. Between ticks it first runs the jobs that
// wait in the world's queue, which the next tick would have begun with.
//
// It fails with an [*IncompleteError] if any job waits after that, or if a
// component's type is not in the world's registry. The world can go on.
func Take(w *entity.World) (*Snapshot, error) {
	err := w.Settle()
	if err != nil && !errors.Is(err, ErrJobsWaiting) {
		return nil, err
	}
	s, failure := capture(w)
	if failure != nil {
		return nil, failure
	}
	for _, t := range s.unregistered {
		err = errors.Join(err, fmt.Errorf("%w: register the type %s, by listing it in a module's Components or with Registry.Register", ErrUnregistered, t))
	}
	if s.unsaved != nil {
		err = errors.Join(err, fmt.Errorf("%w: %w", ErrUnsaved, s.unsaved))
	}
	if err != nil {
		return nil, &IncompleteError{err, s}
	}
	return s, nil
}

// capture copies a world that is at rest, and leaves its queue alone.
func capture(w *entity.World) (*Snapshot, error) {
	var data [][]byte
	var plans []*values.Plan
	var unsaved error
	world, types, err := w.Capture(func(i int, t entity.Type, value any) {
		for len(data) <= i {
			data, plans = append(data, nil), append(plans, nil)
		}
		if plans[i] == nil {
			plans[i] = values.Compile(t.Struct())
		}
		if cap(data[i])-len(data[i]) < int(plans[i].Size) {
			data[i] = slices.Grow(data[i], len(data[i])) // append alone grows a large slice by only a quarter
		}
		if section, ok := value.(interface{ Unsaved() error }); ok && t.Descriptor().Kind == entity.Section {
			unsaved = errors.Join(unsaved, section.Unsaved())
		}
		data[i] = plans[i].Append(data[i], reflect.ValueOf(value).UnsafePointer())
	})
	if err != nil {
		return nil, err
	}
	s := &Snapshot{content: content{World: *world}, unsaved: unsaved}
	for i, t := range types {
		saved := savedTypeOf(t)
		if i < len(data) {
			saved.Values = data[i]
		}
		if len(saved.Values) > 0 && findType(w.Registry(), saved.UUID) != t {
			s.unregistered = append(s.unregistered, saved.Name)
		}
		s.content.Types = append(s.content.Types, saved)
	}
	return s, nil
}

// findType returns nil if there is none.
func findType(registry *entity.Registry, uuid string) entity.Type {
	if uuid == tick.Section.Descriptor().UUID {
		return tick.Section
	}
	return registry.ByUUID(uuid)
}

// check returns the number of components of each type, if c is consistent.
func (c *content) check() (counts []int, err error) {
	counts, err = c.World.Check(image.Limits{Types: len(c.Types), Entities: entity.MaxEntities, Components: entity.MaxComponents})
	if err != nil {
		return nil, err
	}
	for i, t := range c.Types {
		if counts[i] > len(t.Values) { // each takes at least a byte
			return nil, fmt.Errorf("values of %q are missing", t.Name)
		}
	}
	return counts, nil
}
