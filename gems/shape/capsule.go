package shape

import (
	"github.com/facet-engine/facet/debugdraw"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/scale"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/transform"
)

// CapsuleType is the type of a [Capsule].
var CapsuleType = entity.Define(Capsule{Height: 1, Radius: 0.25, Appearance: defaultAppearance()},
	describe("Capsule", "{967EC13D-364D-4696-AB5C-C00CC05A2305}", "A cylinder with round ends, along the Z axis", scale.Service))

// A Capsule stands along its entity's Z axis. Its height includes the round
// ends, so one lower than it is wide is a sphere. It implements [Requests].
type Capsule struct {
	Height     float64   `net:"all" in:"CapsuleShape/Configuration" min:"0" doc:"Length from end to end"`
	Radius     float64   `net:"all" in:"CapsuleShape/Configuration" min:"0"`
	Offset     geom.Vec3 `net:"all" name:"TranslationOffset" in:"CapsuleShape/Configuration" doc:"The centre, relative to the entity"`
	Appearance `net:"all"`

	entity entity.Entity
}

// NewCapsule returns a capsule with the default appearance.
func NewCapsule(radius, height float64) entity.Component {
	return CapsuleType.With(Capsule{Radius: radius, Height: height, Appearance: defaultAppearance()})
}

// Activate answers requests and draws.
func (c *Capsule) Activate(ctx entity.Context) error {
	c.entity = ctx.Entity()
	return connect(ctx, c)
}

func (c *Capsule) solid(pose geom.Transform) pill {
	f := frameOf(pose, c.Offset)
	return pill{f, c.Radius * f.scale, max(c.Height/2-c.Radius, 0) * f.scale}
}

// Bounds implements [Requests].
func (c *Capsule) Bounds() geom.AABB { return c.solid(transform.World(c.entity)).bounds() }

// Contains implements [Requests].
func (c *Capsule) Contains(p geom.Vec3) bool { return c.solid(transform.World(c.entity)).contains(p) }

// Hit implements [Requests].
func (c *Capsule) Hit(r geom.Ray) (distance float64, ok bool) {
	return c.solid(transform.World(c.entity)).hit(r)
}

// Draw implements [debugdraw.Drawer].
func (c *Capsule) Draw(canvas *debugdraw.Canvas) {
	if solid := c.solid(canvas.Pose()); c.begin(canvas) {
		canvas.Capsule(solid.pose, solid.radius, 2*(solid.half+solid.radius), c.Color)
	}
}

// EditDraw is Draw in edit mode.
func (c *Capsule) EditDraw(canvas *debugdraw.Canvas) { c.Draw(canvas) }
