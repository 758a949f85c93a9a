package editor_test

import (
	"strings"
	"testing"

	"github.com/facet-engine/facet/editor"
	"github.com/facet-engine/facet/geom"
)

func TestPasteKeepsPosesAndReferences(t *testing.T) {
	p := openYard(t)
	p.set(guard, "TransformComponent", "Rotate", "[10, 120, 30]")
	before := string(p.Bytes())
	clip := must(p.Copy(guard, cart))
	equal(t, string(p.Bytes()), before)

	made := must(p.Paste(clip, "")).Created
	equal(t, p.value(made[0], "TransformComponent", "Rotate"), p.value(guard, "TransformComponent", "Rotate"))
	equal(t, p.value(made[0], "Tank", "Target"), `"Entity_[2]"`)
	pastedBody := strings.TrimSuffix(string(made[1]), "ContainerEntity") + "Entity_[1]"
	if others := p.value(made[0], "Tank", "Others"); !strings.Contains(others, pastedBody) {
		t.Errorf("the guard refers to %s, not to the pasted %s", others, pastedBody)
	}
	equal(t, p.value(editor.Key(pastedBody), "Tank", "Power"), p.value(body, "Tank", "Power"))

	for i, key := range must(p.Paste(clip, crate)).Created {
		if e := p.entity(key); e.Parent != crate || !samePose(e.World, p.entity(made[i]).World) {
			t.Errorf("pasted under the crate: %+v", e)
		}
	}
	must(p.Undo())
	must(p.Undo())
	equal(t, string(p.Bytes()), before)
}

func TestPasteInAnotherDocument(t *testing.T) {
	p := openYard(t)
	pose := p.entity(crate).World
	crates, trains := must(p.Copy(crate, relic)), must(p.Copy(train))
	p.open("Prefabs/Cart.prefab") // its Entity_[1] is not the shed that the crate refers to
	before := string(p.Bytes())
	_, err := p.Paste(trains, "")
	wantError(t, err, editor.ErrInvalid)
	equal(t, string(p.Bytes()), before)

	made := must(p.Paste(crates, "")).Created
	equal(t, p.value(made[0], "Tank", "Target"), `""`)
	equal(t, samePose(p.entity(made[0]).World, pose), true)
	equal(t, p.Components(made[1])[1].Status, editor.Unknown)
	if !strings.Contains(p.log.String(), "entities=[Crate") {
		t.Errorf("the log does not name the entity whose reference was cleared:\n%s", p.log)
	}
}

func TestPasteTakesMissingInstancesAlong(t *testing.T) {
	const harbour = "Levels/harbour.prefab"
	p := newProject(t, testdata(harbour, "Prefabs/Buoy.prefab")).open(harbour)
	sources := func() int { return strings.Count(string(p.Bytes()), `"Gone/`) }
	before := sources()
	must(p.Duplicate("Entity_[1]"))
	want := sources()
	must(p.Undo())
	must(p.Paste(must(p.Copy("Entity_[1]")), ""))
	if got := sources(); got != want || got == before {
		t.Errorf("the level had %d missing instances, and has %d after pasting; want %d", before, got, want)
	}
}

func TestAReferenceIntoAMissingPrefabIsShownAndKept(t *testing.T) {
	const harbour = "Levels/harbour.prefab"
	p := newProject(t, testdata(harbour, "Prefabs/Buoy.prefab")).open(harbour)
	key := p.create("Watch", "Tank")
	p.set(key, "Tank", "Target", `"Instance_[1]/Entity_[1]"`)
	equal(t, p.value(key, "Tank", "Target"), `"Instance_[1]/Entity_[1]"`)
}

func TestAMoveLeavesTheOtherAxesExact(t *testing.T) {
	p := openYard(t)
	key := p.create("Post")
	p.set(key, "TransformComponent", "Translate", "[0.1, 0.123456789012, 0]")
	pose := p.entity(key).World
	pose.Translation = pose.Translation.Add(geom.V3(0.2, 0, 0))
	must(p.SetPose(key, pose))
	equal(t, p.entity(key).Local.Translation, geom.V3(0.3, 0.123456789012, 0))
}
