package webeditor_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/facet-engine/facet/gems/internal/webtest"
)

const (
	camera = `(await import("./viewport/viewport.js")).scene.camera`
	arm    = 84 // the length of a gizmo's arrows and the radius of its rings, in pixels
)

// onScreen returns where a position in the world, given as "x, y, z", is in the page.
func onScreen(b *webtest.Browser, position string) (x, y float64) {
	return b.Point(fmt.Sprintf(`await (async () => {
		await new Promise(requestAnimationFrame);
		const at = %s.project([%s]), box = $("#viewport").getBoundingClientRect();
		return at && {x: box.x + at.x, y: box.y + at.y};
	})()`, camera, position))
}

// look presses keys in the viewport, with all the crates framed and none selected.
func (y *yard) look(keys string) {
	y.t.Helper()
	y.Eval(`$("#viewport").focus()`)
	y.Type(keys + "f" + kb.PageDown + kb.PageDown)
}

// dragBetween drags from one position in the world to another, some pixels off each.
func (y *yard) dragBetween(from, to string, right, down float64, held ...chromedp.Modifier) {
	y.t.Helper()
	x, top := onScreen(y.Browser, from)
	toX, toY := onScreen(y.Browser, to)
	y.Mouse("left", held...).Drag(x+right, top+down, toX+right, toY+down)
}

// poses waits for the inspected transform to have a position, a rotation and a scale.
func (y *yard) poses(want string) {
	y.t.Helper()
	y.Expect(`["Translate", "Rotate", "UniformScale"].map((name) => JSON.parse(state.details?.components[0].values[name] ?? "0")).join(" ")`, want)
}

// positions is an expression for where the crates are.
const positions = `[1, 2, 3, 4].map((n) => state.entities.get("Entity_[" + n + "]").position).join(" ")`

func TestGizmosAndViews(t *testing.T) {
	ctrl := chromedp.ModifierCtrl
	play(t, []scenario{
		{"an arrow, a square and the disc", 3, func(y *yard) {
			y.look("5w")
			y.choose("B")
			x, top := onScreen(y.Browser, "3, 0, 0")
			y.Mouse("left").Drag(x, top-50, x+30, top-120)
			y.Wait(valueOf("Translate Z") + ` > 0.5 && ` + valueOf("Translate X") + ` + ` + valueOf("Translate Y") + ` === "30"`)
			y.Type("1")
			y.dragBetween(`...state.entities.get("Entity_[2]").position`, "5.1, 0, -0.9", 0.42*arm, -0.42*arm, ctrl)
			y.poses("5,0,-1 0,0,0 1")
			y.Type("5")
			y.dragBetween("5, 0, -1", "2.1, 1.4, -1", 0, 0, ctrl)
			y.poses("2,1.5,-1 0,0,0 1")
		}},
		{"snapping lands on the grid", 2, func(y *yard) {
			y.look("7s")
			y.Fill(`[aria-label="Snap step"]`, "2")
			y.choose("B")
			y.Fill(field("Translate Y"), "0.123456789012")
			y.poses("3,0.123456789012,0 0,0,0 1")
			y.dragBetween("3, 0.12, 0", "5.7, 1, 0", 60, 0)
			y.Expect(valueOf("Translate X")+`+" "+`+valueOf("Translate Y"), "6 0.123456789012")
			y.Click(`[aria-label=Snap]`, "")
			y.Fill(`[aria-label="Snap step"]`, "0.5")
		}},
		{"Escape gives up a drag", 0, func(y *yard) {
			y.look("7")
			y.choose("B")
			x, top := onScreen(y.Browser, "3, 0, 0")
			mouse := y.Mouse("left")
			mouse.Press(x, top)
			mouse.Move(x+90, top)
			y.Type(kb.Escape)
			mouse.Release(x+90, top)
			y.Expect(selection, "B")
		}},
		{"rotating several about the last", 1, func(y *yard) {
			y.look("7e")
			y.choose("C", "B")
			x, top := onScreen(y.Browser, "3, 0, 0")
			y.Mouse("left", ctrl).Drag(x+60, top+60, x+62, top-57)
			y.poses("3,0,0 0,0,90 1")
			y.Expect(positions, "0,0,0 3,0,0 3,3,0 9,0,0")
		}},
		{"an entity's own axes", 3, func(y *yard) {
			y.look("7wx")
			y.choose("B")
			y.Fill(field("Rotate Z"), "90")
			y.poses("3,0,0 0,0,90 1")
			y.dragBetween("3, 0, 0", "4, 2.1, 0", 0, -60, ctrl) // its X arrow points along Y
			y.poses("3,2,0 0,0,90 1")
			y.Type("e1")
			x, top := onScreen(y.Browser, "3, 2, 0")
			y.Mouse("left", ctrl).Drag(x+60, top+60, x-60, top+60) // its X ring faces the front
			y.poses("3,2,0 90,90,0 1")
			y.Type("x")
		}},
		{"scaling several about the last", 2, func(y *yard) {
			y.look("7r")
			y.choose("C", "B")
			x, top := onScreen(y.Browser, "3, 0, 0")
			y.Mouse("left", ctrl).Drag(x+arm, top, x+2*arm, top)
			y.poses("3,0,0 0,0,0 2")
			y.Expect(positions, "0,0,0 3,0,0 9,0,0 9,0,0")
			y.Mouse("left").Drag(x, top, x-arm, top)
			y.poses("3,0,0 0,0,0 1")
		}},
		{"a box, a click and select all", 0, func(y *yard) {
			y.look("7w")
			y.dragBetween("-0.2, 2, 0", "7, -2, 0", 0, 0) // across part of A
			y.Expect(selection, "B,C")
			y.dragBetween("10.5, -2, 0", "8, 2, 0", 0, 0, chromedp.ModifierShift)
			y.Expect(selection, "B,C,D")
			y.Mouse("left").Click(onScreen(y.Browser, "0, 0, 0"))
			y.Expect(selection, "A")
			y.Mouse("left").Click(onScreen(y.Browser, "4.5, -2, 0"))
			y.Expect(selection, "")
			y.Shortcut("a")
			y.Expect(selection, "A,B,C,D")
		}},
		{"the camera", 0, func(y *yard) {
			for key, want := range map[string]string{"7": "0,0,-1 top", "1": "0,1,0 front", "3": "-1,0,0 side"} {
				y.look(key)
				y.Expect(camera+`.forward + " " + $("[aria-label=View]").value`, want)
			}
			y.look("5")
			x, top := onScreen(y.Browser, "4.5, 0, 0")
			y.Mouse("middle").Drag(x, top, x-100, top)
			if moved, _ := onScreen(y.Browser, "4.5, 0, 0"); moved < x-101 || moved > x-99 {
				y.t.Errorf("panning by -100 pixels moved the level by %v", moved-x)
			}
			yaw, distance := y.Eval(camera+".yaw"), y.Eval(camera+".distance")
			y.Mouse("right").Drag(x, top, x-50, top)
			y.Wheel(x, top, 400)
			y.Wait(camera + ".yaw > " + yaw + " && " + camera + ".distance > " + distance + ` && !$("dialog")`)
		}},
	})
}

