package tick

import (
	"time"

	"github.com/facet-engine/facet/entity"
)

// SetFollowing says whether w only shows a game that runs elsewhere, as a client
// shows a server's. While it does, [Step] passes over the handlers of [Bus] and the
// timers of every component that is saved. Those of transient ones go on, as does
// [AlwaysBus].
func SetFollowing(w *entity.World, following bool) { tickers.Get(w).following = following }

// Following reports what [SetFollowing] set.
func Following(w *entity.World) bool { return tickers.Get(w).following }

// Follow sets the clock of a world that is [Following]. The timers keep the time
// that they have left.
func Follow(w *entity.World, elapsed time.Duration, frame uint64) {
	c := &tickers.Get(w).clock
	if by := elapsed - c.now; by != 0 && len(c.waiting) > 0 {
		c.changes++
		for _, t := range c.waiting {
			t.Due = add(elapsed, max(t.Due-c.now, 0))
		}
	}
	c.now, c.frame = elapsed, frame
}

// Replay calls f, which runs again what has run before, such as a player's input
// after a correction. Meanwhile [Replaying] is true.
func Replay(w *entity.World, f func()) {
	t := tickers.Get(w)
	defer func(was bool) { t.replaying = was }(t.replaying)
	t.replaying = true
	f()
}

// Replaying reports whether a [Replay] is under way, in which no sound or effect
// should start, since it has started once.
func Replaying(w *entity.World) bool { return tickers.Get(w).replaying }

// dispatchUnsaved is the tick of a world that is following.
func (t *ticker) dispatchUnsaved(now Time) {
	if t.unsaved == nil {
		t.unsaved = map[any]bool{}
	}
	defer clear(t.unsaved)
	for handler, ctx := range Bus.Owners(t.world) {
		if _, saved := ctx.Owner(); !saved {
			t.unsaved[identity(handler)] = true
		}
	}
	for t.running = range Bus.All(t.world) {
		if t.unsaved[identity(t.running)] {
			t.running.OnTick(now)
		}
	}
}
