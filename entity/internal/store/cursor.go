package store

import (
	"math/bits"
	"slices"
)

// MaxReturned is the most types whose columns a cursor gives.
const MaxReturned = 4

// A Query selects the enabled rows that show some types and do not show others.
type Query struct {
	Store *Store
	// With has at least one type. A cursor gives the columns of the first Returned.
	With, Without []*Type
	Returned      int
	// Stamp gives the stamp that an entity's row was enabled with.
	Stamp func(id uint64) uint64
}

// A Span is neighbouring rows of a chunk, and its columns for a query's types.
type Span struct {
	Chunk    *Chunk
	Columns  [MaxReturned]Pointer
	From, To int
}

// A Cursor is one run of a query, by layout and then by row. The store may change
// between its calls: a row is visited if it is selected when its turn comes,
// unless it was enabled after the run began.
type Cursor struct {
	Span // it has dealt with the rows of the chunk up to To

	query   *Query
	began   uint64
	chunks  []*Chunk // those still to come
	version uint64   // the store's, when chunks was found
	changes uint64   // the store's, when mask was made
	limit   int      // mask holds for the rows up to here
	mask    [MaxRows / 64]uint64
}

// Begin starts a run that leaves out the rows with a stamp above the given one.
func (c *Cursor) Begin(q *Query, stamp uint64) {
	c.query, c.began, c.changes = q, stamp, q.Store.Changes
	c.seek()
}

// seek finds the chunks after the cursor's. Any type's list gives the same order.
func (c *Cursor) seek() {
	s := c.query.Store
	c.chunks, c.version = s.chunksWith(c.query.With[0]), s.version
	for _, t := range c.query.With[1:] {
		if other := s.chunksWith(t); len(other) < len(c.chunks) {
			c.chunks = other
		}
	}
	if c.Chunk != nil {
		i, found := slices.BinarySearchFunc(c.chunks, c.Chunk, compareChunks)
		if found {
			i++
		}
		c.chunks = c.chunks[i:]
	}
}

// ready makes the mask hold for some rows from To on. It returns false at the end.
func (c *Cursor) ready() bool {
	s := c.query.Store
	interrupted := c.changes != s.Changes
	if c.To < c.limit && !interrupted {
		return true
	}
	for c.changes = s.Changes; ; c.To = c.limit {
		if c.Chunk == nil || c.To == c.Chunk.rows() {
			if c.version != s.version {
				c.seek()
			}
			if len(c.chunks) == 0 {
				return false
			}
			c.Chunk, c.chunks, c.To = c.chunks[0], c.chunks[1:], 0
		}
		if c.limit = c.Chunk.rows(); interrupted { // the loop changes entities, so much of a long mask would be wasted
			c.limit = min(c.limit, wordEnd(c.To))
		}
		if c.selectRows() {
			return true
		}
	}
}

// selectRows fills the mask and the columns, or returns false if it would be empty.
func (c *Cursor) selectRows() bool {
	q, chunk, first := c.query, c.Chunk, uint(c.To)/64
	mask := c.mask[first : uint(c.limit+63)/64]
	copy(mask, chunk.enabled[first:])
	several := false
	for n, t := range q.With {
		column := q.Store.column(t, chunk.number)
		if column == nil {
			c.limit = chunk.rows()
			return false
		}
		if n < q.Returned {
			c.Columns[n] = column.base
		}
		if column.hiddenRows > 0 {
			several = several || column.next != nil
			for i := range mask {
				mask[i] &^= column.lacking(first + uint(i))
			}
		}
	}
	for _, t := range q.Without {
		if column := q.Store.column(t, chunk.number); column != nil {
			for i := range mask {
				mask[i] &= column.lacking(first + uint(i))
			}
		}
	}
	if chunk.latest > c.began {
		c.dropNewcomers()
	}
	if several {
		c.narrow()
	}
	return true
}

// lacking returns a word of the rows that show nothing of the column's type.
func (c *Column) lacking(word uint) uint64 {
	rows := c.hidden[word]
	for c = c.next; c != nil; c = c.next {
		rows &= c.hidden[word]
	}
	return rows
}

func (c *Cursor) dropNewcomers() {
	mask := bitmap(c.mask[:])
	for row := mask.next(c.To, c.limit, true); row < c.limit; row = mask.next(row+1, c.limit, true) {
		if c.query.Stamp(c.Chunk.ids[row]) > c.began {
			mask.unset(row)
		}
	}
}

// narrow ends the mask before the first row that shows another column of a returned
// type than the first. If the mask begins with such a row, it keeps only that.
func (c *Cursor) narrow() {
	mask, types := bitmap(c.mask[:]), c.query.With[:c.query.Returned]
	first, odd := mask.next(c.To, c.limit, true), c.limit
	for _, t := range types {
		hidden := c.query.Store.column(t, c.Chunk.number).hidden
		for row := first; row < odd; row = wordEnd(row) {
			if word := (mask[row/64] & hidden[row/64]) >> (row % 64); word != 0 {
				odd = min(odd, row+bits.TrailingZeros64(word))
			}
		}
	}
	if odd == c.limit {
		return
	}
	c.limit = max(odd, first+1)
	mask.setRange(c.limit, wordEnd(c.limit-1), false)
	for n, t := range types {
		column := c.query.Store.column(t, c.Chunk.number)
		for !column.shows(first) {
			column = column.next
		}
		c.Columns[n] = column.base
	}
}

// NextRun moves to the next run of rows to visit.
func (c *Cursor) NextRun() bool {
	for c.ready() {
		mask := bitmap(c.mask[:])
		c.From = mask.next(c.To, c.limit, true)
		if c.To = mask.next(c.From, c.limit, false); c.From < c.To {
			return true
		}
	}
	return false
}

// NextBlock moves to the next block with rows to visit. It starts at a multiple
// of 64, and mask gets a bit for each of its rows.
func (c *Cursor) NextBlock(mask *[MaxRows / 64]uint64) bool {
	for c.ready() {
		row := bitmap(c.mask[:]).next(c.To, c.limit, true)
		if c.From, c.To = row&^63, c.limit; row < c.limit {
			words := copy(mask[:], c.mask[row/64:(c.limit+63)/64])
			mask[0] &= ^uint64(0) << (row % 64)
			c.To = c.From + bitmap(mask[:words]).end()
			return true
		}
	}
	return false
}

// Next moves to some more rows, from From up to To, of which [Cursor.Word] says which
// to visit. If the store changes meanwhile, set To past the latest and call it again.
func (c *Cursor) Next() bool {
	if !c.ready() {
		return false
	}
	c.mask[c.To/64] &= ^uint64(0) << (c.To % 64)
	c.From, c.To = c.To&^63, c.limit
	return true
}

// Word has a bit for each of the 64 rows from the given one, which is a multiple of 64.
func (c *Cursor) Word(row int) uint64 { return c.mask[uint(row)/64%uint(len(c.mask))] }
