package multiplayer_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/multiplayer"
	"github.com/facet-engine/facet/gems/multiplayer/link"
	"github.com/facet-engine/facet/gems/window"
	"github.com/facet-engine/facet/gemtest/nettest"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/tick"
	"github.com/facet-engine/facet/transform"
)

const stride = 5.0 / 60 // of a gunner, in a frame

func eachSeed(t *testing.T, f func(t *testing.T, seed uint64)) {
	for seed := range uint64(*seeds) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			f(t, seed)
		})
	}
}

func TestTheOwnersInputShowsInTheSameFrame(t *testing.T) {
	eachSeed(t, func(t *testing.T, seed uint64) {
		m := newRange(t, seed, 2, badLine, nil)
		c := m.Clients[0]
		for frame := range 600 {
			y := float64(frame/7%3 - 1)
			moveAction.Steer(c.World(), 0, y)
			before := transform.Position(c.Avatar())
			m.Step(1)
			if moved := transform.Position(c.Avatar()).Sub(before); moved.Distance(geom.V3(0, y*stride, 0)) > 1e-6 {
				t.Fatalf("in frame %d, steering by %v moved the avatar by %v", frame, y, moved)
			}
		}
		if got := correctionsOf(c); got != 0 {
			t.Errorf("nothing got in the way, yet there were %d corrections", got)
		}
	})
}

func TestAWallIsPredicted(t *testing.T) {
	m := newRange(t, 1, 1, badLine, nil)
	c := m.Clients[0]
	moveAction.Steer(c.World(), -1, 0.3)
	for range 200 {
		if m.Step(1); transform.Position(c.Avatar()).X < -2.11 {
			t.Fatalf("the avatar is in the wall, at %v", transform.Position(c.Avatar()))
		}
	}
	if got := correctionsOf(c); got != 0 {
		t.Errorf("%d corrections", got)
	}
}

func TestACorrectionIsReplayedAndSmoothed(t *testing.T) {
	eachSeed(t, func(t *testing.T, seed uint64) {
		m := newRange(t, seed, 1, badLine, nil)
		c := m.Clients[0]
		avatar := c.Avatar()
		moveAction.Steer(c.World(), 0, 1)
		m.Step(30)
		transform.Move(m.Original(avatar), geom.V3(1, 0, 0))
		gunnerType.Get(m.Original(avatar)).Ammo = 5
		for range 90 {
			before := transform.Position(avatar)
			m.Step(1)
			// The walk goes on undisturbed, and the push is spread over many frames.
			if moved := transform.Position(avatar).Sub(before); math.Abs(moved.Y-stride) > 0.01 || moved.X < -0.01 || moved.X > 0.25 {
				t.Fatalf("in one frame the avatar moved by %v", moved)
			}
		}
		g := gunnerType.Get(avatar)
		if x := transform.Position(avatar).X; x != 1 || g.Ammo != 5 || correctionsOf(c) != 1 || g.again < 9 || g.again > 24 {
			t.Errorf("it is at %v with %d shots, after %d corrections that ran %d inputs again", x, g.Ammo, correctionsOf(c), g.again)
		}
		if got := multiplayer.Links(m.Server.World())[0].Corrections; got != 1 {
			t.Errorf("the server counts %d corrections", got)
		}
	})
}

func TestATeleportIsNotSmoothed(t *testing.T) {
	for name, jump := range map[string]func(entity.Entity){
		"told": func(e entity.Entity) { transform.Move(e, geom.V3(2, 0, 0)); multiplayer.Teleport(e) },
		"far":  func(e entity.Entity) { transform.Move(e, geom.V3(20, 0, 0)) },
	} {
		m := newRange(t, 1, 2, badLine, nil)
		original := m.Original(m.Clients[0].Avatar())
		jump(original)
		for range 60 {
			m.Step(1)
			for _, c := range m.Clients {
				if x := transform.Position(c.Copy(original)).X; x != 0 && x != transform.Position(original).X {
					t.Fatalf("%s: a client shows it on the way, at %v", name, x)
				}
			}
		}
		m.CheckInSync()
	}
}

func TestOthersMoveEvenly(t *testing.T) {
	eachSeed(t, func(t *testing.T, seed uint64) {
		m := newRange(t, seed, 1, badLine, nil)
		drone := m.Server.SpawnPrefab("Drone.prefab", prefab.Set(droneType, func(d *Drone) { d.Velocity.Y = 6 }))
		m.Step(90)
		shown, uneven := m.Clients[0].Copy(drone), 0
		const frames = 600
		for range frames {
			before := transform.Position(shown).Y
			m.Step(1)
			now := transform.Position(shown).Y
			if math.Abs(now-before-0.1) > 0.02 {
				uneven++
			}
			if fuel := droneType.Get(shown).Fuel; now < before || math.Abs(fuel+now) > 0.01 {
				t.Fatalf("it went from %v to %v, with the fuel %v", before, now, fuel)
			}
		}
		if uneven > frames/50 { // two losses in a row outlast the delay
			t.Errorf("%d of %d frames were a fifth off the even pace", uneven, frames)
		}
	})
}

