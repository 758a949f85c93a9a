package level_test

import (
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/input"
	"github.com/facet-engine/facet/gems/level"
	"github.com/facet-engine/facet/gemtest"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/snapshot"
	"github.com/facet-engine/facet/tick"
	"github.com/facet-engine/facet/transform"
	"github.com/facet-engine/facet/userdata"
)

// dungeon is a level with a room, and in it a hero who carries a lamp.
func dungeon(name string, x int) *fstest.MapFile {
	return &fstest.MapFile{Data: fmt.Appendf(nil, `{"ContainerEntity": {"Id": "Root", "Name": %q, "Components": [{"$type": "TransformComponent"}]}, "Entities": {
		"Room": {"Id": "Room", "Name": "Room", "Components": [{"$type": "TransformComponent", "Parent Entity": "Root", "Transform Data": {"Translate": [0, %[2]d, 0]}}]},
		"Hero": {"Id": "Hero", "Name": "Hero", "Components": [{"$type": "Persistent"}, {"$type": "Torch"}, {"$type": "PauseMenu"},
			{"$type": "TransformComponent", "Parent Entity": "Room", "Transform Data": {"Translate": [%[2]d, 0, 0]}}]},
		"Lamp": {"Id": "Lamp", "Name": "Lamp", "Components": [{"$type": "TransformComponent", "Parent Entity": "Hero"}]}}}`, name, x)}
}

var project = fstest.MapFS{
	"input.json":                {Data: []byte(`{"Actions": {"Confirm": "Enter", "Menu": "Escape"}}`)},
	"Levels/Title.prefab":       {Data: []byte(`{"ContainerEntity": {"Name": "Title", "Components": [{"$type": "Title"}]}}`)},
	"Levels/Map.prefab":         {Data: []byte(`{"ContainerEntity": {"Name": "Map"}}`)},
	"Levels/Broken.prefab":      {Data: []byte(`{`)},
	"Levels/Cellar.prefab":      dungeon("Cellar", 1),
	"Levels/Crypt/Crypt.prefab": dungeon("Crypt", 2),
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func hash(t *testing.T, w *entity.World) uint64 {
	t.Helper()
	h, err := w.Hash()
	check(t, err)
	return h
}

func named(w *entity.World, name string) entity.Entity {
	all := slices.Collect(w.Entities())
	return all[slices.IndexFunc(all, func(e entity.Entity) bool { return e.Name() == name })]
}

func expect(t *testing.T, w *entity.World, want string) {
	t.Helper()
	var names []string
	for e := range w.Entities() {
		names = append(names, e.Name())
	}
	if slices.Sort(names); strings.Join(names, " ") != want {
		t.Fatalf("the world holds %v, want %s", names, want)
	}
}

func inCellar(t *testing.T) (*gemtest.World, *entity.World) {
	t.Helper()
	g := gemtest.Options{Assets: project, Level: "Cellar"}.New(t, input.Gem, level.Gem, Gem)
	return g, g.World()
}

// start is for the tests in which an application fails or stops.
func start(t *testing.T, store *userdata.Store) *app.App {
	t.Helper()
	a, err := app.Start(app.Config{
		Host: gem.Host{Assets: project, UserData: store}, Level: "Levels/Cellar.prefab", Logger: slog.New(slog.DiscardHandler),
		Modules: []gem.Source{input.Gem.Source(), level.Gem.Source(), Gem.Source()},
	})
	check(t, err)
	t.Cleanup(func() { _ = a.Stop() })
	return a
}

func TestSwitchKeepsOnlyWhatIsPersistent(t *testing.T) {
	g, w := inCellar(t)
	hero, lamp := named(w, "Hero"), named(w, "Lamp")
	g.Spawn("Arrow")
	check(t, level.Keep(g.Spawn("Music")))
	tick.After(g.Context(), "stairs", 0, func() { level.Switch(w, "Crypt") })
	g.Step(1)
	expect(t, w, "Crypt Hero Lamp Music Room")
	if at := transform.Position(lamp); !hero.Alive() || at != geom.V3(2, 2, 0) || level.Current(w) != "Levels/Crypt/Crypt.prefab" || level.First(w) != "Levels/Cellar.prefab" {
		t.Errorf("the lamp is at %v in %s, and the first level is %s", at, level.Current(w), level.First(w))
	}
	level.PersistentType.Get(hero).Stay = true
	transform.Move(hero, geom.V3(5, 0, 0))
	level.Restart(w)
	if g.Step(1); transform.Position(hero) != geom.V3(7, 2, 0) || TorchType.Get(hero).Ticks != 2 {
		t.Errorf("the hero is at %v with %+v", transform.Position(hero), TorchType.Get(hero))
	}
	level.Load(w, level.First(w))
	g.Step(1)
	if expect(t, w, "Cellar Hero Lamp Room"); hero.Alive() {
		t.Error("Load kept the hero")
	}
}

func TestAddAndUnload(t *testing.T) {
	g, w := inCellar(t)
	var events []level.Event
	check(t, level.Bus.Connect(g.Context(), func(e level.Event) { events = append(events, e) }))
	level.Add(w, "Map")
	level.Add(w, "Levels/Map.prefab")
	g.Step(1)
	expect(t, w, "Cellar Hero Lamp Map Room")
	g.Spawn("Pin", transform.New(named(w, "Map").ID(), geom.Identity()))
	level.Unload(w, "Map")
	level.Unload(w, "Cellar")
	level.Unload(w, "Crypt")
	g.Step(1)
	expect(t, w, "Hero Lamp")
	if len(events) != 5 || events[3] != (level.Event{Kind: level.Unloaded, Name: "Cellar"}) || level.Current(w) != "" || level.IsLoaded(w, "Map") {
		t.Errorf("events %v; current level %q", events, level.Current(w))
	}
}

func TestMenusGoOnInAPause(t *testing.T) {
	g, w := inCellar(t)
	Menu.Tap(w)
	g.Step(200)
	torch := TorchType.Get(named(w, "Hero"))
	if !level.Paused(w) || *torch != (Torch{Ticks: 1}) {
		t.Errorf("paused %v, with %+v", level.Paused(w), torch)
	}
	Menu.Tap(w)
	if g.Step(61); *torch != (Torch{Ticks: 61, Seconds: 1}) {
		t.Errorf("after the pause: %+v", torch)
	}
	level.Pause(w)
	level.Load(w, "Title")
	if g.Step(1); level.Paused(w) {
		t.Error("the title screen is paused")
	}
}

func TestABadLevelNamesItsFileAndWhoAsked(t *testing.T) {
	for name, want := range map[string]string{"Attic": `level "Attic"`, "Broken": "Levels/Broken.prefab:1", "": "no name"} {
		a := start(t, nil)
		level.Switch(a.World(), name)
		if err := a.Tick(app.DefaultStep); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "level/level_test.go:") {
			t.Errorf("%q: %v", name, err)
		}
		expect(t, a.World(), "Cellar Hero Lamp Room")
	}
}

