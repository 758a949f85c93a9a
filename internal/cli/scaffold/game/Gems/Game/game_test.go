package game

import (
	"math"
	"os"
	"testing"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/collision"
	"github.com/facet-engine/facet/gems/input"
	"github.com/facet-engine/facet/gems/level"
	"github.com/facet-engine/facet/gems/window"
	"github.com/facet-engine/facet/gemtest"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/transform"
)

// newGame returns a world with no window, in which the hero stands at the origin.
func newGame(t *testing.T) (*gemtest.World, entity.Entity) {
	w := gemtest.Options{Assets: os.DirFS("../..")}.New(t, input.Gem, level.Gem, collision.Gem, window.Gem, Gem)
	return w, w.SpawnPrefab("Prefabs/Hero.prefab")
}

func at(x float64) prefab.Option { return prefab.At(geom.V3(x, 0, 0)) }

func TestTheLastCoinWins(t *testing.T) {
	w, hero := newGame(t)
	w.SpawnPrefab("Prefabs/Coin.prefab", at(2))
	if HeroType.Get(hero).Won() {
		t.Error("the game is won with a coin left")
	}
	Move.Steer(w.World(), 1, 0)
	w.Step(120)
	if h := HeroType.Get(hero); h.Coins != 1 || !h.Won() {
		t.Errorf("the hero has %d coins and Won is %v, want 1 and true", h.Coins, h.Won())
	}
}

func TestAWallStopsTheHero(t *testing.T) {
	w, hero := newGame(t)
	w.SpawnPrefab("Prefabs/Wall.prefab", at(2))
	Move.Steer(w.World(), 1, 0)
	w.Step(120)
	if x := transform.Position(hero).X; math.Abs(x-1.15) > 0.01 {
		t.Errorf("the hero is at %v, want 1.15, against the wall", x)
	}
}

func TestASlimeTurnsAtAWallAndCatchesTheHero(t *testing.T) {
	w, hero := newGame(t)
	w.SpawnPrefab("Prefabs/Coin.prefab", at(-5))
	w.SpawnPrefab("Prefabs/Slime.prefab", at(2))
	w.SpawnPrefab("Prefabs/Wall.prefab", at(4))
	w.Step(300)
	if !HeroType.Get(hero).Caught {
		t.Error("after five seconds the slime has not caught the hero")
	}
}
