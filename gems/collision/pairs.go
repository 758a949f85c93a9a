package collision

import (
	"cmp"
	"slices"

	"github.com/facet-engine/facet/entity"
)

// contacts is what a scene knows of its triggers and their visitors.
type contacts struct {
	candidates [2][]candidate     // by mobility: those of two still bodies, and the rest
	pairs      []pair             // of which the world has been told, sorted by key
	deltas     []pair             // what the step under way adds to their counts
	left       map[entity.ID]bool // entities that have been deactivated since the last step
	recount    bool               // the pairs have been changed since then, and their counts are unknown

	spare         []pair
	exits, enters []key // of the latest step
}

type key struct{ Trigger, Visitor entity.ID }

func (k key) compare(other key) int {
	if k.Trigger != other.Trigger {
		return cmp.Compare(k.Trigger, other.Trigger)
	}
	return cmp.Compare(k.Visitor, other.Visitor)
}

// A pair is an entity that is inside another's trigger.
type pair struct {
	key
	count     int32 // of their candidates that touch
	ended     bool  // it exits at the next step, even if it touches again by then
	transient bool
}

func sortPairs(pairs []pair) { slices.SortFunc(pairs, func(a, b pair) int { return a.compare(b.key) }) }

// findPair returns where a key is or would be in a sorted list.
func findPair(pairs []pair, k key) (int, bool) {
	return slices.BinarySearchFunc(pairs, k, func(p pair, k key) int { return p.compare(k) })
}

func (c *contacts) hasEnded(p *pair) bool {
	return p.ended || len(c.left) > 0 && (c.left[p.Trigger] || c.left[p.Visitor])
}

func (c *contacts) setTouching(of *candidate, touching bool) {
	if of.touching == touching {
		return
	}
	delta := pair{key: of.key, count: -1, transient: of.transient}
	if of.touching = touching; touching {
		delta.count = 1
	}
	c.deltas = append(c.deltas, delta)
}

// updatePairs merges the deltas into the pairs, and lists the exits and the enters.
func (c *contacts) updatePairs() {
	if c.recount {
		c.countAll()
	}
	sortPairs(c.deltas)
	c.exits, c.enters = c.exits[:0], c.enters[:0]
	now, before := c.spare[:0], c.pairs
	for deltas := c.deltas; len(deltas) > 0; {
		p := pair{key: deltas[0].key}
		at, told := findPair(before, p.key)
		if now, before = append(now, before[:at]...), before[at:]; told {
			p, before = before[0], before[1:]
		}
		for ; len(deltas) > 0 && deltas[0].key == p.key; deltas = deltas[1:] {
			p.count, p.transient = p.count+deltas[0].count, p.transient || deltas[0].transient
		}
		stays := told && p.count > 0 && !c.hasEnded(&p)
		if told && !stays {
			c.exits = append(c.exits, p.key)
		}
		if p.ended = false; p.count > 0 {
			if now = append(now, p); !stays {
				c.enters = append(c.enters, p.key)
			}
		}
	}
	now = append(now, before...)
	c.pairs, c.spare = now, c.pairs
	c.deltas, c.recount = c.deltas[:0], false
	clear(c.left)
}

// countAll replaces the deltas with ones that count every pair from zero.
func (c *contacts) countAll() {
	for i := range c.pairs {
		c.pairs[i].count = 0
	}
	c.deltas = append(c.deltas[:0], c.pairs...)
	for _, list := range c.candidates {
		for _, each := range list {
			if each.touching {
				c.deltas = append(c.deltas, pair{key: each.key, count: 1, transient: each.transient})
			}
		}
	}
}
