package tick

import (
	"time"

	"github.com/facet-engine/facet/entity"
)

// After calls f once, in the first tick that reaches the given delay from now.
// A negative delay counts as zero.
//
// A timer belongs to ctx and ends with it. Its name tells it from the context's
// other timers: setting a name again replaces the earlier timer. If ctx has
// ended, nothing is set.
//
// A snapshot holds each timer's deadline but cannot hold f. While one is being
// restored, After and [Every] give f to the saved timer of that name, so the
// same line in Activate serves both cases: the timer keeps its deadline, or
// stays off if it had fired or been cancelled. For a timer that is set outside
// Init and Activate, see [Resume].
func After(ctx entity.Context, name string, delay time.Duration, f func()) {
	set(ctx, name, delay, false, f)
}

// Every is [After], again and again. It fires at most once a tick. When it
// fires late the next wait is shorter by as much, down to zero, so it keeps
// its rate but never builds up a backlog.
func Every(ctx entity.Context, name string, interval time.Duration, f func()) {
	set(ctx, name, interval, true, f)
}

// Resume gives f to the timer of that name in the snapshot being restored. At
// any other time, or if the timer was not set, it starts nothing. Call it from
// Activate for each timer that the component sets later on.
func Resume(ctx entity.Context, name string, f func()) {
	if ctx.Ended() {
		return
	}
	if t := tickers.Get(ctx.World()); t.clock.resume(ctx, name, f) {
		t.schedule(ctx)
	}
}

// ResumeAll is [Resume] for each of ctx's saved timers, whatever its name. It
// suits a component whose timers all call one func.
func ResumeAll(ctx entity.Context, f func(name string)) {
	if owner, saved := ctx.Owner(); saved && !ctx.Ended() {
		for _, name := range tickers.Get(ctx.World()).clock.awaited[owner] {
			Resume(ctx, name, func() { f(name) })
		}
	}
}

// Cancel stops ctx's timer of that name, if it is set. A timer's own callback
// may cancel it.
func Cancel(ctx entity.Context, name string) {
	if ctx.World() != nil {
		tickers.Get(ctx.World()).clock.cancel(ctx, name)
	}
}

// Remaining returns the time until ctx's timer of that name is due, if it is set.
func Remaining(ctx entity.Context, name string) (left time.Duration, ok bool) {
	if ctx.Ended() {
		return 0, false
	}
	return tickers.Get(ctx.World()).clock.remaining(ctx, name)
}

// Timers returns the name of each timer that is set in w, oldest first, for tools.
func Timers(w *entity.World) (names []string) {
	for _, t := range tickers.Get(w).clock.inOrder() {
		if t.Serial != 0 {
			names = append(names, t.name)
		}
	}
	return names
}

func set(ctx entity.Context, name string, delay time.Duration, repeats bool, f func()) {
	if ctx.Ended() {
		return
	}
	t := tickers.Get(ctx.World())
	if !t.clock.resume(ctx, name, f) {
		t.clock.set(ctx, name, delay, repeats, f)
	}
	t.schedule(ctx)
}

// schedule puts the timers on the bus when the first is set.
func (t *ticker) schedule(ctx entity.Context) {
	if !t.hadTimers {
		_, saved := ctx.Owner()
		t.connect(saved)
	}
}

// connect does so again for the first saved timer, so that the timers' place among
// the handlers follows from saved state alone.
func (t *ticker) connect(saved bool) {
	if t.unschedule != nil {
		if t.hadTimers || !saved {
			return
		}
		t.unschedule()
	}
	var ctx entity.Context
	ctx, t.unschedule = t.world.NewContext()
	t.hadTimers = saved
	_ = Bus.WithOrder(OrderAttachment).Connect(ctx, scheduler{t}) // fails only once the world has closed
}

// A scheduler is the handler that fires the timers.
type scheduler struct{ *ticker }

func (s scheduler) OnTick(Time) {
	s.clock.fire(func(ctx entity.Context, f func()) {
		if s.following {
			if _, saved := ctx.Owner(); saved {
				return
			}
		}
		if o := s.observer; o != nil {
			component, _ := ctx.Component()
			defer o.report(component.Type, time.Now())
		}
		if err := ctx.Guard("a timer", f); err != nil {
			panic(err) // ends the tick, as a handler's panic does, with no check on the normal path
		}
	})
}
