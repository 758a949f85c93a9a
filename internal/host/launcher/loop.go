package launcher

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/tick"
)

// runLoop runs the user's loop, and cancels its context when the run should end.
func (l *launch) runLoop(ctx context.Context, cancel func()) (err error) {
	go func() {
		select {
		case <-l.app.Handle().Stopping():
			cancel()
		case <-ctx.Done():
		}
	}()
	owner, end := l.app.World().NewContext()
	defer end()
	left, pace := l.flags.Pace.Frames, paceCheck{flags: l.flags}
	err = tick.AlwaysBus.WithOrder(tick.OrderLast).Connect(owner, tick.Func(func(t tick.Time) {
		if left--; !pace.accepts(t.Delta) || left == 0 {
			cancel()
		}
	}))
	if err != nil {
		return err
	}
	if panicked := entity.Catch(func() { err = l.loop(ctx, l.app) }); panicked != nil {
		l.origin = "" // it may have been changing a world, so the earlier state is kept too
		return panicked
	}
	if err != nil && !errors.Is(err, context.Canceled) {
		return err
	}
	return errors.Join(pace.err, l.app.Handle().Err())
}

// A paceCheck finds a loop whose frames ignore --rate or --variable-step.
type paceCheck struct {
	flags   *Flags
	last    float64
	repeats int
	err     error
}

// accepts takes the length of each frame, in seconds.
func (c *paceCheck) accepts(delta float64) bool {
	if c.repeats++; delta != c.last {
		c.last, c.repeats = delta, 0
	}
	const (
		cure = "call App.Advance in that loop, in place of App.Tick"
		// Real time never repeats this often, unless it is cut to the longest step.
		maxRepeats = 10
		longest    = 0.25
	)
	switch p := c.flags.Pace; {
	case delta == 0 || c.err != nil: // a pause
	case p.Variable && c.repeats >= maxRepeats && delta < longest:
		c.err = fmt.Errorf("--variable-step cannot be kept, because the project's main gives every frame the same length; %s", cure)
	case !p.Variable && c.flags.set.Changed("rate") && math.Abs(delta-1/p.Rate) > time.Microsecond.Seconds():
		c.err = fmt.Errorf("--rate %v cannot be kept, because the project's main makes a frame last %.4g s; %s", p.Rate, delta, cure)
	}
	return c.err == nil
}
