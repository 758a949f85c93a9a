// Package loot has what heroes pick up, and the boons that some of it gives.
package loot

import (
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
)

// Gem declares the module.
var Gem = gem.Declare("Loot", func() *gem.Module {
	return &gem.Module{Components: []entity.Type{PickupType, HasteType, WardType, FlameType}}
})
