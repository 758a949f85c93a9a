package webeditor_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/internal/web"
	"github.com/facet-engine/facet/gems/internal/webtest"
	"github.com/facet-engine/facet/problem"
	"github.com/facet-engine/facet/tick"
)

// A quitter ends the game as a game that is over does.
type quitter struct{}

func (*quitter) Activate(ctx entity.Context) error {
	tick.After(ctx, "game over", 0, func() { ctx.World().Handle().Stop(nil) })
	return nil
}

func TestAClickOnAProblemGoesToItsCause(t *testing.T) {
	t.Parallel()
	p := newStreet(t)
	p.types = append(p.types, entity.Define(quitter{}, entity.Descriptor{Name: "Quitter", UUID: "{9C41E7B2-3D58-4A60-B1F9-6E2D8A05C7F3}"}))
	p.Problems = p.path("problems.json")
	p.write("rain.go", "package weather\n\nvar speed int = \"fast\"\n")
	p.write("Prefabs/Post.prefab", strings.Replace(p.read(lampPrefab), `"Count": 2`, `"Count": 99`, 1))
	y := p.visit(t)
	level := y.read(yardLevel)

	y.pick("Entity_[1]")
	addComponent(y.Browser, "Quitter")
	y.Shortcut("g")
	y.refuses("the game asked to stop")

	y.pick(secondBulb)
	y.Click(field("Target"), "")
	y.Click(option, "Wall")
	y.pick("Entity_[1]")
	y.Click(field("Start status"), "")
	y.Type("E\r")
	y.Expect(`state.entities.get("Entity_[1]").start`, "editor-only")
	y.Shortcut("g")
	y.refuses(`(in "Street › Lamp (2) › Bulb")`)
	y.Click(".problem.error", "editor-only")
	y.Expect(`[...state.selection]`, secondBulb)
	y.Click(".problem", "Gone/Sign.prefab")
	y.Wait(`$(".origin").textContent.includes("missing")`)

	compile, err := json.Marshal(problem.List{{Position: problem.Position{File: p.path("rain.go"), Line: 3}, Message: "Gem Weather does not compile"}})
	if err != nil {
		t.Fatal(err)
	}
	p.write("problems.json", string(compile))
	y.Place(".problem", "does not compile")
	y.Click(".problem", "does not compile")
	y.Expect(`$("dialog h2")?.textContent + $("dialog .cause")?.textContent`, `rain.go:33var speed int = "fast"`)
	y.Click(answer, "Close")

	y.undoAll(3, level)
	y.Wait(`!$("#problems").textContent.includes("editor-only")`)
	y.Click(".problem", "Prefabs/Post.prefab")
	y.Expect(`state.status.level + `+selection, "Prefabs/Post.prefabBulb")
}

func TestWhatIsMissingDoesNotHideOtherProblems(t *testing.T) {
	p := newProject(t)
	var instances []string
	for i := range 600 {
		instances = append(instances, fmt.Sprintf(`"Instance_[%d]": {"Source": "Gone.prefab"}`, i))
	}
	p.write(arenaLevel, `{"Entities": {"A": {"Name": 7}}, "Instances": {`+strings.Join(instances, ",\n")+`}}`)
	rows := webtest.Dial(t, p.serve().URL).Await(func(u web.Update) bool { return u.Problems != nil && len(u.Problems.Rows) > 0 }).Problems.Rows
	if len(rows) != 2 || rows[0].Entity != "A" || !strings.HasSuffix(rows[1].Text, "(600 places)") {
		t.Errorf("the problems are %+v", rows)
	}
}
