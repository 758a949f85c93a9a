package tick_test

import (
	"errors"
	"testing"
	"time"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/tick"
)

func TestAPauseStopsTimeButNotAlwaysBus(t *testing.T) {
	w := entity.NewWorld(entity.Options{})
	ctx, _ := w.NewContext()
	var game, menu, fired float64
	tick.Every(ctx, "timer", time.Second, func() { fired++ })
	err := errors.Join(
		tick.Bus.Connect(ctx, tick.Func(func(t tick.Time) { game += t.Delta })),
		tick.AlwaysBus.Connect(ctx, tick.Func(func(t tick.Time) { menu += t.Delta })))
	for _, paused := range []bool{false, true, true, false} {
		tick.SetPaused(w, paused)
		err = errors.Join(err, tick.Step(w, time.Second))
	}
	if now := tick.Now(w); err != nil || game != 2 || fired != 2 || menu != 4 || now.Frame != 2 || now.Elapsed != 2*time.Second {
		t.Errorf("game %v, timer %v, menu %v, clock %+v, error %v", game, fired, menu, now, err)
	}
}

func TestAfterStepMayRewind(t *testing.T) {
	w := entity.NewWorld(entity.Options{})
	ctx, _ := w.NewContext()
	var start entity.Checkpoint
	var rewound, nested error
	err := errors.Join(w.Checkpoint(&start), tick.Bus.Connect(ctx, tick.Func(func(tick.Time) {
		tick.SetPaused(w, true)
		tick.AfterStep(w, func() { rewound, nested = w.Rewind(&start), tick.Step(w, 0) })
	})), tick.Step(w, time.Second))
	if err != nil || rewound != nil || !errors.Is(nested, tick.ErrNested) || tick.Now(w).Frame != 0 || tick.Paused(w) {
		t.Errorf("step: %v; rewind: %v; nested step: %v; clock %+v, paused %v", err, rewound, nested, tick.Now(w), tick.Paused(w))
	}
}
