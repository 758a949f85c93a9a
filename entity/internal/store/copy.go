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
	from, to int // the rows that were copied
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

func (c *copiedColumn) save(column *Column, rows int) {
	t := column.of
	if c.of != t || c.capacity < rows {
		c.of, c.base, c.capacity = t, t.newRows(column.rows), column.rows
	}
	c.nth, c.from, c.to = column.nth, 0, rows
	if column.hiddenRows > 0 && column.nth == 0 && column.next == nil { // no hidden cell is in use
		c.from = column.hidden.next(0, rows, false)
		for c.to > c.from && column.hidden.has(c.to-1) {
			c.to--
		}
	}
	c.transfer(c.base, column.base, t.Plan.Flat)
}

// transfer copies the rows from one column to another, by assignment or by the plan.
func (c *copiedColumn) transfer(to, from Pointer, assign bool) {
	plan := c.of.Plan
	if assign && c.from < c.to {
		c.of.copyRows(plan.At(to, c.from), plan.At(from, c.from), c.to-c.from)
		return
	}
	for row := c.from; row < c.to; row++ {
		plan.Copy(plan.At(to, row), plan.At(from, row))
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
				saved.transfer(column.base, saved.base, saved.of.Plan.Flat && saved.of.Plan.Whole)
			}
		}
	}
}
