package collision

import (
	"github.com/facet-engine/facet/debugdraw"
	"github.com/facet-engine/facet/geom"
)

var solidColor, triggerColor = geom.RGB(0.3, 0.9, 0.4), geom.RGB(1, 0.65, 0.1)

// Draw outlines the collider on the canvas's entity: green, or orange for a trigger.
func (c *Collider) Draw(canvas *debugdraw.Canvas) {
	f, color := c.form(canvas.Entity()), solidColor
	if c.Trigger {
		color = triggerColor
	}
	s := f.at(canvas.Pose())
	pose := geom.Transform{Translation: s.Center, Rotation: s.Rotation, Scale: 1}
	canvas.SetFilled(false)
	switch c.Kind {
	case KindBox:
		canvas.Box(pose, s.Half.Scale(2), color)
	case KindCapsule:
		canvas.Capsule(pose, s.Radius, 2*(s.Half.Z+s.Radius), color)
	case KindCylinder:
		canvas.Cylinder(pose, s.Half.X, 2*s.Half.Z, color)
	default:
		canvas.Sphere(s.Center, s.Radius, color)
	}
}

// EditDraw leaves a form that is yet to be copied to the shape, which draws itself.
func (c *collider) EditDraw(canvas *debugdraw.Canvas) {
	if !c.FromShape {
		c.Draw(canvas)
	}
}
