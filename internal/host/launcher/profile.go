package launcher

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"runtime/pprof"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/internal/host/profile"
)

// startProfile begins the measuring that the flags ask for. Call end, even after
// an error, once the application has stopped.
func startProfile(a *app.App, flags *Flags) (end func() error, err error) {
	var finishers []func() error
	end = func() (err error) {
		for _, f := range finishers {
			err = errors.Join(err, f())
		}
		return err
	}
	if !inBrowser && flags.CPUProfile != "" {
		file, err := os.Create(flags.CPUProfile)
		if err != nil {
			return end, fmt.Errorf("--cpuprofile: %w", err)
		}
		finishers = append(finishers, func() error { pprof.StopCPUProfile(); return file.Close() })
		if err := pprof.StartCPUProfile(file); err != nil {
			return end, fmt.Errorf("--cpuprofile: %w", err)
		}
	}

	profiler := new(profile.Profiler)
	if !inBrowser && flags.Trace != "" {
		file, err := os.Create(flags.Trace)
		if err != nil {
			return end, fmt.Errorf("--trace: %w", err)
		}
		profiler.Trace = profile.NewTrace(file)
		finishers = append(finishers, func() error {
			if profiler.Trace.Full() {
				slog.Warn("the trace holds only the start of the run", "events", profile.MaxTraceEvents)
			}
			return errors.Join(profiler.Trace.Close(), file.Close())
		})
	}
	if flags.Stats {
		profiler.Stats = new(profile.Stats)
		finishers = append(finishers, func() error { return profiler.Stats.Print(os.Stderr) })
	}
	if profiler.Stats == nil && profiler.Trace == nil {
		return end, nil
	}
	profiler.Attach(app.MainWorld, a.World())
	ctx, _ := a.World().NewContext() // it lasts as long as the world
	return end, app.WorldAddedBus.Connect(ctx, profiler.Attach)
}
