package store

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math/bits"
	"slices"
	"unsafe"
)

// Each chunk makes its layout four times as large, up to a limit, so that a rare
// layout wastes little memory and a common one is visited in long runs.
const (
	minRows       = 8
	minChunkBytes = 8 << 10
	maxChunkBytes = 512 << 10
)

// A Layout holds the entities that were born with the same types. Its rows are
// numbered from 0, and a new entity takes the lowest that is free.
type Layout struct {
	Types []*Type // in the order of [Compare]; one that an entity has twice is here twice

	key       string
	chunks    []*Chunk // nil where all the rows are free
	open      int      // no chunk before this one has a free row
	transient bool

	smallest, largest int // the rows of a chunk, as powers of two
}

// Compare orders types as a layout lists them.
func Compare(a, b *Type) int {
	return cmp.Or(bytes.Compare(a.Key[:], b.Key[:]), cmp.Compare(a.number, b.number))
}

// Layout returns the layout of some types, in any order. It is valid until the
// next [Store.Sweep] that frees anything.
func (s *Store) Layout(types []*Type) *Layout {
	types = slices.SortedFunc(slices.Values(types), Compare)
	var key, numbers []byte // the numbers only tell apart types that have one key
	for _, t := range types {
		key, numbers = append(append(key, 1), t.Key[:]...), binary.AppendUvarint(numbers, uint64(t.number))
	}
	key = append(append(key, 0), numbers...)
	if l := s.layouts[string(key)]; l != nil {
		return l
	}
	l := NewLayout(types)
	l.key = string(key)
	s.layouts[l.key] = l
	return l
}

// NewLayout returns a layout that is in no store, and can only be measured.
func NewLayout(types []*Type) *Layout {
	l := &Layout{Types: types, transient: slices.ContainsFunc(types, func(t *Type) bool { return t.Transient })}
	size := l.RowBytes()
	l.smallest = bits.Len(uint(min(max(minChunkBytes/size, minRows), 64) - 1))
	l.largest = bits.Len(uint(min(max(maxChunkBytes/size, 64), MaxRows))) - 1
	return l
}

// RowBytes returns the memory that one row takes.
func (l *Layout) RowBytes() int {
	size := 8 // the id
	for _, t := range l.Types {
		size += int(t.size)
	}
	return size
}

// Extent returns the rows of the chunk that holds a row, and its position among the chunks.
func (l *Layout) Extent(row int) (position, start, rows int) {
	switch power := bits.Len(uint(row)) - 1; {
	case power < l.smallest:
		return 0, 0, 1 << l.smallest
	case power < l.largest:
		position = (power-l.smallest)/2 + 1
		power = l.smallest + 2*(position-1)
		return position, 1 << power, 1<<min(power+2, l.largest) - 1<<power
	default:
		return (l.largest-l.smallest+1)/2 + row>>l.largest, row >> l.largest << l.largest, 1 << l.largest
	}
}

// A Chunk is a run of a layout's rows, with a column for each type. Columns never move.
type Chunk struct {
	born    []*Column // one for each type of the layout
	ids     []uint64
	used    bitmap // until the row is reclaimed
	enabled bitmap
	vacated bitmap // its entity has been removed
	latest  uint64 // the highest stamp of any row that was enabled
	free    int
	first   int // no word of used before this one has room
	number  int

	layout      *Layout
	start       int       // its first row, in the layout
	columns     []*Column // the born ones, then the side ones
	dirty, idle bool

	// Marked is for the store's user. It is cleared when the chunk empties.
	Marked bool
}

func (c *Chunk) rows() int           { return len(c.ids) }
func (c *Chunk) place(row int) Place { return Place(c.number<<rowBits | row) }

// allColumns accepts a nil chunk.
func (c *Chunk) allColumns() []*Column {
	if c == nil {
		return nil
	}
	return c.columns
}

// IDs returns the column of ids.
func (c *Chunk) IDs() Pointer { return Pointer(unsafe.SliceData(c.ids)) }

// Position returns the layout of a place, and its row there.
func (s *Store) Position(p Place) (*Layout, int) {
	c := s.Chunk(p)
	return c.layout, c.start + p.row()
}

