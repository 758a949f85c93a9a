package snapshot_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/snapshot"
	"github.com/facet-engine/facet/tick"
	"github.com/facet-engine/facet/transform"
)

const headerSize = 24

func TestFileHoldsSeveralWorlds(t *testing.T) {
	worlds := []*entity.World{simulate(t, 1, 5), simulate(t, 2, 9)}
	var saved []*snapshot.Snapshot
	for i, name := range []string{"first", "second"} {
		s, err := snapshot.Take(worlds[i])
		must(t, err)
		s.Name, saved = name, append(saved, s)
	}
	path := filepath.Join(t.TempDir(), "server.snapshot")
	must(t, snapshot.Save(path, saved...))
	loaded, err := snapshot.Load(path)
	if must(t, err); len(loaded) != 2 {
		t.Fatalf("%d worlds", len(loaded))
	}
	for i, s := range loaded {
		w := simulationWorld(t, 0)
		_, err := s.Restore(w)
		if must(t, err); s.Name != saved[i].Name || !bytes.Equal(save(t, w), save(t, worlds[i])) {
			t.Errorf("world %d, %q, differs", i, s.Name)
		}
	}
	if snapshot.Save(path) == nil {
		t.Error("a file was replaced with no worlds")
	}
}

func TestReadStopsAtTheEndOfItsSnapshots(t *testing.T) {
	stream := bytes.NewBuffer(append(save(t, simulate(t, 1, 2)), "next"...))
	_, err := snapshot.Read(stream)
	if must(t, err); stream.String() != "next" {
		t.Fatalf("%q is left", stream)
	}
}

func TestBadFileIsRefusedByName(t *testing.T) {
	good := save(t, simulate(t, 1, 3))
	with := func(at int, b byte) []byte { return slices.Concat(good[:at], []byte{b}, good[at+1:]) }
	for name, c := range map[string]struct {
		data []byte
		want error
	}{
		"empty":        {nil, snapshot.ErrTruncated},
		"half header":  {good[:12], snapshot.ErrTruncated},
		"a byte short": {good[:len(good)-1], snapshot.ErrTruncated},
		"a prefab":     {[]byte(`{"Entities": {}}`), snapshot.ErrNotSnapshot},
		"a bit":        {with(200, good[200]^1), snapshot.ErrCorrupt},
		"no version":   {with(8, 0), snapshot.ErrCorrupt},
		"newer":        {with(8, 3), snapshot.ErrNewer},
		"oversized":    {with(16, 1), snapshot.ErrTooLarge},
		"no worlds":    {sealed(2, []byte{1}), snapshot.ErrCorrupt},
	} {
		path := filepath.Join(t.TempDir(), "bad.snapshot")
		must(t, os.WriteFile(path, c.data, 0o600))
		if _, err := snapshot.Load(path); !errors.Is(err, c.want) || !strings.HasPrefix(err.Error(), path) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

// sealed puts a correct header on a body, so that damage gets past the checksum.
func sealed(format uint32, body []byte) []byte {
	header := binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint32([]byte("FACETSNP"), format), uint64(len(body)))
	return append(binary.LittleEndian.AppendUint32(header, crc32.ChecksumIEEE(body)), body...)
}

// tryDamaged checks that a body is refused with the world untouched, or stops
// the world with a component's error, or gives a world that works.
func tryDamaged(t *testing.T, format uint32, body []byte) (restored bool) {
	w := simulate(t, 3, 1)
	before := save(t, w)
	if _, err := tryRestore(sealed(format, body), w); err != nil {
		if _, blamed := errors.AsType[*entity.ComponentError](err); !blamed && !bytes.Equal(save(t, w), before) {
			t.Fatalf("the world was changed before: %v", err)
		}
		return false
	}
	for range 3 {
		if err := tick.Step(w, 20*time.Millisecond); err != nil {
			if panicked, ok := errors.AsType[*entity.PanicError](err); ok && strings.Contains(panicked.Place, "_test.go") {
				return true // the agents trust their own state
			}
			t.Fatal(err)
		}
	}
	if _, err := snapshot.Read(bytes.NewReader(save(t, w))); err != nil {
		t.Fatal(err)
	}
	must(t, w.Close())
	return true
}

func TestDamageBehindAGoodChecksumNeverCrashes(t *testing.T) {
	body := save(t, simulate(t, 5, 4))[headerSize:]
	random, outcomes := rand.New(rand.NewPCG(1, 1)), map[bool]int{}
	for range 600 {
		damaged := slices.Clone(body)
		damaged[random.IntN(1+random.IntN(len(body)))] ^= 1 << random.IntN(8)
		outcomes[tryDamaged(t, 2, damaged)]++
	}
	if outcomes[true] == 0 || outcomes[false] == 0 {
		t.Fatalf("restored or not: %v", outcomes)
	}
}

func FuzzRestore(f *testing.F) {
	old, err := os.ReadFile("testdata/simulation1.snapshot")
	must(f, err)
	f.Add(uint32(1), old[headerSize:])
	f.Add(uint32(2), save(f, simulate(f, 1, 1))[headerSize:])
	f.Add(uint32(2), save(f, simulate(f, 2, 6))[headerSize:])
	f.Fuzz(func(t *testing.T, format uint32, body []byte) { tryDamaged(t, format, body) })
}

// Every later version must open this file. Never write it again: add another.
func TestFormat1StillOpens(t *testing.T) {
	snapshots, err := snapshot.Load("testdata/format1.snapshot")
	must(t, err)
	w := newWorld(t, 0, transform.Type, OvenType, luggageType)
	problems, err := snapshots[0].Restore(w)
	if must(t, err); problems != nil || snapshots[0].Name != "bakery" {
		t.Fatalf("%q: %v", snapshots[0].Name, problems)
	}
	must(t, tick.Step(w, 30*time.Second))
	entities := slices.Collect(w.Entities())
	shop, oven := entities[0], entities[1]
	next, err := w.Spawn("")
	must(t, err)
	for what, ok := range map[string]bool{
		"names":     shop.Name() == "Shop" && oven.Name() == "Oven",
		"hierarchy": transform.Parent(oven) == shop && transform.Position(oven) == geom.V3(11, 2, 3),
		"property":  luggageType.Get(shop).Weight == 2.5,
		"timer":     OvenType.Get(oven).Loaves == 2,
		"clock":     tick.Now(w) == tick.Time{Delta: 30, Elapsed: 150 * time.Second, Frame: 5},
		"free list": next.ID().String() == "[3.2]",
		"random":    w.Rand().Uint64() == rand.NewPCG(42, 0).Uint64(),
	} {
		if !ok {
			t.Error(what)
		}
	}
}

// The release wrote this of the simulation, with changed entities, holes and timers.
func TestASimulationInFormat1GoesOn(t *testing.T) {
	data, err := os.ReadFile("testdata/simulation1.snapshot")
	must(t, err)
	w := restore(t, data, simulationWorld(t, 0))
	again := restore(t, save(t, w), simulationWorld(t, 0))
	if first := run(t, w, 10); len(first) == 0 || !slices.Equal(first, run(t, again, 10)) {
		t.Error("it goes on otherwise once it has been saved again")
	}
}
