package entity

import (
	"errors"
	"fmt"
	"slices"

	"github.com/facet-engine/facet/entity/internal/store"
)

// SpawnMany spawns n entities, all or none. If prepare is not nil it gets each
// one, numbered from 0, before any code of that entity runs.
func (t *Template) SpawnMany(w *World, n int, prepare func(i int, e Entity)) error {
	c := t.composition
	if n < 0 {
		return fmt.Errorf("%d entities cannot be spawned; give a count of zero or more", n)
	}
	if prepare == nil && w.spawnsSilently(c, n) && !c.transient && len(t.born) == len(t.values) {
		w.spawnRuns(t, n)
		return nil
	}
	err := w.refusal(c, n)
	var spawned []Entity
	for i := 0; i < n && err == nil; i++ {
		var e Entity
		if e, err = t.Create(w); err == nil && prepare != nil {
			prepare(i, e)
		}
		if spawned = append(spawned, e); e.Alive() {
			err = e.Activate()
		}
	}
	for i := len(spawned) - 1; i >= 0 && err != nil; i-- {
		spawned[i].Destroy()
	}
	return err
}

func (w *World) spawnRuns(t *Template, n int) {
	c, last := w.forBirth(t.composition), w.activations+uint64(n)
	model := record{composition: c, name: t.name, activation: w.activations, epoch: w.epoch, state: Active}
	for w.count += n; n > 0; {
		ids := w.store.AddRun(c.layout, t.born, n, last)
		w.records.reach(w.store.Last)
		for i, id := range ids {
			r := w.records.at(uint32(id))
			*r = model
			r.activation += uint64(i + 1)
		}
		model.activation += uint64(len(ids))
		n -= len(ids)
	}
	w.activations = last
}

// A Query is a [Query1] or one of its kin, whatever its types.
type Query interface {
	Len() int
	base() *query
}

func (q *query) base() *query { return q }

// DestroyAll destroys the entities that the query would visit now, in that order.
func (q *query) DestroyAll() {
	w := q.world
	w.refuseWorkers()
	var c store.Cursor
	for q.begin(&c); c.NextRun(); {
		from, to := c.From, c.To
		if c.To = from + w.destroyRun(store.Cells[ID](c.Chunk.IDs(), from, to)); c.To > from {
			w.store.RemoveRun(&c)
		} else {
			c.To++
			w.Entity(*store.Cell[ID](c.Chunk.IDs(), uint16(from))).Destroy()
		}
	}
}

// destroyRun ends the records of as many of the first entities as need no call.
func (w *World) destroyRun(ids []ID) (n int) {
	if w.loops > 0 || w.listeners > 0 || w.verbose || w.editing {
		return 0
	}
	for _, id := range ids {
		r := w.records.at(id.index())
		if c := r.composition; r.flags != 0 || !c.inert || c.transient {
			break
		}
		r.composition, r.name, r.state = nil, nil, Destroyed
		n++
	}
	w.count -= n
	return n
}

// AddAll is [TypeOf.Add] for the entities that a query would visit now and that
// have no component of this type. If any would refuse, none is changed. If a
// component fails the others are still added, and the errors are joined.
func (t *TypeOf[T]) AddAll(q Query, value T) error {
	return q.base().changeAll(&t.typeInfo, pointer(&value))
}

// RemoveAll is [TypeOf.Remove] for the entities that a query would visit now and
// that have a component of this type. It fails as [TypeOf.AddAll] does.
func (t *TypeOf[T]) RemoveAll(q Query) error { return q.base().changeAll(&t.typeInfo, nil) }

// changeAll adds a value, or with nil removes the type.
func (q *query) changeAll(t *typeInfo, value pointer) error {
	w, narrowed := q.world, *q
	w.refuseWorkers()
	var with, without [8]*store.Type
	narrowed.selection.With, narrowed.selection.Without = append(with[:0], q.selection.With...), append(without[:0], q.selection.Without...)
	edgeFrom := w.removing
	if value == nil {
		narrowed.selection.With = append(narrowed.selection.With, &t.stored)
	} else {
		narrowed.selection.Without, edgeFrom = append(narrowed.selection.Without, &t.stored), w.adding
	}

	var c store.Cursor
	var step *edge
	var from *composition
	plain := true
	for narrowed.begin(&c); c.NextRun(); {
		for _, id := range store.Cells[ID](c.Chunk.IDs(), c.From, c.To) {
			r := w.records.at(id.index())
			if r.composition != from {
				from, step = r.composition, edgeFrom(r.composition, t)
				if err := w.Entity(id).refusal(step, true); err != nil {
					return err
				}
				plain = plain && step.plain
			}
			plain = plain && r.flags&(busy|pendingBits) == 0
		}
	}
	if !plain {
		return narrowed.changeEach(t, value)
	}
	c, from = store.Cursor{}, nil
	for narrowed.begin(&c); c.NextRun(); {
		for _, id := range store.Cells[ID](c.Chunk.IDs(), c.From, c.To) {
			r := w.records.at(id.index())
			if r.composition != from {
				from, step = r.composition, edgeFrom(r.composition, t)
			}
			r.composition = step.to
		}
		w.store.SetRun(&c, &t.stored, value)
	}
	return nil
}

// changeEach lists the entities first, because their code may change others.
func (q *query) changeEach(t *typeInfo, value pointer) error {
	var all []Entity
	var c store.Cursor
	for q.begin(&c); c.NextRun(); {
		for _, id := range store.Cells[ID](c.Chunk.IDs(), c.From, c.To) {
			all = append(all, q.world.Entity(id))
		}
	}
	errs := make([]error, len(all))
	for i, e := range all {
		switch has := e.Has(t.self); {
		case value == nil && has:
			errs[i] = e.remove(t)
		case value != nil && !has && e.Alive():
			errs[i] = e.add(t, value)
		}
	}
	return errors.Join(slices.DeleteFunc(errs, func(err error) bool { return errors.Is(err, ErrDestroyed) })...)
}
