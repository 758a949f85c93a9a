package collision

import (
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/collision/internal/bvh"
	"github.com/facet-engine/facet/gems/collision/internal/convex"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/transform"
)

// farthest bounds places and sizes. Beyond it, or at NaN, a collider touches nothing.
const farthest = 1e15

// A scene is the active colliders of one world. Only its pairs are saved: the rest
// is an index, whose layout no result may depend on.
type scene struct {
	world  *entity.World
	moves  *transform.Moves // nil while the system is not running
	stale  bool             // any collider may have changed, in a restore or a rewind
	groups map[string]Mask  // the layers outside each group that has been asked for

	bodies  []body // the first is unused
	sources []source
	free    []int32
	first   []int32 // by entity index: the first of its bodies

	solids, triggers [2]bvh.Tree // by mobility

	changes   []change // by body, since the last step
	changed   []int32  // the bodies that have one
	disturbed bool     // a still one is among them
	contacts
	hits []hit // of the queries under way; a nested one stacks its own on top
}

// A body is an active collider in world space, with what each move needs.
type body struct {
	center geom.Vec3
	extent geom.Vec3 // half the size of its bounds
	room   geom.AABB // where its centre may go without leaving its loose box

	// While its entity neither turns nor scales, a move changes only the centre.
	rotation geom.Quat
	scale    float64
	offset   geom.Vec3

	next int32    // of the same entity
	leaf bvh.Leaf // zero if it is out of bounds
}

// A source is the rest of a body.
type source struct {
	form      form
	solid     convex.Solid // see scene.solid
	loose     geom.AABB    // as in the tree: larger than the body, once that has moved
	collider  *collider    // nil for a free body
	entity    entity.ID
	component entity.ComponentID
	role
	mobility  mobility
	transient bool
}

// A mobility says whether a body has ever moved. Those that have not are kept apart,
// so that they cost a step nothing.
type mobility uint8

const (
	still mobility = iota
	moving
)

// A role says what a body meets.
type role struct {
	ignores                           Mask
	layer                             Layer
	trigger, queriesOnly, skipQueries bool
}

func (r *role) meets(other *role) bool {
	return !r.queriesOnly && !other.queriesOnly && !r.ignores.Has(other.layer) && !other.ignores.Has(r.layer)
}

// A change is what has happened to a body.
type change uint8

const (
	moved     change = 1 << iota
	reindexed        // it has joined or left a tree
)

var scenes = entity.DefineSection(entity.Descriptor{Name: "Collisions", UUID: "{E87D2B40-3F1A-4C96-B5D8-60A9C17F4E23}"}, func(w *entity.World) *scene {
	return &scene{
		world: w, groups: map[string]Mask{}, contacts: contacts{left: map[entity.ID]bool{}},
		bodies: make([]body, 1), sources: make([]source, 1), changes: make([]change, 1),
	}
})

func (s *scene) add(ctx entity.Context, c *collider) (i int32) {
	if n := len(s.free); n > 0 {
		i, s.free = s.free[n-1], s.free[:n-1]
	} else {
		i = int32(len(s.bodies))
		s.bodies, s.sources, s.changes = append(s.bodies, body{}), append(s.sources, source{}), append(s.changes, 0)
	}
	index := ctx.ID().Index()
	s.first = append(s.first, make([]int32, max(0, index+1-len(s.first)))...)
	component, _ := ctx.Component()
	_, saved := ctx.Owner()
	s.sources[i] = source{collider: c, entity: ctx.ID(), component: component.ID, transient: !saved}
	s.bodies[i], s.first[index] = body{next: s.first[index]}, i
	s.reload(i)
	return i
}

func (s *scene) remove(i int32) {
	s.unindex(i)
	link := &s.first[s.sources[i].entity.Index()]
	for *link != i {
		link = &s.bodies[*link].next
	}
	*link = s.bodies[i].next
	s.sources[i], s.free = source{}, append(s.free, i)
}

func (s *scene) hasBodies(id entity.ID) bool {
	return id.Index() < len(s.first) && s.sources[s.first[id.Index()]].entity == id
}

// reload reads a body's collider and pose again.
func (s *scene) reload(i int32) {
	src := &s.sources[i]
	c, e := src.collider, s.world.Entity(src.entity)
	outside, _ := s.outsideGroup(c.Group) // checked before it was set
	if r := (role{c.Ignores | outside, c.Layer, c.Trigger, c.QueriesOnly, c.SkipQueries}); r != src.role {
		s.unindex(i)
		src.role = r
	}
	src.form = c.form(e)
	pose := transform.World(e)
	s.turn(i, &pose)
	s.place(i, &pose)
}

// sync brings the bodies up to date.
func (s *scene) sync() {
	if s.stale {
		s.stale = false
		for i := range s.sources {
			if s.sources[i].collider != nil {
				s.reload(int32(i))
			}
		}
	}
	if s.moves == nil {
		return
	}
	for e, t := range s.moves.Drain() {
		if index := e.ID().Index(); index < len(s.first) {
			pose := t.World()
			for i := s.first[index]; i != 0; i = s.bodies[i].next {
				s.place(i, &pose)
			}
		}
	}
}

func (s *scene) tree(i int32) *bvh.Tree {
	src := &s.sources[i]
	return &s.trees(src.trigger)[src.mobility]
}

func (s *scene) trees(triggers bool) *[2]bvh.Tree {
	if triggers {
		return &s.triggers
	}
	return &s.solids
}

func (s *scene) note(i int32, c change) {
	if s.changes[i] == 0 {
		s.changed = append(s.changed, i)
	}
	s.changes[i] |= c
}
