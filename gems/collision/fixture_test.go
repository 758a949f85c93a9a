package collision

import (
	"fmt"
	"log/slog"
	"sync"
	"testing"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/builtin"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/tick"
	"github.com/facet-engine/facet/transform"
)

// A fixture is a world with the Gem, and the events that its listeners have heard.
type fixture struct {
	testing.TB
	*entity.World
	heard *[]heard
	stop  func()
}

type heard struct {
	by entity.ID
	key
	enter bool
}

var heardIn = entity.NewLocal(func(*entity.World) *[]heard { return new([]heard) })

type listener struct{}

func (*listener) Activate(ctx entity.Context) error {
	hear := func(enter bool) func(Event) {
		return func(e Event) {
			log := heardIn.Get(ctx.World())
			*log = append(*log, heard{ctx.ID(), key{e.Trigger.ID(), e.Visitor.ID()}, enter})
		}
	}
	if err := EnterBus.Connect(ctx, hear(true)); err != nil {
		return err
	}
	return ExitBus.Connect(ctx, hear(false))
}

var (
	listenerType = entity.Define(listener{}, entity.Descriptor{UUID: "{0B6E3F52-7A19-4C8D-9E45-D2F1A8073C6B}"})
	listenerGem  = gem.Declare("Listener", func() *gem.Module { return &gem.Module{Components: []entity.Type{listenerType}} })
)

func start(t testing.TB) fixture {
	t.Helper()
	a, err := app.Start(app.Config{
		Logger: slog.New(slog.DiscardHandler), Modules: []gem.Source{builtin.Gem.Source(), Gem.Source(), listenerGem.Source()},
	})
	if err != nil {
		t.Fatal(err)
	}
	stop := sync.OnceFunc(func() { _ = a.Stop() }) // which lets go of the world once it has run
	t.Cleanup(stop)
	return fixture{t, a.World(), heardIn.Get(a.World()), stop}
}

func (f fixture) must(err error) {
	if err != nil {
		f.Helper()
		f.Fatal(err)
	}
}

func (f fixture) posed(name string, pose geom.Transform, components ...entity.Component) entity.Entity {
	e, err := f.Spawn(name, append(components, transform.New(0, pose))...)
	f.must(err)
	return e
}

func (f fixture) at(name string, x, y, z float64, components ...entity.Component) entity.Entity {
	return f.posed(name, geom.At(geom.V3(x, y, z)), components...)
}

// step returns what was heard, until the next call.
func (f fixture) step() []heard {
	*f.heard = (*f.heard)[:0]
	f.must(tick.Step(f.World, app.DefaultStep))
	return *f.heard
}

// expect steps, and compares what was heard with a list such as "[Coin:+Hero]".
func (f fixture) expect(names map[entity.ID]string, want string) {
	f.Helper()
	var got []string
	for _, h := range f.step() {
		got = append(got, names[h.by]+map[bool]string{true: ":+", false: ":-"}[h.enter]+names[h.Trigger+h.Visitor-h.by])
	}
	if fmt.Sprint(got) != want {
		f.Errorf("heard %v, want %s", got, want)
	}
}

func (f fixture) names() map[entity.ID]string {
	names := map[entity.ID]string{}
	for e := range f.Entities() {
		names[e.ID()] = e.Name()
	}
	return names
}

func near(a, b geom.Vec3) bool { return a.Distance(b) < 2e-3 }
