package tick

import (
	"time"

	"github.com/facet-engine/facet/entity"
)

// AlwaysBus is dispatched by [Step] after [Bus], and also while the world is
// paused, so it suits menus. Its Delta is the length of the step even then.
var AlwaysBus = entity.NewWorldBus[Handler]("AlwaysTick").WithOrder(OrderDefault)

// SetPaused stops w's clock from the next tick on, or starts it again. While it
// is stopped, [Step] fires no timer and leaves out [Bus]. A snapshot keeps the pause.
func SetPaused(w *entity.World, paused bool) { tickers.Get(w).paused = paused }

// Paused reports whether w's clock is stopped.
func Paused(w *entity.World) bool { return tickers.Get(w).paused }

func (t *ticker) dispatchAlways(dt time.Duration) {
	now := Now(t.world)
	now.Delta = dt.Seconds()
	_ = AlwaysBus.Guard(t.world, "OnTick", &t.running, func() { // the world keeps the error
		for t.running = range AlwaysBus.All(t.world) {
			t.running.OnTick(now)
		}
	})
}
