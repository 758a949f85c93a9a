package ebus

import (
	"cmp"
	"slices"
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
type view struct {
	handlers column
	live     []bool
	ranks    []rank
	readers  int
}

func (v *view) resize(n int) {
	room := max(0, n-len(v.ranks))
	if n > cap(v.ranks) {
		room = max(room, len(v.ranks)) // append alone grows a large slice by only a quarter
	}
	v.live = slices.Grow(v.live, room)[:n]
	v.ranks = slices.Grow(v.ranks, room)[:n]
	v.handlers.resize(n, cap(v.ranks))
}

func (v *view) move(to, from, n int) {
	v.handlers.fill(to, v.handlers, from, n)
	copy(v.live[to:], v.live[from:from+n])
	copy(v.ranks[to:], v.ranks[from:from+n])
}

func (v *view) remove(r rank) bool {
	i, found := slices.BinarySearchFunc(v.ranks, r, rank.compare)
	if !found || !v.live[i] {
		return false
	}
	v.handlers.clear(i)
	v.live[i] = false
	return true
}

func (v *view) compact() {
	kept := 0
	for from := 0; from < len(v.live); from++ {
		run := from
		for from < len(v.live) && v.live[from] {
			from++
		}
		if from > run {
			v.move(kept, run, from-run)
			kept += from - run
		}
	}
	v.resize(kept)
}

// merge puts sorted pending handlers in their places, last first, so that no handler
// moves more than once.
func (v *view) merge(pending []pendingAdd, waiting column) {
	unmoved := len(v.ranks)
	v.resize(unmoved + len(pending))
	for i, a := range slices.Backward(pending) {
		at, _ := slices.BinarySearchFunc(v.ranks[:unmoved], a.rank, rank.compare)
		v.move(at+i+1, at, unmoved-at)
		v.handlers.fill(at+i, waiting, a.index, 1)
		v.live[at+i], v.ranks[at+i] = true, a.rank
		unmoved = at
	}
}

// A pendingAdd is a handler that could not simply be appended to the view.
type pendingAdd struct {
	index int // in the list's waiting column
	rank  rank
	gone  bool
}

// A list holds the handlers at one address.
type list struct {
	current *view
	pending []pendingAdd // oldest first; merged in before the next dispatch
	waiting column       // the handlers of those
	retired []*view      // replaced while a dispatch was still reading them
	count   int
	gaps    int // removed handlers that still take up room
}

// extend counts a new handler. If that can go at the end of the view, it makes room
// there; if not, it is pending, and the caller must append it to the waiting column.
func (l *list) extend(r rank) (index int, ok bool) {
	l.count++
	v := l.current
	n := len(v.ranks)
	if v.readers > 0 || len(l.pending) > 0 || (n > 0 && v.ranks[n-1].order > r.order) {
		l.pending = append(l.pending, pendingAdd{index: len(l.pending), rank: r})
		return 0, false
	}
	v.resize(n + 1)
	v.live[n], v.ranks[n] = true, r
	return n, true
}

func (l *list) remove(r rank) bool {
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

func (l *list) removePending(r rank) bool {
	i, found := slices.BinarySearchFunc(l.pending, r.serial, func(a pendingAdd, serial uint64) int {
		return cmp.Compare(a.rank.serial, serial)
	})
	if !found || l.pending[i].gone {
		return false
	}
	l.pending[i].gone = true
	l.waiting.clear(i)
	return true
}

// capacity is how many handlers the list has memory for.
func (l *list) capacity() int { return cap(l.current.ranks) + cap(l.pending) }

func (l *list) dropRetired() {
	l.retired = slices.DeleteFunc(l.retired, func(v *view) bool { return v.readers == 0 })
}

// open starts a dispatch on a list that has handlers. The caller decrements
// the view's readers when it is done.
func (l *list) open() *view {
	if len(l.pending) > 0 || (l.gaps > l.count/4 && l.current.readers == 0) {
		l.tidy()
	}
	l.current.readers++
	return l.current
}

// tidy merges the pending handlers, and closes the gaps once they are worth a pass over
// the list. It works in place unless a dispatch is reading the current view.
func (l *list) tidy() {
	if v := l.current; v.readers > 0 {
		l.dropRetired()
		l.retired = append(l.retired, v)
		l.current = &view{handlers: v.handlers.clone(), live: slices.Clone(v.live), ranks: slices.Clone(v.ranks)}
	}
	if l.gaps > l.count/4 {
		l.current.compact()
	}
	l.pending = slices.DeleteFunc(l.pending, func(a pendingAdd) bool { return a.gone })
	slices.SortFunc(l.pending, func(a, b pendingAdd) int { return a.rank.compare(b.rank) })
	l.current.merge(l.pending, l.waiting)
	l.waiting.resize(0, 0)
	l.pending, l.gaps = l.pending[:0], len(l.current.ranks)-l.count
}

// unwind forgets the dispatches that a panic abandoned.
func (l *list) unwind() {
	if l.current != nil {
		l.current.readers = 0
	}
	l.retired = nil
}
