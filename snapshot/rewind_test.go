package snapshot_test

import (
	"bytes"
	"errors"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/snapshot"
	"github.com/facet-engine/facet/tick"
)

func TestARewoundSimulationGoesOnAsItDidBefore(t *testing.T) {
	for seed := range uint64(25) {
		w := simulate(t, seed, int(seed))
		var start, end entity.Checkpoint
		must(t, w.Checkpoint(&start))
		frames := 1 + int(seed%5*seed%20)
		data, first := save(t, w), run(t, w, frames)
		must(t, w.Checkpoint(&end))
		ended := save(t, w)
		for round := range 2 {
			if must(t, w.Rewind(&start)); !bytes.Equal(save(t, w), data) {
				t.Fatalf("seed %d, round %d: the rewound world saves differently", seed, round)
			}
			if diff := cmp.Diff(first, run(t, w, frames)); diff != "" {
				t.Fatalf("seed %d, round %d: %s", seed, round, diff)
			}
		}
		if must(t, errors.Join(w.Rewind(&start), w.Rewind(&end))); !bytes.Equal(save(t, w), ended) {
			t.Fatalf("seed %d: going forward gave another world", seed)
		}
		if hash, err := restore(t, ended, simulationWorld(t, 0)).Hash(); err != nil || hash != end.Hash() {
			t.Fatalf("seed %d: the restored world has another hash, or %v", seed, err)
		}
	}
}

func TestARewindGivesBackATimerWithoutRestartingItsComponent(t *testing.T) {
	var ctx entity.Context
	w := probeWorld(t, func(c entity.Context) error { ctx = c; return nil })
	spawnProbe(t, w, "e")
	tick.After(ctx, "fuse", 2*time.Second, func() { say(ctx, "bang") })
	var c entity.Checkpoint
	must(t, w.Checkpoint(&c))
	*journal.Get(w) = nil
	for range 2 {
		must(t, tick.Step(w, 2*time.Second))
		tick.After(ctx, "later", 0, func() { say(ctx, "later") })
		must(t, w.Rewind(&c))
		expectJournal(t, w, "e bang")
	}
	ctx.Entity().Destroy()
	if err := w.Rewind(&c); !errors.Is(err, tick.LostTimer) || w.Len() != 1 || w.Handle().Err() != nil {
		t.Errorf("a timer with no Resume gave %v", err)
	}
}

func TestATimerOfAComponentThatWasAddedLiveFiresOnce(t *testing.T) {
	greet := func(ctx entity.Context) error {
		tick.After(ctx, "greet", time.Second, func() { say(ctx, "hello") })
		return nil
	}
	w := probeWorld(t, greet)
	e, err := w.Spawn("e")
	must(t, errors.Join(err, probeType.Add(e, probe{}), tick.Step(w, time.Second)))
	restored := restore(t, save(t, w), probeWorld(t, greet))
	must(t, tick.Step(restored, time.Minute))
	expectJournal(t, restored, "e init*, e on(0,-1)*")
}

func TestARestoreInPlaceKeepsOnlyTheEntitiesThatItBringsBackAlive(t *testing.T) {
	w := probeWorld(t, nil)
	player, start := spawnProbe(t, w, "player"), save(t, w)
	var c entity.Checkpoint
	must(t, w.Checkpoint(&c))
	arrow := spawnProbe(t, w, "arrow")
	restore(t, start, w)
	chest, later := spawnProbe(t, w, "chest"), save(t, w)
	restore(t, start, w)
	bolt := spawnProbe(t, w, "bolt")
	restore(t, later, w)
	if chest.ID() != arrow.ID() || arrow.Alive() || bolt.Alive() || !player.Alive() || w.Entity(chest.ID()).Name() != "chest" || w.Rewind(&c) == nil {
		t.Errorf("the arrow is %v, the bolt %v and the player %v", arrow.State(), bolt.State(), player.State())
	}
}

func TestAWorldThatHasShrunkKeepsItsQueryOrder(t *testing.T) {
	type unit struct {
		N    int
		Path [1000]float64
	}
	unitType := entity.DefineData(unit{}, entity.Descriptor{UUID: uuid(40)})
	template, err := entity.NewTemplate("", unitType.New())
	w := newWorld(t, 0, unitType)
	must(t, errors.Join(err, template.SpawnMany(w, 5000, func(i int, e entity.Entity) { unitType.Get(e).N = i })))
	for e := range w.Entities() {
		if unitType.Get(e).N%1000 != 999 {
			e.Destroy()
		}
	}
	goOn := func(w *entity.World) (order []int) {
		must(t, template.SpawnMany(w, 1200, nil))
		for row := range entity.NewQuery1(w, unitType).All() {
			order = append(order, row.ID().Index())
		}
		return order
	}
	if restored := restore(t, save(t, w), newWorld(t, 0, unitType)); !slices.Equal(goOn(restored), goOn(w)) {
		t.Error("the orders differ")
	}
}

