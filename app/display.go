package app

import (
	"context"

	"github.com/facet-engine/facet/entity"
)

// SharedDisplay is where a module offers a [Display], from its
// InitializeDynamicModule. A launcher runs that in place of [App.Run], unless it
// is given --headless or has a loop of its own.
var SharedDisplay = entity.NewShared[Display]("Display")

// A Display shows the main world, and calls [App.Advance] until ctx ends or the
// player closes it. It is called on the process's main goroutine.
type Display func(ctx context.Context, a *App, o DisplayOptions) error

// DisplayOptions is what a launcher asks of a [Display].
type DisplayOptions struct {
	// Pace is the one that [App.Advance] keeps.
	Pace Pace
	// Screenshot, if set, is the PNG file to write the last picture to.
	Screenshot string
	// Reloaded is true if this process has taken over from an earlier version.
	Reloaded bool
}
