package prefab_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/snapshot"
	"github.com/facet-engine/facet/transform"
)

func TestAllAreInitialisedThenParentsActivateFirst(t *testing.T) {
	w := newWorld(t)
	instance, _ := spawn(t, w, squad.load(t, "squad"))
	instance.Despawn(w)
	want := "init Squad, init Leader, init Gunner, init Medic, on Squad, on Leader, on Gunner, off Gunner, off Leader, off Squad"
	if got := strings.Join(*journal.Get(w), ", "); got != want || w.Len() != 0 {
		t.Errorf("%d entities left after\n     %s\nwant %s", w.Len(), got, want)
	}
}

func TestEachSpawnRefersToItsOwnEntities(t *testing.T) {
	w, s := newWorld(t), squad.load(t, "squad")
	_, first := spawn(t, w, s)
	_, second := spawn(t, w, s)
	for _, e := range []map[string]entity.Entity{first, second} {
		p := probeType.Get(e["Gunner"])
		if p.Friend != e["Leader"].ID() || p.Route[0].Stop != e["Medic"].ID() || p.Roles["boss"] != e["Squad"].ID() {
			t.Errorf("got %+v", p)
		}
	}
}

func TestOptionsApplyBeforeAnyCodeRuns(t *testing.T) {
	w, s := newWorld(t), squad.load(t, "squad")
	truck, err := w.Spawn("Truck", transform.At(geom.V3(0, 0, 2)))
	if err != nil {
		t.Fatal(err)
	}
	_, e := spawn(t, w, s, prefab.At(geom.V3(10, 0, 0)), prefab.Under(truck.ID()), prefab.Named("Alpha"), prefab.Option{})
	wantAt(t, e["Gunner"], geom.V3(10, 1, 2))
	if got := (*journal.Get(w))[0]; got != "init Alpha" {
		t.Errorf("got %q", got)
	}
	_, e = spawn(t, w, s, prefab.Posed(geom.Transform{Rotation: geom.Identity().Rotation, Scale: 3}))
	wantAt(t, e["Gunner"], geom.V3(0, 3, 0))
}

func TestAFailedSpawnLeavesNothing(t *testing.T) {
	s := squad.load(t, "squad")
	for want, option := range map[string]prefab.Option{
		`spawning squad: entity "Gunner": Probe failed in Activate: refused`: prefab.Set(probeType, func(p *Probe) { p.Fail = p.Friend != 0 }),
		"the prefab has no Shell to set":                                     prefab.Set(ShellType, func(*Shell) {}),
		entity.ErrDestroyed.Error():                                          prefab.Under(1<<32 | 500),
		"oops":                                                               prefab.Set(probeType, func(*Probe) { panic("oops") }),
	} {
		w := newWorld(t)
		var err error
		panicked := w.Do(func() { _, err = s.Spawn(w, option) })
		if got := fmt.Sprint(errors.Join(err, panicked)); !strings.Contains(got, want) || w.Len() != 0 {
			t.Errorf("%d entities left after %q, want %q", w.Len(), got, want)
		}
	}
}

func TestAnEntityDespawnsItsInnermostInstance(t *testing.T) {
	for name, left := range map[string]int{"Medic": 3, "Squad": 3, "Base child": 0, "Level": 0} {
		w := newWorld(t)
		_, e := spawn(t, w, squad.load(t, "level"))
		if prefab.Despawn(e[name]); w.Len() != left {
			t.Errorf("despawning %s left %d entities, want %d", name, w.Len(), left)
		}
	}
}

func TestDespawnSparesTheLevel(t *testing.T) {
	const level = `{"Entities": {"Floor": {}, "Coin": {}}, "Instances": {"A": {"Source": "bare"}, "B": {"Source": "hidden"}}}`
	assets := fstest.MapFS{
		"Levels/main": {Data: []byte(level)}, "elsewhere": {Data: []byte(level)},
		"bare": {Data: []byte(`{"Entities": {"Chest": {}, "Lid": {}}}`)},
		"hidden": {Data: []byte(`{"ContainerEntity": {"Components": {"E": {"$type": "EditorOnlyEntityComponent", "IsEditorOnly": true}}},
			"Entities": {"Door": {}, "Knob": {}}}`)},
	}
	for ref, option := range map[prefab.Ref]prefab.Option{"Levels/main": {}, "elsewhere": prefab.AsLevel()} {
		for name, want := range map[string]string{"Coin": "Coin", "Lid": "Chest Lid", "Knob": "Door Knob"} {
			w := newWorld(t)
			s, err := prefab.NewLibrary(assets, w.Registry(), prefab.Options{}).Load(ref)
			if err != nil {
				t.Fatal(err)
			}
			_, e := spawn(t, w, s, option)
			prefab.Despawn(e[name])
			gone := slices.DeleteFunc([]string{"Floor", "Coin", "Chest", "Lid", "Door", "Knob"}, func(n string) bool { return e[n].Alive() })
			if got := strings.Join(gone, " "); got != want {
				t.Errorf("%s: despawning %s removed %s, want %s", ref, name, got, want)
			}
		}
	}
}

