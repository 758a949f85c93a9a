package hero

import (
	"slices"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/tag"
	"github.com/facet-engine/facet/gems/window"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/property"
)

// CoatService is what a [Coat] provides.
const CoatService entity.Service = "CoatService"

// A Coat tells a hero from the others.
type Coat struct {
	Choices []Look `doc:"A new hero takes the first that nobody wears"`

	Look Look `facet:"state" net:"all"`
}

// A Look is one colour of hero.
type Look struct {
	Name  string `doc:"For a player who has given none"`
	Color geom.Color
	Image property.Asset
}

// CoatType is the component type of [Coat].
var CoatType = entity.Define(Coat{}, entity.Descriptor{
	UUID: "{C3F0A8D1-6B27-4E95-8A4C-1D72E9B05F36}", Category: "Hero",
	Description: "Has a colour and a name of its own",
	Provides:    []entity.Service{CoatService}, Incompatible: []entity.Service{CoatService},
	Requires: []entity.Service{window.SpriteService},
})

// Init dresses the hero.
func (c *Coat) Init(ctx entity.Context) error {
	worn := map[string]bool{}
	for other := range tag.Find(ctx.World(), Tag) {
		if coat := CoatType.Get(other); coat != nil {
			worn[coat.Look.Name] = true
		}
	}
	if i := slices.IndexFunc(c.Choices, func(l Look) bool { return !worn[l.Name] }); i >= 0 {
		c.Look = c.Choices[i]
		window.SpriteType.Get(ctx.Entity()).Image = c.Look.Image
	}
	return nil
}

// Activate has nothing to start.
func (*Coat) Activate(entity.Context) error { return nil }
