package collision

import "github.com/facet-engine/facet/gems/collision/internal/convex"

// A candidate is a trigger and a solid whose loose boxes overlap. It lasts until
// either leaves its box, so most steps search no tree for it.
type candidate struct {
	key
	trigger, visitor    int32
	touching, transient bool
}

// step finds what has entered and exited since the last one, and tells of it.
func (s *scene) step() {
	if s.sync(); len(s.changed) == 0 && len(s.left) == 0 && !s.recount {
		return
	}
	if s.disturbed {
		s.candidates[still] = s.retest(s.candidates[still])
	}
	s.candidates[moving] = s.retest(s.candidates[moving])
	for _, i := range s.changed {
		if s.changes[i]&reindexed != 0 && s.bodies[i].leaf != 0 {
			s.findCandidates(i)
		}
	}
	for _, i := range s.changed {
		s.changes[i] = 0
	}
	s.changed, s.disturbed = s.changed[:0], false
	s.updatePairs()
	s.announce()
}

// retest drops the candidates that are out of date, and tests those that have moved.
func (s *scene) retest(list []candidate) []candidate {
	for i := len(list) - 1; i >= 0; i-- {
		switch c := &list[i]; s.changes[c.trigger] | s.changes[c.visitor] {
		case 0:
		case moved:
			s.setTouching(c, s.touch(c.trigger, c.visitor))
		default:
			s.setTouching(c, false)
			list[i], list = list[len(list)-1], list[:len(list)-1]
		}
	}
	return list
}

// findCandidates adds and tests those of a body that has a new loose box.
func (s *scene) findCandidates(i int32) {
	own := &s.sources[i]
	visit := func(j int32) {
		other := &s.sources[j]
		if own.entity == other.entity || !own.meets(&other.role) || other.trigger && s.changes[j]&reindexed != 0 {
			return // where both have new boxes, the trigger finds the solid
		}
		c := candidate{key{own.entity, other.entity}, i, j, false, own.transient || other.transient}
		if other.trigger {
			c.key, c.trigger, c.visitor = key{other.entity, own.entity}, j, i
		}
		s.setTouching(&c, s.touch(c.trigger, c.visitor))
		list := &s.candidates[max(own.mobility, other.mobility)]
		*list = append(*list, c)
	}
	trees := s.trees(!own.trigger)
	trees[still].Overlap(&own.loose, visit)
	trees[moving].Overlap(&own.loose, visit)
}

func (s *scene) touch(i, j int32) bool {
	apart, reach := s.bodies[i].center.Sub(s.bodies[j].center), s.bodies[i].extent.Add(s.bodies[j].extent)
	if apart, reach = apart.Mul(apart), reach.Mul(reach); apart.X > reach.X || apart.Y > reach.Y || apart.Z > reach.Z {
		return false
	}
	return convex.Touch(s.solid(i), s.solid(j))
}
