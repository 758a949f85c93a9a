package app

import (
	"cmp"
	"time"
)

// Advance runs the frames that [Config.Pace] makes due, given the real time since
// the last call. A loop that belongs to a window library calls it before it
// draws. It returns how far the time is into the next frame, from 0 to 1, and the
// main world's failure, if it has one.
//
// With [Pace.Frames] the time does not count. Each call then runs frames for
// about as long as a display takes for one, until that many have run.
func (a *App) Advance(elapsed time.Duration) (fraction float64, err error) {
	p := a.config.Pace
	if err := p.Check(); err != nil {
		return 0, err
	}
	step, c := p.step(), &a.advance
	if p.Frames > 0 {
		for began := time.Now(); c.frames < p.Frames && time.Since(began) < DefaultStep && err == nil && !a.main.stopping(); c.frames++ {
			err = a.tick(step, 0)
		}
		return 0, cmp.Or(err, a.Handle().Err())
	}
	elapsed = min(max(elapsed, 0), max(maxLag, step))
	c.owed += elapsed
	c.sinceFrame += elapsed
	for c.owed >= step && err == nil && !a.main.stopping() {
		dt := step
		if p.Variable {
			dt, c.owed = min(c.sinceFrame, max(maxLag, step)), step+c.owed%step
		}
		c.owed, c.sinceFrame = c.owed-step, 0
		err = a.tick(dt, step)
	}
	return min(float64(c.owed)/float64(step), 1), cmp.Or(err, a.Handle().Err())
}

// An advanceClock is what Advance keeps from one call to the next.
type advanceClock struct {
	owed       time.Duration // real time that no frame has been run for
	sinceFrame time.Duration
	frames     int
}
