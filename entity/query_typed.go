package entity

import (
	"iter"
	"math/bits"

	"github.com/facet-engine/facet/entity/internal/store"
)

// A Query1 visits the active entities of one world that have a component type.
// [Query2], [Query3] and [Query4] are the same for more types. Make a query once
// and keep it: running it allocates nothing.
//
// The order follows from the world's state alone, so a restored world has the same one.
// Where an entity has several components of a type, a query gives the first.
type Query1[A any] struct{ query }

// NewQuery1 returns a query over w.
func NewQuery1[A any](w *World, a *TypeOf[A], filters ...Filter) *Query1[A] {
	return &Query1[A]{newQuery(w, filters, a)}
}

// All visits the entities one by one. The loop may spawn, switch, change and
// destroy any entity. One is visited if it matches when its turn comes, unless it
// was activated after the loop began. A row is valid until the world is next flushed.
func (q *Query1[A]) All() iter.Seq[Row1[A]] {
	return func(yield func(Row1[A]) bool) {
		var at store.Cursor
		w := q.world
		for q.begin(&at); at.Next(); {
			for first, seen := at.From, w.store.Changes; first < at.To; first += 64 {
				ids, a := store.Cell[ID](at.Chunk.IDs(), first), store.Cell[A](at.Columns[0], first)
				for word := at.Word(first); word != 0; word &= word - 1 {
					i := bits.TrailingZeros64(word)
					if !yield(Row1[A]{row{w, store.After(ids, i)}, store.After(a, i)}) {
						return
					}
					if w.store.Changes != seen {
						at.To = first + bits.Len64(word^(word-1))
						break
					}
				}
			}
		}
	}
}

// Slices visits the entities in runs whose components are contiguous, which is
// the fastest way. Entities activated after the loop began are not visited.
// Deactivating or destroying an active entity waits until the loop ends.
func (q *Query1[A]) Slices() iter.Seq[Span1[A]] {
	return func(yield func(Span1[A]) bool) {
		q.each(false, func(b block) bool { return yield(Span1[A]{b.span}) })
	}
}

// Blocks is [Query1.Slices] for a world with many gaps. A block is whole columns,
// with a mask of the rows that are the query's, so a gap does not split it.
func (q *Query1[A]) Blocks() iter.Seq[Block1[A]] {
	return func(yield func(Block1[A]) bool) {
		q.each(true, func(b block) bool { return yield(Block1[A]{b}) })
	}
}

// Parallel calls work with runs of entities, on as many goroutines as there are
// cores, and returns when all are done. It pays where each entity takes more
// than a few nanoseconds.
//
// Work may write the components of its own run, and read whatever no call of it
// writes. It must leave all else to later: spawning, switching, destroying,
// dispatching, querying and drawing random numbers. The runs, and the order of
// what was left for later, are the same on any number of cores.
//
// If work panics, Parallel drops all that was left for later, and panics with a
// [*PanicError] once the other goroutines have stopped.
func (q *Query1[A]) Parallel(work func(span Span1[A], later *Deferred)) {
	q.parallel(func(s span, later *Deferred) { work(Span1[A]{s}, later) })
}

// A Row1 is one entity of a [Query1].
type Row1[A any] struct {
	row
	a *A
}

// Get returns the entity's component.
func (r Row1[A]) Get() *A { return r.a }

// A Span1 is a run of entities of a [Query1].
type Span1[A any] struct{ span }

// Get returns the entities' components, in the order of their ids in IDs.
func (s Span1[A]) Get() []A {
	return column[A](&s.span, 0)
}

// A Block1 is rows of a [Query1], of which its Mask or Rows say which to use.
type Block1[A any] struct{ block }

// Get returns the components of all the block's rows.
func (b Block1[A]) Get() []A { return Span1[A]{b.span}.Get() }

// A Query2 is a [Query1] for two component types.
type Query2[A, B any] struct{ query }

// NewQuery2 returns a query over w.
func NewQuery2[A, B any](w *World, a *TypeOf[A], b *TypeOf[B], filters ...Filter) *Query2[A, B] {
	return &Query2[A, B]{newQuery(w, filters, a, b)}
}

