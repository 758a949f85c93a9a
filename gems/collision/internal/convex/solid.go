// Package convex is the narrow phase: it measures the gap between two convex
// solids, and finds where one that moves first meets another.
package convex

import (
	"math"

	"github.com/facet-engine/facet/geom"
)

// Tolerance is the gap at which two solids touch.
const Tolerance = 1e-9

// A Solid is all that lies within Radius of a core, which is a box or a cylinder.
// A sphere's core is a box of no size, and a capsule's is one with only a height.
type Solid struct {
	Center   geom.Vec3
	Radius   float64
	Half     geom.Vec3 // half of the core's size on each of its own axes
	Rotation geom.Quat
	Cylinder bool // the core is a cylinder along Z, with the radius Half.X
}

var upright = geom.Quat{W: 1}

// Point returns a solid of no size.
func Point(at geom.Vec3) Solid { return Solid{Center: at, Rotation: upright} }

// Shrink takes a thin layer off the solid.
func (s *Solid) Shrink(by float64) {
	if s.Radius > 0 {
		s.Radius = max(s.Radius-by, 0)
	} else {
		s.Half = s.Half.Sub(geom.V3(by, by, by)).Max(geom.Vec3{})
	}
}

func (s *Solid) isBall() bool { return s.Half == geom.Vec3{} }

func (s *Solid) toLocal(v geom.Vec3) geom.Vec3 {
	if s.Rotation == upright {
		return v
	}
	return s.Rotation.Inverse().Rotate(v)
}

func (s *Solid) toWorld(v geom.Vec3) geom.Vec3 {
	if s.Rotation == upright {
		return v
	}
	return s.Rotation.Rotate(v)
}

func (s *Solid) axes() [3]geom.Vec3 {
	return [3]geom.Vec3{s.toWorld(geom.Vec3{X: 1}), s.toWorld(geom.Vec3{Y: 1}), s.toWorld(geom.Vec3{Z: 1})}
}

// support returns a point of the core that is farthest in a direction, relative to the centre.
func (s *Solid) support(direction geom.Vec3) geom.Vec3 {
	d := s.toLocal(direction)
	p := geom.V3(math.Copysign(s.Half.X, d.X), math.Copysign(s.Half.Y, d.Y), math.Copysign(s.Half.Z, d.Z))
	if s.Cylinder {
		rim := geom.V2(d.X, d.Y).Normalize().Scale(s.Half.X)
		p.X, p.Y = rim.X, rim.Y
	}
	return s.toWorld(p)
}

// Reach returns how far the solid extends from its centre along a unit vector.
func (s *Solid) Reach(direction geom.Vec3) float64 {
	return s.support(direction).Dot(direction) + s.Radius
}

func clamp(p, half geom.Vec3) geom.Vec3 { return p.Min(half).Max(half.Scale(-1)) }

// outside returns the vector to p from the nearest point of the core.
func (s *Solid) outside(p geom.Vec3) geom.Vec3 {
	p = p.Sub(s.Center)
	if s.isBall() {
		return p
	}
	p = s.toLocal(p)
	nearest := clamp(p, s.Half)
	if s.Cylinder {
		rim := geom.V3(p.X, p.Y, 0).Limit(s.Half.X)
		nearest.X, nearest.Y = rim.X, rim.Y
	}
	return s.toWorld(p.Sub(nearest))
}

// Nearest returns the point of the solid that is nearest to p: p itself, if it is inside.
func (s *Solid) Nearest(p geom.Vec3) geom.Vec3 {
	out := s.outside(p)
	return p.Sub(out.Sub(out.Limit(s.Radius)))
}

// Extent returns half the size of a box along the world's axes that holds all that
// touches the solid.
func (s *Solid) Extent() geom.Vec3 {
	half := s.Half
	if s.Rotation != upright && !s.isBall() {
		axes := s.axes()
		half = axes[0].Abs().Scale(half.X).Add(axes[1].Abs().Scale(half.Y)).Add(axes[2].Abs().Scale(half.Z))
	}
	r := s.Radius + 1000*Tolerance
	return geom.V3(half.X+r, half.Y+r, half.Z+r)
}

// Bounds returns the box of [Solid.Extent].
func (s *Solid) Bounds() geom.AABB {
	half := s.Extent()
	return geom.AABB{Min: s.Center.Sub(half), Max: s.Center.Add(half)}
}
