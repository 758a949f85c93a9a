package entity

import (
	"cmp"
	"context"
	"iter"
	"log/slog"
	"math/rand/v2"

	"github.com/facet-engine/facet/ebus"
)

// DefaultQueueLimit is how many jobs can wait in a world's queue, unless
// [Options] says otherwise.
const DefaultQueueLimit = 1 << 16

// Options configure a world. The zero value is a good start.
type Options struct {
	// Seed starts the world's random source.
	Seed uint64
	// Logger is slog's default if nil. Each activation is logged if it has the
	// debug level enabled when the world is made.
	Logger *slog.Logger
	// Registry lets errors name Gems and suggest components. If nil, it is Main's, if any.
	Registry *Registry
	// Main is the application's main world, whose [Shared] values and [System]
	// services this one can use. If nil, this is a main world.
	Main *Handle
	// Editing lets entities hold [Editor] components.
	Editing bool
	// QueueLimit is [DefaultQueueLimit] if zero.
	QueueLimit int
}

// A World holds entities and the handlers of every bus. The same calls in the
// same order give the same ids, call order and state.
//
// A world belongs to one goroutine at a time. Others use its [Handle].
type World struct {
	busStates
	entities
	contexts
	calls

	phase    phase
	systems  []ID       // in activation order
	sections []*section // by UUID
	flushes  int
	removals uint64 // the registry's, at the latest flush

	handle   *Handle
	family   *family
	registry *Registry
	log      *slog.Logger
	source   *rand.PCG
	random   *rand.Rand

	main, editing, verbose bool
}

// A phase is what a world as a whole is doing.
type phase uint8

const (
	running   phase = iota
	parallel        // a query's workers are running
	restoring       // components are being brought back
	clearing        // a restore is destroying what was there
	closing
	closed
)

// calls counts what is under way on the world's goroutine.
type calls struct {
	transitions int
	loops       int // over a query's slices or blocks
	steps       int // of Do
	queueRuns   int
	activating  activation // the innermost

	postponed []ID                  // entities whose transition waits for those to end
	changes   map[ID][]func() error // that wait for their entity's transition
	masks     []*blockMask          // for each loop over blocks
	indexes   []uint32              // left by the last rewind, for their memory
	tasks     []task                // left by the last parallel query, for their memory
}

// An activation is an entity whose components are being activated.
type activation struct {
	id     ID
	stamp  uint32
	record *record
}

// atRest reports whether no code of a component can be running.
func (c *calls) atRest() bool { return c.steps == 0 && c.transitions == 0 && c.loops == 0 }

// NewWorld returns an empty world. Close it when it is done.
func NewWorld(o Options) *World {
	w := &World{
		registry: o.Registry, log: cmp.Or(o.Logger, slog.Default()), source: rand.NewPCG(o.Seed, 0),
		main: o.Main == nil, editing: o.Editing,
	}
	w.store.Init()
	w.links = make([]link, 1)
	w.compositions, w.scopes, w.restarts = map[string]*composition{}, map[owner]*scope{}, map[ID][]restart{}
	w.changes, w.random = map[ID][]func() error{}, rand.New(w.source)
	w.verbose = w.log.Enabled(context.Background(), slog.LevelDebug)
	w.addHolder(&w.cleanups)
	w.handle = &Handle{
		world: w, queue: ebus.NewQueue(cmp.Or(o.QueueLimit, DefaultQueueLimit)),
		stopping: make(chan struct{}), done: make(chan struct{}),
	}
	if w.main {
		w.family = &family{values: map[int]any{}}
	} else {
		w.family, w.registry = o.Main.world.family, cmp.Or(w.registry, o.Main.world.registry)
	}
	return w
}

// Handle returns the handle that other goroutines use.
func (w *World) Handle() *Handle { return w.handle }

// Logger returns the world's logger.
func (w *World) Logger() *slog.Logger { return w.log }

