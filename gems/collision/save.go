package collision

import (
	"slices"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/problem"
)

// A savedScene is who is inside which trigger, so that a world that comes back sends
// only the events that it would have sent.
type savedScene struct{ Pairs []savedPair }

type savedPair struct {
	Trigger, Visitor entity.ID
	Ended            bool
}

func (s *scene) Save(into *savedScene) {
	into.Pairs = into.Pairs[:0]
	for i := range s.pairs {
		if p := &s.pairs[i]; !p.transient {
			into.Pairs = append(into.Pairs, savedPair{p.Trigger, p.Visitor, s.hasEnded(p)})
		}
	}
}

// Load keeps the pairs of transient entities, which a rewind leaves as they are.
func (s *scene) Load(from *savedScene) {
	s.pairs = slices.DeleteFunc(s.pairs, func(p pair) bool {
		return !p.transient || !s.world.Entity(p.Trigger).Alive() && !s.world.Entity(p.Visitor).Alive()
	})
	for i := range s.pairs {
		s.pairs[i].ended = s.hasEnded(&s.pairs[i])
	}
	for _, p := range from.Pairs {
		s.pairs = append(s.pairs, pair{key: key{p.Trigger, p.Visitor}, ended: p.Ended})
	}
	sortPairs(s.pairs)
	clear(s.left)
	s.recount, s.stale = true, true
}

// Restored discards what a query from Init or Activate saw of a world that was half back.
func (s *scene) Restored(*savedScene) problem.List {
	s.stale = true
	return nil
}
