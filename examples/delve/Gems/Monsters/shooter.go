package monsters

import (
	"github.com/facet-engine/facet/entity"
	combat "github.com/facet-engine/facet/examples/delve/Gems/Combat"
	"github.com/facet-engine/facet/gems/window"
	"github.com/facet-engine/facet/tick"
)

// warning is how long a monster shows that it is about to attack, in seconds.
const warning = 0.5

// A Shooter fires its volleys in turn at the hero that it hunts.
type Shooter struct {
	Volleys []combat.Volley
	Every   float64 `doc:"Seconds between two volleys" min:"0"`

	Aimed float64 `facet:"state"` // seconds
	Fired int     `facet:"state"`

	ctx entity.Context
}

// ShooterType is the component type of [Shooter].
var ShooterType = entity.Define(Shooter{Every: 1.6}, entity.Descriptor{
	UUID: "{C06DAB32-172A-4040-BA63-2A35EA979E48}", Category: "Monsters",
	Description: "Shoots at the hero that it hunts",
	Requires:    []entity.Service{hunterService},
})

// Activate starts to take aim.
func (s *Shooter) Activate(ctx entity.Context) error {
	s.ctx = ctx
	return tick.Bus.Connect(ctx, s)
}

// OnTick implements [tick.Handler].
func (s *Shooter) OnTick(t tick.Time) {
	hunter, sprite := HunterType.Get(s.ctx.Entity()), window.SpriteType.Get(s.ctx.Entity())
	if !hunter.Hunting() || len(s.Volleys) == 0 {
		sprite.Play("Walk")
		return
	}
	switch s.Aimed += t.Delta; {
	case s.Aimed >= s.Every:
		s.Volleys[s.Fired%len(s.Volleys)].Fire(s.ctx, hunter.Aim)
		s.Aimed, s.Fired = 0, s.Fired+1
		sprite.Play("Walk")
	case s.Aimed >= s.Every-warning:
		sprite.Play("Warn")
	}
}
