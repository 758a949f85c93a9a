package playtest

import (
	"cmp"
	"encoding/json"
	"flag"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/facet-engine/facet/entity"
	bots "github.com/facet-engine/facet/examples/delve/Gems/Bots"
	combat "github.com/facet-engine/facet/examples/delve/Gems/Combat"
	hero "github.com/facet-engine/facet/examples/delve/Gems/Hero"
	screens "github.com/facet-engine/facet/examples/delve/Gems/Screens"
	"github.com/facet-engine/facet/gems/input"
	"github.com/facet-engine/facet/gems/level"
	"github.com/facet-engine/facet/gems/multiplayer"
	"github.com/facet-engine/facet/gems/multiplayer/link"
	"github.com/facet-engine/facet/gems/window"
	"github.com/facet-engine/facet/gemtest"
	"github.com/facet-engine/facet/gemtest/nettest"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/property"
	"github.com/facet-engine/facet/transform"
)

var (
	whole = flag.Bool("whole", false, "have the four bots play all three levels")
	seeds = flag.Int("seeds", 1, "the number of their games")
)

var badLine = link.Conditions{Delay: 150 * time.Millisecond, Jitter: 30 * time.Millisecond, Loss: 0.05}

// serve starts a match on a bad line, with the project's own settings.
func serve(t *testing.T, o nettest.Options) *nettest.Match {
	t.Helper()
	var settings map[string]any
	text, err := os.ReadFile("../Registry/delve.setreg")
	if err := cmp.Or(err, json.Unmarshal(text, &settings)); err != nil {
		t.Fatal(err)
	}
	o.Game.Settings = map[string]any{"/Multiplayer": settings["Multiplayer"]}
	o.Game.Assets, o.Game.Level, o.Line = os.DirFS(".."), cmp.Or(o.Game.Level, "Title"), badLine
	return o.New(t, modules...)
}

// until runs a match until something is so.
func until(t *testing.T, m *nettest.Match, limit time.Duration, what string, done func() bool) {
	t.Helper()
	for frames := 0; !done(); frames++ {
		if m.Step(1); float64(frames) > 60*limit.Seconds() {
			t.Fatalf("after %v it is not so that %s", limit, what)
		}
	}
}

// tap presses actions in turn.
func tap(m *nettest.Match, w *entity.World, actions ...input.Action) {
	for _, a := range actions {
		a.Tap(w)
		m.Step(2)
	}
}

// shows reports whether a world draws a text, or the start of one.
func shows(w *entity.World, text string) bool {
	var canvas window.Canvas
	canvas.Collect(w)
	return slices.ContainsFunc(canvas.Figures, func(f window.Figure) bool { return f.Text != nil && strings.Contains(f.Text.Text, text) })
}

// put spawns a prefab on the server, some way to the right of a client's hero.
func put(m *nettest.Match, c *nettest.Client, name string, x float64) entity.Entity {
	return m.Server.SpawnPrefab(prefab.Ref("Prefabs/"+name+".prefab"), prefab.At(transform.Position(m.Original(c.Avatar())).Add(geom.V3(x, 0, 0))))
}

func TestFourBotsPlayOnABadLine(t *testing.T) {
	goal := "Crypt"
	if *whole {
		goal = "Ending"
	}
	for seed := range uint64(*seeds) {
		m, frames := serve(t, nettest.Options{Game: gemtest.Options{Seed: seed}, Clients: 4}), 0
		until(t, m, 10*time.Minute, "the party is in "+goal, func() bool {
			// In turn, or the four would walk as one.
			if c := m.Clients[frames%bots.ReactionFrames]; c.Avatar().Alive() {
				bots.Think(c.Avatar())
			}
			frames++
			return in(m.Server, goal)
		})
		for _, c := range m.Clients {
			hero.Move.Release(c.World())
			hero.Attack.Release(c.World())
		}
		m.Step(60)
		level.Pause(m.Server.World()) // for the clients to catch up
		m.Step(120)
		m.CheckInSync()

		total, seconds := multiplayer.Totals(m.Server.World()), float64(frames)/60
		rate := float64(total.Corrections) / 4 / seconds
		t.Logf("seed %d: %s after %.0f s; for each player, %.2f corrections and %.1f KB a second", seed, goal, seconds, rate, float64(total.BytesOut)/4e3/seconds)
		if rate > 0.5 {
			t.Errorf("seed %d: %.2f corrections a second, want at most 0.5", seed, rate)
		}
	}
}

