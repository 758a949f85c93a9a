// Package relay is the Relay Gem, which carries the buses of package relayed
// between worlds over NATS. The settings under /Relay say which servers to join.
// With none, one user's processes on a machine share a server that one of them embeds.
//
// Gems import package relayed, which does not link NATS. Only a launcher or a
// test imports this one.
package relay

import (
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/relay/internal/hub"
	"github.com/facet-engine/facet/gems/relay/relayed"
)

// Gem declares the module.
var Gem = gem.Declare("Relay", func() *gem.Module {
	return &gem.Module{SystemComponents: []entity.Type{relayType}}
}, gem.OnInitialize(initialize))

// initialize makes the hub before any component is active, so that handlers can
// connect in any order, and stay subscribed when a restore restarts the relay.
func initialize(env *gem.Environment) error {
	c, err := readConfig(env.Host)
	if err != nil {
		return err
	}
	return hub.Shared.Publish(env.Context, hub.New(env.Logger, c.hubOptions()))
}

// A relay keeps the application connected while it is active.
type relay struct{}

var relayType = entity.Define(relay{}, entity.Descriptor{
	Name: "Relay", UUID: "{8D0C52F6-3B7E-4A19-9C64-E1F5A27B90D3}", Kind: entity.System,
	Description: "Carries relayed buses to other worlds",
	Provides:    []entity.Service{relayed.Service},
})

// Activate does not wait for the connection, so the application starts while the server is down.
func (*relay) Activate(ctx entity.Context) error {
	c, err := readConfig(gem.HostOf(ctx.World()))
	if err != nil {
		return err
	}
	h, ok := hub.Shared.Get(ctx.World())
	if !ok {
		return relayed.ErrOff
	}
	h.Measure(ctx.World())
	stop, err := connect(h, c, ctx.World().Logger().With("module", "Relay"))
	if err != nil {
		return err
	}
	ctx.OnEnd(stop)
	return nil
}
