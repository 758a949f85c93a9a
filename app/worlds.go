package app

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/prefab"
)

// WorldConfig says what a world besides the main one starts with.
type WorldConfig struct {
	// Name is in the world's log records and status. By default it is a number.
	Name string
	// Level, if set, is spawned after the world's system components start.
	Level prefab.Ref
	Seed  uint64
	// Transient leaves the world out of snapshots.
	Transient bool
}

// WorldAddedBus is dispatched in the main world for each other world, before that
// has any components. It lets a tool connect to the buses of every world.
var WorldAddedBus = entity.NewWorldBus[func(name string, w *entity.World)]("WorldAdded")

// NewWorld makes another world from the loaded modules, with its own buses,
// [entity.WorldSystem] components and level. The caller ticks it, on the main
// world's goroutine, and closes it; [App.Stop] closes it otherwise.
//
// In an editor this is a world for play: it gets the runtime modules' system
// components, and those for the application run as long as any such world does.
func (a *App) NewWorld(c WorldConfig) (*entity.World, error) {
	h, err := a.addWorld(c, false, func(w *entity.World) error { return spawnLevel(w, c.Level) })
	if err != nil {
		return nil, err
	}
	return h.world, nil
}

// StartWorld is [App.NewWorld] for a world that the application ticks, from now
// on. End it with [entity.Handle.Stop]. A failure ends that world alone: it is
// logged, and kept in the handle.
func (a *App) StartWorld(c WorldConfig) (*entity.Handle, error) {
	h, err := a.addWorld(c, true, func(w *entity.World) error { return spawnLevel(w, c.Level) })
	if err != nil {
		return nil, err
	}
	return h.world.Handle(), nil
}

func (a *App) addWorld(c WorldConfig, started bool, fill func(*entity.World) error) (*hosted, error) {
	if a.main.stopping() {
		return nil, entity.ErrWorldEnded
	}
	if err := a.lendSystems(); err != nil {
		return nil, err
	}
	a.worldCount++
	if n, err := strconv.Atoi(c.Name); err == nil { // as a restored world's may be
		a.worldCount = max(a.worldCount, n)
	}
	name := cmp.Or(c.Name, strconv.Itoa(a.worldCount))
	w := entity.NewWorld(entity.Options{
		Seed: c.Seed, Logger: a.config.Logger.With(worldLabel, name), Registry: a.world.Registry(), Main: a.Handle(),
	})
	h := newHosted(name, w)
	h.transient = c.Transient
	a.mu.Lock()
	a.others = append(a.others, h)
	a.mu.Unlock()
	ctx, _ := w.NewContext() // it lasts as long as the world
	ctx.OnEnd(func() {
		// If this cannot be posted, the world is forgotten with the next to end.
		_ = a.Handle().Post(func(*entity.World) { a.forget(h) })
	})
	for handler := range WorldAddedBus.All(a.world) {
		handler(h.name, w)
	}

	err := w.StartSystems(a.runtimeSystems(entity.WorldSystem)...)
	if err == nil {
		err = fill(w)
	}
	if err != nil {
		w.Handle().Stop(err)
		h.close()
		a.forget(h)
		return nil, fmt.Errorf("world %q: %w", h.name, err)
	}
	h.started = started
	h.entities.Store(int64(w.Len()))
	a.launch(h)
	return h, nil
}

// runtimeSystems returns the system components of one kind that a level needs.
func (a *App) runtimeSystems(kind entity.Kind) (components []entity.Component) {
	for _, m := range a.modules.Modules() {
		if m.Source.Editor || (m.Step < gem.StepActivate && !a.world.Editing()) {
			continue
		}
		for _, t := range m.Systems {
			if t.Descriptor().Kind == kind {
				components = append(components, t.New())
			}
		}
	}
	return components
}

// lendSystems starts, in an editor, the System components that play needs.
func (a *App) lendSystems() error {
	if !a.world.Editing() {
		return nil
	}
	needed := slices.DeleteFunc(a.runtimeSystems(entity.System), func(c entity.Component) bool { return a.world.System(c.Type).Alive() })
	if err := a.world.StartSystems(needed...); err != nil {
		return err
	}
	for _, c := range needed {
		a.lent = append(a.lent, c.Type)
	}
	return nil
}

func (a *App) forgetClosed() { a.forget(nil) }

// forget drops the closed worlds, and one whose components have all ended.
func (a *App) forget(ended *hosted) {
	a.mu.Lock()
	a.others = slices.DeleteFunc(a.others, func(h *hosted) bool {
		over := !h.busy() && (h == ended || isClosed(h.world.Handle().Done()))
		if over && h.saved != nil && h.failed() {
			a.lost = append(a.lost, h.saved)
		}
		return over
	})
	a.mu.Unlock()
	if len(a.others) > 0 || a.lent == nil {
		return
	}
	if err := a.world.StopSystems(a.lent...); err != nil {
		a.config.Logger.Warn("the system components started for play keep running", "error", err)
		return
	}
	a.lent = nil
}
