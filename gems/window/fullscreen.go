package window

import "github.com/facet-engine/facet/entity"

// FullscreenBus asks the window to fill the display, or to stop. Send to it with
// [SetFullscreen].
var FullscreenBus = entity.NewWorldBus[func(on bool)]("Fullscreen")

// SetFullscreen has the window fill the display, or not. With no window it does nothing.
func SetFullscreen(w *entity.World, on bool) {
	for set := range FullscreenBus.All(w) {
		set(on)
	}
}
