package webtest

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/performance"
	"github.com/chromedp/chromedp"
)

// patience is how long one step may take on a busy machine.
const patience = time.Minute

// A Browser is one tab of Chromium. A step that fails ends the test, and so does
// any error on the console.
type Browser struct {
	t         testing.TB
	ctx       context.Context
	measuring sync.Once
}

// Open shows a page and waits for it to connect. Without Chromium it skips the
// test or, in CI, fails it. The page gets no WebGL, which in software would be much
// of what a test costs. Picking and the gizmos work without it.
func Open(t testing.TB, url string) *Browser {
	t.Helper()
	b := NewTab(t)
	call(b, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: withoutWebGL})
	b.Visit(url)
	return b
}

const withoutWebGL = `{
	const {getContext} = HTMLCanvasElement.prototype;
	HTMLCanvasElement.prototype.getContext = function (kind) { return kind === "2d" ? getContext.call(this, kind) : null; };
}`

// OpenWithWebGL is [Open] for a test that needs the viewport's picture drawn.
func OpenWithWebGL(t testing.TB, url string) *Browser {
	t.Helper()
	b := NewTab(t)
	b.Visit(url)
	return b
}

// NewTab is [OpenWithWebGL] with no page yet, for one that is not the editor's.
func NewTab(t testing.TB) *Browser {
	t.Helper()
	ctx, closeTab := chromedp.NewContext(chromium(t))
	var listening sync.WaitGroup
	t.Cleanup(func() {
		closeTab()
		listening.Wait()
	})
	if err := chromedp.Do(ctx); err != nil { // the tab lasts as long as the context of its first use
		t.Fatal(err)
	}
	console := chromedp.Console(ctx)
	listening.Go(func() {
		for m, err := range console {
			if err != nil {
				return
			}
			// The browser itself reports each attempt to reach a server that is restarting.
			if failed := m.Type == "error" || m.Type == chromedp.ConsoleException; failed && !strings.HasPrefix(m.Text, "WebSocket connection to") {
				t.Errorf("console: %s (%s:%d)", m.Text, m.URL, m.Line+1)
			}
		}
	})
	b := &Browser{t: t, ctx: ctx}
	b.Do(chromedp.EmulateViewport(1280, 800, chromedp.EmulateScale(0.5))) // few pixels, as they are drawn in software
	// Tests run side by side, and each tab must act as the one with the keyboard.
	call(b, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	return b
}

// Screenshot returns what the tab shows, as a PNG file. It fails while the page reloads.
func (b *Browser) Screenshot() ([]byte, error) {
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	result, err := chromedp.Call(ctx, page.CaptureScreenshot, page.CaptureScreenshotParams{})
	if err != nil {
		return nil, err
	}
	return result.Data, nil
}

// call sends one command of the DevTools protocol.
func call[P, R any](b *Browser, command cdp.Command[P, R], params P) R {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	result, err := chromedp.Call(ctx, command, params)
	if err != nil {
		b.t.Fatal(err)
	}
	return result
}

// Do runs actions.
func (b *Browser) Do(actions ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	if err := chromedp.Do(ctx, actions...); err != nil {
		b.t.Fatal(err)
	}
}

// Visit loads a page afresh and waits for it to connect.
func (b *Browser) Visit(url string) {
	b.t.Helper()
	b.Do(chromedp.Navigate(url))
	b.Wait(`$("body[data-mode]:not(.offline)")`)
}

// Eval returns the value of a JavaScript expression as text. It may use await,
// $(selector), all(selector), which gives an array, and the page's state.
func (b *Browser) Eval(expression string) string {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	script := `import("./store.js").then(async ({state}) => {
		const $ = (s) => document.querySelector(s), all = (s) => [...document.querySelectorAll(s)];
		return String(` + expression + `);
	})`
	text, err := chromedp.Run(ctx, chromedp.Evaluate[string](script, chromedp.EvalAwaitPromise))
	if err != nil {
		b.t.Fatalf("%s: %v", expression, err)
	}
	return text
}

// Expect waits for an expression to have a value.
func (b *Browser) Expect(expression, want string) {
	b.t.Helper()
	b.await(expression, strconv.Quote(want), func(got string) bool { return got == want })
}

func (b *Browser) await(expression, want string, accept func(string) bool) {
	b.t.Helper()
	for deadline := time.Now().Add(patience / 3); ; time.Sleep(15 * time.Millisecond) {
		got := b.Eval(expression)
		if accept(got) {
			return
		}
		if time.Now().After(deadline) {
			b.t.Fatalf("%s is %q, want %s; the page says:\n%s", expression, got, want, b.Eval(`document.body.innerText.replace(/\s+/g, " ").slice(-1500)`))
		}
	}
}

// Wait waits for an expression to be truthy.
func (b *Browser) Wait(expression string) {
	b.t.Helper()
	b.Expect("!!("+expression+")", "true")
}

// Place waits for the first element that matches a selector and contains some
// text, and returns its centre once nothing covers it.
func (b *Browser) Place(selector, text string) (x, y float64) {
	b.t.Helper()
	return b.Point(fmt.Sprintf(`await (async () => {
		await new Promise(requestAnimationFrame); // the page lays out a change just before it paints
		const element = all(%q).find((e) => e.textContent.includes(%q) && !e.disabled);
		if (!element) return false;
		element.scrollIntoView({block: "nearest"});
		const box = element.getBoundingClientRect();
		const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
		return element.contains(document.elementFromPoint(x, y)) && {x, y};
	})()`, selector, text))
}

// Busy returns the processor time that the page's thread has spent on tasks since the first call.
func (b *Browser) Busy() time.Duration {
	b.t.Helper()
	b.measuring.Do(func() {
		call(b, performance.Enable, performance.EnableParams{TimeDomain: performance.EnableTimeDomainThreadTicks})
	})
	for _, metric := range call(b, performance.GetMetrics, cdp.Empty{}).Metrics {
		if metric.Name == "TaskDuration" {
			return time.Duration(metric.Value * float64(time.Second))
		}
	}
	b.t.Fatal("Chromium does not report TaskDuration")
	return 0
}

// Point waits for an expression to give an object, and returns its x and y.
func (b *Browser) Point(expression string) (x, y float64) {
	b.t.Helper()
	var at struct{ X, Y float64 }
	b.await("JSON.stringify("+expression+")", "a point", func(got string) bool {
		return strings.HasPrefix(got, "{") && json.Unmarshal([]byte(got), &at) == nil
	})
	return at.X, at.Y
}