// All visits the entities one by one; see [Query1.All].
func (q *Query2[A, B]) All() iter.Seq[Row2[A, B]] {
	return func(yield func(Row2[A, B]) bool) {
		var at store.Cursor
		w := q.world
		for q.begin(&at); at.Next(); {
			for first, seen := at.From, w.store.Changes; first < at.To; first += 64 {
				ids, a, b := store.Cell[ID](at.Chunk.IDs(), first), store.Cell[A](at.Columns[0], first), store.Cell[B](at.Columns[1], first)
				for word := at.Word(first); word != 0; word &= word - 1 {
					i := bits.TrailingZeros64(word)
					if !yield(Row2[A, B]{row{w, store.After(ids, i)}, store.After(a, i), store.After(b, i)}) {
						return
					}
					if w.store.Changes != seen {
						at.To = first + bits.Len64(word^(word-1))
						break
					}
				}
			}
		}
	}
}

// Slices visits the entities in contiguous runs; see [Query1.Slices].
func (q *Query2[A, B]) Slices() iter.Seq[Span2[A, B]] {
	return func(yield func(Span2[A, B]) bool) {
		q.each(false, func(b block) bool { return yield(Span2[A, B]{b.span}) })
	}
}

// Blocks visits the entities in columns with a mask; see [Query1.Blocks].
func (q *Query2[A, B]) Blocks() iter.Seq[Block2[A, B]] {
	return func(yield func(Block2[A, B]) bool) {
		q.each(true, func(b block) bool { return yield(Block2[A, B]{b}) })
	}
}

// Parallel spreads the entities over the cores; see [Query1.Parallel].
func (q *Query2[A, B]) Parallel(work func(span Span2[A, B], later *Deferred)) {
	q.parallel(func(s span, later *Deferred) { work(Span2[A, B]{s}, later) })
}

// A Row2 is one entity of a [Query2].
type Row2[A, B any] struct {
	row
	a *A
	b *B
}

// Get returns the entity's components.
func (r Row2[A, B]) Get() (*A, *B) { return r.a, r.b }

// A Span2 is a run of entities of a [Query2].
type Span2[A, B any] struct{ span }

// Get returns the entities' components, in the order of their ids in IDs.
func (s Span2[A, B]) Get() ([]A, []B) {
	return column[A](&s.span, 0), column[B](&s.span, 1)
}

// A Block2 is rows of a [Query2], of which its Mask or Rows say which to use.
type Block2[A, B any] struct{ block }

// Get returns the components of all the block's rows.
func (b Block2[A, B]) Get() ([]A, []B) { return Span2[A, B]{b.span}.Get() }

// A Query3 is a [Query1] for three component types.
type Query3[A, B, C any] struct{ query }

// NewQuery3 returns a query over w.
func NewQuery3[A, B, C any](w *World, a *TypeOf[A], b *TypeOf[B], c *TypeOf[C], filters ...Filter) *Query3[A, B, C] {
	return &Query3[A, B, C]{newQuery(w, filters, a, b, c)}
}

// All visits the entities one by one; see [Query1.All].
func (q *Query3[A, B, C]) All() iter.Seq[Row3[A, B, C]] {
	return func(yield func(Row3[A, B, C]) bool) {
		var at store.Cursor
		w := q.world
		for q.begin(&at); at.Next(); {
			for first, seen := at.From, w.store.Changes; first < at.To; first += 64 {
				ids, a, b, c := store.Cell[ID](at.Chunk.IDs(), first), store.Cell[A](at.Columns[0], first), store.Cell[B](at.Columns[1], first), store.Cell[C](at.Columns[2], first)
				for word := at.Word(first); word != 0; word &= word - 1 {
					i := bits.TrailingZeros64(word)
					if !yield(Row3[A, B, C]{row{w, store.After(ids, i)}, store.After(a, i), store.After(b, i), store.After(c, i)}) {
						return
					}
					if w.store.Changes != seen {
						at.To = first + bits.Len64(word^(word-1))
						break
					}
				}
			}
		}
	}
}

// Slices visits the entities in contiguous runs; see [Query1.Slices].
func (q *Query3[A, B, C]) Slices() iter.Seq[Span3[A, B, C]] {
	return func(yield func(Span3[A, B, C]) bool) {
		q.each(false, func(b block) bool { return yield(Span3[A, B, C]{b.span}) })
	}
}

// Blocks visits the entities in columns with a mask; see [Query1.Blocks].
func (q *Query3[A, B, C]) Blocks() iter.Seq[Block3[A, B, C]] {
	return func(yield func(Block3[A, B, C]) bool) {
		q.each(true, func(b block) bool { return yield(Block3[A, B, C]{b}) })
	}
}

// Parallel spreads the entities over the cores; see [Query1.Parallel].
func (q *Query3[A, B, C]) Parallel(work func(span Span3[A, B, C], later *Deferred)) {
	q.parallel(func(s span, later *Deferred) { work(Span3[A, B, C]{s}, later) })
}

