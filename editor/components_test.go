package editor_test

import (
	"strings"
	"testing"

	"github.com/facet-engine/facet/editor"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/internal/format/jsondoc"
)

func TestKeyIsTheFirstFreeAmongLivePendingAndDisabled(t *testing.T) {
	p := openYard(t)
	e := p.create("E", "Tank", "Tank", "Tank")
	must(p.SetEnabled(e, "Tank_3", false))
	p.add(e, "Tank")
	p.wantStatuses(e, "Tank:live Tank_2:pending Tank_3:disabled Tank_4:pending")
	must(p.RemoveComponent(e, "Tank_2"))
	key, _, _ := p.AddComponent(e, "tank")
	equal(t, key, "Tank_2")
}

func TestPendingComponentsReturnTransitivelyWithTheirData(t *testing.T) {
	p := openYard(t)
	e := p.create("E", "Wheel", "Motor")
	p.set(e, "Wheel", "Power", "33")
	p.wantStatuses(e, "Motor:pending Wheel:pending")
	equal(t, p.entity(e).Troubled, true)
	p.add(e, "Tank")
	p.wantStatuses(e, "Motor:live Tank:live Wheel:live")
	equal(t, p.value(e, "Wheel", "Power"), "33.0")
	equal(t, p.entity(e).Troubled, false)
}

func TestRemovingAProviderDemotesTransitivelyInOneUndoStep(t *testing.T) {
	p := openYard(t)
	e := p.create("E", "Tank", "Motor", "Wheel")
	must(p.RemoveComponent(e, "Tank"))
	p.wantStatuses(e, "Motor:pending Wheel:pending")
	equal(t, p.UndoLabel(), "Remove Tank")
	must(p.Undo())
	p.wantStatuses(e, "Motor:live Tank:live Wheel:live")
}

func TestPendingAndDisabledListsSurviveSavingInO3DEsForm(t *testing.T) {
	p := openYard(t)
	e := p.create("E", "Tank", "Motor")
	p.set(e, "Tank", "Power", "1")
	must(p.SetEnabled(e, "Tank", false))
	check(p.Save())
	p.open(levelRef).wantStatuses(e, "Motor:pending Tank:disabled")
	equal(t, p.value(e, "Tank", "Power"), "1.0")

	stored := must(jsondoc.Parse("", p.Bytes(), jsondoc.Options{Comments: true})).Get("Entities").Get(string(e)).Get("Components")
	equal(t, stored.Get("EditorPendingCompositionComponent").Get("PendingComponents").Get("Motor").Get("$type").Text(), "GenericComponentWrapper")
	equal(t, stored.Get("EditorDisabledCompositionComponent").Get("DisabledComponents").Get("Tank").Get("m_template").Get("Power").Text(), "1.0")
}

func TestDisabledListInTheOlderFormOfAnArrayIsEdited(t *testing.T) {
	p := openYard(t)
	p.set(crate, "Battery", "Power", "4")
	must(p.RemoveComponent(crate, "Tank"))
	must(p.SetEnabled(crate, "Battery", true))
	p.wantStatuses(crate, "Battery:live")
	equal(t, p.value(crate, "Battery", "Power"), "4.0")
}

func TestComponentsThatRequireEachOtherNeverGetIn(t *testing.T) {
	p := openYard(t)
	p.wantStatuses(p.create("E", "Hen", "Egg"), "Egg:pending Hen:pending")
}

func TestCycleThroughDependentServicesLeavesTheNewcomerPending(t *testing.T) {
	p := openYard(t)
	e := p.create("E", "Pong", "Ping")
	p.wantStatuses(e, "Ping:pending Pong:live")
	equal(t, p.component(e, "Ping").Conflicts, []editor.Conflict{{Component: "Pong", Service: "Ping", Cycle: true}})
}

