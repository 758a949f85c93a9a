package multiplayer_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/collision"
	"github.com/facet-engine/facet/gems/level"
	"github.com/facet-engine/facet/gems/multiplayer"
	"github.com/facet-engine/facet/gems/multiplayer/link"
	"github.com/facet-engine/facet/gems/tag"
	"github.com/facet-engine/facet/gems/window"
	"github.com/facet-engine/facet/gemtest/nettest"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/tick"
	"github.com/facet-engine/facet/transform"
)

// A meddler does to a server's world, at random, all that a game could.
type meddler struct {
	*nettest.Match
	t      *testing.T
	random *rand.Rand
}

func (m meddler) place() geom.Vec3 {
	return geom.V3(m.random.Float64()*40-20, m.random.Float64()*40-20, m.random.Float64())
}

// pick returns an entity that a test has spawned, or none.
func (m meddler) pick() entity.Entity {
	things := slices.DeleteFunc(slices.Collect(m.Server.World().Entities()), func(e entity.Entity) bool {
		return !e.Has(cargoType) && !e.Has(droneType) || e.Has(entity.TransientType)
	})
	if len(things) == 0 {
		return entity.Entity{}
	}
	return things[m.random.IntN(len(things))]
}

func (m meddler) meddle() {
	w, r, e := m.Server.World(), m.random, m.pick()
	players := multiplayer.Players(w)
	player := players[r.IntN(len(players))]
	switch t := transform.Type.Get(e); r.IntN(16) {
	case 0:
		m.Server.SpawnPrefab("Crate.prefab", prefab.At(m.place()))
	case 1:
		m.Server.SpawnPrefab("Drone.prefab", prefab.At(m.place()), prefab.Set(droneType, func(d *Drone) { d.Velocity = m.place().Scale(0.2) }))
	case 2:
		m.Server.Spawn("Made", transform.At(m.place()), cargoType.With(Cargo{Friend: e.ID()}))
	case 3:
		e.Destroy()
	case 4:
		if e.State() == entity.Active {
			e.Deactivate()
		} else if e.Alive() {
			noError(m.t, e.Activate())
		}
	case 5:
		e.SetName(fmt.Sprint("Thing ", r.IntN(100)))
	case 6:
		if t != nil {
			_ = t.PlaceUnder(m.pick().ID()) // a cycle is refused
		}
	case 7:
		if t != nil {
			t.Place(geom.Transform{Translation: m.place(), Rotation: geom.FromEulerDegrees(m.place().Scale(9)), Scale: 0.5 + r.Float64()})
		}
	case 8:
		if e.Has(cargoType) && e.Has(droneType) {
			noError(m.t, cargoType.Remove(e))
		} else if e.Has(droneType) {
			noError(m.t, cargoType.Add(e, Cargo{Label: "added"}))
		}
	case 9:
		if player.Avatar.Has(boostType) {
			noError(m.t, boostType.Remove(player.Avatar))
		} else if player.Avatar.Alive() {
			noError(m.t, boostType.Add(player.Avatar, Boost{Extra: 2}))
		}
	case 10:
		if e.Alive() {
			noError(m.t, multiplayer.Give(e, player.ID*multiplayer.PlayerID(r.IntN(2))))
		}
	case 11:
		scoreType.Get(w.System(scoreType)).Points++
		transform.Move(player.Avatar, geom.V3(0.3, 0, 0))
	default:
		m.fill(cargoType.Get(e))
	}
}

func (m meddler) fill(c *Cargo) {
	switch r, way := m.random, m.random.IntN(4); {
	case c == nil:
	case way < 2:
		c.Count, c.Mask, c.Open, c.Weight, c.Age = int8(r.Int()), r.Uint64(), !c.Open, r.Float32(), time.Duration(r.Int64N(1e12))
		c.Tint.G, c.Inner.Shown, c.Friend = r.NormFloat64(), -r.Int(), m.pick().ID()
	case way == 2:
		c.Route, c.Grudges = append(c.Route, Stop{m.pick().ID(), [2]float64{1, r.Float64()}}), map[entity.ID]int{m.pick().ID(): r.Int()}
	default:
		c.Label, c.Prices = strings.Repeat("é", r.IntN(900)), map[string]int{"a": r.Int(), "b": 2} // some too long for a packet
	}
}

