package transform

import (
	"iter"
	"slices"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/geom"
)

// Move moves an entity by an offset in the world, and its descendants with it. Like
// the request on [Bus], it does nothing unless the entity has an active transform
// that is not static.
func Move(e entity.Entity, by geom.Vec3) {
	if t := Type.Get(e); t != nil {
		(*requests)(t).Move(by)
	}
}

// Moves is the set of entities that have moved since it was last drained. Drained
// once a frame, it lets an index or a renderer do no work for what stands still.
type Moves struct {
	world  *entity.World
	ids    []entity.ID
	spare  []entity.ID
	listed []entity.ID // by index: the id that is in ids
}

// Track returns a set that collects moves until ctx ends. It starts with every active
// transform. Activating counts as a move, and after a rewind all have moved.
func Track(ctx entity.Context) *Moves {
	h := hierarchies.Get(ctx.World())
	m := &Moves{world: ctx.World()}
	m.addAll()
	h.trackers = append(h.trackers, m)
	ctx.OnEnd(func() { h.trackers = slices.DeleteFunc(h.trackers, func(other *Moves) bool { return other == m }) })
	return m
}

func (m *Moves) add(id entity.ID) {
	i := id.Index()
	if i >= len(m.listed) {
		m.listed = append(m.listed, make([]entity.ID, i+1-len(m.listed))...)
	}
	if m.listed[i] != id {
		m.listed[i], m.ids = id, append(m.ids, id)
	}
}

func (m *Moves) addAll() {
	m.ids = m.ids[:0]
	clear(m.listed)
	for row := range queries.Get(m.world).all.All() {
		m.add(row.ID())
	}
}

// Drain empties the set. It yields each entity that is still active once, in the
// order of their first moves. One that moves again after its turn is in the next set.
func (m *Moves) Drain() iter.Seq2[entity.Entity, *Component] {
	return func(yield func(entity.Entity, *Component) bool) {
		ids := m.ids
		m.ids, m.spare = m.spare[:0], nil
		for i, id := range ids {
			if m.listed[id.Index()] == id {
				m.listed[id.Index()] = 0
			}
			e := m.world.Entity(id)
			if t := Type.Get(e); t != nil && t.active && !yield(e, t) {
				m.ids = slices.Insert(m.ids, 0, ids[i+1:]...)
				break
			}
		}
		m.spare = ids
	}
}
