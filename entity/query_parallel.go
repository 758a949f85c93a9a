package entity

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/facet-engine/facet/entity/internal/store"
)

// maxTaskRows is fixed, so that the runs do not depend on the number of cores.
const maxTaskRows = 256

// Deferred collects the changes that one call of a parallel query's work asks
// for. They are made on the world's goroutine when all the work is done: run by
// run in the query's order, and within a run in the order asked. Do not keep it.
type Deferred struct {
	changes []deferredChange
}

// A deferredChange is a func to call, or else an entity to destroy.
type deferredChange struct {
	f  func(*World)
	id ID
}

// Do asks for f to be called. It may do anything to the world.
func (d *Deferred) Do(f func(*World)) { d.changes = append(d.changes, deferredChange{f: f}) }

// Destroy asks for an entity to be destroyed. Unlike a func for [Deferred.Do],
// it needs no allocation.
func (d *Deferred) Destroy(id ID) { d.changes = append(d.changes, deferredChange{id: id}) }

func (d *Deferred) apply(w *World) {
	for _, change := range d.changes {
		if change.f != nil {
			change.f(w)
		} else {
			w.Entity(change.id).Destroy()
		}
	}
}

// A task is one call of a parallel query's work.
type task struct {
	span     span
	later    Deferred
	panicked error
}

func (q *query) parallel(work func(span, *Deferred)) {
	w := q.world
	w.refuseWorkers()
	tasks := q.divide(w.tasks[:0])
	w.tasks = nil // a deferred change may run another parallel query
	defer func() {
		for i := range tasks {
			clear(tasks[i].later.changes)
			tasks[i] = task{later: Deferred{tasks[i].later.changes[:0]}}
		}
		w.tasks = tasks
	}()

	w.runTasks(tasks, work)
	for i := range tasks {
		if err := tasks[i].panicked; err != nil {
			panic(err)
		}
	}
	for i := range tasks {
		tasks[i].later.apply(w)
	}
}

// divide appends a task for each run of the query's entities.
func (q *query) divide(tasks []task) []task {
	var c store.Cursor
	for q.begin(&c); c.NextRun(); {
		for s := c.Span; s.From < c.To; s.From = s.To {
			s.To = min(s.From+maxTaskRows, c.To)
			tasks = slices.Grow(tasks, 1)[:len(tasks)+1]
			tasks[len(tasks)-1].span = span{s}
		}
	}
	return tasks
}

// runTasks hands out the tasks in order until one panics. So the earliest task
// that would panic always runs.
func (w *World) runTasks(tasks []task, work func(span, *Deferred)) {
	var crew struct {
		sync.WaitGroup
		taken atomic.Int64
	}
	count := int64(len(tasks))
	serve := func() {
		for i := crew.taken.Add(1) - 1; i < count; i = crew.taken.Add(1) - 1 {
			t := &tasks[i]
			if t.panicked = Catch(func() { work(t.span, &t.later) }); t.panicked != nil {
				crew.taken.Store(count)
			}
		}
	}
	outer := w.phase
	w.phase = parallel
	defer func() {
		crew.Wait()
		w.phase = outer
	}()
	for range min(runtime.GOMAXPROCS(0), len(tasks)) - 1 {
		crew.Go(serve)
	}
	serve()
}

// refuseWorkers turns what would be a data race into a panic that says what to do.
func (w *World) refuseWorkers() {
	if w.phase == parallel {
		panic("entity: the work of a parallel query cannot change entities, or run a query by slices; leave that to its Deferred")
	}
}
