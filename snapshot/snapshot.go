// Package snapshot saves a running world and restores it, in this process or
// another, so that it goes on exactly as it would have.
//
// [Take] copies a world into a [Snapshot], and [Snapshot.Restore] puts it back.
// [Save] and [Load] keep any number of them in a file; [Write] and [Read] do the
// same with a stream.
//
// A snapshot holds entities, their components' properties and state fields,
// system components, the clock, timers' deadlines, the order of connections and
// of storage, and the random state. It cannot hold unexported fields, funcs or
// goroutines: each component makes those again when it is activated, and can
// tell from [entity.Context.Restoring] that its state is already set.
package snapshot

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/internal/clock"
	"github.com/facet-engine/facet/internal/image"
)

// Why [Take] can fail with an [*IncompleteError].
var (
	ErrJobsWaiting  = errors.New("jobs wait in the world's queue, and a snapshot cannot hold them")
	ErrUnregistered = errors.New("the world holds components that a restore would not find")
)

// An IncompleteError is a world that cannot be saved whole.
type IncompleteError struct {
	// Err wraps [ErrJobsWaiting] or [ErrUnregistered], or both.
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
	file    string // that it was loaded from

	unregistered []string // names of types
}

// content is what a file holds of one world. Its fields are the file's layout.
type content struct {
	World image.World
	Clock clock.Saved
	Types []savedType
}

// A savedType is a component type, and all its components.
type savedType struct {
	UUID, Name string
	Version    int
	Shape      []shapeNode
	Values     []byte
}

// Take copies a world. Call it on the world's goroutine, between ticks, or from
// another inside [entity.Handle.Call]. Between ticks it first runs the jobs that
// wait in the world's queue, which the next tick would have begun with.
//
// It fails with an [*IncompleteError] if any job waits after that, or if a
// component's type is not in the world's registry. The world can go on.
func Take(w *entity.World) (*Snapshot, error) {
	access := image.Of[entity.Type, entity.Context](w)
	if err := access.CanCapture(); err != nil {
		return nil, err
	}
	handle := w.Handle()
	if handle.Pending() > 0 && handle.Err() == nil {
		_ = w.Do(w.RunQueue) // the world keeps the error
	}
	if err := handle.Err(); err != nil {
		return nil, fmt.Errorf("a world that has failed may be half way through a tick, and is not saved: %w", err)
	}
	waiting := access.Jobs() // counted now, since what other goroutines post later is not the world's
	s, err := capture(w)
	if err != nil {
		return nil, err
	}
	if waiting > 0 {
		err = fmt.Errorf("%w (%d); save after the next tick, and keep work that goes on in a state field or a timer", ErrJobsWaiting, waiting)
	}
	for _, t := range s.unregistered {
		err = errors.Join(err, fmt.Errorf("%w: register the type %s, by listing it in a module's Components or with Registry.Register", ErrUnregistered, t))
	}
	if err != nil {
		return nil, &IncompleteError{err, s}
	}
	return s, nil
}

// capture copies a world that is at rest, and leaves its queue alone.
func capture(w *entity.World) (*Snapshot, error) {
	w.Flush()
	access := image.Of[entity.Type, entity.Context](w)
	var values []encoder
	world, types := access.Capture(func(index int, t entity.Type, value any) {
		for len(values) <= index {
			values = append(values, encoder{})
		}
		values[index].value(t.Struct(), reflect.ValueOf(value).Elem())
	})
	s := &Snapshot{content: content{World: *world, Clock: clock.Of(w).Save()}}
	for i, t := range types {
		d := t.Descriptor()
		saved := savedType{UUID: d.UUID, Name: d.Name, Version: d.Version, Shape: shapeOf(t.Struct())}
		if i < len(values) {
			saved.Values = values[i].data
		}
		if len(saved.Values) > 0 && w.Registry().ByUUID(d.UUID) != t {
			s.unregistered = append(s.unregistered, d.Name)
		}
		s.content.Types = append(s.content.Types, saved)
	}
	return s, nil
}

// check returns the number of components of each type, if c is consistent.
func (c *content) check() (counts []int, err error) {
	if err := c.Clock.Check(); err != nil {
		return nil, err
	}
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
