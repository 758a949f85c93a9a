package multiplayer

import (
	"errors"
	"fmt"
	"slices"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/transform"
)

// A PlayerID names a player in one world, and is the same on every machine. Zero is nobody.
type PlayerID uint32

// localPlayer plays on the machine that has the authority, alone or as a host.
const localPlayer PlayerID = 1

// A Player is someone who takes part in a world.
type Player struct {
	ID PlayerID
	// Name is what the player gave on joining. That of a host's own player is empty.
	Name string
	// Avatar is the entity that the player sees from. It is not alive if there is none,
	// or on a client that cannot see it.
	Avatar entity.Entity
	// Away is set while the player has lost the link, and may still come back.
	Away bool
}

// A PlayerEvent is something that happens to a player.
type PlayerEvent uint8

// The events.
const (
	PlayerJoined   PlayerEvent = iota
	PlayerDropped              // the link is lost, and the place is kept
	PlayerReturned             // after a drop
	PlayerLeft                 // what the player owns is destroyed just after
)

// EnumNames names the events.
func (PlayerEvent) EnumNames() []string { return []string{"Joined", "Dropped", "Returned", "Left"} }

func (e PlayerEvent) String() string { return e.EnumNames()[e] }

// PlayerBus tells of the players, on the server and on each client.
var PlayerBus = entity.NewWorldBus[func(Player, PlayerEvent)]("Player")

// Players returns the players, in the order that they first joined.
func Players(w *entity.World) (players []Player) {
	n := nodeOf(w)
	switch {
	case n == nil:
	case n.client != nil:
		for _, s := range n.client.seats {
			players = append(players, n.client.player(s))
		}
	default:
		for i := range n.roster.Players {
			players = append(players, n.player(&n.roster.Players[i]))
		}
	}
	return players
}

// LocalPlayer returns the player of this machine. A dedicated server has none.
func LocalPlayer(w *entity.World) (Player, bool) {
	players := Players(w)
	if i := slices.IndexFunc(players, func(p Player) bool { return p.ID == nodeOf(w).localID() }); i >= 0 {
		return players[i], true
	}
	return Player{}, false
}

func (n *node) localID() PlayerID {
	switch {
	case n.client != nil:
		return n.client.id
	case n.hasLocalPlayer():
		return localPlayer
	default:
		return 0
	}
}

func (n *node) player(s *seat) Player {
	return Player{ID: s.ID, Name: s.Name, Avatar: n.world.Entity(s.Avatar), Away: n.isAway(s.ID)}
}

func (n *node) isAway(id PlayerID) bool { return id != localPlayer && n.sessionOf(id) == nil }

func (n *node) announce(p Player, event PlayerEvent) {
	for handler := range PlayerBus.All(n.world) {
		handler(p, event)
	}
}

// A Role says what a machine may do with an entity.
type Role uint8

// The roles.
const (
	// Authority is the role on the server and in a game for one, and of a client's transient entities.
	Authority Role = iota
	// Autonomous is the role on the client of the entity's owner.
	Autonomous
	// Client is the role on every other client.
	Client
)

// RoleOf returns an entity's role on this machine.
func RoleOf(e entity.Entity) Role {
	switch n := nodeOf(e.World()); {
	case n == nil || n.client == nil || e.Has(entity.TransientType):
		return Authority
	case IsLocal(e):
		return Autonomous
	default:
		return Client
	}
}

// IsClient reports whether w shows a server's game, or is joining one.
func IsClient(w *entity.World) bool {
	n := nodeOf(w)
	return n != nil && n.client != nil
}

// OwnerOf returns the player who owns an entity, or zero.
func OwnerOf(e entity.Entity) PlayerID {
	n := nodeOf(e.World())
	for n != nil && e.Has(entity.TransientType) { // each machine has its own, which goes with its parent
		e = transform.Parent(e)
	}
	if n == nil || !e.Alive() {
		return 0
	}
	return n.ownerOf(e.ID())
}

