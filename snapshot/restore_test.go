package snapshot_test

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/snapshot"
	"github.com/facet-engine/facet/tick"
)

// A probe writes its lifecycle in the journal.
type probe struct {
	Setting int
	Count   int `facet:"state"`
	Nested  struct {
		Saved   int `facet:"state"`
		private int
	}
}

// onActivate is what the probes of a world do when they activate.
var onActivate = entity.NewLocal(func(*entity.World) *func(entity.Context) error { return new(func(entity.Context) error) })

func say(ctx entity.Context, what string) {
	if ctx.Restoring() {
		what += "*"
	}
	lines := journal.Get(ctx.World())
	*lines = append(*lines, ctx.Entity().Name()+" "+what)
}

func (p *probe) Init(ctx entity.Context) error {
	say(ctx, "init")
	p.Count, p.Nested.private = -1, 5
	return nil
}

func (p *probe) Activate(ctx entity.Context) error {
	say(ctx, fmt.Sprintf("on(%d,%d)", p.Setting, p.Count))
	if f := *onActivate.Get(ctx.World()); f != nil {
		return f(ctx)
	}
	return nil
}

func (p *probe) Deactivate(ctx entity.Context) { say(ctx, "off") }

var (
	probeType  = entity.Define(probe{}, entity.Descriptor{UUID: uuid(20)})
	serverType = entity.Define(probe{}, entity.Descriptor{Name: "Server", UUID: uuid(21), Kind: entity.System})
	scoreType  = entity.Define(probe{}, entity.Descriptor{Name: "Score", UUID: uuid(22), Kind: entity.WorldSystem, Dependent: []entity.Service{"Pool"}})
	poolType   = entity.Define(probe{}, entity.Descriptor{Name: "Pool", UUID: uuid(23), Kind: entity.System, Provides: []entity.Service{"Pool"}})
)

func probeWorld(t *testing.T, activate func(entity.Context) error, systems ...entity.Component) *entity.World {
	w := newWorld(t, 0, probeType, serverType, scoreType, poolType)
	*onActivate.Get(w) = activate
	must(t, w.StartSystems(systems...))
	*journal.Get(w) = nil
	return w
}

func spawnProbe(t *testing.T, w *entity.World, name string) entity.Entity {
	e, err := w.Spawn(name, probeType.With(probe{Setting: 1}))
	must(t, err)
	return e
}

func expectJournal(t *testing.T, w *entity.World, want string) {
	t.Helper()
	if got := strings.Join(*journal.Get(w), ", "); got != want {
		t.Fatalf("got  %s\nwant %s", got, want)
	}
	*journal.Get(w) = nil
}

func TestRestoreInitialisesAllSetsStateThenActivatesInTheSavedOrder(t *testing.T) {
	w := probeWorld(t, nil)
	a, b, off := spawnProbe(t, w, "a"), spawnProbe(t, w, "b"), spawnProbe(t, w, "off")
	raw, err := w.Create("raw", probeType.New())
	off.Deactivate()
	a.Deactivate()
	must(t, errors.Join(err, a.Activate()))
	probeType.Get(a).Count, probeType.Get(b).Nested.Saved = 7, 8

	var spawning error
	restored := restore(t, save(t, w), probeWorld(t, func(ctx entity.Context) error {
		_, spawning = ctx.World().Spawn("")
		return nil
	}))
	expectJournal(t, restored, "b init*, off init*, a init*, b on(1,-1)*, a on(1,7)*")
	if nested := probeType.Get(restored.Entity(b.ID())).Nested; nested.Saved != 8 || nested.private != 5 {
		t.Errorf("got %+v", nested)
	}
	if restored.Entity(raw.ID()).State() != entity.Constructed || !errors.Is(spawning, entity.ErrRestoring) {
		t.Errorf("raw is %v, and spawning gave %v", restored.Entity(raw.ID()).State(), spawning)
	}
}

