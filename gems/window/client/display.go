package client

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"log/slog"
	"math"
	"os"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/window"
	"github.com/facet-engine/facet/gems/window/internal/config"
	"github.com/facet-engine/facet/gems/window/internal/scene"
	"github.com/facet-engine/facet/gems/window/internal/sound"
)

// patience is how long the last picture is waited for. A hidden window draws none.
const patience = 10 * time.Second

// A display is the window of a process, which can be opened once.
type display struct {
	config.Window
	log    *slog.Logger
	opened bool
	early  []window.Effect
}

// hearEarly keeps what the first level plays as it starts, before the window opens.
func (d *display) hearEarly(e window.Effect) {
	const most = 8 // as without a window they are never played
	if !d.opened && len(d.early) < most {
		d.early = append(d.early, e)
	}
}

// run is an [app.Display].
func (d *display) run(ctx context.Context, a *app.App, o app.DisplayOptions) error {
	if d.opened { // after a reload that had to be called off
		d.log.Warn("the game goes on without its window until the next reload")
		return a.Run(ctx, o.Pace)
	}
	d.opened = true
	owner, end := a.World().NewContext()
	defer end()
	g, err := d.newGame(ctx, owner, o)
	if err != nil {
		return err
	}

	screen := window.ScreenSize(a.World())
	ebiten.SetWindowTitle(d.Title)
	ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	ebiten.SetWindowSize(int(screen.X), int(screen.Y))
	ebiten.SetWindowClosingHandled(true)
	ebiten.SetFullscreen(d.Fullscreen)
	ebiten.SetVsyncEnabled(d.VSync)
	ebiten.SetTPS(ebiten.SyncWithFPS) // the application keeps the time
	// A reload leaves the focus with the code editor.
	err = ebiten.RunGameWithOptions(g, &ebiten.RunGameOptions{InitUnfocused: o.Reloaded})
	if err != nil && g.last.IsZero() {
		return fmt.Errorf("no window can be opened (%w); to run without one, use --headless", err)
	}
	return cmp.Or(g.err, err)
}

// A game is what Ebitengine runs. Its goroutine owns the world meanwhile.
type game struct {
	app.DisplayOptions
	ctx     context.Context
	app     *app.App
	log     *slog.Logger
	scene   *scene.Scene
	mixer   *sound.Mixer
	devices devices
	painter painter

	last, drawn   time.Time
	fraction      float64 // of the latest step, that is to be shown
	ending, ended bool    // the last picture is to be drawn; it has been
	err           error
}

func (d *display) newGame(ctx context.Context, owner entity.Context, o app.DisplayOptions) (g *game, err error) {
	w := owner.World()
	g = &game{DisplayOptions: o, ctx: ctx, app: app.Of(w), log: d.log, painter: painter{smooth: d.Smooth}}
	if g.scene, err = scene.New(owner); err != nil {
		return nil, err
	}
	if g.mixer, err = sound.NewMixer(owner, openSpeakers(d.Title, d.log)); err != nil {
		return nil, err
	}
	g.scene.Debug, g.mixer.Volume, g.devices = d.DebugDraw, d.Volume, devices{world: w, scene: g.scene}
	for _, e := range d.early {
		g.mixer.Play(e)
	}
	return g, errors.Join(window.FullscreenBus.Connect(owner, ebiten.SetFullscreen), gem.AssetBus.Connect(owner, g.refresh))
}

func (g *game) refresh(string) {
	if err := errors.Join(g.scene.Files.Refresh(), g.mixer.Refresh()); err != nil {
		g.log.Warn("a changed file is not used: " + err.Error())
	}
}

// Update runs the steps that are due.
func (g *game) Update() error {
	if g.ended || g.err != nil {
		return ebiten.Termination
	}
	now := time.Now()
	elapsed := now.Sub(cmp.Or(g.last, now))
	g.last, g.drawn = now, cmp.Or(g.drawn, now)
	if g.ending || g.ctx.Err() != nil || ebiten.IsWindowBeingClosed() {
		if g.Screenshot == "" {
			return ebiten.Termination
		}
		if g.ending, g.fraction = true, 1; now.Sub(g.drawn) > patience {
			return errors.New("--screenshot has no picture to write, because the window is hidden")
		}
		return nil
	}
	if inpututil.IsKeyJustPressed(ebiten.KeyF11) {
		ebiten.SetFullscreen(!ebiten.IsFullscreen())
	}
	g.guard(func() error { return g.advance(elapsed) })
	return nil
}

func (g *game) advance(elapsed time.Duration) (err error) {
	g.devices.poll()
	if g.fraction, err = g.app.Advance(elapsed); err != nil {
		g.ended = true // the launcher reports the world's failure
		return nil
	}
	if g.Pace.Frames > 0 || g.Pace.Variable {
		g.fraction = 1
	}
	return g.mixer.Update()
}

// Draw paints the world as it is between the last two steps.
func (g *game) Draw(screen *ebiten.Image) {
	if g.ended || g.err != nil {
		return
	}
	g.guard(func() error {
		picture, err := g.scene.Draw(screen.Bounds().Size(), g.fraction)
		if err != nil {
			return err
		}
		g.painter.paint(screen, picture)
		g.drawn = time.Now()
		if g.ended = g.ending; g.ended {
			return screenshot(screen, picture.Viewport, g.Screenshot)
		}
		return nil
	})
}

// guard keeps the error of f, or its panic. On Ebitengine's goroutine that would
// end the process, with nothing saved.
func (g *game) guard(f func() error) {
	if panicked := entity.Catch(func() { g.err = f() }); panicked != nil {
		g.err = panicked
	}
}

// Layout gives the picture every pixel of the display.
func (*game) Layout(width, height int) (int, int) {
	scale := ebiten.Monitor().DeviceScaleFactor()
	return max(int(math.Round(float64(width)*scale)), 1), max(int(math.Round(float64(height)*scale)), 1)
}

func screenshot(screen *ebiten.Image, viewport image.Rectangle, path string) error {
	pixels := image.NewRGBA(screen.Bounds())
	screen.ReadPixels(pixels.Pix)
	var file bytes.Buffer
	if err := cmp.Or(png.Encode(&file, pixels.SubImage(viewport)), os.WriteFile(path, file.Bytes(), 0o644)); err != nil {
		return fmt.Errorf("--screenshot: %w", err)
	}
	return nil
}
