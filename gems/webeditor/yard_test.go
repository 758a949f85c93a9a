package webeditor_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/facet-engine/facet/gems/internal/webtest"
)

// A yard is a page that shows a level of four crates, A to D, which are Entity_[1] to
// Entity_[4]. They stand in a row 3 m apart from the origin along X, and each has a Sampler.
type yard struct {
	*webtest.Browser
	*project
	t      testing.TB
	server *webtest.Server
}

const yardLevel = "Levels/yard.prefab"

func openYard(t *testing.T) *yard {
	t.Parallel()
	const transform = `"T": {"$type": "{27F1E1A1-8D9D-4C3B-BD3A-AFB9762449C0} TransformComponent", "Id": 1, "Parent Entity": `
	var crates []string
	for i, name := range []string{"A", "B", "C", "D"} {
		crates = append(crates, fmt.Sprintf(`"Entity_[%d]": {"Id": "Entity_[%[1]d]", "Name": %q, "Components": {`+transform+
			`"ContainerEntity", "Transform Data": {"Translate": [%d, 0, 0]}}, "B": {"$type": "EditorBoxShapeComponent", "Id": 2},
			"Sampler": {"$type": "GenericComponentWrapper", "Id": 3, "m_template": {"$type": "Sampler", "Tags": ["a", "b", "c"], "Prices": {"axe": 1, "bow": 2}}}}}`, i+1, name, 3*i))
	}
	p := newProject(t)
	p.Level = yardLevel
	p.write(p.Level, `{"ContainerEntity": {"Id": "ContainerEntity", "Name": "Yard", "Components": {`+transform+`""}}}, "Entities": {`+strings.Join(crates, ",\n")+`}}`)
	server := p.serve()
	return &yard{webtest.Open(t, server.URL), p, t, server}
}

// A scenario is one thing that a user does, and how many undo steps that makes.
type scenario struct {
	name  string
	steps int
	run   func(*yard)
}

// play runs scenarios in one page. After each, undoing its steps must give the level's original bytes.
func play(t *testing.T, scenarios []scenario) {
	y := openYard(t)
	original := y.read(yardLevel)
	for _, s := range scenarios {
		t.Log(s.name)
		y.Eval(`(await import("./store.js")).select([])`)
		s.run(y)
		y.undoAll(s.steps, original)
		y.Expect(`all(".toast").map((toast) => toast.textContent)`, "")
	}
}

// choose selects rows of the outliner, in the order given.
func (y *yard) choose(names ...string) {
	y.t.Helper()
	y.Click(row, names[0])
	for _, name := range names[1:] {
		y.Mouse("left", chromedp.ModifierCtrl).Click(y.Place(row, name))
	}
	y.Expect(`!$(".cards").inert && `+selection, strings.Join(names, ","))
}

const selection = `[...state.selection].map((id) => state.entities.get(id).name)`

// enter replaces the text of a control of the inspector, and stays in it.
func (y *yard) enter(label, text string) {
	y.t.Helper()
	y.Click(field(label), "")
	y.Shortcut("a")
	y.Type(text)
}

// has waits for a property of the inspected Sampler to have a value in the server.
func (y *yard) has(property, want string) {
	y.t.Helper()
	y.Expect(stored("Sampler", property), want)
}

// settle waits until the server has answered all that the page has asked.
func (y *yard) settle() {
	y.t.Helper()
	y.Eval(`await (await import("./connection.js")).request("engine")`) // edits are answered in order
}

// save saves the level, and returns the file without its white space.
func (y *yard) save() string {
	y.t.Helper()
	y.Shortcut("s")
	y.settle()
	return strings.Join(strings.Fields(y.read(y.Eval("state.status.level"))), "")
}

// undoAll checks that the page has made so many undo steps, and that undoing them gives a file's bytes.
func (y *yard) undoAll(steps int, original string) {
	y.t.Helper()
	for i := range steps {
		if y.settle(); y.Eval("state.status.undo") == "undefined" {
			y.t.Fatalf("there were %d undo steps, want %d", i, steps)
		}
		y.Shortcut("z")
	}
	y.save()
	y.Expect("state.status.undo", "undefined")
	if got := y.read(yardLevel); got != original {
		y.t.Fatalf("after undoing all, the file is:\n%s", got)
	}
}

func (y *yard) refuses(words string) {
	y.t.Helper()
	y.Wait(fmt.Sprintf(`all(".toast").some((toast) => toast.textContent.includes(%q))`, words))
	y.Eval(`all(".toast").forEach((toast) => toast.remove())`)
}
