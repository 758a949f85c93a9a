package monsters

import (
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/collision"
	"github.com/facet-engine/facet/gems/window"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/property"
	"github.com/facet-engine/facet/tick"
)

// The seconds that a charge lasts, and the rest after it.
const chargeTime, restTime = 0.6, 1.4

// A Charger stops, takes aim, and rushes in a straight line.
type Charger struct {
	Speed float64 `min:"0"`
	Sound property.Asset

	Way   geom.Vec3 `facet:"state"` // zero between charges
	Since float64   `facet:"state"` // seconds since it took aim

	ctx entity.Context
}

// ChargerType is the component type of [Charger].
var ChargerType = entity.Define(Charger{Speed: 10}, entity.Descriptor{
	UUID: "{8E86AB6D-B162-45E9-8CAF-0CD2662E475E}", Category: "Monsters",
	Description: "Rushes at the hero that it hunts",
	Requires:    []entity.Service{hunterService},
})

// Activate waits for a hero.
func (c *Charger) Activate(ctx entity.Context) error {
	c.ctx = ctx
	return tick.Bus.Connect(ctx, c)
}

// OnTick implements [tick.Handler].
func (c *Charger) OnTick(t tick.Time) {
	self := c.ctx.Entity()
	hunter, sprite := HunterType.Get(self), window.SpriteType.Get(self)
	switch c.Since += t.Delta; {
	case c.Way == geom.Vec3{}:
		if hunter.Hunting() {
			c.Way, c.Since, hunter.Busy = hunter.Aim, 0, true
			sprite.Play("Warn")
			window.Play(c.ctx, c.Sound, 1)
		}
	case c.Since < warning:
	case c.Since < warning+chargeTime:
		collision.Move(self, c.Way.Scale(c.Speed*t.Delta))
	case c.Since < warning+chargeTime+restTime:
		hunter.Busy = false
		sprite.Play("Walk")
	default:
		c.Way = geom.Vec3{}
	}
}
