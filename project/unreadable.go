package project

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/problem"
)

// An unreadable is a manifest that could not be read, for which Gems may be missing.
type unreadable struct {
	problems problem.List
	gem      string // the Gem that it seems to describe
	anyGem   bool   // it may describe or list others
}

var (
	gemNameMember = regexp.MustCompile(`"gem_name"\s*:\s*"([^"]+)"`)
	listsFolders  = regexp.MustCompile(`"external_subdirectories"[\s:\[]*"`)
)

// readPartly makes what it can of a gem.json that gave no name.
func readPartly(files fs.FS, dir string, err error) unreadable {
	u := unreadable{problems: withSeverity(problem.Warning, err), gem: filepath.Base(dir), anyGem: true}
	text, _ := jsondoc.ReadFile(files, gemFile, gemFile) // err says so, if this fails
	if name := gemNameMember.FindSubmatch(text); name != nil {
		u.gem, u.anyGem = string(name[1]), listsFolders.Match(text)
	}
	return u
}

// lose notes the error, if any, of reading a file that leads to Gems.
func (p *Project) lose(err error) {
	if err != nil {
		p.unreadable = append(p.unreadable, unreadable{problems: withSeverity(problem.Warning, err), anyGem: true})
	}
}

// Unreadable returns what is wrong with a gem.json that seems to be the named
// Gem's and could not be read, or nil.
func (p *Project) Unreadable(name string) error {
	for _, u := range p.unreadable {
		if u.gem == name {
			return withSeverity(problem.Error, u.problems)
		}
	}
	return nil
}

// reportUnmet says why each demand is not met. Where an unreadable manifest may be
// the cause, that manifest is the one error. Any other is only a warning.
func (r *resolution) reportUnmet(unmet []*demand) {
	var explained problem.List
	var unsure []string
	broken, blamed := r.project.unreadable, map[int]bool{}
	for _, d := range unmet {
		p := r.explain(d)
		own := slices.IndexFunc(broken, func(u unreadable) bool { return u.gem == d.Name })
		switch {
		case own >= 0:
			blamed[own] = true
		case p.Code == MissingGem && slices.ContainsFunc(broken, func(u unreadable) bool { return u.anyGem }):
			unsure = append(unsure, d.Name)
		default:
			explained = append(explained, p)
		}
	}
	for i, u := range broken {
		severity := problem.Warning
		if blamed[i] || u.anyGem && len(unsure) > 0 {
			severity = problem.Error
		}
		r.problems = append(r.problems, withSeverity(severity, u.problems)...)
	}
	if slices.Sort(unsure); len(unsure) > 0 {
		explained = append(explained, &problem.Problem{
			Position: problem.Position{File: projectFile}, Code: MissingGem, Severity: problem.Note,
			Message: fmt.Sprintf("a manifest that cannot be read may be the way to %s", strings.Join(slices.Compact(unsure), ", ")),
		})
	}
	r.problems = append(r.problems, explained...)
}
