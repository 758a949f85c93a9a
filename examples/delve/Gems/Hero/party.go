package hero

import (
	"errors"
	"time"

	"github.com/facet-engine/facet/entity"
	combat "github.com/facet-engine/facet/examples/delve/Gems/Combat"
	"github.com/facet-engine/facet/gems/level"
	"github.com/facet-engine/facet/gems/multiplayer"
	"github.com/facet-engine/facet/tick"
)

// The Party is what the heroes have in common.
type Party struct {
	// Keys fit the doors of this level. They are shared, so that none leaves with its finder.
	Keys int `facet:"state" net:"all"`
}

// PartyType is the component type of [Party].
var PartyType = entity.Define(Party{}, entity.Descriptor{
	UUID: "{91D4E6B7-0A3C-4F52-B8E1-7C25A9F40D68}", Kind: entity.WorldSystem,
	Description: "Holds the keys, and looks after the players who come and go",
})

// PartyOf returns a world's party.
func PartyOf(w *entity.World) *Party { return PartyType.Get(w.System(PartyType)) }

// Activate watches the levels and the players.
func (p *Party) Activate(ctx entity.Context) error {
	w := ctx.World()
	return errors.Join(
		level.Bus.Connect(ctx, func(e level.Event) {
			if e.Kind == level.Loaded || e.Kind == level.Switched {
				p.Keys = 0
			}
		}),
		multiplayer.PlayerBus.Connect(ctx, func(_ multiplayer.Player, event multiplayer.PlayerEvent) {
			if event == multiplayer.PlayerLeft && len(multiplayer.Players(w)) == 0 {
				level.Load(w, level.First(w)) // a dedicated server's next party starts afresh
			}
		}),
		tick.Bus.Connect(ctx, tick.Func(func(tick.Time) {
			for _, player := range multiplayer.Players(w) {
				if health := combat.HealthType.Get(player.Avatar); player.Away && health != nil {
					health.Protect(time.Second) // nobody falls for a lost link
				}
			}
		})),
	)
}
