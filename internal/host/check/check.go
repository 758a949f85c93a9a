// Package check finds the problems of a project's prefabs and system components,
// and turns a project's problems into a report. It writes nothing, and runs no
// component but to upgrade or export it.
package check

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/internal/format/prefabdoc"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/problem"
)

// The problems that only a check reports.
const (
	UncheckedTypes       problem.Code = "unjudged_types" // as released, since codes never change
	MissingLevel         problem.Code = "missing_level"
	HiddenLevels         problem.Code = "hidden_levels"
	MisplacedType        problem.Code = "misplaced_type"
	UndeclaredDependency problem.Code = "undeclared_dependency"
)

// Prefabs checks each of the named prefabs of fsys. Foreign says that the project
// may use types that exist only in C++, so that an unknown type is no mistake
// unless it looks like a typo of a known one. More is as for [prefab.Library.Check].
func Prefabs(fsys fs.FS, names []string, types *entity.Registry, foreign bool, more ...func(fs.FS, entity.Component) error) problem.List {
	library := prefab.NewLibrary(fsys, types, prefab.Options{})
	found := make([]problem.List, len(names))
	var known sync.Map // a source has its problems again in each file that places it, so they are shared
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, name := range names {
		group.Go(func() error {
			found[i] = library.Check(prefab.Ref(name), more...)
			for j, p := range found[i] {
				first, _ := known.LoadOrStore(p.Error(), p)
				found[i][j] = first.(*problem.Problem)
			}
			return nil
		})
	}
	_ = group.Wait() // no job fails

	var problems problem.List
	unchecked := map[string]bool{}
	for _, p := range slices.Concat(found...) {
		unknown, ok := errors.AsType[*prefabdoc.UnknownTypeError](p)
		switch {
		case ok && foreign && !likelyTypo(unknown):
			unchecked[unknown.Name] = true
			continue
		case ok:
			p.Message = unknown.Error() // without the entity, so that repeats are grouped
			if unknown.Nearest == "" {
				p.Cure = "enable the Gem that defines it and list it in that module's Components, or remove the component"
			}
		}
		problems = append(problems, p)
	}
	if len(unchecked) > 0 {
		problems = append(problems, &problem.Problem{
			Code: UncheckedTypes, Severity: problem.Note,
			Message: "the properties and services of types with no Go implementation were not checked: " + strings.Join(slices.Sorted(maps.Keys(unchecked)), ", "),
		})
	}
	return problems
}

// likelyTypo tells a misspelt name from a C++ type's that is merely close, as
// EditorBlockComponent is to EditorLockComponent. A typo seldom changes the
// first letter of the word that matters.
func likelyTypo(unknown *prefabdoc.UnknownTypeError) bool {
	name, near := strings.ToLower(unknown.Name), strings.ToLower(unknown.Nearest)
	if strings.HasPrefix(name, "editor") && strings.HasPrefix(near, "editor") {
		name, near = name[len("editor"):], near[len("editor"):]
	}
	return name != "" && near != "" && name[0] == near[0]
}

// Worsened describes the problems that an edit gave a prefab, or returns "". It
// leaves out those that only a project's own types could confirm.
func Worsened(before, after *prefabdoc.Prefab) string {
	old, now := storedProblems(before), storedProblems(after)
	// Messages name entities, so a rename alone makes old problems look new.
	counts := map[problem.Code]int{}
	for _, p := range old {
		counts[p.Code]--
	}
	for _, p := range now {
		counts[p.Code]++
	}
	now = slices.DeleteFunc(now, func(p *problem.Problem) bool { return counts[p.Code] <= 0 })
	return NewReport(now, 1, NewReport(old, 1, nil)).Findings()
}

func storedProblems(p *prefabdoc.Prefab) problem.List {
	problems := slices.Clone(p.Problems)
	for _, e := range p.Entities {
		for _, c := range e.Components {
			if c.Type != nil && !c.Bookkeeping {
				_, found := p.Decode(e, c, func(*prefabdoc.Entity) entity.ID { return 0 })
				problems = append(problems, found...)
			}
		}
	}
	return problems
}

// Systems checks the services of the system components that one application
// runs, without running them. The application's name, such as "the server",
// goes in the message.
func Systems(application string, systems []entity.Type, types *entity.Registry, at problem.Position) problem.List {
	// Stand-ins with no code go through the very steps that a start takes.
	standIns := map[entity.Type]entity.Type{}
	var components []entity.Component
	for _, t := range systems {
		if standIns[t] == nil {
			standIns[t] = entity.DefineDynamic(reflect.ValueOf(struct{}{}), t.Descriptor(), entity.Behavior{})
			components = append(components, standIns[t].New())
		}
	}
	world := entity.NewWorld(entity.Options{Registry: types})
	defer world.Close()
	err := world.StartSystems(components...)
	if err == nil {
		return nil
	}
	p := prefabdoc.CompositionProblem(at, err)
	p.Message = fmt.Sprintf("in %s, %s", application, p.Message)
	return problem.List{p}
}
