// Package level is the Level Gem. It loads, switches and unloads levels, pauses
// the game, and keeps save slots:
//
//	level.Switch(world, "Dungeon2")
//	level.Save(world, "auto")
//
// Such a call is a request. Requests are carried out in order when the frame
// ends, so they may be made from any tick, timer or handler. [Bus] tells of each.
//
// A level is named as for --level: by its name under Levels, or by its prefab's
// path. One that is missing or broken stops the world, with an error that names
// the file and the line that asked for it. A save that fails does not.
package level

import (
	"cmp"
	"errors"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/prefab"
)

// Gem declares the module.
var Gem = gem.Declare("Level", func() *gem.Module {
	return &gem.Module{
		Components: []entity.Type{PersistentType, states},
		Buses:      []entity.AnyBus{Bus},
	}
}, gem.OnInitialize(initialize))

// ErrNotEnabled reports a request in an application without the Gem.
var ErrNotEnabled = errors.New("the Level Gem is not loaded; run facet gem enable Level, or in a test give level.Gem to gemtest")

// enabled is published while the Gem is loaded.
var enabled = entity.NewShared[struct{}]("Level")

func initialize(env *gem.Environment) error {
	return cmp.Or(enabled.Publish(env.Context, struct{}{}), watch(env.Context),
		app.WorldAddedBus.Connect(env.Context, func(_ string, w *entity.World) {
			ctx, _ := w.NewContext() // it lasts as long as the world
			_ = watch(ctx)           // fails only once the world has closed
		}))
}

// watch notes each level that is spawned in a world, by this Gem or by the application.
func watch(ctx entity.Context) error {
	return prefab.LevelBus.Connect(ctx, func(ref prefab.Ref, in prefab.Instance) { states.Get(ctx.World()).arrive(ref, in) })
}