// A Row3 is one entity of a [Query3].
type Row3[A, B, C any] struct {
	row
	a *A
	b *B
	c *C
}

// Get returns the entity's components.
func (r Row3[A, B, C]) Get() (*A, *B, *C) { return r.a, r.b, r.c }

// A Span3 is a run of entities of a [Query3].
type Span3[A, B, C any] struct{ span }

// Get returns the entities' components, in the order of their ids in IDs.
func (s Span3[A, B, C]) Get() ([]A, []B, []C) {
	return column[A](&s.span, 0), column[B](&s.span, 1), column[C](&s.span, 2)
}

// A Block3 is rows of a [Query3], of which its Mask or Rows say which to use.
type Block3[A, B, C any] struct{ block }

// Get returns the components of all the block's rows.
func (b Block3[A, B, C]) Get() ([]A, []B, []C) { return Span3[A, B, C]{b.span}.Get() }

// A Query4 is a [Query1] for four component types.
type Query4[A, B, C, D any] struct{ query }

// NewQuery4 returns a query over w.
func NewQuery4[A, B, C, D any](w *World, a *TypeOf[A], b *TypeOf[B], c *TypeOf[C], d *TypeOf[D], filters ...Filter) *Query4[A, B, C, D] {
	return &Query4[A, B, C, D]{newQuery(w, filters, a, b, c, d)}
}

// All visits the entities one by one; see [Query1.All].
func (q *Query4[A, B, C, D]) All() iter.Seq[Row4[A, B, C, D]] {
	return func(yield func(Row4[A, B, C, D]) bool) {
		var at store.Cursor
		w := q.world
		for q.begin(&at); at.Next(); {
			for first, seen := at.From, w.store.Changes; first < at.To; first += 64 {
				ids, a, b, c, d := store.Cell[ID](at.Chunk.IDs(), first), store.Cell[A](at.Columns[0], first), store.Cell[B](at.Columns[1], first), store.Cell[C](at.Columns[2], first), store.Cell[D](at.Columns[3], first)
				for word := at.Word(first); word != 0; word &= word - 1 {
					i := bits.TrailingZeros64(word)
					if !yield(Row4[A, B, C, D]{row{w, store.After(ids, i)}, store.After(a, i), store.After(b, i), store.After(c, i), store.After(d, i)}) {
						return
					}
					if w.store.Changes != seen {
						at.To = first + bits.Len64(word^(word-1))
						break
					}
				}
			}
		}
	}
}

// Slices visits the entities in contiguous runs; see [Query1.Slices].
func (q *Query4[A, B, C, D]) Slices() iter.Seq[Span4[A, B, C, D]] {
	return func(yield func(Span4[A, B, C, D]) bool) {
		q.each(false, func(b block) bool { return yield(Span4[A, B, C, D]{b.span}) })
	}
}

// Blocks visits the entities in columns with a mask; see [Query1.Blocks].
func (q *Query4[A, B, C, D]) Blocks() iter.Seq[Block4[A, B, C, D]] {
	return func(yield func(Block4[A, B, C, D]) bool) {
		q.each(true, func(b block) bool { return yield(Block4[A, B, C, D]{b}) })
	}
}

// Parallel spreads the entities over the cores; see [Query1.Parallel].
func (q *Query4[A, B, C, D]) Parallel(work func(span Span4[A, B, C, D], later *Deferred)) {
	q.parallel(func(s span, later *Deferred) { work(Span4[A, B, C, D]{s}, later) })
}

// A Row4 is one entity of a [Query4].
type Row4[A, B, C, D any] struct {
	row
	a *A
	b *B
	c *C
	d *D
}

// Get returns the entity's components.
func (r Row4[A, B, C, D]) Get() (*A, *B, *C, *D) { return r.a, r.b, r.c, r.d }

// A Span4 is a run of entities of a [Query4].
type Span4[A, B, C, D any] struct{ span }

// Get returns the entities' components, in the order of their ids in IDs.
func (s Span4[A, B, C, D]) Get() ([]A, []B, []C, []D) {
	return column[A](&s.span, 0), column[B](&s.span, 1), column[C](&s.span, 2), column[D](&s.span, 3)
}

// A Block4 is rows of a [Query4], of which its Mask or Rows say which to use.
type Block4[A, B, C, D any] struct{ block }

// Get returns the components of all the block's rows.
func (b Block4[A, B, C, D]) Get() ([]A, []B, []C, []D) { return Span4[A, B, C, D]{b.span}.Get() }
