package hero

import (
	"time"

	"github.com/facet-engine/facet/entity"
	combat "github.com/facet-engine/facet/examples/delve/Gems/Combat"
	"github.com/facet-engine/facet/gems/multiplayer"
	"github.com/facet-engine/facet/gems/tag"
	"github.com/facet-engine/facet/gems/window"
	"github.com/facet-engine/facet/property"
	"github.com/facet-engine/facet/tick"
	"github.com/facet-engine/facet/transform"
)

// Respawn wakes a fallen hero at the level's entrance, with half the gold. The
// level goes on as it was, so one player's fall does not end another's game.
type Respawn struct {
	At    string `doc:"The tag of the entity to wake at"`
	Sound property.Asset

	Falls  int           `facet:"state" net:"all"`
	FellAt time.Duration `facet:"state" net:"owner"`
}

// RespawnType is the component type of [Respawn].
var RespawnType = entity.Define(Respawn{At: "Entrance"}, entity.Descriptor{
	UUID: "{8A74CB26-AB9B-40DF-AB97-93A8E661BE58}", Category: "Hero",
	Description: "Wakes at the entrance instead of dying",
	Requires:    []entity.Service{combat.HealthService, PurseService},
})

// Activate waits for the hero to fall.
func (r *Respawn) Activate(ctx entity.Context) error {
	return combat.DiedBus.Connect(ctx, func() {
		w, health := ctx.World(), combat.HealthType.Get(ctx.Entity())
		health.Heal(health.Max)
		PurseType.Get(ctx.Entity()).Gold /= 2
		r.Falls, r.FellAt = r.Falls+1, tick.Now(w).Elapsed
		window.Play(ctx, r.Sound, 1)
		if entrance, ok := tag.First(w, r.At); ok {
			for body := range transform.Bus.At(w, ctx.ID()) {
				body.SetPosition(transform.Position(entrance))
			}
			multiplayer.Teleport(ctx.Entity())
		}
	})
}
