package workspace

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/internal/cli/build"
	"github.com/facet-engine/facet/internal/host/plan"
	"github.com/facet-engine/facet/project"
)

// The hidden commands by which the facet executable stands in for the launchers
// of a project that has no code, so that such a project needs no Go.
const (
	LauncherCommand = "internal-launcher"
	ToolsCommand    = "internal-tools"
)

// A program is a launcher, ready to start.
type program struct {
	command []string
	modules []plan.Module
	built   *build.Launcher // nil for the facet executable
}

// A role is what a launcher is for.
type role struct {
	name    string
	kind    gem.Kind
	entry   string // the package whose Main it calls
	command string // of the facet executable that can stand in for it
	// extra holds modules that are linked besides the project's.
	extra []build.Module
}

var toolsRole = role{name: "tools", kind: gem.Editor, entry: "launch/tools", command: ToolsCommand}

func gameRole(kind gem.Kind) role {
	return role{name: kind.String(), kind: kind, entry: "launch", command: LauncherCommand}
}

// hasCode reports whether the project has modules besides the engine's own.
func (w *Workspace) hasCode() bool {
	return w.needsGo() || slices.ContainsFunc(w.Gems, func(g *project.Gem) bool { return g.Modules != project.Modules{} })
}

// needsGo reports whether the project has code beyond what is in the facet executable,
// which has the Lua Gem.
func (w *Workspace) needsGo() bool {
	return w.Project.Main != "" || w.Project.ServerMain != "" || slices.ContainsFunc(w.Gems, func(g *project.Gem) bool {
		return g.Modules != project.Modules{} && (!g.BuiltIn || g.Name != "Lua")
	})
}

// programs builds a launcher for each role.
func (w *Workspace) programs(ctx context.Context, monolithic bool, roles ...role) ([]program, error) {
	if !w.needsGo() {
		return w.standIns(roles)
	}
	targets := make([]build.Target, len(roles))
	for i, r := range roles {
		var err error
		if targets[i], err = w.target(r); err != nil {
			return nil, err
		}
		targets[i].Postponed = w.draft && r.name == toolsRole.name
	}
	builder := build.Builder{Toolchain: build.Toolchain{Dir: w.Project.Dir}, Engine: w.Engine, Progress: w.Log}
	if w.draft {
		builder.Like = w.running.program.built
		builder.Toolchain.Env = []string{"GOGC=off", "GOMEMLIMIT=1GiB"} // few packages are compiled, so memory can be spent on speed
	}
	// A breakpoint cannot be set in a plugin before it is loaded.
	builder.Monolithic, builder.Debug = monolithic || w.debug, w.debug
	launchers, err := builder.Build(ctx, targets...)
	if err != nil {
		return nil, err
	}
	programs := make([]program, len(roles))
	for i, l := range launchers {
		programs[i] = program{command: []string{l.Executable}, modules: l.Modules, built: &l}
	}
	return programs, nil
}

func (w *Workspace) target(r role) (build.Target, error) {
	modules, err := build.Modules(w.Gems, r.kind)
	t := build.Target{Name: r.name, Modules: append(modules, r.extra...), Entry: build.EngineModule + "/" + r.entry}
	// A client's main may open a window, which a server must not even link.
	if main := (map[gem.Kind]string{gem.Client: w.Project.Main, gem.Server: w.Project.ServerMain})[r.kind]; main != "" {
		t.Main = filepath.Join(w.Project.Dir, main)
	}
	return t, err
}

// EngineImports returns the engine's packages that the launchers of a project with
// these Gems import, for any command.
func EngineImports(gems []*project.Gem) []string {
	imports := []string{build.EngineModule + "/" + toolsRole.entry}
	modules := []build.Module{editorModule, viewerModule, build.BuiltIn, build.BuiltInEditor}
	for _, g := range gems {
		alone := *g
		alone.Chain = nil                                         // or a client would seem to have no use for it
		for _, kind := range []gem.Kind{gem.Editor, gem.Client} { // the editor has the server's modules
			own, _ := build.Modules([]*project.Gem{&alone}, kind) // the build reports a failure
			modules = append(modules, slices.DeleteFunc(own, func(m build.Module) bool { return m.Package != "" && !m.Linked })...)
		}
	}
	imports = append(imports, build.Target{Modules: modules, Entry: build.EngineModule + "/" + editorRole.entry}.Imports()...)
	return slices.Compact(slices.Sorted(slices.Values(imports)))
}

// standIns returns the facet executable in each role.
func (w *Workspace) standIns(roles []role) ([]program, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	programs := make([]program, len(roles))
	for i, r := range roles {
		t, err := w.target(r)
		if err != nil {
			return nil, err
		}
		programs[i] = program{command: []string{self, r.command}}
		for _, m := range t.Modules {
			programs[i].modules = append(programs[i].modules, m.Module)
		}
	}
	return programs, nil
}
