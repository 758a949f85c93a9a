package app

import (
	"cmp"
	"context"
	"errors"
	"runtime/pprof"
	"slices"
	"time"
)

var errRunning = errors.New("the application is already running; do this before or after Run")

// An activeRun is a call of Run, which worlds started meanwhile join.
type activeRun struct {
	ctx  context.Context
	pace Pace
}

// Run ticks the main world on this goroutine, and each world from
// [App.StartWorld] on one of its own. It goes on until ctx ends, the main world
// is asked to stop, or every world has done the frames asked for.
//
// It returns with every world between two frames, so that the caller can take a
// [App.Snapshot], run again, or call [App.Stop]. The error is the main world's
// failure, if it has one.
func (a *App) Run(ctx context.Context, p Pace) error {
	if a.active != nil {
		return errRunning
	}
	p = cmp.Or(p, a.config.Pace)
	if err := p.Check(); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer a.watchForHangs()()

	a.active = &activeRun{ctx, p}
	for _, h := range a.others {
		a.launch(h)
	}
	a.main.run(ctx, p)
	a.active = nil
	for _, h := range slices.Clone(a.others) {
		a.await(h, cancel)
	}
	a.forgetClosed()
	return a.Handle().Err()
}

// Tick runs one frame of length dt, a system tick and then a tick: first in the
// main world, and then in each world from [App.StartWorld]. It returns the main
// world's failure, if it has one.
func (a *App) Tick(dt time.Duration) error { return a.tick(dt, 0) }

func (a *App) tick(dt, budget time.Duration) error {
	if a.active != nil {
		return errRunning
	}
	if err := a.main.frame(dt, budget); err != nil {
		return err
	}
	for i := 0; i < len(a.others); i++ { //nolint:intrange // a frame may change the list
		if h := a.others[i]; h.started && !h.busy() {
			if !h.stopping() {
				_ = h.frame(dt, budget) // closing it logs the failure
			}
			if h.stopping() {
				h.close()
			}
		}
	}
	a.forgetClosed()
	return nil
}

// launch gives a started world a goroutine for the rest of the run, if there is one.
func (a *App) launch(h *hosted) {
	if a.active == nil || !h.started {
		return
	}
	run, earlier, returned := a.active, h.returned, make(chan struct{})
	h.returned = returned
	go func() {
		defer close(returned)
		if earlier != nil {
			<-earlier // it may have hung in the last run, and yet recover
		}
		h.run(run.ctx, run.pace)
		if h.stopping() {
			h.inTurn(h.close)
		}
	}()
}

// await waits for a world's goroutine, unless that hangs. The main world's queue
// keeps running, because the other may be waiting on it.
func (a *App) await(h *hosted, endRun func()) {
	check := time.NewTicker(a.hangTimeout() / hangChecks)
	defer check.Stop()
	for stopping := a.Handle().Stopping(); h.busy() && !h.hung.Load(); {
		select {
		case <-h.returned:
		case <-check.C:
		case <-stopping:
			endRun()
			stopping = nil
		case <-a.Handle().Posted():
			_ = a.world.Do(a.world.RunQueue) // Run returns the world's failure
		}
	}
}

// run ticks the world until ctx ends, it is asked to stop, or the frames are done.
func (h *hosted) run(ctx context.Context, p Pace) {
	// The label finds this goroutine in a profile, and when the world hangs.
	pprof.Do(ctx, pprof.Labels(worldLabel, h.name), func(ctx context.Context) {
		step := p.step()
		clock := newPacer(step, p.Variable)
		defer clock.timer.Stop()
		for done := 0; p.Frames == 0 || done < p.Frames; done++ {
			dt, budget := step, time.Duration(0)
			if p.Frames == 0 {
				dt, budget = clock.wait(ctx, h.world.Handle()), step
			}
			if ctx.Err() != nil || h.stopping() {
				return
			}
			var err error
			if h.inTurn(func() { err = h.frame(dt, budget) }); err != nil {
				return
			}
		}
	})
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}