// chunkAt returns the chunk that holds a row of a layout, making it if need be.
func (s *Store) chunkAt(l *Layout, row int) *Chunk {
	position, start, rows := l.Extent(row)
	if l.chunks = extend(l.chunks, position+1); l.chunks[position] != nil {
		return l.chunks[position]
	}
	words := (rows + 63) / 64
	maps := make(bitmap, 3*words)
	c := &Chunk{
		layout: l, start: start, free: rows, ids: make([]uint64, rows), number: len(s.chunks),
		used: maps[:words], enabled: maps[words : 2*words], vacated: maps[2*words:],
	}
	if n := len(s.spare) - 1; n >= 0 {
		c.number, s.spare = s.spare[n], s.spare[:n]
	}
	s.chunks = extend(s.chunks, c.number+1)
	s.chunks[c.number], l.chunks[position] = c, c
	for i, t := range l.Types {
		column := s.nthColumn(c, t, i-slices.Index(l.Types, t))
		if column.nth == 0 {
			column.born, column.hiddenRows = true, 0
			clear(column.hidden)
		}
	}
	c.born = slices.Clip(c.columns)
	return c
}

// roomIn returns the lowest free row of a layout.
func (s *Store) roomIn(l *Layout) (*Chunk, int) {
	if l.open >= len(l.chunks) || l.chunks[l.open] == nil || l.chunks[l.open].free == 0 {
		s.findRoom(l)
	}
	c := l.chunks[l.open]
	for c.used[c.first] == ^uint64(0) {
		c.first++
	}
	return c, c.first*64 + bits.TrailingZeros64(^c.used[c.first])
}

func (s *Store) findRoom(l *Layout) {
	for l.open < len(l.chunks) && l.chunks[l.open] != nil && l.chunks[l.open].free == 0 {
		l.open++
	}
	row := 0
	if l.open > 0 {
		row = l.chunks[l.open-1].start + l.chunks[l.open-1].rows()
	}
	s.chunkAt(l, row)
}

// Add gives a new entity an id and a row, with a copy of one value for each type
// of the layout. The row shows the first of each type, and is not enabled.
func (s *Store) Add(l *Layout, values []Pointer) (id uint64, p Place, c *Chunk) {
	c, row := s.roomIn(l)
	if p = c.place(row); l.transient {
		id = s.GiveReserved(p)
	} else {
		id = s.Give(p)
	}
	c.used.set(row)
	c.free--
	c.ids[row] = id
	for i, column := range c.born[:len(values)] {
		if t := column.of; t.Plan.Flat { // which saves a call
			t.assign(column.at(row), values[i])
		} else {
			t.Copy(column.at(row), values[i])
		}
	}
	return id, p, c
}

// AddRun is [Store.Add] for as many as n entities in neighbouring rows, which it
// enables. It returns their ids. The layout must not be transient.
func (s *Store) AddRun(l *Layout, values []Pointer, n int, stamp uint64) []uint64 {
	c, from := s.roomIn(l)
	to := c.used.next(from, min(from+n, c.rows()), true)
	c.used.setRange(from, to, true)
	c.enabled.setRange(from, to, true)
	c.free, c.latest = c.free-(to-from), stamp
	ids, first := c.ids[from:to], c.place(from)
	reused := min(len(ids), len(s.Free))
	free := s.Free[len(s.Free)-reused:]
	for i := range reused {
		ids[i] = s.occupy(free[reused-1-i], first+Place(i))
	}
	s.Free = s.Free[:len(s.Free)-reused]
	for i := reused; i < len(ids); i++ {
		ids[i] = s.occupy(s.fresh(), first+Place(i))
	}
	for i, column := range c.born {
		column.of.fill(column.at(from), values[i], to-from)
	}
	return ids
}

// Insert puts an entity back in a free row of a layout, which shows what it would
// after [Store.Add]. The slot of its id must be empty, and not listed as free.
// With an id of zero the row is only taken, and is vacated at once.
func (s *Store) Insert(l *Layout, row int, id uint64) Place {
	c := s.chunkAt(l, row)
	row -= c.start
	c.used.set(row)
	c.free--
	if c.ids[row] = id; id == 0 {
		s.vacate(c, row)
	} else {
		s.Slots[uint32(id)] = Slot{uint32(id >> 32), c.place(row)}
	}
	return c.place(row)
}

// LowestFree returns the row of a layout that a new entity would take.
func (s *Store) LowestFree(l *Layout) int {
	c, row := s.roomIn(l)
	return c.start + row
}
