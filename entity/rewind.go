package entity

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/facet-engine/facet/entity/internal/store"
)

// maxTeardowns bounds components that activate others as they are deactivated.
const maxTeardowns = 64

// Rewind puts the world back as it was at one of its checkpoints, which stays
// usable. The same calls then give the same ids, call order and state again. Call
// it between ticks. It begins with [World.Settle].
//
// Properties and state are copied back in place, and other fields are left alone.
// Code runs only in an entity that has since come or gone, been switched, gained or
// lost a component with a lifecycle, connected, disconnected or used a goroutine.
// That one is ended if need be, and started as in a restore; meanwhile
// [Context.Restoring] is true. If it is a [WorldSystem] component, all are. A
// [System] component is never restarted.
//
// A component that fails stops the world. A timer that its restarted component
// did not resume is an error too, but the world has then been rewound and goes on.
// After any other error it is untouched.
func (w *World) Rewind(c *Checkpoint) error {
	if err := w.replaceable(); err != nil {
		return err
	}
	if err := w.Settle(); err != nil {
		return err
	}
	var systems [16]ID
	switch {
	case c.world != w || c.restores != w.restores:
		return errors.New("the checkpoint is empty, of another world, or from before a restore; use a snapshot for those")
	case c.removals != w.registry.removalCount(): // their code may have been unloaded
		return errors.New("component types have been unregistered since the checkpoint; make a new one")
	case !slices.Equal(w.appendSavedSystems(systems[:0]), c.systems):
		return errors.New("system components have started or stopped since the checkpoint; make a new one")
	}
	var lost error
	w.bringBack(func() error {
		if err := w.tearDown(c); err != nil {
			return err
		}
		starting := w.rebuild(c)
		w.loadSections(c.sections)
		err := w.restart(c, starting)
		if lost = w.finishSections(c.sections).Err(); err != nil {
			return err
		}
		for i, saved := range c.buses {
			if w.buses[i].changed() != saved.changed {
				reorder(w.buses[i], saved.connections)
			}
		}
		*w.source = c.random
		return nil
	})
	return cmp.Or(w.handle.Err(), lost)
}

// differing returns the indexes at which the world's entities may not be as they
// are in a checkpoint. The list is valid until the next call.
func (w *World) differing(c *Checkpoint) []uint32 {
	found, slots := w.indexes[:0], c.rows.IDs.Slots
	end := max(len(c.records), int(w.store.Last)+1)
	for from := 0; from < end && from>>pageBits < len(w.records.pages); from += pageSize {
		to := min(from+pageSize, end)
		if to <= len(c.records) && store.SameBytes(c.records[from:to], w.records.pages[from>>pageBits][:]) && store.SameBytes(slots[from:to], w.store.Slots[from:]) {
			continue
		}
		for i := max(from, 1); i < to; i++ {
			saved, r := c.record(uint32(i)), w.savedRecord(uint32(i))
			if (saved == nil) != (r == nil) || r != nil && (*r != *saved || w.store.Slots[i].Generation != slots[i].Generation) {
				found = append(found, uint32(i))
			}
		}
	}
	w.indexes = found
	return found
}

// savedRecord returns nil unless there is an entity at an index, and it is not transient.
func (t *entities) savedRecord(index uint32) *record {
	if r := t.records.at(index); t.store.Slots[index].Place != 0 && !r.composition.transient {
		return r
	}
	return nil
}

// tearDown destroys the entities that a checkpoint lacks, and makes [Constructed]
// those that must be restarted. Their code may disturb others, so it goes on until
// there are none.
func (w *World) tearDown(c *Checkpoint) error {
	for range maxTeardowns {
		indexes, done := w.differing(c), true
		all := slices.ContainsFunc(w.systems, func(id ID) bool { return w.record(id).mustRestart(c.record(id.index()), false) })
		if slices.SortFunc(indexes, w.compareActivations); all { // it may keep what the others told it as they started
			indexes = indexes[:0]
			for _, e := range append(w.Systems(), w.byActivation()...) {
				indexes = append(indexes, e.id.index())
			}
		}
		for _, index := range slices.Backward(indexes) {
			saved, r := c.record(index), w.savedRecord(index)
			switch id := ID(w.store.ID(index)); {
			case r == nil:
			case saved == nil || c.id(index) != id || saved.epoch != r.epoch:
				done = false
				w.Entity(id).Destroy()
			case r.mustRestart(saved, all):
				done = false
				w.reset(id, r)
			}
		}
		if done {
			w.Flush()
			return nil
		}
	}
	return fmt.Errorf("%w: components keep starting each other during a rewind; check Context.Restoring in Deactivate", ErrLimit)
}

