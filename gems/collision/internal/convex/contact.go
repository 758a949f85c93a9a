package convex

import (
	"math"

	"github.com/facet-engine/facet/geom"
)

// A Contact is where a solid a comes nearest to a solid b.
type Contact struct {
	Gap    float64   // negative where they overlap
	Normal geom.Vec3 // the unit vector along which a leaves b
	Point  geom.Vec3 // on b
}

// cores returns the contact of the solids' cores. Where they meet, its Gap is at
// most Tolerance and its Normal means nothing.
func cores(a, b *Solid) Contact {
	switch {
	case a.isBall():
		out := b.outside(a.Center)
		return Contact{out.Len(), out.Normalize(), a.Center.Sub(out)}
	case b.isBall():
		out := a.outside(b.Center)
		return Contact{out.Len(), out.Normalize().Scale(-1), b.Center}
	case a.Rotation == upright && b.Rotation == upright && !a.Cylinder && !b.Cylinder:
		apart := a.Center.Sub(b.Center)
		out := apart.Sub(clamp(apart, a.Half.Add(b.Half)))
		return Contact{out.Len(), out.Normalize(), b.Center.Add(clamp(apart, b.Half))}
	default:
		return gjk(a, b)
	}
}

// Touch reports whether two solids have a point in common.
func Touch(a, b *Solid) bool {
	reach := a.Radius + b.Radius + Tolerance
	if b.isBall() {
		a, b = b, a
	}
	if a.isBall() {
		out := b.outside(a.Center)
		return out.Dot(out) <= reach*reach
	}
	return cores(a, b).Gap <= reach
}

// Measure returns the contact of two solids. Moving a by -Gap along Normal parts
// them. That is the shortest way, or for a cylinder close to it.
func Measure(a, b *Solid) Contact {
	c := cores(a, b)
	if c.Gap <= Tolerance {
		c.Normal, c.Gap = Escape(a, b, geom.V3(1, 1, 1))
		return c
	}
	return c.padded(a, b)
}

// padded turns the contact of two cores into that of their solids.
func (c Contact) padded(a, b *Solid) Contact {
	return Contact{c.Gap - a.Radius - b.Radius, c.Normal, c.Point.Add(c.Normal.Scale(b.Radius))}
}

// Escape returns the separating axis along which a overlaps b least, and the gap
// along it. It keeps to the world's axes for which free is 1 rather than 0.
func Escape(a, b *Solid, free geom.Vec3) (normal geom.Vec3, gap float64) {
	apart, gap := a.Center.Sub(b.Center), math.Inf(-1)
	try := func(axis geom.Vec3) {
		if axis = axis.Mul(free); axis.Dot(axis) < 1e-18 {
			return
		}
		if axis = axis.Normalize(); axis.Dot(apart) < 0 {
			axis = geom.Vec3{}.Sub(axis)
		}
		if g := axis.Dot(apart) - a.Reach(axis) - b.Reach(axis); g > gap {
			normal, gap = axis, g
		}
	}
	ofA, ofB := a.axes(), b.axes()
	for _, u := range ofB {
		try(u)
	}
	for _, u := range ofA {
		try(u)
		for _, v := range ofB {
			try(u.Cross(v))
		}
	}
	try(ofA[2].Cross(apart).Cross(ofA[2])) // straight out from a round side
	try(ofB[2].Cross(apart).Cross(ofB[2]))
	if a.Cylinder || b.Cylinder { // a rim has no list of axes, but the cores part once they are peeled
		for _, depth := range [...]float64{1e-3, 1e-2, 1e-1} {
			p, q := *a, *b
			p.Radius, q.Radius = 0, 0
			p.Shrink(depth)
			q.Shrink(depth)
			if c := cores(&p, &q); c.Gap > Tolerance {
				try(c.Normal)
				break
			}
		}
	}
	return normal, gap
}

// maxAdvances bounds a sweep. The slowest, a graze, halves its distance each time.
const maxAdvances = 64

// Sweep returns the fraction of a move at which a first meets b. Solids that touch
// at the start meet at 0, with a Gap that tells how deep they are, unless the move
// takes a no deeper.
func Sweep(a, b *Solid, by geom.Vec3) (fraction float64, c Contact, ok bool) {
	// The gap is convex in time, so each step to the separating plane stays short of b.
	moved, parallel := *a, by.Len()*Tolerance
	c = Measure(a, b)
	for range maxAdvances {
		closing := -by.Dot(c.Normal)
		if !(closing > parallel) {
			return 0, c, false
		}
		if fraction += max(c.Gap, 0) / closing; !(fraction <= 1) {
			return 0, c, false
		}
		if c.Gap <= Tolerance {
			break
		}
		moved.Center = a.Center.Add(by.Scale(fraction))
		next := cores(&moved, b)
		if next.Gap <= Tolerance { // too near to give a direction, but the last plane still parts them
			return fraction, Contact{Normal: c.Normal, Point: next.Point}, true
		}
		c = next.padded(a, b)
	}
	return fraction, c, true
}
