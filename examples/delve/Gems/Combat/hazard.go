package combat

import (
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/collision"
	"github.com/facet-engine/facet/tick"
	"github.com/facet-engine/facet/transform"
)

// A Hazard hurts what it touches: an arrow, spikes, or a monster's own body.
type Hazard struct {
	Damage int             `doc:"With 0 it is harmless" min:"0"`
	Radius float64         `min:"0"`
	Hurts  collision.Layer `doc:"1 for heroes, 2 for monsters" max:"63"`
	Once   bool            `doc:"Die on the first touch"`

	self entity.Entity
}

// HazardType is the component type of [Hazard].
var HazardType = entity.Define(Hazard{Damage: 1, Radius: 0.3, Hurts: Heroes}, entity.Descriptor{
	UUID: "{A625486F-79ED-4532-BDCA-A7652DEFDE7A}", Category: "Combat",
	Description: "Hurts what it touches",
	Provides:    []entity.Service{HazardService}, Requires: []entity.Service{transform.Service},
})

// HazardService is what a [Hazard] provides.
const HazardService entity.Service = "HazardService"

// Activate arms the hazard.
func (h *Hazard) Activate(ctx entity.Context) error {
	h.self = ctx.Entity()
	return tick.Bus.Connect(ctx, h)
}

// OnTick implements [tick.Handler].
func (h *Hazard) OnTick(tick.Time) {
	if h.Damage == 0 {
		return
	}
	pose, victims := transform.World(h.self), collision.Filter{Layers: collision.Layers(h.Hurts)}
	for hit := range collision.Overlap(h.self.World(), collision.Sphere(h.Radius), pose, victims) {
		if health := HealthType.Get(hit.Entity); health != nil {
			health.Hurt(h.Damage, pose.Translation)
		}
		if h.Once {
			die(h.self)
			return
		}
	}
}
