package webeditor_test

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"github.com/facet-engine/facet/gems/internal/webtest"
)

// withoutDrawing leaves out the GPU's work, which done in software would be all
// that is measured. The page's own work for each frame stays in.
const withoutDrawing = `WebGL2RenderingContext.prototype.drawArraysInstanced = WebGL2RenderingContext.prototype.drawArrays = () => {}`

// BenchmarkPageOpen measures from the start of the application, through reading
// the level and loading the page, to the outliner's first rows.
func BenchmarkPageOpen(b *testing.B) {
	for _, n := range []int{100, 10_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			p := newProject(b)
			browser := webtest.OpenWithWebGL(b, p.serve().URL)
			p.useCrates(n)
			for b.Loop() {
				server := p.serve()
				browser.Visit(server.URL)
				browser.Wait(`$("[role=treeitem]")`)
				b.StopTimer()
				server.Stop()
				b.StartTimer()
			}
		})
	}
}

// BenchmarkGizmoDrag drags a gizmo with real pointer events, in a level of 100 entities
// and in one of 10,000 by turns. A drag is 20 moves, and ends when the page has the
// server's answer. Moves wait for the browser's frames, which could hide work, so it
// also compares the processor time of the page's thread.
func BenchmarkGizmoDrag(b *testing.B) {
	const moves = 20
	type level struct {
		*webtest.Browser
		elapsed, busy time.Duration
	}
	var levels [2]level
	for i, n := range []int{100, 10_000} {
		p := newProject(b)
		p.useCrates(n)
		page := webtest.OpenWithWebGL(b, p.serve().URL)
		page.Eval(withoutDrawing)
		selectEntity(page, "Crate 2")
		page.Type("f")
		levels[i].Browser = page
	}
	direction := 1.0
	for b.Loop() {
		for i := range levels {
			l := &levels[i]
			const height = `state.entities.get("Entity_[2]").position[2]`
			x, y := onScreen(l.Browser, `...state.entities.get("Entity_[2]").position`)
			before, busy, start, mouse := l.Eval(height), l.Busy(), time.Now(), l.Mouse("left")
			mouse.Press(x, y-50) // on the Z arrow
			for move := range moves {
				mouse.Move(x, y-50-direction*5*float64(move+1))
			}
			mouse.Release(x, y-50-direction*5*moves)
			l.Wait(height + " !== " + before)
			l.Eval("await new Promise(requestAnimationFrame)")
			l.elapsed, l.busy = l.elapsed+time.Since(start), l.busy+l.Busy()-busy
		}
		direction = -direction
	}
	small, large := levels[0], levels[1]
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(small.elapsed.Seconds()*1000/float64(b.N), "ms/drag-of-100")
	b.ReportMetric(small.busy.Seconds()*1000/float64(b.N), "page-ms/drag-of-100")
	b.ReportMetric(large.elapsed.Seconds()/small.elapsed.Seconds(), "time-ratio")
	b.ReportMetric(large.busy.Seconds()/small.busy.Seconds(), "page-ratio")
}

// BenchmarkPageEdit measures the browser's share, from an update or an event to
// the end of the frame that shows it. An edit's updates are recorded, and applied
// in turn with those that undo it, since a real request waits for the server's
// next frame and that would hide the work. BenchmarkEdit in package editor has the rest.
func BenchmarkPageEdit(b *testing.B) {
	const setUp = `Object.assign(window, await import("./store.js"), await import("./viewport/figures.js"), await import("./viewport/camera.js"), {
		due: [], requestAnimationFrame: (work) => due.push(work),
		paint: () => (due.splice(0).forEach((work) => work()), document.body.offsetHeight),
	})`
	for _, n := range []int{100, 10_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			p := newProject(b)
			p.useCrates(n)
			url := p.serve().URL
			socket := webtest.Dial(b, url)
			socket.Ask("inspect", `{"entity": "Entity_[2]"}`)
			replay := func(command, args string) string {
				done, undone := socket.Ask(command, args), socket.Ask("undo", "{}")
				updates, err := json.Marshal([]any{done.Updates, undone.Updates})
				if err != nil || done.Error != "" {
					b.Fatal(err, done.Error)
				}
				return string(updates) + "[i % 2].forEach(apply)"
			}
			steps := [][2]string{
				{"move", replay("move", `{"entities": ["Entity_[2]"], "by": [0, 0, 1]}`)},
				{"rename", replay("rename", `{"entity": "Entity_[2]", "name": "Box"}`)},
				{"create", replay("create", `{"name": "New"}`)},
				{"orbit", `$("#viewport").dispatchEvent(new KeyboardEvent("keydown", {key: "ArrowLeft"}))`},
				{"pick", `pick(state.entities.values(), new Camera(), {x: 0, y: 0})`},
			}
			browser := webtest.OpenWithWebGL(b, url)
			selectEntity(browser, "Crate 2")
			browser.Eval(withoutDrawing)
			browser.Eval(setUp)
			for _, step := range steps {
				b.Run(step[0], func(b *testing.B) {
					browser.Eval(fmt.Sprintf(`(() => { for (let i = 0; i < %d; i++) %s, paint(); })()`, b.N, step[1]))
				})
			}
		})
	}
}
