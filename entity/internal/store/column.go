package store

import "unsafe"

// A Column is one cell for each row of a chunk. An entity that has several
// components of a type uses several columns, of which one is shown.
type Column struct {
	base       Pointer
	size       uintptr
	hiddenRows int
	hidden     bitmap  // the rows whose shown component of this type, if any, is not here
	next       *Column // of the same type
	of         *Type

	rows  int
	nth   int
	born  bool // a new row shows it
	stale bool // a row has been hidden since the last sweep
}

func (c *Chunk) addColumn(t *Type, nth int) *Column {
	added := &Column{base: t.newRows(c.rows()), size: t.size, of: t, nth: nth, rows: c.rows(), hiddenRows: c.rows(), hidden: make(bitmap, len(c.used))}
	added.hidden.setRange(0, c.rows(), true)
	c.columns = append(c.columns, added)
	return added
}

// Shown returns the component that a row shows, among this column, which may be nil,
// and the later ones of its type. It returns nil if there is none.
func (c *Column) Shown(p Place) Pointer {
	for row := uint(p % MaxRows); c != nil; c = c.next {
		if c.hiddenRows == 0 || *After(unsafe.SliceData(c.hidden), int(row/64))>>(row%64)&1 == 0 {
			return unsafe.Add(c.base, uintptr(row)*c.size)
		}
	}
	return nil
}

func (c *Column) at(row int) Pointer { return unsafe.Add(c.base, uintptr(row)*c.size) }
func (c *Column) shows(row int) bool { return c.hiddenRows == 0 || !c.hidden.has(row) }
func (c *Column) empty() bool        { return c.hiddenRows == c.rows }

func (c *Column) show(row int) {
	if c.hidden.has(row) {
		c.hidden.unset(row)
		c.hiddenRows--
	}
}

func (c *Column) hide(row int) {
	if !c.hidden.has(row) {
		c.hidden.set(row)
		c.hiddenRows++
		c.stale = true
	}
}
