package dungeon

import (
	"math"

	"github.com/facet-engine/facet/entity"
	combat "github.com/facet-engine/facet/examples/delve/Gems/Combat"
	"github.com/facet-engine/facet/gems/window"
	"github.com/facet-engine/facet/tick"
	"github.com/facet-engine/facet/transform"
)

// Spikes rise and sink, in a wave that runs from left to right.
type Spikes struct {
	Period float64 `doc:"Seconds from one rise to the next" min:"0.1"`
}

// SpikesType is the component type of [Spikes].
var SpikesType = entity.Define(Spikes{Period: 2.4}, entity.Descriptor{
	UUID: "{05770BA0-6124-40E5-90D5-A15D0101CA17}", Category: "Dungeon",
	Description: "Turns its hazard on and off",
	Requires:    []entity.Service{combat.HazardService, window.SpriteService},
})

// Activate starts the wave.
func (s *Spikes) Activate(ctx entity.Context) error {
	hazard, sprite := combat.HazardType.Get(ctx.Entity()), window.SpriteType.Get(ctx.Entity())
	return tick.Bus.Connect(ctx, tick.Func(func(t tick.Time) {
		turns := t.Elapsed.Seconds()/s.Period - transform.Position(ctx.Entity()).X/10
		hazard.Damage = 0
		switch phase := turns - math.Floor(turns); {
		case phase < 0.55:
			sprite.Play("Down")
		case phase < 0.72:
			sprite.Play("Warn")
		default:
			sprite.Play("Up")
			hazard.Damage = 1
		}
	}))
}