func TestEachPlayerHasAHeroOfTheirOwn(t *testing.T) {
	m := serve(t, nettest.Options{Game: gemtest.Options{Level: "Cellar"}, Host: true, Clients: 2})
	late := m.Join(multiplayer.JoinOptions{Name: "Ann"})
	m.Step(90)
	fifth := m.Join(multiplayer.JoinOptions{})
	hero.PurseType.Get(m.Original(late.Avatar())).Gold = 77
	until(t, m, 2*time.Second, "a fifth player is turned away", func() bool { return shows(fifth.World(), "is full") })
	m.Step(30)

	images := map[property.Asset]bool{}
	for _, p := range multiplayer.Players(late.World()) {
		images[window.SpriteType.Get(p.Avatar).Image] = true
	}
	if len(images) != 4 {
		t.Errorf("the heroes look like %v", images)
	}
	if !shows(late.World(), "77") || shows(m.Server.World(), "77") || !shows(m.Server.World(), "Ann") || !shows(late.World(), "Blue") {
		t.Error("want Ann's gold on her screen alone, and each name on the other's")
	}
	for _, c := range m.Clients[:3] {
		if at := transform.Position(c.Avatar()); window.ViewOf(c.World()).Center.Distance(geom.V2(at.X, at.Y)) > 0.1 {
			t.Errorf("the hero is at %v, and the camera at %v", at, window.ViewOf(c.World()).Center)
		}
	}
}

func TestWalkingAndDashingArePredicted(t *testing.T) {
	m := serve(t, nettest.Options{Clients: 2})
	m.Step(60)
	c := m.Clients[0]
	before, corrections := transform.Position(c.Avatar()), multiplayer.Totals(c.World()).Corrections
	hero.Move.Steer(c.World(), -1, 0) // through the other hero, and into a wall
	if m.Step(1); transform.Position(c.Avatar()).X >= before.X {
		t.Error("the first frame shows no step")
	}
	tap(m, c.World(), hero.Dash)
	hero.Attack.Hold(c.World())
	if m.Step(120); multiplayer.Totals(c.World()).Corrections != corrections {
		t.Errorf("%d corrections", multiplayer.Totals(c.World()).Corrections-corrections)
	}
}

func TestASwordHitsWhatItsPlayerSaw(t *testing.T) {
	m := serve(t, nettest.Options{Clients: 1})
	m.Step(60)
	c := m.Clients[0]
	pot := put(m, c, "Dungeon/Pot", 1)
	m.Step(60)
	transform.Move(pot, geom.V3(3, 0, 0))
	m.Step(3)
	hero.Attack.Tap(c.World())
	m.Step(1)
	var canvas window.Canvas
	if canvas.Collect(c.World()); !slices.ContainsFunc(canvas.Figures, func(f window.Figure) bool { return f.Way.X == 1 }) {
		t.Error("the first frame shows no slash")
	}
	until(t, m, time.Second, "the pot is broken", func() bool { return !pot.Alive() })
}

func TestLootArrivesAndKeysAreShared(t *testing.T) {
	m := serve(t, nettest.Options{Clients: 2})
	m.Step(60)
	finder, other := m.Clients[0], m.Clients[1]
	for _, name := range []string{"Loot/Haste", "Loot/Flame", "Loot/Key"} {
		put(m, finder, name, 0)
	}
	m.Step(60)
	if !shows(finder.World(), "Haste") || !shows(finder.World(), "Flame 24") || shows(other.World(), "Haste") || hero.PartyOf(other.World()).Keys != 1 {
		t.Error("want the boons for their finder, and the key for both")
	}
	multiplayer.Leave(finder.World())
	m.Step(60)
	door := put(m, other, "Dungeon/Door", 0.9)
	until(t, m, time.Second, "the door opens", func() bool { return !door.Alive() })
}

