package combat

import (
	"math"
	"time"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/collision"
	"github.com/facet-engine/facet/gems/window"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/property"
	"github.com/facet-engine/facet/tick"
	"github.com/facet-engine/facet/transform"
)

// A Projectile flies along its own X axis, and dies at a wall or when its time is up.
type Projectile struct {
	Speed    float64       `min:"0"`
	Lifetime time.Duration `min:"0"`

	self entity.Entity
}

// ProjectileType is the component type of [Projectile].
var ProjectileType = entity.Define(Projectile{Lifetime: 3 * time.Second}, entity.Descriptor{
	UUID: "{F48C8219-D24C-4224-8F6C-2989A5D3412B}", Category: "Combat",
	Description: "Flies straight for a while",
	Requires:    []entity.Service{transform.Service},
})

// Activate starts the flight.
func (p *Projectile) Activate(ctx entity.Context) error {
	p.self = ctx.Entity()
	tick.After(ctx, "expire", p.Lifetime, func() { die(p.self) })
	return tick.Bus.Connect(ctx, p)
}

// OnTick implements [tick.Handler].
func (p *Projectile) OnTick(t tick.Time) {
	if p.Speed == 0 {
		return
	}
	pose := transform.World(p.self)
	step := pose.Rotation.Rotate(geom.V3(p.Speed*t.Delta, 0, 0))
	// It looks well ahead, so that what it leaves is not in the wall.
	ahead := pose.Translation.Add(step).Add(step.Normalize().Scale(0.3))
	if _, hit := collision.Raycast(p.self.World(), pose.Translation, ahead, collision.Filter{Layers: collision.Layers(Walls)}); hit {
		die(p.self)
		return
	}
	transform.Move(p.self, step)
}

// A Volley is one or more shots in a fan. It is a property of whatever shoots.
type Volley struct {
	Shot   prefab.Ref
	Count  int     `doc:"0 counts as 1" min:"0" max:"64"`
	Spread float64 `doc:"Degrees between two shots"`
	Reach  float64 `doc:"How far from the shooter they start" min:"0"`
	Sound  property.Asset
}

// Fire shoots from ctx's entity in a direction.
func (v Volley) Fire(ctx entity.Context, aim geom.Vec3) {
	window.Play(ctx, v.Sound, 1)
	count := max(v.Count, 1)
	first := geom.Degrees(math.Atan2(aim.Y, aim.X)) - v.Spread*float64(count-1)/2
	for i := range count {
		pose := geom.At(transform.Position(ctx.Entity()))
		pose.Rotation = geom.FromEulerDegrees(geom.V3(0, 0, first+v.Spread*float64(i)))
		pose.Translation = pose.Point(geom.V3(v.Reach, 0, 0))
		spawn(ctx, v.Shot, prefab.Posed(pose))
	}
}
