package collision

import (
	"math"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/collision/internal/convex"
	"github.com/facet-engine/facet/geom"
)

const (
	// skin is the gap that a character keeps, so that it does not catch on the seams of a wall.
	skin = 1e-4
	// maxSlides bounds the surfaces and steps that one move follows.
	maxSlides = 16
	// maxPushes bounds the solids that a character is pushed out of before it moves.
	maxPushes = 8
)

var up = geom.Vec3{Z: 1}

func flatten(v geom.Vec3) geom.Vec3 { return geom.V3(v.X, v.Y, 0) }

// A walk is one move of a character, under way.
type walk struct {
	Walking
	Motion
	scene  *scene
	entity entity.ID
	role   role
	solid  convex.Solid
	level  float64 // the least Z of a normal that can be stood on
}

// move goes up, then across, then down, so that a jump clears a ledge and a fall
// does not slide off a slope.
func (w *walk) move(by geom.Vec3) {
	w.pushOut()
	if w.Planar {
		w.slide(flatten(by))
		return
	}
	_, stood := w.ground()
	w.slide(up.Scale(max(by.Z, 0)))
	w.slide(flatten(by))
	if by.Z <= 0 && (!stood || !w.land(w.StepHeight, math.Inf(1))) {
		w.slide(up.Scale(by.Z))
	}
	if h, ok := w.ground(); ok {
		w.Grounded, w.Ground = true, w.scene.public(&h)
	}
}

func (w *walk) shift(by geom.Vec3) {
	w.Position, w.solid.Center = w.Position.Add(by), w.solid.Center.Add(by)
}

// near calls found with each solid that is within a gap.
func (w *walk) near(gap float64, found func(hit)) {
	q := query{solid: w.solid, overlap: true, filter: Filter{Except: w.entity}, walker: &w.role}
	q.solid.Radius += gap
	w.scene.search(&q, false, func(h hit) {
		h.Gap += gap
		found(h)
	})
}

// advance goes straight until it is a skin away from a solid, and returns what is left of the move.
func (w *walk) advance(by geom.Vec3) (rest geom.Vec3, h hit, blocked bool) {
	h, blocked = w.scene.firstHit(&query{solid: w.solid, by: by, filter: Filter{Except: w.entity}, walker: &w.role})
	if blocked {
		rest = by.Scale(1 - max(h.distance/by.Len()+skin/by.Dot(h.Normal), 0))
	}
	w.shift(by.Sub(rest))
	return rest, h, blocked
}

// pushOut frees a character that was placed in a solid, or that one has moved into.
func (w *walk) pushOut() {
	for range maxPushes {
		var deepest hit
		w.near(skin/2, func(h hit) {
			if w.Planar && !w.turnSideways(&h) {
				return
			}
			if h.distance = h.Gap; deepest.body == 0 || compareHits(h, deepest) < 0 {
				deepest = h
			}
		})
		if deepest.body == 0 {
			return
		}
		// The push is swept, so that a crowd cannot press a character through a wall.
		w.advance(deepest.Normal.Scale(skin - deepest.Gap))
	}
}

// turnSideways replaces a contact with a level way out. It returns false for a floor or a ceiling.
func (w *walk) turnSideways(h *hit) bool {
	other := &w.scene.bodies[h.body].solid
	lean := flatten(h.Normal).Len()
	if lean < 1e-3 && math.Abs(w.solid.Center.Z-other.Center.Z) >= other.Reach(up)-skin {
		return false
	}
	if normal, gap := convex.Escape(&w.solid, other, geom.V3(1, 1, 0)); lean < 1e-3 || gap > h.Gap/lean {
		h.Normal, h.Gap = normal, gap
	} else {
		h.Normal, h.Gap = flatten(h.Normal).Normalize(), h.Gap/lean
	}
	return h.Gap < skin
}

// slide makes a level or an upright move, and turns it along what is in the way.
func (w *walk) slide(by geom.Vec3) {
	var previous geom.Vec3 // the normal of the surface before
	rest, across := by, by.Z == 0
	for range maxSlides {
		if rest.Dot(by) <= 1e-12*by.Dot(by) {
			return
		}
		var h hit
		var blocked bool
		if rest, h, blocked = w.advance(rest); !blocked {
			return
		}
		normal := h.Normal
		switch {
		case by.Z < 0 && w.standsOn(&h):
			return
		case !across:
			w.block(&h)
		case !w.Planar && normal.Z >= w.level: // a slope to go up
		case !w.Planar && w.climb(&rest):
			previous = geom.Vec3{}
			continue
		default:
			w.block(&h)
			normal = flatten(normal).Normalize()
		}
		turned := rest.Sub(normal.Scale(rest.Dot(normal)))
		if turned.Dot(previous) < -1e-9*rest.Len() { // back into the surface before, so follow their crease
			crease := normal.Cross(previous).Normalize()
			turned = crease.Scale(rest.Dot(crease))
		}
		rest, previous = turned, normal
	}
}

func (w *walk) block(h *hit) {
	if !w.Blocked {
		w.Blocked, w.Obstacle = true, w.scene.public(h)
	}
}

// climb tries the first part of a move from a step higher, and takes that part off it.
func (w *walk) climb(rest *geom.Vec3) bool {
	ground, ok := w.ground()
	if !ok || !(w.StepHeight > 0) {
		return false
	}
	before := *w
	// A short stride lands on the next stair, and not on the one after.
	stride := flatten(*rest).Limit(max(w.solid.Reach(flatten(*rest).Normalize())/2, 100*skin))
	w.advance(up.Scale(w.StepHeight + skin))
	left, _, _ := w.advance(stride)
	gone := stride.Sub(left)
	if gone.Len() < min(2*skin, stride.Len()/2) || !w.land(w.Position.Z-before.Position.Z+2*skin, ground.Point.Z+w.StepHeight+skin) {
		*w = before
		return false
	}
	*rest = flatten(*rest).Sub(gone)
	return true
}

// land goes down to ground that is within a drop and no higher than top, or else stays.
func (w *walk) land(drop, top float64) bool {
	before := *w
	if _, h, ok := w.advance(up.Scale(-drop - 2*skin)); ok && h.Point.Z <= top && w.standsOn(&h) {
		return true
	}
	*w = before
	return false
}

// ground returns the most level thing that the character stands on.
func (w *walk) ground() (best hit, ok bool) {
	w.near(3*skin, func(h hit) {
		if h.distance = -h.Normal.Z; w.standsOn(&h) && (!ok || compareHits(h, best) < 0) {
			best, ok = h, true
		}
	})
	best.distance = 0
	return best, ok
}

// standsOn reports whether a contact is ground. A round foot meets the edge of a step
// at a steep angle, so there it is the surface just beyond the edge that counts.
func (w *walk) standsOn(h *hit) bool {
	if h.Normal.Z >= w.level || h.Normal.Z < 0.01 {
		return h.Normal.Z >= w.level
	}
	const beyond = 10 * skin
	probe := convex.Point(h.Point.Sub(flatten(h.Normal).Normalize().Scale(beyond)).Add(up.Scale(beyond / w.level)))
	_, top, ok := convex.Sweep(&probe, &w.scene.bodies[h.body].solid, up.Scale(-2*beyond/w.level))
	return ok && top.Normal.Z >= w.level
}
