package launcher

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/snapshot"
	"github.com/facet-engine/facet/tick"
)

// scoresIn returns the score of each world of a file that has one.
func scoresIn(t *testing.T, file string) string {
	t.Helper()
	worlds, err := snapshot.Load(file)
	must(t, err)
	var scores []int
	for _, s := range worlds {
		w := entity.NewWorld(entity.Options{Registry: new(entity.Registry)})
		must(t, w.Registry().Register("Game", scoreType))
		_, err := s.Restore(w)
		must(t, err)
		if e := w.System(scoreType); e.Alive() {
			scores = append(scores, scoreType.Get(e).Frames)
		}
		must(t, w.Close())
	}
	return fmt.Sprint(scores)
}

// expectFiles checks the names and the scores of all in the working directory.
func expectFiles(t *testing.T, want string) {
	t.Helper()
	entries, err := os.ReadDir(".")
	must(t, err)
	var got []string
	for _, e := range entries {
		got = append(got, e.Name()+scoresIn(t, e.Name()))
	}
	if strings.Join(got, " ") != want {
		t.Errorf("the folder holds %v, want %s", got, want)
	}
}

func TestSaveKeepsAStateThatTheRunDidNotGoOnFrom(t *testing.T) {
	t.Chdir(t.TempDir())
	launchWith(t, nil, "--frames=3", "--save=s.snap")
	launchWith(t, nil, "--frames=3", "--save=s.snap")
	launchWith(t, nil, "--frames=2", "--save=s.snap", "--restore=./s.snap")
	expectFiles(t, "s.snap[5]")
	launchWith(t, nil, "--frames=1", "--save=s.snap")
	expectFiles(t, "s.old-1.snap[5] s.snap[1]")

	// Another process saves meanwhile.
	launchWith(t, func(context.Context, *app.App) error {
		launchWith(t, nil, "--frames=8", "--save=s.snap", "--restore=s.snap")
		return nil
	}, "--save=s.snap", "--restore=s.snap")
	expectFiles(t, "s.old-1.snap[5] s.old-2.snap[9] s.snap[1]")
}

func TestFlagsThatWouldLoseAFileAreRefusedBeforeTheRun(t *testing.T) {
	t.Chdir(t.TempDir())
	launchWith(t, nil, "--frames=1", "--save=s")
	must(t, errors.Join(os.WriteFile("notes", []byte("FACE it"), 0o600), os.WriteFile("locked", nil, 0o400)))
	for args, want := range map[string]string{
		"--save=notes": "not a snapshot", "--save=locked": "read-only", "--save=no/s": "no folder", "--save=.": "a folder",
		"--trace=s": "overwrite the snapshot", "--save=x --cpuprofile=./x": "overwrite the snapshot",
	} {
		if _, err := prepare(t, nil, strings.Fields(args)...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", args, err)
		}
	}
}

func TestRefusedRestoreSavesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	launchWith(t, nil, "--frames=3", "--save=s")
	args := []string{"--frames=1", "--restore=s", "--save=s"}
	if err := play(t, programOf(), nil, args...); !errors.Is(err, snapshot.ErrLoss) || !strings.Contains(err.Error(), "--allow-loss") {
		t.Errorf("got %v", err)
	}
	expectFiles(t, "s[3]")
	must(t, play(t, programOf(), nil, append(args, "--allow-loss")...))
	expectFiles(t, "s[]")
}

func TestWorldInTroubleKeepsItsEarlierState(t *testing.T) {
	fail, failMain := func(entity.Context) { panic("a slip") }, func(ctx entity.Context) { app.Of(ctx.World()).Handle().Stop(errors.New("a slip")) }
	for name, c := range map[string]struct {
		worlds, flags string
		trouble       func(entity.Context)
		want          string
	}{
		"a match fails":       {"--worlds=2", "", fail, "s[5 3]"},
		"a match hangs":       {"--worlds=2", "", func(entity.Context) { time.Sleep(time.Minute) }, "s[5 3]"},
		"and may be dropped":  {"--worlds=2", "--allow-loss", fail, "s[5]"},
		"the only one fails":  {"", "", fail, "s[3]"},
		"the main one, later": {"--worlds=1", "", failMain, "s[3] s.rescued-1[5]"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				t.Chdir(t.TempDir())
				launchWith(t, nil, strings.Fields("--frames=3 --save=s "+c.worlds)...)
				var struck atomic.Bool
				game := programOf(scoreWith(func(ctx entity.Context, now tick.Time) {
					if now.Frame == 5 && !struck.Swap(true) {
						c.trouble(ctx)
					}
				}))
				if play(t, game, nil, strings.Fields("--frames=2 --restore=s --save=s "+c.flags)...) == nil {
					t.Error("the run succeeded")
				}
				expectFiles(t, c.want)
				time.Sleep(time.Minute) // for the one that hangs
			})
		})
	}
}

