package editor_test

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"strings"
	"testing"

	"github.com/facet-engine/facet/editor"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/transform"
)

func TestEntitiesAreListedInTheirStoredOrder(t *testing.T) {
	p := openYard(t)
	equal(t, p.Children(p.Root()), []editor.Key{guard, shed, cart, relic, train})
	e := p.entity(axle)
	equal(t, []editor.Key{e.Parent, e.Instance}, []editor.Key{body, cart})
	equal(t, e.World.Translation, geom.V3(1, 5, 1))
	equal(t, p.Dirty(), false)
}

func TestNewContentHasO3DEsComponentsAndLayout(t *testing.T) {
	p := newProject(t, nil)
	p.Document = must(editor.Create(p.app, "Levels/new/new.prefab", editor.Options{Dir: p.dir}))
	e := p.create("E", "Tank")
	must(p.Place("Prefabs/Cart.prefab", ""))
	root := must(jsondoc.Parse("", p.Bytes(), jsondoc.Options{}))
	equal(t, string(p.Bytes()), string(root.Format()))
	members := func(n *jsondoc.Node) string {
		var list []string
		for _, member := range n.Children() {
			list = append(list, member.Name())
		}
		return strings.Join(list, " ")
	}
	equal(t, members(root), "ContainerEntity Entities Instances")
	equal(t, members(root.Get("Entities").Get(string(e)).Get("Components")), "EditorDisabledCompositionComponent EditorEntityIconComponent "+
		"EditorEntitySortComponent EditorInspectorComponent EditorLockComponent EditorOnlyEntityComponent "+
		"EditorPendingCompositionComponent EditorVisibilityComponent Tank TransformComponent")
	equal(t, root.Get("Instances").At(0).Get("Patches").String(),
		`[{"op":"replace","path":"/ContainerEntity/Components/TransformComponent/Parent Entity","value":"../ContainerEntity"}]`)
	_, err := editor.Create(p.app, "levels/NEW/new.prefab", editor.Options{Dir: p.dir})
	wantError(t, err, fs.ErrExist)
}

func TestFileWithNoContainerGetsOneWithItsFirstNewEntity(t *testing.T) {
	for _, file := range []string{`{}`, `{"Entities": {"Old": {}}}`} {
		p := newProject(t, map[string]string{"a.prefab": file}).open("a.prefab")
		e := must(p.CreateEntity("", "E")).Created[0]
		equal(t, p.entity(e).Parent, "ContainerEntity")
		equal(t, p.Children(""), []editor.Key{"ContainerEntity"})
		must(p.Undo())
		equal(t, string(p.Bytes()), file)
	}
}

func TestReparentingKeepsTheWorldPoseAndTakesAPlace(t *testing.T) {
	p := openYard(t)
	before := p.entity(axle).World
	change := must(p.Reparent([]editor.Key{cart, guard}, shed, crate))
	equal(t, p.Children(shed), []editor.Key{cart, guard, crate})
	equal(t, samePose(p.entity(axle).World, before), true)
	equal(t, p.entity(cart).Local.Scale, 0.5)
	equal(t, change.Removed, nil)
}

func TestParentThatIsTheEntityOrADescendantIsRefused(t *testing.T) {
	p := openYard(t)
	for _, parent := range []editor.Key{shed, crate} {
		_, err := p.Reparent([]editor.Key{shed}, parent, "")
		wantError(t, err, transform.ErrCycle)
	}
	equal(t, p.entity(shed).Parent, p.Root())
}

func TestCycleInLoadedDataIsReportedAndClearsTheParents(t *testing.T) {
	const file = `{"ContainerEntity": {}, "Entities": {
		"A": {"Components": {"T": {"$type": "TransformComponent", "Parent Entity": "B"}}},
		"B": {"Components": {"T": {"$type": "TransformComponent", "Parent Entity": "A"}}}}}`
	p := newProject(t, map[string]string{"a.prefab": file}).open("a.prefab")
	equal(t, len(p.Problems()), 1)
	equal(t, p.Children(p.Root()), []editor.Key{"A", "B"})
	check(p.Save())
	equal(t, len(p.open("a.prefab").Problems()), 0)
}

func TestPoseThatIsNotFiniteIsRefused(t *testing.T) {
	_, err := openYard(t).SetPose(guard, geom.At(geom.V3(math.NaN(), 0, 0)))
	wantError(t, err, editor.ErrInvalid)
}

func TestMovingReportsTheDescendantsThatMoveAlong(t *testing.T) {
	p := openYard(t)
	equal(t, must(p.SetPose(cart, geom.At(geom.V3(1, 2, 3)))), editor.Change{Updated: []editor.Key{cart}, Moved: []editor.Key{body, axle}}, emptyIsNil)
}

func TestDuplicateRemapsTheReferencesWithinTheCopy(t *testing.T) {
	p := openYard(t)
	created := must(p.Duplicate(shed, crate, guard, cart)).Created
	newShed, newGuard, newCart := created[0], created[1], created[2]
	equal(t, p.Children(p.Root()), []editor.Key{guard, newGuard, shed, newShed, cart, newCart, relic, train})
	equal(t, p.value(newGuard, "Tank", "Others"), fmt.Sprintf("[%q,%q]", p.Children(newCart)[0], newShed))
	equal(t, p.value(guard, "Tank", "Others"), fmt.Sprintf("[%q,%q]", body, shed))
	equal(t, p.value(must(p.Duplicate(guard)).Created[0], "Tank", "Target"), fmt.Sprintf("%q", crate))
}