func TestEachViewDrawsASolidWhereItIsPicked(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.useCrates(2)
	b := webtest.OpenWithWebGL(t, p.serve().URL)
	b.Wait(`$("[role=treeitem]")`)
	for _, key := range []string{"5", "7", "1", "3"} {
		b.Type(key)
		// How red the picture is near the crate's top, and in the air above that. The background is dark.
		b.Expect(`await (async () => {
			await new Promise(requestAnimationFrame);
			const {camera, canvas, renderer} = (await import("./viewport/viewport.js")).scene;
			renderer.draw(camera);
			return [[2.2, 0.2, 0.4], [2.2, 1.5, 1.5]].map((position) => {
				const {x, y} = camera.project(position), {gl} = renderer, pixel = new Uint8Array(4);
				gl.readPixels(x * devicePixelRatio, canvas.height - y * devicePixelRatio, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
				return pixel[0] > 70;
			});
		})()`, "true,false")
	}
}

func TestAssetsAndTheClipboard(t *testing.T) {
	const asset = "#assets li"
	drop := func(y *yard, name string, x, top float64) {
		fromX, fromY := y.Place(asset, name)
		y.Do(chromedp.DragAndDropXY(fromX, fromY, x, top))
	}
	play(t, []scenario{
		{"dropping prefabs", 3, func(y *yard) {
			y.Fill(`[aria-label="Search assets"]`, "pref BOT")
			y.Expect(`all("`+asset+`").map((li) => li.title)`, "Prefabs/Bot.prefab")
			y.look("5s")
			for position, want := range map[string]string{"4.4, -2.1, 0": "4.5,-2,0", "6.1, 0.1, 0.5": "6,0,0.5"} { // the ground, and the top of C
				x, top := onScreen(y.Browser, position)
				drop(y, "Bot", x, top)
				y.poses(want + " 0,0,0 1")
			}
			y.Type("s")
			x, top := y.Place(row, "D")
			drop(y, "Bot", x, top)
			y.Expect(outline, "1Yard,2A,2B,2C,2D,3Bot,2Bot,2Bot")
		}},
		{"a click means the whole instance, and the next its part", 2, func(y *yard) {
			y.look("7")
			x, top := y.Place(asset, "Bot")
			y.Mouse("left").Click(x, top)
			y.Mouse("left").Again(x, top) // places it in the middle of the view
			y.Expect(selection, "Bot")
			y.Fill(field("Translate Y"), "2")
			y.poses("4.5,2,0 0,0,0 1")
			y.choose("A")
			x, top = onScreen(y.Browser, `...[...state.entities.values()].find((e) => e.name === "Gun").position`)
			for _, want := range []string{"Bot", "Gun"} {
				y.Mouse("left").Click(x, top)
				y.Expect(selection, want)
			}
		}},
		{"dropping on a property", 1, func(y *yard) {
			y.choose("A")
			x, top := y.Place(field("Drop"), "")
			drop(y, "Bot", x, top)
			y.has("Drop", `"Prefabs/Bot.prefab"`)
		}},
		{"copy, cut and paste", 3, func(y *yard) {
			y.choose("C", "A")
			y.Shortcut("c")
			y.Shortcut("v")
			y.Expect(outline, "1Yard,2A,2B,2C,2D,2A,2C")
			y.choose("B")
			y.Shortcut("x")
			y.Expect(outline, "1Yard,2A,2C,2D,2A,2C")
			y.Shortcut("v")
			y.Expect(outline+"+"+selection, "1Yard,2A,2C,2D,2A,2C,2BB")
			y.poses("3,0,0 0,0,0 1")
		}},
		{"pasting in another level", 0, func(y *yard) {
			y.choose("D")
			y.Shortcut("c")
			y.Shortcut("o")
			y.Click(option, "arena.prefab")
			y.Expect("state.status.level", arenaLevel)
			y.Shortcut("v")
			y.Expect(outline, "1Arena,2Fence,2Red base,2Blue base,2D")
			if file := y.save(); !strings.Contains(file, `"Prices":{"axe":1,"bow":2}`) {
				y.t.Errorf("the pasted crate is not in %s", file)
			}
			y.Fill(`[aria-label="Search assets"]`, "yard")
			y.Type(kb.ArrowDown + "\r")
			y.Expect("state.status.level", yardLevel)
		}},
	})
}
