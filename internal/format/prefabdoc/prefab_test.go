package prefabdoc_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/internal/format/prefabdoc"
	"github.com/facet-engine/facet/internal/testenv"
	"github.com/facet-engine/facet/problem"
)

func TestProblemsAreCountedByKind(t *testing.T) {
	const target = "/Entities/Entity_[1]/Components/G/Target"
	aims := func(at string) string {
		return `"Entity_[1]": ` + body("", `"G": {"$type": "Turret", "Note": "Entity_[9]", "Target": "`+at+`"}`)
	}
	for name, c := range map[string]struct {
		files files
		want  string
	}{
		"an empty prefab":    {files{"a": "{}"}, ""},
		"a missing source":   {files{"a": document(aims("I/Entity_[1]"), instance("I", "b", op("remove", "/x", "")))}, "missing_source"},
		"a bad source":       {files{"a": document("", instance("I", "b")), "b": "[]"}, "bad_source"},
		"a source's problem": {files{"a": document("", instance("I", "b")+", "+instance("J", "b")), "b": document(aims("X"), "")}, "dangling_ref dangling_ref"},
		"a patch into a missing source": {
			files{"a": document("", instance("I", "b", op("remove", "/Instances/J/Entities/E", ""))), "b": document("", instance("J", "c"))}, "missing_source",
		},
		"a prefab in itself":     {files{"a": document("", instance("I", "a"))}, "source_cycle"},
		"a longer cycle":         {files{"a": document("", instance("I", "b")), "b": document("", instance("I", "./a"))}, "source_cycle"},
		"a reference outwards":   {files{"a": document(aims("../ContainerEntity"), "")}, "dangling_ref"},
		"a patched reference":    {files{"a": document("", instance("I", "b", op("replace", target, `"../Entity_[5]"`))), "b": document(aims(""), "")}, "dangling_ref"},
		"one across instances":   {files{"a": document("", instance("I", "b", op("replace", target, `"../J/Entity_[1]"`))+", "+instance("J", "b")), "b": document(aims(""), "")}, ""},
		"a removed target":       {files{"a": document("", instance("I", "b", op("remove", "/Entities/E", ""))), "b": document(aims("E")+`, "E": {}`, "")}, "dangling_ref"},
		"one in an unknown type": {files{"a": document(`"E": `+body("", `"X": {"$type": "Cpp", "a": [{"b": "Entity_[9]"}], "c": "Entity"}`), "")}, "dangling_ref"},
		"a dangling parent":      {files{"a": document(`"E": `+body(`"Parent Entity": "Entity_[9]"`), "")}, "dangling_parent"},
		"a dangling order": {
			files{"a": document(`"E": `+body("", `"S": {"$type": "EditorEntitySortComponent", "Child Entity Order": ["Entity_[9]"], "ChildEntityOrderEntryArray": [{"EntityId": "Entity_[8]"}]}`), "")},
			"dangling_order dangling_order",
		},
		"a parent cycle": {
			files{"a": document(`"C": `+body(`"Parent Entity": "A"`)+`, "A": `+body(`"Parent Entity": "B"`)+`, "B": `+body(`"Parent Entity": "A"`), "")},
			"parent_cycle parent_cycle",
		},
		"a repeated alias":   {files{"a": document(`"E": {}, "E": {}`, "")}, "duplicate_key"},
		"malformed entities": {files{"a": document(`"A": 1, "a/b": {}, "C": {"Name": 1, "Components": {"x": {}}}`, "")}, "bad_entity bad_entity bad_entity bad_entity"},
		"a misspelt member":  {files{"a": `{"Entites": {}}`}, "unknown_property"},
	} {
		if p := c.files.load(t, "a"); kinds(p) != c.want {
			t.Errorf("%s: got %q, want %q: %v", name, kinds(p), c.want, p.Problems)
		}
	}
}

func TestADanglingReferenceIsClearedBeforeOuterPatches(t *testing.T) {
	f := files{
		"inner": document(`"E": `+body(`"Parent Entity": "Late"`), ""),
		"outer": document("", instance("I", "inner", op("add", "/Entities/Late", body("")))),
	}
	p := f.load(t, "outer")
	if got := p.Entity("I/E").Parent.Path; got != "I/ContainerEntity" {
		t.Errorf("the parent is %s", got)
	}
	if got := p.Entity("I/ContainerEntity").Parent; got != nil {
		t.Errorf("a container with no patch has the parent %s", got.Path)
	}
}

func TestAReferenceByNameSuggestsTheAlias(t *testing.T) {
	p := files{"a": document(`"Entity_[1]": {"Name": "Base"}, "E": `+body(`"Parent Entity": "Base"`), "")}.load(t, "a")
	if !strings.HasSuffix(p.Problems.Error(), `did you mean "Entity_[1]"?`) {
		t.Errorf("got %v", p.Problems)
	}
}

