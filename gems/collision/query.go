package collision

import (
	"iter"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/collision/internal/convex"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/transform"
)

// A Filter chooses the colliders that a query sees. The zero value is every solid.
type Filter struct {
	Layers   Mask      // zero for all
	Except   entity.ID // such as the entity that asks
	Triggers bool      // see triggers as well
}

// A Hit is a collider that a query has found.
type Hit struct {
	Entity   entity.Entity
	Distance float64   // travelled before the hit; for an overlap, from its centre to Point
	Point    geom.Vec3 // on the collider
	Normal   geom.Vec3 // out of the collider, with length 1
}

// Raycast returns the first collider on the line between two points. A line that
// starts inside one hits it at distance 0.
func Raycast(w *entity.World, from, to geom.Vec3, f Filter) (Hit, bool) {
	return scenes.Get(w).nearest(&query{solid: convex.Point(from), by: to.Sub(from), filter: f})
}

// Sweep is [Raycast] for a shape that moves from a pose by an offset, without turning.
// However long the move, it cannot skip a thin wall.
func Sweep(w *entity.World, s Shape, from geom.Transform, by geom.Vec3, f Filter) (Hit, bool) {
	return scenes.Get(w).nearest(&query{solid: s.at(&from), by: by, filter: f})
}

// RaycastAll yields each entity on the line between two points, as [Overlap] does.
func RaycastAll(w *entity.World, from, to geom.Vec3, f Filter) iter.Seq[Hit] {
	return func(yield func(Hit) bool) {
		scenes.Get(w).each(&query{solid: convex.Point(from), by: to.Sub(from), filter: f}, yield)
	}
}

// SweepAll yields each entity in the way of a [Sweep], as [Overlap] does.
func SweepAll(w *entity.World, s Shape, from geom.Transform, by geom.Vec3, f Filter) iter.Seq[Hit] {
	return func(yield func(Hit) bool) {
		scenes.Get(w).each(&query{solid: s.at(&from), by: by, filter: f}, yield)
	}
}

// Overlap yields each entity that touches a shape in a pose, once, nearest first and
// then by id. The loop may change the world: an entity that has lost its colliders
// before its turn is skipped.
func Overlap(w *entity.World, s Shape, at geom.Transform, f Filter) iter.Seq[Hit] {
	return func(yield func(Hit) bool) {
		scenes.Get(w).each(&query{solid: s.at(&at), filter: f, overlap: true}, yield)
	}
}

// Sees reports whether two entities are alive, with no other's solid between them on
// the given layers, or with zero on any. It looks from centre to centre of their
// colliders; an entity with none is a point.
func Sees(viewer, target entity.Entity, walls Mask) bool {
	if !viewer.Alive() || !target.Alive() {
		return false
	}
	from := centerOf(viewer)
	_, blocked := scenes.Get(viewer.World()).nearest(&query{
		solid: convex.Point(from), by: centerOf(target).Sub(from), filter: Filter{Layers: walls, Except: viewer.ID()}, target: target.ID(),
	})
	return !blocked
}

func centerOf(e entity.Entity) geom.Vec3 {
	if c := firstCollider(e); c != nil {
		return transform.World(e).Point(c.form(e).offset)
	}
	return transform.Position(e)
}
