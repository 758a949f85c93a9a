package cabi

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/internal/testenv"
	"github.com/facet-engine/facet/tick"
	"github.com/facet-engine/facet/transform"
)

func TestEntryPointsRunInOrderAndTheLibraryIsUnmapped(t *testing.T) {
	h, library := newHost(t), testenv.Compile(t, "testdata/gem.c")
	handle := h.load(library)
	if !mapped(t, library) {
		t.Error("the loaded library is not among the process's maps")
	}
	h.must(handle.Release())
	h.printed("InitializeDynamicModule; CreateModuleClass; Climate.activate; Climate.deactivate; DestroyModuleClass; UninitializeDynamicModule")
	if mapped(t, library) {
		t.Error("the library is still mapped")
	}
}

func TestAThousandLoadsLeakNothing(t *testing.T) {
	h, library := newHost(t), testenv.Compile(t, "testdata/gem.c")
	placed := entity.NewQuery1(h.world, transform.Type)
	cycle := func(times int) {
		for range times {
			handle := h.load(library)
			mover, _ := h.spawn(h.component("Mover"))
			listener, _ := h.spawn(h.component("Listener"))
			h.step(2)
			if placed.Len() != 2 {
				t.Fatalf("a query finds %d of 2 entities", placed.Len())
			}
			mover.Destroy()
			listener.Destroy()
			h.must(handle.Release())
			h.output.take()
		}
	}
	measure := func() (heap, descriptors, maps, goroutines int) {
		for range 3 { // a pinner takes more than one collection to free
			runtime.GC()
			time.Sleep(10 * time.Millisecond)
		}
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		open, _ := os.ReadDir("/proc/self/fd")
		text, _ := os.ReadFile("/proc/self/maps")
		return int(stats.HeapAlloc), len(open), bytes.Count(text, []byte("\n")), runtime.NumGoroutine()
	}
	cycle(20)
	heap, descriptors, maps, goroutines := measure()
	cycle(1000) // purego would run out of callbacks, too, if each load took some
	heapAfter, descriptorsAfter, mapsAfter, goroutinesAfter := measure()
	t.Logf("heap %+d bytes, descriptors %+d, maps %+d", heapAfter-heap, descriptorsAfter-descriptors, mapsAfter-maps)
	// Go may start a thread or two, which has maps and memory of its own.
	if heapAfter-heap > 32<<10 || descriptorsAfter > descriptors || mapsAfter-maps > 50 || goroutinesAfter > goroutines || mapped(t, library) {
		t.Error("something leaked")
	}
	if log := h.log.take(); log != "" {
		t.Errorf("the host's allocator or a call complained: %.300s", log)
	}
}

func TestASingletonIsOneInTheProcess(t *testing.T) {
	first, second := newHost(t), newHost(t)
	library := testenv.Compile(t, "testdata/gem.c", "-DFLAGS=FACET_SINGLETON")
	handle := first.load(library)
	if _, err := second.Load(library, gem.LoadOptions{}); !errors.Is(err, gem.ErrSingleton) {
		t.Errorf("got %v", err)
	}
	first.must(handle.Release())
	second.load(library)
}

func TestCodeStaysWhileAnotherWorldUsesIt(t *testing.T) {
	h := withGem(t)
	mover := h.component("Mover")
	other := entity.NewWorld(entity.Options{Main: h.world.Handle(), Logger: h.world.Logger()})
	defer other.Close()
	_, err := other.Spawn("Car", mover, transform.Type.New())
	h.must(err)
	mentions(t, h.Unload("fixture"), "1 of its components remain in other worlds")
	mentions(t, tick.Step(other, time.Second), "its library has been unloaded")
	_, err = h.world.Spawn("Car", mover, transform.Type.New())
	mentions(t, err, "its library has been unloaded")
}

func TestARebuiltLibraryRunsItsNewCodeOrSaysWhyNot(t *testing.T) {
	build := func(text string, flags ...string) string {
		return compileText(t, `static FacetStatus start(const FacetContext *ctx) { return facet_print(ctx, "`+text+`\n"); }
			static const FacetModuleClass c = {.initialize = start}; FACET_DECLARE_MODULE_CLASS(c)`, flags...)
	}
	if runtime.GOOS != "linux" {
		t.Skip("skipped: only ELF linkers have -z nodelete")
	}
	h, library := newHost(t), build("old")
	h.must(h.load(library).Release())
	h.must(os.Rename(build("new", "-Wl,-z,nodelete"), library))
	h.must(h.load(library).Release())
	h.printed("old; new")
	h.must(os.Rename(build("newest"), library))
	_, err := h.Load(library, gem.LoadOptions{})
	mentions(t, err, library, "the system still holds the old code; restart")
}

func TestOtherLanguages(t *testing.T) {
	for _, c := range []struct{ source, greeting string }{{"gem.cpp", "hello from C++"}, {"gem.rs", "hello from Rust in frame 1"}} {
		t.Run(c.source, func(t *testing.T) {
			h, library := newHost(t), testenv.Compile(t, filepath.Join("testdata", c.source))
			handle := h.load(library)
			e, _ := h.spawn(h.component("Greeter"))
			h.step(1)
			h.printed(c.greeting)
			if c.source == "gem.cpp" {
				mentions(t, tick.Step(h.world, time.Second), "Greeter (Gem fixture) failed in OnTick: out of patience")
			}
			e.Destroy()
			h.must(handle.Release())
			if mapped(t, library) {
				t.Error("the library is still mapped")
			}
		})
	}
}

// Importing purego at all would make a static executable need the C library.
func TestAMonolithicBuildNeverImportsPurego(t *testing.T) {
	const format = `{{$importer := .ImportPath}}{{range .Deps}}{{if eq . "github.com/ebitengine/purego"}}{{$importer}} {{end}}{{end}}`
	out, err := exec.Command("go", "list", "-f", format, "./...", "../../launch/...", "../../gems/...").Output()
	if err != nil {
		t.Fatal(err)
	}
	got := strings.Fields(strings.ReplaceAll(string(out), "github.com/facet-engine/facet/", ""))
	slices.Sort(got)
	// A window needs the system's libraries anyway.
	want := []string{"gem/cabi", "gems/window/client", "gems/window/editor", "gems/window/internal/sound"}
	if !slices.Equal(got, want) {
		t.Errorf("%v import purego, want %v", got, want)
	}
}
