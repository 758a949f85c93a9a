package launcher

import (
	"context"
	"os"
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
)

type score struct{}

func (*score) Activate(entity.Context) error { return nil }
func (*score) Deactivate(entity.Context)     {}

var scoreType = entity.Define(score{}, entity.Descriptor{UUID: "{0F4B7D26-91C3-4E58-A6B0-7D2C5E8F1A43}", Kind: entity.WorldSystem})

// launchWith runs a game that has a score in each world, in a loop of the test's.
func launchWith(t *testing.T, loop Loop, args ...string) {
	t.Helper()
	dir := t.TempDir()
	t.Setenv(plan.DataVariable, dir)
	for name, text := range map[string]string{plan.File: `{"Modules": [{"Name": "Game"}]}`, plan.SettingsFile: `{}`} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var flags Flags
	set := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.Define(set)
	if err := set.Parse(args); err != nil {
		t.Fatal(err)
	}
	game := gem.Declare("Game", func() *gem.Module { return &gem.Module{SystemComponents: []entity.Type{scoreType}} })
	if err := newLaunch(&flags, loop).run(t.Context(), Program{Modules: map[string]gem.Declaration{"Game": game}}); err != nil {
		t.Fatal(err)
	}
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
