package bots

import (
	"image"
	"math"
	"strings"

	"github.com/facet-engine/facet/entity"
	combat "github.com/facet-engine/facet/examples/delve/Gems/Combat"
	dungeon "github.com/facet-engine/facet/examples/delve/Gems/Dungeon"
	hero "github.com/facet-engine/facet/examples/delve/Gems/Hero"
	loot "github.com/facet-engine/facet/examples/delve/Gems/Loot"
	monsters "github.com/facet-engine/facet/examples/delve/Gems/Monsters"
	"github.com/facet-engine/facet/gems/collision"
	"github.com/facet-engine/facet/gems/tag"
	"github.com/facet-engine/facet/gems/window"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/transform"
)

// Think sets the actions as a player with a keyboard might: it strikes at what is
// near, and otherwise walks to the nearest thing that is worth having. It never dodges.
func Think(player entity.Entity) {
	w, here := player.World(), transform.Position(player)
	hero.Attack.Release(w)
	for hit := range collision.Overlap(w, collision.Sphere(1.3), geom.At(here), collision.Filter{Layers: collision.Layers(combat.Monsters)}) {
		hero.Attack.Hold(w)
		gap := transform.Position(hit.Entity).Sub(here)
		if gap.Len() < 1.4 && gap.Normalize().Dot(hero.LegsType.Get(player).Facing) > 0.8 {
			gap = geom.Vec3{} // it faces the monster, so stand and fight
		}
		steer(w, gap)
		return
	}
	steer(w, nextStep(player).Sub(here))
}

// steer presses the nearest of the eight directions.
func steer(w *entity.World, way geom.Vec3) {
	way = way.Normalize().Scale(1.3)
	hero.Move.Steer(w, math.Round(way.X), math.Round(way.Y))
}

// places are points of the world, by their cells of the map.
type places map[image.Point]geom.Vec3

// isClaimed reports whether another hero is about to get to a place first.
func isClaimed(player entity.Entity, place geom.Vec3) bool {
	const near = 2.5
	for other := range tag.Find(player.World(), hero.Tag) {
		if transform.Position(other).Distance(place) < min(transform.Position(player).Distance(place), near) {
			return true
		}
	}
	return false
}

// nextStep returns the next place on the way to the nearest goal. Loot that another
// hero has claimed comes later, and the stairs come last.
func nextStep(player entity.Entity) geom.Vec3 {
	w := player.World()
	ground, ok := tag.First(w, "Map")
	if !ok { // it has not arrived yet
		return transform.Position(player)
	}
	tiles := window.TilesType.Get(ground)
	goals, claimed, stairs, shut := places{}, places{}, places{}, map[image.Point]bool{}
	for e := range w.Entities() {
		at := transform.Position(e)
		switch pickup := loot.PickupType.Get(e); {
		case e.Has(dungeon.StairsType):
			stairs[tiles.Cell(at)] = at
		case e.Has(dungeon.DoorType) && hero.PartyOf(w).Keys == 0:
			shut[tiles.Cell(at)] = true
		case e.Has(dungeon.DoorType), e.Has(monsters.HunterType):
			goals[tiles.Cell(at)] = at
		case pickup == nil || !pickup.Suits(player):
		case isClaimed(player, at):
			claimed[tiles.Cell(at)] = at
		default:
			goals[tiles.Cell(at)] = at
		}
	}
	start := tiles.Cell(transform.Position(player))
	for _, targets := range []places{goals, claimed, stairs} {
		if at, ok := targets[start]; ok {
			return at
		}
		// A breadth-first search, which notes the first step towards each cell.
		first := map[image.Point]image.Point{start: start}
		for queue := []image.Point{start}; len(queue) > 0; queue = queue[1:] {
			cell := queue[0]
			if _, ok := targets[cell]; ok {
				return tiles.Center(first[cell])
			}
			for _, step := range []image.Point{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}} {
				next := cell.Add(step)
				if _, seen := first[next]; seen || shut[next] || strings.ContainsRune("#=T \x00", tiles.At(next)) {
					continue
				}
				if first[next], queue = first[cell], append(queue, next); cell == start {
					first[next] = next
				}
			}
		}
	}
	return transform.Position(player)
}
