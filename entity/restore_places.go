package entity

import (
	"cmp"
	"slices"

	"github.com/facet-engine/facet/entity/image"
	"github.com/facet-engine/facet/entity/internal/store"
)

// maxSpareBytes bounds the empty rows that a restore makes, beyond those that
// the saved world can have had, so that a small file cannot claim much memory.
const maxSpareBytes = 256 << 20

// restoreIDs leaves alone the slots of the system components that go on running.
func (x *restore) restoreIDs() {
	w, generations := x.w, x.image.Generations
	if len(w.store.Slots) > 1+len(x.kept) { // ids have been given that may be given again
		w.epoch++
	}
	w.restores++
	ids := store.IDs{Slots: make([]store.Slot, len(generations)+1), Free: slices.Clone(x.image.Free)}
	for _, index := range x.image.Transient {
		ids.Slots[index].Generation = generations[index-1]
		ids.Reserve(index)
	}
	for i, generation := range generations {
		if index := uint32(i + 1); generation != 0 && !ids.Reserved(index) {
			ids.Slots[index].Generation, ids.Last = generation, index
		}
	}
	for _, id := range x.kept {
		ids.Slots[id.index()] = w.store.Slots[id.index()]
	}
	w.store.IDs = ids
	w.records.reach(uint32(len(generations)))
}

// restoreEntities gives each entity its row and its saved values.
func (x *restore) restoreEntities() {
	w := x.w
	handlers := 0
	for _, b := range x.image.Buses {
		handlers += min(max(b.Handlers, 0), len(x.entities))
	}
	w.links = slices.Grow(w.links, min(handlers, 16*len(x.entities))) // only a guess, which spares much copying
	layouts, exact := x.layouts()
	byRow, moved := x.entities, func(e restored) bool { return !exact[e.Place.Group] }
	if x.outcome.Repacked = slices.ContainsFunc(x.entities, moved) || !x.placesFit(layouts); x.outcome.Repacked {
		byRow = slices.SortedFunc(slices.Values(x.entities), func(a, b restored) int {
			return cmp.Or(cmp.Compare(a.Place.Group, b.Place.Group), cmp.Compare(a.Place.Row, b.Place.Row))
		})
	} else {
		for _, p := range x.image.Vacated {
			if exact[p.Group] {
				w.store.Insert(layouts[p.Group], p.Row, 0)
			}
		}
	}
	for i := range x.compositions {
		x.compositions[i].composition = w.own(x.compositions[i].composition)
	}
	for _, e := range byRow {
		layout, row := layouts[e.Place.Group], e.Place.Row
		if x.outcome.Repacked {
			row = w.store.LowestFree(layout)
		}
		w.store.Insert(layout, row, uint64(e.id))
		w.settle(e.id, x.compositions[e.Composition].composition, &x.image.Names[e.Name], e.values)
	}
	for _, e := range x.entities {
		if e.State >= image.Deactivated {
			w.activations++
			w.record(e.id).activation = w.activations
		}
	}
}

// layouts returns that of each group, and whether it is the one that the group had.
func (x *restore) layouts() (layouts []*store.Layout, exact []bool) {
	taken := map[*store.Layout]bool{}
	for _, group := range x.image.Groups {
		var types []*store.Type
		for _, i := range group {
			if t := x.columns[i].info; t != nil {
				types = append(types, &t.stored)
			}
		}
		layout, whole := x.w.store.Layout(types), len(types) == len(group)
		layouts, exact = append(layouts, layout), append(exact, whole && !taken[layout])
		taken[layout] = taken[layout] || whole
	}
	return layouts, exact
}

// placesFit reports whether the saved rows take no more memory than they may.
func (x *restore) placesFit(layouts []*store.Layout) bool {
	spare, widest := int64(0), 0
	chunks, ends := map[image.Place]bool{}, make([]int, len(layouts))
	var previous image.Place
	count := func(p image.Place) {
		layout := layouts[p.Group]
		position, _, rows := layout.Extent(p.Row)
		if chunk := (image.Place{Group: p.Group, Row: position}); len(chunks) == 0 || chunk != previous && !chunks[chunk] {
			spare += int64(rows)*int64(layout.RowBytes()) + 8*int64(max(0, position-ends[p.Group]))
			previous, chunks[chunk], ends[p.Group], widest = chunk, true, max(ends[p.Group], position), max(widest, layout.RowBytes())
		}
	}
	for _, e := range x.entities {
		count(e.Place)
	}
	for _, p := range x.image.Vacated {
		count(p)
	}
	return spare-4*int64(len(x.image.Generations))*int64(widest) <= maxSpareBytes && !x.w.store.Full(64*len(chunks))
}
