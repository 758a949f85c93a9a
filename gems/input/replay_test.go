package input_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/input"
	"github.com/facet-engine/facet/gemtest"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/settings"
	"github.com/facet-engine/facet/tick"
	"github.com/facet-engine/facet/transform"
	"github.com/facet-engine/facet/userdata"
)

// A run is a game that notes all that it can see of its input.
type run struct {
	*app.App
	seen []string
	log  strings.Builder
}

func (r *run) OnKey(e input.Event) { r.seen = append(r.seen, fmt.Sprint(e)) }

func newRun(t *testing.T, setting, path string, store *userdata.Store, speed float64) *run {
	t.Helper()
	r, registry := new(run), new(settings.Registry)
	check(t, registry.Set(setting, path))
	var err error
	r.App, err = start(t, app.Config{Host: gem.Host{Assets: project, Settings: registry, UserData: store}, Logger: slog.New(slog.NewTextHandler(&r.log, nil))})
	check(t, err)
	w := r.World()
	_, err = w.Spawn("Hero", transform.At(geom.Vec3{}), HeroType.With(Hero{Speed: speed}))
	ctx, _ := w.NewContext()
	check(t, errors.Join(err, input.Bus.Connect(ctx, r), tick.AlwaysBus.Connect(ctx, tick.Func(func(tick.Time) {
		frame, _ := input.Current(w).AppendBinary(nil)
		save, _ := store.Read("a.save")
		r.seen = append(r.seen, fmt.Sprintf("%x %v %x", frame, input.Axis(w, input.KeyA, input.KeyD), save))
		if input.Action("Next").Pressed(w) {
			tick.SetPaused(w, !tick.Paused(w))
			check(t, store.Write("a.save", append(save, 1)))
		}
	}))))
	return r
}

func TestAReplayRepeatsTheRun(t *testing.T) {
	path, store := filepath.Join(t.TempDir(), "run.rec"), new(userdata.Store)
	check(t, store.Write("a.save", []byte{7}))
	live, random := newRun(t, "/Input/Record", path, store, 6), rand.New(rand.NewPCG(1, 2))
	keys := []input.Key{input.KeyA, input.KeyD, input.KeyW, input.Space, input.WheelUp, "odd #key\n"}
	for range 400 {
		for w := live.World(); random.IntN(2) == 0; {
			switch random.IntN(5) {
			case 0:
				input.SendStick(w, input.LeftStick, random.NormFloat64(), random.NormFloat64())
			case 1:
				input.SendPointer(w, input.Pointer{X: random.Float64(), World: geom.V3(random.NormFloat64()*1e9, 1e-9, 0)})
			default:
				input.Send(w, input.Event{Key: keys[random.IntN(len(keys))], Down: random.IntN(2) == 0})
			}
		}
		check(t, live.Tick(app.DefaultStep))
	}
	check(t, live.Stop())

	for speed, warnings := range map[float64]int{6: 0, 7: 1} {
		dir := t.TempDir()
		again := newRun(t, "/Input/Replay", path, userdata.InFolder(dir), speed)
		send(again.World(), "+KeyS") // which a replay ignores
		check(t, again.Run(context.Background(), app.Pace{Frames: 1000}))
		if !slices.Equal(again.seen, live.seen) || strings.Count(again.log.String(), "the replay differs") != warnings {
			t.Errorf("speed %v: saw %d things of %d, and logged %s", speed, len(again.seen), len(live.seen), &again.log)
		}
		if files, _ := os.ReadDir(dir); len(files) > 0 {
			t.Errorf("the replay wrote %v", files)
		}
	}
}

func TestARecordingReplacesNoOtherFile(t *testing.T) {
	path, registry := filepath.Join(t.TempDir(), "notes.txt"), new(settings.Registry)
	check(t, errors.Join(os.WriteFile(path, []byte("mine"), 0o600), registry.Set("/Input/Record", path)))
	_, err := start(t, app.Config{Host: gem.Host{Settings: registry}})
	if text, _ := os.ReadFile(path); err == nil || string(text) != "mine" {
		t.Errorf("the file holds %q; error %v", text, err)
	}
}

func TestAMistakeInAScriptNamesItsLine(t *testing.T) {
	w := gemtest.Options{Assets: project}.New(t, input.Gem).World()
	for _, line := range []string{"Attack", "0", "-1", "99999999999", "1 Jump", "1 Move", "1 Move=2", "1 Move=NaN", "1 Move=1,0,0", "1 Attack=1", "1 @x", "facet-recording 2"} {
		if _, err := input.Play(w, "1\r\n"+line); !errors.Is(err, input.BadRecording) || !strings.HasPrefix(err.Error(), "script:2: ") {
			t.Errorf("%s: %v", line, err)
		}
	}
	if _, err := input.Play(w, "seed 5\n1"); err == nil {
		t.Error("another seed was accepted")
	}
}
