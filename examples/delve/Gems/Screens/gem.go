// Package screens has what is drawn over the game: the menus, the HUD and the score.
package screens

import (
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/geom"
)

// Gem declares the module.
var Gem = gem.Declare("Screens", func() *gem.Module {
	return &gem.Module{Components: []entity.Type{MenuType, HUDType, HealthBarType, TallyType}}
})

var (
	white = geom.RGB(0.95, 0.93, 0.88)
	gold  = geom.RGB(1, 0.8, 0.3)
	red   = geom.RGB(0.9, 0.25, 0.3)
	shade = geom.Color{R: 0.04, G: 0.03, B: 0.07, A: 0.75}
)
