package entity

import (
	"iter"
	"math/bits"

	"github.com/facet-engine/facet/entity/internal/store"
)

// A Filter narrows a query by components that it does not return.
type Filter struct {
	types   []Type
	present bool
}

// With keeps the entities that have all of these types.
func With(types ...Type) Filter { return Filter{types, true} }

// Without keeps the entities that have none of these types.
func Without(types ...Type) Filter { return Filter{types, false} }

// A query is the part of a query that does not depend on its Go types.
type query struct {
	selection store.Query
	world     *World
}

func newQuery(w *World, filters []Filter, types ...Type) query {
	q := query{store.Query{Store: &w.store, Returned: len(types), Stamp: w.stamp}, w}
	for _, f := range append([]Filter{With(types...)}, filters...) {
		list := &q.selection.Without
		if f.present {
			list = &q.selection.With
		}
		for _, t := range f.types {
			*list = append(*list, &t.info().stored)
		}
	}
	return q
}

// Select appends the active entities that have a component of type t and pass the
// filters, in a query's order. It is for types that are known only at run time.
func (w *World) Select(to []ID, t Type, filters ...Filter) []ID {
	q := newQuery(w, filters, t)
	var c store.Cursor
	for q.begin(&c); c.NextRun(); {
		to = append(to, span{c.Span}.IDs()...)
	}
	return to
}

func (q *query) begin(c *store.Cursor) { c.Begin(&q.selection, q.world.activations) }

// Len returns the number of entities that the query would visit now.
func (q *query) Len() (n int) {
	var c store.Cursor
	for q.begin(&c); c.Next(); {
		for row := c.From; row < c.To; row += 64 {
			n += bits.OnesCount64(c.Word(row))
		}
	}
	return n
}

// A span is neighbouring rows of one chunk.
type span struct{ rows store.Span }

// Len returns the number of rows, which is at least one.
func (s span) Len() int { return s.rows.To - s.rows.From }

// IDs returns the id of each row's entity. Treat the slice as read-only.
func (s span) IDs() []ID { return store.Cells[ID](s.rows.Chunk.IDs(), s.rows.From, s.rows.To) }

// column returns the span's components of the query's nth type.
func column[T any](s *span, n int) []T {
	return store.Cells[T](s.rows.Columns[n], s.rows.From, s.rows.To)
}

// A block is a span of which only some rows are the query's.
type block struct {
	span
	mask *blockMask
}

type blockMask = [store.MaxRows / 64]uint64

// Mask says which rows hold an entity of the query: row i does if bit i%64 of word
// i/64 is set. Do not write the other rows, which may belong to other entities.
// The slice is valid until the next block.
func (b block) Mask() []uint64 { return b.mask[:(b.Len()+63)/64] }

// Rows yields the rows of Mask, in order.
func (b block) Rows() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, word := range b.Mask() {
			for ; word != 0; word &= word - 1 {
				if !yield(i*64 + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}

// each yields each block, or each run as a block with no mask. Deactivation is put
// off until the last is done.
func (q *query) each(blocks bool, yield func(block) bool) {
	w := q.world
	w.refuseWorkers()
	w.loops++
	earlier := len(w.postponed)
	defer func() {
		w.loops--
		w.runPostponed(earlier)
	}()
	var c store.Cursor
	if q.begin(&c); !blocks {
		for c.NextRun() && yield(block{span: span{c.Span}}) {
		}
		return
	}
	for len(w.masks) < w.loops {
		w.masks = append(w.masks, new(blockMask))
	}
	for mask := w.masks[w.loops-1]; c.NextBlock(mask) && yield(block{span{c.Span}, mask}); {
	}
}

// A row is the entity that a query is visiting.
type row struct {
	world *World
	id    *ID // a pointer, so that a loop which never asks does not load it
}

// ID returns the id of the row's entity.
func (r row) ID() ID { return *r.id }

// Entity returns the row's entity.
func (r row) Entity() Entity { return r.world.Entity(*r.id) }