func TestWhatStartsToMoveDoesNotJump(t *testing.T) {
	m := newRange(t, 1, 1, link.Conditions{}, nil)
	drone := m.Server.SpawnPrefab("Drone.prefab")
	m.Step(300)
	droneType.Get(drone).Velocity.Y = 6
	for range 30 {
		before := transform.Position(m.Clients[0].Copy(drone)).Y
		m.Step(1)
		if moved := transform.Position(m.Clients[0].Copy(drone)).Y - before; moved > 0.11 {
			t.Fatalf("it moved by %v in a frame", moved)
		}
	}
}

// shootAtADrone has a client fire whenever it sees a fast drone well in or well out of
// its line. It returns what the shots hit there, and on the server.
func shootAtADrone(t *testing.T, seed uint64, rewind bool) (seen, judged []entity.ID) {
	m := newRange(t, seed, 1, badLine, nil)
	c := m.Clients[0]
	gunnerType.Get(m.Original(c.Avatar())).NoRewind = !rewind
	drone := m.Server.SpawnPrefab("Drone.prefab", prefab.At(geom.V3(10, 0, 0)), prefab.Set(droneType, func(d *Drone) { d.Velocity.Y, d.Range = 9, 3 }))
	m.Step(60)
	for frame := range 1200 {
		if off := math.Abs(transform.Position(c.Copy(drone)).Y); frame%3 == 0 && math.Abs(off-0.5) > 0.05 {
			fireAction.Tap(c.World())
		}
		before := transform.Position(drone)
		if m.Step(1); math.Abs(transform.Position(drone).Distance(before)-0.15) > 1e-6 {
			t.Fatalf("a rewind has disturbed the drone, which went from %v to %v", before, transform.Position(drone))
		}
	}
	m.Step(60)
	if fuel := droneType.Get(drone).Fuel; math.Abs(fuel+9*22) > 1e-3 {
		t.Errorf("a rewind has disturbed the fuel, which is %v", fuel)
	}
	return gunnerType.Get(c.Avatar()).shots, gunnerType.Get(m.Original(c.Avatar())).shots
}

func TestAShotHitsWhatTheShooterSaw(t *testing.T) {
	eachSeed(t, func(t *testing.T, seed uint64) {
		seen, judged := shootAtADrone(t, seed, true)
		hits := len(slices.DeleteFunc(slices.Clone(seen), func(id entity.ID) bool { return id == 0 }))
		if !slices.Equal(seen, judged) || hits < 30 || len(seen)-hits < 30 {
			t.Errorf("of %d shots the shooter saw %d hit:\n%v\nand the server judged\n%v", len(seen), hits, seen, judged)
		}
	})
}

func TestWithoutARewindTheSameShotsMiss(t *testing.T) {
	seen, judged := shootAtADrone(t, 1, false)
	for i := range seen {
		if seen[i] != 0 && judged[i] != 0 {
			t.Fatalf("shot %d hit, so the line does not test the rewind", i)
		}
	}
}

func TestRewindPutsBackFields(t *testing.T) {
	m := newRange(t, 1, 1, badLine, nil)
	drone := m.Server.SpawnPrefab("Drone.prefab", prefab.Set(droneType, func(d *Drone) { d.Velocity.Y = 6 }))
	m.Step(120)
	now := droneType.Get(drone).Fuel
	multiplayer.Rewind(m.Original(m.Clients[0].Avatar()), func() {
		if then := droneType.Get(drone).Fuel; then-now < 1.2 || math.Abs(then+transform.Position(drone).Y) > 0.01 {
			t.Errorf("the fuel is %v, and was %v at %v", now, then, transform.Position(drone))
		}
	})
	if got := droneType.Get(drone).Fuel; got != now {
		t.Errorf("afterwards it is %v, want %v", got, now)
	}
}

