package app

import (
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
)

// AssetChanged has [gem.AssetBus] dispatched in each world, before its next frame.
// A launcher calls it while files are being edited. Any goroutine may.
func (a *App) AssetChanged(name string) {
	for _, h := range a.allWorlds() {
		// A world that takes no jobs is ending, or is too far behind to be edited.
		_ = entity.PostAll(h.world.Handle(), gem.AssetBus, func(handler func(string), name string) { handler(name) }, name)
	}
}
