package build

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/facet-engine/facet"
)

// engineDir is the folder in [WorkDir] that the engine's source is unpacked to.
const engineDir = "engine"

// An Engine is the folder of a checkout of Facet to build with. The empty one
// stands for the source that is embedded in this executable.
type Engine string

func (e Engine) files() (fs.FS, error) {
	if e == "" {
		return facet.Source(), nil
	}
	files := os.DirFS(string(e))
	if text, _ := fs.ReadFile(files, "go.mod"); modfile.ModulePath(text) != EngineModule {
		return nil, fmt.Errorf("--engine %s: the folder has no go.mod of module %s; name a checkout of Facet", e, EngineModule)
	}
	return files, nil
}

func (e Engine) module() (*GoModule, fs.FS, error) {
	files, err := e.files()
	if err != nil {
		return nil, nil, err
	}
	m, err := readGoModule(files, string(e), "go.mod")
	return m, files, err
}

// engineFiles lists the files of the engine's module that a project's build may need.
func engineFiles(module fs.FS) (names []string, err error) {
	err = fs.WalkDir(module, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
			return err
		case !neededInBuilds(name, entry.IsDir()):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case !entry.IsDir():
			names = append(names, name)
		}
		return nil
	})
	return names, err
}

func neededInBuilds(name string, isDir bool) bool {
	base := path.Base(name)
	switch {
	case strings.HasPrefix(base, "."), strings.HasPrefix(base, "_"), strings.HasSuffix(base, "_test.go"), base == "testdata", base == "node_modules":
		return false
	case base != name:
		return true
	case isDir:
		return !slices.Contains([]string{"bench", "cmd", "dist", "docs", "examples", "scripts"}, name)
	default:
		return path.Ext(name) == ".go" || slices.Contains([]string{"go.mod", "go.sum", "LICENSE"}, name)
	}
}

// unpack makes dir hold the engine's source and nothing else. It leaves alone
// the files that are right already.
func (e Engine) unpack(dir string) error {
	files, err := e.files()
	if err != nil {
		return err
	}
	names, err := engineFiles(files)
	if err != nil {
		return err
	}
	// Through a link, removing what does not belong would reach someone's checkout.
	if target, err := os.Readlink(dir); err == nil {
		return fmt.Errorf("%s is a link to %s, and facet rewrites that folder; remove the link and use --engine", dir, target)
	}
	if err := removeAllBut(dir, names); err != nil {
		return err
	}
	for _, name := range names {
		content, err := fs.ReadFile(files, name)
		if err != nil {
			return err
		}
		file := filepath.Join(dir, filepath.FromSlash(name))
		if old, err := os.ReadFile(file); err == nil && slices.Equal(old, content) {
			continue
		}
		// The next unpacking mends a write that was cut short, so none is synced.
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, content, 0o644)); err != nil {
			return err
		}
	}
	return nil
}

func removeAllBut(dir string, names []string) error {
	kept := map[string]bool{".": true}
	for _, name := range names {
		for ; !kept[name]; name = path.Dir(name) {
			kept[name] = true
		}
	}
	return fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil
		case err != nil || kept[name]:
			return err
		}
		if err := os.RemoveAll(filepath.Join(dir, filepath.FromSlash(name))); err != nil || !entry.IsDir() {
			return err
		}
		return fs.SkipDir
	})
}
