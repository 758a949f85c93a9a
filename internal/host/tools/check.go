package tools

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/internal/host/check"
	"github.com/facet-engine/facet/problem"
)

// Check finds the problems of prefabs and of the modules' system components.
type Check struct {
	// Prefabs and Foreign are as for [check.Prefabs].
	Prefabs []string
	Foreign bool
	// Result is the file that gets a [problem.List] as JSON. Standard output
	// would not do, as a Gem's code may print.
	Result string
}

func (c *Check) run(a *app.App) error {
	types := a.World().Registry()
	var more []func(fs.FS, entity.Component) error
	for _, m := range a.Modules().Modules() {
		if m.Module.CheckComponent != nil {
			more = append(more, m.Module.CheckComponent)
		}
	}
	problems := slices.Concat(
		checkListings(a.Modules().Modules(), types),
		checkSystems(a.Modules().Modules(), types),
		check.Prefabs(gem.HostOf(a.World()).Assets, c.Prefabs, types, c.Foreign, more...))
	for _, m := range a.Modules().Modules() {
		if m.Module.Check != nil {
			problems = append(problems, m.Module.Check(gem.HostOf(a.World()))...)
		}
	}
	for _, p := range problems {
		p.Err = nil // its text is in the message
	}
	return writeResult(c.Result, problems)
}

// checkListings finds types that their module lists where they will not run.
func checkListings(modules []gem.Info, types *entity.Registry) (problems problem.List) {
	atRunTime, started := map[entity.Type]bool{}, map[entity.Type]bool{}
	for _, m := range modules {
		for _, t := range m.Module.Components {
			atRunTime[t] = atRunTime[t] || !m.Source.Editor
		}
		for _, t := range m.Systems {
			started[t] = true
		}
	}
	for _, t := range types.Types() {
		p := &problem.Problem{Position: problem.Position{File: "project.json"}, Code: check.MisplacedType, Severity: problem.Warning}
		name := fmt.Sprintf("%s (Gem %s)", t.Name(), types.Gem(t))
		runs, listed := atRunTime[t]
		switch d := t.Descriptor(); {
		case d.Kind == entity.Standard && listed && !runs:
			p.Message, p.Cure = name+" is a standard component that only an editor module lists, so a run skips it", "list it in a runtime module, or set Kind: entity.Editor"
		case (d.Kind == entity.System || d.Kind == entity.WorldSystem) && !started[t] && len(d.Tags) == 0:
			p.Severity = problem.Note // code may start it by hand
			p.Message, p.Cure = name+" is a system component that no module starts", "list it in SystemComponents"
		default:
			continue
		}
		problems = append(problems, p)
	}
	return problems
}

// checkSystems checks the system components of each kind of application.
func checkSystems(modules []gem.Info, types *entity.Registry) problem.List {
	var client, server, editor []entity.Type
	for _, m := range modules {
		switch s := m.Source; {
		case s.Manual:
		case s.Editor:
			editor = append(editor, m.Systems...)
		case s.Name == s.Gem+".Server":
			server = append(server, m.Systems...)
		default:
			client = append(client, m.Systems...)
		}
	}
	at := problem.Position{File: "project.json"}
	problems := check.Systems("the client", client, types, at)
	blameElsewhere(problems, server, "only in the server")
	if len(server) > 0 {
		problems = append(problems, check.Systems("the server", slices.Concat(client, server), types, at)...)
	}
	blameElsewhere(problems, editor, "only in the editor")
	editing := check.Systems("the editor", editor, types, at)
	blameElsewhere(editing, slices.Concat(client, server), "only in the running game")
	return append(problems, editing...)
}

// blameElsewhere corrects the advice to add a system component that the project
// has, among those of another application.
func blameElsewhere(problems problem.List, others []entity.Type, where string) {
	for _, p := range problems {
		unmet, ok := errors.AsType[*entity.ServiceError](p)
		if !ok || !errors.Is(unmet, entity.ErrMissingService) {
			continue
		}
		if i := slices.IndexFunc(others, unmet.Service.ProvidedBy); i >= 0 {
			p.Cure = fmt.Sprintf("its provider, %s, exists %s, so start one beside %s, or drop the requirement", others[i].Name(), where, unmet.Types[0].Name())
		}
	}
}
