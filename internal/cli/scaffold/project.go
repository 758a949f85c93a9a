package scaffold

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"golang.org/x/mod/module"

	"github.com/facet-engine/facet/internal/cli/build"
	"github.com/facet-engine/facet/project"
)

// NewProject makes a project in dir, which is named after it and need not be
// empty. The path of its Go module may be left out.
func NewProject(dir, modulePath string, engine build.Engine) (Result, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return Result{}, err
	}
	unlock, err := lockNew(dir)
	if err != nil {
		return Result{}, err
	}
	defer unlock()
	name := filepath.Base(dir)
	switch hasModule := exists(filepath.Join(dir, "go.mod")); {
	case exists(filepath.Join(dir, "project.json")):
		return Result{}, fmt.Errorf("%s: %w; that folder is a project already, so choose another", filepath.Join(dir, "project.json"), fs.ErrExist)
	case modulePath == "":
	case hasModule:
		return Result{}, fmt.Errorf("%s has a go.mod, which names its module; leave out --module", dir)
	case module.CheckImportPath(modulePath) != nil || modulePath == build.EngineModule:
		return Result{}, badName("%q cannot be the path of the Go module; write one such as github.com/you/game", modulePath)
	}
	return apply(dir, func(c *change) error {
		files := [][2]string{
			{"project.json", "project.json"},
			{"Levels/main/main.prefab", "level.prefab"},
			{levelTestFile, "level_test.go"},
			{"Registry/game.setreg", "settings.setreg"},
		}
		for _, optional := range [][2]string{{".gitignore", "gitignore"}, {"README.md", "readme.md"}} {
			if checkFree(filepath.Join(dir, optional[0])) == nil {
				files = append(files, optional)
			}
		}
		if err := c.render(dir, name, files...); err != nil {
			return err
		}
		m, err := build.FindGoModule(dir)
		if err != nil {
			return err
		}
		if m == nil || m.Dir != dir {
			m = build.NewGoModule(dir, cmp.Or(modulePath, defaultModulePath(name)))
		}
		return c.useEngine(m, dir, engine)
	})
}

// useEngine saves the module with all that the engine needs, and unpacks that.
func (c *change) useEngine(m *build.GoModule, projectDir string, engine build.Engine) error {
	if err := m.UseEngine(engine, projectDir); err != nil {
		return err
	}
	mod, sum := m.Format()
	if err := c.write(filepath.Join(m.Dir, "go.mod"), mod); err != nil {
		return err
	}
	if err := c.write(filepath.Join(m.Dir, "go.sum"), sum); err != nil {
		return err
	}
	_, err := m.Unpack(engine)
	return err
}

// prepareForGo sees that the project is in a Go module in which new code and its
// tests compile. One that is so already is left as it is, since it may be tidy.
func (c *change) prepareForGo(ctx context.Context, p *project.Manifest, engine build.Engine) (*build.GoModule, error) {
	m, err := build.FindGoModule(p.Dir)
	switch {
	case err != nil:
		return nil, err
	case m == nil:
		m = build.NewGoModule(p.Dir, defaultModulePath(p.Name))
	case m.HasEngine():
		if _, err := m.Unpack(engine); err != nil {
			return nil, err
		}
		if _, err := (build.Toolchain{Dir: p.Dir}).Go(ctx, "list", "-deps", build.EngineModule+"/gemtest"); err == nil || ctx.Err() != nil {
			return m, err
		}
	}
	return m, c.useEngine(m, p.Dir, engine)
}

// Sync unpacks the engine that the go.mod of a project or a plain Go module
// names, which it adds there if need be. It returns the engine's folder, or ""
// if the project has no Go module or gets the engine in its own way. The caller
// holds the [Lock] of root.
func Sync(root string, engine build.Engine) (dir string, r Result, err error) {
	if _, err := project.Read(root); err != nil && (!errors.Is(err, project.NoProject) || !exists(filepath.Join(root, "go.mod"))) {
		return "", r, err
	}
	if root, err = filepath.Abs(root); err != nil {
		return "", r, err
	}
	m, err := build.FindGoModule(root)
	if m == nil {
		return "", r, err
	}
	r, err = apply(root, func(c *change) (err error) {
		if !m.HasEngine() {
			if err := c.useEngine(m, root, engine); err != nil {
				return err
			}
		}
		dir, err = m.Unpack(engine)
		return err
	})
	return dir, r, err
}
