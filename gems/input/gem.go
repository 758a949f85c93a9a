// Package input is the Input Gem. It turns keys, mouse, gamepad and touch into
// named actions, which the project's input.json binds:
//
//	var Jump = input.NewAction("Jump")
//
//	if Jump.Pressed(world) { ... }
//
// Whatever owns the devices, such as a window or the editor's viewport, calls
// [Send] and its kin. At the start of each frame the actions are sampled into a
// [Frame], which is all that the game sees, and so can be recorded and replayed.
// Tests and bots use [Action.Tap], [Action.Steer] and [Play].
//
// [Bus], [Down] and [Axis] give the keys themselves, and work without the Gem.
// Neither keys nor actions are part of a snapshot.
package input

import (
	"cmp"
	"math"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/behavior"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/tick"
)

// Gem declares the module. It has no system component, since a restore must not
// change what the player is holding.
var Gem = gem.Declare("Input", func() *gem.Module {
	return &gem.Module{
		Check: check, CheckComponent: checkComponent,
		Buses: []entity.AnyBus{behavior.WithProxy(Bus, newProxy)},
	}
}, gem.OnInitialize(initialize))

// config is the setting /Input. A launcher sets it from its flags.
type config struct{ Record, Replay string }

func initialize(env *gem.Environment) error {
	if env.Kind == gem.Editor {
		// Each play reads the file again, and a mistake in it ends only that play.
		return attachToOthers(env, func() (*table, error) { return loadTable(env.Assets) })
	}
	var c config
	t, err := loadTable(env.Assets)
	if err := cmp.Or(err, env.Settings.Decode("/Input", &c)); err != nil {
		return err
	}
	p := newPlayer(env.Context.World(), t)
	if c.Replay != "" {
		if err := p.replay(c.Replay); err != nil {
			return err
		}
	}
	if c.Record != "" {
		if err := p.record(env.Context, c.Record); err != nil {
			return err
		}
	}
	return cmp.Or(p.attach(env.Context), attachToOthers(env, func() (*table, error) { return t, nil }))
}

// attachToOthers gives a player to each world besides the main one.
func attachToOthers(env *gem.Environment, bindings func() (*table, error)) error {
	return app.WorldAddedBus.Connect(env.Context, func(_ string, w *entity.World) {
		t, err := bindings()
		if err == nil {
			ctx, _ := w.NewContext() // it lasts as long as the world
			err = newPlayer(w, t).attach(ctx)
		}
		if err != nil {
			w.Handle().Stop(err)
		}
	})
}

func (p *player) attach(ctx entity.Context) error {
	if gem.HostOf(p.world).Kind != gem.Server {
		p.loadOverrides()
	}
	slot := players.Get(p.world)
	*slot = p
	ctx.OnEnd(func() { *slot = nil })
	return tick.SystemBus.WithOrder(math.MinInt32).Connect(ctx, p)
}
