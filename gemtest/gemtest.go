// Package gemtest runs a Gem's modules in a test, with no project and no build.
//
// [New] gives a world in which the modules are loaded and their system
// components are active. The test spawns entities and steps the world.
//
// # Dormancy
//
// When the test ends, its entities are deactivated, activated and deactivated
// again, and then the system components are stopped. The test fails unless
// every component is dormant, which means that it:
//
//   - can be activated again;
//   - does not change while it is inactive and the world ticks;
//   - has no handler on a bus and no timer, whether from its Init context or from
//     one that it made with [entity.World.NewContext];
//   - has no goroutine still running.
//
// What a component starts with its Activate context ends by itself, so such a
// component passes.
package gemtest

import (
	"bytes"
	"context"
	"io/fs"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"testing"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/builtin"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/internal/format/assets"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/settings"
	"github.com/facet-engine/facet/tick"
	"github.com/facet-engine/facet/transform"
	"github.com/facet-engine/facet/userdata"
)

// Options set up a [World]. The zero value is a client with no assets or settings.
type Options struct {
	Kind gem.Kind
	// Assets holds prefabs and other files, such as os.DirFS of the project. As in a
	// run, the Assets folder of each Gem under its Gems is searched too.
	Assets fs.FS
	// Settings holds values by JSON pointer, such as "/Arena/ScoreLimit".
	Settings map[string]any
	Seed     uint64
	// Level, if set, is the first level: a prefab's path, or its name under Levels.
	Level string
	// UserData holds saves and the player's bindings. Give two worlds the same one
	// to quit a game and start it again. By default each has its own, in memory.
	UserData *userdata.Store
	// Awake lists types that are meant to keep working while inactive. An entity
	// that has one is destroyed before the others are checked for dormancy.
	Awake []entity.Type
}

// A World is an application under test. Its methods fail the test on any error,
// so call them only from the test's goroutine.
type World struct {
	t       testing.TB
	app     *app.App
	awake   []entity.Type
	output  output
	context entity.Context
	end     func()    // of context
	before  resources // what the engine and the modules hold without any component
}

// New is [Options.New] with no options.
func New(t testing.TB, modules ...gem.Declaration) *World {
	t.Helper()
	return Options{}.New(t, modules...)
}

// New loads the engine's own components and then the modules, in the order
// given. The world is checked and stopped when the test ends.
func (o Options) New(t testing.TB, modules ...gem.Declaration) *World {
	t.Helper()
	w := &World{t: t, awake: o.Awake}
	config := app.Config{
		Host: gem.Host{Project: t.Name(), Kind: o.Kind, Settings: new(settings.Registry), Output: &w.output, UserData: o.UserData},
		Seed: o.Seed, Logger: slog.New(slog.NewTextHandler(t.Output(), nil)),
	}
	var err error
	if o.Assets != nil {
		ofGems, _ := fs.Glob(o.Assets, "Gems/*/Assets") // the pattern is good
		config.Host.Assets, err = assets.Sub(o.Assets, append([]string{"."}, ofGems...)...)
		w.must(err)
	}
	if o.Level != "" {
		if o.Assets == nil {
			t.Fatal("gemtest: Options.Level needs Options.Assets, such as os.DirFS of the project")
		}
		config.Level, err = prefab.FindLevel(config.Host.Assets, o.Level)
		w.must(err)
	}
	for _, pointer := range slices.Sorted(maps.Keys(o.Settings)) {
		w.must(config.Host.Settings.Set(pointer, o.Settings[pointer]))
	}
	var names []string
	for _, m := range append([]gem.Declaration{builtin.Gem}, modules...) {
		if len(names) == 0 || m.Name != builtin.Gem.Name {
			config.Modules, names = append(config.Modules, m.Source()), append(names, m.Name)
		}
	}
	w.app, err = app.New(config)
	w.must(err)
	w.context, w.end = w.World().NewContext()
	t.Cleanup(w.finish)

	_, err = w.app.Modules().LoadAll(names, gem.LoadOptions{Until: gem.StepRegister})
	w.must(err)
	// A world's first timer connects a handler of the engine's, which stays.
	tick.After(w.context, "first", 0, func() {})
	tick.Cancel(w.context, "first")
	w.before = resourcesOf(w.World())
	w.watched(func() { _, err = w.app.Modules().LoadAll(names, gem.LoadOptions{}) })
	w.must(err)
	if config.Level != "" {
		w.SpawnPrefab(config.Level, prefab.AsLevel())
	}
	return w
}

func (w *World) must(err error) {
	if err != nil {
		w.t.Helper()
		w.t.Fatal(err)
	}
}

// World returns the main world, for buses and queries.
func (w *World) World() *entity.World { return w.app.World() }

// Context returns the context for the test's own handlers and timers. It ends
// before dormancy is checked.
func (w *World) Context() entity.Context { return w.context }

// Spawn creates an active entity. It adds a transform if there is none.
func (w *World) Spawn(name string, components ...entity.Component) (e entity.Entity) {
	w.t.Helper()
	if !slices.ContainsFunc(components, func(c entity.Component) bool { return c.Type == entity.Type(transform.Type) }) {
		components = append([]entity.Component{transform.At(geom.Vec3{})}, components...)
	}
	var err error
	w.watched(func() { e, err = w.World().Spawn(name, components...) })
	w.must(err)
	return e
}

// SpawnPrefab spawns a prefab of [Options.Assets], and returns its root entity.
// One with editor components needs their modules to be loaded.
func (w *World) SpawnPrefab(ref prefab.Ref, options ...prefab.Option) entity.Entity {
	w.t.Helper()
	var instance prefab.Instance
	var err error
	w.watched(func() { instance, err = ref.Spawn(w.World(), options...) })
	w.must(err)
	return w.World().Entity(instance.Root)
}

// Step runs frames, each of length [app.DefaultStep]. As a launcher does, it runs no more
// once the world has been asked to stop.
func (w *World) Step(frames int) {
	w.t.Helper()
	if frames == 0 {
		return // to a Pace, zero means for ever
	}
	var err error
	w.watched(func() { err = w.app.Run(context.Background(), app.Pace{Frames: frames}) })
	w.must(err)
}

// Output returns all that has been written to [gem.Host.Output].
func (w *World) Output() string {
	w.output.mu.Lock()
	defer w.output.mu.Unlock()
	return w.output.text.String()
}

type output struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(p)
}

func (w *World) finish() {
	w.t.Helper()
	w.end()
	failed := w.t.Failed()
	if !failed && !w.t.Skipped() && w.app.Handle().Err() == nil {
		for _, fault := range w.checkDormant() {
			w.t.Errorf("not dormant: %s", fault)
		}
	}
	if err := w.app.Stop(); err != nil && !failed {
		w.t.Error(err)
	}
}
