package launcher

import (
	"context"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/spf13/pflag"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/internal/host/plan"
	"github.com/facet-engine/facet/internal/testenv"
	"github.com/facet-engine/facet/tick"
)

// A score counts its world's frames, and calls the game's onTick.
type score struct {
	Frames int `facet:"state"`
	onTick func(entity.Context, tick.Time)
}

func (s *score) Activate(ctx entity.Context) error {
	return tick.Bus.Connect(ctx, tick.Func(func(t tick.Time) {
		if s.Frames++; s.onTick != nil {
			s.onTick(ctx, t)
		}
	}))
}

func scoreWith(onTick func(entity.Context, tick.Time)) *entity.TypeOf[score] {
	return entity.Define(score{onTick: onTick}, entity.Descriptor{UUID: "{0F4B7D26-91C3-4E58-A6B0-7D2C5E8F1A43}", Kind: entity.WorldSystem})
}

var scoreType = scoreWith(nil)

func programOf(systems ...entity.Type) Program {
	game := gem.Declare("Game", func() *gem.Module { return &gem.Module{SystemComponents: systems} })
	return Program{Modules: map[string]gem.Declaration{"Game": game}}
}

func dataFolder(t *testing.T) string {
	t.Helper()
	return testenv.Tree(t, map[string]string{plan.File: `{"Modules": [{"Name": "Game"}]}`, plan.SettingsFile: `{}`})
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// prepare returns a launch whose flags have been checked.
func prepare(t *testing.T, loop Loop, args ...string) (*launch, error) {
	t.Helper()
	t.Setenv(plan.DataVariable, dataFolder(t))
	var flags Flags
	set := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.Define(set)
	must(t, set.Parse(args))
	return newLaunch(&flags, loop), flags.Check()
}

func play(t *testing.T, p Program, loop Loop, args ...string) error {
	t.Helper()
	l, err := prepare(t, loop, args...)
	if err != nil {
		return err
	}
	return l.run(t.Context(), p)
}

// launchWith runs a game that has a score in each world, in a loop of the test's.
func launchWith(t *testing.T, loop Loop, args ...string) {
	t.Helper()
	must(t, play(t, programOf(scoreType), loop, args...))
}

func TestRestoredApplicationUsesItsWorldsAsTheSavedOneDid(t *testing.T) {
	for name, c := range map[string]struct {
		saved, restored string // flags
		startedByCode   int
		mainPlays       bool
		endsWithWorlds  bool
	}{
		"a level":                  {mainPlays: true},
		"a level and a side world": {startedByCode: 1, mainPlays: true},
		"a level, given --worlds":  {restored: "--worlds=2", mainPlays: true},
		"matches":                  {saved: "--worlds=2", endsWithWorlds: true},
		"an empty lobby":           {saved: "--worlds=0"},
		"a lobby with a match":     {saved: "--worlds=0", startedByCode: 1},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				file := filepath.Join(t.TempDir(), "saved")
				launchWith(t, func(_ context.Context, a *app.App) (err error) {
					for range c.startedByCode {
						_, err = a.StartWorld(app.WorldConfig{})
					}
					return err
				}, append(strings.Fields(c.saved), "--save", file)...)

				launchWith(t, func(ctx context.Context, a *app.App) error {
					if plays := a.World().System(scoreType).Alive(); plays != c.mainPlays {
						t.Errorf("the main world has a score: %v", plays)
					}
					for _, w := range a.Worlds()[1:] {
						w.Handle.Stop(nil)
					}
					err := a.Tick(time.Millisecond)
					if synctest.Wait(); (ctx.Err() != nil) != c.endsWithWorlds {
						t.Errorf("the run ended with its worlds: %v", ctx.Err() != nil)
					}
					return err
				}, append(strings.Fields(c.restored), "--restore", file)...)
			})
		})
	}
}
