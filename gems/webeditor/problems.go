package webeditor

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/editor"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/internal/web"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/problem"
)

const (
	// problemsInterval is how often the server looks whether a check is due.
	problemsInterval = 200 * time.Millisecond
	// maxProblems is how many the page lists.
	maxProblems = 500
)

// problems is the state of the problems panel.
type problems struct {
	level, project survey
	host           []byte        // the content of the host's file of problems
	shown          *web.Problems // as the pages have them
}

// A survey is a check that runs in the background once its subject has come to rest.
type survey struct {
	found   []finding
	changed time.Time // zero if found is up to date
	running bool
	took    time.Duration
	round   int // of which the results are wanted
}

// A finding is a problem, and the prefab whose check found it, if one did.
type finding struct {
	editor.Finding
	of      prefab.Ref
	excerpt *web.Excerpt
}

func (v *survey) invalidate() { v.changed = time.Now() }

func (v *survey) forget() {
	v.found = nil
	v.round++
	v.invalidate()
}

// run starts the check that prepare returns, if one is due. Waiting as long as the
// last took keeps the checks of a large level from taking all of a processor.
func (v *survey) run(ctx entity.Context, prepare func() func(context.Context) []finding, done func()) {
	if v.running || v.changed.IsZero() || time.Since(v.changed) < min(max(problemsInterval/2, v.took), 2*time.Second) {
		return
	}
	began, round, check := time.Now(), v.round, prepare()
	v.running, v.changed = true, time.Time{}
	ctx.Go(func(ctx context.Context) func() {
		found := check(ctx)
		addExcerpts(found)
		return func() {
			if v.running, v.took = false, time.Since(began); round == v.round {
				v.found = found
				done()
			}
		}
	})
}

// checkProblems starts the checks that are due, while a page is there to show them.
func (s *server) checkProblems(ctx entity.Context) {
	if len(s.tabs) == 0 || s.play != nil {
		return
	}
	if host, _ := os.ReadFile(s.settings.Problems); !bytes.Equal(host, s.problems.host) { // there may be none
		s.problems.host = host
		s.problems.level.invalidate()
	}
	s.problems.level.run(ctx, s.levelCheck, s.publishProblems)
	s.problems.project.run(ctx, s.projectCheck, s.publishProblems)
}

// levelCheck checks the document as it is now. The host's problems come with it,
// as they must not wait for a check of the whole project.
func (s *server) levelCheck() func(context.Context) []finding {
	var found []finding
	var hosts problem.List
	_ = json.Unmarshal(s.problems.host, &hosts) // there may be none
	for _, p := range hosts {
		found = append(found, finding{Finding: editor.Finding{Problem: p}})
	}
	checker, ref, stale := editor.NewChecker(app.Of(s.world)), s.unopened, s.disk.stale || s.doc == nil
	var data []byte
	if s.doc != nil {
		ref, data = s.doc.Ref(), s.doc.Bytes()
		found = append(found, troubles(s.doc)...)
	}
	return func(context.Context) []finding {
		if data != nil {
			for _, f := range checker.Check(ref, data) {
				found = append(found, finding{Finding: f, of: ref})
			}
		}
		if stale && ref != "" {
			for _, f := range checker.Check(ref, nil) {
				if f.Entity == "" && f.Severity == problem.Error { // what keeps the file from being loaded
					found = append(found, finding{Finding: f})
				}
			}
		}
		return found
	}
}

// troubles lists the components that are pending, which the game is sure to lack.
func troubles(d *editor.Document) (found []finding) {
	for _, e := range d.Entities() {
		if !e.Troubled {
			continue
		}
		for _, c := range d.Components(e.Key) {
			if described := describeComponent(c); c.Status == editor.Pending && len(described.Obstacles) > 0 {
				p := &problem.Problem{Severity: problem.Warning, Message: described.Name + " is pending, so the game will not have it", Cure: described.Obstacles[0].Text}
				found = append(found, finding{Finding: editor.Finding{Problem: p, Entity: e.Key, Component: c.Key}, of: d.Ref()})
			}
		}
	}
	return found
}

// projectCheck checks the files of all the prefabs.
func (s *server) projectCheck() func(context.Context) []finding {
	checker, host, folder := editor.NewChecker(app.Of(s.world)), s.host, s.settings.Folder
	return func(ctx context.Context) (found []finding) {
		for _, name := range editor.Assets(host, folder) {
			if ctx.Err() == nil && strings.EqualFold(path.Ext(name), ".prefab") {
				for _, f := range checker.Check(prefab.Ref(name), nil) {
					found = append(found, finding{Finding: f, of: prefab.Ref(name)})
				}
			}
		}
		return found
	}
}

