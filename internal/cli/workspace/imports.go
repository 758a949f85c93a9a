package workspace

import (
	"fmt"
	gobuild "go/build"
	"path/filepath"
	"slices"

	"github.com/facet-engine/facet/internal/cli/build"
	"github.com/facet-engine/facet/internal/host/check"
	"github.com/facet-engine/facet/problem"
	"github.com/facet-engine/facet/project"
)

// A goModule is a module of a Gem that is written in Go.
type goModule struct {
	gem       *project.Gem
	position  problem.Position
	dir, path string
}

func goModulesOf(gems []*project.Gem) (modules []goModule) {
	for _, g := range gems {
		for _, m := range g.Modules.All() {
			if m.Go == "" || g.BuiltIn {
				continue
			}
			dir := filepath.Join(g.Dir, m.Go)
			if path, err := build.ImportPath(dir); err == nil { // the build reports a failure
				modules = append(modules, goModule{g, m.Position, dir, path})
			}
		}
	}
	return modules
}

// checkImports finds each Gem whose code imports a Gem that it does not depend
// on. That compiles, but the other may load later or not at all.
func (w *Workspace) checkImports() (problems problem.List) {
	owners := map[string]string{}
	for _, m := range goModulesOf(w.Project.Known) {
		owners[m.path] = m.gem.Name
	}
	reaches := map[string][]string{}
	for _, g := range w.Gems { // dependencies first
		names := []string{g.Name}
		for _, r := range g.Requires {
			names = append(append(names, r.Name), reaches[r.Name]...)
		}
		reaches[g.Name] = slices.Compact(slices.Sorted(slices.Values(names)))
	}
	for _, m := range goModulesOf(w.Gems) {
		source, _ := gobuild.ImportDir(m.dir, 0) // the build reports a failure
		for _, path := range source.Imports {
			if other := owners[path]; other != "" && !slices.Contains(reaches[m.gem.Name], other) {
				problems = append(problems, &problem.Problem{
					Position: m.position, Code: check.UndeclaredDependency, Severity: problem.Warning,
					Message: fmt.Sprintf("the code of %s imports the Gem %s, which it does not depend on", m.gem.Name, other),
					Cure:    fmt.Sprintf(`add %q to its "dependencies"`, other),
				})
			}
		}
	}
	return problems
}
