package convex

import (
	"math"

	"github.com/facet-engine/facet/geom"
)

// maxRefinements bounds gjk, which needs many only on a cylinder's curved side.
const maxRefinements = 64

// A vertex is a point of the Minkowski difference a - b, with the point of b that gave it.
type vertex struct{ at, onB geom.Vec3 }

// A simplex is up to four vertices, and the point among them nearest to the origin.
type simplex struct {
	vertices [4]vertex
	n        int
	nearest  vertex
}

// gjk is cores for any two solids, by the method of Gilbert, Johnson and Keerthi.
// The gap is that of the best separating plane found, and so is never too large.
func gjk(a, b *Solid) (c Contact) {
	apart := a.Center.Sub(b.Center)
	farthest := func(against geom.Vec3) vertex {
		onB := b.support(against)
		return vertex{apart.Sub(a.support(against)).Sub(onB), onB} // a core is symmetric about its centre
	}
	first := farthest(apart)
	s := simplex{[4]vertex{first}, 1, first}
	for range maxRefinements {
		distance := s.nearest.at.Len()
		if s.n == 4 || distance <= Tolerance {
			break
		}
		normal := s.nearest.at.Normalize()
		v := farthest(normal)
		if gap := v.at.Dot(normal); gap > c.Gap {
			c.Gap, c.Normal = gap, normal
		}
		if distance-c.Gap <= 1e-12*max(distance, 1) {
			break
		}
		next := s.with(v)
		if !(next.nearest.at.Len() < distance) { // rounding has the last word
			break
		}
		s = next
	}
	c.Point = b.Center.Add(s.nearest.onB)
	return c
}

// with returns the smallest part of s and v that holds their nearest point.
func (s *simplex) with(v vertex) simplex {
	switch old := &s.vertices; s.n {
	case 1:
		return segment(v, old[0])
	case 2:
		return triangle(v, old[0], old[1])
	default:
		return tetrahedron(v, old[0], old[1], old[2])
	}
}

func nearer(s, t simplex) simplex {
	if t.nearest.at.Dot(t.nearest.at) < s.nearest.at.Dot(s.nearest.at) {
		return t
	}
	return s
}

// In these three, a is the newest vertex, so the nearest part includes it.

func segment(a, b vertex) simplex {
	edge := b.at.Sub(a.at)
	switch t := -a.at.Dot(edge) / edge.Dot(edge); {
	case !(t > 0):
		return simplex{[4]vertex{a}, 1, a}
	case t >= 1:
		return simplex{[4]vertex{b}, 1, b}
	default:
		// Cross products keep the direction square to the edge, however near the origin is.
		at := edge.Cross(a.at.Cross(edge)).Scale(1 / edge.Dot(edge))
		return simplex{[4]vertex{a, b}, 2, vertex{at, a.onB.Lerp(b.onB, t)}}
	}
}

func triangle(a, b, c vertex) simplex {
	ab, ac := b.at.Sub(a.at), c.at.Sub(a.at)
	normal := ab.Cross(ac)
	area := normal.Dot(normal)
	u, v := ac.Cross(a.at).Dot(normal)/area, a.at.Cross(ab).Dot(normal)/area
	if !(u > 0 && v > 0 && u+v < 1) || area <= 1e-24*ab.Dot(ab)*ac.Dot(ac) {
		return nearer(segment(a, b), segment(a, c))
	}
	onB := a.onB.Scale(1 - u - v).Add(b.onB.Scale(u)).Add(c.onB.Scale(v))
	return simplex{[4]vertex{a, b, c}, 3, vertex{normal.Scale(a.at.Dot(normal) / area), onB}}
}

func tetrahedron(a, b, c, d vertex) simplex {
	ab, ac, ad := b.at.Sub(a.at), c.at.Sub(a.at), d.at.Sub(a.at)
	volume := ab.Dot(ac.Cross(ad))
	u, v, w := -a.at.Dot(ac.Cross(ad))/volume, -a.at.Dot(ad.Cross(ab))/volume, -a.at.Dot(ab.Cross(ac))/volume
	if !(u >= 0 && v >= 0 && w >= 0 && u+v+w <= 1) || math.Abs(volume) <= 1e-14*ab.Len()*ac.Len()*ad.Len() {
		return nearer(nearer(triangle(a, b, c), triangle(a, c, d)), triangle(a, d, b))
	}
	onB := a.onB.Scale(1 - u - v - w).Add(b.onB.Scale(u)).Add(c.onB.Scale(v)).Add(d.onB.Scale(w))
	return simplex{[4]vertex{a, b, c, d}, 4, vertex{onB: onB}}
}
