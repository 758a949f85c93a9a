package app_test

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/tick"
)

func TestAdvanceRunsTheFramesThatAreDue(t *testing.T) {
	for name, c := range map[string]struct {
		pace    app.Pace
		elapsed []time.Duration // in milliseconds
		want    string          // each frame's length, and the last fraction
	}{
		"fixed":              {app.Pace{Rate: 10}, []time.Duration{60, 60, 230}, "[0.1 0.1 0.1] 0.5"},
		"after a stall":      {app.Pace{Rate: 10}, []time.Duration{5000, -1}, "[0.1 0.1] 0.5"},
		"slower than a lag":  {app.Pace{Rate: 1}, []time.Duration{700, 700, 700}, "[1 1] 0.1"},
		"variable":           {app.Pace{Rate: 10, Variable: true}, []time.Duration{60, 60, 230, 900}, "[0.12 0.23 0.25] 0"},
		"a number of frames": {app.Pace{Rate: 4, Frames: 3}, []time.Duration{0, 1000}, "[0.25 0.25 0.25] 0"},
	} {
		synctest.Test(t, func(t *testing.T) {
			var frames []float64
			config := new(journal).config(func(_ entity.Context, now tick.Time) { frames = append(frames, now.Delta) })
			config.Pace = c.pace
			a, fraction := start(t, config), 0.0
			for _, ms := range c.elapsed {
				var err error
				fraction, err = a.Advance(ms * time.Millisecond)
				must(t, err)
			}
			if got := fmt.Sprint(frames, fraction); got != c.want {
				t.Errorf("%s: got %s, want %s", name, got, c.want)
			}
		})
	}
}
