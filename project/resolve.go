package project

import (
	"fmt"
	"slices"
	"strings"

	"github.com/facet-engine/facet/problem"
)

// Resolve returns the Gems that a running application gets: those that the
// project and its engine list, and all that they depend on. Each comes after its
// dependencies, and otherwise in the order listed. The Gems are copies of known ones.
//
// If the problems hold an error the set must not be run, but it still holds what
// can be reached. An optional Gem that cannot be had is left out with a note.
func (p *Project) Resolve() ([]*Gem, problem.List) {
	r := newResolution(p)
	r.problems = slices.Concat(p.warnings, p.discovery)
	if !p.needs.metBy(p.Engine) {
		r.problems = append(r.problems, &problem.Problem{
			Position: slices.Concat(p.needs.engines, p.needs.apis)[0].Position, Code: IncompatibleEngine, Severity: problem.Warning,
			Message: fmt.Sprintf("%s needs %s, but the engine is %s %s", p.Name, p.needs, p.Engine.Name, p.Engine.Version),
			Cure:    "name another engine with --o3de, or add this one to compatible_engines",
		})
	}
	roots := demandsOf(p.Name, p.Gems)
	if p.Engine != nil {
		roots = append(roots, demandsOf(p.Engine.Name, p.Engine.Gems)...)
	}
	unmet := r.meetRequired(roots)
	skipped := r.meetOptional(roots)

	r.reportUnmet(unmet)
	if r.solver.exhausted() {
		r.problems = append(r.problems, &problem.Problem{
			Position: problem.Position{File: projectFile}, Code: GemConflict,
			Message: fmt.Sprintf("choosing the Gems' versions took over the limit of %d steps", maxSteps),
			Cure:    "pin versions in gem_names, or list fewer versions of each Gem",
		})
	}
	for _, d := range skipped {
		note := r.explain(d)
		note.Code, note.Severity = OptionalGemSkipped, problem.Note
		note.Message = "an optional Gem is left out: " + note.Message
		r.problems = append(r.problems, note)
	}
	for _, d := range roots {
		if !r.skipped[d.Requirement] {
			r.place(d.Name, nil)
		}
	}
	r.checkUniqueServices()
	return r.ordered, r.problems
}

// A resolution is the work of one call of Resolve.
type resolution struct {
	project *Project
	known   map[string][]*Gem
	solver  solver

	// The latest set that worked.
	roots   []*demand
	chosen  map[string]*Gem
	demands map[string][]*demand // by the name asked for, nearest the roots first

	skipped  map[*Requirement]bool
	placed   map[string]bool // false while its dependencies are being placed
	ordered  []*Gem
	problems problem.List
}

func newResolution(p *Project) *resolution {
	r := &resolution{
		project: p, known: map[string][]*Gem{}, skipped: map[*Requirement]bool{}, placed: map[string]bool{},
		solver: solver{candidates: map[string][]*Gem{}, ignored: map[*Requirement]bool{}, fitting: map[*Requirement][]*Gem{}},
	}
	best := slices.Clone(p.Known)
	slices.SortStableFunc(best, func(a, b *Gem) int {
		switch {
		case a.BuiltIn == b.BuiltIn:
			return b.version.Compare(a.version)
		case a.BuiltIn:
			return 1
		default:
			return -1
		}
	})
	for _, g := range best {
		r.known[g.Name] = append(r.known[g.Name], g)
		if g.needs.metBy(p.Engine) {
			r.solver.candidates[g.Name] = append(r.solver.candidates[g.Name], g)
		}
	}
	return r
}

func demandsOf(origin string, list []Requirement) []*demand {
	demands := make([]*demand, len(list))
	for i := range list {
		demands[i] = &demand{Requirement: &list[i], origin: origin}
	}
	return demands
}

