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
	if prepare == nil && w.admits(c, n) && w.silent(c) && !c.transient && len(t.born) == len(t.values) {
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
		if c.Chunk.Marked || w.loops > 0 || w.listeners > 0 || w.verbose {
			c.To = c.From + 1 // its code may change the others
			w.Entity(*store.Cell[ID](c.Chunk.IDs(), c.From)).Destroy()
		} else {
			w.count -= c.To - c.From
			w.store.RemoveRun(&c)
		}
	}
}

// AddAll is [TypeOf.Add] for the entities that a query would visit now and that
// have no component of this type. If any would refuse, none is changed. If a
// component fails the others are still added, and the errors are joined.
func (t *TypeOf[T]) AddAll(q Query, value T) error {
	return q.base().changeAll(&t.core, pointer(&value))
}

// RemoveAll is [TypeOf.Remove] for the entities that a query would visit now and
// that have a component of this type. It fails as [TypeOf.AddAll] does.
func (t *TypeOf[T]) RemoveAll(q Query) error { return q.base().changeAll(&t.core, nil) }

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

	if !q.alwaysPlain(t) {
		switch plain, err := narrowed.checkAll(edgeFrom, t); {
		case err != nil:
			return err
		case !plain:
			return narrowed.changeEach(t, value)
		}
	}
	var c store.Cursor
	var from, to *composition
	for narrowed.begin(&c); c.NextRun(); {
		for _, id := range store.Cells[ID](c.Chunk.IDs(), c.From, c.To) {
			r := w.records.at(id.index())
			if r.composition != from {
				from, to = r.composition, edgeFrom(r.composition, t).to
			}
			r.composition = to
		}
		w.store.SetRun(&c, &t.stored, value)
	}
	return nil
}

// alwaysPlain reports whether any entity of the query could gain or lose type t with
// no refusal and no call, so that none need be checked.
func (q *query) alwaysPlain(t *typeInfo) bool {
	d, w := &t.descriptor, q.world
	held := q.selection.With[0].Owner.(Type).info()
	return t.err == nil && t.inert() && d.Kind == Standard && !d.Transient && len(d.Provides)+len(d.Requires)+len(d.Incompatible) == 0 &&
		!held.descriptor.Kind.singleton() && w.transitions == 0 && w.largest < MaxComponents
}

// checkAll returns the first refusal, or else whether each edge is plain and can be taken now.
func (q *query) checkAll(edgeFrom func(*composition, *typeInfo) *edge, t *typeInfo) (plain bool, err error) {
	var c store.Cursor
	var from *composition
	plain = true
	for q.begin(&c); c.NextRun(); {
		for _, id := range store.Cells[ID](c.Chunk.IDs(), c.From, c.To) {
			r := q.world.records.at(id.index())
			if plain = plain && r.flags&(busy|pendingBits) == 0; r.composition == from {
				continue
			}
			step := edgeFrom(r.composition, t)
			if err := q.world.Entity(id).refusal(step, true); err != nil {
				return false, err
			}
			from, plain = r.composition, plain && step.plain
		}
	}
	return plain, nil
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
