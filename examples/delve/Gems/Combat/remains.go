package combat

import (
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/window"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/property"
	"github.com/facet-engine/facet/transform"
)

// Remains is what an entity leaves when it dies.
type Remains struct {
	Always []prefab.Ref `doc:"All of these are spawned"`
	OneOf  []prefab.Ref `doc:"One of these is spawned, at random; an empty one is nothing"`
	Sound  property.Asset
}

// RemainsType is the component type of [Remains].
var RemainsType = entity.Define(Remains{}, entity.Descriptor{
	UUID: "{C66BDAB5-1925-4360-A166-718CB09D8077}", Category: "Combat",
	Description: "Leaves loot, smoke or smaller monsters when it dies",
	Requires:    []entity.Service{transform.Service},
})

// Activate waits for the entity's death.
func (r *Remains) Activate(ctx entity.Context) error {
	return DiedBus.Connect(ctx, func() {
		window.Play(ctx, r.Sound, 1)
		for _, ref := range r.Always {
			drop(ctx, ref)
		}
		if len(r.OneOf) > 0 {
			drop(ctx, r.OneOf[ctx.World().Rand().IntN(len(r.OneOf))])
		}
	})
}

func drop(ctx entity.Context, ref prefab.Ref) {
	random := ctx.World().Rand()
	scatter := geom.V3(random.Float64()-0.5, random.Float64()-0.5, 0).Scale(0.4)
	spawn(ctx, ref, prefab.At(transform.Position(ctx.Entity()).Add(scatter)))
}

// spawn stops the game if a prefab is broken, rather than play on without a key.
func spawn(ctx entity.Context, ref prefab.Ref, place prefab.Option) {
	if ref == "" {
		return
	}
	if _, err := ref.Spawn(ctx.World(), place); err != nil {
		ctx.World().Handle().Stop(err)
	}
}
