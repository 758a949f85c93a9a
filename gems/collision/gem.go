// Package collision is the Collision Gem. It answers where things touch; nothing
// falls, bounces or stacks by itself.
//
//   - To give an entity a form: [Solid], [Trigger], [Collider], [Character].
//   - To hear of what comes and goes: [EnterBus], [ExitBus], [Inside].
//   - To ask what is where: [Raycast], [Sweep], [Overlap], [Sees].
//   - To walk without passing through walls: [Move], [TryMove].
//
// Every answer follows from the world's state alone, so it is the same after a
// restore or a rewind. Call these only on the world's goroutine.
package collision

import (
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/tick"
	"github.com/facet-engine/facet/transform"
)

// Gem declares the module.
var Gem = gem.Declare("Collision", func() *gem.Module {
	return &gem.Module{
		Buses:            []entity.AnyBus{EnterBus, ExitBus},
		Components:       []entity.Type{ColliderType, CharacterType, scenes},
		SystemComponents: []entity.Type{systemType},
	}
})

var systemType = entity.Define(system{}, entity.Descriptor{
	Name: "CollisionSystem", UUID: "{B4E1A7C2-6D35-4F89-9A10-3C7E52D8F6B1}", Kind: entity.WorldSystem,
	Category: category, Description: "Sends the events of triggers, once a tick",
})

// A system feeds its world's scene with moves and ticks.
type system struct{ scene *scene }

func (s *system) Activate(ctx entity.Context) error {
	s.scene = scenes.Get(ctx.World())
	s.scene.moves = transform.Track(ctx)
	return tick.Bus.WithOrder(tick.OrderPhysics).Connect(ctx, s)
}

func (s *system) Deactivate(entity.Context) { s.scene.moves = nil }

func (s *system) OnTick(tick.Time) { s.scene.step() }
