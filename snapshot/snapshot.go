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
	"fmt"
	"reflect"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/internal/clock"
	"github.com/facet-engine/facet/internal/image"
)

// maxDrains bounds how often Take runs a queue whose jobs keep posting more.
const maxDrains = 16

// A Snapshot is one world at one moment. It shares nothing with that world, and
// can be written and restored any number of times, from any goroutine.
type Snapshot struct {
	// Name tells apart the worlds of one file. It may be empty.
	Name string
	// Labels are the caller's own notes, which a file keeps.
	Labels map[string]string

	content content
	file    string // that it was loaded from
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

// Take copies a world. Call it on the world's goroutine, between ticks: it then
// runs the jobs in the world's queue first, and those that they post.
//
// It also works inside [entity.Handle.Call], from another goroutine. Jobs that
// were posted after that call are then not part of the snapshot.
func Take(w *entity.World) (*Snapshot, error) {
	access := image.Of[entity.Type, entity.Context](w)
	if err := access.CanCapture(); err != nil {
		return nil, err
	}
	handle := w.Handle()
	for round := 0; round < maxDrains && handle.Pending() > 0 && handle.Err() == nil; round++ {
		_ = w.Do(w.RunQueue) // the world keeps the error
	}
	if err := handle.Err(); err != nil {
		return nil, fmt.Errorf("a world that has failed may be half way through a tick, and is not saved: %w", err)
	}
	return capture(w)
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
