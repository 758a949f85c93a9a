package multiplayer

import (
	"cmp"
	"slices"
	"time"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/problem"
)

// A roster is a world's players and what they own. It is saved with the world, so that
// they can come back after a hot reload or a restore.
type roster struct {
	savedRoster
	world     *entity.World
	owners    map[entity.ID]PlayerID
	swept     int                 // the number of owned entities after the dead were last dropped
	saved     bool                // since the latest frame began
	awaySince map[PlayerID]uint32 // in the node's frames
}

type savedRoster struct {
	Players []seat
	Latest  PlayerID    // the highest that has been given out
	Levels  []entity.ID // their roots
	Owned   []ownership // only in the saved form
}

type seat struct {
	ID   PlayerID
	Name string
	// Token is the hash of the secret with which the player comes back.
	Token  string
	Avatar entity.ID
	// Placed is set once a [PlayerStart] has given the player an avatar, and Level is
	// the root of the level in which that was last put.
	Placed bool
	Level  entity.ID
	// Respawn is when a player whose avatar has gone gets another; zero while it has not.
	Respawn time.Duration
}

type ownership struct {
	Entity entity.ID
	Player PlayerID
}

var rosters = entity.DefineSection(entity.Descriptor{Name: "Players", UUID: "{8C41E7D2-5F09-4B63-A1D8-36B92E70C5F4}"},
	func(w *entity.World) *roster {
		return &roster{world: w, owners: map[entity.ID]PlayerID{}, awaySince: map[PlayerID]uint32{}}
	})

func (s *savedRoster) copyFrom(from *savedRoster) {
	s.Players, s.Latest, s.Levels = append(s.Players[:0], from.Players...), from.Latest, append(s.Levels[:0], from.Levels...)
}

func (r *roster) Save(into *savedRoster) {
	r.saved = true
	into.copyFrom(&r.savedRoster)
	into.Owned = into.Owned[:0]
	for id, player := range r.owners {
		if r.world.Entity(id).Alive() {
			into.Owned = append(into.Owned, ownership{id, player})
		}
	}
	slices.SortFunc(into.Owned, func(a, b ownership) int { return cmp.Compare(a.Entity, b.Entity) })
}

func (r *roster) Load(from *savedRoster) {
	r.copyFrom(from)
	clear(r.owners)
	clear(r.awaySince)
	for _, o := range from.Owned {
		r.owners[o.Entity] = o.Player
	}
}

// Restored has the clients start again from the world as it now is.
func (r *roster) Restored(*savedRoster) problem.List {
	if n := nodeOf(r.world); n != nil && n.server != nil {
		n.server.restored()
	}
	return nil
}

// find returns nil if there is no such player. The seat is good until one joins or leaves.
func (r *roster) find(id PlayerID) *seat {
	if i, ok := slices.BinarySearchFunc(r.Players, id, compareSeat); ok {
		return &r.Players[i]
	}
	return nil
}

// all yields each player's place and id. The loop may add and remove players.
func (r *roster) all(yield func(int, PlayerID) bool) {
	for i := 0; i < len(r.Players); {
		id := r.Players[i].ID
		if !yield(i, id) {
			return
		}
		i, _ = slices.BinarySearchFunc(r.Players, id+1, compareSeat)
	}
}

func compareSeat(s seat, id PlayerID) int { return cmp.Compare(s.ID, id) }

func (r *roster) add(s seat) {
	i, _ := slices.BinarySearchFunc(r.Players, s.ID, compareSeat)
	r.Players, r.Latest = slices.Insert(r.Players, i, s), max(r.Latest, s.ID)
}

func (r *roster) remove(id PlayerID) {
	r.Players = slices.DeleteFunc(r.Players, func(s seat) bool { return s.ID == id })
	delete(r.awaySince, id)
}

func (r *roster) setOwner(id entity.ID, player PlayerID) {
	if delete(r.owners, id); player != 0 {
		r.owners[id] = player
	}
	if len(r.owners) > 2*r.swept+64 {
		for id := range r.owners {
			if !r.world.Entity(id).Alive() {
				delete(r.owners, id)
			}
		}
		r.swept = len(r.owners)
	}
}

// ownedBy returns a player's entities, by id.
func (r *roster) ownedBy(player PlayerID) (ids []entity.ID) {
	for id, owner := range r.owners {
		if owner == player {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids
}

func (r *roster) addLevel(root entity.ID) {
	r.Levels = append(slices.DeleteFunc(r.Levels, func(id entity.ID) bool { return !r.world.Entity(id).Alive() }), root)
}

// level returns the root of the oldest level that is loaded, or zero.
func (r *roster) level() entity.ID {
	for _, id := range r.Levels {
		if r.world.Entity(id).Alive() {
			return id
		}
	}
	return 0
}
