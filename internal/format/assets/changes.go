package assets

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"slices"
	"sync"
	"time"
)

const (
	// pollTime is the least time between two looks at the files. It is also how long
	// one must rest to count as saved, since an editor may write it in several steps.
	pollTime = 20 * time.Millisecond
	// absenceTime takes its place for a file that is gone or empty, as most are
	// for a moment while they are saved.
	absenceTime = 500 * time.Millisecond
	// idleFactor keeps the looks to a small share of a core, however many files there are.
	idleFactor = 20
)

// Changes finds the changes to the files that have been opened in an [FS]. It asks
// the FS and not the system, so it follows whatever decides which file a name
// stands for: links, renames, case and shadowing.
type Changes struct {
	fs *FS

	mu    sync.Mutex
	files map[string]*tracked
}

// A tracked file has a nil FileInfo while it does not exist.
type tracked struct {
	known  fs.FileInfo // as it was first opened, or last reported
	latest fs.FileInfo
	since  time.Time // when latest was first seen
}

// Track notes each file that is opened from now on, or is not found. Prefabs are
// left out. Call it before the FS is shared.
func (f *FS) Track() *Changes {
	f.changes = &Changes{fs: f, files: map[string]*tracked{}}
	return f.changes
}

func (c *Changes) note(name string, info fs.FileInfo) {
	if c == nil || IsPrefab(name) {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.files[name] == nil {
		c.files[name] = &tracked{known: info, latest: info}
	}
}

// Watch calls changed with the name of each file that has changed and come to
// rest, until ctx ends.
func (c *Changes) Watch(ctx context.Context, changed func(name string)) {
	for wait := pollTime; ; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait):
		}
		c.mu.Lock()
		files := maps.Clone(c.files)
		c.mu.Unlock()
		began, saving := time.Now(), false
		for _, name := range slices.Sorted(maps.Keys(files)) {
			t := files[name]
			info, _ := c.fs.Stat(name) // nil if there is none
			if t.settles(info) {
				changed(name)
			}
			saving = saving || !SameVersion(t.known, t.latest)
		}
		if wait = pollTime; !saving {
			wait = max(wait, idleFactor*time.Since(began))
		}
	}
}

// settles takes the file as it is now, and reports whether that ends a change.
func (t *tracked) settles(now fs.FileInfo) bool {
	if !SameVersion(t.latest, now) {
		t.latest, t.since = now, time.Now()
		return false
	}
	if SameVersion(t.known, now) || (now == nil || now.Size() == 0) && time.Since(t.since) < absenceTime {
		return false
	}
	t.known = now
	return true
}

// SameVersion reports whether a file is unchanged between two looks. Nil is a file that does not exist.
func SameVersion(a, b fs.FileInfo) bool {
	if a == nil || b == nil {
		return a == b
	}
	// A file that is not on disk is not even the same as itself.
	return a.Size() == b.Size() && a.ModTime().Equal(b.ModTime()) && os.SameFile(a, b) == os.SameFile(a, a)
}
