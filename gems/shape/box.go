package shape

import (
	"github.com/facet-engine/facet/debugdraw"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/scale"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/transform"
)

// BoxType is the type of a [Box].
var BoxType = entity.Define(Box{Dimensions: geom.V3(1, 1, 1), Appearance: defaultAppearance()},
	describe("Box", "{5EDF4B9E-0D3D-40B8-8C91-5142BCFC30A6}", "A box, which a non-uniform scale can stretch"))

// A Box is the only shape that follows its entity's non-uniform scale. It
// implements [Requests].
type Box struct {
	Dimensions geom.Vec3 `net:"all" in:"BoxShape/Configuration" doc:"Length on each axis"`
	Offset     geom.Vec3 `net:"all" name:"TranslationOffset" in:"BoxShape/Configuration" doc:"The centre, relative to the entity"`
	Appearance `net:"all"`

	entity entity.Entity
}

// NewBox returns a box with the default appearance.
func NewBox(dimensions geom.Vec3) entity.Component {
	return BoxType.With(Box{Dimensions: dimensions, Appearance: defaultAppearance()})
}

// Activate answers requests and draws.
func (b *Box) Activate(ctx entity.Context) error {
	b.entity = ctx.Entity()
	return connect(ctx, b)
}

func (b *Box) measure(e entity.Entity, pose geom.Transform) (frame, geom.AABB) {
	stretch := scale.Of(e)
	f := frameOf(pose, b.Offset.Mul(stretch))
	return f, geom.Around(geom.Vec3{}, b.Dimensions.Mul(stretch).Scale(f.scale/2))
}

// Bounds implements [Requests].
func (b *Box) Bounds() geom.AABB {
	f, box := b.measure(b.entity, transform.World(b.entity))
	return box.Transformed(f.pose)
}

// Contains implements [Requests].
func (b *Box) Contains(p geom.Vec3) bool {
	f, box := b.measure(b.entity, transform.World(b.entity))
	return box.Contains(f.point(p))
}

// Hit implements [Requests].
func (b *Box) Hit(r geom.Ray) (distance float64, ok bool) {
	f, box := b.measure(b.entity, transform.World(b.entity))
	return box.Hit(f.ray(r))
}

// Draw implements [debugdraw.Drawer].
func (b *Box) Draw(c *debugdraw.Canvas) {
	if f, box := b.measure(c.Entity(), c.Pose()); b.begin(c) {
		c.Box(f.pose, box.Size(), b.Color)
	}
}

// EditDraw is Draw in edit mode.
func (b *Box) EditDraw(c *debugdraw.Canvas) { b.Draw(c) }
