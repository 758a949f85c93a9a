package store

import "slices"

// A Copy is a store's ids and cells at one moment, but for transient layouts. It
// keeps its memory from one [Store.Save] to the next.
type Copy struct {
	IDs     IDs // with nothing reserved
	chunks  []copiedChunk
	vacated []position
}

type position struct {
	layout *Layout
	row    int
}

type copiedChunk struct {
	position
	rows    int // up to the last in use; zero if the chunk was not copied
	columns []copiedColumn
}

type copiedColumn struct {
	of       *Type
	nth      int
	base     Pointer
	capacity int
}

// Save replaces what a copy holds.
func (s *Store) Save(to *Copy) {
	to.IDs = IDs{Slots: append(to.IDs.Slots[:0], s.Slots[:s.Last+1]...), Free: append(to.IDs.Free[:0], s.Free...), Last: s.Last}
	to.chunks = extend(to.chunks, len(s.chunks))
	for i := range to.chunks {
		copied := &to.chunks[i]
		if i >= len(s.chunks) || s.chunks[i] == nil || s.chunks[i].layout.transient {
			*copied = copiedChunk{}
			continue
		}
		c := s.chunks[i]
		copied.position, copied.rows = position{c.layout, c.start}, c.used.end()
		copied.columns = extend(copied.columns, len(c.columns))[:len(c.columns)]
		for n, column := range c.columns {
			copied.columns[n].save(column, copied.rows)
		}
	}
	to.vacated = to.vacated[:0]
	if len(s.dirty) > 0 {
		for l, row := range s.Vacated() {
			to.vacated = append(to.vacated, position{l, row})
		}
	}
}

func (to *copiedColumn) save(from *Column, rows int) {
	t := from.of
	if to.of != t || to.capacity < rows {
		to.of, to.base, to.capacity = t, t.newRows(from.rows), from.rows
	}
	if to.nth = from.nth; t.Plan.Flat {
		t.copyRows(to.base, from.base, rows)
		return
	}
	for row := range rows {
		t.Plan.Copy(t.Plan.At(to.base, row), from.at(row))
	}
}

// Cell is [Store.Cell] for a place of the copy's.
func (c *Copy) Cell(p Place, t *Type, nth int) Pointer {
	columns := c.chunks[p.chunk()].columns
	i := slices.IndexFunc(columns, func(c copiedColumn) bool { return c.of == t && c.nth == nth })
	return t.Plan.At(columns[i].base, p.row())
}

// LoadIDs makes the store give the ids that it would have when the copy was
// made, and blocks the rows that were vacated then. Each entity in it must be
// reserved or be one of the copy's. It reports whether any id will be given twice.
func (s *Store) LoadIDs(from *Copy) (repeats bool) {
	if saved := from.IDs.Slots; s.Last != from.IDs.Last || !SameBytes(s.Slots[:len(saved)], saved) {
		for i := 1; i <= int(max(s.Last, from.IDs.Last)); i++ {
			if slot := &s.Slots[i]; slot.Place == 0 && !s.Reserved(uint32(i)) {
				generation := uint32(0)
				if i < len(saved) {
					generation = saved[i].Generation
				}
				slot.Generation, repeats = generation, repeats || generation != slot.Generation
			}
		}
	}
	s.Free, s.Last = append(s.Free[:0], from.IDs.Free...), from.IDs.Last
	for _, at := range from.vacated {
		s.Insert(s.revive(at.layout), at.row, 0)
	}
	return repeats
}

// Revive is [Store.Insert] for the entity of a copy with the given index.
func (s *Store) Revive(from *Copy, index uint32) Place {
	p := from.IDs.Slots[index].Place
	at := from.chunks[p.chunk()].position
	return s.Insert(s.revive(at.layout), at.row+p.row(), from.IDs.ID(index))
}

// revive returns the store's layout for one that a sweep may have dropped.
func (s *Store) revive(l *Layout) *Layout {
	if len(l.chunks) > 0 {
		return l
	}
	return s.Layout(l.Types)
}

// Load sets the described fields of all cells from a copy, whose entities must all
// be in their rows.
func (s *Store) Load(from *Copy) {
	for i := range from.chunks {
		copied := &from.chunks[i]
		if copied.rows == 0 {
			continue
		}
		c := s.chunkAt(s.revive(copied.layout), copied.row)
		for _, saved := range copied.columns {
			column := s.column(saved.of, c.number)
			for column != nil && column.nth != saved.nth {
				column = column.next
			}
			if column != nil && !saved.of.Transient {
				column.load(saved.base, copied.rows)
			}
		}
	}
}

func (c *Column) load(from Pointer, rows int) {
	plan := c.of.Plan
	if plan.Flat && plan.Whole {
		c.of.copyRows(c.base, from, rows)
		return
	}
	for row := range rows {
		plan.Copy(c.at(row), plan.At(from, row))
	}
}
