package loot

import (
	"time"

	"github.com/facet-engine/facet/entity"
	combat "github.com/facet-engine/facet/examples/delve/Gems/Combat"
	hero "github.com/facet-engine/facet/examples/delve/Gems/Hero"
	"github.com/facet-engine/facet/gems/collision"
	"github.com/facet-engine/facet/gems/input"
	"github.com/facet-engine/facet/gems/window"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/tick"
)

// A Boon is the part that [Haste], [Ward] and [Flame] share. Each is a component
// that a pickup adds to a hero, and that removes itself when its time is up.
type Boon struct {
	Until time.Duration `facet:"state" net:"all"`
}

// Left returns the time that it still lasts.
func (b *Boon) Left(w *entity.World) time.Duration { return b.Until - tick.Now(w).Elapsed }

func (b *Boon) expire(ctx entity.Context, remove func(entity.Entity) error) {
	tick.After(ctx, "expire", b.Left(ctx.World()), func() {
		if err := remove(ctx.Entity()); err != nil {
			ctx.World().Handle().Stop(err)
		}
	})
}

// Haste makes a hero faster.
type Haste struct {
	Boon

	self entity.Entity
}

// HasteType is the component type of [Haste].
var HasteType = entity.Define(Haste{}, entity.Descriptor{
	UUID: "{56FCCF4C-E6E3-4651-ADE4-8E82DAB8EBE1}", Category: "Loot",
	Description: "Runs faster, for a while",
	Requires:    []entity.Service{hero.LegsService},
})

// Activate starts its time.
func (h *Haste) Activate(ctx entity.Context) error {
	h.self = ctx.Entity()
	h.expire(ctx, HasteType.Remove)
	return nil
}

// ProcessInput adds to each of the hero's steps.
func (h *Haste) ProcessInput(in input.Frame, dt float64) {
	const extraSpeed = 2.5
	collision.Move(h.self, in.Vector(hero.Move).Scale(extraSpeed*dt))
}

// Ward keeps a hero from all harm.
type Ward struct{ Boon }

// WardType is the component type of [Ward].
var WardType = entity.Define(Ward{}, entity.Descriptor{
	UUID: "{84FC38B1-606F-406B-ADB6-7958046824AE}", Category: "Loot",
	Description: "Takes no harm, for a while",
	Requires:    []entity.Service{combat.HealthService},
})

// Activate protects the hero, and shows it with a bubble.
func (w *Ward) Activate(ctx entity.Context) error {
	w.expire(ctx, WardType.Remove)
	combat.HealthType.Get(ctx.Entity()).Protect(w.Left(ctx.World()))
	return window.DrawBus.Connect(ctx, func(c *window.Canvas) {
		c.Layer = 3
		c.Circle(c.Position(ctx.Entity()), 0.7, geom.Color{R: 0.4, G: 0.8, B: 1, A: 0.3})
	})
}

// Flame makes a hero's sword throw fire.
type Flame struct {
	Boon
	Shot combat.Volley
}

// FlameType is the component type of [Flame].
var FlameType = entity.Define(Flame{}, entity.Descriptor{
	UUID: "{4BDD6854-FDB1-4245-9EAF-4077FA0D76F2}", Category: "Loot",
	Description: "Shoots with each swing, for a while",
})

// Activate listens for swings.
func (f *Flame) Activate(ctx entity.Context) error {
	f.expire(ctx, FlameType.Remove)
	return hero.SwingBus.Connect(ctx, func(aim geom.Vec3) { f.Shot.Fire(ctx, aim) })
}
