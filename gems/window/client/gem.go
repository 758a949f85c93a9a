// Package client is the Window Gem's module for a player's machine: the window,
// the input devices and the speakers, through Ebitengine. A game does not import
// it; see package window.
package client

import (
	"fmt"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/window"
)

// Gem declares the module. It has no system component, because that would take an
// entity id, and so make a run with a window differ from one without.
var Gem = gem.Declare("Window.Client", func() *gem.Module { return new(gem.Module) }, gem.OnInitialize(initialize))

// config is the setting /Window.
type config struct {
	Title         string
	Width, Height int
	Fullscreen    bool
	Smooth        bool
	VSync         bool
	Volume        float64
	DebugDraw     bool
}

const maxSide = 8192

func initialize(env *gem.Environment) error {
	c := config{Title: env.Project, Width: 1, Height: 1, VSync: true, Volume: 1} // window.ScreenSize has the true defaults
	if err := env.Settings.Decode("/Window", &c); err != nil {
		return err
	}
	if min(c.Width, c.Height) < 1 || max(c.Width, c.Height) > maxSide {
		return fmt.Errorf("/Window/Width or /Window/Height is out of range; give a number of pixels from 1 to %d", maxSide)
	}
	d := &display{config: c, log: env.Logger}
	if err := window.EffectBus.Connect(env.Context, d.hearEarly); err != nil {
		return err
	}
	return app.SharedDisplay.Publish(env.Context, d.run)
}