func TestEveryClientEndsOnTheServersState(t *testing.T) {
	eachSeed(t, func(t *testing.T, seed uint64) {
		// Every other run has too small a budget for what moves.
		m := meddler{newRange(t, seed, 3, badLine, setting{"Budget": 64000 >> (seed % 2 * 4)}), t, rand.New(rand.NewPCG(seed, 1))}
		for frame := range 360 {
			for _, c := range m.Clients {
				if m.random.IntN(15) == 0 {
					moveAction.Steer(c.World(), m.random.NormFloat64(), m.random.NormFloat64())
					fireAction.Tap(c.World())
				}
			}
			switch m.meddle(); {
			case frame == 120:
				m.Join(multiplayer.JoinOptions{Name: "Late"})
			case frame == 180 && seed%3 == 1:
				level.Switch(m.Server.World(), "Yard")
			case frame == 240:
				m.Clients[1].Drop()
			}
			m.Step(1)
		}
		for row := range entity.NewQuery1(m.Server.World(), droneType).All() {
			row.Get().Velocity = geom.Vec3{}
		}
		for _, c := range m.Clients {
			moveAction.Release(c.World())
		}
		m.Step(180 + 300*int(seed%2))
		m.CheckInSync()
		points := scoreType.Get(m.Server.World().System(scoreType)).Points
		for i, c := range m.Clients {
			if got := scoreType.Get(c.World().System(scoreType)).Points; got != points || c.Err != nil || len(multiplayer.Players(c.World())) != 4 {
				t.Errorf("client %d has %d points of %d, and the players %v: %v", i, got, points, multiplayer.Players(c.World()), c.Err)
			}
		}
	})
}

func TestDifferencesFindsWhatIsWrong(t *testing.T) {
	m := newRange(t, 1, 1, link.Conditions{}, nil)
	crate := activeNamed(m.Server.World(), "Lid")[0]
	cargoType.Get(crate).Count = 3
	transform.Move(crate, geom.V3(1, 0, 0))
	activeNamed(m.Server.World(), "Wall")[0].Destroy()
	m.Server.Spawn("New")
	differences, missing := m.Differences(m.Clients[0])
	if text := strings.Join(differences, "\n"); len(differences) != 3 || len(missing) != 1 || !strings.Contains(text, "Cargo.Count is 0, want 3") {
		t.Errorf("%d are missing, and the differences are:\n%s", len(missing), text)
	}
}

func TestAClientRunsNoRulesButThoseOfItsTransients(t *testing.T) {
	m := newRange(t, 1, 1, badLine, nil)
	drone, c := m.Server.SpawnPrefab("Drone.prefab"), m.Clients[0]
	m.Step(60)
	if got := droneType.Get(c.Copy(drone)).ticks; got != 0 {
		t.Errorf("the server's drone ticked %d times on the client", got)
	}
	if menus := activeNamed(c.World(), "Menu"); len(menus) != 1 || droneType.Get(menus[0]).ticks < 60 {
		t.Errorf("the client has %d menus, or its own does not tick", len(menus))
	}
	if sights, blocks := activeNamed(c.World(), "Sight"), activeNamed(c.World(), "Block"); len(sights) != 1 || !multiplayer.IsLocal(sights[0]) || len(blocks) != 2 {
		t.Errorf("the client has %d sights and %d blocks, want its own and two", len(sights), len(blocks))
	}
	if x := transform.Position(activeNamed(c.World(), "Wall")[0]).X; x != -3.001 {
		t.Errorf("the wall has not moved, yet it is at %v", x)
	}
	if crate := c.Copy(transform.Parent(activeNamed(m.Server.World(), "Lid")[0])); c.World().Entity(cargoType.Get(crate).Neighbour).Name() != "Lid" {
		t.Error("a reference within the prefab, which is not sent, is wrong")
	}
}

