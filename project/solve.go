package project

import "slices"

// maxSteps bounds all the searching of one resolution. A real project takes a
// few thousand steps.
const maxSteps = 5_000_000

// A demand is a requirement and who made it.
type demand struct {
	*Requirement
	by     *Gem    // nil for the project or the engine
	origin string  // the name of the project or the engine, where by is nil
	parent *demand // the demand that chose by
}

// A deadEnd says why a search failed.
type deadEnd struct {
	gems  []*Gem  // choices that cannot all stand
	cause *demand // a demand that they leave unmet
	clash bool    // whether some version would meet the cause, taken alone
}

// A solver picks one version for each name. At a dead end it jumps back to the
// latest choice that had a part in it, and remembers the combination, so the
// search is not repeated under each version of an unrelated Gem.
type solver struct {
	candidates map[string][]*Gem // those that suit the engine, best first
	ignored    map[*Requirement]bool
	fitting    map[*Requirement][]*Gem
	steps      int

	queue   []*demand
	chosen  map[string]*Gem
	learned map[*Gem][]*deadEnd // without the Gem itself
}

// solve meets roots and all that they lead to. On success the result is in
// chosen, and queue holds every demand, breadth first.
func (s *solver) solve(roots []*demand) *deadEnd {
	s.queue, s.chosen, s.learned = slices.Clone(roots), map[string]*Gem{}, map[*Gem][]*deadEnd{}
	return s.meetFrom(0)
}

func (s *solver) exhausted() bool { return s.steps > maxSteps }

// fits returns the candidates that r accepts.
func (s *solver) fits(r *Requirement) []*Gem {
	gems, ok := s.fitting[r]
	if !ok {
		gems = slices.DeleteFunc(slices.Clone(s.candidates[r.Name]), func(g *Gem) bool { return !r.accepts(g.version) })
		s.fitting[r] = gems
	}
	return gems
}

func (s *solver) meetFrom(next int) *deadEnd {
	for ; next < len(s.queue); next++ {
		d := s.queue[next]
		s.steps++
		switch taken := s.chosen[d.Name]; {
		case s.exhausted():
			return &deadEnd{cause: d}
		case s.ignored[d.Requirement]:
		case len(s.fits(d.Requirement)) == 0:
			return &deadEnd{gems: with(nil, d.by), cause: d}
		case taken == nil:
			return s.choose(next)
		case !slices.Contains(s.fits(d.Requirement), taken):
			return &deadEnd{gems: with([]*Gem{taken}, d.by), cause: d, clash: true}
		}
	}
	return nil
}

// choose tries each version that meets a demand, and the rest of the queue with it.
func (s *solver) choose(at int) *deadEnd {
	d := s.queue[at]
	all := &deadEnd{gems: with(nil, d.by)}
	for _, g := range s.fits(d.Requirement) {
		end := s.knownDeadEnd(g)
		if end == nil {
			if end = s.try(g, at); end == nil || !slices.Contains(end.gems, g) {
				return end
			}
			end.gems = slices.DeleteFunc(end.gems, func(other *Gem) bool { return other == g })
			s.learned[g] = append(s.learned[g], end)
		}
		for _, other := range end.gems {
			s.steps++
			all.gems = with(all.gems, other)
		}
		// A demand that nothing can meet explains more than a clash does.
		if all.cause == nil || all.clash && !end.clash {
			all.cause, all.clash = end.cause, end.clash
		}
	}
	return all
}

func (s *solver) try(g *Gem, at int) *deadEnd {
	length := len(s.queue)
	s.chosen[g.Name] = g
	for i := range g.Requires {
		if r := &g.Requires[i]; !r.Optional {
			s.queue = append(s.queue, &demand{Requirement: r, by: g, parent: s.queue[at]})
		}
	}
	end := s.meetFrom(at + 1)
	if end != nil {
		s.queue = s.queue[:length]
		delete(s.chosen, g.Name)
	}
	return end
}

// knownDeadEnd returns a dead end that choosing g now would meet again, or nil.
func (s *solver) knownDeadEnd(g *Gem) *deadEnd {
	for _, end := range s.learned[g] {
		s.steps++
		if !slices.ContainsFunc(end.gems, func(other *Gem) bool { return s.chosen[other.Name] != other }) {
			return end
		}
	}
	return nil
}

// with adds g to a set, unless it is nil.
func with(gems []*Gem, g *Gem) []*Gem {
	if g == nil || slices.Contains(gems, g) {
		return gems
	}
	return append(gems, g)
}

// root returns the demand of the project or the engine that led to d.
func (d *demand) root() *demand {
	for d.parent != nil {
		d = d.parent
	}
	return d
}

// chain returns the names from the project or the engine down to what d asks for.
func (d *demand) chain() []string {
	names := []string{d.Name}
	for ; d.parent != nil; d = d.parent {
		names = append(names, d.parent.Name)
	}
	names = append(names, d.origin)
	slices.Reverse(names)
	return names
}
