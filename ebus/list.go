package ebus

import (
	"cmp"
	"slices"
	"sort"
)

// A rank places a handler in its list, and identifies it.
type rank struct {
	order  int
	serial uint64
}

func (r rank) compare(other rank) int {
	return cmp.Or(cmp.Compare(r.order, other.order), cmp.Compare(r.serial, other.serial))
}

// A view is a list's handlers in rank order. While a dispatch reads it, the
// only change it sees is a handler marked as no longer live. The columns are
// separate so that a dispatch touches little memory.
type view[H any] struct {
	handlers []H
	live     []bool
	ranks    []rank
	readers  int
}

func (v *view[H]) resize(n int) {
	clear(v.handlers[min(n, len(v.handlers)):])
	room := max(0, n-len(v.ranks))
	if n > cap(v.ranks) {
		room = max(room, len(v.ranks)) // append alone grows a large slice by only a quarter
	}
	v.handlers = slices.Grow(v.handlers, room)[:n]
	v.live = slices.Grow(v.live, room)[:n]
	v.ranks = slices.Grow(v.ranks, room)[:n]
}

func (v *view[H]) put(i int, handler H, r rank) {
	v.handlers[i], v.live[i], v.ranks[i] = handler, true, r
}

func (v *view[H]) remove(r rank) bool {
	i, found := slices.BinarySearchFunc(v.ranks, r, rank.compare)
	if !found || !v.live[i] {
		return false
	}
	var none H
	v.handlers[i], v.live[i] = none, false
	return true
}

func (v *view[H]) compact() {
	kept := 0
	for i, live := range v.live {
		if live {
			v.put(kept, v.handlers[i], v.ranks[i])
			kept++
		}
	}
	v.resize(kept)
}

// merge puts sorted pending handlers in their places, last first, so that no handler
// moves more than once.
func (v *view[H]) merge(pending []pendingAdd[H]) {
	unmoved := len(v.ranks)
	v.resize(unmoved + len(pending))
	for i, a := range slices.Backward(pending) {
		at, _ := slices.BinarySearchFunc(v.ranks[:unmoved], a.rank, rank.compare)
		copy(v.handlers[at+i+1:], v.handlers[at:unmoved])
		copy(v.live[at+i+1:], v.live[at:unmoved])
		copy(v.ranks[at+i+1:], v.ranks[at:unmoved])
		v.put(at+i, a.handler, a.rank)
		unmoved = at
	}
}

// A pendingAdd is a handler that could not simply be appended to the view.
type pendingAdd[H any] struct {
	handler H
	rank    rank
	gone    bool
}

// byRank sorts pending handlers. Unlike slices.SortFunc, package sort is not compiled
// again for each handler type, which would be a large part of building a Gem.
type byRank[H any] []pendingAdd[H]

func (s *byRank[H]) Len() int           { return len(*s) }
func (s *byRank[H]) Less(i, j int) bool { return (*s)[i].rank.compare((*s)[j].rank) < 0 }
func (s *byRank[H]) Swap(i, j int)      { (*s)[i], (*s)[j] = (*s)[j], (*s)[i] }

// A list holds the handlers at one address.
type list[H any] struct {
	current *view[H]
	pending byRank[H]  // oldest first; merged in before the next dispatch
	retired []*view[H] // replaced while a dispatch was still reading them
	count   int
	gaps    int // removed handlers that still take up room
}

func (l *list[H]) add(handler H, r rank) {
	if l.current == nil {
		l.current = new(view[H])
	}
	l.count++
	v := l.current
	n := len(v.ranks)
	if v.readers > 0 || len(l.pending) > 0 || (n > 0 && v.ranks[n-1].order > r.order) {
		l.pending = append(l.pending, pendingAdd[H]{handler: handler, rank: r})
		return
	}
	v.resize(n + 1)
	v.put(n, handler, r)
}

func (l *list[H]) remove(r rank) bool {
	if !l.current.remove(r) && !l.removePending(r) {
		return false
	}
	l.dropRetired()
	for _, v := range l.retired {
		v.remove(r)
	}
	l.count--
	l.gaps++
	// A list that is never dispatched must not grow without end.
	if l.gaps > l.count && l.current.readers == 0 {
		l.tidy()
	}
	return true
}

func (l *list[H]) removePending(r rank) bool {
	i, found := slices.BinarySearchFunc(l.pending, r.serial, func(a pendingAdd[H], serial uint64) int {
		return cmp.Compare(a.rank.serial, serial)
	})
	if !found || l.pending[i].gone {
		return false
	}
	l.pending[i] = pendingAdd[H]{rank: r, gone: true}
	return true
}

// capacity is how many handlers the list has memory for.
func (l *list[H]) capacity() int { return cap(l.current.ranks) + cap(l.pending) }

func (l *list[H]) dropRetired() {
	l.retired = slices.DeleteFunc(l.retired, func(v *view[H]) bool { return v.readers == 0 })
}

// open starts a dispatch on a list that has handlers. The caller decrements
// the view's readers when it is done.
func (l *list[H]) open() *view[H] {
	if len(l.pending) > 0 || (l.gaps > l.count/4 && l.current.readers == 0) {
		l.tidy()
	}
	l.current.readers++
	return l.current
}

// tidy merges the pending handlers, and closes the gaps once they are worth a pass over
// the list. It works in place unless a dispatch is reading the current view.
func (l *list[H]) tidy() {
	if v := l.current; v.readers > 0 {
		l.dropRetired()
		l.retired = append(l.retired, v)
		l.current = &view[H]{handlers: slices.Clone(v.handlers), live: slices.Clone(v.live), ranks: slices.Clone(v.ranks)}
	}
	if l.gaps > l.count/4 {
		l.current.compact()
	}
	l.pending = slices.DeleteFunc(l.pending, func(a pendingAdd[H]) bool { return a.gone })
	sort.Sort(&l.pending)
	l.current.merge(l.pending)
	clear(l.pending)
	l.pending, l.gaps = l.pending[:0], len(l.current.ranks)-l.count
}

// unwind forgets the dispatches that a panic abandoned.
func (l *list[H]) unwind() {
	if l.current != nil {
		l.current.readers = 0
	}
	l.retired = nil
}
