package match_test

import (
	"os"
	"testing"
	"time"

	"github.com/facet-engine/facet/entity"
	combat "github.com/facet-engine/facet/examples/arena/Gems/Combat"
	match "github.com/facet-engine/facet/examples/arena/Gems/Match"
	"github.com/facet-engine/facet/examples/arena/Gems/Match/editor"
	steering "github.com/facet-engine/facet/examples/arena/Gems/Steering"
	"github.com/facet-engine/facet/gemtest"
)

func arena(t *testing.T, scoreLimit int) *gemtest.World {
	return gemtest.Options{
		Assets:   os.DirFS("../.."),
		Settings: map[string]any{"/Arena/ScoreLimit": scoreLimit},
	}.New(t, steering.Gem, combat.Gem, match.Gem, editor.Gem)
}

func TestADeadBotIsReplacedAfterTheDelay(t *testing.T) {
	w := arena(t, 0)
	point := w.Spawn("Point", match.SpawnPointType.With(match.SpawnPoint{Bot: "Prefabs/Bot.prefab", Delay: time.Second}))
	for health := range combat.HealthBus.At(w.World(), match.SpawnPointType.Get(point).Occupant.Root) {
		health.Damage(combat.Hit{Amount: 1000, By: combat.Blue})
	}
	w.Step(55)
	waiting := w.World().Count(match.BrainType)
	w.Step(10)
	if after := w.World().Count(match.BrainType); waiting != 0 || after != 1 {
		t.Errorf("there are %d bots during the delay and %d after, want 0 and 1", waiting, after)
	}
}

func TestTheMatchEndsAtTheScoreLimit(t *testing.T) {
	w := arena(t, 3)
	w.SpawnPrefab("Levels/arena.prefab")
	if bots := w.World().Count(match.BrainType); bots != 10 {
		t.Errorf("the spawn areas gave %d bots, want 10", bots)
	}
	w.Step(3600)
	kills := match.ScoreboardType.Get(w.World().System(match.ScoreboardType)).Kills
	if max(kills[combat.Red], kills[combat.Blue]) != 3 {
		t.Errorf("the match ended at %v, want a side with 3", kills)
	}
}

func TestARewoundMatchPlaysAsItDid(t *testing.T) {
	w := arena(t, 0)
	w.SpawnPrefab("Levels/arena.prefab")
	var played [12]entity.Checkpoint
	for i := range played {
		if w.Step(45); w.World().Checkpoint(&played[i]) != nil {
			t.Fatal("no checkpoint")
		}
	}
	for _, i := range []int{10, 2, 7, 0, 9, 8, 4, 4, 5} {
		err := w.World().Rewind(&played[i])
		w.Step(45)
		if hash, _ := w.World().Hash(); err != nil || hash != played[i+1].Hash() {
			t.Fatalf("from checkpoint %d the match went otherwise, or %v", i, err)
		}
	}
}
