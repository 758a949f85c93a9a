package prefab_test

import (
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/problem"
	"github.com/facet-engine/facet/tick"
	"github.com/facet-engine/facet/transform"
)

func TestAnEditorComponentBuildsComponentsAndChildren(t *testing.T) {
	_, e := spawn(t, newWorld(t), squad.load(t, "level"))
	base, child := e["Base"], e["Base child"]
	wantAt(t, child, geom.V3(5, 1, 0))
	if probeType.Get(base).Friend != child.ID() || probeType.Get(child).Friend != base.ID() || base.Has(rigType) {
		t.Errorf("got %+v", base.Components())
	}
	if c, _ := base.Component(77); c.Type != probeType {
		t.Errorf("the editor component's id went to %v", c.Type)
	}
	if !slices.ContainsFunc(slices.Collect(ShellType.All(base)), func(s *Shell) bool { return *s == Shell{Damage: 7} }) {
		t.Error("the exporter did not see its pose and its sibling, or its state was kept")
	}
}

func TestChildrenOfEditorOnlyEntitiesKeepTheirWorldPose(t *testing.T) {
	const hidden = `{"$type": "EditorOnlyEntityComponent", "IsEditorOnly": true}`
	s := files{"a": `{"Entities": {
		"Kept": {"Components": [{"$type": "TransformComponent", "Transform Data": {"Translate": [0, 0, 1]}}]},
		"A": {"Components": [` + hidden + `, {"$type": "TransformComponent", "Parent Entity": "Kept", "Transform Data": {"Rotate": [0, 0, 90], "UniformScale": 2}}]},
		"B": {"Components": [` + hidden + `, {"$type": "TransformComponent", "Parent Entity": "A", "Transform Data": {"Translate": [1, 0, 0]}}]},
		"C": {"Components": [{"$type": "TransformComponent", "Parent Entity": "B", "Transform Data": {"Translate": [1, 0, 0]}}]}}}`}.load(t, "a")
	_, e := spawn(t, newWorld(t), s)
	wantAt(t, e["C"], geom.V3(0, 4, 1))
	if s.Len() != 3 || transform.Parent(e["C"]) != e["Kept"] {
		t.Errorf("got %v", e)
	}
}

func TestAnEditorOnlyRootKeepsOnlyItsTransform(t *testing.T) {
	_, e := spawn(t, newWorld(t), files{"a": `{"ContainerEntity": {"Name": "Root", "Components": [{"$type": "Shell"},
		{"$type": "EditorOnlyEntityComponent", "IsEditorOnly": true}, {"$type": "TransformComponent", "Transform Data": {"Translate": [1, 2, 3]}}]}}`}.load(t, "a"))
	if wantAt(t, e["Root"], geom.V3(1, 2, 3)); e["Root"].Has(ShellType) {
		t.Errorf("got %v", e["Root"].Components())
	}
}

func oneEntity(components string) files {
	return files{"a": `{"Entities": {"Note": {"Components": [{"$type": "EditorOnlyEntityComponent", "IsEditorOnly": true}]},
"Turret": {"Components": [
` + components + `]}}}`}
}

func TestAServiceThatOnlyAnEditorComponentProvidesIsSaidToBeLost(t *testing.T) {
	twin := entity.DefineData(struct{}{}, entity.Descriptor{
		Name: "EditorTeam", UUID: "{00000000-0000-4000-8000-000000000007}", Kind: entity.Editor, Provides: []entity.Service{"TeamService"},
	})
	library, _ := oneEntity(`{"$type": "Needy"}, {"$type": "EditorTeam"}`).library(t, twin)
	problems := library.Check("a")
	const want = `a:3:1: entity "Turret": Needy requires TeamService, and its provider, EditorTeam, exists only in the editor; have the Export method of EditorTeam add`
	if len(problems) != 1 || problems[0].Code != "missing_service" || !strings.HasPrefix(problems.Error(), want) {
		t.Errorf("got %v", problems)
	}
}

var panicPlace = regexp.MustCompile(`\S*/(\w+\.go):\d+`)

