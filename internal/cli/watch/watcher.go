package watch

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
)

// settleTime is how long files must rest before they count as saved. An editor
// often writes one in several steps.
const settleTime = 40 * time.Millisecond

// A watcher tells of changes to its inputs. The system's events only say when to
// look: what has changed is found by comparing two scans, so an event that is
// lost while folders move does no harm.
type watcher struct {
	matters func(path string) bool
	changed chan struct{}
	readers sync.WaitGroup

	mu      sync.Mutex
	inputs  []Input
	events  *fsnotify.Watcher // nil if it could not be made
	scan    *scan
	settled *time.Timer
	written bool // a file that matters has had an event since the last scan
	moved   bool // a folder or a link has, so the system's watches may be astray
	closed  bool
}

func newWatcher(matters func(string) bool) (*watcher, error) {
	w := &watcher{matters: matters, changed: make(chan struct{}, 1)}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.rescan()
	return w, w.scan.err
}

// add watches more inputs. It also reports any trouble with the earlier ones.
func (w *watcher) add(inputs ...Input) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.scan.err != nil {
		w.rescan() // the user may have raised the limit
	}
	for _, in := range inputs {
		var err error
		if in.Path, err = filepath.Abs(in.Path); err != nil {
			return err
		}
		if !slices.Contains(w.inputs, in) {
			w.inputs = append(w.inputs, in)
			w.scan.input(in)
		}
	}
	return w.scan.err
}

// files returns those that matter, as of the latest scan.
func (w *watcher) files() map[string]fs.FileInfo {
	w.mu.Lock()
	defer w.mu.Unlock()
	return maps.Clone(w.scan.files)
}

func (w *watcher) close() {
	w.mu.Lock()
	if w.closed = true; w.settled != nil {
		w.settled.Stop()
	}
	w.dropEvents()
	w.mu.Unlock()
	w.readers.Wait()
}

func (w *watcher) dropEvents() {
	if w.events != nil {
		_ = w.events.Close() // nothing more is wanted of it
		w.events = nil
	}
}

func (w *watcher) rescan() {
	if w.moved {
		w.dropEvents() // a watch follows a folder that moves, and keeps its old name
	}
	w.written, w.moved = false, false
	if w.events == nil {
		events, err := fsnotify.NewWatcher()
		if err != nil {
			w.scan = newScan(w.matters, func(string) error { return nil })
			w.scan.err = fmt.Errorf("files cannot be watched: %w", err)
			return
		}
		w.events = events
		w.readers.Go(func() { w.read(events) })
	}
	w.scan = newScan(w.matters, w.events.Add)
	for _, in := range w.inputs {
		w.scan.input(in)
	}
}

func (w *watcher) read(events *fsnotify.Watcher) {
	for {
		select {
		case event, open := <-events.Events:
			if !open {
				return
			}
			if event.Op != fsnotify.Chmod {
				w.note(event)
			}
		case _, open := <-events.Errors:
			if !open {
				return
			}
			w.note(fsnotify.Event{})
		}
	}
}

// note has the inputs looked at once they have settled, if an event concerns them.
// An event with no name stands for some that were lost.
func (w *watcher) note(event fsnotify.Event) {
	w.mu.Lock()
	defer w.mu.Unlock()
	switch name := filepath.Clean(event.Name); {
	case w.closed:
		return
	case event.Name == "":
		w.moved = true
	case w.scan.counts(name):
		w.written = true
		w.moved = w.moved || w.scan.walked[name] != 0 || mayHoldFiles(name) // a folder may be named like a file
	case event.Op == fsnotify.Write:
		return
	case w.scan.steps[name] || w.scan.walked[name] != 0 || w.scan.walked[filepath.Dir(name)] > shallow && mayHoldFiles(name):
		w.moved = true
	default:
		return
	}
	if w.settled == nil {
		w.settled = time.AfterFunc(settleTime, w.look)
	}
	w.settled.Reset(settleTime)
}

func mayHoldFiles(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && !info.Mode().IsRegular()
}

func (w *watcher) look() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.closed {
		return
	}
	before, written := w.scan, w.written
	// A folder that cannot be watched is reported by the build that follows.
	if w.rescan(); written || w.scan.differsFrom(before) || w.scan.err != nil && before.err == nil {
		select {
		case w.changed <- struct{}{}:
		default:
		}
	}
}
