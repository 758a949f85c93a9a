package combat

import (
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/collision"
	"github.com/facet-engine/facet/gems/input"
	"github.com/facet-engine/facet/gems/window"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/property"
	"github.com/facet-engine/facet/transform"
)

const flinchTime = 0.2 // seconds

// Flinch makes a hit felt: the entity cries out, turns red and is thrown back.
type Flinch struct {
	Knockback float64 `doc:"How far a hit throws it" min:"0"`
	Sound     property.Asset

	Away geom.Vec3 `facet:"state" net:"owner,predict"`
	Left float64   `facet:"state" net:"owner,predict"` // seconds

	ctx entity.Context
}

// FlinchType is the component type of [Flinch].
var FlinchType = entity.Define(Flinch{Knockback: 1.2}, entity.Descriptor{
	UUID: "{F4B51259-ADD0-4A0A-B25F-7C38DF894CCD}", Category: "Combat",
	Description: "Flashes and is thrown back when it is hurt",
	Requires:    []entity.Service{HealthService, window.SpriteService},
})

// Activate waits for hits.
func (f *Flinch) Activate(ctx entity.Context) error {
	f.ctx = ctx
	return HurtBus.Connect(ctx, f.hurt)
}

func (f *Flinch) hurt(from geom.Vec3) {
	f.Away, f.Left = transform.Position(f.ctx.Entity()).Sub(from).Normalize(), flinchTime
	window.Play(f.ctx, f.Sound, 1)
}

// ProcessInput throws the entity. It reads no input, but a hero's client must predict
// all that moves the hero, or be corrected in every frame of the throw.
func (f *Flinch) ProcessInput(_ input.Frame, dt float64) {
	if f.Left <= 0 {
		return
	}
	collision.Move(f.ctx.Entity(), f.Away.Scale(f.Knockback*dt/flinchTime))
	sprite := window.SpriteType.Get(f.ctx.Entity())
	sprite.Tint = geom.RGB(1, 0.25, 0.25)
	if f.Left -= dt; f.Left <= 0 {
		sprite.Tint = geom.RGB(1, 1, 1)
	}
}
