package collision

import (
	"math"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/collision/internal/convex"
	"github.com/facet-engine/facet/geom"
)

const (
	// A character moves as a solid that is smaller by skin, and keeps that gap. So it does
	// not catch on the seams of a wall, and fits a corridor of its own width.
	skin = 1e-4
	// maxSlides bounds the surfaces and steps that one move follows.
	maxSlides = 64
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
	w.solid.Shrink(skin)
	w.pushOut()
	if w.Planar {
		w.cross(flatten(by))
		return
	}
	_, stood := w.ground()
	w.rise(max(by.Z, 0))
	w.cross(flatten(by))
	if by.Z <= 0 && (!stood || !w.land(w.StepHeight, math.Inf(1))) {
		w.rise(by.Z)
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
	other := w.scene.solid(h.body)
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

// cross makes a level move: along walls, and up slopes and steps.
func (w *walk) cross(by geom.Vec3) {
	var wall, slope geom.Vec3 // the normals of those that it follows
	rest := by
	for i := 0; i < maxSlides && rest.Dot(by) > 1e-12*by.Dot(by); i++ {
		leg := rest
		if slope.Z > 0 { // a little at a time, so that a dash does not fly off the top
			leg = rest.Limit(2 * w.stride(rest))
			leg.Z = max(-leg.Dot(slope)/slope.Z, 0)
		}
		left, h, blocked := w.advance(leg)
		switch rest = rest.Sub(flatten(leg.Sub(left))); {
		case !blocked && slope.Z > 0:
			w.land(leg.Z, math.Inf(1))
			wall, slope = geom.Vec3{}, geom.Vec3{}
		case !blocked:
			return
		case !w.Planar && h.Normal.Z >= w.level:
			slope = h.Normal
		case !w.Planar && w.climb(&rest):
			wall, slope = geom.Vec3{}, geom.Vec3{}
		default:
			w.block(&h)
			normal := flatten(h.Normal).Normalize()
			if leg.Z > 0 && rest.Dot(normal) > -1e-9*rest.Len() { // the slope runs into a ceiling
				return
			}
			rest, wall = flatten(deflect(rest, normal, wall)), normal
		}
	}
}

// rise moves up, or down as far as the ground, and slides along what else is in the way.
func (w *walk) rise(height float64) {
	var previous geom.Vec3
	rest := up.Scale(height)
	for i := 0; i < maxSlides && rest.Z*height > 1e-12*height*height; i++ {
		left, h, blocked := w.advance(rest)
		if !blocked || height < 0 && w.standsOn(&h) {
			return
		}
		w.block(&h)
		rest, previous = deflect(left, h.Normal, previous), h.Normal
	}
}

// deflect turns a move along a surface, or along its crease with the one before.
func deflect(move, normal, previous geom.Vec3) geom.Vec3 {
	turned := move.Sub(normal.Scale(move.Dot(normal)))
	if turned.Dot(previous) >= -1e-9*move.Len() {
		return turned
	}
	crease := normal.Cross(previous).Normalize()
	return crease.Scale(move.Dot(crease))
}

// stride is short enough to land on the next stair, and not on the one after.
func (w *walk) stride(direction geom.Vec3) float64 {
	return max(w.solid.Reach(direction.Normalize())/2, 100*skin)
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
	stride := rest.Limit(w.stride(*rest))
	w.advance(up.Scale(w.StepHeight + skin))
	left, _, _ := w.advance(stride)
	gone := stride.Sub(left)
	if gone.Len() < min(2*skin, stride.Len()/2) || !w.land(w.Position.Z-before.Position.Z+2*skin, ground.Point.Z+w.StepHeight+skin) {
		*w = before
		return false
	}
	*rest = rest.Sub(gone)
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
	_, top, ok := convex.Sweep(&probe, w.scene.solid(h.body), up.Scale(-2*beyond/w.level))
	return ok && top.Normal.Z >= w.level
}