func TestAMenuStopsOnlyItsOwnHero(t *testing.T) {
	m := serve(t, nettest.Options{Game: gemtest.Options{Level: "Cellar"}, Host: true, Clients: 2})
	worlds := []*entity.World{m.Server.World(), m.Clients[0].World(), m.Clients[1].World()}
	tap(m, worlds[0], screens.Pause)
	tap(m, worlds[1], screens.Pause)
	for _, w := range worlds {
		hero.Move.Steer(w, 0, 1)
	}
	before := multiplayer.Players(worlds[0])
	var places []geom.Vec3
	for _, p := range before {
		places = append(places, transform.Position(p.Avatar))
	}
	m.Step(60)
	for i, w := range worlds {
		p, _ := multiplayer.LocalPlayer(w)
		if moved, inMenu := transform.Position(m.Original(p.Avatar)) != places[p.ID-1], i < 2; moved == inMenu || shows(w, "The game goes on") != inMenu {
			t.Errorf("player %d: in a menu: %v; moved: %v", p.ID, inMenu, moved)
		}
	}

	tap(m, worlds[1], screens.Down, screens.Confirm)
	if m.Step(60); !level.IsLoaded(worlds[1], "Title") || len(multiplayer.Players(worlds[0])) != 2 {
		t.Errorf("Leave led to %q, and the players are %v", level.Current(worlds[1]), multiplayer.Players(worlds[0]))
	}
}

func TestALostLinkIsShownAndTheEndOfAGameSaysWhy(t *testing.T) {
	m := serve(t, nettest.Options{Clients: 2})
	m.Step(60)
	c, other := m.Clients[0], m.Clients[1]
	own := m.Original(c.Avatar())
	c.Unplugged = true
	c.Drop()
	put(m, c, "Monsters/Slime", 0.1)
	until(t, m, time.Second, "both are told", func() bool { return shows(c.World(), "is lost") && shows(other.World(), "(away)") })
	health := combat.HealthType.Get(own).Current
	if m.Step(180); combat.HealthType.Get(own).Current != health {
		t.Error("the hero is hurt while away")
	}
	c.Unplugged = false
	until(t, m, 5*time.Second, "the player is back", func() bool { return !shows(c.World(), "is lost") && c.Copy(own).Alive() && c.Avatar() == c.Copy(own) })

	multiplayer.Leave(m.Server.World())
	if m.Step(60); !level.IsLoaded(c.World(), "Title") || !shows(c.World(), "the host has ended the game") {
		t.Errorf("the client is in %q, or shows no reason", level.Current(c.World()))
	}
	if tap(m, c.World(), screens.Confirm); !level.IsLoaded(c.World(), "Cellar") || !c.Avatar().Alive() || shows(c.World(), "ended") {
		t.Error("a game for one does not start cleanly after that")
	}
}

func TestADedicatedServerGoesRound(t *testing.T) {
	m := serve(t, nettest.Options{Clients: 2})
	m.Step(60)
	c, other := m.Clients[0], m.Clients[1]
	hero.PurseType.Get(m.Original(other.Avatar())).Gold = 12
	put(m, c, "Loot/Amulet", 0)
	until(t, m, time.Second, "the other is warned", func() bool { return shows(other.World(), "moves on in 5") })
	until(t, m, 6*time.Second, "both see the tally", func() bool { return shows(c.World(), "Gold: 12") && shows(other.World(), "Gold: 12") })
	until(t, m, 21*time.Second, "a new game starts", func() bool { return level.IsLoaded(other.World(), "Cellar") && other.Avatar().Alive() })
	if gold := hero.PurseType.Get(other.Avatar()).Gold; gold != 0 {
		t.Errorf("it starts with %d gold", gold)
	}

	put(m, c, "Dungeon/Stairs", 0)
	until(t, m, 6*time.Second, "the party is in the crypt", func() bool { return level.IsLoaded(other.World(), "Crypt") })
	if level.HasSave(m.Server.World(), "delve") {
		t.Error("the server has saved over its machine's own game")
	}
	multiplayer.Leave(c.World())
	multiplayer.Leave(other.World())
	until(t, m, time.Second, "the empty server starts again", func() bool { return in(m.Server, "Cellar") })
}

func TestAHostContinuesASaveWithTheGuests(t *testing.T) {
	m := serve(t, nettest.Options{Host: true, Clients: 1})
	host, guest := m.Server.World(), m.Clients[0]
	if !shows(guest.World(), "waiting for the host") || shows(guest.World(), "New game") {
		t.Error("the guest has the host's menu")
	}
	tap(m, host, screens.Confirm)
	m.Step(60)
	hero.PurseType.Get(m.Original(guest.Avatar())).Gold = 12
	tap(m, host, screens.Pause, screens.Up, screens.Confirm)
	until(t, m, time.Second, "the guest is at the title", func() bool { return level.IsLoaded(guest.World(), "Title") })
	tap(m, host, screens.Confirm)
	until(t, m, 2*time.Second, "the guest has the saved hero", func() bool { return shows(guest.World(), "12") })
}
