// Package playtest plays the whole game, with no window.
package playtest

import (
	"cmp"
	"flag"
	"os"
	"path"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/facet-engine/facet/entity"
	bots "github.com/facet-engine/facet/examples/delve/Gems/Bots"
	combat "github.com/facet-engine/facet/examples/delve/Gems/Combat"
	dungeon "github.com/facet-engine/facet/examples/delve/Gems/Dungeon"
	hero "github.com/facet-engine/facet/examples/delve/Gems/Hero"
	loot "github.com/facet-engine/facet/examples/delve/Gems/Loot"
	monsters "github.com/facet-engine/facet/examples/delve/Gems/Monsters"
	screens "github.com/facet-engine/facet/examples/delve/Gems/Screens"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/collision"
	"github.com/facet-engine/facet/gems/input"
	"github.com/facet-engine/facet/gems/level"
	"github.com/facet-engine/facet/gems/lua"
	"github.com/facet-engine/facet/gems/multiplayer"
	"github.com/facet-engine/facet/gems/window"
	"github.com/facet-engine/facet/gemtest"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/tick"
	"github.com/facet-engine/facet/transform"
	"github.com/facet-engine/facet/userdata"
)

var record = flag.Bool("record", false, "have the bot play, and write "+recording)

const (
	recording = "testdata/win.rec"
	seed      = 1
)

var modules = []gem.Declaration{
	input.Gem, level.Gem, collision.Gem, window.Gem, multiplayer.Gem, lua.Gem,
	combat.Gem, hero.Gem, monsters.Gem, loot.Gem, dungeon.Gem, screens.Gem, bots.Gem,
}

func start(t *testing.T, o gemtest.Options) *gemtest.World {
	o.Assets, o.Level = os.DirFS(".."), cmp.Or(o.Level, "Title")
	return o.New(t, modules...)
}

// play runs a script or a recording, and returns the hero at its end, if there is one.
func play(t *testing.T, w *gemtest.World, script string) entity.Entity {
	t.Helper()
	frames, err := input.Play(w.World(), script)
	if err != nil {
		t.Fatal(err)
	}
	w.Step(frames)
	player, _ := multiplayer.LocalPlayer(w.World())
	return player.Avatar
}

func in(w *gemtest.World, name string) bool { return level.IsLoaded(w.World(), name) }

func TestBotRecordsAWin(t *testing.T) {
	if !*record {
		t.Skip("run with -record")
	}
	w := start(t, gemtest.Options{Seed: seed, Settings: map[string]any{"/Input/Record": recording}})
	player := play(t, w, "30\n1 Confirm\n1")
	for !in(w, "Ending") {
		if tick.Now(w.World()).Elapsed > 15*time.Minute {
			t.Fatalf("the bot is stuck at %.1f in %s", transform.Position(player), level.Current(w.World()))
		}
		bots.Think(player)
		w.Step(bots.ReactionFrames)
	}
	t.Logf("won after %v with %+v and %d falls",
		tick.Now(w.World()).Elapsed.Round(time.Second), *hero.PurseType.Get(player), hero.RespawnType.Get(player).Falls)
	play(t, w, "60")
	w.World().Handle().Stop(nil) // so that gemtest's own frames are not recorded
}

func TestRecordedRunWins(t *testing.T) {
	if runtime.GOARCH != "amd64" {
		t.Skip("a run repeats only on the CPU architecture that recorded it")
	}
	script, err := os.ReadFile(recording)
	if err != nil {
		t.Fatal(err)
	}
	w := start(t, gemtest.Options{Seed: seed})
	var visited []string
	if err := level.Bus.Connect(w.Context(), func(e level.Event) {
		if e.Kind != level.Saved {
			visited = append(visited, strings.TrimSuffix(path.Base(e.Name), ".prefab"))
		}
	}); err != nil {
		t.Fatal(err)
	}
	play(t, w, string(script))
	if want := []string{"Cellar", "Crypt", "Sanctum", "Ending"}; !slices.Equal(visited, want) {
		t.Errorf("the run went through %v, want %v; if the game has changed, run go test -record", visited, want)
	}
}

