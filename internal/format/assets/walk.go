package assets

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/problem"
)

// A File is an asset.
type File struct {
	Name     string // within its scan folder, with forward slashes
	Path     string // on disk; empty in a built-in Gem
	Shadowed bool   // whether an earlier file has that name, and so is the one that Open gives
}

// Files lists the assets, scan folder by scan folder and then by name. It leaves
// out what the Exclude settings hide, .git, .facet, CMake's build folders, and
// user, build and Cache beside a project.json. Where one scan folder is inside
// another, its files are listed once, under the inner one. Symbolic links are followed.
func (f *FS) Files() ([]File, problem.List) { return f.filesOf(func(folder) bool { return true }) }

func (f *FS) filesOf(wanted func(folder) bool) ([]File, problem.List) {
	w := walker{excludes: f.excludes, visited: map[string]bool{}, names: map[string]bool{}}
	for _, each := range f.folders {
		if !each.shallow {
			w.enter(each, ".")
		}
	}
	for _, each := range f.folders {
		if wanted(each) {
			w.walk(each, ".")
		}
	}
	return w.files, w.problems
}

type walker struct {
	excludes []exclude
	visited  map[string]bool // folders on disk, with links resolved
	names    map[string]bool // in lower case
	files    []File
	problems problem.List
}

// enter reports whether this is the first visit to a folder.
func (w *walker) enter(in folder, dir string) bool {
	if in.dir == "" {
		return true
	}
	identity, err := filepath.EvalSymlinks(in.onDisk(dir))
	first := err == nil && !w.visited[identity]
	w.visited[identity] = true
	return first
}

func (w *walker) walk(in folder, dir string) {
	entries, err := fs.ReadDir(in.files, dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		w.problems = append(w.problems, &problem.Problem{
			Position: problem.Position{File: in.onDisk(dir)}, Code: jsondoc.CannotRead, Severity: problem.Warning, Err: err,
			Message: "this folder is skipped: " + err.Error(), Cure: "check its permissions, or exclude it",
		})
	}
	skipped, all := skippedAmong(dir, entries)
	if all {
		return
	}
	for _, entry := range entries {
		name, mode := path.Join(dir, entry.Name()), entry.Type()
		if mode&fs.ModeSymlink != 0 {
			if target, err := fs.Stat(in.files, name); err == nil {
				mode = target.Mode()
			}
		}
		switch {
		case slices.Contains(skipped, strings.ToLower(entry.Name())):
		case mode.IsDir():
			if !in.shallow && !w.hidesAllIn(name) && w.enter(in, name) {
				w.walk(in, name)
			}
		case mode.IsRegular() && !w.hides(name):
			key := strings.ToLower(name)
			w.files = append(w.files, File{Name: name, Path: in.onDisk(name), Shadowed: w.names[key]})
			w.names[key] = true
		}
	}
}

// skippedAmong returns the names, in lower case, that hold no assets in a folder
// with these entries. All says that none does.
func skippedAmong(dir string, entries []fs.DirEntry) (names []string, all bool) {
	has := func(name string) bool {
		return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == name })
	}
	names = []string{".git", ".facet"}
	if has("project.json") {
		names = append(names, "user", "build", "cache")
	}
	return names, dir != "." && has("CMakeCache.txt")
}

// Hides reports whether [FS.Files] would leave out a file with a name in the scan
// folder dir. The file need not exist.
func (f *FS) Hides(dir, name string) bool {
	w, files, at := walker{excludes: f.excludes}, os.DirFS(dir), "."
	for step := range strings.SplitSeq(name, "/") {
		entries, _ := fs.ReadDir(files, at) // a new folder has none
		if skipped, all := skippedAmong(at, entries); all || slices.Contains(skipped, strings.ToLower(step)) {
			return true
		}
		at = path.Join(at, step)
	}
	return w.hides(name)
}

func (w *walker) hides(name string) bool {
	return slices.ContainsFunc(w.excludes, func(e exclude) bool { return e.matches(name) })
}

func (w *walker) hidesAllIn(dir string) bool {
	return slices.ContainsFunc(w.excludes, func(e exclude) bool { return e.openEnded && e.matches(dir+"/") })
}
