package build

import (
	"errors"
	"fmt"
	"go/version"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/lockedfile"
	"golang.org/x/mod/modfile"
	"golang.org/x/mod/semver"
)

// unpublished is the version at which a module is required when a replace
// directive says where it is.
const unpublished = "v0.0.0"

// A GoModule is a go.mod and its go.sum, as read from disk or with changes made since.
type GoModule struct {
	Dir  string
	file *modfile.File
	sums []string
}

// FindGoModule reads the module that dir is in. It returns nil if there is none.
func FindGoModule(dir string) (*GoModule, error) {
	for ; ; dir = filepath.Dir(dir) {
		m, err := readGoModule(os.DirFS(dir), dir)
		switch {
		case !errors.Is(err, fs.ErrNotExist):
			return m, err
		case dir == filepath.Dir(dir):
			return nil, nil
		}
	}
}

func readGoModule(files fs.FS, dir string) (*GoModule, error) {
	name := filepath.Join(dir, "go.mod")
	text, err := fs.ReadFile(files, "go.mod")
	if err != nil {
		return nil, err
	}
	file, err := modfile.Parse(name, text, nil)
	if err != nil {
		return nil, err
	}
	if file.Module == nil {
		return nil, fmt.Errorf("%s names no module; add a line such as: module example.com/game", name)
	}
	sums, err := fs.ReadFile(files, "go.sum")
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	lines := strings.FieldsFunc(string(sums), func(r rune) bool { return r == '\n' || r == '\r' })
	return &GoModule{Dir: dir, file: file, sums: lines}, nil
}

// NewGoModule returns an empty module, which is not yet on disk.
func NewGoModule(dir, path string) *GoModule {
	m := &GoModule{Dir: dir, file: new(modfile.File)}
	_ = m.file.AddModuleStmt(path) // it cannot fail
	return m
}

// Path returns the module's path.
func (m *GoModule) Path() string { return m.file.Module.Mod.Path }

// Requires reports whether the module is, or lists, the one with that path.
func (m *GoModule) Requires(path string) bool {
	return m.Path() == path || slices.ContainsFunc(m.file.Require, func(r *modfile.Require) bool { return r.Mod.Path == path })
}

// Format returns the content of go.mod and of go.sum.
func (m *GoModule) Format() (mod, sum []byte) {
	m.file.Cleanup()
	return modfile.Format(m.file.Syntax), []byte(strings.Join(m.sums, "\n") + "\n")
}

// unpackedEngine returns the folder that the module expects facet to unpack the
// engine to. It is "" if the module gets the engine in another way, and ok is
// false if it does not get it at all.
func (m *GoModule) unpackedEngine() (dir string, ok bool) {
	for _, r := range m.file.Replace {
		if r.Old.Path != EngineModule {
			continue
		}
		dir := filepath.Join(m.Dir, r.New.Path)
		if r.New.Version == "" && !filepath.IsAbs(r.New.Path) && strings.HasSuffix(filepath.ToSlash(dir), "/"+WorkDir+"/"+engineDir) {
			return dir, true
		}
		return "", true
	}
	return "", m.Path() == EngineModule || slices.ContainsFunc(m.file.Require, func(r *modfile.Require) bool {
		return r.Mod.Path == EngineModule && r.Mod.Version != unpublished
	})
}

// HasEngine reports whether the module says where the engine is.
func (m *GoModule) HasEngine() bool {
	_, ok := m.unpackedEngine()
	return ok
}

// UseEngine adds to the module all that the engine's packages need. Unless the
// module already says where the engine is, that is in the project's [WorkDir].
func (m *GoModule) UseEngine(e Engine, projectDir string) error {
	files, err := e.files()
	if err != nil {
		return err
	}
	engine, err := readGoModule(files, string(e))
	if err != nil || m.Path() == EngineModule {
		return err
	}
	if m.file.Go == nil || version.Compare("go"+m.file.Go.Version, "go"+engine.file.Go.Version) < 0 {
		if err := m.file.AddGoStmt(engine.file.Go.Version); err != nil {
			return err
		}
	}
	if !m.HasEngine() {
		if err := m.useFolder(EngineModule, filepath.Join(projectDir, WorkDir, engineDir)); err != nil {
			return err
		}
	}
	if !m.Requires(EngineModule) {
		m.file.AddNewRequire(EngineModule, unpublished, false)
	}
	m.absorb(engine)
	return nil
}

// useFolder has the module take another from a folder.
func (m *GoModule) useFolder(module, dir string) error {
	if inside, err := filepath.Rel(m.Dir, dir); err == nil {
		if dir = filepath.ToSlash(inside); !modfile.IsDirectoryPath(dir) {
			dir = "./" + dir
		}
	}
	if !m.Requires(module) {
		m.file.AddNewRequire(module, unpublished, false)
	}
	return m.file.AddReplace(module, "", dir, "")
}

// absorb takes on another module's requirements and checksums, keeping the
// later of two versions. The go command wants both before it builds that
// module's packages.
func (m *GoModule) absorb(other *GoModule) {
	var all []*modfile.Require
	for _, r := range m.file.Require {
		all = append(all, &modfile.Require{Mod: r.Mod, Indirect: r.Indirect})
	}
	for _, r := range other.file.Require {
		switch i := slices.IndexFunc(all, func(had *modfile.Require) bool { return had.Mod.Path == r.Mod.Path }); {
		case r.Mod.Path == m.Path():
		case i < 0:
			all = append(all, &modfile.Require{Mod: r.Mod, Indirect: true})
		case semver.Compare(all[i].Mod.Version, r.Mod.Version) < 0:
			all[i].Mod.Version = r.Mod.Version
		}
	}
	m.file.SetRequireSeparateIndirect(all)
	m.sums = slices.Compact(slices.Sorted(slices.Values(append(m.sums, other.sums...))))
}

// Unpack brings up to date the copy of the engine that the module's go.mod
// names, and returns its folder. That is "" if go.mod names no such copy.
func (m *GoModule) Unpack(e Engine) (string, error) {
	dir, _ := m.unpackedEngine()
	if dir == "" {
		if e != "" {
			return "", fmt.Errorf("--engine has no effect, because %s says where the engine is; change that, or leave out the flag", filepath.Join(m.Dir, "go.mod"))
		}
		return "", nil
	}
	work := filepath.Dir(dir)
	if err := writeIfChanged(filepath.Join(work, ".gitignore"), []byte("*\n")); err != nil {
		return "", err
	}
	unlock, err := lockedfile.MutexAt(filepath.Join(work, "engine.lock")).Lock()
	if err != nil {
		return "", err
	}
	defer unlock()
	return dir, e.unpack(dir)
}
