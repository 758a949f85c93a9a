package webeditor_test

import (
	"crypto/rand"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/internal/webtest"
	"github.com/facet-engine/facet/gems/websettings"
)

const (
	row     = "[role=treeitem]"
	option  = "[role=option]"
	answer  = "dialog button"
	outline = `all("[role=treeitem]").sort((a, b) => a.offsetTop - b.offsetTop).map((r) => r.ariaLevel + r.querySelector(".name").textContent)`
)

func TestMain(m *testing.M) { webtest.Main(m) }

// field returns the selector of a control of the inspector.
func field(label string) string { return fmt.Sprintf(`#inspector [aria-label=%q]`, label) }

func valueOf(label string) string { return fmt.Sprintf(`$(%q)?.value`, field(label)) }

func cardState(name string) string { return fmt.Sprintf(`$("[data-name=%s]")?.classList[1]`, name) }

// stored returns an expression for the JSON that the server has for a property.
func stored(component, property string) string {
	return fmt.Sprintf(`state.details?.components.find((c) => c.name === %q)?.values[%q].replace(/\s/g, "")`, component, property)
}

func selectEntity(b *webtest.Browser, name string) {
	b.Click(row, name)
	b.Expect(`!$(".cards").inert && $("#name").value`, name)
}

func addComponent(b *webtest.Browser, name string) {
	b.Click(".add-component", "")
	b.Type(name + "\r")
	b.Wait(cardState(name))
}

func TestAComponentGoesPendingReturnsAndIsSaved(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	server := p.serve()
	b := webtest.Open(t, server.URL)
	selectEntity(b, "Fence")
	addComponent(b, "Health")
	b.Expect(cardState("Health"), "pending")
	b.Expect(`$(".obstacle p").textContent`, "Needs TeamService.")
	b.Wait(`$("#tree .pending") && !$("#unsaved").hidden`)
	b.Fill(field("Max"), "250")
	b.Click(".obstacle button", "Add Team")
	b.Expect(cardState("Health")+"+"+valueOf("Max"), "live250")

	b.Shortcut("z")
	b.Expect(cardState("Health")+"+"+cardState("Team"), "pendingundefined")
	b.Shortcut("y")
	b.Click(field("Enable Team"), "")
	b.Expect(cardState("Health")+"+"+cardState("Team"), "pendingdisabled")

	b.Fill(field("Max"), "0")
	b.Wait(`$(".toast")?.textContent.includes("Max")`)
	b.Expect(valueOf("Max"), "250")

	b.Visit(server.URL) // the work is in the server
	b.Wait(`!$("#unsaved").hidden`)
	b.Shortcut("s")
	b.Wait(`$("#unsaved").hidden`)
	server.Stop()
	b.Visit(p.serve().URL)
	selectEntity(b, "Fence")
	b.Click(field("Enable Team"), "")
	b.Expect(cardState("Health")+"+"+valueOf("Max"), "live250")
}

func TestPlayIsSteeredAndLeavesTheLevelAsItWas(t *testing.T) {
	t.Parallel()
	server := newProject(t).serve()
	for _, r := range [][2]string{{"reparent", `{"entities": ["Entity_[3]"], "before": "Entity_[1]"}`}, {"save", "{}"}} {
		if got := webtest.Dial(t, server.URL).Ask(r[0], r[1]).Error; got != "" {
			t.Fatal(got)
		}
	}
	b := webtest.Open(t, server.URL)
	b.Wait(`$("[role=treeitem]")`)
	before := b.Eval(`JSON.stringify([...state.entities])`)
	b.Click(`[aria-label=Play]`, "")
	b.Wait(`document.activeElement.id === "viewport"`)
	b.Expect(`(await import("./store.js")).childrenOf("ContainerEntity").map((id) => state.entities.get(id).name)`, "Blue base,Fence,Red base")
	b.Hold("a")
	selectBot := `(await import("./store.js")).select([[...state.entities.values()].find((e) => e.figures?.some((f) => f.text === "W A S D"))?.id])`
	// Left alone, a bot heads for the enemy, who is to the right. The keys hold this one against the left fence.
	b.Wait(`(` + selectBot + `, ` + stored("Brain", "Piloted") + ` === "true" && Number(` + valueOf("Translate X") + `) < -17)`)
	b.Wait(valueOf("Current") + ` > 0`)
	b.Click("[role=tab]", "Gems")
	b.Wait(`/Combat.*Scoreboard.*Tick\d+/.test($("#engine").textContent)`)

	b.Shortcut("p")
	b.Expect(`$("#mode").textContent`, "Paused")
	frame := `Number($("#frame").textContent.split(" ")[1])`
	paused := b.Eval(frame)
	b.Click(`[aria-label=Step]`, "")
	b.Expect(frame+" - "+paused, "1")
	b.Type(kb.Escape)
	b.Expect(`JSON.stringify([...state.entities])`, before)
	b.Wait(`$("#unsaved").hidden`)

	// A panic ends play only.
	selectEntity(b, "Fence")
	addComponent(b, "Bomb")
	b.Shortcut("g")
	b.Wait(`/Bomb.*boom/s.test($(".toast")?.textContent) && $("#log .error")`)
	b.Expect(`$("#mode").textContent`, "Editing")
	b.Shortcut("z")
	b.Expect(cardState("Bomb"), "undefined")
}

