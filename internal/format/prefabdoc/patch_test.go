package prefabdoc_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/internal/format/prefabdoc"
)

const gun = "/Entities/Entity_[1]/Components/"

var tower = document(`"Entity_[1]": `+body("",
	`"G": {"$type": "GenericComponentWrapper", "m_template": {"$type": "Turret", "Tint": [1, 1, 1], "Route": [{}]}}`,
	`"A": {"$type": "Armour", "Layers": 2}`,
	`"X": {"$type": "CppMesh", "Lods": [1]}`,
), "")

func patched(t *testing.T, patches ...string) *prefabdoc.Prefab {
	t.Helper()
	return files{"tower": tower, "level": document("", instance("I", "tower", patches...))}.load(t, "level")
}

func TestPatchesSeeOmittedDefaults(t *testing.T) {
	p := patched(t,
		op("test", gun+"G/m_template/Range", "10"),
		op("replace", gun+"G/m_template/Aim/Muzzle/1", "9"),
		op("replace", gun+"G/m_template/Tint/3", "0.5"),
		op("replace", gun+"G/m_template/Route/0/Speed", "4"),
		op("add", gun+"G/m_template/Ammo/1", `"flare"`),
		op("replace", gun+"T/Transform Data/Translate/0", "7"),
		op("replace", "/Entities/Entity_[1]/IsRuntimeActive", "false"),
		op("replace", "/Entities/Entity_[1]/Name", `"Top"`),
		op("remove", "/LinkId", ""),
	)
	want := turret{Range: 10, Muzzle: geom.V3(1, 9, 3), Tint: geom.Color{R: 1, G: 1, B: 1, A: 0.5}, Route: []struct{ Speed float64 }{{4}}, Ammo: []string{"shell", "flare"}}
	if diff := cmp.Diff(want, decoded(t, p, "I/Entity_[1]", turretType)); diff != "" || p.Problems != nil {
		t.Errorf("%v (-want +got):\n%s", p.Problems, diff)
	}
	if e := p.Entity("I/Entity_[1]"); e.World.Translation != geom.V3(7, 0, 0) || e.Active || e.Name != "Top" {
		t.Errorf("got %+v", e)
	}
}

func TestEachPatchGetsItsStatus(t *testing.T) {
	for patch, want := range map[string]prefabdoc.Status{
		op("replace", "/Entities/Entity_[2]/Name", `"a"`):                prefabdoc.Stale,
		op("remove", "/Entities/Entity_[2]", ""):                         prefabdoc.Stale,
		op("remove", gun+"Z", ""):                                        prefabdoc.Stale,
		op("add", gun+"Z/Range", "1"):                                    prefabdoc.Stale,
		op("add", "/Instances/J/ContainerEntity/Name", `"a"`):            prefabdoc.Stale,
		op("replace", gun+"G/m_template/Rnage", "1"):                     prefabdoc.Failed,
		op("replace", gun+"G/m_template/Aim/Muzzle/3", "1"):              prefabdoc.Failed,
		op("replace", gun+"G/m_template/Route/1/Speed", "1"):             prefabdoc.Failed,
		op("replace", gun+"G/m_template/Range", ""):                      prefabdoc.Failed,
		op("test", gun+"G/m_template/Range", "11"):                       prefabdoc.Failed,
		op("replace", gun+"X/Lods/1", "1"):                               prefabdoc.Failed,
		op("replace", gun+"X/Material/Name", `"a"`):                      prefabdoc.Applied,
		op("remove", gun+"X/Material", ""):                               prefabdoc.Applied,
		op("replace", gun+"T/Transform Data/Scale", "[1, 1, 1]"):         prefabdoc.Applied,
		op("replace", gun+"X/Scale/0", "1"):                              prefabdoc.Unchecked,
		op("add", gun+"Z", `{"$type": "Turret"}`):                        prefabdoc.Applied,
		op("add", "", "{}"):                                              prefabdoc.Ignored,
		`{"op": "move", "from": "` + gun + `A", "path": "` + gun + `B"}`: prefabdoc.Applied,
	} {
		p := patched(t, patch)
		wantKinds := map[prefabdoc.Status]string{prefabdoc.Stale: "stale_patch", prefabdoc.Failed: "failed_patch"}[want]
		if got := p.Overrides[0].Status; got != want || kinds(p) != wantKinds {
			t.Errorf("%s is %s, want %s: %v", patch, got, want, p.Problems)
		}
	}
}

func TestTheLastPatchOfAPathWinsAndAMalformedOneEndsTheList(t *testing.T) {
	p := patched(t,
		op("add", gun+"G/m_template/Ammo/-", `"a"`),
		op("remove", gun+"Z", ""),
		op("add", gun+"G/m_template/Ammo/-", `"b"`),
		op("set", gun+"G/m_template/Note", `"x"`),
		op("replace", gun+"G/m_template/Range", "1"),
	)
	var got []prefabdoc.Status
	for _, o := range p.Overrides {
		got = append(got, o.Status)
	}
	if want := []prefabdoc.Status{prefabdoc.Superseded, prefabdoc.Stale, prefabdoc.Applied, prefabdoc.Failed, prefabdoc.Ignored}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if v := decoded(t, p, "I/Entity_[1]", turretType); v.Range != 10 || !slices.Equal(v.Ammo, []string{"shell", "b"}) {
		t.Errorf("got %+v", v)
	}
}