func TestReferenceIsTheInverseOfResolve(t *testing.T) {
	p := files{
		"c": document(`"E": {}`, ""),
		"b": document(`"E": {}`, instance("I", "c")+", "+instance("II", "c")),
		"a": document(`"E": {}`, instance("I", "b")+", "+instance("J", "b")),
	}.load(t, "a")
	for _, from := range p.Entities {
		for _, to := range p.Entities {
			if reference := prefabdoc.Reference(from.Instance.Path, to.Path); p.Resolve(from, reference) != to {
				t.Errorf("from %s, %q does not name %s", from.Path, reference, to.Path)
			}
		}
	}
}

func TestComponentsKeepTheirKeysIDsAndStates(t *testing.T) {
	p := files{"a": document(`"E": {"Components": {
		"W": {"$type": "genericcomponentwrapper", "Id": 18446744073709551615, "m_template": {"$type": "{0000000000004000800000000000000a} Old"}},
		"P": {"$type": "EditorPendingCompositionComponent", "PendingComponents": {"Turret_2": {"$type": " turret ", "Id": 2}}},
		"D": {"$type": "EditorDisabledCompositionComponent", "DisabledComponents": [{"$type": "Cpp::Mesh"}]}}}`, "")}.load(t, "a")
	e := p.Entity("E")
	var got []string
	for _, c := range e.Components {
		if !c.Bookkeeping {
			got = append(got, fmt.Sprint(c.Key, " ", c.State, " ", c.ID, " ", c.TypeName, " ", c.Type == turretType))
		}
		if e.JSON.Find(c.Pointer()) != c.Stored {
			t.Errorf("%s is not at %s", c.Key, c.Pointer())
		}
	}
	want := []string{"W 0 18446744073709551615 Old true", "Turret_2 1 2 turret true", "0 2 0 Cpp::Mesh false"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestTheOlderChildOrderIsConvertedBeforeItIsPatched(t *testing.T) {
	p := files{
		"b": `{"ContainerEntity": {"Components": {"S": {"$type": "EditorEntitySortComponent",
			"ChildEntityOrderEntryArray": [{"EntityId": "B", "SortIndex": 1}, {"EntityId": "A"}]}}}, "Entities": {"A": {}, "B": {}, "C": {}}}`,
		"a": document("", instance("I", "b", op("add", "/ContainerEntity/Components/S/Child Entity Order/2", `"C"`))),
	}.load(t, "a")
	var got []string
	for _, e := range p.ChildOrder(p.Entity("I/ContainerEntity")) {
		got = append(got, e.Alias)
	}
	if !slices.Equal(got, []string{"A", "B", "C"}) {
		t.Errorf("got %v: %v", got, p.Problems)
	}
}

func TestFilesAsPeopleSaveThemLoadTheSame(t *testing.T) {
	clean := strings.ReplaceAll(tower, ", ", ",\n")
	want := prefabdoc.NewReport(files{"a": clean}.load(t, "a"), nil)
	for _, text := range []string{"\uFEFF" + clean, strings.ReplaceAll(clean, "\n", "\r\n\t"), "// a tower\n" + clean + " /* end */"} {
		if diff := cmp.Diff(want, prefabdoc.NewReport(files{"a": text}.load(t, "a"), nil)); diff != "" {
			t.Errorf("%q (-want +got):\n%s", text, diff)
		}
	}
	for text, code := range map[string]problem.Code{
		"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n": jsondoc.LFSPointer,
		"{\n<<<<<<< HEAD\n=======\n>>>>>>> other\n}":                          jsondoc.MergeConflict,
		`{"Entities": {},}`: jsondoc.InvalidJSON,
		"[]":                prefabdoc.Unreadable,
	} {
		if _, err := (files{"a": text}).loader().Load("a"); !errors.Is(err, code) {
			t.Errorf("%q gave %v, want %s", text, err, code)
		}
	}
}

func TestUnsavedBytesCannotPlaceThemselvesThroughAKeptSource(t *testing.T) {
	loader := files{"a": document("", ""), "b": document("", instance("I", "a")), "c": document("", instance("I", "b"))}.loader()
	if _, err := loader.Load("c"); err != nil {
		t.Fatal(err)
	}
	p, err := loader.LoadBytes("a", []byte(document("", instance("I", "b"))))
	if err != nil || kinds(p) != "source_cycle" {
		t.Errorf("got %v, %v", p.Problems, err)
	}
}

// chain has n files, each of which places the next a number of times.
func chain(n, times int) files {
	f := files{fmt.Sprint(n - 1): document("", "")}
	for i := range n - 1 {
		f[fmt.Sprint(i)] = document("", repeat(times, func(j int) string {
			return instance(fmt.Sprint("I", j), fmt.Sprint(i+1),
				op("replace", "/ContainerEntity/Components/T/Parent Entity", `"../ContainerEntity"`),
				op("replace", "/ContainerEntity/Components/T/Transform Data/Translate/2", "1"))
		}))
	}
	return f
}

func TestNestingWorksUpToTheLimit(t *testing.T) {
	p := chain(prefabdoc.MaxNesting, 1).load(t, "0")
	if got := p.Entities[len(p.Entities)-1].World.Translation; got != geom.V3(0, 0, prefabdoc.MaxNesting-1) || p.Problems != nil {
		t.Errorf("the innermost container is at %v: %v", got, p.Problems)
	}
}

func TestPrefabsPastALimitAreRefused(t *testing.T) {
	tangle := files{}
	for i := range 14 {
		tangle[fmt.Sprint(i)] = document("", repeat(14, func(j int) string { return instance(fmt.Sprint("I", j), fmt.Sprint(j)) }))
	}
	heavy := chain(5, 10)
	heavy["4"] = `{"Filler": [` + repeat(5000, func(int) string { return "0" }) + `]}`
	for name, f := range map[string]files{
		"ten in ten, ten deep": chain(11, 10), "too deep": chain(prefabdoc.MaxNesting+1, 1), "all in each other": tangle, "too many values": heavy,
	} {
		if _, err := f.loader().Load("0"); !errors.Is(err, prefabdoc.TooLarge) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestAReportHasEveryProblemButNotEveryRepeat(t *testing.T) {
	f := chain(4, 10)
	f["3"] = document("", repeat(200, func(i int) string { return instance(fmt.Sprint("I", i), fmt.Sprint("gone", i)) }))
	problems := prefabdoc.NewReport(f.load(t, "0"), nil).Problems
	if last := problems[len(problems)-1].Message; len(problems) != 200+prefabdoc.MaxRepeats || !strings.Contains(last, "gone199") {
		t.Errorf("%d problems, ending with: %s", len(problems), last)
	}
}

func TestSevenThousandEntitiesComeParentsFirst(t *testing.T) {
	p := town(7000).load(t, "town")
	if len(p.Entities) != 7002 || p.Problems != nil {
		t.Fatalf("%d entities: %v", len(p.Entities), p.Problems)
	}
	for _, e := range p.Entities[1:] {
		if e.Parent.Index >= e.Index {
			t.Fatalf("%s comes before its parent", e.Path)
		}
	}
	if got := p.Entity("Entity_[0]").World.Translation.X; got != 3500 {
		t.Errorf("the deepest entity is at %v", got)
	}
	if got := decoded(t, p, "Instance_[1700]/Entity_[1]", turretType).Muzzle; got != geom.V3(1, 1700, 3) {
		t.Errorf("got %v", got)
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(document(`"E": `+body(`"Parent Entity": "I/Entity_[1]"`), instance("I", "tower", op("replace", gun+"G/m_template/Aim/Muzzle/1", "9"),
		op("add", "/Instances/J", tower), op("remove", gun+"A/Plates", ""), `{"op": "copy", "from": "/Entities", "path": "/Instances/J/Entities"}`)))
	f.Add(tower)
	loader := files{"tower": tower}.loader()
	before, _ := loader.LoadBytes("a", []byte(document("", instance("I", "tower"))))
	shared := before.Entity("I/Entity_[1]").JSON
	want := shared.String()
	f.Fuzz(func(t *testing.T, text string) {
		p, err := loader.LoadBytes("a", []byte(text))
		if err != nil {
			return
		}
		for i, e := range p.Entities {
			if e.Index != i || p.Entity(e.Path) != e || e.Parent != nil && e.Parent.Index >= i {
				t.Fatalf("%s is out of place", e.Path)
			}
		}
		if got := shared.String(); got != want {
			t.Fatalf("a patch changed its source: %s", got)
		}
	})
}

func BenchmarkNewStarbase(b *testing.B) {
	const level = "Levels/NewStarbase/NewStarbase.prefab"
	path := testenv.Shared(b, "corpus", "multiplayersample", level)
	b.Run("Flatten", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			if _, err := corpusLoader(b, []string{"multiplayersample"}).Load(level); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("EncodingJSON", func(b *testing.B) {
		b.ReportAllocs()
		data, err := os.ReadFile(path)
		for b.Loop() {
			var value any
			if err := errors.Join(err, json.Unmarshal(data, &value)); err != nil {
				b.Fatal(err)
			}
		}
	})
}

func BenchmarkFlatten(b *testing.B) {
	for _, n := range []int{700, 7000, 70000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			b.ReportAllocs()
			f := town(n)
			for b.Loop() {
				f.load(b, "town")
			}
		})
	}
}

func TestASourceThatO3DEGeneratesIsOnlyANote(t *testing.T) {
	p := files{"a": document("", instance("I", "chair_fbx.procprefab"))}.load(t, "a")
	if kinds(p) != "missing_source" || p.Problems[0].Severity != problem.Note {
		t.Errorf("got %v", p.Problems)
	}
}
