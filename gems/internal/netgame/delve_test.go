//go:build ship

package netgame_test

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/facet-engine/facet/gems/internal/displaytest"
	"github.com/facet-engine/facet/gems/internal/netgame"
	"github.com/facet-engine/facet/gems/internal/webtest"
	"github.com/facet-engine/facet/internal/testenv"
)

// TestShippedDelve has a window and a browser play on a dedicated server, by their keys, and
// judges by their pictures. Those are kept with -artifacts. Each walk ends at a wall, so that
// the heroes' places do not depend on the machine's speed.
func TestShippedDelve(t *testing.T) {
	display, tab := displaytest.New(t), webtest.NewTab(t)
	address, out, userData := netgame.FreeAddress(t), t.TempDir(), t.TempDir()
	dir := copyDelve(t, fmt.Sprintf(`{"Multiplayer": {"Servers": [%q], "Grace": 300, "Timeout": 30}}`, address))
	for _, args := range [][]string{{"sync"}, {"build", "--monolithic", "-o", out}, {"build", "--web", "-o", filepath.Join(out, "web")}} {
		if text, err := facet(dir, args...).CombinedOutput(); err != nil {
			t.Fatalf("facet %q: %v\n%s", args, err, text)
		}
	}
	server := start(t, dir, "run", "--server", "--watch", "--host", address)
	server.expect("msg=hosting address")
	site := httptest.NewServer(http.FileServerFS(os.DirFS(filepath.Join(out, "web"))))
	defer site.Close()

	openWindow := func(event string) (kill func()) {
		game := exec.Command(filepath.Join(out, "Delve"), "--join", address, "--user-data", userData, "--regset=/Multiplayer/Name=Ann")
		game.Env, game.Stderr = display.Env, t.Output()
		if err := game.Start(); err != nil {
			t.Fatal(err)
		}
		kill = func() { _, _ = game.Process.Kill(), game.Wait() } // which fail if it has gone already
		t.Cleanup(kill)
		server.expect("event=" + event + " player=2 name=Ann") // by when it has placed its window
		display.Do("search --sync --onlyvisible --name ^Delve$ windowmove %1 0 0 windowsize --sync %1 640 360 windowfocus --sync %1")
		return kill
	}
	window := view{t, "window", image.Rect(0, 0, 640, 360), display.Screenshot}
	page := view{t, "page", image.Rect(0, 20, 640, 380), func() image.Image {
		file, _ := tab.Screenshot() // none while the page loads
		picture, _ := png.Decode(bytes.NewReader(file))
		return picture
	}}

	kill := openWindow("Joined")
	tab.Do(chromedp.Navigate(site.URL + "/?join=" + address))
	server.expect("event=Joined player=3")
	window.await("1-joined", at(blue, 0, 0), at(red, -1.5, 0))
	page.await("1-joined", at(red, 0, 0), at(blue, 1.5, 0))

	display.Do("keydown w")
	page.await("2-window-walked", at(blue, 1.5, 3.2), gone(blue, 1.5, 0))
	display.Do("keyup w")

	kill()
	openWindow("Returned")
	window.await("3-restarted", at(blue, 0, 0), at(red, -1.5, -3.2))

	tab.Hold("w")
	window.await("4-page-walked", at(red, -1.5, 0), gone(red, -1.5, -3.2))
	tab.Release("w")

	tab.Do(chromedp.Reload())
	server.expect("event=Returned player=3")
	page.await("5-page-reloaded", at(red, 0, 0), at(blue, 1.5, 0))

	const loop = "for _, player := range multiplayer.Players(w) {"
	replace(t, filepath.Join(dir, "Gems", "Hero", "party.go"), loop, `if p.Keys = 7; tick.Now(w).Frame%120 == 0 {
		w.Logger().Info("census", "heroes", w.Count(CoatType), "players", len(multiplayer.Players(w)))
	}
	`+loop)
	server.expect("msg=hosting address")
	server.expect("event=Returned player=2")
	server.expect("event=Returned player=3")
	page.await("6-server-reloaded", at(red, 0, 0), at(blue, 1.5, 0))
	display.Do("keydown s")
	page.await("7-window-walked", at(red, 0, 0), gone(blue, 1.5, 0))
	window.await("7-window-walked", at(blue, 0, 0), gone(red, -1.5, 0))
	tab.Hold("s")
	window.await("8-page-walked", at(blue, 0, 0), at(red, -1.5, 0))
	page.await("8-page-walked", at(red, 0, 0), at(blue, 1.5, 0))
	if census := server.expect(`(?s).*msg=census ([^\n]*)\n`); census != "heroes=2 players=2" {
		t.Errorf("the server has %s, want two of each", census)
	}
	tab.Do(chromedp.Navigate("about:blank")) // or the page would report that the server has gone
}