func TestLiveBeatsPendingAndTheRivalAddedFirstWins(t *testing.T) {
	p := openYard(t)
	e := p.create("E", "Tank", "Tank", "Battery")
	check(p.Save())
	p.open(levelRef).wantStatuses(e, "Battery:pending Tank:live Tank_2:pending")
	must(p.RemoveComponent(e, "Tank"))
	p.wantStatuses(e, "Battery:pending Tank_2:live")
}

func TestDependantsOfADisabledComponentArePendingAndEnablingEvictsNoRival(t *testing.T) {
	p := openYard(t)
	e := p.create("E", "Tank", "Motor")
	must(p.SetEnabled(e, "Tank", false))
	p.wantStatuses(e, "Motor:pending Tank:disabled")
	p.add(e, "Battery")
	must(p.SetEnabled(e, "Tank", true))
	p.wantStatuses(e, "Battery:live Motor:live Tank:pending")
}

func TestOpeningRepairsComponentsInTheWrongListAsAnUndoStep(t *testing.T) {
	p := newProject(t, map[string]string{"a.prefab": `{"Entities": {"E": {"Components": {
		"Motor": {"$type": "Motor"}, "P": {"$type": "EditorPendingCompositionComponent", "PendingComponents": {"Ping": {"$type": "Ping"}}}}}}}`,
	}).open("a.prefab")
	equal(t, []editor.Status{p.component("E", "Motor").Status, p.component("E", "Ping").Status}, []editor.Status{editor.Pending, editor.Live})
	equal(t, p.UndoLabel(), "Repair on opening")
	must(p.Play(0)).Stop() // an export of the file as it was would fail
}

func TestComponentPendingBesideAnUnknownOneWaitsToBeEnabled(t *testing.T) {
	p := newProject(t, map[string]string{"a.prefab": `{"Entities": {"E": {"Components": {
		"Mesh": {"$type": "Mesh"}, "P": {"$type": "EditorPendingCompositionComponent", "PendingComponents": {"Ping": {"$type": "Ping"}}}}}}}`,
	}).open("a.prefab")
	equal(t, p.Dirty(), false)
	equal(t, len(p.component("E", "Ping").Problems), 1)
	must(p.SetEnabled("E", "Ping", true))
	equal(t, p.component("E", "Ping").Status, editor.Live)
}

func names(types []entity.Type) (list []string) {
	for _, t := range types {
		list = append(list, t.Name())
	}
	return list
}

func TestPendingComponentSaysWhatItLacksAndWhatItConflictsWith(t *testing.T) {
	p := openYard(t)
	e := p.create("E", "Wheel", "Motor")
	need := p.component(e, "Motor").Missing[0]
	equal(t, need.Service, "Fuel")
	equal(t, names(need.Providers), []string{"Battery", "Tank"})
	equal(t, p.component(e, "Wheel").Missing[0].Waiting, []string{"Motor"})
	p.add(e, "Tank", "Battery")
	equal(t, p.component(e, "Battery").Conflicts, []editor.Conflict{{Component: "Tank", Service: "Fuel"}})
}

func TestMenuIsGroupedByCategoryAndFilteredByService(t *testing.T) {
	p := openYard(t)
	var menu []string
	for _, entry := range p.Menu() {
		menu = append(menu, entry.Category+"/"+entry.Label+"="+entry.Type.Name())
	}
	text := strings.Join(menu, " ")
	for _, want := range []string{"Drive/Motor=Motor Drive/Wheel=Wheel", "Miscellaneous/Egg=", "/BoxShape=EditorBoxShapeComponent"} {
		equal(t, strings.Contains(text, want), true)
	}
	for _, unwanted := range []string{"Clock", "Transform", "=BoxShapeComponent", "Member"} {
		equal(t, strings.Contains(text, unwanted), false)
	}
	equal(t, len(p.Menu("fuel", "Torque")), 3)
}