// mustRestart reports whether an entity has started, and differs from a saved one in
// what cannot be copied back. With always set, it need not differ.
func (r *record) mustRestart(saved *record, always bool) bool {
	if r == nil || saved == nil || r.state == Constructed || r.composition.system && r.composition.parts[0].info.descriptor.Kind == System {
		return false
	}
	return always || r.state != saved.state || r.links.revision != saved.links.revision
}

// reset ends all of an entity's contexts, and keeps the entity.
func (w *World) reset(id ID, r *record) {
	w.begin(r)
	w.deactivate(id, r)
	w.uninitialize(id, r, Constructed)
	w.finish(id, r)
}

// rebuild gives the world a checkpoint's entities and values, and calls nobody. It
// returns the indexes of those to start, in their order.
func (w *World) rebuild(c *Checkpoint) []uint32 {
	repeats := w.store.LoadIDs(&c.rows)
	indexes := w.differing(c)
	starting := indexes[:0]
	for _, index := range indexes {
		id, saved, r := c.id(index), c.record(index), w.savedRecord(index)
		if r == nil {
			w.store.Revive(&c.rows, index)
			r = w.settle(id, saved.composition, saved.name, valuesFor(c, index, &noComponents, saved.composition))
			r.epoch, repeats = saved.epoch, true // another may have had its id since
		} else if r.composition != saved.composition {
			to := w.keepTransient(r.composition, saved.composition)
			w.recompose(id, r, to, valuesFor(c, index, r.composition, to))
		}
		if r.name, r.activation = saved.name, saved.activation; r.state != saved.state {
			starting = append(starting, index)
		}
	}
	if repeats {
		w.epoch++
	}
	w.store.Load(&c.rows)
	slices.SortFunc(starting, w.compareActivations)
	return starting
}

// valuesFor returns a value for each part that an entity gains. Loading the
// checkpoint then sets the saved fields of all but the transient ones.
func valuesFor(c *Checkpoint, index uint32, from, to *composition) []pointer {
	values := make([]pointer, len(to.parts))
	for i := range to.parts {
		p := &to.parts[i]
		switch old := from.indexOfSerial(p.serial); {
		case old >= 0 && from.parts[old].info == p.info && from.parts[old].nth == p.nth:
		case p.info.descriptor.Transient:
			values[i] = p.info.stored.Clone(p.info.defaults)
			p.info.stored.Plan.Copy(values[i], c.cell(index, p))
		default:
			values[i] = p.info.defaults
		}
	}
	return values
}

// keepTransient returns the saved composition with the transient parts of the
// present one, if its services allow that.
func (w *World) keepTransient(present, saved *composition) *composition {
	if !w.transients {
		return saved
	}
	parts := saved.savedParts()
	for _, p := range present.parts {
		if p.info.descriptor.Transient {
			parts = append(parts, p)
		}
	}
	if c := newComposition(parts, saved.system, nil); c.invalid == nil {
		return w.own(c)
	}
	return saved
}

// restart starts entities as a checkpoint has them, system components first.
func (w *World) restart(c *Checkpoint, indexes []uint32) error {
	for _, systems := range [...]bool{true, false} {
		batch := slices.DeleteFunc(slices.Clone(indexes), func(index uint32) bool { return c.records[index].composition.system != systems })
		if len(batch) == 0 {
			continue
		}
		saved := func(i int) (ID, State) { return c.id(batch[i]), c.records[batch[i]].state }
		if err := w.start(len(batch), saved, func() { w.store.Load(&c.rows) }); err != nil { // Init may write to any entity
			return err
		}
	}
	return nil
}
