package debugdraw

import (
	"image"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/geom"
)

// A Kind says what a [Figure] is.
type Kind string

// The kinds of figure.
const (
	Line     Kind = "line"
	Box      Kind = "box"
	Sphere   Kind = "sphere"
	Capsule  Kind = "capsule"
	Cylinder Kind = "cylinder"
	Label    Kind = "label"
	Image    Kind = "image"
)

// A Figure is one thing drawn, in world space.
type Figure struct {
	Kind   Kind
	Entity entity.ID // that drew it
	Color  geom.Color
	Filled bool // rather than an outline

	Position geom.Vec3 // the centre, or the start of a line
	Rotation geom.Quat
	Size     geom.Vec3 // of a solid, end to end on each of its own axes
	To       geom.Vec3 // the end of a line
	Text     string    // of a label
	Picture  Picture   // of an image
}

// A Picture is part of an image among the assets.
type Picture struct {
	File         string          // a PNG or JPEG file; with none, the picture is white
	Source       image.Rectangle // in pixels
	FlipX, FlipY bool
	Order        int // a higher one is drawn over a lower one
}

// A Canvas gathers figures. All places are in world space; [Canvas.Pose] is
// where the entity is. The zero value is empty and ready.
type Canvas struct {
	// Figures holds what has been drawn. Cut it to length 0 to start again.
	Figures []Figure

	entity  entity.Entity
	pose    geom.Transform
	outline bool
}

// Begin says whose figures follow. A viewer calls it before each entity draws.
func (c *Canvas) Begin(e entity.Entity, pose geom.Transform) {
	c.entity, c.pose, c.outline = e, pose, false
}

// Entity returns the entity that is drawing.
func (c *Canvas) Entity() entity.Entity { return c.entity }

// Pose returns the world pose of the entity that is drawing.
func (c *Canvas) Pose() geom.Transform { return c.pose }

// SetFilled chooses between filled solids and outlines. Each drawer starts with filled ones.
func (c *Canvas) SetFilled(filled bool) { c.outline = !filled }

// Line draws a straight line.
func (c *Canvas) Line(from, to geom.Vec3, color geom.Color) {
	c.add(Figure{Kind: Line, Color: color, Position: from, Rotation: geom.Quat{W: 1}, To: to})
}

// Label draws text that faces the viewer.
func (c *Canvas) Label(at geom.Vec3, text string, color geom.Color) {
	c.add(Figure{Kind: Label, Color: color, Position: at, Rotation: geom.Quat{W: 1}, Text: text})
}

// Box draws a box, centred on a pose and scaled by it.
func (c *Canvas) Box(pose geom.Transform, size geom.Vec3, color geom.Color) {
	c.solid(Box, pose, size, color)
}

// Sphere draws a sphere.
func (c *Canvas) Sphere(center geom.Vec3, radius float64, color geom.Color) {
	c.solid(Sphere, geom.At(center), geom.V3(2*radius, 2*radius, 2*radius), color)
}

// Capsule draws a capsule along the Z axis of a pose. The height includes the caps.
func (c *Canvas) Capsule(pose geom.Transform, radius, height float64, color geom.Color) {
	c.solid(Capsule, pose, geom.V3(2*radius, 2*radius, max(height, 2*radius)), color)
}

// Cylinder draws a cylinder along the Z axis of a pose.
func (c *Canvas) Cylinder(pose geom.Transform, radius, height float64, color geom.Color) {
	c.solid(Cylinder, pose, geom.V3(2*radius, 2*radius, height), color)
}

// Image draws a picture in the XY plane of a pose, centred on it and scaled by it.
// The tint multiplies its colours.
func (c *Canvas) Image(pose geom.Transform, size geom.Vec2, p Picture, tint geom.Color) {
	size = size.Scale(pose.Scale)
	p.FlipX, p.FlipY = p.FlipX != (size.X < 0), p.FlipY != (size.Y < 0)
	c.add(Figure{
		Kind: Image, Color: tint, Filled: true, Picture: p,
		Position: pose.Translation, Rotation: pose.Rotation, Size: geom.V3(size.X, size.Y, 0).Abs(),
	})
}

func (c *Canvas) solid(kind Kind, pose geom.Transform, size geom.Vec3, color geom.Color) {
	c.add(Figure{
		Kind: kind, Color: color, Filled: !c.outline,
		Position: pose.Translation, Rotation: pose.Rotation, Size: size.Scale(pose.Scale).Abs(),
	})
}

func (c *Canvas) add(f Figure) {
	f.Entity = c.entity.ID()
	c.Figures = append(c.Figures, f)
}
