package monsters

import (
	"math"

	"github.com/facet-engine/facet/entity"
	combat "github.com/facet-engine/facet/examples/delve/Gems/Combat"
	hero "github.com/facet-engine/facet/examples/delve/Gems/Hero"
	"github.com/facet-engine/facet/gems/collision"
	"github.com/facet-engine/facet/gems/tag"
	"github.com/facet-engine/facet/gems/window"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/tick"
	"github.com/facet-engine/facet/transform"
)

const hunterService entity.Service = "HunterService"

// A Hunter goes for the nearest hero that it can see.
type Hunter struct {
	Sight    float64 `min:"0"`
	Speed    float64 `min:"0"`
	Distance float64 `doc:"How far from the hero it likes to be" min:"0"`
	Weave    float64 `doc:"How much it swerves from side to side" min:"0"`

	// Aim points at that hero, and is zero while it sees none.
	Aim geom.Vec3 `facet:"state"`
	// Busy is set by a component that has taken over the monster's feet.
	Busy bool `facet:"state"`
	// Phase keeps its swerves out of step with its neighbours'.
	Phase float64 `facet:"state"`

	self entity.Entity
}

// HunterType is the component type of [Hunter].
var HunterType = entity.Define(Hunter{Sight: 7, Speed: 2}, entity.Descriptor{
	UUID: "{AA4564EC-F393-4F22-B19B-CA0F7C7D6A05}", Category: "Monsters",
	Description: "Goes for the nearest hero in sight",
	Provides:    []entity.Service{hunterService}, Incompatible: []entity.Service{hunterService},
	Requires: []entity.Service{window.SpriteService},
})

// Init picks the phase.
func (h *Hunter) Init(ctx entity.Context) error {
	h.Phase = 2 * math.Pi * ctx.World().Rand().Float64()
	return nil
}

// Activate starts the hunt.
func (h *Hunter) Activate(ctx entity.Context) error {
	h.self = ctx.Entity()
	return tick.Bus.WithOrder(tick.OrderGame).Connect(ctx, h)
}

// Hunting reports whether it sees a hero.
func (h *Hunter) Hunting() bool { return h.Aim != geom.Vec3{} }

// OnTick implements [tick.Handler].
func (h *Hunter) OnTick(t tick.Time) {
	gap := h.look()
	if h.Aim = gap.Normalize(); !h.Hunting() || h.Busy {
		return
	}
	forward := h.Aim.Scale(min(max(2*(gap.Len()-h.Distance), -1), 1))
	swerve := h.Weave * math.Sin(3*t.Elapsed.Seconds()+h.Phase)
	sideways := geom.V3(-h.Aim.Y, h.Aim.X, 0).Scale(swerve)
	collision.Move(h.self, forward.Add(sideways).Limit(1).Scale(h.Speed*t.Delta))
	window.SpriteType.Get(h.self).FlipX = h.Aim.X < 0
}

// look returns the way to the nearest hero in sight, or zero.
func (h *Hunter) look() (nearest geom.Vec3) {
	sight := h.Sight
	for prey := range tag.Find(h.self.World(), hero.Tag) {
		gap := transform.Position(prey).Sub(transform.Position(h.self))
		if gap.Len() < sight && collision.Sees(h.self, prey, collision.Layers(combat.Walls)) {
			nearest, sight = gap, gap.Len()
		}
	}
	return nearest
}
