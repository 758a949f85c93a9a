package snapshot_test

import (
	"bytes"
	"fmt"
	"log/slog"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/problem"
	"github.com/facet-engine/facet/snapshot"
	"github.com/facet-engine/facet/tick"
	"github.com/facet-engine/facet/transform"
)

// A simulation in which agents do random things to each other, and write all
// that they see in a journal.

var (
	journal = entity.NewLocal(func(*entity.World) *[]string { return new([]string) })

	pokeBus    = entity.NewBus[*agent]("Poke")
	channelBus = entity.NewKeyedBus[string, *agent]("Channel")
)

func note(ctx entity.Context, what ...any) {
	if !ctx.Restoring() {
		lines := journal.Get(ctx.World())
		*lines = append(*lines, fmt.Sprint(tick.Now(ctx.World()).Frame, ctx.ID(), ctx.Entity().Name(), what))
	}
}

func uuid(n int) string { return fmt.Sprintf("{00000000-0000-4000-8000-%012d}", n) }

type director struct {
	Population int
	Spawned    int `facet:"state"`
	ctx        entity.Context
}

type agent struct {
	Order    int
	Channels []string          `facet:"state"`
	Watching entity.ID         `facet:"state"`
	Pokes    map[entity.ID]int `facet:"state"`
	ctx      entity.Context
}

type luggage struct{ Weight float32 }

var (
	directorType = entity.Define(director{Population: 25}, entity.Descriptor{UUID: uuid(1), Kind: entity.WorldSystem})
	agentType    = entity.Define(agent{}, entity.Descriptor{UUID: uuid(2), Requires: []entity.Service{transform.Service}})
	luggageType  = entity.DefineData(luggage{}, entity.Descriptor{UUID: uuid(3)})
)

func (d *director) Activate(ctx entity.Context) error {
	d.ctx = ctx
	tick.Every(ctx, "census", 50*time.Millisecond, d.census)
	return tick.Bus.WithOrder(tick.OrderAttachment).Connect(ctx, d)
}

func (d *director) OnTick(tick.Time) {
	w, random := d.ctx.World(), d.ctx.World().Rand()
	for i := 0; i < 4 && w.Len() < d.Population; i++ {
		d.Spawned++
		components := []entity.Component{
			transform.New(anyEntity(w).ID(), geom.At(geom.V3(random.Float64(), 1, 0))),
			agentType.With(agent{Order: 500 * random.IntN(3)}),
		}
		if random.IntN(3) == 0 {
			components = append(components, luggageType.With(luggage{random.Float32()}))
		}
		e, err := w.Create(fmt.Sprint("agent", d.Spawned%7), components...)
		note(d.ctx, e.ID(), err)
		switch random.IntN(6) {
		case 0:
		case 1:
			note(d.ctx, e.Init() == nil)
		default:
			note(d.ctx, e.Activate() == nil)
		}
	}
}

func (d *director) census() {
	w := d.ctx.World()
	for row := range entity.NewQuery1(w, agentType).All() {
		note(d.ctx, row.ID(), row.Get().Pokes, transform.World(row.Entity()), ids(transform.Tree(row.Entity())))
	}
	for channel, a := range channelBus.All(w) {
		note(d.ctx, channel, a.ctx.ID())
	}
	for id, a := range pokeBus.All(w) {
		note(d.ctx, id, a.ctx.ID())
	}
}

func ids(entities []entity.Entity) (ids []entity.ID) {
	for _, e := range entities {
		ids = append(ids, e.ID())
	}
	return ids
}

func anyEntity(w *entity.World) entity.Entity {
	all := append(slices.Collect(w.Entities()), w.Entity(0))
	return all[w.Rand().IntN(len(all))]
}

func (a *agent) Init(entity.Context) error {
	a.Pokes = map[entity.ID]int{}
	return nil
}

func (a *agent) Activate(ctx entity.Context) error {
	a.ctx = ctx
	tick.After(ctx, "greeting", 40*time.Millisecond, func() { note(ctx, "hello") })
	tick.Resume(ctx, "alarm", a.alarm)
	for _, channel := range a.Channels {
		note(ctx, channelBus.ConnectTo(ctx, channel, a))
	}
	if ctx.World().Entity(a.Watching).Alive() {
		note(ctx, pokeBus.ConnectTo(ctx, a.Watching, a))
	}
	ctx.World().Rand().Uint64() // a restore must undo this draw
	return tick.Bus.WithOrder(a.Order).Connect(ctx, a)
}

func (a *agent) Deactivate(ctx entity.Context) { note(ctx, "deactivated") }

func (a *agent) alarm() { note(a.ctx, "alarm", a.ctx.World().Rand().Uint64()) }