// Registry returns the registry from the world's options.
func (w *World) Registry() *Registry { return w.registry }

// Editing reports whether the world is being edited rather than played. There,
// a panic in an entity's component, in Deactivate or under a guard, is logged
// and does not stop the world, which holds the user's unsaved work.
func (w *World) Editing() bool { return w.editing }

// Rand returns the world's seeded random source. A simulation that uses no
// other repeats exactly.
func (w *World) Rand() *rand.Rand { return w.random }

// Entity returns the entity with the given id, which may not be alive.
func (w *World) Entity(id ID) Entity {
	if w.epoch == 0 {
		return Entity{w, id, 0}
	}
	return w.entityIn(id)
}

func (w *World) entityIn(id ID) Entity {
	if i := id.index(); int(i) < len(w.store.Slots) && i != 0 && w.store.ID(i) == uint64(id) {
		return Entity{w, id, w.records.at(i).epoch}
	}
	return Entity{w, id, w.epoch}
}

// Len returns the number of entities, leaving out system components.
func (w *World) Len() int {
	n := w.count
	for _, id := range w.systems {
		if w.record(id) != nil {
			n--
		}
	}
	return n
}

// Count returns the number of entities that hold a component of type t, in any state.
func (w *World) Count(t Type) int { return w.store.Count(&t.info().stored) }

// Entities yields the entities, in any state, by ascending [ID.Index]. It leaves
// out system components. One created during the loop may or may not be visited.
func (w *World) Entities() iter.Seq[Entity] {
	return func(yield func(Entity) bool) {
		for i := range uint32(len(w.store.Slots) - 1) {
			r := w.records.at(i + 1)
			if w.store.Slots[i+1].Place != 0 && r.state > Destroying && !r.composition.system && !yield(Entity{w, ID(w.store.ID(i + 1)), r.epoch}) {
				return
			}
		}
	}
}

// Do runs f as one step of the world, as a tick does, and then flushes. A
// panic in f stops the world, and is returned as a [*PanicError].
func (w *World) Do(f func()) error {
	err := w.step(f)
	w.Flush()
	return err
}

func (w *World) step(f func()) error {
	w.steps++
	err := w.protect(f)
	w.steps--
	return err
}

// RunQueue runs the jobs that have been posted to the world's handle. Those
// posted meanwhile wait for the next call. Each tick calls it.
func (w *World) RunQueue() {
	w.queueRuns++
	defer func() { w.queueRuns-- }()
	w.handle.queue.Run()
}

// Flush lets the memory of destroyed entities be used again, and forgets
// dispatches that a recovered panic left unfinished. Each tick ends with it, so
// only a program that does not tick need call it.
//
// Inside [World.Do] or a lifecycle method it does nothing. Elsewhere, do not
// call it from within a loop over a bus or a query.
func (w *World) Flush() {
	if !w.atRest() {
		return
	}
	w.depth = 0
	for _, b := range w.buses {
		b.unwind()
	}
	w.store.Reclaim()
	w.flushes++
	// A library defines its types anew each time that it is loaded, so theirs must not pile up.
	if unloaded := w.registry.removalCount() != w.removals; unloaded || w.flushes%sweepInterval == 0 {
		if w.removals = w.registry.removalCount(); w.store.Sweep(unloaded) || unloaded {
			w.forgetCompositions()
		}
	}
}

// sweepInterval is how many flushes pass between two looks for memory to free.
const sweepInterval = 256

// protect runs code whose caller cannot undo its work. A panic stops the world,
// which keeps the error, so a caller may ignore it.
func (w *World) protect(f func()) error {
	depth := w.depth
	err := Catch(f)
	w.depth = depth
	w.fail(err)
	return err
}

// fail stops the world if err is not nil.
func (w *World) fail(err error) {
	if err == nil || w.survives(err) {
		return
	}
	if w.handle.Err() != nil {
		w.log.Error("the world failed again while stopping", "error", err)
	}
	w.handle.Stop(err)
}
