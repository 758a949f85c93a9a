// Package monsters has the ways in which monsters behave. Each kind of monster is
// a prefab that mixes them: an archer is a [Hunter] that keeps its distance, and a [Shooter].
package monsters

import (
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
)

// Gem declares the module.
var Gem = gem.Declare("Monsters", func() *gem.Module {
	return &gem.Module{Components: []entity.Type{HunterType, ShooterType, ChargerType}}
})