func TestAnEntityCanDespawnAsItActivates(t *testing.T) {
	w := newWorld(t)
	spawn(t, w, squad.load(t, "squad"), prefab.Set(probeType, func(p *Probe) { p.Despawn = true }))
	if got := *journal.Get(w); w.Len() != 0 || slices.Contains(got, "on Leader") {
		t.Errorf("%d entities left after %v", w.Len(), got)
	}
}

func TestInstancesSurviveASnapshot(t *testing.T) {
	type spawner struct {
		Last prefab.Instance `facet:"state"`
	}
	spawnerType := entity.DefineData(spawner{}, entity.Descriptor{UUID: "{00000000-0000-4000-8000-0000000000FF}"})
	var types entity.Registry
	if err := types.Register("Test", spawnerType, probeType, transform.Type, prefab.MemberType); err != nil {
		t.Fatal(err)
	}
	before, after := entity.NewWorld(entity.Options{Registry: &types}), entity.NewWorld(entity.Options{Registry: &types})
	defer before.Close()
	defer after.Close()
	s := squad.load(t, "squad")
	first, _ := spawn(t, before, s)
	_, second := spawn(t, before, s)
	owner, err := before.Spawn("Owner", spawnerType.With(spawner{first}))
	if err != nil {
		t.Fatal(err)
	}
	saved, err := snapshot.Take(before)
	if err != nil {
		t.Fatal(err)
	}
	if problems, err := saved.Restore(after); err != nil || problems != nil || after.Len() != 9 {
		t.Fatalf("%d entities: %v, %v", after.Len(), problems, err)
	}
	spawnerType.Get(after.Entity(owner.ID())).Last.Despawn(after)
	prefab.Despawn(after.Entity(second["Medic"].ID()))
	if after.Len() != 1 {
		t.Errorf("%d entities are left", after.Len())
	}
}

func TestRefNeedsAPublishedLibrary(t *testing.T) {
	if _, err := prefab.Ref("squad").Spawn(newWorld(t)); !errors.Is(err, prefab.ErrNoLibrary) {
		t.Errorf("got %v", err)
	}
}

func TestWorldsOnManyGoroutinesShareOneSpawnable(t *testing.T) {
	library, _ := squad.library(t, rigType)
	got := make([]*prefab.Spawnable, 4)
	var group sync.WaitGroup
	for i := range got {
		group.Go(func() {
			_, err := library.Load("squad")
			if got[i], _ = library.Load("level"); err == nil {
				_, err = got[i].Spawn(newWorld(t))
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if len(slices.Compact(got)) != 1 {
		t.Error("the prefab was compiled more than once")
	}
}

func BenchmarkSpawnAndDespawn(b *testing.B) {
	run := func(name string, cycle func(*entity.World) error) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			w := newWorld(b)
			for b.Loop() {
				if err := cycle(w); err != nil {
					b.Fatal(err)
				}
				w.Flush()
			}
		})
	}
	s := files{"shell": `{"ContainerEntity": {"Components": [{"$type": "Shell"}]}}`}.load(b, "shell")
	run("Prefab", func(w *entity.World) error {
		instance, err := s.Spawn(w, prefab.At(geom.V3(1, 2, 3)))
		instance.Despawn(w)
		return err
	})
	template, err := entity.NewTemplate("Shell", transform.Type.New(), ShellType.New())
	if err != nil {
		b.Fatal(err)
	}
	run("Template", func(w *entity.World) error {
		e, err := template.Spawn(w)
		e.Destroy()
		return err
	})
}
