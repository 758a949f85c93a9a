package watch

import (
	"errors"
	"fmt"
	"go/build"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/facet-engine/facet/internal/format/assets"
)

// maxLinks ends a loop of links.
const maxLinks = 40

// A scan is the inputs as they were at one time. Its paths have their links
// resolved, since that is how a folder that is reached twice is watched once.
type scan struct {
	matters func(path string) bool
	watch   func(dir string) error
	err     error // the first failure to watch

	files  map[string]fs.FileInfo // that matter, and the links to folders
	walked map[string]depth       // the folders that were listed
	steps  map[string]bool        // what leads to an input or a link's target, or would if it existed
	embeds []embed
}

// A depth is how much of a folder is scanned.
type depth uint8

const (
	skipped depth = iota + 1 // as CMake's build folder is
	shallow
	// sparse is for folders that tools fill. They hold none of the project's code,
	// and only those with data in them are worth a watch.
	sparse
	full
)

// An embed is a pattern of a go:embed line.
type embed struct{ dir, pattern string }

func newScan(matters func(string) bool, watch func(string) error) *scan {
	return &scan{matters: matters, watch: watch, files: map[string]fs.FileInfo{}, walked: map[string]depth{}, steps: map[string]bool{}}
}

func (s *scan) input(in Input) {
	switch target, info := s.resolve(in.Path); {
	case info == nil:
	case !info.IsDir():
		s.files[target] = info
	case in.Shallow:
		s.walk(target, shallow)
	default:
		s.walk(target, full)
	}
}

// resolve follows a path to a file or a folder, if there is one. It watches for
// that and each link on the way to appear, go or be replaced.
func (s *scan) resolve(path string) (string, fs.FileInfo) {
	for range maxLinks {
		parent, err := filepath.EvalSymlinks(filepath.Dir(path))
		if err != nil {
			if filepath.Dir(path) != path {
				s.resolve(filepath.Dir(path))
			}
			break
		}
		path = filepath.Join(parent, filepath.Base(path))
		s.steps[path] = true
		_ = s.watch(parent) // it may belong to someone else, and is no input itself
		target, err := os.Readlink(path)
		if err != nil {
			info, _ := os.Stat(path) // nil if there is nothing
			return path, info
		}
		if !filepath.IsAbs(target) {
			target = filepath.Join(parent, target)
		}
		path = filepath.Clean(target)
	}
	return "", nil
}

func (s *scan) walk(dir string, d depth) {
	if s.walked[dir] >= d {
		return
	}
	if s.walked[dir] = d; d != sparse {
		s.watchFolder(dir) // before it is listed, so that nothing falls between
	}
	entries, _ := os.ReadDir(dir) // what cannot be listed cannot be built from
	has := func(name string) bool {
		return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == name })
	}
	if has("CMakeCache.txt") && !has("project.json") && !has("gem.json") {
		s.walked[dir] = skipped
		return
	}
	if d == full && slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return filepath.Ext(e.Name()) == ".go" }) {
		p, _ := build.ImportDir(dir, 0) // the build reports a mistake
		for _, pattern := range p.EmbedPatterns {
			s.embeds = append(s.embeds, embed{dir, filepath.FromSlash(strings.TrimPrefix(pattern, "all:"))})
		}
	}
	for _, entry := range entries {
		if name := entry.Name(); name != ".git" && name != ".facet" && (name != "Cache" || !has("project.json")) {
			s.entry(filepath.Join(dir, name), entry, d)
		}
	}
}

func (s *scan) entry(path string, entry fs.DirEntry, d depth) {
	counts := s.counts(path)
	if entry.Type().IsRegular() && !counts {
		return
	}
	info, err := entry.Info()
	if err != nil {
		return // it has just gone
	}
	target := path
	if !entry.Type().IsRegular() && !entry.IsDir() {
		link := info
		if target, info = s.resolve(path); info == nil {
			return
		}
		if info.IsDir() || counts {
			s.files[path] = link
		}
	}
	switch name := entry.Name(); {
	case !info.IsDir() && counts:
		if s.files[target] = info; d == sparse {
			s.watchFolder(filepath.Dir(path))
		}
	case !info.IsDir() || d == shallow:
	case strings.HasPrefix(name, ".") || name == "node_modules":
		s.walk(target, sparse)
	default:
		s.walk(target, d)
	}
}

func (s *scan) watchFolder(dir string) {
	err := s.watch(dir)
	if err != nil && s.err == nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) {
		s.err = fmt.Errorf("%s cannot be watched: %w; on Linux, raise fs.inotify.max_user_watches", dir, err)
	}
}

// counts reports whether a change to the file at path calls for a new version.
func (s *scan) counts(path string) bool {
	if info := s.files[path]; info != nil && info.Mode().IsRegular() {
		return true
	}
	d := s.walked[filepath.Dir(path)]
	return d > skipped && (s.matters(path) && (d != sparse || !IsCode(path)) || slices.ContainsFunc(s.embeds, func(e embed) bool { return e.holds(path) }))
}

// holds reports whether the pattern names a file, or a folder that it is in.
func (e embed) holds(path string) bool {
	rel, inside := strings.CutPrefix(path, e.dir+string(filepath.Separator))
	for ; inside && rel != "."; rel = filepath.Dir(rel) {
		if matches, _ := filepath.Match(e.pattern, rel); matches { // the build reports a bad pattern
			return true
		}
	}
	return false
}

// differsFrom reports whether a file that matters has come, gone or changed.
func (s *scan) differsFrom(before *scan) bool {
	return !maps.EqualFunc(s.files, before.files, assets.SameVersion)
}