func (a *agent) OnTick(tick.Time) {
	ctx, w := a.ctx, a.ctx.World()
	random, other := w.Rand(), anyEntity(w)
	mover, _ := transform.Bus.FirstAt(w, ctx.ID())
	action := random.IntN(24)
	note(ctx, action)
	switch action {
	case 0:
		other.Destroy()
	case 1:
		other.Deactivate()
	case 2, 3:
		note(ctx, other.Activate() == nil)
	case 4:
		note(ctx, mover.SetParent(other.ID()) == nil)
	case 5:
		note(ctx, mover.SetParentRelative(other.ID()) == nil)
	case 6:
		mover.SetRotation(geom.AxisAngle(geom.V3(1, 2, 3), random.Float64()))
	case 7:
		tick.After(ctx, "alarm", time.Duration(random.IntN(8))*10*time.Millisecond, a.alarm)
	case 8:
		tick.Every(ctx, "alarm", time.Duration(random.IntN(50))*time.Millisecond, a.alarm)
	case 9:
		tick.Cancel(ctx, []string{"alarm", "greeting"}[random.IntN(2)])
	case 10, 11, 12:
		channel := fmt.Sprint("channel", random.IntN(5))
		if i := slices.Index(a.Channels, channel); i >= 0 {
			a.Channels = slices.Delete(a.Channels, i, i+1)
			channelBus.DisconnectFrom(ctx, channel)
		} else {
			a.Channels = append(a.Channels, channel)
			note(ctx, channelBus.ConnectTo(ctx, channel, a))
		}
	case 13, 14, 15:
		pokeBus.Disconnect(ctx)
		a.Watching = other.ID()
		note(ctx, pokeBus.ConnectTo(ctx, other.ID(), a) == nil)
	case 16:
		for watcher := range pokeBus.At(w, other.ID()) {
			watcher.Pokes[ctx.ID()]++
		}
	case 17:
		tick.Bus.Disconnect(ctx)
		note(ctx, tick.Bus.WithOrder(a.Order).Connect(ctx, a))
	case 18:
		other.SetName(fmt.Sprint("renamed", random.IntN(3)))
	case 19:
		other.Deactivate()
		note(ctx, other.Add(luggageType.New()) == nil, other.Activate() == nil)
	case 20:
		note(ctx, luggageType.Remove(other) == nil || luggageType.Add(other, luggage{1}) == nil)
	case 22:
		note(ctx, other.ID() == ctx.ID() || agentType.Remove(other) == nil || agentType.Add(other, agent{}) == nil)
	case 21:
		mover.SetFollowsParent(random.IntN(2) == 0)
	default:
		mover.Move(geom.V3(random.Float64(), 0, 0.1))
	}
}

func newWorld(t testing.TB, seed uint64, types ...entity.Type) *entity.World {
	t.Helper()
	registry := new(entity.Registry)
	must(t, registry.Register("Test", types...))
	w := entity.NewWorld(entity.Options{Seed: seed, Registry: registry, Logger: slog.New(slog.DiscardHandler)})
	t.Cleanup(func() { _ = w.Close() })
	return w
}

func simulationWorld(t testing.TB, seed uint64) *entity.World {
	return newWorld(t, seed, transform.Type, directorType, agentType, luggageType)
}

func simulate(t testing.TB, seed uint64, frames int) *entity.World {
	w := simulationWorld(t, seed)
	must(t, w.StartSystems(directorType.New()))
	run(t, w, frames)
	return w
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// run returns the journal of those frames.
func run(t testing.TB, w *entity.World, frames int) []string {
	t.Helper()
	*journal.Get(w) = nil
	for range frames {
		must(t, tick.Step(w, 16*time.Millisecond))
	}
	return *journal.Get(w)
}

func save(t testing.TB, w *entity.World) []byte {
	t.Helper()
	s, err := snapshot.Take(w)
	must(t, err)
	var file bytes.Buffer
	must(t, snapshot.Write(&file, s))
	return file.Bytes()
}

func tryRestore(data []byte, w *entity.World, options ...snapshot.Option) (problem.List, error) {
	snapshots, err := snapshot.Read(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return snapshots[0].Restore(w, options...)
}

func restore(t testing.TB, data []byte, w *entity.World) *entity.World {
	t.Helper()
	problems, err := tryRestore(data, w)
	must(t, err)
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	return w
}

func TestRestoredSimulationGoesOnAsTheOriginalDoes(t *testing.T) {
	for seed := range uint64(30) {
		original := simulate(t, seed, int(seed)*2)
		data := save(t, original)
		target := simulationWorld(t, 999)
		if seed%2 == 1 {
			target = simulate(t, 999, 20) // whatever it holds is replaced
		}
		restored := restore(t, data, target)
		if !bytes.Equal(save(t, restored), data) {
			t.Fatalf("seed %d: the restored world saves differently", seed)
		}
		if diff := cmp.Diff(run(t, original, 30), run(t, restored, 30)); diff != "" {
			t.Fatalf("seed %d: %s", seed, diff)
		}
		if !bytes.Equal(save(t, restored), save(t, original)) {
			t.Fatalf("seed %d: the worlds ended in different states", seed)
		}
		must(t, original.Close())
		must(t, restored.Close())
		if diff := cmp.Diff(journal.Get(original), journal.Get(restored)); diff != "" {
			t.Fatalf("seed %d, closing: %s", seed, diff)
		}
	}
}

func TestTakingASnapshotDoesNotDisturbTheWorld(t *testing.T) {
	watched := simulate(t, 1, 20)
	save(t, watched)
	if diff := cmp.Diff(run(t, simulate(t, 1, 20), 20), run(t, watched, 20)); diff != "" {
		t.Fatal(diff)
	}
}
