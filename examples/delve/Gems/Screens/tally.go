package screens

import (
	"fmt"

	"github.com/facet-engine/facet/entity"
	hero "github.com/facet-engine/facet/examples/delve/Gems/Hero"
	"github.com/facet-engine/facet/gems/multiplayer"
	"github.com/facet-engine/facet/gems/window"
	"github.com/facet-engine/facet/transform"
)

// A Tally shows how each hero did, from its entity's place on the screen down.
type Tally struct{}

// TallyType is the component type of [Tally].
var TallyType = entity.Define(Tally{}, entity.Descriptor{
	UUID: "{2F994A1E-68C7-4F6E-A707-80E655D5B24F}", Category: "Screens",
	Description: "Shows the heroes' gold and falls",
	Requires:    []entity.Service{transform.Service},
})

// Activate shows the score.
func (*Tally) Activate(ctx entity.Context) error {
	return window.DrawBus.Connect(ctx, func(c *window.Canvas) {
		c.OnScreen, c.Layer = true, 1
		at := c.Position(ctx.Entity())
		for _, p := range multiplayer.Players(ctx.World()) {
			if purse, respawn := hero.PurseType.Get(p.Avatar), hero.RespawnType.Get(p.Avatar); purse != nil && respawn != nil {
				line := nameOf(p)
				line.Text += fmt.Sprintf("      Gold: %d      Falls: %d", purse.Gold, respawn.Falls)
				line.Size, line.Align = 22, window.Center
				c.Text(at, line)
				at.Y += 26
			}
		}
	})
}