// attempt solves for roots, and keeps the result if there is one.
func (r *resolution) attempt(roots []*demand) *deadEnd {
	if end := r.solver.solve(roots); end != nil {
		return end
	}
	r.roots, r.chosen, r.demands = roots, r.solver.chosen, map[string][]*demand{}
	for _, d := range r.solver.queue {
		if !r.solver.ignored[d.Requirement] {
			r.demands[d.Name] = append(r.demands[d.Name], d)
		}
	}
	return nil
}

// meetRequired sets aside one demand after another until the rest can be met, so
// that all the faults are found at once. It returns those demands.
func (r *resolution) meetRequired(roots []*demand) (unmet []*demand) {
	roots = slices.DeleteFunc(slices.Clone(roots), func(d *demand) bool { return d.Optional })
	for {
		end := r.attempt(roots)
		if end == nil || r.solver.exhausted() {
			return unmet
		}
		r.solver.ignored[end.cause.Requirement] = true
		unmet = append(unmet, end.cause)
	}
}

// meetOptional adds each optional Gem that can be added, and returns the demand
// that stood in the way of each of the others.
func (r *resolution) meetOptional(roots []*demand) (obstacles []*demand) {
	tried := map[*Requirement]bool{}
	for !r.solver.exhausted() {
		waiting := slices.DeleteFunc(append(slices.Clone(roots), r.optionalDependencies()...), func(d *demand) bool {
			return !d.Optional || tried[d.Requirement]
		})
		if len(waiting) == 0 {
			break
		}
		for _, d := range waiting {
			tried[d.Requirement] = true
			if end := r.attempt(append(slices.Clip(r.roots), d)); end != nil && !r.solver.exhausted() {
				r.skipped[d.Requirement] = true
				obstacles = append(obstacles, end.cause)
			}
		}
	}
	return obstacles
}

// optionalDependencies returns those of the chosen Gems. They are solved as
// roots, so none blames the Gem that made it.
func (r *resolution) optionalDependencies() []*demand {
	var demands []*demand
	for _, g := range r.project.Known {
		for i := range g.Requires {
			if r.chosen[g.Name] == g && g.Requires[i].Optional {
				demands = append(demands, &demand{Requirement: &g.Requires[i], parent: r.demands[g.Name][0]})
			}
		}
	}
	return demands
}

// place adds a Gem to the order, after its dependencies. Path is the Gems that
// wait for it.
func (r *resolution) place(name string, path []string) {
	if _, seen := r.placed[name]; seen || r.chosen[name] == nil {
		return
	}
	g := *r.chosen[name]
	g.Chain = r.demands[name][0].chain()
	r.placed[name] = false
	path = append(path, name)
	for i, need := range g.Requires {
		if r.chosen[need.Name] == nil || r.skipped[&g.Requires[i]] || slices.Contains(g.Dependencies, need.Name) {
			continue
		}
		g.Dependencies = append(g.Dependencies, need.Name)
		if done, seen := r.placed[need.Name]; seen && !done {
			loop := strings.Join(path[slices.Index(path, need.Name):], " > ")
			r.problems = append(r.problems, &problem.Problem{
				Position: need.Position, Code: GemCycle,
				Message: fmt.Sprintf("Gems depend on each other in a cycle: %s > %s", loop, need.Name),
				Cure:    "remove one of these dependencies, or move what they share into another Gem",
			})
		}
		r.place(need.Name, path)
	}
	r.placed[name] = true
	r.ordered = append(r.ordered, &g)
	r.problems = append(r.problems, g.problems...)
}

func (r *resolution) checkUniqueServices() {
	providers := map[string]*Gem{}
	for _, g := range r.ordered {
		first := providers[g.uniqueService]
		switch {
		case g.uniqueService == "":
		case first == nil:
			providers[g.uniqueService] = g
		default:
			r.problems = append(r.problems, &problem.Problem{
				Position: r.demands[g.Name][0].root().Position, Code: UniqueService,
				Message: fmt.Sprintf("%s and %s both provide the unique service %s",
					strings.Join(first.Chain, " > "), strings.Join(g.Chain, " > "), g.uniqueService),
				Cure: "disable one of them, or the Gem that needs it",
			})
		}
	}
}
