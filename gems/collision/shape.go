package collision

import (
	"math"

	"github.com/facet-engine/facet/gems/collision/internal/convex"
	"github.com/facet-engine/facet/geom"
)

// A Kind says which form a [Shape] has.
type Kind uint8

// The kinds of shape.
const (
	KindSphere Kind = iota
	KindBox
	KindCapsule
	KindCylinder
)

// EnumNames returns the names of the kinds in files.
func (Kind) EnumNames() []string { return []string{"Sphere", "Box", "Capsule", "Cylinder"} }

// A Shape is a form around a centre. Only the measures of its kind count.
type Shape struct {
	Kind   Kind      `name:"Shape"`
	Size   geom.Vec3 `doc:"A box's length on each axis"`
	Radius float64   `min:"0" doc:"Of a sphere, a capsule or a cylinder"`
	Height float64   `min:"0" doc:"Of a capsule or a cylinder, from end to end along Z"`
}

// Sphere returns a ball.
func Sphere(radius float64) Shape { return Shape{Kind: KindSphere, Radius: radius} }

// Box returns a box with the given length on each axis.
func Box(x, y, z float64) Shape { return Shape{Kind: KindBox, Size: geom.V3(x, y, z)} }

// Capsule returns a capsule along Z. The height includes its round ends.
func Capsule(radius, height float64) Shape {
	return Shape{Kind: KindCapsule, Radius: radius, Height: height}
}

// Cylinder returns a cylinder along Z.
func Cylinder(radius, height float64) Shape {
	return Shape{Kind: KindCylinder, Radius: radius, Height: height}
}

// at returns the shape in a pose.
func (s *Shape) at(pose *geom.Transform) convex.Solid {
	scale := math.Abs(pose.Scale)
	solid := convex.Solid{Center: pose.Translation, Rotation: pose.Rotation}
	switch radius, half := math.Abs(s.Radius)*scale, math.Abs(s.Height)*scale/2; s.Kind {
	case KindBox:
		solid.Half = s.Size.Abs().Scale(scale / 2)
	case KindCapsule:
		solid.Radius, solid.Half.Z = radius, max(half-radius, 0)
	case KindCylinder:
		solid.Half, solid.Cylinder = geom.V3(radius, radius, half), true
	default:
		solid.Radius = radius
	}
	return solid
}

// stretched applies a non-uniform scale. What is round stays round, and takes the
// largest factor across it.
func (s Shape) stretched(by geom.Vec3) Shape {
	across := max(by.X, by.Y)
	if s.Kind == KindSphere {
		across = max(across, by.Z)
	}
	return Shape{s.Kind, s.Size.Mul(by), s.Radius * across, s.Height * by.Z}
}
