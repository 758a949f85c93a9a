package profile_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/internal/host/profile"
	"github.com/facet-engine/facet/tick"
)

// A sleeper takes as many milliseconds as the frame's number.
type sleeper struct{}

func (s *sleeper) Activate(ctx entity.Context) error {
	return tick.Bus.Connect(ctx, tick.Func(func(t tick.Time) { time.Sleep(time.Duration(t.Frame) * time.Millisecond) }))
}

var sleeperType = entity.Define(sleeper{}, entity.Descriptor{Name: `Sleep"er`, UUID: "{6C0F3B7A-21D4-4E98-B5A6-8F13D2C9E740}"})

func TestStatsAndTraceAccountForEveryFrame(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a, err := app.Start(app.Config{})
		if err != nil {
			t.Fatal(err)
		}
		var trace, table bytes.Buffer
		p := profile.Profiler{Stats: new(profile.Stats), Trace: profile.NewTrace(&trace)}
		p.Attach("main", a.World())
		_, first := a.World().Spawn("", sleeperType.New())
		_, second := a.World().Spawn("", sleeperType.New())
		if err := errors.Join(first, second, a.Run(t.Context(), app.Pace{Frames: 100}), a.Stop(), p.Stats.Print(&table), p.Trace.Close()); err != nil {
			t.Fatal(err)
		}

		// Frame n takes 2n ms, and a percentile may be up to 1% high.
		text := strings.Join(strings.Fields(table.String()), " ")
		for _, want := range []string{"100 frames", "p50 100.", "p90 18", "max 200.000 ms", `Sleep"er 200 10100.000 ms 101.000 ms 100.0%`} {
			if !strings.Contains(text, want) {
				t.Errorf("the table lacks %q:\n%s", want, &table)
			}
		}
		var events []struct {
			Name, Ph string
			Ts, Dur  float64
		}
		if err := json.Unmarshal(trace.Bytes(), &events); err != nil || len(events) != 201 {
			t.Fatalf("got %d events and error %v", len(events), err)
		}
		if e := events[4]; e.Name != `Sleep"er` || e.Ph != "X" || e.Ts != 2000 || e.Dur != 4000 {
			t.Errorf("the second frame's slice is %+v", e)
		}
	})
}
