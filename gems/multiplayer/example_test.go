package multiplayer_test

import (
	"testing"
	"testing/fstest"
	"time"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/collision"
	"github.com/facet-engine/facet/gems/input"
	"github.com/facet-engine/facet/gems/multiplayer"
	"github.com/facet-engine/facet/gems/multiplayer/link"
	"github.com/facet-engine/facet/gemtest"
	"github.com/facet-engine/facet/gemtest/nettest"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/transform"
)

var (
	Move = input.NewAction("Move")
	Fire = input.NewAction("Fire")
)

type Pilot struct {
	Speed  float64 `doc:"Units a second"`
	Health int     `facet:"state" net:"all"`
	Ammo   int     `facet:"state" net:"owner,predict"`

	self  entity.Entity
	heard string
}

var PilotType = entity.Define(Pilot{Speed: 5, Health: 3, Ammo: 10}, entity.Descriptor{UUID: "{7D2E41B8-0C5F-4A93-B6E7-19F3A8C04D52}"})

func (p *Pilot) ProcessInput(in input.Frame, dt float64) {
	transform.Move(p.self, in.Vector(Move).Scale(p.Speed*dt))
	if in.Pressed(Fire) && p.Ammo > 0 {
		p.Ammo--
		p.shoot()
	}
}

func (p *Pilot) shoot() {
	w, from := p.self.World(), transform.Position(p.self)
	if multiplayer.IsClient(w) {
		return // only the server deals damage
	}
	var hit collision.Hit
	multiplayer.Rewind(p.self, func() {
		hit, _ = collision.Raycast(w, from, from.Add(geom.V3(100, 0, 0)), collision.Filter{Except: p.self.ID()})
	})
	if victim := PilotType.Get(hit.Entity); victim != nil {
		victim.Health--
	}
}

var (
	Say  = multiplayer.NewRPC[string]("Say", multiplayer.OwnerToAuthority)
	Said = multiplayer.NewRPC[string]("Said", multiplayer.AuthorityToClients)
)

func (p *Pilot) Activate(ctx entity.Context) error {
	p.self = ctx.Entity()
	if err := Said.Connect(ctx, func(text string) { p.heard = text }); err != nil {
		return err
	}
	return Say.Connect(ctx, func(text string) {
		if err := Said.Send(p.self, text); err != nil {
			ctx.Logger().Warn("not passed on", "error", err)
		}
	})
}

var Gem = gem.Declare("Pilots", func() *gem.Module { return &gem.Module{Components: []entity.Type{PilotType}} })

var project = fstest.MapFS{
	"input.json": rangeFiles["input.json"],
	"Pilot.prefab": {Data: []byte(`{"ContainerEntity": {"Name": "Pilot", "Components": [
		{"$type": "TransformComponent"}, {"$type": "Pilot"}, {"$type": "Collider"}]}}`)},
	"Levels/Sky.prefab": {Data: []byte(`{"Entities": {"Start": {"Components": [
		{"$type": "TransformComponent"}, {"$type": "PlayerStart", "Prefab": "Pilot.prefab"}]}}}`)},
}

func TestTwoPilots(t *testing.T) {
	m := nettest.Options{
		Game:    gemtest.Options{Assets: project, Level: "Sky"},
		Clients: 2,
		Line:    link.Conditions{Delay: 150 * time.Millisecond, Jitter: 30 * time.Millisecond, Loss: 0.05},
	}.New(t, collision.Gem, Gem)
	ann, bob := m.Clients[0], m.Clients[1]

	Move.Steer(bob.World(), 1, 0)
	m.Step(60)
	Move.Release(bob.World())
	Fire.Tap(ann.World())
	m.Step(60)

	m.CheckInSync()
	if health := PilotType.Get(bob.Avatar()).Health; health != 2 {
		t.Errorf("Bob has %d points of health, want 2", health)
	}

	noError(t, Say.Send(ann.Avatar(), "Sorry"))
	m.Step(60)
	if heard := PilotType.Get(bob.Copy(ann.Avatar())).heard; heard != "Sorry" {
		t.Errorf("Bob heard %q", heard)
	}
}
