// Package screens has what is drawn over the game: the menus, the HUD, the score
// and the state of the link.
package screens

import (
	"cmp"
	"fmt"

	"github.com/facet-engine/facet/entity"
	hero "github.com/facet-engine/facet/examples/delve/Gems/Hero"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/multiplayer"
	"github.com/facet-engine/facet/gems/window"
	"github.com/facet-engine/facet/geom"
)

// Gem declares the module.
var Gem = gem.Declare("Screens", func() *gem.Module {
	return &gem.Module{
		Components:       []entity.Type{MenuType, AutoplayType, HUDType, NameplateType, HealthBarType, TallyType},
		SystemComponents: []entity.Type{LinkType},
	}
})

var (
	white = geom.RGB(0.95, 0.93, 0.88)
	gold  = geom.RGB(1, 0.8, 0.3)
	red   = geom.RGB(0.9, 0.25, 0.3)
	shade = geom.Color{R: 0.04, G: 0.03, B: 0.07, A: 0.75}
)

// banner writes a line in a band across the screen.
func banner(c *window.Canvas, w *entity.World, y float64, text window.Text) {
	width := window.ScreenSize(w).X
	text.Align, text.Width = window.Center, width-40
	c.Rect(geom.V2(0, y-30), geom.V2(width, 60), shade)
	c.Text(geom.V2(width/2, y), text)
}

// nameOf returns what to call a player, in the colour of their hero.
func nameOf(p multiplayer.Player) window.Text {
	var look hero.Look
	if coat := hero.CoatType.Get(p.Avatar); coat != nil {
		look = coat.Look
	}
	name := window.Text{Text: fmt.Sprintf("%.12s", cmp.Or(p.Name, look.Name)), Color: look.Color}
	if p.Away {
		name.Text += " (away)"
	}
	return name
}
