package build

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/lockedfile"
	"golang.org/x/mod/modfile"
)

// unpublished is the version at which a module is required when a replace
// directive says where it is.
const unpublished = "v0.0.0"

// A GoModule is a go.mod and its go.sum, as read from disk or with changes made since.
type GoModule struct {
	Dir  string
	file *modfile.File
	sums []string
	// workFile is the go.work that has been joined, if any.
	workFile string
}

// FindGoModule reads the module that dir is in. It returns nil if there is none.
func FindGoModule(dir string) (*GoModule, error) {
	for ; ; dir = filepath.Dir(dir) {
		m, err := readGoModule(os.DirFS(dir), dir, "go.mod")
		switch {
		case !errors.Is(err, fs.ErrNotExist):
			return m, err
		case dir == filepath.Dir(dir):
			return nil, nil
		}
	}
}

func readGoModule(files fs.FS, dir, modFile string) (*GoModule, error) {
	name := filepath.Join(dir, modFile)
	text, err := fs.ReadFile(files, modFile)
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
	sums, err := fs.ReadFile(files, strings.TrimSuffix(modFile, ".mod")+".sum")
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return &GoModule{Dir: dir, file: file, sums: splitLines(sums)}, nil
}

func splitLines(text []byte) []string {
	return strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
}

func (m *GoModule) clone() (*GoModule, error) {
	mod, _ := m.Format()
	file, err := modfile.Parse(filepath.Join(m.Dir, "go.mod"), mod, nil)
	return &GoModule{Dir: m.Dir, file: file, sums: slices.Clone(m.sums), workFile: m.workFile}, err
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
	return m.Path() == path || m.versionOf(path) != ""
}

// versionOf returns the version at which a module is required, or "".
func (m *GoModule) versionOf(path string) string {
	if i := slices.IndexFunc(m.file.Require, func(r *modfile.Require) bool { return r.Mod.Path == path }); i >= 0 {
		return m.file.Require[i].Mod.Version
	}
	return ""
}

func (m *GoModule) replaces(path string) bool {
	return slices.ContainsFunc(m.file.Replace, func(r *modfile.Replace) bool { return r.Old.Path == path })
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

// HasOwnEngine reports whether the module gets the engine otherwise than from facet.
func (m *GoModule) HasOwnEngine() bool {
	dir, ok := m.unpackedEngine()
	return ok && dir == ""
}

// UseEngine has the module require the engine. Unless it already says where that
// is, it is in the project's [WorkDir].
func (m *GoModule) UseEngine(e Engine, projectDir string) error {
	engine, _, err := e.module()
	if err != nil || m.Path() == EngineModule {
		return err
	}
	m.raiseGo(engine.file.Go)
	if _, ok := m.unpackedEngine(); !ok {
		if err := m.useFolder(EngineModule, filepath.Join(projectDir, WorkDir, engineDir)); err != nil {
			return err
		}
	}
	if !m.Requires(EngineModule) {
		m.file.AddNewRequire(EngineModule, unpublished, false)
	}
	return nil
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