// copyDelve makes the example a project of its own, with some more settings.
func copyDelve(t *testing.T, settings string) string {
	dir := testenv.Tree(t, map[string]string{"go.mod": "module example.com/delve\n\ngo 1.26\n", "Registry/test.setreg": settings})
	example := filepath.Join(testenv.Root(t), "examples", "delve")
	entries, err := os.ReadDir(example)
	for _, entry := range entries {
		switch from, to := filepath.Join(example, entry.Name()), filepath.Join(dir, entry.Name()); {
		case entry.Name() == ".facet" || entry.Name() == "playtest":
		case entry.IsDir():
			err = cmp.Or(err, os.CopyFS(to, os.DirFS(from)))
		default:
			data, failure := os.ReadFile(from)
			err = cmp.Or(err, failure, os.WriteFile(to, data, 0o644))
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	sources, _ := filepath.Glob(filepath.Join(dir, "Gems", "*", "*.go")) // the pattern is good
	for _, name := range sources {
		replace(t, name, "github.com/facet-engine/facet/examples/delve", "example.com/delve")
	}
	return dir
}

func replace(t *testing.T, path, old, with string) {
	text, err := os.ReadFile(path)
	if err := cmp.Or(err, os.WriteFile(path, bytes.ReplaceAll(text, []byte(old), []byte(with)), 0o644)); err != nil {
		t.Fatal(err)
	}
}

// The darker colours of the first two heroes' coats.
var blue, red = color.RGBA{0x35, 0x65, 0xc0, 0xff}, color.RGBA{0xb0, 0x2a, 0x3c, 0xff}

// A sight is a hero, or the lack of one, some cells right of and above the middle of a picture.
type sight struct {
	coat    color.RGBA
	x, y    float64
	present bool
}

func at(coat color.RGBA, x, y float64) sight   { return sight{coat, x, y, true} }
func gone(coat color.RGBA, x, y float64) sight { return sight{coat, x, y, false} }

// A view is what one player sees.
type view struct {
	t      *testing.T
	name   string
	screen image.Rectangle // where the game is in a picture
	take   func() image.Image
}

// await waits for a picture that has all the sights.
func (v view) await(step string, sights ...sight) {
	v.t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(time.Second / 4) {
		picture := v.take()
		seen := picture != nil
		for _, s := range sights {
			seen = seen && v.has(picture, s) == s.present
		}
		if !seen && time.Now().Before(deadline) {
			continue
		}
		if picture != nil {
			v.keep(picture, step)
		}
		if !seen {
			v.t.Fatalf("%s: the %s does not show %v", step, v.name, sights)
		}
		return
	}
}

// has looks for a coat in half a cell round a place. Torches tint it a little.
func (v view) has(picture image.Image, s sight) bool {
	const cellsHigh, tolerance = 11.25, 30
	cell, middle := float64(v.screen.Dy())/cellsHigh, v.screen.Min.Add(v.screen.Size().Div(2))
	center, radius := middle.Add(image.Pt(int(s.x*cell), int(-s.y*cell))), int(cell*0.4)
	for y := center.Y - radius; y < center.Y+radius; y++ {
		for x := center.X - radius; x < center.X+radius; x++ {
			r, g, b, _ := picture.At(x, y).RGBA()
			off := func(got uint32, want uint8) float64 { return math.Abs(float64(got>>8) - float64(want)) }
			if max(off(r, s.coat.R), off(g, s.coat.G), off(b, s.coat.B)) < tolerance {
				return true
			}
		}
	}
	return false
}

func (v view) keep(picture image.Image, step string) {
	var file bytes.Buffer
	if err := cmp.Or(png.Encode(&file, picture), os.WriteFile(filepath.Join(v.t.ArtifactDir(), step+"-"+v.name+".png"), file.Bytes(), 0o644)); err != nil {
		v.t.Fatal(err)
	}
}
