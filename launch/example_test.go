package launch_test

import (
	"context"
	"time"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/launch"
)

// This is the whole of a main that owns its loop. It exits the process, so it is
// compiled here and not run.
func ExampleMainLoop() {
	launch.MainLoop(func(ctx context.Context, a *app.App) error {
		display := time.NewTicker(app.DefaultStep) // a window library would wait for the display
		defer display.Stop()
		for last := time.Now(); ctx.Err() == nil; {
			now := <-display.C
			if _, err := a.Advance(now.Sub(last)); err != nil {
				return err
			}
			last = now // and draw the world here
		}
		return nil
	})
}
