package dungeon

import (
	"github.com/facet-engine/facet/entity"
	hero "github.com/facet-engine/facet/examples/delve/Gems/Hero"
	"github.com/facet-engine/facet/gems/collision"
	"github.com/facet-engine/facet/gems/tag"
	"github.com/facet-engine/facet/gems/window"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/property"
)

// A Door goes away when a hero comes and the party has a key. Its entity has a solid
// collider, and a trigger that is a little larger.
type Door struct {
	Opens  property.Asset `doc:"The sound with a key"`
	Locked property.Asset `doc:"The sound without one"`
}

// DoorType is the component type of [Door].
var DoorType = entity.Define(Door{}, entity.Descriptor{
	UUID: "{576757EF-3CE5-48A0-B9C2-E813C4706A94}", Category: "Dungeon",
	Description: "Takes a key to open",
	Requires:    []entity.Service{collision.Service},
})

// Activate waits for a hero.
func (d *Door) Activate(ctx entity.Context) error {
	return collision.EnterBus.Connect(ctx, func(e collision.Event) {
		switch party := hero.PartyOf(ctx.World()); {
		case !tag.Has(e.Visitor, hero.Tag):
		case party.Keys == 0:
			window.Play(ctx, d.Locked, 1)
		default:
			party.Keys--
			window.Play(ctx, d.Opens, 1)
			prefab.Despawn(ctx.Entity())
		}
	})
}
