package editor

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/facet-engine/facet/internal/atomicfile"
	"github.com/facet-engine/facet/internal/dirlock"
	"github.com/facet-engine/facet/internal/format/assets"
	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/internal/format/prefabdoc"
	"github.com/facet-engine/facet/prefab"
)

const prefabExtension = ".prefab"

// unportable matches a path that O3DE will not load, or that Windows cannot hold.
var unportable = regexp.MustCompile(`[<>:"|?*\x00-\x1f]|[. ]/|(?i)(^|/)(con|prn|aux|nul|com[1-9]|lpt[1-9]) *[./]`)

// lockWait is how long a save may hold up the editor while a command changes the project.
const lockWait = 10 * time.Second

// projectFiles reads from all the assets, and writes within the project's folder.
type projectFiles struct {
	assets fs.FS
	dir    string
}

// locate returns the place on disk of an asset, or where the project would have
// it. It is empty if there is no project.
func (f projectFiles) locate(source string) string {
	if locator, ok := f.assets.(interface{ Locate(name string) string }); ok {
		if found := locator.Locate(source); found != "" {
			return found
		}
	}
	if f.dir == "" {
		return ""
	}
	if filepath.IsAbs(source) {
		return source
	}
	return filepath.Join(f.dir, filepath.FromSlash(source))
}

func (f projectFiles) read(source string) ([]byte, error) {
	name := cmp.Or(f.locate(source), source)
	if filepath.IsAbs(source) {
		return jsondoc.ReadFile(nil, source, name)
	}
	return jsondoc.ReadFile(f.assets, source, name)
}

// lock keeps commands and other editors from changing an asset between a check
// and the write that rests on it.
func (f projectFiles) lock(source string) (unlock func(), err error) {
	ctx, cancel := context.WithTimeout(context.Background(), lockWait)
	defer cancel()
	if unlock, err = dirlock.LockOwner(ctx, f.locate(source)); err != nil {
		return nil, fmt.Errorf("%s was not saved: %w; try again", source, err)
	}
	return unlock, nil
}

// replace writes an asset, which need no longer exist. The caller holds its lock.
func (f projectFiles) replace(source string, data []byte) error {
	target := f.locate(source)
	if err := prepareWithin(f.dir, target); err != nil {
		return fmt.Errorf("%s was not saved: %w", cmp.Or(target, source), err)
	}
	atomicfile.RemoveLeftovers(target)
	return atomicfile.Write(target, data)
}

// rewrite replaces an asset, provided that it holds what the caller last saw.
func (f projectFiles) rewrite(source string, was, now []byte) error {
	unlock, err := f.lock(source)
	if err != nil {
		return err
	}
	defer unlock()
	if data, err := f.read(source); err != nil || !bytes.Equal(data, was) {
		return fmt.Errorf("%s was not saved: %w", source, ErrChangedOnDisk)
	}
	return f.replace(source, now)
}

// newName completes the path that a user gave for a new prefab. Its folders are
// spelt as the project has them, since other systems cannot tell cases apart.
func (f projectFiles) newName(ref prefab.Ref) string {
	name := strings.ReplaceAll(strings.TrimSpace(string(ref)), `\`, "/")
	if strings.EqualFold(path.Ext(name), prefabExtension) {
		name = name[:len(name)-len(prefabExtension)]
	}
	steps := strings.Split(prefabdoc.Clean(name+prefabExtension), "/")
	for i, step := range steps[:len(steps)-1] {
		entries, _ := fs.ReadDir(os.DirFS(f.dir), path.Join(".", path.Join(steps[:i]...))) // a new folder has none
		for _, entry := range entries {
			if entry.Name() == step || steps[i] == step && strings.EqualFold(entry.Name(), step) {
				if steps[i] = entry.Name(); steps[i] == step {
					break
				}
			}
		}
	}
	return strings.Join(steps, "/")
}

// hides reports whether a file of the project would be left out of its assets.
func (f projectFiles) hides(source string) bool {
	folders, ok := f.assets.(*assets.FS)
	return ok && folders.Hides(f.dir, source)
}

// create writes a new asset, and returns its place on disk.
func (f projectFiles) create(source string, data []byte) (string, error) {
	unlock, err := f.lock(source)
	if err != nil {
		return "", err
	}
	defer unlock()
	switch _, err := fs.Stat(f.assets, source); {
	case !filepath.IsLocal(filepath.FromSlash(source)):
		return "", fmt.Errorf("%q: %w; give a path such as \"Prefabs/Door.prefab\"", source, ErrOutsideProject)
	case path.Base(source) == prefabExtension:
		return "", fmt.Errorf("%w: %q has no file name; give a path such as \"Prefabs/Door.prefab\"", ErrInvalid, source)
	case unportable.MatchString(source):
		return "", fmt.Errorf(`%w: O3DE or Windows cannot use the path %q; leave out < > : " | ? *, a dot or space at the end of a folder's name, and names such as CON and NUL`, ErrInvalid, source)
	case f.hides(source):
		return "", fmt.Errorf("%w: %q is in a place that is not searched for assets, so it would not be found again; choose another, such as Prefabs", ErrInvalid, source)
	case err == nil:
		return "", fmt.Errorf("%s: %w; choose another name", source, fs.ErrExist)
	}
	target := f.locate(source)
	if _, err := os.Lstat(target); err == nil {
		return "", fmt.Errorf("%s: %w; choose another name", target, fs.ErrExist)
	}
	if err := f.replace(source, data); err != nil {
		return "", err
	}
	return target, nil
}

// prepareWithin makes the folders that a file needs, unless it lies outside dir
// once symbolic links are followed.
func prepareWithin(dir, file string) error {
	if dir == "" {
		return ErrOutsideProject
	}
	root, err := realPath(dir)
	if err != nil {
		return err
	}
	target, err := realPath(file)
	if err != nil {
		return err
	}
	if inside, err := filepath.Rel(root, target); err != nil || !filepath.IsLocal(inside) {
		return fmt.Errorf("it is at %s, and %w", target, ErrOutsideProject)
	}
	return os.MkdirAll(filepath.Dir(target), 0o777)
}

// realPath follows the links in as much of a path as exists.
func realPath(name string) (string, error) {
	name, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	if _, err := os.Lstat(name); errors.Is(err, fs.ErrNotExist) && filepath.Dir(name) != name {
		dir, err := realPath(filepath.Dir(name))
		return filepath.Join(dir, filepath.Base(name)), err
	}
	return filepath.EvalSymlinks(name)
}
