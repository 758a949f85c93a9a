package scaffold

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/facet-engine/facet/internal/format/assets"
	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/project"
)

// The Gem that runs scripts, and its component.
const (
	luaGem       = "Lua"
	luaComponent = "LuaScript"
)

// NewScript adds a component in Lua to the assets of a Gem in any language, which
// comes to depend on the Lua Gem. It also goes on a new entity in the level.
func (s Scaffolder) NewScript(ctx context.Context, gemName, name string) (Result, error) {
	if err := checkComponentName(name); err != nil {
		return Result{}, err
	}
	g, err := s.findOwnGem(gemName)
	if err != nil {
		return Result{}, err
	}
	unlock, err := lockShared(ctx, s.Project.Dir, g.Dir)
	if err != nil {
		return Result{}, err
	}
	defer unlock()
	before, _ := s.Project.Resolve()
	s.SkipLevel = s.SkipLevel || !slices.ContainsFunc(before, func(active *project.Gem) bool { return active.Dir == g.Dir })
	return apply(s.Project.Dir, func(c *change) error {
		if err := s.requireLua(c, g); err != nil {
			return err
		}
		if err := s.addScript(c, g.Dir, name); err != nil {
			return err
		}
		return s.changeGems(c, before)
	})
}

// requireLua has a Gem depend on the Lua Gem, where O3DE does not look if it shares the project.
func (s Scaffolder) requireLua(c *change, g *project.Gem) error {
	if slices.ContainsFunc(g.Requires, func(r project.Requirement) bool { return r.Name == luaGem }) {
		return nil
	}
	at := jsondoc.Pointer{"dependencies"}
	if s.Project.SharedWithO3DE() {
		at = jsondoc.Pointer{"facet", "dependencies"}
	}
	for _, known := range s.Project.Known { // so that the project resolves as it will from the file
		if known.Dir == g.Dir {
			known.Requires = append(known.Requires, project.Requirement{Name: luaGem})
		}
	}
	return c.editJSON(filepath.Join(g.Dir, "gem.json"), func(root *jsondoc.Node) error {
		if list := root.Find(at); list.Kind() == jsondoc.Array {
			list.Append(jsondoc.NewString(luaGem))
			return nil
		}
		return root.Put(at, jsondoc.NewArray(jsondoc.NewString(luaGem)))
	})
}

// addScript writes a script in a Gem's folder, and places it.
func (s Scaffolder) addScript(c *change, gemDir, name string) error {
	script := "Scripts/" + name + ".lua"
	gems, _ := s.Project.Resolve() // what is wrong with them is for run and check to report
	registry, _ := assets.Settings(s.Project, gems, assets.Target{}, nil)
	if files, _ := assets.ForProject(s.Project, gems, registry); files.Locate(script) != "" {
		return badName("%s is the project's %s already; choose another name", s.Project.ShortPath(files.Locate(script)), script)
	}
	if err := c.render(gemDir, names{Name: name}, [2]string{"Assets/" + script, "script.lua"}); err != nil {
		return err
	}
	return s.place(c, name, luaComponent, [2]string{"Script", script})
}