func TestEachPlayerHearsAShotOnce(t *testing.T) {
	m := nettest.Options{Game: rangeOptions(1, nil), Clients: 2, Line: badLine, Host: true}.New(t, rangeModules...)
	shooter := m.Clients[0]
	original := m.Original(shooter.Avatar())
	var heard [3]int
	for i, ctx := range []entity.Context{m.Server.Context(), shooter.Context(), m.Clients[1].Context()} {
		noError(t, window.EffectBus.Connect(ctx, func(e window.Effect) {
			if heard[i]++; e.File != "shot.wav" || e.Volume != 1 || multiplayer.ServerID(e.By) != original.ID() {
				t.Errorf("machine %d heard %v", i, e)
			}
		}))
	}
	// A menu's click is for the host alone.
	noError(t, tick.AlwaysBus.Connect(m.Server.Context(), tick.Func(func(now tick.Time) {
		if now.Frame%100 == 0 {
			heard[0]--
			window.Play(gunnerType.Get(original).ctx, "shot.wav", 1)
		}
	})))
	for range 10 {
		fireAction.Tap(shooter.World())
		transform.Move(original, geom.V3(0, 0.5, 0)) // so that the shot is replayed
		m.Step(20)
	}
	m.Step(60)
	if heard != [3]int{10, 10, 10} || gunnerType.Get(shooter.Avatar()).again < 50 {
		t.Errorf("ten shots were heard %v times, with %d inputs run again", heard, gunnerType.Get(shooter.Avatar()).again)
	}
}

func TestEachInputIsRunOnceOnTheServer(t *testing.T) {
	eachSeed(t, func(t *testing.T, seed uint64) {
		m := newRange(t, seed, 1, badLine, nil)
		c := m.Clients[0]
		moveAction.Steer(c.World(), 1, 0)
		m.Step(600)
		moveAction.Release(c.World())
		m.Step(60)
		if x := transform.Position(m.Original(c.Avatar())).X; math.Abs(x-600*stride) > 1e-4 {
			t.Errorf("the server ran %v of 600 inputs", x/stride)
		}
	})
}

func TestAFastClockGainsNothing(t *testing.T) {
	m := newRange(t, 1, 1, link.Conditions{}, nil)
	c := m.Clients[0]
	moveAction.Steer(c.World(), 1, 0)
	for range 600 {
		m.Step(1)
		c.Step(2)
	}
	// It has the 200 ms in the bank, and 1%.
	if steps := transform.Position(m.Original(c.Avatar())).X / stride; steps < 590 || steps > 600+13+6 {
		t.Errorf("in 600 frames it took %v steps", steps)
	}
}

func TestASilentPlayerIsGivenEmptyInput(t *testing.T) {
	m := newRange(t, 1, 1, link.Conditions{}, nil)
	c := m.Clients[0]
	moveAction.Steer(c.World(), 1, 0)
	m.Step(30)
	g := gunnerType.Get(m.Original(c.Avatar()))
	before := g.inputs
	m.Server.Step(120)
	if got := g.inputs - before; got < 100 || g.Velocity != (geom.Vec3{}) {
		t.Errorf("in two seconds it ran %d inputs, and has the velocity %v", got, g.Velocity)
	}
	moveAction.Release(c.World())
	m.Step(60)
	m.CheckInSync()
}

func TestEachInputIsRunAtAnyRate(t *testing.T) {
	for _, rates := range [][2]int{{20, 30}, {144, 60}, {60, 5}, {240, 5}} {
		m := nettest.Options{Game: rangeOptions(1, setting{"UpdateRate": rates[1], "Timeout": 1})}.New(t, rangeModules...)
		m.Network.Conditions = badLine
		c, step := m.Join(multiplayer.JoinOptions{}), time.Second/time.Duration(rates[0])
		run := func(seconds int) {
			for range seconds * rates[0] {
				m.Network.Advance(step)
				for _, w := range []*entity.World{m.Server.World(), c.World()} {
					noError(t, app.Of(w).Run(context.Background(), app.Pace{Frames: 1, Rate: float64(rates[0])}))
				}
			}
		}
		run(3)
		moveAction.Steer(c.World(), 1, 0)
		run(2)
		moveAction.Release(c.World())
		run(3)
		if x := transform.Position(m.Original(c.Avatar())).X; x < 9.99 || x > 10.01 || correctionsOf(c) != 0 {
			t.Errorf("at %d frames and %d updates a second the player walked %v of 10, with %d corrections: %v", rates[0], rates[1], x, correctionsOf(c), c.Err)
		}
	}
}

func TestAnAvatarRunsOnUntilItsEndIsShown(t *testing.T) {
	m := newRange(t, 1, 1, badLine, nil)
	c := m.Clients[0]
	avatar := c.Avatar()
	moveAction.Steer(c.World(), 1, 0)
	m.Step(30)
	prefab.Despawn(m.Original(avatar))
	if m.Step(40); avatar.Alive() || correctionsOf(c) != 0 {
		t.Errorf("it was pulled back %d times", correctionsOf(c))
	}
}
