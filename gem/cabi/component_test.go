package cabi

import (
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/internal/testenv"
	"github.com/facet-engine/facet/snapshot"
	"github.com/facet-engine/facet/tick"
	"github.com/facet-engine/facet/transform"
)

func TestFieldsAreDescribedLikeGoOnes(t *testing.T) {
	c := withGem(t).component("Mover")
	var got []string
	for _, f := range c.Type.Struct().Fields {
		got = append(got, fmt.Sprintf("%s %v %v %t", f.Name, f.Type.Kind, field(c, f.Name), f.State))
	}
	want := []string{
		"Enabled bool true false", "Mode enum 0 false", fmt.Sprint("Velocity vec3 ", geom.Vec3{X: 1}, " false"), "Weights list [1 2 3] false",
		"Lives uint 3 false", "Target entity [0.0] false", "Period duration 2s false", "Ticks int 0 true", "Luck float 0 true",
		"Label string plain false", "Texture asset  false",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
	described, d := c.Type.Struct(), c.Type.Descriptor()
	details := fmt.Sprintln(described.Field("Enabled").Doc, described.Field("Mode").Type.Names, described.Field("Lives").Min, described.Field("Lives").Max, d.Category, d.Version, d.Incompatible)
	if want := "Says \"go\" `now` [Walk Run Vanish] 1 +Inf Tests 3 [MoverService AnchorService]\n"; details != want {
		t.Errorf("got %q, want %q", details, want)
	}
}

func TestAComponentTicksMovesAndKeepsState(t *testing.T) {
	h := withGem(t)
	e, c := h.spawn(h.component("Mover", "Velocity", geom.Vec3{Y: 2}, "Label", "naïve"))
	for range 3 {
		runtime.GC()
		h.step(1)
	}
	if got := transform.Position(e); got != (geom.Vec3{Y: 6}) {
		t.Errorf("it is at %v", got)
	}
	if got := fmt.Sprint(field(c, "Ticks"), " ", field(c, "Label")); got != "3 rang at 2" {
		t.Errorf("its ticks and label are %q", got)
	}
	e.Deactivate()
	h.step(2)
	if field(c, "Ticks").Int() != 3 {
		t.Error("it ticked while inactive")
	}

	// A copy of a running component holds its pointers, which Init must not see.
	twin, _ := h.spawn(c)
	twin.Destroy()
	e.Destroy()
	h.printed("Mover.init naïve; Mover.activate; Mover.deactivate; Mover.init rang at 2; Mover.activate; Mover.deactivate; Mover.destroy; Mover.destroy")
}

func TestASnapshotCarriesStateAndTimersOverAReload(t *testing.T) {
	h, library := newHost(t), testenv.Compile(t, "testdata/gem.c")
	handle := h.load(library)
	e, _ := h.spawn(h.component("Mover"))
	h.step(3)
	saved, err := snapshot.Take(h.world)
	h.must(err)
	report := func() string {
		h.step(1)
		e = h.world.Entity(e.ID()) // the old value stays destroyed
		c := e.Components()[1]
		return fmt.Sprintln(transform.Position(e).X, field(c, "Ticks"), field(c, "Label"), field(c, "Luck"))
	}
	want := report()
	e.Destroy()
	h.must(handle.Release())

	handle = h.load(library)
	problems, err := saved.Restore(h.world)
	h.must(err)
	if got := report(); got != want || !strings.HasPrefix(got, "4 4 rang at 4 ") || len(problems) > 0 {
		t.Errorf("got %q, want %q; the problems are %v", got, want, problems)
	}
	e.Destroy()
	h.must(handle.Release())
	if log := h.log.take(); log != "" {
		t.Errorf("restoring lost a private member: %s", log)
	}
}

type fuel struct{}

func (*fuel) Activate(entity.Context) error { return nil }

func TestServicesSortCAndGoComponentsTogether(t *testing.T) {
	h := withGem(t)
	fuelType := entity.Define(fuel{}, entity.Descriptor{UUID: "{FFFFFFFF-0000-4000-8000-000000000001}", Provides: []entity.Service{"fuelservice"}})
	e, err := h.world.Spawn("Car", h.component("Mover"), fuelType.New(), transform.Type.New())
	h.must(err)
	if last := e.Components()[2].Type.Name(); last != "Mover" {
		t.Errorf("%s activates last", last)
	}
	_, err = h.world.Spawn("Car", h.component("Mover"))
	mentions(t, err, "Mover requires TransformService")

	var systems []string
	for _, s := range h.world.Systems() {
		systems = append(systems, s.Name())
	}
	if !slices.Equal(systems, []string{"Climate", "Score"}) {
		t.Errorf("the system components are %v", systems)
	}
}

func TestAFailedActivationIsUndone(t *testing.T) {
	h := withGem(t)
	_, err := h.world.Spawn("Car", h.component("Mover", "Enabled", false), transform.Type.New())
	mentions(t, err, `entity "Car": Mover (Gem fixture) failed in Activate: it is switched off`)
	h.printed("Mover.init plain; Mover.activate; Mover.destroy")
}

func TestAComponentOutlastsItsOwnRunningCode(t *testing.T) {
	h := withGem(t)
	mover, _ := h.spawn(h.component("Mover", "Mode", 2))
	listener, _ := h.spawn(h.component("Listener"))
	h.output.take()
	h.step(1)
	for handler := range channelBus.At(h.world, "news") {
		handler("die")
	}
	h.printed("Mover.deactivate; Mover.destroy; Channel news: die; Listener.destroy")
	if mover.Alive() || listener.Alive() {
		t.Error("an entity survived")
	}
}

func TestHandlersAnswerGo(t *testing.T) {
	h := withGem(t)
	e, _ := h.spawn(h.component("Listener"))
	price, _ := priceBus.FirstAt(h.world, e.ID())
	if amount, unit, err := price(order{"tea", 4}); amount != 12 || unit != "coins" || err != nil {
		t.Errorf("got %v %v, %v", amount, unit, err)
	}
	_, _, err := price(order{"tea", -1})
	mentions(t, err, "no refunds")
	_, _, err = price(order{"tea", 0})
	mentions(t, err, "result 1: it is a string; make it a float")

	ctx, _ := h.world.NewContext()
	h.must(channelBus.ConnectTo(ctx, "news", func(string) { fmt.Fprintln(&h.output, "Go") }))
	for _, text := range []string{"rain", "leave", "snow"} {
		for handler := range channelBus.At(h.world, "news") {
			handler(text)
		}
	}
	for r := range transform.Bus.At(h.world, e.ID()) {
		r.Move(geom.Vec3{X: 5})
	}
	h.printed("Channel news: rain; Go; Go; Go; OnTransformChanged 5")
}

func TestAHandlerThatCannotReturnItsFailureStopsTheWorld(t *testing.T) {
	for text, want := range map[string]string{"fail": "its handler of bus Channel: it was told to", "again": "nested more than 1024 deep"} {
		h := withGem(t)
		h.spawn(h.component("Listener"))
		for handler := range channelBus.At(h.world, "news") {
			handler(text)
		}
		err := h.world.Handle().Err()
		mentions(t, err, `entity "Thing": Listener (Gem fixture)`, want)
		if _, ok := errors.AsType[*entity.ComponentError](err); !ok {
			t.Errorf("the error is a %T", err)
		}
	}
}

func TestWorldsRunTheSameGemAtOnceAndAlike(t *testing.T) {
	h := withGem(t)
	results := make([][]any, 4)
	var worlds sync.WaitGroup
	for i := range results {
		worlds.Go(func() {
			w := entity.NewWorld(entity.Options{Main: h.world.Handle(), Seed: 7})
			defer w.Close()
			e, err := w.Spawn("Car", h.component("Mover"), transform.Type.New())
			for frame := 0; frame < 200 && err == nil; frame++ {
				err = tick.Step(w, time.Second)
			}
			if err != nil {
				t.Error(err)
				return
			}
			results[i] = []any{transform.Position(e).X, field(e.Components()[1], "Luck").Float()}
		})
	}
	worlds.Wait()
	for _, r := range results {
		if !reflect.DeepEqual(r, results[0]) || r[0] != 200.0 || r[1] == 0.0 {
			t.Fatalf("the worlds ended at %v", results)
		}
	}
}

func BenchmarkTickAndMove(b *testing.B) {
	h := withGem(b)
	h.spawn(h.component("Mover", "Period", time.Hour))
	b.ReportAllocs()
	for b.Loop() {
		h.must(tick.Step(h.world, time.Millisecond))
	}
}
