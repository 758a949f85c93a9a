package build

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"golang.org/x/mod/modfile"

	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/internal/cli/busgen"
	"github.com/facet-engine/facet/internal/host/plan"
	"github.com/facet-engine/facet/problem"
	"github.com/facet-engine/facet/project"
)

// EngineModule is the path of Facet's Go module.
const EngineModule = "github.com/facet-engine/facet"

// A Module is one module of a Gem, and where its code is.
type Module struct {
	plan.Module
	// Package is the import path of a module written in Go.
	Package string
	// Linked is true for one that is always part of the launcher.
	Linked bool
	// Buses is set while a launcher or a plugin is written.
	Buses busgen.Code
	// BusPackage is the import path of that code, if the module is linked and has any.
	BusPackage string

	gem  *project.Gem
	code *project.Module
}

// The modules that come before any Gem's.
var (
	BuiltIn = Module{
		Module:  plan.Module{Name: "Facet", Gem: "Facet"},
		Package: EngineModule + "/gems/builtin", Linked: true,
	}
	BuiltInEditor = Module{
		Module:  plan.Module{Name: "Facet.Editor", Gem: "Facet", Editor: true, Needs: []string{"Facet"}},
		Package: EngineModule + "/gems/builtin/editor", Linked: true,
	}
)

// Modules returns the modules that an application of the given kind loads,
// dependencies first. The Gems are a resolved set.
func Modules(gems []*project.Gem, kind gem.Kind) ([]Module, error) {
	modules := []Module{BuiltIn}
	if kind == gem.Editor {
		modules = append(modules, BuiltInEditor)
	}
	// offers holds what depending on a Gem means. One with no code passes on its own needs.
	offers := map[string][]Module{}
	for _, g := range gems {
		if kind == gem.Client && onlyForServers(g, gems) {
			continue
		}
		var needs []Module
		for _, name := range g.Dependencies {
			for _, offered := range offers[name] {
				if !slices.ContainsFunc(needs, func(m Module) bool { return m.Name == offered.Name }) {
					needs = append(needs, offered)
				}
			}
		}
		for _, m := range variants(g, kind) {
			if err := m.locate(); err != nil {
				return nil, err
			}
			for _, needed := range needs {
				if m.Editor || !needed.Editor {
					m.Needs = append(m.Needs, needed.Name)
				}
			}
			modules, needs = append(modules, m), append(needs, m)
		}
		offers[g.Name] = needs
	}
	return modules, nil
}

// onlyForServers reports whether a Gem is there only because built-in Gems with no
// code for a client depend on it. The Directory Gem thus keeps NATS out of a player's download.
func onlyForServers(g *project.Gem, gems []*project.Gem) bool {
	listed := len(g.Chain) <= 2 // the project's name and its own
	return g.BuiltIn && !listed && !slices.ContainsFunc(gems, func(other *project.Gem) bool {
		serverSide := other.BuiltIn && other.Modules.Runtime == nil && other.Modules.Client == nil
		return !serverSide && slices.Contains(other.Dependencies, g.Name)
	})
}

func variants(g *project.Gem, kind gem.Kind) (modules []Module) {
	for _, v := range []struct {
		code   *project.Module
		suffix string
		wanted bool
	}{
		{g.Modules.Runtime, "", true},
		{g.Modules.Client, ".Client", kind == gem.Client},
		{g.Modules.Server, ".Server", kind != gem.Client},
		{g.Modules.Editor, ".Editor", kind == gem.Editor},
	} {
		if v.code != nil && v.wanted {
			m := plan.Module{Name: g.Name + v.suffix, Gem: g.Name, Editor: v.code == g.Modules.Editor}
			modules = append(modules, Module{Module: m, gem: g, code: v.code})
		}
	}
	return modules
}

// locate works out the import path of a module written in Go.
func (m *Module) locate() (err error) {
	switch {
	case m.code.Go == "":
		return nil
	case m.gem.BuiltIn:
		// As plugins, their large libraries would be compiled a second time.
		m.Package, m.Linked = path.Join(EngineModule, "gems", m.gem.Dir, m.code.Go), true
		return nil
	}
	if m.Package, err = ImportPath(filepath.Join(m.gem.Dir, m.code.Go)); err != nil {
		return m.problem(err, fmt.Sprintf("module %s: %v", m.Name, err), `correct its "go" folder, or run "go mod init" and "facet sync" in the project`)
	}
	return nil
}

// Failed is the code of a module that cannot be built.
const Failed problem.Code = "build_failed"

func (m *Module) problem(cause error, message, cure string) *problem.Problem {
	p := &problem.Problem{Code: Failed, Message: message, Cure: cure, Err: cause}
	if m.code != nil {
		p.Position = m.code.Position
	}
	return p
}

// ImportPath returns the import path of the Go package in dir.
func ImportPath(dir string) (string, error) {
	if _, err := os.Stat(dir); err != nil {
		return "", err
	}
	inside := ""
	for root := dir; ; root = filepath.Dir(root) {
		text, err := os.ReadFile(filepath.Join(root, "go.mod"))
		switch {
		case err == nil:
			return path.Join(modfile.ModulePath(text), inside), nil
		case !errors.Is(err, fs.ErrNotExist):
			return "", err
		case filepath.Base(root) == "vendor" && isFile(filepath.Join(root, "modules.txt")):
			return inside, nil
		case root == filepath.Dir(root):
			return "", fmt.Errorf("%s is in no Go module", dir)
		}
		inside = path.Join(filepath.Base(root), inside)
	}
}
