// Package bots plays a hero: as a companion under --bots, and in the tests.
package bots

import (
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/multiplayer"
)

// Gem declares the module.
var Gem = gem.Declare("Bots", func() *gem.Module {
	return &gem.Module{SystemComponents: []entity.Type{BrainType}}
})

// ReactionFrames is how long a bot holds its keys before it thinks again.
const ReactionFrames = 4

// A Brain works the actions in each world that --bots starts.
type Brain struct{ frames int }

// BrainType is the component type of [Brain].
var BrainType = entity.Define(Brain{}, entity.Descriptor{
	UUID: "{B82A4D16-7E3F-49C0-8D65-F1C09A27E5B3}", Kind: entity.WorldSystem,
	Description: "Plays for a bot",
})

// Activate waits to be asked, which in a person's world it never is.
func (b *Brain) Activate(ctx entity.Context) error {
	return multiplayer.BotBus.Connect(ctx, func(int) {
		b.frames++
		if p, _ := multiplayer.LocalPlayer(ctx.World()); p.Avatar.Alive() && b.frames%ReactionFrames == 0 {
			Think(p.Avatar)
		}
	})
}