func TestWhatAClientDoesToTheServersEntitiesIsUndone(t *testing.T) {
	m := newRange(t, 1, 1, badLine, nil)
	c := m.Clients[0]
	activeNamed(c.World(), "Wall")[0].Destroy()
	activeNamed(c.World(), "Start")[0].Deactivate()
	lid := activeNamed(c.World(), "Lid")[0]
	cargoType.Get(lid).Label = "forged"
	transform.Move(lid, geom.V3(1, 0, 0))
	noError(t, gunnerType.Remove(c.Avatar()))
	noError(t, boostType.Add(activeNamed(c.World(), "Hat")[0], Boost{}))
	c.SpawnPrefab("Drone.prefab")
	level.Switch(c.World(), "Yard")
	m.Step(70)
	m.CheckInSync()
}

func TestALevelChangeArrives(t *testing.T) {
	m := newRange(t, 1, 2, badLine, nil)
	c := m.Clients[0]
	before := c.Avatar()
	level.Switch(m.Server.World(), "Yard")
	m.Step(90)
	m.CheckInSync()
	if got := level.Current(c.World()); got != "Levels/Yard.prefab" || len(activeNamed(c.World(), "Menu")) != 0 {
		t.Errorf("the client's level is %q, or it has the old one's menu", got)
	}
	if c.Avatar() != before || transform.Position(before) != geom.V3(2, 2, 0) {
		t.Errorf("the avatar, which is persistent, is at %v", transform.Position(before))
	}
	level.Load(m.Server.World(), "Range")
	m.Step(90)
	m.CheckInSync()
	if own, _ := tag.First(c.World(), multiplayer.LocalTag); before.Alive() || !own.Alive() || own != c.Avatar() {
		t.Error("a new game did not give the player a new avatar, with the tag")
	}
}

func TestAComponentArrivesWithItsValuesAndHearsOfChanges(t *testing.T) {
	m := newRange(t, 1, 1, badLine, nil)
	c, lid := m.Clients[0], activeNamed(m.Server.World(), "Lid")[0]
	wall := activeNamed(m.Server.World(), "Wall")[0]
	noError(t, boostType.Add(lid, Boost{Extra: 7}))
	noError(t, collision.Edit(wall, func(c *collision.Collider) { c.Offset.X = -10 }))
	m.Step(60)
	cargoType.Get(lid).Count++
	m.Step(60)
	if got := boostType.Get(c.Copy(lid)).startedAt; got != 7 {
		t.Errorf("the component started with %v", got)
	}
	if got := cargoType.Get(c.Copy(lid)).heard; got != 1 {
		t.Errorf("one change was heard %d times", got)
	}
	if hit, _ := collision.Raycast(c.World(), geom.V3(-1, 0, 0), geom.V3(-20, 0, 0), collision.Filter{}); math.Abs(hit.Point.X+12.5) > 0.01 {
		t.Errorf("the edited wall is hit at %v", hit.Point)
	}
}

func TestAClientKeepsTheServersTimeAndPause(t *testing.T) {
	m := newRange(t, 1, 0, badLine, nil)
	m.Step(600)
	c := m.Join(multiplayer.JoinOptions{})
	m.Step(120)
	if lag := tick.Now(m.Server.World()).Elapsed - tick.Now(c.World()).Elapsed; lag < 150*time.Millisecond || lag > 250*time.Millisecond {
		t.Errorf("the client's clock is %v behind, want half the round trip and 100 ms", lag)
	}
	level.Pause(m.Server.World())
	m.Step(60)
	moveAction.Steer(c.World(), 1, 0)
	m.Step(60)
	if !level.Paused(c.World()) || tick.Now(c.World()).Elapsed != tick.Now(m.Server.World()).Elapsed || transform.Position(c.Avatar()).X != 0 {
		t.Errorf("in a pause the client is at %v, at %v", transform.Position(c.Avatar()), tick.Now(c.World()))
	}
	level.Resume(m.Server.World())
	m.Step(60)
	if level.Paused(c.World()) || transform.Position(m.Original(c.Avatar())).X < 1 {
		t.Error("the game did not go on")
	}
}

