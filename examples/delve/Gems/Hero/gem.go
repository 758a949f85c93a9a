// Package hero is the players' characters. All that belongs to one player is on that
// entity, and what they share is in the [Party].
package hero

import (
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/input"
)

// Tag is on every hero, for monsters and stairs to find.
const Tag = "Hero"

// The actions that work a hero. Their keys are in input.json.
var (
	Move   = input.NewAction("Move")
	Attack = input.NewAction("Attack")
	Dash   = input.NewAction("Dash")
)

// Gem declares the module.
var Gem = gem.Declare("Hero", func() *gem.Module {
	return &gem.Module{
		Components:       []entity.Type{LegsType, SwordType, CoatType, PurseType, RespawnType},
		SystemComponents: []entity.Type{PartyType},
		Buses:            []entity.AnyBus{SwingBus},
	}
})
