// Package dungeon has the fittings of a level: doors, stairs and traps. The traps are
// scripts, in Assets. The walls need no code, since a level's Tiles spawn a collider for each.
package dungeon

import (
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
)

// Gem declares the module.
var Gem = gem.Declare("Dungeon", func() *gem.Module {
	return &gem.Module{Components: []entity.Type{DoorType, StairsType}}
})
