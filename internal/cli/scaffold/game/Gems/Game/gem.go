// Package game holds the rules: collect the coins, and keep away from the slimes.
package game

import (
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/input"
)

// Gem declares the module.
var Gem = gem.Declare("Game", func() *gem.Module {
	return &gem.Module{Components: []entity.Type{HeroType, CoinType, SlimeType}}
})

// The player's actions. Their keys are in input.json.
var (
	Move    = input.NewAction("Move")
	Restart = input.NewAction("Restart")
)
