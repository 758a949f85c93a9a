package multiplayer

import (
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/multiplayer/internal/publish"
)

// A Scope says which players are sent an entity. What is hidden hides its descendants too.
type Scope uint8

// The scopes.
const (
	// Near is those within the setting /Multiplayer/InterestRadius, if that is set.
	Near = Scope(publish.Near)
	// Everyone is all, at any distance. It suits a map, music, and what is drawn on the screen.
	Everyone = Scope(publish.Everyone)
	// OwnerOnly is the entity's owner.
	OwnerOnly = Scope(publish.OwnerOnly)
	// Nobody keeps the entity on the server.
	Nobody = Scope(publish.Nobody)
)

// EnumNames names the scopes.
func (Scope) EnumNames() []string { return []string{"Near", "Everyone", "OwnerOnly", "Nobody"} }

// Replication says how an entity is sent. One without it is [Near], with priority 1.
// Both fields may be changed at any time.
type Replication struct {
	Scope    Scope   `doc:"Which players are sent the entity"`
	Priority float64 `doc:"How often it is sent beside others, when not all fit; 0 counts as 1" min:"0" max:"1000"`
}

// ReplicationType is the component type of [Replication].
var ReplicationType = entity.DefineData(Replication{Priority: 1}, entity.Descriptor{
	UUID: "{A57D20C9-1E84-4B3F-96C2-5F8E04B7D1A3}", Category: "Multiplayer",
	Description: "Says which players are sent the entity",
	Provides:    []entity.Service{"ReplicationService"}, Incompatible: []entity.Service{"ReplicationService"},
})

func policyOf(e entity.Entity) func() publish.Policy {
	r := ReplicationType.Get(e)
	if r == nil {
		return nil
	}
	return func() publish.Policy {
		p := publish.Policy{Scope: publish.Scope(min(r.Scope, Nobody)), Priority: r.Priority}
		if !(p.Priority > 0) {
			p.Priority = 1
		}
		return p
	}
}

// InterestBus is the game's own rule of who sees what. For each update a server asks it
// about every entity that a player would be sent, except the player's own. If a handler
// returns false, the entity and its descendants are hidden. It must not change the world.
var InterestBus = entity.NewWorldBus[func(viewer Player, e entity.Entity) bool]("Interest")

// Teleport has clients show an entity's next move as a jump. A move of more than the
// setting /Multiplayer/JumpDistance in one update is shown as one anyway.
func Teleport(e entity.Entity) {
	if n := nodeOf(e.World()); n != nil && n.server != nil {
		n.server.source.Teleport(e)
	}
}

// Rewind calls f with the other entities where the owner of shooter saw them, when giving
// the input that is being run, but no more than a second ago. Their fields tagged rewind
// are put back too, and what f writes to those is lost. Do a hit test in f:
//
//	multiplayer.Rewind(self, func() { hit, ok = collision.Raycast(w, from, to, filter) })
//
// Anywhere but on a server, and for a host's own player, the world is as it was seen already.
func Rewind(shooter entity.Entity, f func()) {
	n, owner := nodeOf(shooter.World()), OwnerOf(shooter)
	if n == nil || n.sessionOf(owner) == nil {
		f()
		return
	}
	n.server.source.Rewind(n.sessionOf(owner).viewMoment(), func(e entity.Entity) bool { return OwnerOf(e) == owner && n.controls.drives(e) }, f)
}
