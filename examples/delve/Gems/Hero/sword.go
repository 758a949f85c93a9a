package hero

import (
	"slices"

	"github.com/facet-engine/facet/entity"
	combat "github.com/facet-engine/facet/examples/delve/Gems/Combat"
	"github.com/facet-engine/facet/gems/collision"
	"github.com/facet-engine/facet/gems/input"
	"github.com/facet-engine/facet/gems/multiplayer"
	"github.com/facet-engine/facet/gems/window"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/property"
	"github.com/facet-engine/facet/transform"
)

// SwingBus tells a hero of each swing of the sword, and its direction. It is silent on a client.
var SwingBus = entity.NewBus[func(aim geom.Vec3)]("Swing")

// The frames of a sword's slash, and the seconds that they take.
const slashFrames, slashTime = 3, 0.14

// A Sword swings the way that the hero faces, for as long as Attack is held.
type Sword struct {
	Reach  float64      `doc:"How far ahead of the hero the blow lands" min:"0"`
	Radius float64      `min:"0"`
	Rest   float64      `doc:"Seconds from one swing to the next" min:"0.15"`
	Slash  window.Sheet `doc:"Three frames, of a swing to the right"`
	Sound  property.Asset

	Aim       geom.Vec3 `facet:"state" net:"all,predict" step:"0.01"`
	NextSwing float64   `facet:"state" net:"all,predict"` // in seconds

	ctx entity.Context
}

// SwordType is the component type of [Sword].
var SwordType = entity.Define(Sword{Reach: 0.6, Radius: 0.8, Rest: 0.35}, entity.Descriptor{
	UUID: "{6B9C62B4-F0ED-4C5C-B9C7-264E88F12CDB}", Category: "Hero",
	Description: "Swings as its player says",
	Requires:    []entity.Service{LegsService},
})

// Activate shows the swings.
func (s *Sword) Activate(ctx entity.Context) error {
	s.ctx = ctx
	return window.DrawBus.Connect(ctx, s.draw)
}

// ProcessInput swings, at the monsters as the player saw them.
func (s *Sword) ProcessInput(in input.Frame, dt float64) {
	if s.NextSwing = max(s.NextSwing-dt, 0); s.NextSwing > 0 || !in.Down(Attack) {
		return
	}
	w, self := s.ctx.World(), s.ctx.Entity()
	s.NextSwing, s.Aim = s.Rest, LegsType.Get(self).Facing
	window.Play(s.ctx, s.Sound, 1)

	from, monsters := transform.Position(self), collision.Filter{Layers: collision.Layers(combat.Monsters)}
	var hits []collision.Hit
	multiplayer.Rewind(self, func() {
		hits = slices.Collect(collision.Overlap(w, collision.Sphere(s.Radius), geom.At(from.Add(s.Aim.Scale(s.Reach))), monsters))
	})
	for _, hit := range hits {
		if health := combat.HealthType.Get(hit.Entity); health != nil {
			health.Wound(1, from) // not Hurt, as two swords that land together both count
		}
	}
	if !multiplayer.IsClient(w) {
		for swung := range SwingBus.At(w, self.ID()) {
			swung(s.Aim)
		}
	}
}

// draw needs only predicted fields, so a player sees their own swing at once.
func (s *Sword) draw(c *window.Canvas) {
	if done := (s.Rest - s.NextSwing) / slashTime; done >= 0 && done < 1 {
		aim, size := geom.V2(s.Aim.X, s.Aim.Y), 2.2*s.Radius
		c.TurnedSprite(c.Position(s.ctx.Entity()).Add(aim.Scale(s.Reach)), aim,
			window.Sprite{Sheet: s.Slash, Frame: int(done * slashFrames), Size: geom.V2(size, size), Layer: 3})
	}
}
