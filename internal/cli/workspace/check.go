package workspace

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/internal/format/assets"
	"github.com/facet-engine/facet/internal/format/prefabdoc"
	"github.com/facet-engine/facet/internal/host/check"
	"github.com/facet-engine/facet/internal/host/tools"
	"github.com/facet-engine/facet/problem"
	"github.com/facet-engine/facet/project"
)

// Check resolves the Gems of w.Project and returns all of the project's problems,
// with the number of its prefabs. Built-in holds the types of a project with no
// code, for which it starts no process and writes nothing.
//
// An error means that the project's own types could not be had. The problems
// are then those that can be found without them.
func (w *Workspace) Check(ctx context.Context, builtIn *entity.Registry) (problems problem.List, prefabs int, err error) {
	var unresolved problem.List
	w.Gems, unresolved = w.Project.Resolve()
	c, names, problems := w.checkSetup(unresolved)

	var found problem.List
	if w.hasCode() {
		found, err = w.checkInTools(ctx, c, names)
	}
	if !w.hasCode() || err != nil {
		found = check.Prefabs(c.files, names, builtIn, true)
	}
	if unresolved.Err() != nil && ctx.Err() == nil {
		err = nil // code cannot be expected to build without the Gems that it needs
	}
	problems = append(problems, found...)
	if slices.ContainsFunc(unresolved, isBrokenManifest) {
		problems = slices.DeleteFunc(problems, mayBeOfMissingGem)
	}
	for _, p := range problems {
		if filepath.IsAbs(p.Position.File) {
			p.Position.File = w.Project.ShortPath(p.Position.File)
		}
	}
	return problems, len(names), err
}

// checkSetup adds to the problems of resolving the Gems all others that need no
// component types, and lists the prefabs.
func (w *Workspace) checkSetup(unresolved problem.List) (c content, prefabs []string, problems problem.List) {
	c, prefabs, problems = w.checkContent()
	return c, prefabs, slices.Concat(unresolved, w.Project.CheckO3DE(), w.checkImports(), w.checkLevelFolders(), problems)
}

// isBrokenManifest reports whether a problem of resolving is a mistake in a file,
// rather than a requirement that is not met.
func isBrokenManifest(p *problem.Problem) bool {
	unmet := []problem.Code{project.MissingGem, project.GemVersion, project.GemConflict, project.GemCycle, project.UniqueService, project.IncompatibleEngine}
	return p.Severity == problem.Error && !slices.Contains(unmet, p.Code)
}

// mayBeOfMissingGem reports whether a problem is of something that a Gem could supply.
func mayBeOfMissingGem(p *problem.Problem) bool {
	return slices.Contains([]problem.Code{
		prefabdoc.UnknownType, prefabdoc.MissingSource, prefabdoc.MissingAsset, prefabdoc.MissingService, check.MissingLevel, check.UncheckedTypes,
	}, p.Code)
}

// checkContent checks the settings of each kind of application and the levels
// to start with, and lists the prefabs.
func (w *Workspace) checkContent() (c content, prefabs []string, problems problem.List) {
	for _, kind := range []assets.Kind{assets.Client, assets.Server, assets.Editor} {
		var found problem.List
		c.settings, found = assets.Settings(w.Project, w.Gems, assets.Target{Kind: kind}, nil)
		problems = append(problems, found...)
	}
	fsys, unusable := assets.ForProject(w.Project, w.Gems, c.settings)
	files, unlisted := fsys.Files()
	c.files, problems = fsys, slices.Concat(problems, unusable, unlisted)
	for _, f := range files {
		switch {
		case !assets.IsPrefab(f.Name):
		case f.Shadowed:
			prefabs = append(prefabs, cmp.Or(f.Path, f.Name))
		default:
			prefabs = append(prefabs, f.Name)
		}
	}
	return c, prefabs, append(problems, w.checkLevels(c)...)
}

func (w *Workspace) checkInTools(ctx context.Context, c content, prefabs []string) (problems problem.List, err error) {
	err = w.askTools(ctx, c, &problems, func(result string) tools.Request {
		return tools.Request{Check: &tools.Check{Prefabs: prefabs, Foreign: w.Project.Engine != nil, Result: result}}
	})
	return problems, err
}
