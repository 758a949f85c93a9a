package launcher

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"path/filepath"

	"github.com/spf13/pflag"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/internal/host/savefile"
	"github.com/facet-engine/facet/settings"
)

// Flags are the run-time flags, which facet run and every built launcher take.
type Flags struct {
	Level     string
	Seed      uint64
	Pace      app.Pace
	Verbose   bool
	LogFormat string
	Overrides settings.Overrides

	Worlds        int
	Save, Restore string
	AllowLoss     bool

	Headless       bool
	Screenshot     string
	Record, Replay string
	UserData       string

	Stats             bool
	Trace, CPUProfile string

	network networkFlags
	set     *pflag.FlagSet
}

// Define adds the flags to a set, which fills f as it parses.
func (f *Flags) Define(set *pflag.FlagSet) {
	f.set = set
	set.StringVar(&f.Level, "level", "", "the level to spawn: a prefab's `path`, or its name under Levels")
	set.Uint64Var(&f.Seed, "seed", 1, "the `number` that starts the random source")
	set.IntVar(&f.Pace.Frames, "frames", 0, "run `N` fixed steps as fast as possible, then stop")
	set.Float64Var(&f.Pace.Rate, "rate", app.DefaultRate, "the `number` of frames in a second")
	set.BoolVar(&f.Pace.Variable, "variable-step", false, "make each step as long as the real time since the last")
	set.BoolVarP(&f.Verbose, "verbose", "v", false, "log each load step and activation")
	set.StringVar(&f.LogFormat, "log-format", "text", "the `format` of the log: text or json")
	f.Overrides.AddFlags(set)
	set.IntVar(&f.Worlds, "worlds", 0, "run the level in `N` worlds, over all cores; with 0, only in those that code starts")
	set.StringVar(&f.Save, "save", "", "write a snapshot to this `file` when the run ends")
	set.StringVar(&f.Restore, "restore", "", "start from the snapshot in this `file`, in place of the level")
	set.BoolVar(&f.AllowLoss, "allow-loss", false, "drop the saved components, fields and timers that the code no longer has, and worlds that fail")
	set.BoolVar(&f.Headless, "headless", false, "open no window, and play no sound")
	set.StringVar(&f.Screenshot, "screenshot", "", "write the window's last picture to this PNG `file`")
	set.StringVar(&f.Record, "record", "", "write the player's input to this `file`")
	set.StringVar(&f.Replay, "replay", "", "take the input from the recording or script in this `file`, and stop at its end")
	set.StringVar(&f.UserData, "user-data", "", "keep saves and the player's bindings in this `folder`")
	f.network.define(set)
	set.BoolVar(&f.Stats, "stats", false, "print frame times, and the time by component type, when the run ends")
	set.StringVar(&f.Trace, "trace", "", "write a trace that Perfetto opens to this `file`")
	set.StringVar(&f.CPUProfile, "cpuprofile", "", "write a CPU profile for go tool pprof to this `file`")
}

// Check refuses flags that make no sense, before anything is built or started.
func (f *Flags) Check() error {
	switch {
	case f.Pace.Rate == 0:
		return errors.New("--rate 0 would never tick; give a positive number")
	case f.LogFormat != "text" && f.LogFormat != "json":
		return fmt.Errorf("--log-format %q is not known; use text or json", f.LogFormat)
	case f.Worlds < 0 || f.Worlds > maxWorlds:
		return fmt.Errorf("--worlds %d is out of range; give a number from 0 to %d", f.Worlds, maxWorlds)
	}
	if err := cmp.Or(f.checkRecording(), f.checkNetwork()); err != nil {
		return err
	}
	// Finding out at the end of a long run would lose it.
	if f.Save != "" {
		if err := savefile.Check(f.Save); err != nil {
			return fmt.Errorf("--save %s: %w", f.Save, err)
		}
	}
	for _, path := range []string{f.Trace, f.CPUProfile} {
		if path != "" && (savefile.IsSnapshot(path) || filepath.Clean(path) == filepath.Clean(f.Save)) {
			return fmt.Errorf("a profile would overwrite the snapshot %s; name another file", path)
		}
	}
	return cmp.Or(f.checkScreenshot(), f.Pace.Check())
}

// maxWorlds is far more than one machine can tick.
const maxWorlds = 100_000

// noFrames reports whether the application is only to start and stop.
func (f *Flags) noFrames() bool { return f.set.Changed("frames") && f.Pace.Frames == 0 }

// Logger returns the logger that the flags ask for.
func (f *Flags) Logger(to io.Writer) *slog.Logger {
	options := &slog.HandlerOptions{Level: slog.LevelInfo}
	if f.Verbose {
		options.Level = slog.LevelDebug
	}
	if f.LogFormat == "json" {
		return slog.New(slog.NewJSONHandler(to, options))
	}
	return slog.New(slog.NewTextHandler(to, options))
}
