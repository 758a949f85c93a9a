package watch

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"
)

// settleTime is how long files must rest before they count as saved. An editor
// often writes one in several steps.
const settleTime = 40 * time.Millisecond

// IsCode reports whether a file takes part in building a project's modules.
func IsCode(path string) bool {
	name := filepath.Base(path)
	return slices.Contains([]string{"project.json", "gem.json", "go.mod", "go.sum"}, name) ||
		!strings.HasSuffix(name, "_test.go") && hasExtension(name, ".go", ".c", ".h", ".cc", ".cpp", ".cxx", ".hpp", ".so", ".dylib", ".dll")
}

// IsCodeOrData is [IsCode], but also true of prefabs and settings.
func IsCodeOrData(path string) bool {
	return IsCode(path) || hasExtension(path, ".prefab", ".setreg", ".setregpatch")
}

func hasExtension(name string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(name)))
}

// A watcher tells of changes to the files that matter under some folders.
type watcher struct {
	*fsnotify.Watcher
	matters func(path string) bool
	changed chan struct{}
}

func newWatcher(matters func(string) bool) (*watcher, error) {
	inner, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("files cannot be watched: %w", err)
	}
	w := &watcher{Watcher: inner, matters: matters, changed: make(chan struct{}, 1)}
	go w.run()
	return w, nil
}

// addTree watches a folder and those under it, and reports whether any file
// there matters.
func (w *watcher) addTree(root string) (found bool, err error) {
	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission):
			return nil
		case err != nil:
			return err
		case path != root && ignored(path) && entry.IsDir():
			return filepath.SkipDir
		case !entry.IsDir():
			found = found || w.matters(path)
			return nil
		}
		if err := w.Add(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("%s cannot be watched: %w; on Linux, raise fs.inotify.max_user_watches", path, err)
		}
		return nil
	})
	return found, err
}

// ignored is true of hidden files, which include editors' temporary ones and
// .facet, and of folders that tools fill.
func ignored(path string) bool {
	name := filepath.Base(path)
	return strings.HasPrefix(name, ".") || name == "node_modules" || name == "Cache"
}

func (w *watcher) run() {
	var settled <-chan time.Time
	for {
		select {
		case event, open := <-w.Events:
			if !open {
				return
			}
			if w.counts(event) {
				settled = time.After(settleTime)
			}
		case <-w.Errors: //nolint:errcheck // events were lost, so anything may have changed
			settled = time.After(settleTime)
		case <-settled:
			select {
			case w.changed <- struct{}{}:
			default:
			}
		}
	}
}

func (w *watcher) counts(event fsnotify.Event) bool {
	if event.Op == fsnotify.Chmod || ignored(event.Name) {
		return false
	}
	if event.Has(fsnotify.Create) {
		// A new folder may have been filled already. One that cannot be watched
		// is reported by the rebuild, which adds every tree again.
		if found, err := w.addTree(event.Name); found || err != nil {
			return true
		}
	}
	return w.matters(event.Name)
}
