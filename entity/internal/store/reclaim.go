package store

import (
	"iter"
	"math"
	"math/bits"
	"slices"
)

// Remove takes an entity out of its row, whose cells stay as they are until
// [Store.Reclaim]. Its index is not used again before [IDs.Recycle].
func (s *Store) Remove(id uint64) {
	slot := &s.Slots[uint32(id)]
	c, row := s.Chunk(slot.Place), slot.Place.row()
	slot.Place = 0
	c.enabled.unset(row)
	s.Changes++
	s.vacate(c, row)
}

// RemoveRun is [Store.Remove] and [IDs.Recycle] for the entities of a cursor's
// run, none of which is reserved.
func (s *Store) RemoveRun(run *Cursor) {
	c := run.Chunk
	slots, free := s.Slots, slices.Grow(s.Free, run.To-run.From)
	for _, id := range c.ids[run.From:run.To] {
		if slots[uint32(id)].Place = 0; id>>32 != math.MaxUint32 {
			free = append(free, uint32(id))
		}
	}
	s.Free = free
	s.vacate(c, run.From)
	c.vacated.setRange(run.From, run.To, true)
	c.enabled.setRange(run.From, run.To, false)
	s.Changes++
	run.changes++ // the rest of its mask still holds
}

func (s *Store) vacate(c *Chunk, row int) {
	if c.vacated.set(row); !c.dirty {
		c.dirty, s.dirty = true, append(s.dirty, c)
	}
}

// Vacated yields the layout and row of each place that waits for [Store.Reclaim],
// in the order of a cursor. It leaves out transient layouts.
func (s *Store) Vacated() iter.Seq2[*Layout, int] {
	return func(yield func(*Layout, int) bool) {
		slices.SortFunc(s.dirty, compareChunks)
		for _, c := range s.dirty {
			for row := range c.rows() {
				if c.vacated.has(row) && !c.layout.transient && !yield(c.layout, c.start+row) {
					return
				}
			}
		}
	}
}

// Reclaim frees the rows of removed entities. Nothing may still be using them.
func (s *Store) Reclaim() {
	for _, c := range s.dirty {
		for _, column := range c.columns {
			column.reset(c.vacated)
		}
		for i, word := range c.vacated {
			c.used[i] &^= word
			c.free += bits.OnesCount64(word)
		}
		clear(c.vacated)
		position, _, _ := c.layout.Extent(c.start)
		c.layout.open = min(c.layout.open, position)
		c.first, c.dirty, c.idle, c.Marked = 0, false, false, c.Marked && c.free < c.rows()
	}
	clear(s.dirty)
	s.dirty = s.dirty[:0]
}

// reset makes some rows as a new entity expects them.
func (c *Column) reset(rows bitmap) {
	c.forget(rows)
	if c.born && c.hiddenRows == 0 {
		return
	}
	c.hiddenRows = 0
	for i, word := range rows {
		if c.hidden[i] |= word; c.born {
			c.hidden[i] &^= word
		}
		c.hiddenRows += bits.OnesCount64(c.hidden[i])
	}
}

// forget lets go of whatever some rows point at.
func (c *Column) forget(rows bitmap) {
	for to := 0; to < c.rows && c.of.pointers; {
		from := rows.next(to, c.rows, true)
		if to = rows.next(from, c.rows, false); from < to {
			c.of.clearRows(c.at(from), to-from)
		}
	}
}

// Sweep frees the chunks and side columns that have been empty since the sweep
// before, or with all set, that are empty now. The wait spares a crowd that comes
// and goes from being allocated each time. It reports whether it freed any. No
// cursor may be in use.
func (s *Store) Sweep(all bool) (freed bool) {
	for _, c := range s.chunks {
		switch {
		case c == nil:
		case c.free == c.rows() && (c.idle || all):
			s.drop(c)
			freed = true
		default:
			c.idle = c.free == c.rows()
			freed = s.sweepColumns(c, all) || freed
		}
	}
	if freed {
		s.sweepTypes()
	}
	s.version++
	return freed
}

// sweepTypes forgets the types that no chunk holds. The table shrinks too, because
// an unloaded type's number is not used again until the next garbage collection.
func (s *Store) sweepTypes() {
	used := 0
	for i := range s.types {
		index := &s.types[i]
		index.chunks = slices.DeleteFunc(index.chunks, func(c *Chunk) bool { return index.columns[c.number] == nil })
		if len(index.chunks) == 0 {
			*index = typeIndex{}
		} else {
			used = i + 1
		}
	}
	if used < len(s.types)/2 {
		s.types = slices.Clone(s.types[:used])
	}
}

func (s *Store) drop(c *Chunk) {
	for _, column := range c.columns {
		s.types[column.of.number].columns[c.number] = nil
	}
	l := c.layout
	position, _, _ := l.Extent(c.start)
	s.chunks[c.number], l.chunks[position], l.open = nil, nil, min(l.open, position)
	s.spare = append(s.spare, c.number)
	for len(l.chunks) > 0 && l.chunks[len(l.chunks)-1] == nil {
		l.chunks = l.chunks[:len(l.chunks)-1]
	}
	if len(l.chunks) == 0 {
		delete(s.layouts, l.key)
	}
}

// sweepColumns leaves alone a type with several columns, whose hidden cells may be in use.
func (s *Store) sweepColumns(chunk *Chunk, all bool) (freed bool) {
	chunk.columns = slices.DeleteFunc(chunk.columns, func(c *Column) bool {
		stale := c.stale
		switch c.stale = false; {
		case c.nth > 0 || c.next != nil:
		case !c.born && c.empty() && (all || !stale):
			s.types[c.of.number].columns[chunk.number], freed = nil, true
			return true
		case stale:
			c.forget(c.hidden)
		}
		return false
	})
	return freed
}