func TestContinuingASaveKeepsTheClients(t *testing.T) {
	m := nettest.Options{Game: rangeOptions(1, nil), Clients: 1, Line: badLine, Host: true}.New(t, rangeModules...)
	level.Save(m.Server.World(), "slot")
	late := m.Join(multiplayer.JoinOptions{Name: "Late"})
	moveAction.Steer(m.Clients[0].World(), 1, 0)
	m.Server.SpawnPrefab("Crate.prefab")
	m.Step(90)
	moveAction.Release(m.Clients[0].World())
	m.Step(30)
	level.Continue(m.Server.World(), "slot")
	m.Step(90)
	m.CheckInSync()
	if x := transform.Position(m.Clients[0].Avatar()).X; x != 0 || !late.Avatar().Alive() || len(activeNamed(late.World(), "Gunner")) != 3 {
		t.Errorf("the first client is at %v, and there are %d gunners", x, len(activeNamed(late.World(), "Gunner")))
	}
}

func TestAMenuThatAClientHasClosedStaysClosed(t *testing.T) {
	m := newRange(t, 1, 1, link.Conditions{}, nil)
	c := m.Clients[0]
	sight := activeNamed(c.World(), "Sight")[0]
	sight.Deactivate()
	noError(t, boostType.Add(m.Original(c.Avatar()), Boost{}))
	if m.Step(20); sight.State() == entity.Active {
		t.Error("a change to its parent has opened it")
	}
}

func TestARenameOnAClientIsUndone(t *testing.T) {
	m := newRange(t, 1, 1, link.Conditions{}, nil)
	activeNamed(m.Clients[0].World(), "Wall")[0].SetName("Door")
	m.Step(70)
	m.CheckInSync()
}

func TestAClientsOwnPauseIsItsOwn(t *testing.T) {
	m := newRange(t, 1, 1, link.Conditions{}, nil)
	c := m.Clients[0]
	tick.SetPaused(c.World(), true)
	for _, event := range []func(){c.Drop, func() { level.Pause(m.Server.World()) }, func() { level.Resume(m.Server.World()) }} {
		event()
		if m.Step(30); !tick.Paused(c.World()) {
			t.Fatal("the pause has ended")
		}
	}
}

// upset does what is rarer than [meddler.meddle], and takes more apart.
func (m meddler) upset(saved *entity.Checkpoint) {
	w, r, e := m.Server.World(), m.random, m.pick()
	switch c := m.Clients[r.IntN(len(m.Clients))]; r.IntN(40) {
	case 0:
		noError(m.t, w.Checkpoint(saved))
	case 1:
		noError(m.t, w.Rewind(saved))
	case 2:
		level.Switch(w, []string{"Yard", "Range"}[r.IntN(2)])
	case 3:
		tick.SetPaused(w, !tick.Paused(w))
	case 4:
		c.Drop()
	case 5:
		prefab.Despawn(m.Original(c.Avatar()))
	case 6, 7, 8:
		transform.Move(m.Original(c.Avatar()), m.place())
	default:
		if policy := multiplayer.ReplicationType.Get(e); policy != nil {
			policy.Scope = multiplayer.Scope(r.IntN(4))
		} else if e.Alive() {
			noError(m.t, multiplayer.ReplicationType.Add(e, multiplayer.Replication{Scope: multiplayer.Scope(r.IntN(4))}))
		}
	}
}

