package loot

import (
	"time"

	"github.com/facet-engine/facet/entity"
	combat "github.com/facet-engine/facet/examples/delve/Gems/Combat"
	hero "github.com/facet-engine/facet/examples/delve/Gems/Hero"
	"github.com/facet-engine/facet/gems/collision"
	"github.com/facet-engine/facet/gems/window"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/property"
	"github.com/facet-engine/facet/tick"
)

// A Pickup gives something to the first hero who steps into its trigger.
type Pickup struct {
	Gives  string `enum:"Gold,Key,Heart,Vigour,Haste,Ward,Flame"`
	Amount int    `doc:"How many; for a boon, its seconds" min:"1"`
	Price  int    `doc:"The gold that it costs" min:"0"`
	Sound  property.Asset

	Shot combat.Volley `doc:"What Flame adds to each swing"`
}

// PickupType is the component type of [Pickup].
var PickupType = entity.Define(Pickup{Gives: "Gold", Amount: 1}, entity.Descriptor{
	UUID: "{053C7396-F2BA-4338-8D6F-7847E8197E7F}", Category: "Loot",
	Description: "Gives a hero gold, a key, health or a boon",
	Requires:    []entity.Service{collision.Service},
})

// Activate waits for a hero.
func (p *Pickup) Activate(ctx entity.Context) error {
	return collision.EnterBus.Connect(ctx, func(e collision.Event) {
		if !p.Suits(e.Visitor) {
			return
		}
		if err := p.give(e.Visitor); err != nil {
			ctx.World().Handle().Stop(err)
		}
		window.Play(ctx, p.Sound, 1)
		prefab.Despawn(ctx.Entity())
	})
}

// Suits reports whether an entity would take it. A heart is left for when it is needed.
func (p *Pickup) Suits(e entity.Entity) bool {
	purse, health := hero.PurseType.Get(e), combat.HealthType.Get(e)
	return purse != nil && health != nil && purse.Gold >= p.Price && (p.Gives != "Heart" || health.Current < health.Max)
}

func (p *Pickup) give(e entity.Entity) error {
	purse, health := hero.PurseType.Get(e), combat.HealthType.Get(e)
	purse.Gold -= p.Price
	boon := Boon{Until: tick.Now(e.World()).Elapsed + time.Duration(p.Amount)*time.Second}
	switch p.Gives {
	case "Gold":
		purse.Gold += p.Amount
	case "Key":
		hero.PartyOf(e.World()).Keys += p.Amount
	case "Heart":
		health.Heal(p.Amount)
	case "Vigour":
		health.Max += p.Amount
		health.Heal(health.Max)
	case "Haste":
		return grant(e, HasteType, Haste{Boon: boon})
	case "Ward":
		return grant(e, WardType, Ward{Boon: boon})
	case "Flame":
		return grant(e, FlameType, Flame{Boon: boon, Shot: p.Shot})
	}
	return nil
}

// grant adds a boon, in place of any of its type that the hero has.
func grant[T any](e entity.Entity, t *entity.TypeOf[T], boon T) error {
	if e.Has(t) {
		if err := t.Remove(e); err != nil {
			return err
		}
	}
	return t.Add(e, boon)
}
