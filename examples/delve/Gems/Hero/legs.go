package hero

import (
	"time"

	"github.com/facet-engine/facet/entity"
	combat "github.com/facet-engine/facet/examples/delve/Gems/Combat"
	"github.com/facet-engine/facet/gems/collision"
	"github.com/facet-engine/facet/gems/window"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/property"
	"github.com/facet-engine/facet/tick"
)

const (
	legsService entity.Service = "LegsService"

	dashTime = 170 * time.Millisecond
	dashRest = 700 * time.Millisecond
)

// Legs walk and dash. Nothing hurts a hero in a dash.
type Legs struct {
	Speed     float64 `min:"0"`
	DashSpeed float64 `min:"0"`
	DashSound property.Asset

	Facing   geom.Vec3     `facet:"state"`
	DashEnds time.Duration `facet:"state"`
	NextDash time.Duration `facet:"state"`

	ctx entity.Context
}

// LegsType is the component type of [Legs].
var LegsType = entity.Define(Legs{Speed: 4.5, DashSpeed: 15, Facing: geom.V3(1, 0, 0)}, entity.Descriptor{
	UUID: "{D7872311-B968-4BF4-A119-1BA28C771F16}", Category: "Hero",
	Description: "Walks and dashes as the controls say",
	Provides:    []entity.Service{legsService},
	Requires:    []entity.Service{ControlsService, combat.HealthService, window.SpriteService},
})

// Activate moves the hero before the triggers are looked at.
func (l *Legs) Activate(ctx entity.Context) error {
	l.ctx = ctx
	return tick.Bus.WithOrder(tick.OrderGame).Connect(ctx, l)
}

// OnTick implements [tick.Handler].
func (l *Legs) OnTick(t tick.Time) {
	self := l.ctx.Entity()
	controls, sprite := ControlsType.Get(self), window.SpriteType.Get(self)
	velocity, animation := controls.Move.Scale(l.Speed), "Stand"
	if controls.Move != (geom.Vec3{}) {
		l.Facing, animation = controls.Move.Normalize(), "Walk"
	}
	if controls.Dash && t.Elapsed >= l.NextDash {
		l.DashEnds, l.NextDash = t.Elapsed+dashTime, t.Elapsed+dashRest
		combat.HealthType.Get(self).Protect(2 * dashTime)
		window.Play(l.ctx, l.DashSound, 1)
	}
	if t.Elapsed < l.DashEnds {
		velocity, animation = l.Facing.Scale(l.DashSpeed), "Dash"
	}
	collision.Move(self, velocity.Scale(t.Delta))
	sprite.Play(animation)
	if l.Facing.X != 0 {
		sprite.FlipX = l.Facing.X < 0
	}
}
