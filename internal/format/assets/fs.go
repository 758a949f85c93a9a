// Package assets gives a resolved project its data: its settings, layer by layer,
// and one file system over its scan folders.
package assets

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// An FS is a list of scan folders seen as one. A name is looked for in each in
// turn, ignoring case on every platform. Nothing is cached, so changes on disk
// show at once, and many goroutines may use it.
type FS struct {
	folders  []folder
	excludes []exclude
	changes  *Changes // nil unless they are tracked
}

type folder struct {
	files   fs.FS
	dir     string // absolute; empty if the folder is not on disk
	order   int    // lowest first
	shallow bool   // whether its subfolders are left out

	platforms platformFilter
}

func diskFolder(dir string, order int) folder {
	if abs, err := filepath.Abs(dir); err == nil {
		dir = abs
	}
	return folder{files: os.DirFS(dir), dir: dir, order: order}
}

// New returns an FS over folders on disk, which need not exist.
func New(dirs ...string) *FS {
	f := &FS{}
	for _, dir := range dirs {
		f.add(diskFolder(dir, 0))
	}
	return f
}

// add puts a folder after those of its order, unless it is there already.
func (f *FS) add(added folder) {
	if added.dir == "" || !slices.ContainsFunc(f.folders, func(had folder) bool { return had.dir == added.dir && !had.shallow }) {
		f.folders = append(f.folders, added)
		slices.SortStableFunc(f.folders, func(a, b folder) int { return cmp.Compare(a.order, b.order) })
	}
}

// Dirs returns the scan folders that are on disk, in order.
func (f *FS) Dirs() []string {
	var dirs []string
	for _, each := range f.folders {
		if each.dir != "" {
			dirs = append(dirs, each.dir)
		}
	}
	return dirs
}

// Shallow reports whether a folder from [FS.Dirs] is scanned without its subfolders.
func (f *FS) Shallow(dir string) bool {
	return !slices.ContainsFunc(f.folders, func(each folder) bool { return each.dir == dir && !each.shallow })
}

// spellings returns the names in the folder that equal name but for case, the
// exact one first.
func (in folder) spellings(name string) []string {
	if name == "." {
		return []string{name}
	}
	var found []string
	for _, parent := range in.spellings(path.Dir(name)) {
		entries, _ := fs.ReadDir(in.files, parent) // what cannot be listed holds no match
		for _, entry := range entries {
			if strings.EqualFold(entry.Name(), path.Base(name)) && (!in.shallow || !entry.IsDir()) {
				found = append(found, path.Join(parent, entry.Name()))
			}
		}
	}
	if i := slices.Index(found, name); i > 0 {
		found[0], found[i] = found[i], found[0]
	}
	return found
}

// find returns the first folder that has name, and how it is spelt there.
func (f *FS) find(name string) (in folder, spelling string, ok bool) {
	if !fs.ValidPath(name) {
		return folder{}, "", false
	}
	for _, each := range f.folders {
		if _, err := fs.Stat(each.files, name); err == nil && (!each.shallow || name == ".") {
			return each, name, true
		}
		if found := each.spellings(name); len(found) > 0 && name != "." {
			return each, found[0], true
		}
	}
	return folder{}, "", false
}

// Locate returns the path on disk of the file that Open would read. It is "" if
// there is none, or if that file is part of a built-in Gem. An absolute path that
// exists is returned as it is.
func (f *FS) Locate(name string) string {
	if filepath.IsAbs(name) {
		if _, err := os.Stat(name); err == nil {
			return name
		}
	}
	in, spelling, _ := f.find(name)
	return in.onDisk(spelling)
}

func (in folder) onDisk(name string) string {
	if in.dir == "" {
		return ""
	}
	return filepath.Join(in.dir, filepath.FromSlash(name))
}

// Open opens a file, even an excluded one. A folder lists what every scan folder
// has under that name.
func (f *FS) Open(name string) (fs.File, error) {
	in, spelling, ok := f.find(name)
	if !ok {
		f.changes.note(name, nil)
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	file, err := in.files.Open(spelling)
	if err != nil {
		return nil, err
	}
	if info, err := file.Stat(); err != nil || !info.IsDir() {
		f.changes.note(name, info)
		return file, nil
	}
	entries, err := f.list(name)
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return &mergedDir{file, entries}, nil
}

// IsPrefab reports whether an asset is exported, rather than read as it is.
func IsPrefab(name string) bool { return strings.EqualFold(path.Ext(name), ".prefab") }

// Stat implements [fs.StatFS].
func (f *FS) Stat(name string) (fs.FileInfo, error) {
	in, spelling, ok := f.find(name)
	if !ok {
		return nil, &fs.PathError{Op: "stat", Path: name, Err: fs.ErrNotExist}
	}
	return fs.Stat(in.files, spelling)
}

func (f *FS) list(name string) ([]fs.DirEntry, error) {
	var merged []fs.DirEntry
	seen := map[string]bool{}
	for _, each := range f.folders {
		for _, spelling := range each.spellings(name) {
			entries, err := fs.ReadDir(each.files, spelling)
			if errors.Is(err, fs.ErrPermission) {
				return nil, err
			}
			for _, entry := range entries {
				if key := strings.ToLower(entry.Name()); !seen[key] && (!each.shallow || !entry.IsDir()) {
					seen[key] = true
					merged = append(merged, entry)
				}
			}
		}
	}
	return merged, nil
}

type mergedDir struct {
	fs.File
	unread []fs.DirEntry
}

func (d *mergedDir) ReadDir(count int) ([]fs.DirEntry, error) {
	if count > 0 && len(d.unread) == 0 {
		return nil, io.EOF
	}
	if count <= 0 || count > len(d.unread) {
		count = len(d.unread)
	}
	entries := d.unread[:count:count]
	d.unread = d.unread[count:]
	return entries, nil
}
