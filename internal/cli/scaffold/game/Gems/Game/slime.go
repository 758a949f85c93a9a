package game

import (
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/collision"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/tick"
	"github.com/facet-engine/facet/transform"
)

// walls is the collision layer of Wall.prefab. The hero is on another.
const walls collision.Layer = 0

// Slime goes to and fro between walls, and catches the hero who enters its entity's trigger.
type Slime struct {
	Velocity geom.Vec3 `doc:"Cells a second"`

	self entity.Entity
}

// SlimeType is the component type of [Slime].
var SlimeType = entity.Define(Slime{Velocity: geom.V3(2.5, 0, 0)}, entity.Descriptor{
	UUID:        "{17D9B6C4-F05E-4832-9A7C-3E82A5F1D460}",
	Category:    "Game",
	Description: "Patrols between walls, and catches the hero",
	Requires:    []entity.Service{transform.Service},
})

// Activate starts the patrol.
func (s *Slime) Activate(ctx entity.Context) error {
	s.self = ctx.Entity()
	if err := collision.EnterBus.Connect(ctx, catch); err != nil {
		return err
	}
	return tick.Bus.Connect(ctx, s)
}

// OnTick turns round at a wall, and moves on.
func (s *Slime) OnTick(t tick.Time) {
	here := transform.Position(s.self)
	ahead := here.Add(s.Velocity.Normalize().Scale(0.5))
	if _, blocked := collision.Raycast(s.self.World(), here, ahead, collision.Filter{Layers: collision.Layers(walls)}); blocked {
		s.Velocity = s.Velocity.Scale(-1)
	}
	transform.Move(s.self, s.Velocity.Scale(t.Delta))
}

func catch(e collision.Event) {
	if hero := HeroType.Get(e.Visitor); hero != nil && !hero.Won() {
		hero.Caught = true
	}
}
