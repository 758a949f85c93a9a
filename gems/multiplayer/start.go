package multiplayer

import (
	"fmt"
	"time"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/multiplayer/internal/schema"
	"github.com/facet-engine/facet/gems/tag"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/tick"
	"github.com/facet-engine/facet/transform"
)

// A PlayerStart gives an avatar to each player who has none, when its level or a frame begins. If
// a level has several, the players take them in turn. An avatar that outlives the level
// is moved to a start of the next.
type PlayerStart struct {
	Prefab  prefab.Ref    `doc:"The avatar to spawn here for each player"`
	Respawn time.Duration `doc:"Seconds before a player whose avatar was destroyed gets another" min:"0"`
}

// PlayerStartType is the component type of [PlayerStart].
var PlayerStartType = entity.DefineData(PlayerStart{}, entity.Descriptor{
	UUID: "{3E9B5A60-C2D7-4F18-8B45-D70A16F3E92C}", Category: "Multiplayer",
	Description: "Spawns an avatar for each player",
	Provides:    []entity.Service{"PlayerStartService"}, Incompatible: []entity.Service{"PlayerStartService"},
	Requires: []entity.Service{transform.Service},
})

// LocalTag is the tag of the avatar of this machine's player, for a camera to follow.
const LocalTag = "LocalPlayer"

var starts = entity.NewLocal(func(w *entity.World) *entity.Query1[PlayerStart] { return entity.NewQuery1(w, PlayerStartType) })

// hasLocalPlayer is false on a dedicated server, and in a match that a host runs for others.
func (n *node) hasLocalPlayer() bool {
	return n.client == nil && n.host.Kind != gem.Server && (n.world == n.main || n.host.Kind == gem.Editor || n.server == nil)
}

// tendPlayers seats the local player, lets go of those who have been away too long,
// and sees that all have avatars.
func (n *node) tendPlayers() {
	r := n.roster
	if seated := r.find(localPlayer) != nil; seated && !n.hasLocalPlayer() {
		n.removePlayer(localPlayer)
	} else if !seated && n.hasLocalPlayer() {
		r.add(seat{ID: localPlayer})
		n.announce(Player{ID: localPlayer}, PlayerJoined)
	}
	for i, id := range r.all {
		if n.isAway(id) {
			if r.awaySince[id] == 0 {
				r.awaySince[id] = n.frame
			}
			if n.frame-r.awaySince[id] >= n.frames(n.config.Grace) {
				n.removePlayer(id)
				continue
			}
		}
		if err := n.place(id, i); err != nil {
			n.world.Handle().Stop(err)
		}
	}
	if s := r.find(localPlayer); s != nil {
		tagLocal(n.world.Entity(s.Avatar))
	}
}

func tagLocal(e entity.Entity) {
	if e.Has(tag.Type) && !tag.Has(e, LocalTag) {
		_ = tag.Add(e, LocalTag) // it has the component
	}
}

func untagLocal(e entity.Entity) { tag.Remove(e, LocalTag) }

// place gives a player an avatar, or takes the one that they have to a new level's start.
func (n *node) place(id PlayerID, turn int) error {
	w, s := n.world, n.roster.find(id)
	avatar, sameLevel := w.Entity(s.Avatar), s.Placed && (s.Level == 0 || w.Entity(s.Level).Alive())
	if avatar.Alive() {
		s.Respawn = 0
	}
	count := 0
	if !avatar.Alive() || s.Placed && !sameLevel {
		count = starts.Get(w).Len()
	}
	if count == 0 {
		return nil
	}
	var start entity.Entity
	turn %= count
	for row := range starts.Get(w).All() {
		if start, turn = row.Entity(), turn-1; turn < 0 {
			break
		}
	}
	if t := transform.Type.Get(avatar); avatar.Alive() {
		if s.Level = n.roster.level(); t != nil && t.PlaceUnder(0) == nil {
			pose := t.Local()
			pose.Translation = transform.Position(start)
			schema.Place(t, pose)
			Teleport(avatar)
		}
		return nil
	}
	config, now := PlayerStartType.Get(start), tick.Now(w).Elapsed
	if sameLevel && s.Respawn == 0 {
		s.Respawn = now + config.Respawn
	}
	if config.Prefab == "" || sameLevel && now < s.Respawn {
		return nil
	}
	s.Placed, s.Level, s.Respawn = true, n.roster.level(), 0
	if err := n.spawnAvatar(id, config.Prefab, start); err != nil {
		return fmt.Errorf("the PlayerStart of %q: %w", start.Name(), err)
	}
	return nil
}

// spawnAvatar gives the entities their owner before any of their code runs.
func (n *node) spawnAvatar(id PlayerID, ref prefab.Ref, start entity.Entity) error {
	_, err := ref.Spawn(n.world, prefab.At(transform.Position(start)), prefab.Prepare(func(in prefab.Instance) error {
		n.roster.find(id).Avatar = in.Root
		for _, member := range in.Entities {
			n.setOwner(n.world.Entity(member), id)
		}
		if root := n.world.Entity(in.Root); !root.Has(tag.Type) {
			return root.Add(tag.New())
		}
		return nil
	}))
	return err
}