func TestTheOutlinerEditsEntities(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.write(arenaLevel, strings.Replace(p.read(arenaLevel), `"Fence": {`, `"Mesh": {"$type": "AZ::Render::EditorMeshComponent", "Id": 9, "Lod": "<b>"}, "Fence": {`, 1))
	b := webtest.Open(t, p.serve().URL)
	selectEntity(b, "Fence")
	b.Wait(`$("[data-name=Mesh].unknown pre").textContent.includes('"Lod": "<b>"')`)
	const hostile = `<img src=x onerror=console.error(1)>`
	b.Click(`[aria-label="New entity"]`, "")
	b.Wait(`document.activeElement.id === "name"`)
	b.Type(hostile + "\r")
	b.Expect(outline, "1Arena,2Fence,2Red base,2Blue base,2"+hostile)
	b.Click(field("Parent Entity"), "")
	b.Wait(`$("dialog").textContent.includes("<img") && all("img").length === 1`)
	b.Type(kb.Escape)

	drag := func(from, to string, dy float64) {
		x, y := b.Place(row, from)
		toX, toY := b.Place(row, to)
		b.Do(chromedp.DragAndDropXY(x, y, toX, toY+dy))
	}
	drag("<img", "Fence", 0)
	b.Expect(outline, "1Arena,2Fence,3"+hostile+",2Red base,2Blue base")
	b.Type(kb.Delete)
	b.Expect(outline, "1Arena,2Fence,2Red base,2Blue base")
	drag("Blue base", "Fence", -10)
	b.Expect(outline, "1Arena,2Blue base,2Fence,2Red base")
	b.Fill("#search", "red")
	b.Expect(outline+`+ $("#name").value`, "1Red baseRed base")
	b.Fill("#search", kb.Backspace)

	// Framing the level leaves out what is far from all the rest.
	b.Expect(`(await import("./viewport/figures.js")).withoutStrays([...Array(20).keys(), 900].map((x) => ({position: [x, 0, 0]}))).length`, "20")

	b.Click(`[aria-label="Place prefab"]`, "")
	b.Click(option, "Bot.prefab")
	b.Expect(`!$(".cards").inert && $("#name").value`, "Bot")
	b.Fill(field("Max"), "5")
	b.Wait(`$(".overridden")?.textContent.includes("Max")`)
	b.Click(field("Revert Bot › Health › Max"), "")
	b.Expect(valueOf("Max"), "100")

	selectEntity(b, "Fence")
	b.Shortcut("d")
	b.Wait(`state.status.undo.startsWith("Duplicate")`)
	b.Click(field("Entity actions"), "")
	b.Click(option, "Make prefab")
	b.Click(answer, "Make")
	b.Wait(`$(".origin").textContent.includes("Prefabs/Fence")`)
	b.Shortcut("o")
	b.Click(option, "Fence")
	b.Click(answer, "Save")
	b.Wait(`state.status.level.startsWith("Prefabs/Fence")`)
	if !strings.Contains(p.read(arenaLevel), "Prefabs/Fence") {
		t.Error("the level was not saved before it was left")
	}
}

func TestWorkOutlivesRestartsAndOtherWriters(t *testing.T) {
	t.Setenv(websettings.TokenVariable, rand.Text())
	p := newProject(t)
	p.Session = filepath.Join(t.TempDir(), "session.json")
	server := p.serve()
	address, err := url.Parse(server.URL)
	if err != nil {
		t.Fatal(err)
	}
	p.address = address.Host
	b := webtest.Open(t, server.URL)
	restart := func() {
		server.Stop()
		b.Expect(`$("#mode").textContent`, "Reconnecting")
		server = p.serve()
	}
	const bot = "Prefabs/Bot.prefab"
	b.Shortcut("o")
	b.Click(option, "Bot.prefab")
	selectEntity(b, "Gun")
	b.Fill("#name", "Cannon")
	b.Expect(outline, "1Bot,2Cannon")

	addComponent(b, "Bomb")
	p.types = []entity.Type{entity.DefineData(struct{ Fuse int }{3}, bombType.Descriptor())}
	restart() // with new code; within one session, nothing is asked
	b.Expect(valueOf("Fuse"), "3")
	b.Expect(`$("#mode").textContent + `+outline+` + all("dialog").length`, "Editing1Bot,2Cannon0")

	if err := os.Remove(p.Session); err != nil {
		t.Fatal(err)
	}
	p.Level = bot
	restart()
	b.Expect(outline, "1Bot,2Gun")
	b.Click(answer, "Recover")
	b.Expect(outline, "1Bot,2Cannon")

	theirs := strings.Replace(p.read(bot), `"Gun"`, `"Bow"`, 1)
	p.write(bot, theirs)
	b.Wait(`!$("#stale").hidden`)
	b.Shortcut("s")
	b.Click(answer, "Cancel")
	if p.read(bot) != theirs {
		t.Fatal("the file was overwritten unasked")
	}
	b.Click("#stale", "")
	b.Click(answer, "Load the file")
	b.Expect(outline+` + $("#unsaved").hidden + all("dialog").length`, "1Bot,2Bowtrue0")

	b.Fill("#name", "Sling")
	p.write(bot, theirs+"\n")
	b.Shortcut("s")
	b.Click(answer, "Overwrite")
	b.Wait(`$("#unsaved").hidden && $("#stale").hidden`)
	if !strings.Contains(p.read(bot), "Sling") {
		t.Error("the file was not overwritten")
	}
}
