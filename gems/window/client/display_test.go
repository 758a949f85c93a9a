package client

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/builtin"
	"github.com/facet-engine/facet/gems/input"
	"github.com/facet-engine/facet/gems/internal/displaytest"
	"github.com/facet-engine/facet/gems/tag"
	"github.com/facet-engine/facet/gems/window"
	"github.com/facet-engine/facet/gems/window/internal/windowtest"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/internal/host/plan"
	"github.com/facet-engine/facet/launch"
	"github.com/facet-engine/facet/tick"
	"github.com/facet-engine/facet/transform"
)

// A referee prints the keys, moves the hero with D, and ends the game with Escape.
type referee struct{ world *entity.World }

var refereeType = entity.Define(referee{}, entity.Descriptor{UUID: "{5B1A7C52-6F0E-4B7D-9A57-2C64E3D8F1A0}", Kind: entity.WorldSystem})

func (r *referee) Activate(ctx entity.Context) error {
	r.world = ctx.World()
	return cmp.Or(tick.Bus.Connect(ctx, r), input.Bus.Connect(ctx, r), window.DrawBus.Connect(ctx, func(c *window.Canvas) {
		c.OnScreen = true
		c.Rect(geom.V2(900, 500), geom.V2(60, 40), geom.RGB(1, 0, 1))
	}))
}

func (r *referee) OnTick(t tick.Time) {
	if t.Frame == 3 {
		fmt.Println("ready")
	}
}

func (r *referee) OnKey(e input.Event) {
	fmt.Println(e.Key, e.Down)
	if hero, _ := tag.First(r.world, "hero"); e == (input.Event{Key: input.KeyD, Down: true}) {
		transform.Move(hero, geom.V3(4, 0, 0))
	} else if e.Key == input.Escape {
		r.world.Handle().Stop(nil)
	}
}

var modules = map[string]gem.Declaration{
	"Facet": builtin.Gem, "Window": window.Gem, "Window.Client": Gem,
	"Game": gem.Declare("Game", func() *gem.Module { return &gem.Module{SystemComponents: []entity.Type{refereeType}} }),
}

func playGame() {
	launch.Link(launch.Program{Modules: modules})
	launch.Main()
}

// stage writes the game's data folder, and adds it to an environment.
func stage(t *testing.T, env []string) (dir string, _ []string) {
	t.Helper()
	dir = t.TempDir()
	p := plan.Plan{Project: "Test", Kind: gem.Client, Level: "main.prefab"}
	for _, name := range []string{"Facet", "Window", "Window.Client", "Game"} {
		p.Modules = append(p.Modules, plan.Module{Name: name, Gem: name})
	}
	err := cmp.Or(p.Write(dir), os.WriteFile(filepath.Join(dir, plan.SettingsFile), []byte("{}"), 0o644), os.CopyFS(filepath.Join(dir, plan.AssetsDir), windowtest.Files()))
	if err != nil {
		t.Fatal(err)
	}
	return dir, append(env, plan.DataVariable+"="+dir)
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func expectPicture(t *testing.T, path string, size image.Point, colors map[image.Point]color.RGBA) {
	t.Helper()
	picture, err := png.Decode(bytes.NewReader(read(t, path)))
	if err != nil || picture.Bounds().Size() != size {
		t.Fatalf("want a picture of %v: %v, %v", size, err, picture.Bounds())
	}
	for at, want := range colors {
		if got := color.RGBAModel.Convert(picture.At(at.X*size.X/960, at.Y*size.Y/540)); got != want {
			t.Errorf("at %v of the screen it is %v, want %v", at, got, want)
		}
	}
}

func TestAGameIsPlayedInAWindow(t *testing.T) {
	t.Parallel()
	display := displaytest.New(t)
	dir, env := stage(t, display.Env)
	shot := filepath.Join(dir, "shot.png")
	game := command(t, env, "game", "--screenshot", shot)
	var log bytes.Buffer
	game.Stderr = &log
	out, err := game.StdoutPipe()
	if err := cmp.Or(err, game.Start()); err != nil {
		t.Fatal(err)
	}
	lines := bufio.NewScanner(out)
	do := func(actions string, want ...string) {
		t.Helper()
		if actions != "" {
			display.Do(actions)
		}
		for _, line := range want {
			if lines.Scan(); lines.Text() != line {
				t.Fatalf("after %q came %q, want %q\n%s", actions, lines.Text(), line, &log)
			}
		}
	}
	do("", "ready")
	do("search --name ^Test$ windowsize --sync %1 480 400 windowfocus --sync %1 mousemove --window %1 200 200")
	do("key --delay 0 d", "KeyD true", "KeyD false")
	do("click 3", "MouseRight true", "MouseRight false")
	do("keydown Escape")
	if err := game.Wait(); err != nil || !strings.Contains(log.String(), "the game is silent") {
		t.Fatalf("%v\n%s", err, &log)
	}
	expectPicture(t, shot, image.Pt(480, 270), map[image.Point]color.RGBA{{600, 280}: windowtest.Red, {490, 280}: windowtest.Green})
}

func TestAWindowChangesNothingInARun(t *testing.T) {
	t.Parallel()
	dir, env := stage(t, displaytest.New(t).Env)
	shot, shown, unseen := filepath.Join(dir, "shot.png"), filepath.Join(dir, "a.snapshot"), filepath.Join(dir, "b.snapshot")
	for _, flags := range [][]string{{"--save", shown, "--screenshot", shot}, {"--save", unseen, "--headless"}} {
		if out, err := command(t, env, "game", append(flags, "--frames", "90")...).CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
	}
	if !bytes.Equal(read(t, shown), read(t, unseen)) {
		t.Error("the snapshots differ")
	}
	expectPicture(t, shot, image.Pt(960, 540), map[image.Point]color.RGBA{
		{490, 280}: windowtest.Red, {465, 255}: {0xff, 0xff, 0xff, 0xff}, {520, 280}: windowtest.Green, {179, 280}: windowtest.Blue,
		{180, 280}: windowtest.Green, {5, 530}: {26, 26, 51, 0xff}, {959, 539}: {0xff, 0, 0xff, 0xff},
	})

	if err := os.WriteFile(filepath.Join(dir, plan.AssetsDir, "sheet.png"), nil, 0o644); err != nil {
		t.Fatal(err)
	}
	if out, err := command(t, env, "game").CombinedOutput(); err == nil || !bytes.Contains(out, []byte(`entity "Map": Tiles: the image "sheet.png" cannot be read`)) {
		t.Errorf("with a broken image: %v\n%s", err, out)
	}
}

func TestMistakesSayWhatToDo(t *testing.T) {
	t.Parallel()
	displaytest.Need(t, "Xvfb") // a sign of a system on which DISPLAY counts
	_, env := stage(t, append(os.Environ(), "DISPLAY=", "WAYLAND_DISPLAY=", "PULSE_SERVER=unix:"+os.DevNull))
	for flags, want := range map[string]string{
		"--frames 1":                     "to run without one, use --headless",
		"--worlds 2":                     "add --headless",
		"--headless --screenshot a.png":  "leave one out",
		"--screenshot project.json":      "end its name with .png",
		"--screenshot no/folder/a.png":   "make the folder first",
		"--regset /Window/Width=0":       "give a number of pixels",
		"--regset /Window/Smooth=mostly": "/Window/Smooth",
	} {
		if out, err := command(t, env, "game", strings.Fields(flags)...).CombinedOutput(); err == nil || !bytes.Contains(out, []byte(want)) {
			t.Errorf("%s: %v: %s", flags, err, out)
		}
	}
}
