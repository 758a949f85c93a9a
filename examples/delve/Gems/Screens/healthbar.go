package screens

import (
	"github.com/facet-engine/facet/entity"
	combat "github.com/facet-engine/facet/examples/delve/Gems/Combat"
	"github.com/facet-engine/facet/gems/window"
	"github.com/facet-engine/facet/geom"
)

// A HealthBar hangs over a monster once it has been hurt.
type HealthBar struct {
	Width  float64 `min:"0"`
	Height float64 `doc:"How far above the entity it is"`
}

// HealthBarType is the component type of [HealthBar].
var HealthBarType = entity.Define(HealthBar{Width: 0.8, Height: 0.75}, entity.Descriptor{
	UUID: "{54EF3A70-2C53-4AB3-BF90-CD02E81D84CB}", Category: "Screens",
	Description: "Shows how much health is left",
	Requires:    []entity.Service{combat.HealthService},
})

// Activate shows the bar.
func (b *HealthBar) Activate(ctx entity.Context) error {
	health := combat.HealthType.Get(ctx.Entity())
	return window.DrawBus.Connect(ctx, func(c *window.Canvas) {
		if health.Current == health.Max {
			return
		}
		c.Layer = 4
		corner := c.Position(ctx.Entity()).Add(geom.V2(-b.Width/2, b.Height))
		c.Rect(corner, geom.V2(b.Width, 0.125), shade)
		c.Rect(corner, geom.V2(b.Width*float64(health.Current)/float64(health.Max), 0.125), red)
	})
}
