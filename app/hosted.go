package app

import (
	"sync/atomic"
	"time"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/snapshot"
	"github.com/facet-engine/facet/tick"
)

// MainWorld is the name of the main world in [App.Worlds] and in snapshots.
const MainWorld = "main"

// A Frame is the real time that one frame of a world took.
type Frame struct {
	Start    time.Time
	Duration time.Duration
	// Overrun is true if, while keeping real time, it took longer than a step.
	Overrun bool
}

// FrameBus is dispatched in a world after each frame that its application runs.
// It is for measuring: real time must not reach a simulation.
var FrameBus = entity.NewWorldBus[func(Frame)]("Frame")

// RestartBus is dispatched in the main world before a host ends the process in
// order to start it again with new code. An error keeps this one running.
var RestartBus = entity.NewWorldBus[func() error]("Restart")

// WorldStatus describes a world as it was after its latest frame.
type WorldStatus struct {
	Name     string
	Handle   *entity.Handle
	Entities int
	Frames   uint64
	Overruns uint64
	// Hung is true while a frame has been running for longer than
	// [Config.HangTimeout].
	Hung bool
}

// Worlds describes the main world, and then the others that are open, oldest
// first. Any goroutine may call it.
func (a *App) Worlds() []WorldStatus {
	var all []WorldStatus
	for _, h := range a.allWorlds() {
		if h == a.main || !isClosed(h.world.Handle().Done()) {
			all = append(all, WorldStatus{
				Name: h.name, Handle: h.world.Handle(), Entities: int(h.entities.Load()),
				Frames: h.frames.Load(), Overruns: h.overruns.Load(), Hung: h.hung.Load(),
			})
		}
	}
	return all
}

func (a *App) allWorlds() []*hosted {
	a.mu.RLock()
	defer a.mu.RUnlock()
	return append([]*hosted{a.main}, a.others...)
}

// A hosted world is one of an application's.
type hosted struct {
	name      string
	world     *entity.World
	started   bool          // the application ticks it, rather than the caller
	transient bool          // snapshots leave it out
	returned  chan struct{} // closed when its latest goroutine returns
	turn      chan struct{} // full while that goroutine uses the world, or it is held

	saved    *snapshot.Snapshot // its state when it was last saved or restored
	finished bool               // it began to close without having failed

	// Other goroutines read these.
	entities         atomic.Int64
	frames, overruns atomic.Uint64
	workingSince     atomic.Int64 // by monotonicNow; zero between frames
	hung             atomic.Bool
}

func newHosted(name string, w *entity.World) *hosted {
	return &hosted{name: name, world: w, turn: make(chan struct{}, 1)}
}

// busy reports whether a goroutine of its own has the world.
func (h *hosted) busy() bool     { return h.returned != nil && !isClosed(h.returned) }
func (h *hosted) stopping() bool { return isClosed(h.world.Handle().Stopping()) }

// atRest reports whether it is a started world that could run another frame now.
func (h *hosted) atRest() bool { return h.started && !h.busy() && !h.stopping() }

// failed reports whether an error cut the world's play short. It must not be busy.
func (h *hosted) failed() bool { return !h.finished && h.world.Handle().Err() != nil }

// frame runs one frame, which is an overrun if it exceeds a budget above zero.
func (h *hosted) frame(dt, budget time.Duration) error {
	w, start := h.world, h.beginWork()
	defer h.endWork()
	if err := tick.SystemStep(w); err != nil {
		return err
	}
	if err := tick.Step(w, dt); err != nil {
		return err
	}
	f := Frame{Start: start, Duration: time.Since(start)}
	if f.Overrun = budget > 0 && f.Duration > budget; f.Overrun {
		h.overruns.Add(1)
	}
	h.frames.Add(1)
	h.entities.Store(int64(w.Len()))
	if FrameBus.Len(w) == 0 {
		return nil
	}
	return w.Do(func() {
		for handler := range FrameBus.All(w) {
			handler(f)
		}
	})
}

// close ends a world other than the main one. Its failure is its own, so it is
// only logged; the handle keeps it.
func (h *hosted) close() {
	if isClosed(h.world.Handle().Done()) {
		return
	}
	h.finished = h.world.Handle().Err() == nil
	h.beginWork()
	defer h.endWork()
	if err := h.world.Close(); err != nil && h.started {
		h.world.Logger().Error("the world failed", "error", err)
	}
}
