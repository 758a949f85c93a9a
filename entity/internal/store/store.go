// Package store keeps a world's entities as rows of columns. It knows ids, rows
// and bytes, and nothing of lifecycles, buses or files.
//
// An entity keeps the row that it was born in, so a component never moves. The
// entities born with the same types share a [Layout], whose rows are cut into
// chunks. A component that is added later goes in a side column of the chunk.
//
// Where a new row goes, and the order of a [Cursor], follow from which rows are
// in use and from nothing else. So a world that is rebuilt row for row goes on
// as the original does.
package store

import (
	"cmp"
	"math/bits"
	"slices"
	"unsafe"
)

const (
	rowBits = 12
	// MaxRows is the size of the largest chunk.
	MaxRows = 1 << rowBits
	// MaxChunks is how many chunks a [Place] can tell apart.
	MaxChunks = 1 << (32 - rowBits)
)

// A Place is a chunk's number and a row of it. Zero means none.
type Place uint32

func (p Place) chunk() int { return int(p >> rowBits) }
func (p Place) row() int   { return int(p % MaxRows) }

// A Store is ready to use once [Store.Init] has been called.
type Store struct {
	IDs
	types []typeIndex // by the number of the type

	// Changes counts the times that a row was disabled, or gained or lost a type.
	Changes uint64

	chunks  []*Chunk // by number; nil where one is spare
	spare   []int
	layouts map[string]*Layout
	dirty   []*Chunk // those with vacated rows
	version uint64   // counts the changes to the lists of chunks
}

// A typeIndex says where the components of one type are.
type typeIndex struct {
	columns []*Column // by chunk number; each is the first of its chunk
	chunks  []*Chunk  // those that have one
	sorted  bool
}

// Init readies an empty store.
func (s *Store) Init() {
	s.Slots, s.chunks, s.layouts = make([]Slot, 1), make([]*Chunk, 1), map[string]*Layout{}
}

// Full reports whether n new rows of one layout might find no chunk.
func (s *Store) Full(n int) bool { return len(s.chunks)-len(s.spare)+n/64+8 > MaxChunks }

// Chunk returns the chunk of a place.
func (s *Store) Chunk(p Place) *Chunk { return s.chunks[p.chunk()] }

func (s *Store) column(t *Type, chunk int) *Column {
	if uint(t.number) < uint(len(s.types)) {
		if columns := s.types[t.number].columns; uint(chunk) < uint(len(columns)) {
			return columns[chunk]
		}
	}
	return nil
}

// Column returns the first column of type t in the chunk of a place, or nil.
func (s *Store) Column(p Place, t *Type) *Column { return s.column(t, p.chunk()) }

// Cell returns a row's nth cell of type t, which must exist.
func (s *Store) Cell(p Place, t *Type, nth int) Pointer {
	c := *After(unsafe.SliceData(After(unsafe.SliceData(s.types), t.number).columns), p.chunk())
	for ; nth > 0; nth-- {
		c = c.next
	}
	return c.at(p.row())
}

// Make returns a row's nth cell of type t, adding side columns if need be. It
// holds whatever it held last. If shown is set it becomes the one that
// [Column.Shown] and cursors give, which no other of its type may be.
func (s *Store) Make(p Place, t *Type, nth int, shown bool) Pointer {
	c := s.column(t, p.chunk())
	if c == nil || nth > 0 {
		c = s.nthColumn(s.Chunk(p), t, nth)
	}
	if shown {
		c.show(p.row())
		s.Changes++
	}
	return c.at(p.row())
}

// Hide makes a row show no component of type t.
func (s *Store) Hide(p Place, t *Type) {
	for c := s.column(t, p.chunk()); c != nil; c = c.next {
		c.hide(p.row())
	}
	s.Changes++
}

// SetRun makes the rows of a cursor's run, which show nothing of type t, show a
// copy of a value. With a nil value it is [Store.Hide] for them.
func (s *Store) SetRun(run *Cursor, t *Type, value Pointer) {
	c := s.nthColumn(run.Chunk, t, 0)
	if value != nil {
		t.fill(c.at(run.From), value, run.To-run.From)
		c.hiddenRows -= c.hidden.setRange(run.From, run.To, false)
	}
	for ; c != nil && value == nil; c = c.next {
		c.hiddenRows, c.stale = c.hiddenRows+c.hidden.setRange(run.From, run.To, true), true
	}
	s.Changes++
	run.changes++ // the rest of its mask still holds
}

func (s *Store) nthColumn(chunk *Chunk, t *Type, nth int) *Column {
	index := s.index(t, chunk.number)
	link := &index.columns[chunk.number]
	if *link == nil {
		index.chunks, index.sorted = append(index.chunks, chunk), false
		s.version++
	}
	for n := 0; ; n, link = n+1, &(*link).next {
		if *link == nil {
			*link = chunk.addColumn(t, n)
		}
		if n == nth {
			return *link
		}
	}
}

// index returns t's, with room for a chunk's number.
func (s *Store) index(t *Type, chunk int) *typeIndex {
	s.types = extend(s.types, t.number+1)
	index := &s.types[t.number]
	index.columns = extend(index.columns, chunk+1)
	return index
}

// extend pads a slice with zeros to at least the given length.
func extend[T any](list []T, length int) []T {
	return append(list, make([]T, max(0, length-len(list)))...)
}

// chunksWith returns the chunks that have a column of type t, in the order of a cursor.
func (s *Store) chunksWith(t *Type) []*Chunk {
	if t.number >= len(s.types) {
		return nil
	}
	index := &s.types[t.number]
	if !index.sorted {
		slices.SortFunc(index.chunks, compareChunks)
		index.sorted = true
	}
	return index.chunks
}

func compareChunks(a, b *Chunk) int {
	if a.layout == b.layout {
		return cmp.Compare(a.start, b.start)
	}
	return cmp.Compare(a.layout.key, b.layout.key)
}

// Enable lets cursors visit a row. The stamp tells a cursor whether that was after it began.
func (c *Chunk) Enable(p Place, stamp uint64) {
	c.enabled.set(p.row())
	c.latest = max(c.latest, stamp)
}

// Disable keeps cursors from visiting a row.
func (s *Store) Disable(p Place) {
	s.Chunk(p).enabled.unset(p.row())
	s.Changes++
}

// Count returns the number of entities that have a component of type t.
func (s *Store) Count(t *Type) (n int) {
	for _, chunk := range s.chunksWith(t) {
		for c := s.column(t, chunk.number); c != nil; c = c.next {
			for i, word := range chunk.used {
				n += bits.OnesCount64(word &^ chunk.vacated[i] &^ c.hidden[i])
			}
		}
	}
	return n
}

// Owner returns the type of the cell at an address and the id of its latest
// entity, or nil. It searches the whole store.
func (s *Store) Owner(cell Pointer) (*Type, uint64) {
	for _, chunk := range s.chunks {
		for _, c := range chunk.allColumns() {
			if offset := uintptr(cell) - uintptr(c.base); offset < uintptr(chunk.rows())*c.size && offset%c.size == 0 {
				return c.of, chunk.ids[offset/c.size]
			}
		}
	}
	return nil, 0
}
