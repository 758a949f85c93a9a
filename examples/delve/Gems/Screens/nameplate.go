package screens

import (
	"github.com/facet-engine/facet/entity"
	hero "github.com/facet-engine/facet/examples/delve/Gems/Hero"
	"github.com/facet-engine/facet/gems/multiplayer"
	"github.com/facet-engine/facet/gems/window"
	"github.com/facet-engine/facet/geom"
)

// A Nameplate shows the other players whose a hero is. While the hero is out of their
// sight, it stays at the edge of the screen and so shows the way.
type Nameplate struct{}

// NameplateType is the component type of [Nameplate].
var NameplateType = entity.Define(Nameplate{}, entity.Descriptor{
	UUID: "{5A8E2C47-D913-4B60-9F7A-E04B6C31D8F2}", Category: "Screens",
	Description: "Shows the name of the hero's player to the others",
	Requires:    []entity.Service{hero.CoatService},
})

// Activate shows the name.
func (*Nameplate) Activate(ctx entity.Context) error {
	w, self := ctx.World(), ctx.Entity()
	return window.DrawBus.Connect(ctx, func(c *window.Canvas) {
		for _, p := range multiplayer.Players(w) {
			if p.Avatar.ID() != self.ID() || multiplayer.IsLocal(self) {
				continue
			}
			view, name := window.ViewOf(w), nameOf(p)
			name.Size, name.Align, name.Layer = 0.36, window.Center, 4
			at, room := c.Position(self).Add(geom.V2(0, 0.75)).Sub(view.Center), view.Size.Scale(0.5).Sub(geom.V2(1.2, 1.4))
			c.Text(view.Center.Add(geom.V2(min(max(at.X, -room.X), room.X), min(max(at.Y, -room.Y), room.Y))), name)
		}
	})
}
