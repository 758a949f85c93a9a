package collision

import (
	"cmp"
	"slices"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/collision/internal/bvh"
	"github.com/facet-engine/facet/gems/collision/internal/convex"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/transform"
)

// A query is a solid that moves through a scene, or stands in it.
type query struct {
	solid   convex.Solid
	by      geom.Vec3
	overlap bool // it stands
	filter  Filter
	target  entity.ID // is left out too
	walker  *role     // of the character that asks, if one does
}

// A hit is a body that a query has met.
type hit struct {
	convex.Contact
	distance  float64
	entity    entity.ID
	component entity.ComponentID
	body      int32
}

// compareHits is a total order, so that no result depends on the layout of the trees.
func compareHits(a, b hit) int {
	return cmp.Or(cmp.Compare(a.distance, b.distance), cmp.Compare(a.entity, b.entity), cmp.Compare(a.component, b.component))
}

func (s *scene) public(h *hit) Hit {
	return Hit{s.world.Entity(h.entity), h.distance, h.Point, h.Normal}
}

func (s *scene) admits(q *query, src *source) bool {
	if src.entity == q.filter.Except || src.entity == q.target {
		return false
	}
	if q.walker == nil {
		return !src.skipQueries && (q.filter.Layers == 0 || q.filter.Layers.Has(src.layer))
	}
	for e := transform.Parent(s.world.Entity(src.entity)); e.Alive(); e = transform.Parent(e) {
		if e.ID() == q.filter.Except {
			return false // a character is not blocked by what it carries
		}
	}
	return q.walker.meets(&src.role)
}

// search calls found with the hits of a query, in no order. With nearest, it may
// leave out those that lie beyond one that it has found.
func (s *scene) search(q *query, nearest bool, found func(hit)) {
	s.sync()
	bounds := q.solid.Bounds()
	if !inBounds(bounds) || !(q.by.Len() < farthest) {
		return
	}
	path := bvh.Path{Ray: geom.Ray{Origin: q.solid.Center, Direction: q.by}, Extent: q.solid.Extent(), Limit: 1}
	visit := func(i int32) {
		src, solid := &s.sources[i], s.solid(i)
		if !path.Meets(geom.Around(solid.Center, s.bodies[i].extent)) || !s.admits(q, src) {
			return
		}
		if h, ok := q.test(solid); ok {
			h.entity, h.component, h.body = src.entity, src.component, i
			if found(h); nearest && q.by != (geom.Vec3{}) {
				path.Limit = min(path.Limit, h.distance/q.by.Len()+convex.Tolerance)
			}
		}
	}
	trees := []*bvh.Tree{&s.solids[still], &s.solids[moving], &s.triggers[still], &s.triggers[moving]}
	if !q.filter.Triggers {
		trees = trees[:2]
	}
	for _, tree := range trees {
		if q.overlap {
			tree.Overlap(&bounds, visit)
		} else {
			tree.Cast(&path, visit)
		}
	}
}

func (q *query) test(solid *convex.Solid) (h hit, ok bool) {
	if q.overlap {
		if !convex.Touch(&q.solid, solid) {
			return h, false
		}
		if h.Contact = convex.Measure(&q.solid, solid); q.walker == nil {
			h.Point = solid.Nearest(q.solid.Center)
			h.distance = h.Point.Distance(q.solid.Center)
		}
		return h, true
	}
	fraction, contact, ok := convex.Sweep(&q.solid, solid, q.by)
	h = hit{Contact: contact, distance: fraction * q.by.Len()}
	// What only rests on a solid may leave it, and a character may walk out of one.
	if fraction == 0 && contact.Gap < -2*skin && q.walker == nil {
		h.Point, ok = solid.Nearest(q.solid.Center), true
	}
	return h, ok
}

func (s *scene) firstHit(q *query) (first hit, ok bool) {
	s.search(q, true, func(h hit) {
		if !ok || compareHits(h, first) < 0 {
			first, ok = h, true
		}
	})
	return first, ok
}

func (s *scene) nearest(q *query) (Hit, bool) {
	if h, ok := s.firstHit(q); ok {
		return s.public(&h), true
	}
	return Hit{}, false
}

// each yields the nearest hit on each entity, in order.
func (s *scene) each(q *query, yield func(Hit) bool) {
	base := len(s.hits)
	defer func() { s.hits = s.hits[:base] }()
	s.search(q, false, func(h hit) { s.hits = append(s.hits, h) })
	hits := s.hits[base:]
	slices.SortFunc(hits, func(a, b hit) int { return cmp.Or(cmp.Compare(a.entity, b.entity), compareHits(a, b)) })
	hits = slices.CompactFunc(hits, func(a, b hit) bool { return a.entity == b.entity })
	slices.SortFunc(hits, compareHits)
	for i := range hits {
		if s.hasBodies(hits[i].entity) && !yield(s.public(&hits[i])) {
			return
		}
	}
}
