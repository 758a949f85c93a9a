package game

import (
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/collision"
	"github.com/facet-engine/facet/gems/window"
	"github.com/facet-engine/facet/property"
	"github.com/facet-engine/facet/transform"
)

// Coin goes to the hero who enters its entity's trigger.
type Coin struct {
	Sound property.Asset `doc:"Played when it is taken"`
}

// CoinType is the component type of [Coin].
var CoinType = entity.Define(Coin{}, entity.Descriptor{
	UUID:        "{E48A1F36-2C7B-4D90-A5E3-79B4D0C8126F}",
	Category:    "Game",
	Description: "Adds to the score of the hero who touches it",
})

// Activate waits for the hero.
func (c *Coin) Activate(ctx entity.Context) error {
	return collision.EnterBus.Connect(ctx, func(e collision.Event) {
		if hero := HeroType.Get(e.Visitor); hero != nil {
			hero.Coins++
			window.Play(ctx, c.Sound, 1)
			transform.DestroyTree(ctx.Entity())
		}
	})
}