func TestMatchesAreRescuedFromAMainWorldThatHangs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		t.Chdir(t.TempDir())
		ctx, stop := context.WithCancel(t.Context())
		release := make(chan struct{})
		game := programOf(scoreWith(func(c entity.Context, now tick.Time) {
			switch now.Frame {
			case 2:
				_ = app.Of(c.World()).Handle().Post(func(*entity.World) { <-release })
			case 7:
				stop()
			}
		}))
		l, err := prepare(t, nil, "--worlds=1", "--save=s")
		must(t, err)
		time.AfterFunc(grace, func() {
			l.guard.rescue()
			close(release)
		})
		must(t, l.run(ctx, game))
		expectFiles(t, "s[7] s.rescued-1[7]")
	})
}

func TestSaveThatFailsNamesWhereTheStateIs(t *testing.T) {
	elsewhere, folder := t.TempDir(), t.TempDir()
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "LocalAppData"} {
		t.Setenv(name, elsewhere)
	}
	err := play(t, programOf(scoreType), func(_ context.Context, a *app.App) error {
		return errors.Join(a.Tick(0), os.Remove(folder))
	}, "--save", filepath.Join(folder, "s"))
	named := regexp.MustCompile(`is in (.*), which`).FindStringSubmatch(fmt.Sprint(err))
	if named == nil || scoresIn(t, named[1]) != "[1]" {
		t.Errorf("got %v", err)
	}
}

func TestWorldThatCannotBeSavedWholeIsRescued(t *testing.T) {
	t.Chdir(t.TempDir())
	stray := entity.DefineData(struct{ N int }{}, entity.Descriptor{Name: "Stray", UUID: "{0F4B7D26-91C3-4E58-A6B0-7D2C5E8F1A44}"})
	if err := play(t, programOf(scoreType), func(_ context.Context, a *app.App) error {
		_, err := a.World().Spawn("", stray.New())
		return err
	}, "--save=s"); !errors.Is(err, snapshot.ErrUnregistered) {
		t.Errorf("got %v", err)
	}
	saved, err := snapshot.Load("s.rescued-1")
	must(t, err)
	var types entity.Registry
	must(t, errors.Join(types.Register("Game", scoreType, stray), saved[0].Check(&types)))
}

func TestLoopThatFailsStillSaves(t *testing.T) {
	t.Chdir(t.TempDir())
	launchWith(t, nil, "--frames=1", "--save=s")
	lost := errors.New("the display has gone")
	for _, end := range []func() error{func() error { return lost }, func() error { panic(lost) }} {
		if err := play(t, programOf(scoreType), func(_ context.Context, a *app.App) error {
			must(t, a.Tick(0))
			return end()
		}, "--restore=s", "--save=s"); !errors.Is(err, lost) {
			t.Errorf("got %v", err)
		}
	}
	expectFiles(t, "s[3] s.old-1[2]")
}

func TestJobsRunBeforeTheSave(t *testing.T) {
	var chain func(w *entity.World, left, points int)
	chain = func(w *entity.World, left, points int) {
		if left != 0 {
			_ = w.Handle().Post(func(*entity.World) { // it is refused as the world closes
				scoreType.Get(w.System(scoreType)).Frames += points
				chain(w, left-1, points)
			})
		}
	}
	const forEver = -1
	for want, post := range map[string]func(*entity.World){
		"s[100]": func(w *entity.World) { chain(w, 100, 1) },
		"s[1]":   func(w *entity.World) { chain(w, forEver, 1) },
		"s[50]":  func(w *entity.World) { chain(w, forEver, 0); chain(w, 50, 1) },
	} {
		t.Chdir(t.TempDir())
		launchWith(t, func(_ context.Context, a *app.App) error { post(a.World()); return nil }, "--save=s")
		expectFiles(t, want)
	}
}

func TestOwnLoopKeepsThePaceOfTheFlags(t *testing.T) {
	var elapsed time.Duration
	game := programOf(scoreWith(func(_ entity.Context, now tick.Time) { elapsed = now.Elapsed }))
	loopOf := func(turn func(*app.App) error) Loop {
		return func(ctx context.Context, a *app.App) (err error) {
			for turns := 0; turns < 100 && ctx.Err() == nil && err == nil; turns++ {
				err = turn(a)
			}
			return err
		}
	}
	advance := loopOf(func(a *app.App) error { _, err := a.Advance(time.Millisecond); return err })
	if must(t, play(t, game, advance, "--rate=10", "--frames=10")); elapsed != time.Second {
		t.Errorf("the frames took %v", elapsed)
	}
	ticks := loopOf(func(a *app.App) error { return a.Tick(time.Second / 50) })
	must(t, errors.Join(play(t, game, ticks), play(t, game, ticks, "--rate=50")))
	for flag, name := range map[string]string{"--rate=10": "--rate", "--variable-step": "--variable-step"} {
		if err := play(t, game, ticks, flag); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%s: got %v", flag, err)
		}
	}
}