func TestSystemComponents(t *testing.T) {
	w := probeWorld(t, nil, serverType.With(probe{Setting: 1}), scoreType.With(probe{Setting: 2}))
	serverType.Get(w.System(serverType)).Count, scoreType.Get(w.System(scoreType)).Count = 10, 20
	e := spawnProbe(t, w, "e")
	data := save(t, w)
	server, score := serverType.With(probe{Setting: 3}), scoreType.With(probe{Setting: 4})

	for name, c := range map[string]struct {
		running []entity.Component
		journal string
		setting int
	}{
		"none running": {nil, "Server init*, Score init*, Server on(1,10)*, Score on(2,20)*", 1},
		"the application's goes on": {
			[]entity.Component{server, score}, "Score off, Score init*, Score on(2,20)*", 3,
		},
		"a new one takes an id": {
			[]entity.Component{poolType.New(), server},
			"Server off, Pool off, Pool init, Server init*, Score init*, Pool on(0,-1), Server on(3,10)*, Score on(2,20)*", 3,
		},
	} {
		t.Run(name, func(t *testing.T) {
			restored := restore(t, data, probeWorld(t, nil, c.running...))
			expectJournal(t, restored, c.journal+", e init*, e on(1,-1)*")
			got := restored.System(serverType)
			if p := serverType.Get(got); p.Setting != c.setting || p.Count != 10 || got.ID() != w.System(serverType).ID() {
				t.Errorf("the server is %v, with %+v", got.ID(), p)
			}
			if restored.Len() != 1 || restored.Entity(e.ID()).Name() != "e" {
				t.Error("the entity is lost")
			}
		})
	}

	other := entity.NewWorld(entity.Options{Registry: w.Registry(), Main: w.Handle()})
	if _, err := tryRestore(data, other); !errors.Is(err, snapshot.ErrLoss) || other.Len() != 0 {
		t.Errorf("got %v and %d entities", err, other.Len())
	}
	problems, err := tryRestore(data, other, snapshot.AllowLoss())
	must(t, errors.Join(err, other.Close()))
	expectProblems(t, problems, "missing_type Server")
}

func TestTimersAcrossARestore(t *testing.T) {
	arm := func(names ...string) func(entity.Context) error {
		return func(ctx entity.Context) error {
			for _, name := range names {
				tick.After(ctx, name, time.Duration(len(name))*time.Second, func() { say(ctx, name) })
			}
			return nil
		}
	}
	w := probeWorld(t, arm("due", "later", "forgotten"), serverType.New())
	spawnProbe(t, w, "e")
	must(t, tick.Step(w, 4*time.Second))

	restored := probeWorld(t, arm("due", "later", "new"), serverType.New())
	outside, _ := restored.NewContext()
	tick.After(outside, "outside", 2*time.Second, func() { say(outside, "outside") })
	problems, err := tryRestore(save(t, w), restored, snapshot.AllowLoss())
	must(t, err)
	expectProblems(t, problems, `lost_timer "forgotten" of entity "Server" (2 in all)`)
	*journal.Get(restored) = nil
	for _, want := range []string{"Server later, e later", "[0.0] outside", "Server new, e new", ""} {
		must(t, tick.Step(restored, time.Second))
		expectJournal(t, restored, want)
	}
}

func TestConnectionThatIsNotMadeAgainIsReported(t *testing.T) {
	w := probeWorld(t, func(ctx entity.Context) error { return pokeBus.Connect(ctx, nil) })
	spawnProbe(t, w, "e")
	problems, err := tryRestore(save(t, w), probeWorld(t, nil))
	must(t, err)
	expectProblems(t, problems, `changed_bus 1 handlers on the bus "Poke", and now have 0`)
}

func TestComponentThatFailsStopsTheWorld(t *testing.T) {
	w, refusal := probeWorld(t, nil), errors.New("no")
	spawnProbe(t, w, "e")
	target := probeWorld(t, func(entity.Context) error { return refusal })
	if _, err := tryRestore(save(t, w), target); !errors.Is(err, refusal) || !errors.Is(target.Handle().Err(), refusal) {
		t.Fatalf("got %v", err)
	}
	if _, err := snapshot.Take(target); !errors.Is(err, refusal) {
		t.Fatalf("a failed world was saved: %v", err)
	}
}

func TestTakeRunsTheWaitingJobsOnceAndRefusesToLeaveAnyOut(t *testing.T) {
	w := probeWorld(t, nil)
	must(t, w.Handle().Post(func(*entity.World) {
		must(t, w.Handle().Post(func(*entity.World) { spawnProbe(t, w, "late") }))
	}))
	_, err := snapshot.Take(w)
	if incomplete, _ := errors.AsType[*snapshot.IncompleteError](err); !errors.Is(err, snapshot.ErrJobsWaiting) || incomplete.Partial == nil || w.Len() != 0 {
		t.Fatalf("got %v, and %d entities", err, w.Len())
	}
	if restored := restore(t, save(t, w), probeWorld(t, nil)); restored.Len() != 1 {
		t.Fatal("the job is lost")
	}

	must(t, w.Handle().Post(func(*entity.World) { _, err = snapshot.Take(w) }))
	must(t, w.Handle().Post(func(*entity.World) {}))
	if must(t, tick.Step(w, 0)); !errors.Is(err, snapshot.ErrJobsWaiting) {
		t.Fatalf("with a job behind it, got %v", err)
	}
}

