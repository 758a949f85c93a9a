package hero

import (
	"time"

	"github.com/facet-engine/facet/entity"
	combat "github.com/facet-engine/facet/examples/delve/Gems/Combat"
	"github.com/facet-engine/facet/gems/collision"
	"github.com/facet-engine/facet/gems/input"
	"github.com/facet-engine/facet/gems/window"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/property"
)

// LegsService is what [Legs] provide.
const LegsService entity.Service = "LegsService"

const (
	dashTime = 0.17 // seconds
	dashRest = 0.7  // seconds from one dash to the next
	dashSafe = 340 * time.Millisecond
)

// Legs walk and dash. Nothing hurts a hero in a dash.
type Legs struct {
	Speed     float64 `min:"0"`
	DashSpeed float64 `min:"0"`
	DashSound property.Asset

	Facing   geom.Vec3 `facet:"state" net:"owner,predict"`
	NextDash float64   `facet:"state" net:"owner,predict"` // in seconds

	ctx entity.Context
}

// LegsType is the component type of [Legs].
var LegsType = entity.Define(Legs{Speed: 4.5, DashSpeed: 15, Facing: geom.V3(1, 0, 0)}, entity.Descriptor{
	UUID: "{D7872311-B968-4BF4-A119-1BA28C771F16}", Category: "Hero",
	Description: "Walks and dashes as its player says",
	Provides:    []entity.Service{LegsService},
	Requires:    []entity.Service{combat.HealthService, window.SpriteService},
})

// Activate has nothing to connect.
func (l *Legs) Activate(ctx entity.Context) error {
	l.ctx = ctx
	return nil
}

// ProcessInput moves the hero. It is predicted, so it counts time by dt.
func (l *Legs) ProcessInput(in input.Frame, dt float64) {
	self, way := l.ctx.Entity(), in.Vector(Move)
	velocity, animation := way.Scale(l.Speed), "Stand"
	if way != (geom.Vec3{}) {
		l.Facing, animation = way.Normalize(), "Walk"
	}
	if l.NextDash = max(l.NextDash-dt, 0); l.NextDash == 0 && in.Pressed(Dash) {
		l.NextDash = dashRest
		combat.HealthType.Get(self).Protect(dashSafe)
		window.Play(l.ctx, l.DashSound, 1)
	}
	if l.NextDash > dashRest-dashTime {
		velocity, animation = l.Facing.Scale(l.DashSpeed), "Dash"
	}
	collision.Move(self, velocity.Scale(dt))
	sprite := window.SpriteType.Get(self)
	sprite.Play(animation)
	if l.Facing.X != 0 {
		sprite.FlipX = l.Facing.X < 0
	}
}
