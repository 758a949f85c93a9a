// Package app starts, ticks and stops an application: a main world, the
// modules loaded into it, their system components and a level.
//
// A program with a loop of its own needs only [Start], [App.Advance] or
// [App.Tick], and [App.Stop]. The facet command does the same through package
// launch, with a [Config] that it works out from a project's files.
package app

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/snapshot"
	"github.com/facet-engine/facet/tick"
	"github.com/facet-engine/facet/transform"
)

// Config says what an application consists of. The zero value is an empty client.
type Config struct {
	// Host is what modules learn about the application. Prefabs are read from
	// its Assets.
	Host gem.Host
	// Modules are loaded in dependency order, except those marked Manual.
	Modules []gem.Source
	// Loaders, SearchPath and SystemTags are as in [gem.Options].
	Loaders    []gem.Loader
	SearchPath []string
	SystemTags []string

	// Level, if set, is spawned in the main world.
	Level prefab.Ref
	// Seed starts the main world's random source.
	Seed uint64
	// NoWorldSystems keeps [entity.WorldSystem] components out of the main
	// world, for a server whose levels all run in other worlds.
	NoWorldSystems bool
	// Pace is what [App.Advance] keeps, as does [App.Run] if it is given none.
	Pace Pace
	// AllowLoss lets [App.Restore] drop the saved state that the code has no
	// place for, and [App.Snapshot] the worlds that have failed or hang.
	AllowLoss bool
	// HangTimeout is how long a frame may take before its world is reported as
	// hung. It is [DefaultHangTimeout] if zero.
	HangTimeout time.Duration
	// Logger is slog's default if nil. At the debug level it gets each load
	// step and each activation.
	Logger *slog.Logger
}

// An App is a running application. It belongs to its main world's goroutine.
type App struct {
	config  Config
	world   *entity.World
	modules *gem.Manager
	prefabs *prefab.Library
	main    *hosted
	active  *activeRun    // while Run is ticking the main world
	lent    []entity.Type // runtime System components that an editor runs for play

	advance    advanceClock
	worldCount int                  // the highest number that has named a world
	lost       []*snapshot.Snapshot // the last saved states of worlds that have failed

	mu     sync.RWMutex // lets other goroutines read others
	others []*hosted
}

var sharedApp = entity.NewShared[*App]("app.App")

// Of returns the application that w belongs to, or nil. From a world other than
// the main one, use it through [App.Handle], or call only [App.Worlds].
func Of(w *entity.World) *App {
	a, _ := sharedApp.Get(w)
	return a
}

// Start makes the main world, loads the modules, activates their system
// components and spawns the level. After an error, all that had started has
// been stopped in reverse.
//
// In an application of kind [gem.Editor] the main world is being edited, and
// only the system components of editor modules are activated.
func Start(c Config) (*App, error) {
	a, err := New(c)
	if err != nil {
		return nil, err
	}
	if a.Start() != nil {
		return nil, a.Stop()
	}
	return a, nil
}

// New is the part of [Start] that runs no module's code. The modules are known
// to [App.Modules] but not loaded, for a program that drives the manager itself.
// It can go on with [App.Start] or [App.Restore] at any point.
func New(c Config) (*App, error) {
	c.Logger = cmp.Or(c.Logger, slog.Default())
	registry := new(entity.Registry)
	if err := registry.Register("Facet", transform.Type, prefab.MemberType); err != nil {
		return nil, err
	}
	a := &App{config: c}
	a.world = entity.NewWorld(entity.Options{Seed: c.Seed, Logger: c.Logger, Registry: registry, Editing: c.Host.Kind == gem.Editor})
	a.main = newHosted(MainWorld, a.world)
	var err error
	a.modules, err = gem.NewManager(a.world, gem.Options{
		Host: c.Host, Loaders: c.Loaders, SearchPath: c.SearchPath, SystemTags: c.SystemTags,
		NoWorldSystems: c.NoWorldSystems, HoldWorlds: a.holdWorlds,
	})
	if err != nil {
		return nil, errors.Join(err, a.world.Close())
	}
	a.prefabs = prefab.NewLibrary(gem.HostOf(a.world).Assets, registry, prefab.Options{Logger: c.Logger})
	ctx, _ := a.world.NewContext() // it lasts as long as the world
	if err := errors.Join(sharedApp.Publish(ctx, a), prefab.SharedLibrary.Publish(ctx, a.prefabs), a.modules.Add(c.Modules...)); err != nil {
		return nil, errors.Join(err, a.Stop())
	}
	return a, nil
}

// Start is the rest of the func [Start], for an application from [New]. An error
// stops the main world, so [App.Stop], which must follow, returns it too.
func (a *App) Start() error {
	if err := a.loadModules(); err != nil {
		return a.fail(err)
	}
	return a.fail(spawnLevel(a.world, a.config.Level))
}

// fail stops the main world if err is not nil, and returns err.
func (a *App) fail(err error) error {
	if err == nil {
		return nil
	}
	if earlier := a.Handle().Err(); earlier != nil && !errors.Is(err, earlier) {
		a.config.Logger.Error("the application could not start", "error", err) // Stop returns only the first
	}
	a.Handle().Stop(err)
	return err
}

func (a *App) loadModules() error {
	var active, dormant []string
	for _, s := range a.config.Modules {
		switch {
		case s.Manual:
		case a.world.Editing() && !s.Editor:
			dormant = append(dormant, s.Name)
		default:
			active = append(active, s.Name)
		}
	}
	if _, err := a.modules.LoadAll(dormant, gem.LoadOptions{Until: gem.StepRegister}); err != nil {
		return err
	}
	_, err := a.modules.LoadAll(active, gem.LoadOptions{})
	return err
}

func spawnLevel(w *entity.World, level prefab.Ref) error {
	if level == "" {
		return nil
	}
	w.Logger().Debug("spawning the level", "level", level)
	_, err := level.Spawn(w, prefab.AsLevel())
	return err
}

// Config returns what the application was made from.
func (a *App) Config() Config { return a.config }

// World returns the main world.
func (a *App) World() *entity.World { return a.world }

// Handle returns the main world's handle. Any goroutine may call it.
func (a *App) Handle() *entity.Handle { return a.world.Handle() }

// Modules returns the manager, to load and unload modules while running.
func (a *App) Modules() *gem.Manager { return a.modules }

// Prefabs returns the library that [prefab.Ref.Spawn] uses in every world.
func (a *App) Prefabs() *prefab.Library { return a.prefabs }

// Stop closes the other worlds in the order that they began. It then gives the
// main world a last system tick, destroys its entities, deactivates the system
// components in reverse and unloads the modules, last first. It returns the
// error that stopped the main world, if one did, and may be called again.
//
// A hung world cannot be closed. Stop then leaves the modules loaded, and
// returns [ErrHung].
func (a *App) Stop() error {
	if a.active != nil {
		return errors.New("an application cannot be stopped from inside Run; call Handle().Stop")
	}
	a.config.Logger.Debug("stopping")
	a.Handle().Stop(nil)
	a.world.AcceptJobs(true) // the others may tell it of their end
	var hung error
	for _, h := range slices.Clone(a.others) {
		if h.busy() {
			hung = errors.Join(hung, fmt.Errorf("world %q: %w", h.name, ErrHung))
			continue
		}
		h.close()
		a.forget(h)
	}
	_ = tick.SystemStep(a.world) // closing the world returns its failure
	if hung != nil {
		return errors.Join(hung, a.world.Close())
	}
	return a.modules.Close()
}