func TestAMisspeltPatchNamesTheProperty(t *testing.T) {
	p := patched(t, op("replace", gun+"G/m_template/Rnage", "1"))
	if want := `a patch of tower is skipped: Turret has no property "Rnage"; did you mean "Range"?`; !strings.HasSuffix(p.Problems.Error(), want) {
		t.Errorf("got %v", p.Problems)
	}
}

func TestPatchesOfEitherVersionApplyToAnOutdatedComponent(t *testing.T) {
	for _, name := range []string{"Layers", "Plates"} {
		p := patched(t, op("replace", gun+"A/"+name, "5"), op("replace", gun+"A/Weight", "3"))
		if got := decoded(t, p, "I/Entity_[1]", armourType); got != (armour{5, 3}) || p.Problems != nil {
			t.Errorf("%s: got %+v, %v", name, got, p.Problems)
		}
	}
}

func TestTheOutermostPatchWinsAndOtherPlacementsAreUntouched(t *testing.T) {
	const reach = gun + "G/m_template/Range"
	f := files{
		"tower": tower,
		"wall":  document("", instance("T", "tower", op("replace", reach, "20"))),
		"level": document("", instance("A", "wall", op("replace", "/Instances/T"+reach, "30"))+", "+instance("B", "wall")+", "+instance("C", "tower")),
	}
	p := f.load(t, "level")
	for path, want := range map[string]float64{"A/T/Entity_[1]": 30, "B/T/Entity_[1]": 20, "C/Entity_[1]": 10} {
		if got := decoded(t, p, path, turretType).Range; got != want {
			t.Errorf("%s has range %v, want %v", path, got, want)
		}
	}
}

func TestPatchesAddAndRemoveEntities(t *testing.T) {
	p := patched(t, op("remove", "/Entities/Entity_[1]", ""), op("add", "/Entities/Flag", body("")))
	if p.Entity("I/Entity_[1]") != nil || p.Entity("I/Flag").Parent != p.Entity("I/ContainerEntity") || p.Problems != nil {
		t.Errorf("got %v, %v", p.Entities, p.Problems)
	}
}

func TestAWrongValueIsReportedInTheFileThatSetIt(t *testing.T) {
	p := patched(t, op("replace", gun+"G/m_template/Range", `"far"`))
	e := p.Entity("I/Entity_[1]")
	if _, problems := p.Decode(e, e.Find(turretType), nil); len(problems) != 1 || problems[0].Position.File != "level" {
		t.Errorf("got %v", problems)
	}
}

func TestHundredsOfPatchesOnAWideInstance(t *testing.T) {
	f := files{
		"wide": document(repeat(300, func(i int) string { return fmt.Sprintf(`"E%d": {}`, i) }), ""),
		"level": document("", instance("Plain", "wide")+", "+instance("I", "wide", repeat(800, func(i int) string {
			return op("replace", fmt.Sprintf("/Entities/E%d/Name", i), `"x"`)
		}))),
	}
	p := f.load(t, "level")
	if got := strings.Count(kinds(p), "stale_patch"); got != 500 || len(p.Problems) != 500 {
		t.Errorf("%d stale patches among %d problems, want 500", got, len(p.Problems))
	}
	if p.Entity("I/E299").Name != "x" || p.Entity("Plain/E299").Name != "E299" {
		t.Error("a patch missed its instance, or reached another")
	}
}

func TestPatchesReachDisabledComponents(t *testing.T) {
	const list = "/ContainerEntity/Components/D/DisabledComponents/"
	for _, key := range []string{"0", "Turret"} {
		p := files{
			"b": `{"ContainerEntity": {"Components": {"D": {"$type": "EditorDisabledCompositionComponent"}}}}`,
			"a": document("", instance("I", "b", op("add", list+key, `{"$type": "Turret"}`), op("replace", list+key+"/Aim/Muzzle/0", "5"))),
		}.load(t, "a")
		c := p.Entity("I/ContainerEntity").Components[1]
		if got := c.Fields.Get("Aim").String(); c.State != prefabdoc.Disabled || got != `{"Muzzle":[5,2.0,3.0]}` {
			t.Errorf("%s: got %s", key, c.Stored)
		}
	}
}

func TestPatchesThatDoubleAnInstanceAreCutShort(t *testing.T) {
	p := patched(t, repeat(60, func(i int) string {
		return fmt.Sprintf(`{"op": "copy", "from": "/ContainerEntity", "path": "/ContainerEntity/Copy%d"}`, i)
	}))
	if last := p.Overrides[59]; last.Status != prefabdoc.Failed || !strings.Contains(last.Problem.Message, "limit") {
		t.Errorf("got %+v", last)
	}
}

func TestAnAppendThatGivesWayIsReported(t *testing.T) {
	const ammo = "/Entities/E/Components/G/Ammo/"
	load := func(first, second string) *prefabdoc.Prefab {
		return files{
			"0": document("", instance("I", "1", op("add", ammo+first, `"a"`), op("add", ammo+second, `"b"`))),
			"1": document(`"E": `+body("", `"G": {"$type": "Turret"}`), ""),
		}.load(t, "0")
	}
	if p := load("-", "-"); kinds(p) != "failed_patch" {
		t.Errorf("two appends gave %v", p.Problems)
	}
	if p := load("1", "2"); p.Problems != nil || len(decoded(t, p, "I/E", turretType).Ammo) != 3 {
		t.Errorf("the cure gave %v and %v", decoded(t, p, "I/E", turretType).Ammo, p.Problems)
	}
}