func TestAFailedLoadSaysWhereWhatAndTheCure(t *testing.T) {
	for _, c := range []struct {
		components string
		code       problem.Code
		want       string
	}{
		{`{"$type": "Needy"}`, "missing_service", `a:3:1: entity "Turret": Needy requires TeamService, which nothing on it provides; add Team (Gem Test)`},
		{`{"$type": "Rig", "Mode": "cannon"}`, "missing_service", `a:2:1: entity "Turret": `},
		{`{"$type": "TransformComponent"}, {"$type": "TransformComponent"}`, "incompatible_service", `a:3:1: entity "Turret": TransformComponent allows only one`},
		{`{"$type": "Shell", "Damage": "a"}`, "wrong_value", `a:3:30: entity "Turret": Shell: Damage: found the string "a"; write a number`},
		{`{"$type": "Score"}`, "wrong_kind", `a:3:1: entity "Turret": Score is a system component`},
		{`{"$type": "Probe", "Friend": "Note"}`, "editor_only_ref", `a:3:1: entity "Turret": Probe refers to "Note", which is editor-only`},
		{`{"$type": "TransformComponent", "Parent Entity": "Turret"}`, "parent_cycle", `a:3:50: entity "Turret" is its own ancestor`},
		{`{"$type": "Rig", "Mode": "error"}`, "export_failed", `a:3:1: entity "Turret": Rig failed in Export: refused`},
		{`{"$type": "Rig", "Mode": "panic"}`, "export_failed", `a:3:1: entity "Turret": Rig failed in Export: panic at fixture_test.go: oops`},
		{`{"$type": "Rig", "Mode": "endless"}`, "export_failed", `a:3:1: entity "Turret": Rig failed in Export: panic at builder.go: the prefab would have over`},
		{`{"$type": "Rig", "Mode": "editor"}`, "export_failed", `a:3:1: entity "Turret": Rig failed in Export: wrong kind of component: it added Rig`},
		{`{"$type": "Rig", "Mode": "foreign"}`, "export_failed", `a:2:1: entity "Turret": Probe holds an entity id that is not from this prefab`},
		{`{"$type": "Shell",}`, "invalid_json", `a:3:`},
	} {
		library, _ := oneEntity(c.components).library(t, rigType)
		if _, err := library.Load("a"); !errors.Is(err, c.code) || !strings.HasPrefix(panicPlace.ReplaceAllString(err.Error(), "$1"), c.want) {
			t.Errorf("%s:\n got %v\nwant %s (%s)", c.components, err, c.want, c.code)
		}
	}
}

func TestPendingAndDisabledComponentsAreLeftOut(t *testing.T) {
	_, e := spawn(t, newWorld(t), oneEntity(`{"$type": "EditorPendingCompositionComponent", "PendingComponents": [{"$type": "Needy"}]},
		{"$type": "EditorDisabledCompositionComponent", "DisabledComponents": {"Shell": {"$type": "Shell"}}}`).load(t, "a"))
	if e["Turret"].Has(needyType) || e["Turret"].Has(ShellType) {
		t.Errorf("got %v", e["Turret"].Components())
	}
}

func TestWhatIsSkippedIsLoggedOnce(t *testing.T) {
	f := oneEntity(`{"$type": "Shel"}, {"$type": "Shel"}, {"$type": "Rig"}, {"$type": "Shell", "Damge": 1}`)
	f["b"] = `{"Entities": {"E": {"Components": [{"$type": "Shel"}]}}, "Instances": {"I": {"Source": "gone"}, "J": {"Source": "gone"}}}`
	library, log := f.library(t)
	for _, ref := range []prefab.Ref{"a", "b", "a"} {
		if _, err := library.Load(ref); err != nil {
			t.Fatal(err)
		}
	}
	for _, want := range []string{`did you mean \"Shell\"?`, "if it is an editor component, export", `did you mean \"Damage\"?`, "missing_source"} {
		if strings.Count(log.String(), want) != 1 || strings.Count(log.String(), "\n") != 4 {
			t.Errorf("want %s once in four lines:\n%s", want, log)
		}
	}
}

func TestRepeatedStalePatchesAreLoggedOnceAndNameTheirEntity(t *testing.T) {
	f := files{"lamp": `{"Entities": {"E": {"Name": "Bulb"}}}`}
	var instances []string
	for i := range 300 {
		instances = append(instances, fmt.Sprintf(`"I%d": {"Source": "lamp", "Patches": [{"op": "remove", "path": "/Entities/E/Components/Gone"}]}`, i))
	}
	f["b"] = `{"Instances": {` + strings.Join(instances, ",") + `}}`
	library, log := f.library(t)
	if _, err := library.Load("b"); err != nil {
		t.Fatal(err)
	}
	got := log.String()
	if strings.Count(got, "\n") != 1 || !strings.Contains(got, `no component \"Gone\" on entity \"Bulb\"`) || !strings.Contains(got, "code=stale_patch places=300") {
		t.Errorf("got %.1000s", got)
	}
}

func TestCheckAlsoChecksServicesInTheEditor(t *testing.T) {
	library, log := oneEntity(`{"$type": "Gizmo"}`).library(t, gizmoType)
	want := `a:3:1: entity "Turret": Gizmo requires TeamService, which nothing on it provides (in the editor); add Team (Gem Test)`
	if got := library.Check("a").Error(); got != want || log.Len() > 0 {
		t.Errorf("got %s", got)
	}
	if _, err := library.Load("a"); err != nil {
		t.Error(err)
	}
}

type locatedFS struct{ fstest.MapFS }