// addExcerpts quotes the files of the problems that lead to no entity.
func addExcerpts(found []finding) {
	const around, width = 4, 240
	files, quoted := map[string][]string{}, 0
	for i, f := range found {
		at := f.Position
		if f.Entity != "" || at.Line == 0 || !filepath.IsAbs(at.File) || quoted >= maxProblems {
			continue
		}
		if _, read := files[at.File]; !read {
			data, _ := os.ReadFile(at.File) // without it, the problem only lacks its excerpt
			files[at.File] = strings.Split(string(data), "\n")
		}
		if lines := files[at.File]; at.Line <= len(lines) {
			excerpt := &web.Excerpt{First: max(at.Line-around, 1)}
			for _, line := range lines[excerpt.First-1 : min(at.Line+around, len(lines))] {
				excerpt.Lines = append(excerpt.Lines, strings.ToValidUTF8(strings.TrimSuffix(line[:min(len(line), width)], "\r"), ""))
			}
			found[i].excerpt = excerpt
			quoted++
		}
	}
}

func (s *server) publishProblems() {
	now := s.describeProblems()
	if reflect.DeepEqual(now, s.problems.shown) {
		return
	}
	s.problems.shown = now
	for _, t := range s.tabs {
		t.Send(web.Update{Problems: now})
	}
}

// distinct lists each problem once, and counts the places that lack each type or
// prefab. The worst come first and, among equals, those of the open level. What is
// lacking comes last, as there may be enough of that to hide all else.
func (p *problems) distinct(open prefab.Ref) (found []finding, lacking map[string]int) {
	elsewhere := slices.DeleteFunc(slices.Clone(p.project.found), func(f finding) bool { return strings.EqualFold(string(f.of), string(open)) })
	seen, lacking := map[string]bool{}, map[string]int{}
	var last []finding
	for _, f := range slices.Concat(p.level.found, elsewhere) {
		repeat := seen[f.Error()] && (f.Position.Line > 0 || f.Entity == "")
		switch seen[f.Error()] = true; {
		case repeat:
		case f.Lacking == "":
			found = append(found, f)
		default:
			if lacking[f.Lacking]++; lacking[f.Lacking] == 1 {
				last = append(last, f)
			}
		}
	}
	found = append(found, last...)
	slices.SortStableFunc(found, func(a, b finding) int { return cmp.Compare(a.Severity, b.Severity) })
	return found, lacking
}

func (s *server) describeProblems() *web.Problems {
	var open prefab.Ref
	if s.doc != nil {
		open = s.doc.Ref()
	}
	found, lacking := s.problems.distinct(open)
	all := &web.Problems{Rows: []web.Problem{}}
	var keys []editor.Key
	for _, f := range found {
		if keys = append(keys, f.Entity); f.Severity == problem.Error {
			all.Errors++
		} else if f.Severity == problem.Warning {
			all.Warnings++
		}
	}
	all.More = max(len(found)-maxProblems, 0)
	var labels map[editor.Key]string
	if s.doc != nil {
		labels = s.doc.Labels(keys[:len(found)-all.More]...)
	}
	for _, f := range found[:len(found)-all.More] {
		row := web.Problem{
			Severity: f.Severity.String(), Text: f.Message, Cure: f.Cure, Where: s.shortPlace(f.Position),
			Line: f.Position.Line, Excerpt: f.excerpt, Entity: string(f.Entity), Component: f.Component,
		}
		if count := lacking[f.Lacking]; count > 1 {
			row.Text += fmt.Sprintf(" (%d places)", count)
		}
		switch {
		case f.Entity == "":
		case f.of != open:
			row.Level = string(f.of)
		case s.outline.isMissing(f.Entity):
			row.Where = missingName(s.outline.missing[f.Entity])
		default:
			row.Where = cmp.Or(labels[f.Entity], row.Where)
		}
		all.Rows = append(all.Rows, row)
	}
	return all
}

func (s *server) shortPlace(at problem.Position) string {
	if inside, err := filepath.Rel(s.settings.Folder, at.File); err == nil && filepath.IsLocal(inside) {
		at.File = filepath.ToSlash(inside)
	}
	if at.Line == 0 {
		return at.File
	}
	return fmt.Sprintf("%s:%d", at.File, at.Line)
}
