//go:build ship

package window_test

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"debug/buildinfo"
	"image/color"
	"image/png"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/facet-engine/facet/gems/internal/webtest"
	"github.com/facet-engine/facet/gems/window/internal/windowtest"
	"github.com/facet-engine/facet/internal/testenv"
)

func TestMain(m *testing.M) { webtest.Main(m) }

const walker = `package walk

import (
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/input"
	"github.com/facet-engine/facet/gems/tag"
	"github.com/facet-engine/facet/gems/window"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/transform"
)

var Gem = gem.Declare("Walk", func() *gem.Module { return &gem.Module{SystemComponents: []entity.Type{WalkerType}} })

var WalkerType = entity.Define(Walker{}, entity.Descriptor{UUID: "{7D2B9E40-1C6A-4F83-95D7-B04E8A3C6F15}", Kind: entity.WorldSystem})

type Walker struct{ ctx entity.Context }

func (w *Walker) Activate(ctx entity.Context) error { w.ctx = ctx; return input.Bus.Connect(ctx, w) }

func (w *Walker) OnKey(e input.Event) {
	if hero, _ := tag.First(w.ctx.World(), "hero"); e.Key == input.KeyD && e.Down {
		transform.Move(hero, geom.V3(4, 0, 0))
		window.Play(w.ctx, "tone.wav", 1)
	}
}
`

// A project is a game with the Gems that most games have.
type project struct {
	t   *testing.T
	dir string
}

func (p project) command(args ...string) *exec.Cmd {
	cmd := exec.Command(cmp.Or(os.Getenv("FACET"), "facet"), args...)
	cmd.Dir = p.dir
	return cmd
}

func (p project) facet(args ...string) {
	p.t.Helper()
	if out, err := p.command(args...).CombinedOutput(); err != nil {
		p.t.Fatalf("facet %q: %v\n%s", args, err, out)
	}
}

// TestAShippedGame compiles for four platforms, so it needs the tag ship, and the
// command on PATH or in $FACET.
func TestAShippedGame(t *testing.T) {
	dir := testenv.Tree(t, map[string]string{
		"project.json": `{"project_name": "Walk", "external_subdirectories": ["Walk"],
			"facet": {"level": "main", "gem_names": ["Walk", "Window", "Input", "Level", "Collision"]}}`,
		"go.mod":        "module example.com/walk\n\ngo 1.26\n",
		"Walk/gem.json": `{"gem_name": "Walk", "facet": {"modules": {"runtime": {"go": "."}}}}`,
		"Walk/walk.go":  walker,
	})
	if err := os.CopyFS(dir, windowtest.Files()); err != nil {
		t.Fatal(err)
	}
	project{t, dir}.facet("sync")
	t.Run("on a static host", func(t *testing.T) { project{t, dir}.hostStatically() })
	t.Run("as a server", func(t *testing.T) { project{t, dir}.linkNoGraphics() })
	t.Run("for other systems", func(t *testing.T) {
		for system, arch := range map[string]string{"windows": "amd64", "darwin": "arm64"} {
			t.Setenv("GOOS", system)
			t.Setenv("GOARCH", arch)
			project{t, dir}.facet("build", "--monolithic", "-o", t.TempDir())
		}
	})
	t.Run("while it is edited", func(t *testing.T) { project{t, dir}.reload() })
}

func (p project) hostStatically() {
	t, out := p.t, p.t.TempDir()
	p.facet("build", "--web", "-o", filepath.Join(out, "game"))
	names, _ := filepath.Glob(filepath.Join(out, "game", "[a-z]*"))
	var download bytes.Buffer
	packer := gzip.NewWriter(&download)
	for _, name := range names {
		data, err := os.ReadFile(name)
		if _, failed := packer.Write(data); cmp.Or(err, failed) != nil {
			t.Fatal(err, failed)
		}
	}
	if err := packer.Close(); err != nil || download.Len() > 6e6 {
		t.Error("the download is over 6 MB", err)
	}
	t.Logf("%d files are %.2f MB gzipped", len(names), float64(download.Len())/1e6)

	host := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, ".wasm") {
			w.Header().Set("Content-Type", "application/octet-stream") // as a careless host has it
		}
		http.FileServerFS(os.DirFS(out)).ServeHTTP(w, r)
	}))
	defer host.Close()
	tab := webtest.NewTab(t)
	tab.Do(chromedp.Navigate(host.URL + "/game/"))
	p.await(tab, 0, windowtest.Red)
	tab.Type("d")
	p.await(tab, 4, windowtest.Red)
}

func (p project) linkNoGraphics() {
	out := p.t.TempDir()
	p.facet("build", "--server", "--monolithic", "-o", out)
	server := filepath.Join(out, "Walk-server")
	info, err := buildinfo.ReadFile(server)
	if err != nil {
		p.t.Fatal(err)
	}
	for _, module := range info.Deps {
		if strings.Contains(module.Path, "ebiten") || module.Path == "golang.org/x/image" {
			p.t.Errorf("the server links %s", module.Path)
		}
	}
	if log, err := exec.Command(server, "--frames", "60").CombinedOutput(); err != nil || len(log) > 0 {
		p.t.Errorf("the server: %v\n%s", err, log)
	}
}

func (p project) reload() {
	t, run := p.t, p.command("run", "--web")
	run.Stderr = t.Output()
	out, err := run.StdoutPipe()
	if err := cmp.Or(err, run.Start()); err != nil {
		t.Fatal(err)
	}
	defer func() {
		if err := cmp.Or(run.Process.Signal(os.Interrupt), run.Wait()); err != nil {
			t.Error(err)
		}
	}()
	line, _ := bufio.NewReader(out).ReadString('\n')
	tab := webtest.NewTab(t)
	tab.Do(chromedp.Navigate(strings.TrimSpace(strings.TrimPrefix(line, "Game:"))))
	p.await(tab, 0, windowtest.Red)
	if err := os.WriteFile(filepath.Join(p.dir, "sheet.png"), windowtest.Sheet(windowtest.Yellow, windowtest.Green, windowtest.Blue), 0o644); err != nil {
		t.Fatal(err)
	}
	p.await(tab, 0, windowtest.Yellow)
	tab.Do(chromedp.Navigate("about:blank")) // or the page would report that the server has gone
}

// await waits for a colour on the world's X axis. Its picture is kept with -artifacts.
func (p project) await(tab *webtest.Browser, x int, want color.RGBA) {
	p.t.Helper()
	for deadline := time.Now().Add(5 * time.Minute); ; time.Sleep(time.Second / 2) {
		file, err := tab.Screenshot()
		if err != nil && time.Now().Before(deadline) {
			continue
		}
		picture, err := png.Decode(bytes.NewReader(file))
		if err := cmp.Or(err, os.WriteFile(filepath.Join(p.t.ArtifactDir(), "page.png"), file, 0o644)); err != nil {
			p.t.Fatal(err)
		}
		size := picture.Bounds().Size()
		if got := color.RGBAModel.Convert(picture.At(size.X/2+x*size.X/32, size.Y/2)); got == want {
			return
		} else if time.Now().After(deadline) {
			p.t.Fatalf("at x = %d the page shows %v, want %v", x, got, want)
		}
	}
}
