package workspace

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/facet-engine/facet/internal/format/assets"
	"github.com/facet-engine/facet/internal/host/check"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/problem"
)

// startLevel finds the level that was asked for, or else the project's own.
func (w *Workspace) startLevel(c content, asked string) (prefab.Ref, error) {
	if name := cmp.Or(asked, w.Project.Level); name != "" {
		return c.findLevel(name)
	}
	command := assets.FirstLevel(w.Project, w.Gems, c.settings, c.files)
	level, err := c.findLevel(command.Name)
	if err != nil {
		return "", missingLevel(command.Position, err)
	}
	return level, nil
}

// findLevel also takes a path on disk, as a shell completes it.
func (c content) findLevel(name string) (prefab.Ref, error) {
	level, err := prefab.FindLevel(c.files, name)
	if absolute, absErr := filepath.Abs(name); err != nil && absErr == nil {
		for _, dir := range c.files.Dirs() {
			if inside, relErr := filepath.Rel(dir, absolute); relErr == nil && filepath.IsLocal(inside) {
				if level, err := prefab.FindLevel(c.files, inside); err == nil {
					return level, nil
				}
			}
		}
	}
	return level, err
}

// checkLevels looks for the level that project.json names, and for the one that
// each launcher's settings name.
func (w *Workspace) checkLevels(c content) (problems problem.List) {
	named := []assets.LoadLevel{{Name: w.Project.Level, Position: problem.Position{File: "project.json"}}}
	for _, target := range assets.Launchers() {
		registry, _ := assets.Settings(w.Project, w.Gems, target, nil) // their problems are reported apart
		named = append(named, assets.FirstLevel(w.Project, w.Gems, registry, c.files))
	}
	seen := map[assets.LoadLevel]bool{}
	for _, level := range named {
		if seen[level] {
			continue
		}
		seen[level] = true
		if _, err := c.findLevel(level.Name); err != nil {
			problems = append(problems, missingLevel(level.Position, err))
		}
	}
	return problems
}

// checkLevelFolders finds a prefab straight in Levels. O3DE's editor takes a folder
// with a prefab for one level, and lists nothing below it.
func (w *Workspace) checkLevelFolders() (problems problem.List) {
	files := os.DirFS(w.Project.Dir)
	loose, _ := fs.Glob(files, "Levels/*.prefab") // the patterns are sound
	below, _ := fs.Glob(files, "Levels/*/*.prefab")
	if !w.Project.SharedWithO3DE() || len(below) == 0 {
		return nil
	}
	for _, name := range loose {
		problems = append(problems, &problem.Problem{
			Position: problem.Position{File: name}, Code: check.HiddenLevels, Severity: problem.Warning,
			Message: "a prefab straight in Levels hides the other levels from O3DE's editor",
			Cure:    "move it into the folder " + strings.TrimSuffix(name, ".prefab"),
		})
	}
	return problems
}

func missingLevel(at problem.Position, err error) *problem.Problem {
	p := &problem.Problem{Position: at, Code: check.MissingLevel, Message: err.Error(), Err: err}
	if cause, ok := errors.AsType[*problem.Problem](err); ok {
		p.Message, p.Cure = cause.Message, cause.Cure
	}
	return p
}
