// Package client is the Window Gem's module for a player's machine: the window,
// the input devices and the speakers, through Ebitengine. A game does not import
// it; see package window.
package client

import (
	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/window"
	"github.com/facet-engine/facet/gems/window/internal/config"
)

// Gem declares the module. It has no system component, because that would take an
// entity id, and so make a run with a window differ from one without.
var Gem = gem.Declare("Window.Client", func() *gem.Module { return new(gem.Module) }, gem.OnInitialize(initialize))

func initialize(env *gem.Environment) error {
	c, err := config.Read(env.Host)
	if err != nil {
		return err
	}
	d := &display{Window: c, log: env.Logger}
	if err := window.EffectBus.Connect(env.Context, d.hearEarly); err != nil {
		return err
	}
	return app.SharedDisplay.Publish(env.Context, d.run)
}
