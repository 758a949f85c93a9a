package entity

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"time"
)

// goroutinePatience is how long Close waits for cancelled goroutines.
const goroutinePatience = 5 * time.Second

// Close ends the world. It runs the jobs left in the queue and refuses more,
// destroys the entities, latest activated first, stops the system components
// in reverse, ends all contexts and waits for their goroutines. It returns
// [Handle.Err], and may be called again.
//
// Only the world's owner may call it, between ticks. A component asks for it
// with [Handle.Stop].
func (w *World) Close() error {
	if !w.atRest() || w.queueRuns > 0 {
		return errors.New("a world cannot be closed from inside its own tick, queue or lifecycle; call Handle().Stop")
	}
	if w.phase == closed {
		return w.handle.Err()
	}
	w.handle.Stop(nil)
	w.handle.queue.SetEnabled(false)
	w.Flush()
	for w.Do(w.RunQueue) != nil { // a job that panics must not strand those after it
	}

	w.phase = closing
	w.destroyEntities()
	w.endSystems(slices.Clone(w.systems))
	w.phase = closed
	for _, o := range slices.Backward(slices.Sorted(maps.Keys(w.scopes))) {
		w.endScope(o)
	}
	w.Flush()
	w.awaitGoroutines()
	close(w.handle.done)
	return w.handle.Err()
}

// AcceptJobs makes posting fail with [ErrWorldEnded], or work again. It lets the owner
// save a world that is about to close, with no job accepted after the save.
func (w *World) AcceptJobs(accept bool) { w.handle.queue.SetEnabled(accept && w.phase < closing) }

// destroyEntities destroys them, latest activated first.
func (w *World) destroyEntities() {
	for _, e := range slices.Backward(w.byActivation()) {
		e.Destroy()
	}
}

// byActivation returns the entities, those never activated first.
func (w *World) byActivation() []Entity {
	entities := slices.AppendSeq(make([]Entity, 0, w.count), w.Entities())
	slices.SortFunc(entities, func(a, b Entity) int { return w.compareActivations(a.id.index(), b.id.index()) })
	return entities
}

func (t *entities) compareActivations(i, j uint32) int {
	return cmp.Or(cmp.Compare(t.records.at(i).activation, t.records.at(j).activation), cmp.Compare(i, j))
}

func (w *World) awaitGoroutines() {
	finished := make(chan struct{})
	go func() {
		w.goroutines.Wait()
		close(finished)
	}()
	select {
	case <-finished:
	case <-time.After(goroutinePatience):
		w.log.Warn("a component's goroutine ignores its cancelled context and was left running", "waited", goroutinePatience)
	}
}
