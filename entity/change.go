package entity

import (
	"errors"
	"slices"
)

// Add gives an entity a component of this type; see [Entity.Change]. As there, an
// entity that has one already gets a second, unless the type's services forbid it.
func (t *TypeOf[T]) Add(e Entity, value T) error {
	cell := e.addPlain(&t.core)
	if cell == nil {
		copied := value // so that value itself need not be on the heap
		return e.add(&t.core, pointer(&copied))
	}
	if *(*T)(cell) = value; !t.core.stored.Plan.Flat {
		t.core.stored.Plan.Unshare(cell)
	}
	return nil
}

// Remove takes all components of this type from an entity; see [Entity.Change].
// It fails with [ErrNoComponent] if there is none.
func (t *TypeOf[T]) Remove(e Entity) error { return e.remove(&t.core) }

// addPlain returns the cell for a new component, or nil if there is more to do
// than to show it.
func (e Entity) addPlain(t *typeInfo) pointer {
	at := e.place()
	if at == 0 {
		return nil
	}
	w, r := e.world, e.world.records.at(e.id.index())
	step := findEdge(r.composition.adds, t)
	if step == nil || !step.plain || r.flags&(busy|pendingBits) != 0 || w.phase == parallel {
		return nil
	}
	r.composition = step.to
	return w.store.Make(at, &t.stored, 0, true)
}

func (e Entity) add(t *typeInfo, value pointer) error {
	r, err := e.changeable()
	if err != nil {
		return err
	}
	from := r.composition
	step := e.world.adding(from, t)
	if r.flags&busy != 0 {
		value := t.stored.Clone(value)
		return e.changeLater(r, step, func() error { return e.add(t, value) })
	}
	var buffer [16]pointer
	values := buffer[:0]
	for i := 0; step.err == nil && i < len(step.to.parts); i++ {
		if values = append(values, nil); from.indexOfSerial(step.to.parts[i].serial) < 0 {
			values[i] = value
		}
	}
	return e.take(r, step, values)
}

func (e Entity) remove(t *typeInfo) error {
	if at := e.place(); at != 0 {
		w, r := e.world, e.world.records.at(e.id.index())
		if step := findEdge(r.composition.removes, t); step != nil && step.plain && r.flags&(busy|pendingBits) == 0 && w.phase != parallel {
			r.composition = step.to
			w.store.Hide(at, &t.stored)
			return nil
		}
	}
	r, err := e.changeable()
	if err != nil {
		return err
	}
	step := e.world.removing(r.composition, t)
	if r.flags&busy != 0 {
		return e.changeLater(r, step, func() error { return e.remove(t) })
	}
	return e.take(r, step, noValues[:])
}

// noValues is never written.
var noValues [MaxComponents]pointer

// Add is [Entity.Change] with nothing to remove.
func (e Entity) Add(components ...Component) error { return e.Change(nil, components) }

// Remove is [Entity.Change] with nothing to add.
func (e Entity) Remove(ids ...ComponentID) error { return e.Change(ids, nil) }

// Change removes and adds components as one step. To swap a component, give the
// newcomer the id of the one removed. The other components do not move. The
// memory of one that is removed may go to the next of its type that is added.
//
// A [Constructed] entity takes any change. Any other refuses one that would leave
// its services unmet. It ends the components removed, and initialises those added.
// If it is active it also deactivates the first and activates the second, with the
// components whose services depend on them. The rest are not disturbed.
//
// After an error the entity has the components and the values that it had. If a
// component failed, those that had been stopped are started again.
//
// During one of the entity's own transitions, notifications included, the change
// is made when that ends. It then logs any error that it could not foresee.
func (e Entity) Change(remove []ComponentID, add []Component) error {
	r, err := e.changeable()
	if err != nil {
		return err
	}
	add = slices.Clone(add)
	for i, c := range add { // a value may be a component that is about to go
		if p, value, err := newPart(c); err == nil {
			add[i].Value = p.info.stored.Box(p.info.stored.Clone(value))
		}
	}
	step, values := e.world.planChange(r.composition, remove, add)
	if r.flags&busy != 0 {
		remove := slices.Clone(remove)
		return e.changeLater(r, &step, func() error { return e.Change(remove, add) })
	}
	return e.take(r, &step, values)
}

// CheckChange reports whether the entity's services would be met after
// [Entity.Change], whatever its state. It changes nothing.
func (e Entity) CheckChange(remove []ComponentID, add []Component) error {
	if !e.Alive() {
		return onEntity(e.Name(), ErrDestroyed)
	}
	step, _ := e.world.planChange(e.record().composition, remove, add)
	return e.refusal(&step, true)
}

func (e Entity) changeable() (*record, error) {
	r := e.record()
	if r == nil || r.state == Destroying || r.pending() == toDestroyed {
		return nil, onEntity(e.Name(), ErrDestroyed)
	}
	e.world.refuseWorkers()
	return r, nil
}

func (e Entity) refusal(step *edge, services bool) error {
	switch {
	case step.err != nil:
		return onEntity(e.Name(), step.err)
	case services && step.to.invalid != nil:
		return e.world.registry.Advise(step.to.check(e.Name()))
	default:
		return nil
	}
}

// changeLater queues a change of an entity that is in a transition. Only the
// first in the queue can be judged now.
func (e Entity) changeLater(r *record, step *edge, change func() error) error {
	if r.flags&changeWaiting == 0 {
		if err := e.refusal(step, true); err != nil {
			return err
		}
	}
	r.flags |= changeWaiting
	e.world.changes[e.id] = append(e.world.changes[e.id], change)
	return nil
}

// runChanges makes the changes that have waited for an entity's transition.
func (w *World) runChanges(id ID, r *record) {
	for e := w.Entity(id); e.Alive() && len(w.changes[id]) > 0; {
		change := w.changes[id][0]
		w.changes[id] = w.changes[id][1:]
		if err := change(); err != nil {
			w.log.Error("an entity's components could not be changed", "error", err)
			if errors.Is(err, ErrLimit) {
				break // each change asks for another
			}
		}
	}
	if delete(w.changes, id); w.record(id) != nil {
		r.flags &^= changeWaiting
	}
}
