package app

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"runtime/pprof"
	"strings"
	"sync"
	"time"
)

// DefaultHangTimeout is [Config.HangTimeout] where that is zero.
const DefaultHangTimeout = 5 * time.Second

// ErrHung reports a world that is stuck in a frame. Go cannot end its goroutine.
var ErrHung = errors.New("it is stuck in a frame; the log shows where")

const (
	hangChecks = 4 // in each timeout
	worldLabel = "world"
)

// epoch turns the monotonic clock into a number that can be stored atomically.
var epoch = time.Now().Add(-time.Second)

func monotonicNow() int64 { return int64(time.Since(epoch)) }

func (h *hosted) beginWork() time.Time {
	now := time.Now()
	h.workingSince.Store(int64(now.Sub(epoch)))
	return now
}

func (h *hosted) endWork() {
	h.workingSince.Store(0)
	if h.hung.Swap(false) {
		h.world.Logger().Warn("the world is running again")
	}
}

func (a *App) hangTimeout() time.Duration {
	return max(cmp.Or(a.config.HangTimeout, DefaultHangTimeout), time.Millisecond)
}

// watchForHangs reports each frame that takes too long, once, until stop is called.
func (a *App) watchForHangs() (stop func()) {
	done := make(chan struct{})
	var watcher sync.WaitGroup
	watcher.Go(func() {
		check := time.NewTicker(a.hangTimeout() / hangChecks)
		defer check.Stop()
		for {
			select {
			case <-done:
				return
			case <-check.C:
				a.reportHangs()
			}
		}
	})
	return func() {
		close(done)
		watcher.Wait()
	}
}

func (a *App) reportHangs() {
	for _, h := range a.allWorlds() {
		since := h.workingSince.Load()
		stuck := time.Duration(monotonicNow() - since)
		if since == 0 || stuck < a.hangTimeout() || h.hung.Load() {
			continue
		}
		h.world.Logger().Error("the world hangs: a frame has not finished", "after", stuck.Round(time.Millisecond), "stack", stackOf(h.name))
		if h.hung.Store(true); h.workingSince.Load() != since {
			h.hung.Store(false) // it finished meanwhile
		}
	}
}

// stackOf returns the stack of the goroutine that is running the named world.
func stackOf(world string) string {
	if runtime.GOOS == "js" {
		return "" // a hung world would hold the only thread, and the profiler is a large download
	}
	var profile strings.Builder
	_ = pprof.Lookup("goroutine").WriteTo(&profile, 1) // a Builder cannot fail
	label := fmt.Sprintf("%q:%q", worldLabel, world)
	for stack := range strings.SplitSeq(profile.String(), "\n\n") {
		// Goroutines that the world started inherit its label.
		if strings.Contains(stack, label) && strings.Contains(stack, "/app.(*hosted).") {
			_, frames, _ := strings.Cut(stack, "}\n")
			return frames
		}
	}
	return ""
}
