package entity

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/facet-engine/facet/ebus"
)

// fullQueueRetry is how long a goroutine's result waits for room in the queue.
const fullQueueRetry = time.Millisecond

// Go runs work on a new goroutine, which must not touch the world. Its
// context.Context is cancelled when c ends. The func that work returns, if not
// nil, is run through the world's queue to deliver the result, unless c has
// ended by then. A panic in work stops the world.
//
// Go does nothing if c has ended. [World.Close] waits for the goroutine.
func (c Context) Go(work func(context.Context) (deliver func())) {
	if c.Ended() {
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	stop := c.OnEnd(cancel)
	c.world.revise(c.links())
	handle, name := c.world.handle, c.Entity().Name()
	c.world.goroutines.Go(func() {
		var deliver func()
		if err := Catch(func() { deliver = work(ctx) }); err != nil {
			handle.Stop(onEntity(name, fmt.Errorf("goroutine: %w", err)))
			return
		}
		finish := ebus.Func(func() {
			late := ctx.Err() != nil
			if !late {
				c.world.revise(c.links())
			}
			stop()
			cancel()
			if !late && deliver != nil {
				deliver()
			}
		})
		for ctx.Err() == nil && errors.Is(ebus.Post(handle.queue, finish), ebus.ErrQueueFull) {
			time.Sleep(fullQueueRetry)
		}
	})
}