func TestTakeRefusesAComponentThatARestoreWouldNotFind(t *testing.T) {
	twin := entity.DefineData(struct{ Other int }{}, entity.Descriptor{Name: "Twin", UUID: uuid(20)})
	for _, stranger := range []entity.Type{luggageType, twin} {
		w := probeWorld(t, nil)
		e, err := w.Spawn("", stranger.New())
		must(t, err)
		if _, err := snapshot.Take(w); !errors.Is(err, snapshot.ErrUnregistered) || !strings.Contains(err.Error(), stranger.Name()) {
			t.Errorf("got %v", err)
		}
		e.Destroy()
		restore(t, save(t, w), probeWorld(t, nil))
	}
}

func TestAWorldCanBeSavedAfterATypeMadeAtRunTimeHasGone(t *testing.T) {
	dynamic := entity.DefineDynamic(reflect.ValueOf(luggage{}), entity.Descriptor{Name: "Dynamic", UUID: uuid(30)}, entity.Behavior{})
	w := probeWorld(t, nil)
	must(t, w.Registry().Register("Library", dynamic))
	e, err := w.Create("changed", dynamic.New(), probeType.New())
	must(t, err)
	for _, c := range e.Components() {
		if c.Type == dynamic {
			must(t, e.Remove(c.ID))
		}
	}
	w.Registry().Unregister(dynamic)
	restored := probeWorld(t, nil)
	if _, err := tryRestore(save(t, w), restored); err != nil || restored.Count(probeType) != 1 {
		t.Fatalf("the entity is lost: %v", err)
	}
}

func TestARunningSystemComponentGetsTheTimersThatWereSaved(t *testing.T) {
	var server entity.Context
	start := func() *entity.World {
		return probeWorld(t, func(ctx entity.Context) error {
			server = ctx
			tick.Resume(ctx, "close", func() { say(ctx, "close") })
			tick.After(ctx, "greet", 2*time.Second, func() { say(ctx, "greet") })
			return nil
		}, serverType.New())
	}
	w := start()
	tick.After(server, "close", 3*time.Second, func() {})
	must(t, tick.Step(w, time.Second))
	data := save(t, w)

	w = start()
	must(t, tick.Step(w, time.Minute)) // its greeting has fired
	tick.After(server, "since", time.Second, func() { say(server, "since") })
	*journal.Get(w) = nil
	restore(t, data, w)
	for _, want := range []string{"Server greet", "Server close", ""} {
		must(t, tick.Step(w, time.Second))
		expectJournal(t, w, want)
	}
}

func TestTakeWorksInAJobButNotInATick(t *testing.T) {
	w := probeWorld(t, nil)
	doomed := spawnProbe(t, w, "doomed")
	spawnProbe(t, w, "a")
	var data []byte
	var taking, restoring error
	ctx, _ := w.NewContext()
	must(t, tick.Bus.Connect(ctx, tick.Func(func(tick.Time) {
		_, taking = snapshot.Take(w)
		_, restoring = tryRestore(data, w)
	})))
	must(t, w.Handle().Post(func(*entity.World) {
		doomed.Destroy() // its row is not free until the flush
		data = save(t, w)
	}))
	if must(t, tick.Step(w, 0)); taking == nil || restoring == nil {
		t.Fatalf("in a tick, got %v and %v", taking, restoring)
	}

	restored := probeWorld(t, nil)
	query := entity.NewQuery1(restored, probeType)
	spawnProbe(t, restored, "replaced")
	if query.Len() != 1 {
		t.Fatal("the query is empty")
	}
	restore(t, data, restored)
	spawnProbe(t, restored, "b")
	restored.Flush()
	spawnProbe(t, restored, "c")
	var names []string
	for row := range query.All() {
		names = append(names, row.Entity().Name())
	}
	if !slices.Equal(names, []string{"c", "a", "b"}) {
		t.Fatalf("a query from before the restore visits %v", names)
	}
}
