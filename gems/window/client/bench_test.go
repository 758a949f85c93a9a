package client

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"image"
	"image/png"
	"log"
	"log/slog"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/internal/displaytest"
	"github.com/facet-engine/facet/gems/window"
	"github.com/facet-engine/facet/gems/window/internal/windowtest"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/tick"
	"github.com/facet-engine/facet/transform"
)

// BenchmarkSprites moves and draws 10,000 sprites, in turns through the Gem and in
// a plain Ebitengine loop, in one window. It reports medians: of whole frames, and
// of the time in Update and Draw alone, which leaves out the graphics driver.
func BenchmarkSprites(b *testing.B) {
	cmd := command(b, displaytest.New(b).Env, "crowd", strconv.Itoa(b.N))
	var log bytes.Buffer
	cmd.Stderr = &log
	out, err := cmd.Output()
	var times [2]timing
	if err := cmp.Or(err, json.Unmarshal(out, &times)); err != nil {
		b.Fatalf("%v\n%s", err, &log)
	}
	median := func(all []float64) float64 { return slices.Sorted(slices.Values(all))[len(all)/2] }
	facet, plain := times[0], times[1]
	b.ReportMetric(median(facet.Frames), "ns/op")
	b.ReportMetric(median(facet.Frames)/median(plain.Frames), "x-plain")
	b.ReportMetric(median(facet.Calls), "ns/calls")
	b.ReportMetric(median(facet.Calls)/median(plain.Calls), "x-plain-calls")
}

// A ball flies about a view of 32 by 18 units, which is 960 by 540 pixels.
type ball struct{ At, Velocity geom.Vec2 }

var ballType = entity.DefineData(ball{}, entity.Descriptor{UUID: "{9C0D2E61-47B3-4F58-8A1C-6E5F7B3D2A94}"})

func (b *ball) move(dt float64) {
	b.At = b.At.Add(b.Velocity.Scale(dt))
	if b.At.X < -15 || b.At.X > 15 {
		b.Velocity.X = -b.Velocity.X
	}
	if b.At.Y < -8 || b.At.Y > 8 {
		b.Velocity.Y = -b.Velocity.Y
	}
}

type timing struct{ Frames, Calls []float64 }

// A contest gives the two loops turns of some frames each.
type contest struct {
	*game
	balls  []ball
	frames [4]*ebiten.Image

	count, last int
	began       time.Time
	inCalls     time.Duration
	times       [2]timing
	pictures    [2][]byte // from the end of each one's turn
}

const turn, warmUp = 12, 2

func (c *contest) Update() error {
	if frame := c.count - 1; frame >= 2*turn && frame%turn >= warmUp {
		t := &c.times[frame/turn%2]
		t.Frames, t.Calls = append(t.Frames, float64(time.Since(c.began))), append(t.Calls, float64(c.inCalls))
	}
	if c.count == c.last || c.err != nil {
		return ebiten.Termination
	}
	if c.began = time.Now(); c.count/turn%2 == 0 {
		c.err, c.fraction = c.advance(app.DefaultStep), 1
	} else {
		for i := range c.balls {
			c.balls[i].move(app.DefaultStep.Seconds())
		}
	}
	c.inCalls = time.Since(c.began)
	return nil
}

func (c *contest) Draw(screen *ebiten.Image) {
	began := time.Now()
	if c.count/turn%2 == 0 {
		c.game.Draw(screen)
	} else {
		screen.Fill(image.Black)
		var options ebiten.DrawImageOptions
		for i, b := range c.balls {
			options.GeoM.Reset()
			options.GeoM.Translate(480+30*b.At.X-4, 270-30*b.At.Y-4)
			screen.DrawImage(c.frames[i%4], &options)
		}
	}
	c.inCalls += time.Since(began)
	if c.count++; c.count == turn || c.count == 2*turn {
		c.pictures[c.count/turn-1] = make([]byte, 4*960*540)
		screen.ReadPixels(c.pictures[c.count/turn-1])
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func drawCrowds() {
	files := windowtest.Files()
	w := must(app.Start(app.Config{Host: gem.Host{Assets: files}})).World()
	ctx, _ := w.NewContext()
	d := &display{log: slog.Default()}
	c := &contest{game: must(d.newGame(context.Background(), ctx, app.DisplayOptions{})), last: 2 * turn * (2 + must(strconv.Atoi(os.Args[1]))/(turn-warmUp))}
	sheet := ebiten.NewImageFromImage(must(png.Decode(bytes.NewReader(files["sheet.png"].Data))))
	for i := range c.frames {
		c.frames[i] = sheet.SubImage(image.Rect(8*i, 0, 8*i+8, 8)).(*ebiten.Image)
	}
	random := rand.New(rand.NewPCG(1, 2))
	between := func(limit float64) float64 { return limit * (2*random.Float64() - 1) }
	for i := range 10_000 {
		b := ball{geom.V2(between(15), between(8)), geom.V2(between(5), between(5))}
		c.balls = append(c.balls, b)
		must(w.Spawn("Ball", transform.At(geom.V3(b.At.X, b.At.Y, 0)), ballType.With(b), window.SpriteType.With(window.Sprite{
			Sheet: window.Sheet{Image: "sheet.png", FrameWidth: 8}, Frame: i % 4, Size: geom.V2(8.0/30, 8.0/30),
		})))
	}
	balls := entity.NewQuery2(w, ballType, transform.Type)
	err := tick.Bus.Connect(ctx, tick.Func(func(t tick.Time) {
		for row := range balls.All() {
			b, place := row.Get()
			b.move(t.Delta)
			place.PlaceAt(geom.V3(b.At.X, b.At.Y, 0))
		}
	}))

	ebiten.SetWindowSize(960, 540)
	ebiten.SetVsyncEnabled(false)
	ebiten.SetTPS(ebiten.SyncWithFPS)
	if err := cmp.Or(err, ebiten.RunGame(c), c.err, json.NewEncoder(os.Stdout).Encode(&c.times)); err != nil {
		log.Fatal(err)
	}
	differing := 0
	for i, value := range c.pictures[0] {
		if value != c.pictures[1][i] {
			differing++
		}
	}
	if share := float64(differing) / float64(len(c.pictures[0])); share > 0.02 { // they round a few edges differently
		log.Fatalf("the two loops drew pictures that differ in %.1f%% of their bytes", 100*share)
	}
}
