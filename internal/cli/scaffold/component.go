package scaffold

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/internal/cli/build"
	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/internal/nearest"
	"github.com/facet-engine/facet/project"
)

// NewComponent adds a component and its test to a Go Gem, and registers it.
// Unless it is a system component, it also goes on a new entity in the level.
//
// Of kind [entity.Editor] it is named with "Editor" in front, and exports the
// standard component of the plain name, which is made too if there is none.
func (s Scaffolder) NewComponent(ctx context.Context, gemName, name string, kind entity.Kind) (Result, error) {
	if err := checkComponentName(name); err != nil {
		return Result{}, err
	}
	g, err := s.findGoGem(gemName)
	if err != nil {
		return Result{}, err
	}
	unlock, err := lockShared(ctx, s.Project.Dir, g.Dir)
	if err != nil {
		return Result{}, err
	}
	defer unlock()
	runtime, err := readPackage(os.DirFS(g.Dir), g.Dir, g.Modules.Runtime.Go)
	if err != nil {
		return Result{}, err
	}
	n := names{Gem: g.Name, Package: runtime.name, Name: name}
	return apply(s.Project.Dir, func(c *change) error {
		if _, err := c.prepareForGo(ctx, s.Project.Manifest, s.Engine); err != nil {
			return err
		}
		switch kind {
		case entity.System:
			return s.addComponent(c, runtime, n, name, "system", "SystemComponents")
		case entity.Editor:
			err, name = s.addEditorComponent(c, g, runtime, n), "Editor"+name
		default:
			err = s.addComponent(c, runtime, n, name, "component", "Components")
		}
		if active, _ := s.Project.Resolve(); err != nil || !slices.ContainsFunc(active, func(a *project.Gem) bool { return a.Dir == g.Dir }) {
			return err
		}
		return s.place(c, name, name)
	})
}

func (s Scaffolder) findGoGem(name string) (*project.Gem, error) {
	g, err := s.findOwnGem(name)
	switch {
	case err != nil || g.Modules.Runtime != nil && g.Modules.Runtime.Go != "":
		return g, err
	case g.Modules.Runtime == nil:
		return nil, fmt.Errorf("%s has no runtime module in Go; for a script, add --lang lua", name)
	default:
		return nil, fmt.Errorf("%s has no runtime module in Go; in C, copy a FacetComponent and list it in the module class", name)
	}
}

func (s Scaffolder) findOwnGem(name string) (*project.Gem, error) {
	// Where there are several versions, the one in use is meant.
	active, _ := s.Project.Resolve()
	var known []string
	for _, g := range slices.Concat(active, s.Project.Known) {
		known = append(known, g.Name)
		switch {
		case g.Name != name:
		case g.BuiltIn || strings.Contains(filepath.Base(g.Dir), "@v"):
			return nil, fmt.Errorf("%s is not the project's own Gem, but from %s; add the component to a Gem made with facet gem new", name, s.whereIs(g))
		default:
			return g, nil
		}
	}
	if err := s.Project.Unreadable(name); err != nil {
		return nil, err
	}
	cure := "make it with facet gem new"
	if near := nearest.Name(name, known); near != "" {
		cure = "did you mean " + near + "?"
	}
	return nil, fmt.Errorf("the project has no Gem named %q; %s", name, cure)
}

// addComponent writes the type from a template, and adds it to a list of the module.
func (s Scaffolder) addComponent(c *change, to *goPackage, n names, typeName, template, list string) error {
	if err := s.checkUnused(typeName); err != nil {
		return err
	}
	for _, declared := range []string{typeName, typeName + "Type", "Test" + typeName + "Component"} {
		if file := to.declared[declared]; file != "" {
			return badName("%s declares %s already; choose another name", s.Project.ShortPath(file), declared)
		}
	}
	file := strings.ToLower(typeName)
	if err := c.render(to.dir, n, [2]string{file + ".go", template + ".go"}, [2]string{file + "_test.go", template + "_test.go"}); err != nil {
		return err
	}
	module, text, err := to.register(list, typeName+"Type")
	if err != nil {
		return err
	}
	return c.write(module, text)
}

func (s Scaffolder) addEditorComponent(c *change, g *project.Gem, runtime *goPackage, n names) (err error) {
	switch standard, defined := runtime.components[n.Name]; {
	case !defined:
		err = s.addComponent(c, runtime, n, n.Name, "component", "Components")
	case !standard || runtime.declared[n.Name+"Type"] == "":
		err = badName("%s is not a standard component with its type in %sType, so no editor component can export it; choose another name", n.Name, n.Name)
	}
	if err != nil {
		return err
	}
	if n.ImportPath, err = build.ImportPath(runtime.dir); err != nil {
		return err
	}
	n.ImportName = importName(runtime.name)

	folder := "editor"
	switch module := g.Modules.Editor; {
	case module == nil:
		if err := c.newEditorModule(g, folder, n); err != nil {
			return err
		}
		if err := s.addToLevelTest(c, filepath.Join(g.Dir, folder), runtime.name+"editor"); err != nil {
			return err
		}
	case module.Go == "":
		return fmt.Errorf("the editor module of %s is not written in Go; add the component to it by hand", g.Name)
	default:
		folder = module.Go
	}
	editor, err := readPackage(os.DirFS(g.Dir), g.Dir, folder)
	if err != nil {
		return err
	}
	n.Package = editor.name
	return s.addComponent(c, editor, n, "Editor"+n.Name, "editor", "Components")
}

func (c *change) newEditorModule(g *project.Gem, folder string, n names) error {
	if err := checkFree(filepath.Join(g.Dir, folder)); err != nil {
		return err
	}
	if err := c.render(g.Dir, n, [2]string{path.Join(folder, "gem.go"), "editor_gem.go"}); err != nil {
		return err
	}
	return c.editJSON(filepath.Join(g.Dir, "gem.json"), func(root *jsondoc.Node) error {
		return root.Put(jsondoc.Pointer{"facet", "modules", "editor"}, jsondoc.NewObject().Set("go", jsondoc.NewString(folder)))
	})
}

// checkUnused refuses the name of a component of the engine or of any Gem, since
// a prefab could not tell the two apart.
func (s Scaffolder) checkUnused(name string) error {
	for _, t := range s.BuiltIn.Types() {
		if strings.EqualFold(t.Name(), name) {
			return badName("Facet has a component named %s already; choose another name", t.Name())
		}
	}
	for _, g := range s.Project.Known {
		for _, other := range componentsOf(g) {
			if strings.EqualFold(other, name) {
				return badName("the Gem %s has a component named %s already; choose another name", g.Name, other)
			}
		}
	}
	return nil
}
