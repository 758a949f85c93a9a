package scaffold

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"path/filepath"

	"golang.org/x/mod/module"

	"github.com/facet-engine/facet/internal/cli/build"
	"github.com/facet-engine/facet/internal/cli/workspace"
)

// A Template is what a new project starts with.
type Template string

// The templates.
const (
	Empty Template = "empty"
	Game  Template = "game"
)

// NewProject makes a project in dir, which is named after it and need not be
// empty. The path of its Go module may be left out.
func NewProject(ctx context.Context, dir string, template Template, modulePath string, engine build.Engine) (Result, error) {
	if template != Empty && template != Game {
		return Result{}, badName("there is no template %q; give --template empty or --template game", template)
	}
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
		files := [][2]string{{"project.json", "project.json"}}
		if template == Empty {
			files = append(files, [2]string{"Levels/main/main.prefab", "level.prefab"}, [2]string{levelTestFile, "level_test.go"})
		}
		files = append(files, [2]string{"Registry/game.setreg", "settings.setreg"})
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
		if err := c.keepLaunchers(m, dir, engine, workspace.EngineImports(nil)); err != nil || template == Empty {
			return err
		}
		return c.addGame(ctx, m, engine)
	})
}
