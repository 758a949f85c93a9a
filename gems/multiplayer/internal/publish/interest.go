package publish

import (
	"math"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/geom"
)

// linger is how much farther than the radius an entity must go to leave a view, so
// that one on the edge does not come and go.
const linger = 1.1

// cells sorts the entities that are seen only from near into squares on the ground.
type cells struct {
	first  map[[2]int32]uint32 // in each square; no entity has index 0
	next   []uint32
	places []geom.Vec3
}

func (s *Source) isEverywhere(r *record) bool {
	return r.scope == Everyone || r.scope == Near && (s.Radius == 0 || r.transform == nil || s.IsLevel(r.id))
}

func (s *Source) square(p geom.Vec3) [2]int32 {
	const most = 1 << 30
	at := func(v float64) int32 { return int32(min(max(math.Floor(v/(s.Radius*linger)), -most), most)) }
	return [2]int32{at(p.X), at(p.Y)}
}

// locate reads the policies, and notes where each entity is.
func (s *Source) locate() {
	for _, r := range s.policed {
		p := r.policy()
		r.scope, s.summaries[r.index].priority = p.Scope, float32(min(max(p.Priority, 1e-3), 1e3))
		s.everywhere.set(r.index, s.isEverywhere(r))
	}
	if s.Radius == 0 {
		return
	}
	c := &s.cells
	if clear(c.first); c.first == nil {
		c.first = map[[2]int32]uint32{}
	}
	c.next, c.places = lengthen(c.next, len(s.records)), lengthen(c.places, len(s.records))
	for i := range s.present {
		for index := range members(i, s.present[i]&^s.everywhere[i]) {
			if r := s.records[index]; r.scope == Near {
				c.places[index] = r.transform.World().Translation
				square := s.square(c.places[index])
				c.next[index], c.first[square] = c.first[square], index
			}
		}
	}
}

// choose works out which entities the player may see now.
func (v *View) choose(rule func(entity.Entity) bool) {
	s := v.source
	copy(v.wanted, s.everywhere)
	for _, r := range s.owned[v.player] {
		v.wanted.add(r.index)
	}
	if s.Radius > 0 {
		v.chooseNear()
		v.chooseAncestors()
	}
	hid := false
	for _, r := range s.policed {
		if r.scope == Nobody || r.scope == OwnerOnly && r.owner != v.player {
			v.wanted.remove(r.index)
			hid = hid || !r.system
		}
	}
	for i := 0; rule != nil && i < len(v.wanted); i++ {
		for index := range members(i, v.wanted[i]) {
			if r := s.records[index]; r.owner != v.player && !r.system && !rule(r.entity) {
				v.wanted.remove(index)
				hid = true
			}
		}
	}
	if hid {
		v.dropOrphans()
	}
}

func (v *View) chooseNear() {
	if !v.hasEye {
		return
	}
	s, c := v.source, &v.source.cells
	enter, leave := s.Radius*s.Radius, s.Radius*s.Radius*linger*linger
	center := s.square(v.eye)
	for around := range int32(9) {
		for index := c.first[[2]int32{center[0] + around%3 - 1, center[1] + around/3 - 1}]; index != 0; index = c.next[index] {
			gap := c.places[index].Sub(v.eye)
			if d := gap.Dot(gap); d <= enter || d <= leave && v.known.has(index) {
				v.wanted.add(index)
			}
		}
	}
}

// chooseAncestors adds the parents that poses are relative to.
func (v *View) chooseAncestors() {
	s := v.source
	for i := range v.wanted {
		for index := range members(i, v.wanted[i]&s.children[i]) {
			for r := s.find(s.records[index].parent); r != nil && !v.wanted.has(r.index); r = s.find(r.parent) {
				v.wanted.add(r.index)
			}
		}
	}
}

// dropOrphans hides what is under a hidden entity. It visits each entity once.
func (v *View) dropOrphans() {
	s := v.source
	copy(v.undecided, s.children)
	for i := range v.wanted {
		for index := range members(i, v.wanted[i]&s.children[i]) {
			chain, r := v.chain[:0], s.records[index]
			for ; r != nil && v.wanted.has(r.index) && v.undecided.has(r.index); r = s.find(r.parent) {
				v.undecided.remove(r.index)
				chain = append(chain, r.index)
			}
			for _, below := range chain {
				v.wanted.set(below, r == nil || v.wanted.has(r.index))
			}
			v.chain = chain
		}
	}
}
