package webview_test

import (
	"math"
	"net/http"
	"net/url"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/coder/websocket"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/debugdraw"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/input"
	"github.com/facet-engine/facet/gems/internal/web"
	"github.com/facet-engine/facet/gems/internal/webtest"
	"github.com/facet-engine/facet/gems/websettings"
	"github.com/facet-engine/facet/gems/webview"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/transform"
)

func TestMain(m *testing.M) { webtest.Main(m) }

// A lamp is lit while W is down. Its charge is not a number.
type lamp struct {
	Faulty bool
	Lit    bool    `facet:"state"`
	Charge float64 `facet:"state"`
}

var lampType = entity.Define(lamp{}, entity.Descriptor{Name: "Lamp", UUID: "{3C9F1E64-2B7A-4D05-9A81-6E5D4C3B2A17}"})

func (l *lamp) Activate(ctx entity.Context) error {
	l.Charge = math.NaN()
	ctx.Logger().Warn("<b>flickers</b>")
	if err := input.Bus.Connect(ctx, l); err != nil {
		return err
	}
	return debugdraw.Bus.Connect(ctx, l)
}

func (l *lamp) OnKey(e input.Event) { l.Lit = e == input.Event{Key: input.KeyW, Down: true} }

func (l *lamp) Draw(c *debugdraw.Canvas) {
	if l.Faulty {
		panic("no bulb")
	}
	c.Sphere(geom.V3(l.Charge, 0, 0), 1, geom.RGB(1, 1, 0))
}

func config() app.Config {
	lamps := gem.Declare("Lamps", func() *gem.Module { return &gem.Module{Components: []entity.Type{lampType}} })
	return app.Config{Modules: []gem.Source{lamps.Source(), webview.Gem.Source()}}
}

func spawn(t *testing.T, w *entity.World, name string, l lamp) {
	if _, err := w.Spawn(name, transform.At(geom.Vec3{}), lampType.With(l)); err != nil {
		t.Error(err)
	}
}

func TestThePageShowsEachWorldAndSendsKeys(t *testing.T) {
	server := webtest.Start(t, config(), func(a *app.App) {
		spawn(t, a.World(), "Porch", lamp{})
		other, err := a.StartWorld(app.WorldConfig{Name: "attic"})
		if err == nil {
			err = other.Post(func(w *entity.World) { spawn(t, w, "Loft", lamp{}) })
		}
		if err != nil {
			t.Fatal(err)
		}
	})
	b := webtest.Open(t, server.URL)
	const lit = `$("[aria-label=Lit]")?.checked`
	b.Click("[role=treeitem]", "Porch")
	b.Expect(lit, "false")
	b.Wait(`$("[aria-label=Lit]").matches(":disabled") && $("#log").textContent.includes("<b>flickers</b>")`)
	b.Eval(`$("#viewport").focus()`)
	b.Hold("w")
	b.Expect(lit, "true")

	b.Visit(server.URL) // a page that goes away lets go of its keys
	b.Click("[role=treeitem]", "Porch")
	b.Expect(lit, "false")

	b.Eval(`$("[aria-label=World]").focus()`)
	b.Type("a")
	b.Expect(`$("#tree").textContent`, "Loft")
	b.Do(chromedp.Reload())
	b.Expect(`$("#tree").textContent + $("[aria-label=World]").value`, "Loftattic")
}

func TestAViewerCannotEditOrStopTheWorld(t *testing.T) {
	socket := webtest.Dial(t, webtest.Start(t, config(), func(a *app.App) { spawn(t, a.World(), "Porch", lamp{Faulty: true}) }).URL)
	for _, step := range [][2]string{{"delete", "no command"}, {"frame", "no bulb"}} {
		if got := socket.Ask(step[0], "{}").Error; !strings.Contains(got, step[1]) {
			t.Errorf("%s gave %q", step[0], got)
		}
	}
	if got := socket.Ask("engine", "{}").Error; got != "" {
		t.Error(got)
	}
}

func TestOnlyTheUserGetsIn(t *testing.T) {
	page, err := url.Parse(webtest.Start(t, config()).URL)
	if err != nil {
		t.Fatal(err)
	}
	if other := webtest.Start(t, config()).URL; page.Hostname() != "127.0.0.1" || strings.HasSuffix(other, page.Path) {
		t.Fatalf("served at %v and %v; want loopback, and tokens that differ", page, other)
	}
	for _, c := range []struct {
		name, path, host, origin string
		want                     int
	}{
		{name: "the page", path: page.Path, want: 200},
		{name: "without the last slash", path: strings.TrimSuffix(page.Path, "/"), want: 200},
		{name: "a forwarded port", path: page.Path, host: "localhost:9", want: 200},
		{name: "its own origin", path: page.Path + "main.js", origin: "http://" + page.Host, want: 200},
		{name: "no token", path: "/", want: 403},
		{name: "no token for the socket", path: "/socket", want: 403},
		{name: "part of the token", path: page.Path[:10] + "/", want: 403},
		{name: "another host name", path: page.Path, host: "other.example:" + page.Port(), want: 403},
		{name: "another origin", path: page.Path + "socket", origin: "http://other.example", want: 403},
		{name: "another port's origin", path: page.Path + "socket", origin: "http://127.0.0.1:9", want: 403},
		{name: "a file's origin", path: page.Path + "socket", origin: "null", want: 403},
		{name: "above the page", path: page.Path + "../server.go", want: 404},
	} {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, "http://"+page.Host+c.path, nil)
		if err != nil {
			t.Fatal(err)
		}
		request.Host = c.host // only the header; every request goes to this test's server
		request.Header.Set("Origin", c.origin)
		response, err := (&http.Client{Transport: new(http.Transport)}).Do(request)
		if err != nil {
			t.Fatal(err)
		}
		response.Body.Close()
		if policy := response.Header.Get("Content-Security-Policy"); response.StatusCode != c.want || !strings.Contains(policy, "default-src 'none'") {
			t.Errorf("%s: status %d, want %d; policy %q", c.name, response.StatusCode, c.want, policy)
		}
	}
}

func TestAnOversizedMessageClosesOnlyItsSocket(t *testing.T) {
	address := webtest.Start(t, config()).URL
	socket := webtest.Dial(t, address)
	err := socket.Write(t.Context(), websocket.MessageText, make([]byte, web.MaxRequest+1))
	for err == nil {
		_, _, err = socket.Read(t.Context())
	}
	if websocket.CloseStatus(err) != websocket.StatusMessageTooBig {
		t.Errorf("the socket ended with %v", err)
	}
	if got := webtest.Dial(t, address).Ask("frame", "{}").Error; got != "" {
		t.Error(got)
	}
}

func TestAWeakTokenIsRefused(t *testing.T) {
	t.Setenv(websettings.TokenVariable, "1234")
	if _, err := app.Start(config()); err == nil || !strings.Contains(err.Error(), websettings.TokenVariable) {
		t.Errorf("starting gave %v", err)
	}
}

func TestNoEditorCodeIsLinked(t *testing.T) {
	out, err := exec.Command("go", "list", "-deps", ".").Output()
	if err != nil {
		t.Fatal(err)
	}
	if slices.ContainsFunc(strings.Fields(string(out)), func(path string) bool { return strings.HasSuffix(path, "editor") }) {
		t.Errorf("the viewer imports an editor package:\n%s", out)
	}
}
