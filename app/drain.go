package app

import (
	"errors"
	"time"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/snapshot"
)

// How long jobs may keep posting more before they count as never ending.
const (
	maxDrainRounds = 100_000
	maxDrainTime   = time.Second
)

// FinalSnapshot is [App.Snapshot] for an application that is about to stop. The
// jobs in the worlds' queues are bound to run, so it runs them first, and those
// that they post. A job that posts itself for ever does not prevent the save.
// From then on the worlds refuse jobs, whose work would be in no snapshot.
func (a *App) FinalSnapshot() ([]*snapshot.Snapshot, error) {
	all, err := a.snapshot(takeDespiteJobs)
	if errors.Is(err, errRunning) {
		return all, err
	}
	waiting := a.pendingJobs()
	ran := a.drain()
	left := a.pendingJobs()
	for _, w := range a.worldsAtRest() {
		w.AcceptJobs(false)
	}
	if left > 0 && waiting > 0 {
		a.config.Logger.Warn("jobs keep posting more, and a snapshot holds none; post such a job again in Activate", "jobs", left)
		if left >= waiting {
			return all, err // no work has been finished, so the state before the drain is the truer one
		}
	}
	if !ran && a.pendingJobs() == 0 {
		return all, err
	}
	return a.snapshot(takeDespiteJobs)
}

// takeDespiteJobs copies a world after the jobs that are waiting, whatever they post.
func takeDespiteJobs(w *entity.World) (*snapshot.Snapshot, error) {
	s, err := snapshot.Take(w)
	if incomplete, ok := errors.AsType[*snapshot.IncompleteError](err); ok && !errors.Is(err, snapshot.ErrUnregistered) && !errors.Is(err, snapshot.ErrUnsaved) {
		return incomplete.Partial, nil
	}
	return s, err
}

// drain reports whether it ran any job.
func (a *App) drain() (ran bool) {
	began := time.Now()
	for round := 0; round < maxDrainRounds && time.Since(began) < maxDrainTime && a.pendingJobs() > 0; round++ {
		for _, w := range a.worldsAtRest() { // in turn, since they post to each other
			_ = w.Do(w.RunQueue) // the world keeps the error
		}
		ran = true
	}
	return ran
}

func (a *App) pendingJobs() (n int) {
	for _, w := range a.worldsAtRest() {
		n += w.Handle().Pending()
	}
	return n
}

func (a *App) worldsAtRest() (worlds []*entity.World) {
	for _, h := range a.allWorlds() {
		if h.atRest() || h == a.main && a.active == nil && a.Handle().Err() == nil {
			worlds = append(worlds, h.world)
		}
	}
	return worlds
}
