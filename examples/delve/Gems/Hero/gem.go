// Package hero is the player's character. All that belongs to a player is on that
// entity, the input too, so a world can hold several.
package hero

import (
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
)

// Tag is on every hero, for cameras and monsters to find.
const Tag = "Hero"

// Gem declares the module.
var Gem = gem.Declare("Hero", func() *gem.Module {
	return &gem.Module{
		Components: []entity.Type{ControlsType, LocalPlayerType, LegsType, SwordType, PurseType, RespawnType},
		Buses:      []entity.AnyBus{SwingBus},
	}
})