func TestRefusedEditChangesNothing(t *testing.T) {
	p := openYard(t)
	p.add(guard, "Marker")
	before, label := string(p.Bytes()), p.UndoLabel()
	p.takeCalls()
	add := func(name string) error { _, _, err := p.AddComponent(guard, name); return err }
	failure := func(_ editor.Change, err error) error { return err }
	set := func(component, name, value string) error {
		return failure(p.SetProperty(guard, component, name, []byte(value)))
	}
	for _, c := range []struct{ got, want error }{
		{add("Nothing"), editor.ErrNotFound},
		{add("Clock"), entity.ErrWrongKind},
		{add("TransformComponent"), editor.ErrFixed},
		{failure(p.RemoveComponent(guard, "TransformComponent")), editor.ErrFixed},
		{failure(p.SetEnabled(guard, "TransformComponent", false)), editor.ErrFixed},
		{failure(p.SetProperty(relic, "Mesh", "Weight", []byte("1"))), editor.ErrFixed},
		{set("Tank", "Power", "101"), editor.ErrInvalid},
		{set("Tank", "Power", `"high"`), editor.ErrInvalid},
		{set("Tank", "Power", `1,`), editor.ErrInvalid},
		{set("Tank", "Tuning", `{"Gian": 1}`), editor.ErrInvalid},
		{set("Tank", "Target", `"Entity_[404]"`), editor.ErrInvalid},
		{set("Tank", "Powr", "1"), editor.ErrNotFound},
		{set("Marker", "Ticks", "1"), editor.ErrNotFound},
		{failure(p.Rename(guard, " ")), editor.ErrInvalid},
		{failure(p.SetStart(guard, "later")), editor.ErrInvalid},
		{failure(p.Delete(guard, "Entity_[404]")), editor.ErrNotFound},
		{failure(p.Delete(p.Root())), editor.ErrFixed},
		{failure(p.Duplicate(guard, wagon)), editor.ErrFixed},
		{failure(p.Reparent([]editor.Key{guard, axle}, shed, "")), editor.ErrFixed},
		{failure(p.Place(levelRef, guard)), editor.ErrInvalid},
		{failure(p.Place("Prefabs/None.prefab", guard)), editor.ErrInvalid},
	} {
		wantError(t, c.got, c.want)
	}
	equal(t, string(p.Bytes())+p.UndoLabel(), before+label)
	equal(t, p.takeCalls(), nil)
}

func TestSettingTheDefaultAgainRestoresTheBytes(t *testing.T) {
	p := openYard(t)
	for _, c := range [][3]string{{"Power", "1", "10"}, {"Tuning", `{"Bias":2}`, `{"Bias":0}`}, {"Labels", `{}`, `{"a":1}`}} {
		p.set(guard, "Tank", c[0], c[1])
		equal(t, string(p.Bytes()) != p.file(levelRef), true)
		p.set(guard, "Tank", c[0], c[2])
		equal(t, string(p.Bytes()), p.file(levelRef))
	}
}

func TestUnknownComponentsAndFieldsKeepTheirBytes(t *testing.T) {
	p := openYard(t)
	p.add(relic, "Motor", "Tank")
	p.set(relic, "TransformComponent", "Translate", "[1,2,3]")
	must(p.Reparent([]editor.Key{relic}, shed, ""))
	for _, kept := range []string{`"Weight": 1.50E+2 /* as measured */,`, `"Mystery": [1,2,  3]`, "18446744073709551557"} {
		equal(t, strings.Count(string(p.Bytes()), kept), strings.Count(p.file(levelRef), kept))
	}
	mesh := p.component(relic, "Mesh")
	equal(t, mesh.Status, editor.Unknown)
	equal(t, strings.Contains(string(mesh.Raw), `"Weight": 1.50E+2`), true)
}

func TestSettingAStructKeepsItsUnknownMembers(t *testing.T) {
	const file = `{"Entities": {"E": {"Components": {"T": {"$type": "Tank", "Config": {"Tuning": {"Zzz": 1.00, "Gain": 2}}}}}}}`
	p := newProject(t, map[string]string{"a.prefab": file}).open("a.prefab")
	p.set("E", "T", "Tuning", `{"Gain": 3}`)
	equal(t, string(p.Bytes()), strings.Replace(file, ": 2}", ": 3.0}", 1))
}
