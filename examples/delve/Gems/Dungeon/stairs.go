package dungeon

import (
	"github.com/facet-engine/facet/entity"
	hero "github.com/facet-engine/facet/examples/delve/Gems/Hero"
	"github.com/facet-engine/facet/gems/collision"
	"github.com/facet-engine/facet/gems/level"
	"github.com/facet-engine/facet/gems/tag"
	"github.com/facet-engine/facet/gems/window"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/property"
)

// Stairs lead to another level.
type Stairs struct {
	To    prefab.Ref `doc:"The level"`
	Slot  string     `doc:"The slot to save in on arrival, if any"`
	Sound property.Asset
}

// StairsType is the component type of [Stairs].
var StairsType = entity.Define(Stairs{}, entity.Descriptor{
	UUID: "{33796B8C-E057-4281-87E9-FC4183C7921D}", Category: "Dungeon",
	Description: "Takes the heroes to another level",
	Requires:    []entity.Service{collision.Service},
})

// Activate waits for a hero.
func (s *Stairs) Activate(ctx entity.Context) error {
	return collision.EnterBus.Connect(ctx, func(e collision.Event) {
		if !tag.Has(e.Visitor, hero.Tag) {
			return
		}
		window.Play(ctx, s.Sound, 1)
		level.Switch(ctx.World(), string(s.To))
		if s.Slot != "" {
			level.Save(ctx.World(), s.Slot)
		}
	})
}
