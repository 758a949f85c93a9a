package scaffold

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/internal/cli/build"
	"github.com/facet-engine/facet/project"
)

// A Scaffolder adds to one project, which was opened under its [Lock].
type Scaffolder struct {
	Project *project.Project
	Engine  build.Engine
	// BuiltIn holds the component types that every project has.
	BuiltIn *entity.Registry
	// SkipLevel keeps a new component out of the level that the project starts with.
	SkipLevel bool
}

// A Language is what a Gem is written in.
type Language string

// The languages.
const (
	Go  Language = "go"
	C   Language = "c"
	Lua Language = "lua"
)

// names is the data of the templates of Gems and components.
type names struct {
	Gem, Package string
	Name         string // of the component
	Language     Language
	// The editor module imports the runtime's package.
	ImportPath, ImportName string
}

// NewGem makes a Gem under the project's Gems folder, and enables it. One in C or Lua
// comes with a component of the same name.
func (s Scaffolder) NewGem(ctx context.Context, name string, language Language) (Result, error) {
	if language != Go && language != C && language != Lua {
		return Result{}, fmt.Errorf("there is no template for a Gem in %q; give --lang go, c or lua", language)
	}
	if err := checkGemName(name); err != nil {
		return Result{}, err
	}
	for _, g := range s.Project.Known {
		if strings.EqualFold(g.Name, name) {
			return Result{}, badName("there is a Gem named %s already, in %s; choose another name", g.Name, s.whereIs(g))
		}
	}
	dir := filepath.Join(s.Project.Dir, "Gems", name)
	if err := checkFree(dir); err != nil {
		return Result{}, err
	}
	n := names{Gem: name, Package: strings.ToLower(name), Name: capitalized(name), Language: language}
	before, _ := s.Project.Resolve()
	return apply(s.Project.Dir, func(c *change) (err error) {
		if language == C {
			err = s.newCGem(c, dir, n)
		} else if language == Lua {
			err = s.newLuaGem(c, dir, n)
		} else if _, err = c.prepareForGo(ctx, s.Project.Manifest, s.Engine); err == nil {
			err = c.render(dir, n, [2]string{"gem.json", "gem.json"}, [2]string{"gem.go", "gem.go"}, [2]string{"gem_test.go", "gem_test.go"})
		}
		if err == nil && language == Go {
			err = s.addToLevelTest(c, dir, n.Package+"gem")
		}
		if err == nil && s.Project.SharedWithO3DE() {
			err = c.render(dir, n, [2]string{"CMakeLists.txt", "cmake"})
		}
		if err != nil {
			return err
		}
		if err := s.Project.AddGemDir(dir); err != nil {
			return err
		}
		if err := s.Project.Enable(name, false); err != nil {
			return err
		}
		if language == C {
			return s.saveGems(c, build.CImports...)
		}
		return s.changeGems(c, before)
	})
}

func (s Scaffolder) newCGem(c *change, dir string, n names) error {
	if err := s.checkUnused(n.Name); err != nil {
		return err
	}
	if err := c.render(dir, n, [2]string{"gem.json", "gem.json"}, [2]string{n.Package + ".c", "gem.c"}); err != nil {
		return err
	}
	return s.place(c, n.Name, n.Name)
}

// newLuaGem makes a Gem that has only assets. The project enables the Lua Gem too,
// as it cannot yet see the new one's dependency.
func (s Scaffolder) newLuaGem(c *change, dir string, n names) error {
	if err := c.render(dir, n, [2]string{"gem.json", "lua_gem.json"}); err != nil {
		return err
	}
	g := &project.Gem{Name: n.Gem, Dir: dir}
	if err := s.requireLua(c, g); err != nil {
		return err
	}
	if err := s.addScript(c, dir, n.Name); err != nil {
		return err
	}
	return s.Project.Enable(luaGem, false)
}

func (c *change) save(m *project.Manifest) error {
	return c.edit(filepath.Join(m.Dir, "project.json"), m.Save)
}

func (s Scaffolder) whereIs(g *project.Gem) string {
	if g.BuiltIn {
		return "Facet itself"
	}
	return s.Project.ShortPath(g.Dir)
}