func TestLevelsAndRequestsSurviveARewindAndAReload(t *testing.T) {
	a := start(t, nil)
	w := a.World()
	level.Add(w, "Map")
	check(t, a.Tick(app.DefaultStep))
	level.Pause(w)
	level.Switch(w, "Crypt")
	var before entity.Checkpoint
	saved, err := a.Snapshot()
	check(t, errors.Join(err, w.Checkpoint(&before), a.Tick(app.DefaultStep)))
	want := hash(t, w)

	next, err := app.New(a.Config())
	check(t, err)
	defer next.Stop()
	_, err = next.Restore(saved)
	check(t, errors.Join(err, w.Rewind(&before)))
	for _, a := range []*app.App{a, next} {
		if w := a.World(); !level.IsLoaded(w, "Map") || !level.Paused(w) || level.Current(w) != "Levels/Cellar.prefab" {
			t.Errorf("it is in %s, paused %v", level.Current(w), level.Paused(w))
		}
		check(t, a.Tick(app.DefaultStep))
		if expect(t, a.World(), "Crypt Hero Lamp Room"); hash(t, a.World()) != want {
			t.Error("the switch went another way")
		}
	}
}

func TestASaveHoldsNoLaterRequest(t *testing.T) {
	g, w := inCellar(t)
	level.Save(w, "One")
	level.Load(w, "Title")
	level.Save(w, "two")
	g.Step(1)
	level.Continue(w, "one")
	g.Step(3)
	expect(t, w, "Cellar Hero Lamp Room")
	check(t, errors.Join(level.DeleteSave(w, "two"), level.DeleteSave(w, "none")))
	slots, err := level.Slots(w)
	if err != nil || len(slots) != 1 || slots[0].Level != "Levels/Cellar.prefab" || slots[0].Played != app.DefaultStep || slots[0].Time.IsZero() {
		t.Errorf("slots %+v, error %v", slots, err)
	}
}

func TestAGameMaySaveAsItQuits(t *testing.T) {
	store := new(userdata.Store)
	a := start(t, store)
	level.Save(a.World(), "last")
	check(t, a.Stop())
	if !level.HasSave(start(t, store).World(), "last") {
		t.Error("nothing was saved")
	}
}

func TestASaveWaitsForTheQueue(t *testing.T) {
	g, w := inCellar(t)
	left := 10
	var job func(*entity.World)
	job = func(*entity.World) {
		if left--; left > 0 {
			check(t, w.Handle().Post(job))
		}
	}
	job(w)
	level.Save(w, "busy")
	if g.Step(10); !level.HasSave(w, "busy") {
		t.Error("nothing was saved")
	}
}

func TestADamagedSaveIsRefusedAndKept(t *testing.T) {
	store := userdata.InFolder(t.TempDir())
	g := gemtest.Options{Assets: project, Level: "Cellar", UserData: store}.New(t, input.Gem, level.Gem, Gem)
	w := g.World()
	var last error
	check(t, level.Bus.Connect(g.Context(), func(e level.Event) { last = e.Err }))
	level.Save(w, "a")
	g.Step(1)
	good, err := store.Read("a.save")
	check(t, err)
	flipped := slices.Clone(good)
	flipped[len(good)/2]++
	hero := named(w, "Hero")
	for want, data := range map[error][]byte{snapshot.ErrCorrupt: flipped, snapshot.ErrTruncated: good[:40], snapshot.ErrNotSnapshot: []byte("this is a shopping list, and no save")} {
		check(t, store.Write("a.save", data))
		level.Continue(w, "a")
		if g.Step(1); !errors.Is(last, want) || !strings.Contains(last.Error(), store.Locate("a.save")) || !hero.Alive() || level.HasSave(w, "a") {
			t.Errorf("want %v, got %v", want, last)
		}
		level.Save(w, "a")
		g.Step(1)
		names, _ := store.Names("")
		if last != nil || !slices.ContainsFunc(names, func(name string) bool { kept, _ := store.Read(name); return slices.Equal(kept, data) }) {
			t.Errorf("%v: the save was not kept: %v, %v", want, names, last)
		}
	}
	level.Continue(w, "none")
	if g.Step(1); !errors.Is(last, fs.ErrNotExist) {
		t.Errorf("an empty slot: %v", last)
	}
	level.Save(w, "../up")
	if g.Step(1); last == nil {
		t.Error("a path was taken as a slot's name")
	}
}
