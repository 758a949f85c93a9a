package levels_test

import (
	"os"
	"testing"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/collision"
	"github.com/facet-engine/facet/gems/input"
	"github.com/facet-engine/facet/gems/level"
	"github.com/facet-engine/facet/gems/tag"
	"github.com/facet-engine/facet/gems/window"
	"github.com/facet-engine/facet/gemtest"
	game "github.com/facet-engine/facet/internal/cli/scaffold/game/Gems/Game"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/transform"
)

// Scaffolding adds each new Go module here. The components of others are skipped.
var modules = []gem.Declaration{input.Gem, level.Gem, collision.Gem, window.Gem, game.Gem}

func TestTheMainLevelCanBePlayedAndRestarted(t *testing.T) {
	w := gemtest.Options{Assets: os.DirFS(".."), Level: "main"}.New(t, modules...)
	hero := func() entity.Entity {
		e, ok := tag.First(w.World(), "hero")
		if !ok {
			t.Fatal("the level has no hero")
		}
		return e
	}
	w.SpawnPrefab("Prefabs/Coin.prefab", prefab.At(transform.Position(hero())))
	w.Step(60)
	if h := game.HeroType.Get(hero()); h.Coins != 1 || h.Caught || h.Won() {
		t.Errorf("after a second the hero is %+v, want one coin and the game still on", h)
	}
	game.Restart.Tap(w.World())
	w.Step(2)
	if coins := game.HeroType.Get(hero()).Coins; coins != 0 {
		t.Errorf("after a restart the hero has %d coins", coins)
	}
}
