package game

import (
	"fmt"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/collision"
	"github.com/facet-engine/facet/gems/level"
	"github.com/facet-engine/facet/gems/tag"
	"github.com/facet-engine/facet/gems/window"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/tick"
	"github.com/facet-engine/facet/transform"
)

// Hero is the player.
type Hero struct {
	// An exported field is a property, which prefabs and the inspector set.
	Speed float64 `doc:"Cells a second" min:"0"`

	// State is kept in saves, and across a hot reload.
	Coins  int  `facet:"state"`
	Caught bool `facet:"state"`

	self entity.Entity
}

// HeroType is the component type of [Hero]. The value holds the defaults.
var HeroType = entity.Define(Hero{Speed: 4}, entity.Descriptor{
	UUID:        "{5B0C7E52-93D1-4A68-8F24-C61E0A7D3B95}",
	Category:    "Game",
	Description: "Walks as the player steers, and shows the score",
	Requires:    []entity.Service{transform.Service},
})

// Activate starts the component. What it connects with ctx ends by itself.
func (h *Hero) Activate(ctx entity.Context) error {
	h.self = ctx.Entity()
	if err := window.DrawBus.Connect(ctx, h.drawScore); err != nil {
		return err
	}
	return tick.Bus.Connect(ctx, h)
}

// OnTick runs on each frame.
func (h *Hero) OnTick(t tick.Time) {
	w := h.self.World()
	if !h.Caught {
		collision.Move(h.self, Move.Vector(w).Scale(h.Speed*t.Delta))
	}
	if Restart.Pressed(w) {
		level.Restart(w)
	}
}

// Won reports whether every coin has been taken.
func (h *Hero) Won() bool {
	_, left := tag.First(h.self.World(), "coin")
	return !left
}

func (h *Hero) drawScore(c *window.Canvas) {
	c.OnScreen = true
	c.Text(geom.V2(24, 26), window.Text{Text: fmt.Sprintf("Coins: %d", h.Coins)})

	message := "Take every coin. Walk with WASD or the arrows."
	if h.Caught {
		message = "A slime got you. Press Space to try again."
	} else if h.Won() {
		message = "You win! Press Space to play again."
	}
	screen := window.ScreenSize(h.self.World())
	c.Text(geom.V2(screen.X/2, screen.Y-26), window.Text{Text: message, Align: window.Center})
}
