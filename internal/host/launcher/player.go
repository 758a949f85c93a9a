package launcher

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/userdata"
)

// inputModule records and replays. The launcher passes it the files as settings.
const inputModule = "Input"

// checkRecording refuses a run that could not be repeated.
func (f *Flags) checkRecording() error {
	sameFile := func(path string) bool { return path != "" && filepath.Clean(path) == filepath.Clean(f.Record) }
	switch {
	case f.Record == "" && f.Replay == "":
		return nil
	case f.Pace.Variable:
		return errors.New("--record and --replay need fixed steps; leave out --variable-step")
	case f.set.Changed("worlds"):
		return errors.New("--record and --replay are for the main world; leave out --worlds")
	case slices.ContainsFunc([]string{f.Save, f.Trace, f.CPUProfile}, sameFile):
		return fmt.Errorf("another flag would overwrite the recording %s; name another file", f.Record)
	}
	return nil
}

// adoptRecording gives the flags that were left out the values that the file of
// --replay was recorded with. The Input Gem reads the rest of it.
func (f *Flags) adoptRecording() error {
	if f.Replay == "" {
		return nil
	}
	text, err := os.ReadFile(f.Replay)
	if err != nil {
		return fmt.Errorf("--replay: %w", err)
	}
	for line := range strings.Lines(strings.TrimPrefix(string(text), "\ufeff")) {
		line, _, _ = strings.Cut(line, " #")
		words := strings.Fields(line)
		if len(words) < 2 || !slices.Contains([]string{"seed", "level", "rate"}, words[0]) || f.set.Changed(words[0]) {
			continue
		}
		if err := f.set.Set(words[0], strings.TrimSpace(strings.TrimSpace(line)[len(words[0]):])); err != nil {
			return fmt.Errorf("%s: %w", f.Replay, err)
		}
	}
	return f.Check()
}

// configurePlayer says where the player's input comes from, and where their files go.
func (f *Flags) configurePlayer(c *app.Config) (err error) {
	switch {
	case f.UserData != "":
		c.Host.UserData = userdata.InFolder(f.UserData)
	case c.Host.Kind != gem.Editor: // whose play must not replace real saves
		c.Host.UserData = userdata.ForProject(c.Host.Project)
	}
	if cmp.Or(f.Record, f.Replay) == "" {
		return nil
	}
	if !loads(c, inputModule) {
		return errors.New("--record and --replay need the Input Gem; run facet gem enable Input")
	}
	return errors.Join(c.Host.Settings.Set("/Input/Record", f.Record), c.Host.Settings.Set("/Input/Replay", f.Replay))
}

// unattendedPace is the pace of a run with no window. Nobody watches its replay,
// which therefore goes as fast as it can.
func (f *Flags) unattendedPace() app.Pace {
	pace := f.pace()
	if f.Replay != "" && pace.Frames == 0 && !f.online() {
		pace.Frames = math.MaxInt
	}
	return pace
}
