package bench

import (
	"fmt"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"runtime"
	"testing"
	"time"

	"github.com/facet-engine/facet/entity"
)

// population is how many entities a benchmark has, unless it says otherwise.
const population = 100_000

// measure times pass, which does the given count of operations, once it has
// reached a steady state. It returns how many times pass ran in all.
func measure(b *testing.B, operations int, pass func()) (passes int) {
	return measureAfter(b, operations, func() {}, pass)
}

// measureAfter is measure with a step before each pass, which is not timed.
func measureAfter(b *testing.B, operations int, prepare, pass func()) (passes int) {
	const warmUps = 2
	for range warmUps {
		prepare()
		pass()
	}
	runtime.GC()
	b.ReportAllocs()
	fastest, total := time.Duration(math.MaxInt64), time.Duration(0)
	for b.Loop() {
		prepare()
		start := time.Now()
		pass()
		took := time.Since(start)
		fastest, total = min(fastest, took), total+took
	}
	b.ReportMetric(float64(fastest), "fastest-ns/op")
	b.ReportMetric(float64(total)/float64(b.N), "ns/op")
	b.ReportMetric(float64(total)/float64(b.N)/float64(operations), "ns/entity")
	return warmUps + b.N
}

// A receiver is what every bus here carries.
type receiver interface{ Receive(amount int) }

// A tally is a receiver of 16 bytes.
type tally struct{ Calls, Sum int }

func (t *tally) Receive(amount int) { t.Calls++; t.Sum += amount }

func (t *tally) check(tb testing.TB, passes int) {
	if *t != (tally{passes, passes}) {
		tb.Fatalf("a handler has %+v after %d passes", *t, passes)
	}
}

func plainReceivers(n int) ([]tally, []receiver) {
	tallies, receivers := make([]tally, n), make([]receiver, n)
	for i := range tallies {
		receivers[i] = &tallies[i]
	}
	return tallies, receivers
}

// callBaseline is a plain loop of interface calls over a slice.
func callBaseline(b *testing.B) {
	tallies, receivers := plainReceivers(population)
	measureCalls(b, tallies, receivers)
}

func measureCalls(b *testing.B, tallies []tally, receivers []receiver) {
	passes := measure(b, len(receivers), func() {
		for _, r := range receivers {
			r.Receive(1)
		}
	})
	for i := range tallies {
		tallies[i].check(b, passes)
	}
}

// named returns a descriptor whose UUID follows from its name.
func named(name string) entity.Descriptor {
	hash := fnv.New128a()
	hash.Write([]byte(name))
	return entity.Descriptor{Name: name, UUID: fmt.Sprintf("%x", hash.Sum(nil))}
}

func newWorld(tb testing.TB) *entity.World {
	w := entity.NewWorld(entity.Options{})
	tb.Cleanup(func() {
		if err := w.Close(); err != nil {
			tb.Error(err)
		}
	})
	return w
}

func newTemplate(tb testing.TB, components ...entity.Component) *entity.Template {
	template, err := entity.NewTemplate("Subject", components...)
	if err != nil {
		tb.Fatal(err)
	}
	return template
}

// spawn adds n entities, taking the templates in turn.
func spawn(tb testing.TB, w *entity.World, n int, templates ...*entity.Template) []entity.ID {
	ids := make([]entity.ID, n)
	for i := range ids {
		e, err := templates[i%len(templates)].Spawn(w)
		if err != nil {
			tb.Fatal(err)
		}
		ids[i] = e.ID()
	}
	return ids
}

func shuffle[T any](items []T) {
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
}

// liveHeap returns the bytes that are still reachable.
func liveHeap() int64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}
