package launcher

import (
	"context"
	"fmt"
	"slices"

	"github.com/facet-engine/facet/snapshot"
)

// An arrangement says where an application plays its levels. A snapshot keeps
// it, so these values are part of a file format.
type arrangement string

const (
	inMainWorld arrangement = "main"    // no --worlds
	inMatches   arrangement = "matches" // --worlds N: the run ends with the last of them
	onDemand    arrangement = "open"    // --worlds 0: code starts worlds, and the run outlasts them

	arrangementLabel = "facet.worlds"
)

func arrange(flags *Flags, restored []*snapshot.Snapshot) arrangement {
	switch {
	case restored != nil && restored[0].Labels[arrangementLabel] != "":
		return arrangement(restored[0].Labels[arrangementLabel])
	case flags.Worlds > 0:
		return inMatches
	case flags.set.Changed("worlds"):
		return onDemand
	default:
		return inMainWorld
	}
}

// whenWorldsAreOver calls f once only the main world is left.
func (l *launch) whenWorldsAreOver(ctx context.Context, f func()) {
	for worlds := l.app.Worlds(); len(worlds) > 1; worlds = l.app.Worlds() {
		for _, w := range worlds[1:] {
			select {
			case <-w.Handle.Done():
			case <-ctx.Done():
				return
			}
		}
	}
	f()
}

func (l *launch) matchFailures() error {
	failed := 0
	for _, h := range l.matches {
		if h.Err() != nil {
			failed++
		}
	}
	if failed == 0 {
		return nil
	}
	return fmt.Errorf("%d of %d worlds failed; the log above says why", failed, len(l.matches))
}

// tried reports whether each of the first worlds has run a frame or ended, and
// whether any has failed.
func (l *launch) tried() (bool, error) {
	for _, w := range l.app.Worlds() {
		if w.Frames == 0 && slices.Contains(l.matches, w.Handle) {
			return false, nil
		}
	}
	return true, l.matchFailures()
}
