package webeditor_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/facet-engine/facet/gems/internal/webtest"
)

const (
	lampPrefab      = "Prefabs/Lamp.prefab"
	storedTransform = `"T": {"$type": "{27F1E1A1-8D9D-4C3B-BD3A-AFB9762449C0} TransformComponent", "Id": 1, "Parent Entity": `

	overrideRows = `all(".override > div").map((row) => row.innerText.replace(/\s+/g, " ")).join("; ")`
	dialogText   = `$("dialog")?.innerText.replace(/\s+/g, " ")`
)

func storedEntity(alias, name, parent, components string) string {
	return fmt.Sprintf(`{"Id": %q, "Name": %q, "Components": {%s%q}%s}}`, alias, name, storedTransform, parent, components)
}

func storedInstance(source, parent string, x int) string {
	return fmt.Sprintf(`{"Source": %q, "Patches": [
		{"op": "replace", "path": "/ContainerEntity/Components/T/Parent Entity", "value": "../%s"},
		{"op": "replace", "path": "/ContainerEntity/Components/T/Transform Data/Translate/0", "value": %d}]}`, source, parent, x)
}

// newStreet returns a project whose level has a Wall, and two lamps with a Bulb each.
// Under the wall is an instance of a prefab that is missing.
func newStreet(t *testing.T) *project {
	const parts = `, "B": {"$type": "EditorBoxShapeComponent", "Id": 2}, "Sampler": {"$type": "GenericComponentWrapper", "Id": 3, "m_template": {"$type": "Sampler", "Count": 2}}`
	p := newProject(t)
	p.Level = yardLevel
	p.write(lampPrefab, `{"ContainerEntity": `+storedEntity("ContainerEntity", "Lamp", "", "")+`,
		"Entities": {"Entity_[7]": `+storedEntity("Entity_[7]", "Bulb", "ContainerEntity", parts)+`}}`)
	p.write(p.Level, `{"ContainerEntity": `+storedEntity("ContainerEntity", "Street", "", "")+`,
		"Entities": {"Entity_[1]": `+storedEntity("Entity_[1]", "Wall", "ContainerEntity", parts)+`},
		"Instances": {"Instance_[1]": `+storedInstance(lampPrefab, "ContainerEntity", 3)+`,
			"Instance_[2]": `+storedInstance(lampPrefab, "ContainerEntity", 6)+`,
			"Instance_[3]": `+storedInstance("Gone/Sign.prefab", "Entity_[1]", 0)+`}}`)
	return p
}

func (p *project) visit(t *testing.T) *yard {
	server := p.serve()
	return &yard{webtest.Open(t, server.URL), p, t, server}
}

// pick clicks on the row of an entity. One within an instance is reached by way of its container.
func (y *yard) pick(key string) {
	y.t.Helper()
	if instance, alias, ok := strings.Cut(key, "/"); ok && alias != "ContainerEntity" {
		y.pick(instance + "/ContainerEntity")
		y.Type(kb.ArrowRight)
	}
	y.Click(fmt.Sprintf("[data-id=%q]", key), "")
	y.Expect(`!$(".cards").inert && state.details.id`, key)
}

func (y *yard) menu(choice string) {
	y.t.Helper()
	y.Click(field("Entity actions"), "")
	y.Click(option, choice)
}

const firstBulb, secondBulb = "Instance_[1]/Entity_[7]", "Instance_[2]/Entity_[7]"

func TestOverridesAreReadPushedAndDetached(t *testing.T) {
	t.Parallel()
	y := newStreet(t).visit(t)
	level, lamp := y.read(yardLevel), y.read(lampPrefab)
	y.pick(firstBulb)
	y.Fill(field("Count"), "5")
	y.Click(field("Target"), "")
	y.Click(option, "Wall")
	y.Click(field("Enable Sampler"), "")
	y.Expect(overrideRows, "Bulb › Sampler › Count 2 → 5; Bulb › Sampler › Target none → Wall; Bulb › Sampler enabled → disabled")

	y.Click(field("Revert Bulb › Sampler"), "")
	y.Click(".overrides footer button", "Push 1 to prefab") // the wall is not in the prefab
	y.Expect(overrideRows, "Bulb › Sampler › Target none → Wall")
	y.pick(secondBulb)
	y.has("Count", "5")

	y.pick("Instance_[1]/ContainerEntity")
	y.menu("Detach instance")
	y.Expect(outline+`+ $(".origin").textContent`, "1Street,2Wall,3Sign,2Lamp,3Bulb,2Lamp,3Bulb")
	y.Wait(`state.status.undo === "Detach" && !state.details.id.includes("/")`)
	y.undoAll(6, level)
	if y.read(lampPrefab) != lamp {
		t.Errorf("after undoing all, the prefab is:\n%s", y.read(lampPrefab))
	}

	// A reference out of a new prefab stays, and its name needs no extension.
	y.pick("Entity_[1]")
	y.Click(field("Target"), "")
	y.Click(option, "Lamp")
	y.menu("Make prefab")
	y.Fill("dialog input", "prefabs/Wall")
	y.Expect(`$(".origin").textContent + " " + `+overrideRows, "Instance of Prefabs/Wall.prefab Wall › Sampler › Target none → Lamp")
	y.undoAll(2, level)

	y.write(lampPrefab, strings.Replace(lamp, "Bulb", "Candle", 1))
	y.Expect(`state.entities.get("`+secondBulb+`").name + state.status.dirty`, "Candleundefined")
}

func TestAPrefabIsEnteredAndLeft(t *testing.T) {
	t.Parallel()
	y := newStreet(t).visit(t)
	level := y.read(yardLevel)
	y.pick(secondBulb)
	y.Fill(field("Title"), "Dim")
	y.pick(secondBulb)
	y.Type("o")
	y.Expect(outline+`+ state.entities.get("Entity_[7]")?.position + " " + state.surroundings.filter((f) => f.filled).map((f) => f.position[0])`, "1Lamp,2Bulb6,0,0 0,3")

	y.pick("Entity_[7]")
	y.menu("Make prefab")
	y.Click(answer, "Make")
	y.Wait(dialogText + `?.includes("Levels/yard.prefab: the override of Bulb › Sampler › Title")`)
	y.Click(answer, "Cancel")
	y.Fill(field("Count"), "8")
	y.Wait("state.status.dirty")
	y.Click("#trail button", "yard")
	y.Click(answer, "Save")

	y.Expect(`$("#trail").hidden && `+selection, "Lamp")
	y.pick(secondBulb)
	y.Expect(valueOf("Count")+" + "+valueOf("Title"), "8Dim")
	y.undoAll(1, level)
}

func TestAMissingInstanceIsListedKeptAndDeleted(t *testing.T) {
	t.Parallel()
	y := newStreet(t).visit(t)
	level := y.read(yardLevel)
	const whole = "1Street,2Wall,3Sign,2Lamp,2Lamp"
	y.Expect(outline+`+ $(".missing small")?.textContent`, whole+"missing")
	for key, left := range map[string]string{"Instance_[3]/ContainerEntity": "1Street,2Wall,2Lamp,2Lamp", "Entity_[1]": "1Street,2Lamp,2Lamp"} {
		y.pick(key)
		y.Type(kb.Delete)
		y.Expect(outline, left)
		y.undoAll(1, level)
		y.Expect(outline, whole)
	}
	if err := os.Mkdir(y.path("Gone"), 0o700); err != nil {
		t.Fatal(err)
	}
	y.write("Gone/Sign.prefab", y.read(lampPrefab))
	y.Expect(outline+`+ all(".missing").length`, "1Street,2Wall,3Lamp,2Lamp,2Lamp0")
}
