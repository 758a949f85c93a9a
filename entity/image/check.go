package image

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
)

// Limits are those of package entity.
type Limits struct{ Types, Entities, Components int }

// Check returns an error unless w could be the image of a world. Otherwise it
// returns the number of components of each type.
func (w *World) Check(limits Limits) (counts []int, err error) {
	if new(rand.PCG).UnmarshalBinary(w.Random) != nil {
		return nil, errors.New("the random state is invalid")
	}
	if len(w.Generations) > limits.Entities {
		return nil, errors.New("there are too many entities")
	}
	for _, c := range w.Compositions {
		if !c.valid(limits) {
			return nil, errors.New("a list of components is invalid")
		}
	}
	if counts, err = w.checkEntities(limits.Types); err != nil {
		return nil, err
	}
	for _, t := range w.Sections {
		if !within(t, limits.Types) || counts[t] != 0 {
			return nil, errors.New("a section is invalid")
		}
		counts[t]++
	}
	if !w.placesValid(limits) {
		return nil, errors.New("the entities' places are inconsistent")
	}
	return counts, nil
}

func within(i, n int) bool { return 0 <= i && i < n }

func (c Composition) valid(limits Limits) bool {
	if len(c.Parts) > limits.Components || c.System && (len(c.Parts) != 1 || c.Parts[0].Nth != 0) {
		return false
	}
	ids, serials := map[uint64]bool{0: true}, map[uint32]bool{0: true}
	columns := map[Part]bool{}
	for _, p := range c.Parts {
		column := Part{Type: p.Type, Nth: p.Nth}
		if !within(p.Type, limits.Types) || p.Serial > math.MaxInt32 || int(p.Nth) >= limits.Components || ids[p.ID] || serials[p.Serial] || columns[column] {
			return false
		}
		ids[p.ID], serials[p.Serial], columns[column] = true, true, true
	}
	return true
}

func (w *World) checkEntities(types int) (counts []int, err error) {
	taken := make([]bool, len(w.Generations))
	take := func(index uint32) bool {
		i := int(index) - 1
		if !within(i, len(taken)) || taken[i] || w.Generations[i] == 0 {
			return false
		}
		taken[i] = true
		return true
	}
	uses := make([]int, len(w.Compositions))
	for _, e := range w.Entities {
		if !take(e.Index) || !within(e.Name, len(w.Names)) || !within(e.Composition, len(uses)) || e.State > Active {
			return nil, errors.New("an entity is invalid")
		}
		uses[e.Composition]++
	}
	for _, index := range slices.Concat(w.Free, w.Transient) {
		if !take(index) || w.Generations[index-1] == math.MaxUint32 {
			return nil, errors.New("the list of free ids is invalid")
		}
	}
	counts = make([]int, types)
	for i, c := range w.Compositions {
		for _, p := range c.Parts {
			counts[p.Type] += uses[i]
		}
	}
	return counts, nil
}

// placesValid checks that no place is used twice.
func (w *World) placesValid(limits Limits) bool {
	for _, types := range w.Groups {
		if len(types) > limits.Components || slices.ContainsFunc(types, func(t int) bool { return !within(t, limits.Types) }) {
			return false
		}
	}
	places := make([]uint64, 0, len(w.Entities)+len(w.Vacated))
	take := func(p Place) bool {
		places = append(places, uint64(p.Group)<<32|uint64(p.Row))
		return within(p.Group, len(w.Groups)) && within(p.Row, math.MaxInt32)
	}
	for _, e := range w.Entities {
		if !w.Compositions[e.Composition].System && !take(e.Place) {
			return false
		}
	}
	if slices.ContainsFunc(w.Vacated, func(p Place) bool { return !take(p) }) {
		return false
	}
	slices.Sort(places)
	return len(slices.Compact(places)) == len(places)
}
