// Package combat has health, and the things that take it away. Sides are collision
// layers: a [Hazard] says which of them it hurts.
package combat

import (
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/collision"
)

// The collision layers, as the prefabs use them.
const (
	Walls collision.Layer = iota
	Heroes
	Monsters
)

// Gem declares the module.
var Gem = gem.Declare("Combat", func() *gem.Module {
	return &gem.Module{
		Components: []entity.Type{HealthType, FlinchType, RemainsType, HazardType, ProjectileType},
		Buses:      []entity.AnyBus{HurtBus, DiedBus},
	}
})
