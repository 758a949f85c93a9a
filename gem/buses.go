package gem

import (
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/tick"
	"github.com/facet-engine/facet/transform"
)

// offerEngineBuses offers the buses that no module need list, until ctx ends.
func offerEngineBuses(ctx entity.Context) error {
	withdraw, err := ctx.World().Registry().OfferBuses("Facet",
		transform.Bus, transform.NotificationBus, transform.HierarchyBus, tick.Bus, tick.AlwaysBus, tick.SystemBus,
		entity.LifecycleBus, entity.WorldLifecycleBus, entity.StateBus)
	if err == nil {
		ctx.OnEnd(withdraw)
	}
	return err
}
