package hero

import (
	"time"

	"github.com/facet-engine/facet/entity"
	combat "github.com/facet-engine/facet/examples/delve/Gems/Combat"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/tick"
)

// SwingBus tells a hero of each swing of the sword, and its direction.
var SwingBus = entity.NewBus[func(aim geom.Vec3)]("Swing")

// A Sword swings the way that the hero faces, for as long as Attack is held.
type Sword struct {
	combat.Volley
	Rest time.Duration `doc:"Seconds from one swing to the next" min:"0"`

	NextSwing time.Duration `facet:"state"`

	ctx entity.Context
}

// SwordType is the component type of [Sword].
var SwordType = entity.Define(Sword{Rest: 350 * time.Millisecond}, entity.Descriptor{
	UUID: "{6B9C62B4-F0ED-4C5C-B9C7-264E88F12CDB}", Category: "Hero",
	Description: "Swings as the controls say",
	Requires:    []entity.Service{ControlsService, legsService},
})

// Activate draws the sword.
func (s *Sword) Activate(ctx entity.Context) error {
	s.ctx = ctx
	return tick.Bus.Connect(ctx, s)
}

// OnTick implements [tick.Handler].
func (s *Sword) OnTick(t tick.Time) {
	self := s.ctx.Entity()
	if !ControlsType.Get(self).Attack || t.Elapsed < s.NextSwing {
		return
	}
	s.NextSwing = t.Elapsed + s.Rest
	aim := LegsType.Get(self).Facing
	s.Fire(s.ctx, aim)
	for swung := range SwingBus.At(self.World(), self.ID()) {
		swung(aim)
	}
}
