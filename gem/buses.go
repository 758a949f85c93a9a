package gem

import (
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/tick"
	"github.com/facet-engine/facet/transform"
)

// AssetBus tells each world, between frames, that a file of [Host.Assets] has been
// saved, made or removed. It is dispatched under facet run --watch and in the editor,
// for any file but a prefab that has been opened or was not found, by the name that it
// was opened with. The file may well be broken; then keep what it held before.
var AssetBus = entity.NewWorldBus[func(name string)]("AssetChanged")

// offerEngineBuses offers the buses that no module need list, until ctx ends.
func offerEngineBuses(ctx entity.Context) error {
	withdraw, err := ctx.World().Registry().OfferBuses("Facet",
		transform.Bus, transform.NotificationBus, transform.HierarchyBus, tick.Bus, entity.Fallback(tick.AlwaysBus), tick.SystemBus,
		entity.LifecycleBus, entity.WorldLifecycleBus, entity.StateBus)
	if err == nil {
		ctx.OnEnd(withdraw)
	}
	return err
}
