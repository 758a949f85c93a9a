package shape

import (
	"github.com/facet-engine/facet/debugdraw"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/scale"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/transform"
)

// CylinderType is the type of a [Cylinder].
var CylinderType = entity.Define(Cylinder{Height: 1, Radius: 0.5, Appearance: defaultAppearance()},
	describe("Cylinder", "{B0C6AA97-E754-4E33-8D32-33E267DB622F}", "A cylinder along the Z axis", scale.Service))

// A Cylinder stands along its entity's Z axis, centred on it.
// It implements [Requests].
type Cylinder struct {
	Height     float64 `net:"all" in:"CylinderShape/Configuration" min:"0" doc:"Length from end to end"`
	Radius     float64 `net:"all" in:"CylinderShape/Configuration" min:"0"`
	Appearance `net:"all"`

	entity entity.Entity
}

// NewCylinder returns a cylinder with the default appearance.
func NewCylinder(radius, height float64) entity.Component {
	return CylinderType.With(Cylinder{Radius: radius, Height: height, Appearance: defaultAppearance()})
}

// Activate answers requests and draws.
func (c *Cylinder) Activate(ctx entity.Context) error {
	c.entity = ctx.Entity()
	return connect(ctx, c)
}

func (c *Cylinder) solid(pose geom.Transform) drum {
	f := frameOf(pose, geom.Vec3{})
	return drum{f, c.Radius * f.scale, c.Height / 2 * f.scale}
}

// Bounds implements [Requests].
func (c *Cylinder) Bounds() geom.AABB { return c.solid(transform.World(c.entity)).bounds() }

// Contains implements [Requests].
func (c *Cylinder) Contains(p geom.Vec3) bool { return c.solid(transform.World(c.entity)).contains(p) }

// Hit implements [Requests].
func (c *Cylinder) Hit(r geom.Ray) (distance float64, ok bool) {
	return c.solid(transform.World(c.entity)).hit(r)
}

// Draw implements [debugdraw.Drawer].
func (c *Cylinder) Draw(canvas *debugdraw.Canvas) {
	if solid := c.solid(canvas.Pose()); c.begin(canvas) {
		canvas.Cylinder(solid.pose, solid.radius, 2*solid.half, c.Color)
	}
}

// EditDraw is Draw in edit mode.
func (c *Cylinder) EditDraw(canvas *debugdraw.Canvas) { c.Draw(canvas) }