// ServerID returns the id that an entity has on the server, which names it on every
// machine. It is zero for an entity that a client has made for itself.
func ServerID(e entity.Entity) entity.ID {
	switch n := nodeOf(e.World()); {
	case n == nil || n.client == nil:
		return e.ID()
	case n.client.mirror == nil:
		return 0
	default:
		return n.client.mirror.ServerID(e.ID())
	}
}

// Find returns the entity of w that has a [ServerID]. It is not alive if a client cannot see it.
func Find(w *entity.World, serverID entity.ID) entity.Entity {
	switch n := nodeOf(w); {
	case n == nil || n.client == nil:
		return w.Entity(serverID)
	case n.client.mirror == nil:
		return entity.Entity{}
	default:
		return w.Entity(n.client.mirror.LocalID(serverID))
	}
}

func (n *node) ownerOf(id entity.ID) PlayerID {
	switch {
	case n.client == nil:
		return n.roster.owners[id]
	case n.client.mirror == nil:
		return 0
	default:
		return PlayerID(n.client.mirror.Owner(id))
	}
}

// IsLocal reports whether an entity is that of this machine's player, who owns it or
// works it. A HUD draws only if so.
func IsLocal(e entity.Entity) bool {
	n := nodeOf(e.World())
	if n == nil || n.localID() == 0 {
		return false
	}
	return n.workerOf(e) == n.localID() && (OwnerOf(e) != 0 || n.controls.drives(e))
}

// workerOf returns whose input an entity takes. What nobody owns is worked by the player
// of the machine that has the authority over it, if there is one.
func (n *node) workerOf(e entity.Entity) PlayerID {
	owner := OwnerOf(e)
	if owner == 0 && (n.client == nil || e.Has(entity.TransientType)) {
		return n.localID()
	}
	return owner
}

// ErrNotAuthority reports a call that only a server, or a game for one, may make.
var ErrNotAuthority = errors.New("only the server decides that; ask it with an RPC")

// Give makes a player the owner of an entity and of its descendants; zero is nobody.
// If the player has no avatar, the entity becomes that.
func Give(e entity.Entity, player PlayerID) error {
	n := nodeOf(e.World())
	switch {
	case !e.Alive():
		return entity.ErrDestroyed
	case n == nil:
		return ErrNotEnabled
	case n.client != nil:
		return ErrNotAuthority
	case player != 0 && n.roster.find(player) == nil:
		return fmt.Errorf("entity %q cannot be given to player %d, who is not in the game", e.Name(), player)
	}
	members := transform.Tree(e)
	for _, id := range membersOf(e) {
		if member := n.world.Entity(id); member.Alive() && !member.Has(transform.Type) { // so it is in no tree
			members = append(members, member)
		}
	}
	for _, member := range members {
		if before := n.roster.find(n.roster.owners[member.ID()]); before != nil && before.ID != player && before.Avatar == member.ID() {
			before.Avatar = 0
			untagLocal(member)
		}
		n.setOwner(member, player)
	}
	if s := n.roster.find(player); s != nil && !n.world.Entity(s.Avatar).Alive() {
		s.Avatar = e.ID()
	}
	return nil
}

func (n *node) setOwner(e entity.Entity, player PlayerID) {
	if n.roster.setOwner(e.ID(), player); n.server != nil {
		n.server.ownerChanged(e, player)
	}
}

// removePlayer ends a player's part, with all that the player still owns.
func (n *node) removePlayer(id PlayerID) {
	s := n.roster.find(id)
	if s == nil {
		return
	}
	p := n.player(s)
	n.roster.remove(id)
	n.announce(p, PlayerLeft)
	// The avatar's prefab goes first, with its children before their parents.
	for _, owned := range slices.Backward(append(n.roster.ownedBy(id), membersOf(p.Avatar)...)) {
		if n.roster.owners[owned] == id {
			n.world.Entity(owned).Destroy()
			n.roster.setOwner(owned, 0)
		}
	}
}

// membersOf lists the entities of a prefab's instance, if e is its root.
func membersOf(e entity.Entity) []entity.ID {
	for _, c := range e.Components() {
		if m, ok := c.Value.(*prefab.Member); ok {
			return m.Instance
		}
	}
	return nil
}
