package editor_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/facet-engine/facet/editor"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/transform"
)

const (
	cartRef              = "Prefabs/Cart.prefab"
	wagonBody editor.Key = "Instance_[2]/Instance_[1]/Entity_[1]"
)

func (p *project) write(name, text string) {
	check(os.MkdirAll(filepath.Dir(filepath.Join(p.dir, name)), 0o777))
	check(os.WriteFile(filepath.Join(p.dir, name), []byte(text), 0o666))
}

// overrides returns a line for each override of an instance, and their paths.
func (p *project) overrides(key editor.Key) (lines, paths []string) {
	for _, o := range p.Overrides(key) {
		line := fmt.Sprintf("%s %s %s %s%s %s %s", o.Op, o.Name, o.Component, o.Property, o.Member, o.Old, o.New)
		lines, paths = append(lines, strings.Join(strings.Fields(line), " ")), append(paths, o.Path)
	}
	return lines, paths
}

func (p *project) wantOverrides(key editor.Key, want ...string) []string {
	p.Helper()
	lines, paths := p.overrides(key)
	equal(p, lines, want, emptyIsNil)
	return paths
}

func TestDisablingInAnInstanceIsOneOverrideAndValuesStillFollowTheSource(t *testing.T) {
	p := openYard(t)
	must(p.SetEnabled(body, "Tank", false)) // the motor goes pending
	p.wantOverrides(cart, "disable Body Tank")
	p.write(cartRef, strings.Replace(p.file(cartRef), "50.0", "61.25", 1))
	must(p.Refresh())
	equal(t, p.value(body, "Tank", "Power"), "61.25")
	p.set(body, "Tank", "Tuning", `{"Gain": 2}`)
	const tuning = `replace Body Tank Tuning {"Gain":0.0,"Bias":0.0} {"Gain":2.0,"Bias":0.0}`
	paths := p.wantOverrides(cart, tuning, "disable Body Tank")
	must(p.Revert(cart, paths[1]))
	p.wantStatuses(body, "Motor:live Tank:live")
	must(p.Revert(cart, p.wantOverrides(cart, tuning)...))
	equal(t, string(p.Bytes()), p.file(levelRef))

	must(p.SetEnabled(body, "Tank", false))
	must(p.SetEnabled(body, "Tank", true))
	equal(t, string(p.Bytes()), p.file(levelRef))
}

// O3DE disables a component by removing it and adding a copy.
func TestADisabledCopyIsReadAsWhatItChanges(t *testing.T) {
	p := newProject(t, nil)
	original := p.file(levelRef)
	p.write(levelRef, strings.Replace(original, `"Patches": [`, `"Patches": [
		{"op": "remove", "path": "/Entities/Entity_[1]/Components/Motor"},
		{"op": "add", "path": "/Entities/Entity_[1]/Components/Off", "value": {"$type": "EditorDisabledCompositionComponent", "Id": 8, "DisabledComponents":
			{"Motor": {"$type": "GenericComponentWrapper", "Id": 3, "m_template": {"$type": "Motor", "Power": 4, "Target": "Entity_[2]"}}}}},`, 1))
	paths := p.open(levelRef).wantOverrides(cart, "disable Body Motor", "replace Body Motor Power 10.0 4.0")
	for _, order := range [][]int{{0, 1}, {1, 0}} {
		must(p.Revert(cart, paths[order[0]]))
		_, left := p.overrides(cart)
		must(p.Revert(cart, left...))
		equal(t, strings.Join(strings.Fields(string(p.Bytes())), ""), strings.Join(strings.Fields(original), ""))
		must(p.Undo())
		must(p.Undo())
	}
}

func TestRevertingAReferenceBringsBackWhatItNames(t *testing.T) {
	p := openYard(t)
	must(p.Delete(axle))
	paths := p.wantOverrides(cart, "remove Axle", `replace Body Motor Target "Instance_[1]/Entity_[2]" ""`)
	must(p.Revert(cart, paths[1]))
	equal(t, string(p.Bytes()), p.file(levelRef))

	must(p.Delete(body)) // with the axle, and its place in the order
	must(p.Revert(cart, p.wantOverrides(cart, "remove Body")...))
	equal(t, p.Children(body), []editor.Key{axle})
	p.wantOverrides(cart)
}

