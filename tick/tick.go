// Package tick advances a world's time, and calls the components that asked to
// hear of it: on every frame through [Bus], or later through a timer ([After],
// [Every]).
//
// Time here is simulated. It moves only by [Step], so a run repeats exactly.
package tick

import (
	"errors"
	"fmt"
	"time"

	"github.com/facet-engine/facet/entity"
)

// Time is a world's clock during one tick.
type Time struct {
	Delta   float64       // seconds since the tick before
	Elapsed time.Duration // the sum of all steps, this one included
	Frame   uint64        // 1 during the first tick
}

// A Handler is called once a tick.
type Handler interface {
	OnTick(Time)
}

// Func makes a [Handler] of a func.
func Func(f func(Time)) Handler { return &funcHandler{f} }

// A funcHandler is a pointer, unlike a func, so that two can be told apart.
type funcHandler struct{ f func(Time) }

func (h *funcHandler) OnTick(t Time) { h.f(t) }

// A SystemHandler is called once a system tick.
type SystemHandler interface {
	OnSystemTick()
}

// O3DE's tick orders, for Bus.WithOrder. Lower values run first, and any other
// integer is allowed. Timers fire at OrderAttachment.
const (
	OrderFirst         = 0
	OrderPlacement     = 50
	OrderInput         = 75
	OrderGame          = 80
	OrderAnimation     = 100
	OrderPhysicsSystem = 200
	OrderPhysics       = 201
	OrderAttachment    = 500
	OrderPreRender     = 750
	OrderDefault       = 1000
	OrderUI            = 2000
	OrderLast          = 100000
)

var (
	// Bus is dispatched by [Step].
	Bus = entity.NewWorldBus[Handler]("Tick").WithOrder(OrderDefault)

	// SystemBus is dispatched by [SystemStep]. It carries no time, and suits
	// work that goes on while the game is paused.
	SystemBus = entity.NewWorldBus[SystemHandler]("SystemTick")
)

// ErrNested reports a step begun from inside a step of the same world.
var ErrNested = errors.New("the world is already in a tick; step it only from its main loop")

// A ticker is the state of one world's ticks.
type ticker struct {
	world      *entity.World
	clock      clock
	stepping   bool
	paused     bool
	following  bool
	replaying  bool
	unsaved    map[any]bool // the handlers that run while following
	afterStep  []func()
	unschedule func() // takes the timers off the bus; nil until they are on it
	hadTimers  bool   // that are saved
	observer   *observer

	running       Handler
	runningSystem SystemHandler
}

var tickers = entity.DefineSection(entity.Descriptor{Name: "Clock", UUID: "{9D3C1B7E-4A52-4E08-8F6D-0B7C5A21E3D4}"}, func(w *entity.World) *ticker {
	return &ticker{world: w, clock: clock{
		timers: map[key]*timer{}, owners: map[entity.Context]*owner{}, callbacks: map[key]func(){},
		expected: map[savedKey]*savedTimer{}, resumed: map[*savedTimer]bool{},
	}}
})

// Now returns the time of the tick under way, or else of the latest.
func Now(w *entity.World) Time {
	c := &tickers.Get(w).clock
	return Time{Delta: c.delta.Seconds(), Elapsed: c.now, Frame: c.frame}
}

// Step runs one tick: it runs the world's queue, advances time by dt, calls the
// handlers and timers in order, and flushes the world.
//
// A panic ends the tick and stops the world. Step returns the world's failure,
// which is an [*entity.ComponentError] if a component's handler or timer
// panicked. A world that has failed or been closed does not tick.
func Step(w *entity.World, dt time.Duration) error {
	if dt < 0 {
		return fmt.Errorf("a tick cannot last %v; time only moves forward", dt)
	}
	t := tickers.Get(w)
	err := t.step(func() {
		if !t.paused {
			t.clock.advance(dt)
			if Bus.Guard(w, "OnTick", &t.running, t.dispatch) != nil {
				return // the world keeps the error
			}
		}
		if AlwaysBus.Len(w) > 0 {
			t.dispatchAlways(dt)
		}
	})
	if err != nil {
		return err
	}
	return t.finish()
}

// AfterStep calls f once, when the tick under way, or else the next, is over. The
// world is then between frames, so f may restore or rewind it. A world that is
// stopping calls f after its last system tick. A snapshot does not hold f.
func AfterStep(w *entity.World, f func()) {
	t := tickers.Get(w)
	t.afterStep = append(t.afterStep, f)
}

// finish calls the funcs of AfterStep, and returns the world's failure.
func (t *ticker) finish() error {
	handle, due := t.world.Handle(), t.afterStep
	t.afterStep, t.stepping = nil, true
	for _, f := range due {
		if handle.Err() != nil {
			break
		}
		if err := entity.Catch(f); err != nil {
			handle.Stop(err)
		}
		t.world.Flush()
	}
	t.stepping = false
	return handle.Err()
}

// SystemStep runs the world's queue and calls the handlers of [SystemBus]. Time
// stands still. An application calls it before each [Step], and it fails as
// Step does.
func SystemStep(w *entity.World) error {
	t := tickers.Get(w)
	err := t.step(func() {
		_ = SystemBus.Guard(w, "OnSystemTick", &t.runningSystem, func() { // the world keeps the error
			for t.runningSystem = range SystemBus.All(w) {
				t.runningSystem.OnSystemTick()
			}
		})
	})
	select {
	case <-w.Handle().Stopping():
		if err == nil {
			return t.finish()
		}
	default:
	}
	return err
}

func (t *ticker) step(dispatch func()) error {
	if t.stepping {
		return ErrNested
	}
	handle := t.world.Handle()
	if err := handle.Err(); err != nil {
		return err
	}
	select {
	case <-handle.Done():
		return entity.ErrWorldEnded
	default:
	}
	t.stepping = true
	_ = t.world.Do(func() { // the world keeps the error
		if t.world.RunQueue(); handle.Err() == nil {
			dispatch()
		}
	})
	t.stepping = false
	return handle.Err()
}

func (t *ticker) dispatch() {
	now := Now(t.world)
	if t.following {
		t.dispatchUnsaved(now)
		return
	}
	if t.observer != nil {
		t.dispatchObserved(now)
		return
	}
	for handler := range Bus.All(t.world) {
		t.running = handler
		handler.OnTick(now)
	}
}