func TestDeleteLeavesNoReferenceOrChildOrder(t *testing.T) {
	p := openYard(t)
	change := must(p.Delete(shed, body))
	equal(t, len(change.Removed), 4)
	equal(t, p.value(guard, "Tank", "Others"), `["",""]`)
	for _, alias := range []editor.Key{shed, crate, body} {
		equal(t, strings.Contains(string(p.Bytes()), fmt.Sprintf("%q", alias)), false)
	}
}

func TestStartStatusIsNotInheritedAndEditorOnlyKeepsTheActiveFlag(t *testing.T) {
	p := openYard(t)
	must(p.SetStart(shed, editor.StartInactive))
	must(p.SetStart(shed, editor.EditorOnly))
	equal(t, []editor.Start{p.entity(shed).Start, p.entity(crate).Start}, []editor.Start{editor.EditorOnly, editor.StartActive})
	equal(t, strings.Contains(string(p.Bytes()), `"IsRuntimeActive": false`), true)
	must(p.SetStart(shed, editor.StartActive))
	equal(t, strings.Contains(string(p.Bytes()), "IsRuntimeActive") || strings.Contains(string(p.Bytes()), "IsEditorOnly"), false)
}

func TestInstanceEditsAreOverridesThatRevertOneByOne(t *testing.T) {
	p := openYard(t)
	equal(t, p.entity(cart).Overridden, false)
	p.set(body, "Tank", "Power", "10")
	p.set(body, "Tank", "Target", fmt.Sprintf("%q", guard))
	must(p.Rename(axle, "Shaft"))
	p.add(axle, "Ping")
	equal(t, p.component(body, "Tank").Overridden, []string{"Power", "Target"})
	equal(t, p.component(axle, "Ping").Added, true)
	equal(t, p.Overrides(body)[1], editor.Override{
		Path: "/Entities/Entity_[1]/Components/Tank/m_template/Target", Op: "replace",
		Entity: body, Name: "Body", Component: "Tank", TypeName: "Tank", Property: "Target", Old: []byte(`""`), New: []byte(`"Entity_[3]"`), Local: true,
	})
	equal(t, p.value("Instance_[2]/Instance_[1]/Entity_[1]", "Tank", "Power"), "50.0")
	for want := 4; want > 0; want-- {
		list := p.Overrides(cart)
		equal(t, len(list), want)
		equal(t, p.entity(cart).Overridden, true)
		must(p.Revert(cart, list[0].Path))
		equal(t, p.value(body, "Tank", "Power"), "50.0")
	}
	equal(t, string(p.Bytes()), p.file(levelRef))
}

func TestGoingBackToTheSourcesValueLeavesNoOverride(t *testing.T) {
	p := openYard(t)
	p.set(body, "Tank", "Power", "1")
	p.set(body, "Tank", "Power", "50")
	must(p.Rename(body, "Hull"))
	must(p.Rename(body, "Body"))
	equal(t, string(p.Bytes()), p.file(levelRef))
}

func TestMakingAPrefabKeepsPosesAndReferences(t *testing.T) {
	p := openYard(t)
	before := p.entity(crate).World
	p.set(crate, "Tank", "Target", fmt.Sprintf("%q", guard))
	container := must(p.MakePrefab([]editor.Key{shed, cart}, "Prefabs/Farm.prefab")).Created[0]
	equal(t, p.Children(p.Root()), []editor.Key{guard, container, relic, train})
	newCrate := p.Children(p.Children(container)[0])[0]
	equal(t, samePose(p.entity(newCrate).World, before), true)
	equal(t, p.value(guard, "Tank", "Target"), fmt.Sprintf("%q", newCrate))
	equal(t, p.value(newCrate, "Tank", "Target"), fmt.Sprintf("%q", guard))
	equal(t, len(p.Overrides(container)), 1)
	_, err := p.MakePrefab([]editor.Key{guard}, "Prefabs/Farm.prefab")
	wantError(t, err, fs.ErrExist)
	equal(t, len(p.open("Prefabs/Farm.prefab").Entities()), 6)
	equal(t, len(p.Problems()), 0)
}

func TestBatchesNestAndOneThatChangesNothingIsDiscarded(t *testing.T) {
	p := openYard(t)
	must(p.Batch("Nothing", func() error {
		must(p.Rename(guard, "Sentry"))
		must(p.Rename(guard, "Guard"))
		return nil
	}))
	must(p.Reparent([]editor.Key{guard}, "", shed))
	equal(t, p.Dirty(), false)
	change := must(p.Batch("Outer", func() error {
		p.create("Kept", "Tank")
		_, err := p.Batch("Inner", func() error { p.create("Dropped"); return errors.New("no") })
		equal(t, err.Error(), "no")
		return nil
	}))
	equal(t, []string{p.UndoLabel(), p.entity(change.Created[0]).Name}, []string{"Outer", "Kept"})
	equal(t, strings.Contains(string(p.Bytes()), "Dropped"), false)
	must(p.Undo())
	equal(t, p.UndoLabel()+p.RedoLabel(), "Outer")
}

func TestUndoAndRedoDoNothingAtTheEndsOfHistory(t *testing.T) {
	p := openYard(t)
	equal(t, must(p.Undo()), editor.Change{})
	equal(t, must(p.Redo()), editor.Change{})
}

func TestDocumentIsCleanOnlyAtTheSavedMark(t *testing.T) {
	p := openYard(t)
	must(p.Rename(guard, "A"))
	check(p.Save())
	must(p.Undo())
	equal(t, p.Dirty(), true)
	must(p.Redo())
	equal(t, p.Dirty(), false)
	must(p.Undo())
	must(p.Rename(guard, "B")) // this discards the redo history, and the mark with it
	equal(t, p.RedoLabel(), "")
	equal(t, p.Dirty(), true)
}
