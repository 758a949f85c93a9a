// Package workspace takes a project from its files to a process: it resolves
// the Gems, builds the launchers, and lays out the data that they run on.
package workspace

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"slices"

	"github.com/facet-engine/facet"
	"github.com/facet-engine/facet/internal/cli/build"
	"github.com/facet-engine/facet/problem"
	"github.com/facet-engine/facet/project"
)

// Options say where a project's Gems are, besides the places that it lists.
type Options struct {
	O3DE    string
	GemDirs []string
	// Engine, if set, takes the place of the embedded source of Facet.
	Engine build.Engine
	// SkipMissingGems goes on without the Gems that cannot be had, with a warning.
	SkipMissingGems bool
}

// Find opens the project in dir and finds the Gems that it could use.
func Find(ctx context.Context, dir string, o Options) (*project.Project, error) {
	manifest, err := project.Read(dir)
	if err != nil {
		return nil, err
	}
	published, err := moduleDirs(ctx, manifest, o.Engine)
	if err != nil {
		return nil, err
	}
	shipped, err := fs.Sub(facet.Source(), "gems")
	if err != nil {
		return nil, err
	}
	return project.Open(dir, project.Options{
		O3DE: o.O3DE, GemDirs: slices.Concat(o.GemDirs, published), UserDir: project.DefaultUserDir(),
		BuiltIn: shipped,
	})
}

// moduleDirs returns the folders of the Go modules that hold Gems, which it
// downloads if need be.
func moduleDirs(ctx context.Context, m *project.Manifest, engine build.Engine) ([]string, error) {
	if len(m.GemModules) == 0 {
		return nil, nil
	}
	if err := unpackEngine(m.Dir, engine); err != nil {
		return nil, err
	}
	modules, err := build.Toolchain{Dir: m.Dir}.GemModules(ctx, m.GemModules)
	if err != nil {
		return nil, fmt.Errorf("project.json: gem_modules: %w; add the module again with facet gem add, or take it off the list", err)
	}
	dirs := make([]string, len(modules))
	for i, module := range modules {
		dirs[i] = module.Dir
	}
	return dirs, nil
}

// A Workspace is a project whose Gems are resolved.
type Workspace struct {
	Project *project.Project
	Gems    []*project.Gem
	Engine  build.Engine
	// Log takes progress, warnings and the messages of the tools process.
	Log io.Writer

	debug   bool // the launchers are built for a debugger
	watched bool
	running Run // what a reload replaces; zero if there is none
	// draft is set where the running code differs only inside functions. Its exported
	// prefabs are copied, and the tools are not built.
	draft bool
}

// Open finds the project in dir and resolves its Gems.
func Open(ctx context.Context, dir string, o Options, log io.Writer) (*Workspace, error) {
	p, err := Find(ctx, dir, o)
	if err != nil {
		return nil, err
	}
	gems, problems := p.Resolve()
	for _, found := range problems {
		if o.SkipMissingGems && (found.Code == project.MissingGem || found.Code == project.GemVersion || found.Code == project.IncompatibleEngine) {
			found.Severity = max(found.Severity, problem.Warning)
		}
	}
	for _, g := range gems {
		if !g.BuiltIn && !build.IsWhole(g.Dir) {
			problems = append(problems, &problem.Problem{
				Position: problem.Position{File: p.ShortPath(g.Dir)}, Code: build.Failed, Severity: problem.Warning,
				Message: "go mod vendor copies no assets or settings, so the Gem " + g.Name + " lacks any that it has",
				Cure:    "run facet sync after it, on a machine that can download the Gem",
			})
		}
	}
	w := &Workspace{Project: p, Gems: gems, Engine: o.Engine, Log: log}
	return w, w.report(problems)
}

// report logs the problems that do not stop a run, and returns those that do.
func (w *Workspace) report(problems problem.List) error {
	for _, p := range problems {
		if p.Severity != problem.Error {
			fmt.Fprintf(w.Log, "%v: %v\n", p.Severity, p)
		}
	}
	return problems.Err()
}

// unpackEngine lets the go command work in a project that was just cloned.
func unpackEngine(dir string, engine build.Engine) error {
	module, err := build.FindGoModule(dir)
	if module != nil {
		_, err = module.Unpack(engine)
	}
	return err
}