type (
	ledger      struct{ coins map[string]int }
	savedLedger struct{ Coins map[string]int }
)

func (l *ledger) Save(into *savedLedger) { into.Coins = maps.Clone(l.coins) }
func (l *ledger) Load(from *savedLedger) { l.coins = maps.Clone(from.Coins) }

var ledgers = entity.DefineSection(entity.Descriptor{Name: "Ledger", UUID: uuid(41)}, func(*entity.World) *ledger { return new(ledger) })

func TestASectionIsSavedLikeAComponent(t *testing.T) {
	w, stranger := newWorld(t, 0, ledgers), newWorld(t, 0)
	ledgers.Get(w).coins = map[string]int{"Ada": 3}
	data := save(t, w)
	if got := ledgers.Get(restore(t, data, newWorld(t, 0, ledgers))).coins; got["Ada"] != 3 {
		t.Errorf("got %v", got)
	}
	if _, err := tryRestore(data, stranger); !errors.Is(err, snapshot.MissingType) {
		t.Errorf("restoring without it gave %v", err)
	}
	ledgers.Get(stranger).coins = map[string]int{"Bo": 1}
	if _, err := snapshot.Take(stranger); !errors.Is(err, snapshot.ErrUnregistered) {
		t.Errorf("saving without it gave %v", err)
	}
}

func TestWhatIsTransientIsNotSavedAndCanBeMadeAgain(t *testing.T) {
	glowType := entity.Define(probe{}, entity.Descriptor{Name: "Glow", UUID: uuid(42), Transient: true})
	activate := func(ctx entity.Context) (err error) {
		if c, _ := ctx.Component(); c.Type == scoreType {
			_, err = ctx.World().Spawn("hud", entity.TransientType.New(), probeType.New())
		} else if c.Type == glowType || ctx.Entity().Name() == "hud" {
			tick.After(ctx, ctx.Entity().Name(), time.Second, func() {})
			err = errors.Join(pokeBus.Connect(ctx, nil), channelBus.ConnectTo(ctx, "", nil))
		}
		return err
	}
	w := probeWorld(t, activate, scoreType.New())
	e, err := w.Spawn("e", probeType.New(), glowType.New())
	must(t, err)
	restored := restore(t, save(t, w), probeWorld(t, activate))
	if restored.Len() != 2 || len(restored.Entity(e.ID()).Components()) != 1 || spawnProbe(t, restored, "").ID() != spawnProbe(t, w, "").ID() {
		t.Errorf("got %d entities, and %v", restored.Len(), restored.Entity(e.ID()).Components())
	}
}

func TestARunningSystemComponentIsRestartedToMakeTheConnectionsThatItHad(t *testing.T) {
	var server entity.Context
	listen := func(ctx entity.Context) error {
		if server = ctx; serverType.Get(ctx.Entity()).Count > 0 {
			return channelBus.ConnectTo(ctx, "bids", nil)
		}
		return nil
	}
	w := probeWorld(t, listen, serverType.New())
	serverType.Get(server.Entity()).Count = 1
	must(t, listen(server))
	if restored := restore(t, save(t, w), probeWorld(t, listen, serverType.New())); channelBus.Len(restored) != 1 {
		t.Error("the connection is lost")
	}
}

func TestTheRowOfADestroyedEntityOfAMissingTypeCostsNothing(t *testing.T) {
	w := newWorld(t, 0, luggageType)
	e, err := w.Spawn("", luggageType.New())
	must(t, err)
	e.Destroy()
	restore(t, save(t, w), newWorld(t, 0))
}

func TestWhatIsTransientDoesNotReachTheHashThroughTheClock(t *testing.T) {
	glowType := entity.Define(probe{}, entity.Descriptor{Name: "Glow", UUID: uuid(42), Transient: true})
	hash := func(components ...entity.Component) uint64 {
		w := probeWorld(t, func(ctx entity.Context) error {
			tick.After(ctx, "fade", time.Second, func() {})
			return nil
		})
		_, err := w.Spawn("e", components...)
		sum, hashErr := w.Hash()
		must(t, errors.Join(err, hashErr))
		return sum
	}
	if hash(glowType.New()) != hash() {
		t.Error("a transient timer changed the hash")
	}
	if hash(glowType.New(), probeType.New()) != hash(probeType.New()) {
		t.Error("a transient component changed the hash of another's timer")
	}
}
