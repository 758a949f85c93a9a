package cabi

import (
	"bytes"
	"log/slog"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/internal/testenv"
	"github.com/facet-engine/facet/settings"
	"github.com/facet-engine/facet/tick"
	"github.com/facet-engine/facet/transform"
)

type order struct {
	Item  string
	Count int8
}

type calculator interface {
	Sum(numbers ...float32) float64
	Split(text string) (words []string, count uint)
	Twice(map[string]int) map[string]int
	Lookup(*int)
	Explode()
}

type abacus struct{}

func (abacus) Sum(numbers ...float32) (sum float64) {
	for _, n := range numbers {
		sum += float64(n)
	}
	return sum
}
func (abacus) Split(text string) ([]string, uint) {
	return strings.Fields(text), uint(len(strings.Fields(text)))
}
func (abacus) Twice(counts map[string]int) map[string]int {
	for key := range counts {
		counts[key] *= 2
	}
	return counts
}
func (abacus) Lookup(*int) {}
func (abacus) Explode()    { panic("bang") }

var (
	priceBus      = entity.NewBus[func(order) (float64, string, error)]("Price")
	channelBus    = entity.NewKeyedBus[string, func(string)]("Channel")
	reaperBus     = entity.NewWorldBus[func(entity.Entity)]("Reaper")
	calculatorBus = entity.NewWorldBus[calculator]("Calculator")
	oracleBus     = entity.NewWorldBus[func(any) any]("Oracle")
)

// A transcript takes text from any goroutine.
type transcript struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (s *transcript) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.Write(p)
}

// take returns the lines since it was last called, joined by "; ".
func (s *transcript) take() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.text.Reset()
	return strings.ReplaceAll(strings.TrimSpace(s.text.String()), "\n", "; ")
}

// A host is an application with the tests' buses.
type host struct {
	testing.TB
	*gem.Manager
	world       *entity.World
	settings    settings.Registry
	output, log transcript
}

func newHost(t testing.TB) *host {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("skipped: the fixtures are compiled with the flags of a Unix compiler")
	}
	h := &host{TB: t}
	h.world = entity.NewWorld(entity.Options{Registry: new(entity.Registry), Logger: slog.New(slog.NewTextHandler(&h.log, nil))})
	var err error
	h.Manager, err = gem.NewManager(h.world, gem.Options{
		Loaders: []gem.Loader{Loader{}},
		Host:    gem.Host{Project: "Tests", Kind: gem.Server, Output: &h.output, Settings: &h.settings},
	})
	h.must(err)
	t.Cleanup(func() { _ = h.Close() }) // some tests stop the world on purpose
	h.must(h.Add(gem.Declare("Buses", func() *gem.Module {
		return &gem.Module{Components: []entity.Type{transform.Type}, Buses: []entity.AnyBus{priceBus, channelBus, reaperBus, calculatorBus, oracleBus}}
	}).Source()))
	h.load("Buses")
	ctx, _ := h.world.NewContext()
	h.must(calculatorBus.Connect(ctx, abacus{}))
	h.must(oracleBus.Connect(ctx, func(which any) any { return map[any]any{int64(0): []any{new(int)}, int64(1): "a\x00b"}[which] }))
	h.must(reaperBus.Connect(ctx, entity.Entity.Destroy))
	return h
}

// withGem returns a host that has loaded testdata/gem.c.
func withGem(t testing.TB) *host {
	t.Helper()
	h := newHost(t)
	h.load(testenv.Compile(t, "testdata/gem.c"))
	h.output.take()
	return h
}

func (h *host) must(err error) {
	h.Helper()
	if err != nil {
		h.Fatal(err)
	}
}

func (h *host) load(name string) *gem.Handle {
	h.Helper()
	handle, err := h.Load(name, gem.LoadOptions{})
	h.must(err)
	return handle
}

// component returns one of a registered type, with fields set from pairs of a name and a value.
func (h *host) component(name string, fields ...any) entity.Component {
	c := h.world.Registry().ByName(name).New()
	for i := 0; i < len(fields); i += 2 {
		f := field(c, fields[i].(string))
		f.Set(reflect.ValueOf(fields[i+1]).Convert(f.Type()))
	}
	return c
}

func field(c entity.Component, name string) reflect.Value {
	return reflect.ValueOf(c.Value).Elem().FieldByIndex(c.Type.Struct().Field(name).Index)
}

// spawn returns an entity with a transform and c, and the live form of c.
func (h *host) spawn(c entity.Component) (entity.Entity, entity.Component) {
	h.Helper()
	e, err := h.world.Spawn("Thing", c, transform.Type.New())
	h.must(err)
	all := e.Components()
	return e, all[len(all)-1]
}

func (h *host) step(frames int) {
	h.Helper()
	for range frames {
		h.must(tick.Step(h.world, time.Second))
	}
}

func (h *host) printed(want string) {
	h.Helper()
	if got := h.output.take(); got != want {
		h.Errorf("the Gem printed\n%s\nwant\n%s", got, want)
	}
}

func mentions(t testing.TB, err error, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v; want it to mention %q", err, want)
		}
	}
}

// compileText builds a library from C that follows the usual includes.
func compileText(t testing.TB, text string, flags ...string) string {
	t.Helper()
	source := filepath.Join(t.TempDir(), "gem.c")
	text = "#include <pthread.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\n#include \"facet.h\"\n" + text + "\n"
	if err := os.WriteFile(source, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return testenv.Compile(t, source, append(flags, "-pthread", "-Wno-unused", "-Wno-pedantic")...)
}

func mapped(t testing.TB, library string) bool {
	t.Helper()
	maps, err := os.ReadFile("/proc/self/maps")
	if err != nil {
		t.Skip("skipped: this system has no /proc/self/maps")
	}
	return bytes.Contains(maps, []byte(library))
}
