package store

import "unsafe"

// A column is one cell for each row of a chunk. An entity that has several
// components of a type uses several columns, of which one is shown.
type column struct {
	base       Pointer
	size       uintptr
	hiddenRows int
	hidden     bitmap  // the rows whose shown component of this type, if any, is not here
	next       *column // of the same type
	of         *Type

	rows  int
	nth   int
	born  bool // a new row shows it
	stale bool // a row has been hidden since the last sweep
}

func (c *Chunk) addColumn(t *Type, nth int) *column {
	added := &column{base: t.newRows(c.rows()), size: t.size, of: t, nth: nth, rows: c.rows(), hiddenRows: c.rows(), hidden: make(bitmap, len(c.used))}
	added.hidden.setRange(0, c.rows(), true)
	c.columns = append(c.columns, added)
	return added
}

func (c *column) at(row int) Pointer { return unsafe.Add(c.base, uintptr(row)*c.size) }
func (c *column) shows(row int) bool { return c.hiddenRows == 0 || !c.hidden.has(row) }
func (c *column) empty() bool        { return c.hiddenRows == c.rows }

func (c *column) show(row int) {
	if c.hidden.has(row) {
		c.hidden.unset(row)
		c.hiddenRows--
	}
}

func (c *column) hide(row int) {
	if !c.hidden.has(row) {
		c.hidden.set(row)
		c.hiddenRows++
		c.stale = true
	}
}