// mayHave reports whether the scopes let a player be sent an entity.
func mayHave(player multiplayer.PlayerID, e entity.Entity) bool {
	for ; e.Alive(); e = transform.Parent(e) {
		if r := multiplayer.ReplicationType.Get(e); r != nil && (r.Scope == multiplayer.Nobody || r.Scope == multiplayer.OwnerOnly && multiplayer.OwnerOf(e) != player) {
			return false
		}
	}
	return true
}

func TestClientsEndOnWhatTheyMaySeeWhateverTheServerDoes(t *testing.T) {
	eachSeed(t, func(t *testing.T, seed uint64) {
		radius := float64(seed % 2 * 15)
		m := meddler{newRange(t, seed, 2, badLine, setting{"InterestRadius": radius, "Budget": 64000 >> (seed / 2 % 2 * 3)}), t, rand.New(rand.NewPCG(seed, 2))}
		w := m.Server.World()
		var saved entity.Checkpoint
		noError(t, w.Checkpoint(&saved))
		for frame := range 400 {
			if m.meddle(); frame%4 == 0 {
				m.upset(&saved)
			}
			m.Step(1)
		}
		tick.SetPaused(w, true)
		m.Step(200)
		for i, c := range m.Clients {
			differences, missing := m.Differences(c)
			for e := range w.Entities() {
				eye := m.Original(c.Avatar())
				near := radius == 0 || eye.Alive() && transform.Position(e).Distance(transform.Position(eye)) < radius
				if may := mayHave(idOf(c), e); !may && c.Copy(e).Alive() || may && near && slices.Contains(missing, e) {
					differences = append(differences, fmt.Sprintf("%s %v: it may be sent: %v", e.Name(), e.ID(), may))
				}
			}
			if differences != nil || c.Err != nil {
				t.Errorf("client %d has the error %v, and differs:\n%s", i, c.Err, strings.Join(differences, "\n"))
			}
		}
		// Nothing is left behind, in any state.
		for _, e := range slices.Collect(w.Entities()) {
			e.Destroy()
		}
		m.Step(60)
		for _, c := range m.Clients {
			for e := range c.World().Entities() {
				t.Errorf("%s is left, %v", e.Name(), e.State())
			}
		}
	})
}

func TestAnEntityEndsOnAClientAsItDoesOnTheServer(t *testing.T) {
	m := newRange(t, 1, 1, link.Conditions{}, nil)
	c := m.Clients[0]
	original, heard, known := m.Original(c.Avatar()), 0, false
	for _, ctx := range []entity.Context{m.Server.Context(), c.Context()} {
		noError(t, gunnerBus.Connect(ctx, func(place string, e entity.Entity) {
			if place == "Deactivate" {
				window.Play(gunnerType.Get(e).ctx, "cry.wav", 1)
				known = multiplayer.IsLocal(e) && multiplayer.ServerID(e) == original.ID()
			}
		}))
	}
	noError(t, window.EffectBus.Connect(c.Context(), func(window.Effect) { heard++ }))
	prefab.Despawn(original)
	if m.Step(20); heard != 1 || !known {
		t.Errorf("its cry was heard %d times, and it knew whose it was: %v", heard, known)
	}
}

func TestNoFrameHasALevelWithoutItsPlayersInPlace(t *testing.T) {
	m := nettest.Options{Game: rangeOptions(1, nil), Clients: 1, Line: link.Conditions{Delay: badLine.Delay}, Host: true}.New(t, rangeModules...)
	level.Switch(m.Server.World(), "Yard")
	for frame := range 30 {
		m.Step(1)
		for _, w := range []*entity.World{m.Server.World(), m.Clients[0].World()} {
			p, _ := multiplayer.LocalPlayer(w)
			if inYard, atGate := len(activeNamed(w, "Gate")) > 0, transform.Position(p.Avatar).X == 2; inYard != atGate || frame == 29 && !inYard {
				t.Fatalf("in frame %d of %s, the avatar is at %v", frame, level.Current(w), transform.Position(p.Avatar))
			}
		}
	}
}
