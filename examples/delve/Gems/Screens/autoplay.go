package screens

import (
	"time"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/level"
	"github.com/facet-engine/facet/gems/multiplayer"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/tick"
)

// Autoplay takes a dedicated server past a menu, since nobody is there to choose.
type Autoplay struct {
	Level prefab.Ref
	After time.Duration `min:"0"`
}

// AutoplayType is the component type of [Autoplay].
var AutoplayType = entity.Define(Autoplay{}, entity.Descriptor{
	UUID: "{E7B31F90-48AD-4C26-B5D3-92A60C8E1F74}", Category: "Screens",
	Description: "Loads a level after a while, on a dedicated server",
})

// Activate starts the wait.
func (a *Autoplay) Activate(ctx entity.Context) error {
	tick.After(ctx, "load", a.After, func() {
		if _, plays := multiplayer.LocalPlayer(ctx.World()); !plays {
			level.Load(ctx.World(), string(a.Level))
		}
	})
	return nil
}