func TestPushChangesEveryInstanceAndUndoesInBothFiles(t *testing.T) {
	p := openYard(t)
	original := p.file(cartRef)
	p.set(body, "Tank", "Target", fmt.Sprintf("%q", guard))
	p.set(body, "Tank", "Power", "7")
	must(p.SetEnabled(body, "Motor", false))
	p.add(axle, "Ping")
	must(p.Rename(axle, "Shaft"))
	before := string(p.Bytes())
	_, paths := p.overrides(cart)
	_, err := p.Push(cart, paths...)
	wantError(t, err, editor.ErrFixed) // the guard is not in the prefab
	equal(t, p.file(cartRef), original)

	must(p.Push(cart, paths[1:]...))
	p.wantOverrides(cart, `replace Body Tank Target "" "Entity_[3]"`)
	p.wantStatuses(wagonBody, "Motor:disabled Tank:live")
	equal(t, p.value(wagonBody, "Tank", "Power")+p.entity(p.Children(wagonBody)[0]).Name, "7.0Shaft")
	pushed := p.file(cartRef)

	must(p.Undo())
	equal(t, string(p.Bytes())+p.file(cartRef)+p.value(wagonBody, "Tank", "Power"), before+original+"50.0")
	must(p.Redo())
	equal(t, p.file(cartRef), pushed)

	p.write(cartRef, pushed+"\n") // someone's later work is not undone
	must(p.Undo())
	equal(t, string(p.Bytes())+p.file(cartRef), before+pushed+"\n")
}

func TestDetachKeepsLooksReferencesAndInnerInstances(t *testing.T) {
	p := openYard(t)
	p.set(wagonBody, "Tank", "Target", fmt.Sprintf("%q", guard))
	p.set(guard, "Tank", "Target", fmt.Sprintf("%q", wagonBody))
	must(p.CreateEntity("Instance_[2]/Entity_[1]", "Driver"))
	_, err := p.Detach(wagon)
	wantError(t, err, editor.ErrFixed)
	before := p.looks(p.Root())
	made := must(p.Detach(train)).Created[0]
	equal(t, p.looks(p.Root()), before)
	engine := p.Children(made)[0]
	equal(t, []prefab.Ref{p.entity(engine).Source, p.entity(p.Children(engine)[0]).Source}, []prefab.Ref{"", cartRef})
	check(p.Save())
	equal(t, p.open(levelRef).looks(p.Root()), before)
	equal(t, len(p.Problems()), 0)
}

func TestAPrefabIsEditedInPlace(t *testing.T) {
	p := openYard(t)
	p.set(axle, "TransformComponent", "Translate", "[2,0,0]")
	must(p.SetPose(cart, geom.Transform{Translation: geom.V3(3, 4, 0), Rotation: geom.FromEulerDegrees(geom.V3(0, 0, 90)), Scale: 2}))
	inner := must(p.Enter(axle))
	_, err := p.Rename(guard, "Sentry")
	wantError(t, err, editor.ErrEntered)
	e, _ := inner.Entity("Entity_[1]")
	equal(t, samePose(e.World, p.entity(body).World) && samePose(transform.World(p.app.World().Entity(e.ID)), e.World), true)
	e.World.Translation.Z += 2
	must(inner.SetPose(e.Key, e.World))
	must(inner.Delete("Entity_[2]"))
	check(inner.Save())
	inner.Close()

	equal(t, must(p.Refresh()).Removed, []editor.Key{axle, "Instance_[2]/Instance_[1]/Entity_[2]"})
	equal(t, samePose(p.entity(body).World, e.World), true)
	equal(t, p.app.World().Len(), len(p.Entities()))
	must(p.Undo())
	must(p.Undo())
	equal(t, string(p.Bytes()), p.file(levelRef))
}

// The history is of a level whose sources were different.
func TestUndoOutlivesChangesToSources(t *testing.T) {
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			m := newMonkey(openYard(t), seed+1000)
			other, original := startIn(t, m.dir, m.dir), m.file(cartRef)
			versions := []string{
				original, "<<<<<<< ours\n" + original, strings.ReplaceAll(original, "Entity_[2]", "Entity_[7]"),
				strings.Replace(original, `"Parent Entity": "Entity_[1]"`, `"Parent Entity": "ContainerEntity"`, 1),
			}
			change := func(padding int) {
				m.write(cartRef, pick(m, versions...)+strings.Repeat("\n", 50*padding)) // a new size shows whatever the clock does
				m.follow(must(m.Refresh()))
			}
			m.batches++ // no pushes
			for i := range 24 {
				_, edit, _ := m.edit()
				if m.follow(edit); i%6 == 5 {
					change(i)
				}
			}
			m.Kill()
			must(other.open(levelRef).Recover())
			equal(t, len(other.Entities()), len(m.Entities()))
			for m.Dirty() {
				m.follow(must(m.Undo()))
			}
			equal(t, string(m.Bytes()), m.file(levelRef))
			m.checkFile(other, false)
		})
	}
}