func (locatedFS) Locate(name string) string { return "Gems/Combat/Assets/" + name }

func TestAFailureIsNotKeptAndNamesTheFileOnDisk(t *testing.T) {
	fsys := locatedFS{fstest.MapFS{}}
	library := prefab.NewLibrary(fsys, nil, prefab.Options{})
	if _, err := library.Load("a"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
	fsys.MapFS["a"] = &fstest.MapFile{Data: []byte("[]")}
	if _, err := library.Load("a"); !strings.HasPrefix(fmt.Sprint(err), "Gems/Combat/Assets/a:1:1: ") {
		t.Errorf("got %v", err)
	}
	fsys.MapFS["a"].Data = []byte("{}")
	if s, err := library.Load("a"); err != nil || s.Len() != 1 {
		t.Errorf("got %v, %v", s, err)
	}
}

func TestPrefabsListsWhatPropertiesName(t *testing.T) {
	if got := squad.load(t, "level").Prefabs(); !slices.Equal(got, []prefab.Ref{"a", "b"}) {
		t.Errorf("got %q", got)
	}
}

// describe spawns s in a new world, and lists all that it made.
func describe(t *testing.T, s *prefab.Spawnable) (lines []string) {
	t.Helper()
	w := newWorld(t)
	if _, err := s.Spawn(w); err != nil {
		return []string{errors.Unwrap(err).Error()}
	}
	for e := range w.Entities() {
		lines = append(lines, fmt.Sprint(e.ID(), e.Name(), e.State(), transform.Parent(e).ID(), transform.World(e)))
		for _, c := range e.Components() {
			if c.Type == entity.Type(transform.Type) {
				c.Value = nil
			}
			lines = append(lines, fmt.Sprintf("%s %d %+v", c.Type.Name(), c.ID, c.Value))
		}
	}
	return lines
}

func wantSameAfterExport(t *testing.T, f files, ref prefab.Ref) {
	t.Helper()
	tools, _ := f.library(t, rigType)
	flat, err := tools.Export(ref)
	if err != nil {
		t.Fatal(err)
	}
	runtime, log := files{string(ref): string(flat)}.library(t)
	loaded, err := runtime.Load(ref)
	if err != nil || log.Len() > 0 {
		t.Fatalf("%v %s\n%s", err, log, flat)
	}
	if diff := cmp.Diff(describe(t, f.load(t, ref)), describe(t, loaded)); diff != "" {
		t.Errorf("(-source +export):\n%s", diff)
	}
}

func TestAnExportSpawnsTheSameWithoutEditorTypes(t *testing.T) {
	wantSameAfterExport(t, squad, "level")
}

func FuzzExport(f *testing.F) {
	for _, text := range squad {
		f.Add(text)
	}
	f.Add(oneEntity(`{"$type": "TransformComponent", "Parent Entity": "Note"}`)["a"])
	f.Fuzz(func(t *testing.T, text string) {
		all := files{"squad": squad["squad"], "a": text}
		library, _ := all.library(t, rigType, gizmoType)
		if _, err := library.Load("a"); err == nil {
			wantSameAfterExport(t, all, "a")
		}
	})
}

// A shipped game must agree with the same game run from its source, or a recording
// that one made differs in the other.
func TestAnExportedPrefabRunsToTheSameHash(t *testing.T) {
	type fuse struct{ timed }
	first := entity.Define(timed{}, entity.Descriptor{Name: "First", UUID: "{10000000-6C1D-4B7E-9A52-3F80D4E7B219}"})
	second := entity.Define(fuse{}, entity.Descriptor{Name: "Second", UUID: "{20000000-6C1D-4B7E-9A52-3F80D4E7B219}"})
	run := func(text string) (hash uint64, exported []byte) {
		library, _ := files{"a.prefab": text}.library(t, first, second)
		s, err := library.Load("a.prefab")
		if err != nil {
			t.Fatal(err)
		}
		w := newWorld(t)
		spawn(t, w, s)
		hash, hashErr := w.Hash()
		exported, err = library.Export("a.prefab")
		if err := errors.Join(hashErr, err); err != nil {
			t.Fatal(err)
		}
		return hash, exported
	}
	for _, components := range []string{
		`[{"$type": "Second"}, {"$type": "First"}]`,
		`[{"$type": "Second", "Id": 9}, {"$type": "First", "Id": 4}]`,
	} {
		want, exported := run(`{"ContainerEntity": {"Name": "Bomb", "Components": ` + components + `}}`)
		if got, _ := run(string(exported)); got != want {
			t.Errorf("%s: the hash is %#x once exported, want %#x", components, got, want)
		}
	}
}

// timed has a timer, which a hash knows by its component's place on the entity.
type timed struct{}

func (*timed) Activate(ctx entity.Context) error {
	tick.After(ctx, "fuse", time.Second, func() {})
	return nil
}
