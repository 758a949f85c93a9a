package collision

import (
	"cmp"
	"slices"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/collision/internal/convex"
)

// contacts is what a scene knows of its triggers and their visitors. Each list is
// sorted by key, so a step merges them and its events come out in order.
type contacts struct {
	candidates []candidate
	pairs      []pair             // of which the world has been told
	left       map[entity.ID]bool // entities that have been deactivated since the last step
	loaded     bool               // the pairs have been replaced since then

	// These keep their memory from step to step.
	found, merged []candidate
	spare         []pair
	exits, enters []key
}

type key struct{ Trigger, Visitor entity.ID }

func (k key) compare(other key) int {
	if k.Trigger != other.Trigger {
		return cmp.Compare(k.Trigger, other.Trigger)
	}
	return cmp.Compare(k.Visitor, other.Visitor)
}

// A candidate is a trigger and a solid whose loose boxes overlap. It lasts until
// either leaves its box, so most steps search no tree for it.
type candidate struct {
	key
	trigger, visitor    int32
	touching, transient bool
}

// A pair is an entity that is inside another's trigger.
type pair struct {
	key
	ended     bool // it exits at the next step, even if it touches again by then
	transient bool
}

// leave ends the pairs of an entity.
func (c *contacts) leave(id entity.ID) {
	if c.left == nil {
		c.left = map[entity.ID]bool{}
	}
	c.left[id] = true
}

func (c *contacts) hasEnded(p *pair) bool {
	return p.ended || len(c.left) > 0 && (c.left[p.Trigger] || c.left[p.Visitor])
}

// step finds what has entered and exited since the last one, and tells of it.
func (s *scene) step() {
	if s.sync(); len(s.changed) == 0 && len(s.left) == 0 && !s.loaded {
		return
	}
	s.findCandidates()
	s.testCandidates()
	for _, i := range s.changed {
		s.changes[i] = 0
	}
	s.changed, s.loaded = s.changed[:0], false
	s.comparePairs()
	clear(s.left)
	s.announce()
}

// findCandidates lists, in found, those of the bodies that have new boxes.
func (s *scene) findCandidates() {
	s.found = s.found[:0]
	for _, i := range s.changed {
		if s.changes[i]&reindexed == 0 || s.bodies[i].leaf == 0 {
			continue
		}
		own := &s.sources[i]
		visit := func(j int32) {
			switch other := &s.sources[j]; {
			case own.entity == other.entity || !own.meets(&other.role):
			case own.trigger:
				s.found = append(s.found, candidate{key{own.entity, other.entity}, i, j, false, own.transient || other.transient})
			case s.changes[j]&reindexed == 0: // or else the trigger finds it
				s.found = append(s.found, candidate{key{other.entity, own.entity}, j, i, false, own.transient || other.transient})
			}
		}
		trees := s.trees(!own.trigger)
		trees[0].Overlap(&own.loose, visit)
		trees[1].Overlap(&own.loose, visit)
	}
	slices.SortFunc(s.found, func(a, b candidate) int { return a.compare(b.key) })
}

// testCandidates puts those that were found in the place of those that are out of
// date, and tests each that has moved.
func (s *scene) testCandidates() {
	merged, found := s.merged[:0], s.found
	for _, c := range s.candidates {
		if (s.changes[c.trigger]|s.changes[c.visitor])&reindexed != 0 {
			continue
		}
		for ; len(found) > 0 && found[0].compare(c.key) < 0; found = found[1:] {
			merged = append(merged, found[0])
		}
		merged = append(merged, c)
	}
	s.candidates, s.merged = append(merged, found...), s.candidates
	for i := range s.candidates {
		if c := &s.candidates[i]; s.changes[c.trigger]|s.changes[c.visitor] != 0 {
			c.touching = s.bodies[c.trigger].touches(&s.bodies[c.visitor])
		}
	}
}

func (b *body) touches(other *body) bool {
	apart, reach := b.solid.Center.Sub(other.solid.Center), b.extent.Add(other.extent)
	return apart.X*apart.X <= reach.X*reach.X && apart.Y*apart.Y <= reach.Y*reach.Y && apart.Z*apart.Z <= reach.Z*reach.Z &&
		convex.Touch(&b.solid, &other.solid)
}

// comparePairs replaces the pairs with those that touch now, and lists the differences.
func (c *contacts) comparePairs() {
	now, before := c.spare[:0], c.pairs
	c.exits, c.enters = c.exits[:0], c.enters[:0]
	for i := range c.candidates {
		found := &c.candidates[i]
		if !found.touching || len(now) > 0 && now[len(now)-1].key == found.key {
			continue
		}
		stays := false
		for ; len(before) > 0 && before[0].compare(found.key) <= 0; before = before[1:] {
			if stays = before[0].key == found.key && !c.hasEnded(&before[0]); !stays {
				c.exits = append(c.exits, before[0].key)
			}
		}
		if now = append(now, pair{key: found.key, transient: found.transient}); !stays {
			c.enters = append(c.enters, found.key)
		}
	}
	for _, p := range before {
		c.exits = append(c.exits, p.key)
	}
	c.pairs, c.spare = now, c.pairs
}

// find returns the index of the first pair that is not before k.
func (c *contacts) find(k key) int {
	i, _ := slices.BinarySearchFunc(c.pairs, k, func(p pair, k key) int { return p.compare(k) })
	return i
}
