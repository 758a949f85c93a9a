package build

import (
	"path/filepath"
	"strings"

	"github.com/facet-engine/facet/internal/cli/busgen"
)

// withBuses returns a Go module with the code that offers its buses, for a file that
// imports it under the given name.
func (m Module) withBuses(name string) Module {
	m.Buses = busgen.Generate(filepath.Join(m.gem.Dir, m.code.Go), name, EngineModule)
	return m
}

// generateBuses writes the func that offers a linked module's buses, if it has any,
// and returns the import path of its package.
//
// To name a bus is to compile its generic code, which each launcher's main would do
// again after every edit. So an overlay adds the func to the module's own package,
// where that is the project's. Go allows none in its cache, and may know another
// module's folder by another path, so there it gets a package of its own.
func (b *Builder) generateBuses(m Module) (string, error) {
	if m.gem == nil || m.gem.BuiltIn { // the engine's own modules list theirs
		return "", nil
	}
	dir := b.path("src", "buses", "of-"+fileName(m.Name))
	file := filepath.Join(dir, "buses.go")
	if inside := b.folderInProject(m); inside != "" {
		if m = m.withBuses(""); m.Buses.With == "" {
			return "", nil
		}
		b.overlay.Replace[filepath.Join(inside, "buses.generated-by-facet.go")] = file
		return m.Package, generate(file, "buses", m)
	}
	if m = m.withBuses("facetmodule"); m.Buses.With == "" {
		return "", nil
	}
	if err := generate(file, "buses", m); err != nil {
		return "", err
	}
	return ImportPath(dir)
}

// folderInProject returns the folder of a module's package as the go command spells
// it, or "" if that is not in the project's Go module.
func (b *Builder) folderInProject(m Module) string {
	project, _ := FindGoModule(b.Toolchain.Dir) // the build has read it
	if project == nil || !within(project.Path(), m.Package) {
		return ""
	}
	dir := filepath.Join(project.Dir, strings.TrimPrefix(m.Package, project.Path()))
	if nearest, _ := FindGoModule(dir); nearest == nil || nearest.Dir != project.Dir || !SameFile(dir, filepath.Join(m.gem.Dir, m.code.Go)) {
		return ""
	}
	return dir
}
