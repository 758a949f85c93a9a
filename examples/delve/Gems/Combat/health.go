package combat

import (
	"time"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/multiplayer"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/tick"
)

// HealthService is what [Health] provides.
const HealthService entity.Service = "HealthService"

var (
	// HurtBus tells an entity that it has been hurt, and from where.
	HurtBus = entity.NewBus[func(from geom.Vec3)]("Hurt")
	// DiedBus tells an entity that it is about to be despawned. A handler that heals it saves it.
	DiedBus = entity.NewBus[func()]("Died")
)

// Health is how many hits an entity can take.
type Health struct {
	Max       int           `net:"all" min:"1"`
	PerPlayer int           `doc:"Added to Max for each player but the first" min:"0"`
	Grace     time.Duration `doc:"Seconds after a hit in which no hazard hurts it" min:"0"`

	Current   int           `facet:"state" net:"all"`
	SafeUntil time.Duration `facet:"state"`

	self entity.Entity
}

// HealthType is the component type of [Health].
var HealthType = entity.Define(Health{Max: 1, Grace: 250 * time.Millisecond}, entity.Descriptor{
	UUID: "{2B412652-AD77-4118-85A0-5CC4C11B3DC4}", Category: "Combat",
	Description: "Takes hits, and dies of them",
	Provides:    []entity.Service{HealthService}, Incompatible: []entity.Service{HealthService},
})

// Init starts at full health.
func (h *Health) Init(ctx entity.Context) error {
	h.Max += h.PerPlayer * max(len(multiplayer.Players(ctx.World()))-1, 0)
	h.self, h.Current = ctx.Entity(), h.Max
	return nil
}

// Activate has nothing to start.
func (*Health) Activate(entity.Context) error { return nil }

// Heal gives back points, up to the maximum.
func (h *Health) Heal(points int) { h.Current = min(h.Current+points, h.Max) }

// Protect keeps harm away for at least this long.
func (h *Health) Protect(d time.Duration) {
	h.SafeUntil = max(h.SafeUntil, tick.Now(h.self.World()).Elapsed+d)
}

// Hurt is [Health.Wound], unless the entity is protected.
func (h *Health) Hurt(points int, from geom.Vec3) {
	if tick.Now(h.self.World()).Elapsed >= h.SafeUntil {
		h.Wound(points, from)
	}
}

// Wound takes points away. A client only tells of the hit, so that it is heard at once.
func (h *Health) Wound(points int, from geom.Vec3) {
	w := h.self.World()
	for hurt := range HurtBus.At(w, h.self.ID()) {
		hurt(from)
	}
	if multiplayer.IsClient(w) {
		return
	}
	h.Protect(h.Grace)
	if h.Current = max(h.Current-points, 0); h.Current == 0 {
		die(h.self)
	}
}

func die(e entity.Entity) {
	for died := range DiedBus.At(e.World(), e.ID()) {
		died()
	}
	if h := HealthType.Get(e); h == nil || h.Current == 0 {
		prefab.Despawn(e)
	}
}
