package launcher

import (
	"bytes"
	"errors"
	"fmt"
	"log/slog"

	"github.com/facet-engine/facet/internal/host/handover"
	"github.com/facet-engine/facet/internal/host/savefile"
	"github.com/facet-engine/facet/snapshot"
)

// originLabel passes [launch.origin] from one version to the next in a reload.
const originLabel = "facet.origin"

// load reads the file of --restore.
func (l *launch) load() (err error) {
	if l.flags.Save != "" {
		// Taken first, so that a file which changes meanwhile matches no longer.
		l.origin = savefile.DigestOf(l.flags.Restore)
	}
	l.restored, err = snapshot.Load(l.flags.Restore)
	return err
}

// saveAtEnd carries out --save. If the worlds are not whole, the file is left as
// it is, and those that could be copied are put beside it.
func (l *launch) saveAtEnd() error {
	snapshots, failure := l.app.FinalSnapshot()
	path := l.flags.Save
	if failure != nil && l.app.Handle().Err() != nil {
		failure = fmt.Errorf("nothing was written to %s, because the main world failed", path) // which is reported by itself
	} else if failure != nil {
		failure = fmt.Errorf("nothing was written to %s: %w", path, failure)
	}
	return l.write(snapshots, failure)
}

// rescue saves the other worlds of an application whose main world hangs.
func (l *launch) rescue() {
	if l.flags.Save == "" || !l.taking.TryLock() {
		return
	}
	defer l.taking.Unlock()
	if snapshots := l.app.Rescue(); snapshots != nil {
		slog.Error(l.write(snapshots, fmt.Errorf("nothing was written to %s, because the main world hangs", l.flags.Save)).Error())
	}
}

// write puts snapshots in the file of --save or, given a failure, beside it.
func (l *launch) write(snapshots []*snapshot.Snapshot, failure error) error {
	if _, partial := errors.AsType[*snapshot.IncompleteError](failure); failure != nil && !partial && len(snapshots) < 2 {
		return failure // there is nothing new
	}
	defer l.beginWriting()()
	path := l.flags.Save
	snapshots[0].Labels = map[string]string{arrangementLabel: string(l.arrangement)}
	var data bytes.Buffer
	if err := snapshot.Write(&data, snapshots...); err != nil {
		return fmt.Errorf("%s was not saved: %w", path, err)
	}
	if failure != nil {
		return savefile.Rescue(path, data.Bytes(), failure)
	}
	kept, err := savefile.Write(path, data.Bytes(), l.origin)
	if kept != "" {
		slog.Info("the file of --save held another state, which has been kept", "as", kept)
	}
	if err == nil {
		l.supervisor.tell(handover.Finished)
	}
	return err
}

// saveForReload writes the snapshot that the next version starts from.
func (l *launch) saveForReload(path string) error {
	snapshots, err := l.app.FinalSnapshot()
	if err == nil {
		defer l.beginWriting()()
		snapshots[0].Labels = map[string]string{arrangementLabel: string(l.arrangement), originLabel: string(l.origin)}
		for _, s := range snapshots {
			l.sources.Note(s)
		}
		err = snapshot.Save(path, snapshots...)
	}
	if err != nil {
		return fmt.Errorf("the snapshot was not saved: %w", err)
	}
	return nil
}

// beginWriting keeps a slow disk from being taken for a hang.
func (l *launch) beginWriting() (end func()) {
	l.guard.writing.Lock()
	l.supervisor.tell(handover.Writing)
	return l.guard.writing.Unlock
}