func TestDependentsNameWhatNewKeysWouldBreak(t *testing.T) {
	p := openYard(t)
	p.set(wagonBody, "Tank", "Power", "7")
	must(p.CreateEntity(axle, "Grease"))
	inner := must(p.Enter(cart))
	describe := func(keys ...editor.Key) (lines []string) {
		for _, d := range must(inner.Dependents(keys, p.Document)) {
			if d.Override != nil {
				d.Target = d.Override.Property
			}
			lines = append(lines, fmt.Sprint(d.File, " ", d.Name, " ", d.Target))
		}
		slices.Sort(lines)
		return lines
	}
	equal(t, describe("Entity_[2]"), []string{levelRef + " Grease Axle"})
	equal(t, describe("Entity_[1]"), []string{levelRef + " Body Power", levelRef + " Grease Axle", levelRef + " Guard Body", "Prefabs/Train.prefab Engine Body"})
}

func TestMissingInstancesAreListedInTheirPlacesAndCanBeDeleted(t *testing.T) {
	const crane, hook, wall editor.Key = "Instance_[3]/ContainerEntity", "Instance_[4]/ContainerEntity", "Instance_[1]/ContainerEntity"
	const bell editor.Key = "Instance_[5]/Instance_[1]/ContainerEntity"
	p := openHarbour(t)
	instances, children := p.Missing()
	equal(t, len(instances), 5)
	equal(t, instances[2], editor.MissingInstance{Key: crane, Source: "Gone/Crane.procprefab"})
	equal(t, children, map[editor.Key][]editor.Key{
		p.Root(): {wall, pier, "Instance_[2]/ContainerEntity", beacon, buoy},
		pier:     {bollard, crane, ladder}, crane: {flagKey, hook}, buoy: {bell, float},
	})
	_, err := p.Rename(crane, "Hoist")
	wantError(t, err, editor.ErrFixed)

	for _, keys := range [][]editor.Key{{pier}, {crane}, {wall, bell}} {
		must(p.Delete(keys...))
		left, _ := p.Missing()
		equal(t, len(left), 3)
		equal(t, len(newProject(t, map[string]string{"a.prefab": string(p.Bytes()), "Prefabs/Buoy.prefab": p.file("Prefabs/Buoy.prefab")}).open("a.prefab").Problems()), 3+strings.Count(string(keys[0]), "[1]/"))
		must(p.Undo())
		equal(t, string(p.Bytes()), p.file(harbourRef))
	}

	p.write("Gone/Wall.prefab", `{"ContainerEntity": {"Components": {"Component_[1]": {"$type": "TransformComponent"}}}}`)
	must(p.Refresh())
	equal(t, p.Children(p.Root())[:3], []editor.Key{wall, pier, "Instance_[2]/ContainerEntity"})
}

func TestNewFilesGoWhereTheyAreFoundAgain(t *testing.T) {
	p := newProject(t, map[string]string{"project.json": "{}", "Out/CMakeCache.txt": ""}).open(levelRef)
	for given, want := range map[prefab.Ref]prefab.Ref{
		"Door": "Door.prefab", "prefabs/Gate v1.2": "Prefabs/Gate v1.2.prefab", `LEVELS\New\a.PREFAB`: "Levels/New/a.prefab",
	} {
		equal(t, p.entity(must(p.MakePrefab([]editor.Key{p.create("E")}, given)).Created[0]).Source, want)
	}
	for _, name := range []prefab.Ref{"Cache/a", "cache/pc/a.prefab", "user/a", ".facet/a", "Prefabs/.git/a", "Out/a", "Prefabs/", ""} {
		_, err := editor.Create(p.app, name, editor.Options{Dir: p.dir})
		wantError(t, err, editor.ErrInvalid)
	}
}

func TestErrorsTellNamesakesApart(t *testing.T) {
	p := openYard(t)
	must(p.Rename(shed, "Guard"))
	for key, want := range map[editor.Key]string{crate: `"Crate"`, shed: `"Yard › Guard (2)"`, wagonBody: `"Engine › Cart › Body"`} {
		if _, err := p.RemoveComponent(key, "TransformComponent"); !strings.Contains(err.Error(), want) {
			t.Errorf("got %q, want %s in it", err, want)
		}
	}
}

func TestFindingsNameTheirEntities(t *testing.T) {
	p := openYard(t)
	p.set(wagonBody, "Tank", "Target", fmt.Sprintf("%q", shed)) // the component's place is in a file that the cart places too
	must(p.SetStart(shed, editor.EditorOnly))
	var got []string
	for _, f := range editor.NewChecker(p.app).Check(levelRef, p.Bytes()) {
		got = append(got, fmt.Sprint(f.Code, " ", f.Entity, " ", f.Component))
	}
	for _, want := range []string{"editor_only_ref " + string(wagonBody) + " Tank", "editor_only_ref Entity_[3] Tank", "unknown_type Entity_[4] Mesh"} {
		if !slices.Contains(got, want) {
			t.Errorf("got %q, want %q among them", got, want)
		}
	}
}