func TestSaveQuitAndContinue(t *testing.T) {
	saves := new(userdata.Store)
	first := start(t, gemtest.Options{Level: "Crypt", UserData: saves})
	player := play(t, first, "20 Move=1,0")
	first.SpawnPrefab("Prefabs/Loot/Haste.prefab", prefab.At(transform.Position(player)))
	hero.PurseType.Get(player).Gold = 7
	place := transform.Position(player)
	play(t, first, "5\n1 Pause\n1 MenuUp\n1 Confirm\n1")
	if !in(first, "Title") {
		t.Fatalf("Save and quit led to %s", level.Current(first.World()))
	}

	second := start(t, gemtest.Options{UserData: saves})
	player = play(t, second, "1 Confirm\n1")
	if !in(second, "Crypt") || level.Paused(second.World()) {
		t.Fatalf("Continue led to %s, paused: %v", level.Current(second.World()), level.Paused(second.World()))
	}
	if at, gold := transform.Position(player), hero.PurseType.Get(player).Gold; at != place || gold != 7 || !player.Has(loot.HasteType) {
		t.Errorf("the hero is at %v with %d gold, haste: %v; want %v, 7 and haste", at, gold, player.Has(loot.HasteType), place)
	}
	if second.Step(20 * 60); player.Has(loot.HasteType) {
		t.Error("the saved haste never ends")
	}
}

func TestDoorTakesAKey(t *testing.T) {
	w := start(t, gemtest.Options{Level: "Cellar"})
	player := play(t, w, "1")
	door := w.SpawnPrefab("Prefabs/Dungeon/Door.prefab", prefab.At(transform.Position(player).Add(geom.V3(2, 0, 0))))
	if play(t, w, "40 Move=1,0"); !door.Alive() || transform.Position(player).X > transform.Position(door).X {
		t.Fatal("the hero passed with no key")
	}
	hero.PartyOf(w.World()).Keys = 1
	if play(t, w, "10 Move=-1,0\n20 Move=1,0"); door.Alive() || hero.PartyOf(w.World()).Keys != 0 {
		t.Error("the door did not take the key and open")
	}
}

func TestSpikesHurtOnlyWhileTheyAreUp(t *testing.T) {
	w := start(t, gemtest.Options{Level: "Cellar"})
	player := play(t, w, "1")
	spikes := w.SpawnPrefab("Prefabs/Dungeon/Spikes.prefab", prefab.At(geom.V3(-100, 0, 0)))
	health, sprite := combat.HealthType.Get(player), window.SpriteType.Get(spikes)
	var shown []string
	for range 150 {
		w.Step(1)
		if shown = append(shown, sprite.Animation); (combat.HazardType.Get(spikes).Damage > 0) != (sprite.Animation == "Up") {
			t.Fatalf("they are %s, with the damage %d", sprite.Animation, combat.HazardType.Get(spikes).Damage)
		}
	}
	if want := []string{"Down", "Warn", "Up", "Down"}; !slices.Equal(slices.Compact(shown), want) {
		t.Errorf("they were %v, want %v", slices.Compact(shown), want)
	}
	transform.Type.Get(spikes).PlaceAt(transform.Position(player))
	if w.Step(150); health.Current == health.Max {
		t.Error("the hero stands on them unhurt")
	}
}

func TestFallenHeroWakesAtTheEntrance(t *testing.T) {
	w := start(t, gemtest.Options{Level: "Cellar"})
	entrance := transform.Position(play(t, w, "1"))
	player := play(t, w, "20 Move=1,0")
	health, purse := combat.HealthType.Get(player), hero.PurseType.Get(player)
	purse.Gold = 10
	health.Hurt(health.Max, geom.Vec3{})
	if at := transform.Position(player); at != entrance || health.Current != health.Max || purse.Gold != 5 {
		t.Errorf("the hero is at %v with %d hearts and %d gold, want %v, %d and 5", at, health.Current, purse.Gold, entrance, health.Max)
	}
}

func TestTheMenuPausesAGameForOne(t *testing.T) {
	w := start(t, gemtest.Options{Level: "Cellar"})
	play(t, w, "1 Pause")
	before := tick.Now(w.World()).Elapsed
	if play(t, w, "30"); tick.Now(w.World()).Elapsed != before {
		t.Error("time passes in the menu")
	}
	if play(t, w, "1 Confirm\n1"); tick.Now(w.World()).Elapsed == before {
		t.Error("Resume does not")
	}
}
