package shape

import (
	"github.com/facet-engine/facet/debugdraw"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/scale"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/transform"
)

// SphereType is the type of a [Sphere].
var SphereType = entity.Define(Sphere{Radius: 0.5, Appearance: defaultAppearance()},
	describe("Sphere", "{E24CBFF0-2531-4F8D-A8AB-47AF4D54BCD2}", "A sphere", scale.Service))

// A Sphere is a ball. It implements [Requests].
type Sphere struct {
	Radius     float64   `net:"all" in:"SphereShape/Configuration" min:"0"`
	Offset     geom.Vec3 `net:"all" name:"TranslationOffset" in:"SphereShape/Configuration" doc:"The centre, relative to the entity"`
	Appearance `net:"all"`

	entity entity.Entity
}

// NewSphere returns a sphere with the default appearance.
func NewSphere(radius float64) entity.Component {
	return SphereType.With(Sphere{Radius: radius, Appearance: defaultAppearance()})
}

// Activate answers requests and draws.
func (s *Sphere) Activate(ctx entity.Context) error {
	s.entity = ctx.Entity()
	return connect(ctx, s)
}

func (s *Sphere) solid(pose geom.Transform) pill {
	f := frameOf(pose, s.Offset)
	return pill{f, s.Radius * f.scale, 0}
}

// Bounds implements [Requests].
func (s *Sphere) Bounds() geom.AABB { return s.solid(transform.World(s.entity)).bounds() }

// Contains implements [Requests].
func (s *Sphere) Contains(p geom.Vec3) bool { return s.solid(transform.World(s.entity)).contains(p) }

// Hit implements [Requests].
func (s *Sphere) Hit(r geom.Ray) (distance float64, ok bool) {
	return s.solid(transform.World(s.entity)).hit(r)
}

// Draw implements [debugdraw.Drawer].
func (s *Sphere) Draw(canvas *debugdraw.Canvas) {
	if solid := s.solid(canvas.Pose()); s.begin(canvas) {
		canvas.Sphere(solid.pose.Translation, solid.radius, s.Color)
	}
}

// EditDraw is Draw in edit mode.
func (s *Sphere) EditDraw(canvas *debugdraw.Canvas) { s.Draw(canvas) }
