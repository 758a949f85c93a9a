package ebus

// A column holds a view's handlers, and is all of a list that knows their type. Go
// compiles generic code again for each handler type in each package that can see it.
type column interface {
	// resize gives it n handlers, with memory for as many as the given capacity.
	resize(n, capacity int)
	// fill copies n handlers from a column of the same type, which may be this one.
	fill(at int, from column, first, n int)
	clear(i int)
	clone() column
}

type columnOf[H any] struct{ items []H }

//go:noinline
func (c *columnOf[H]) resize(n, capacity int) {
	if n > cap(c.items) {
		c.items = append(make([]H, 0, capacity), c.items...)
	}
	clear(c.items[min(n, len(c.items)):])
	c.items = c.items[:n]
}

func (c *columnOf[H]) fill(at int, from column, first, n int) {
	copy(c.items[at:], from.(*columnOf[H]).items[first:first+n])
}

func (c *columnOf[H]) clear(i int)   { clear(c.items[i : i+1]) }
func (c *columnOf[H]) clone() column { return &columnOf[H]{append([]H(nil), c.items...)} }

// add puts a handler in a list of Hs.
//
//go:noinline
func add[H any](l *list, handler H, r rank) {
	if l.current == nil {
		columns := new([2]columnOf[H])
		l.current, l.waiting = &view{handlers: &columns[0]}, &columns[1]
	}
	if i, ok := l.extend(r); ok {
		l.current.handlers.(*columnOf[H]).items[i] = handler
	} else {
		waiting := l.waiting.(*columnOf[H])
		waiting.items = append(waiting.items, handler)
	}
}

// visit dispatches to the handlers connected no later than the given serial
// number. It returns false if yield did.
func visit[H any](l *list, p *policy, serial uint64, reverse bool, yield func(H) bool) bool {
	if l.count == 0 {
		return true
	}
	outer, v := p.enter(), l.open()
	handlers, more := v.handlers.(*columnOf[H]).items, true
	for step := 0; more && step < len(v.live); step++ {
		i := step
		if reverse {
			i = len(v.live) - 1 - step
		}
		if v.live[i] && v.ranks[i].serial <= serial {
			more = yield(handlers[i])
		}
	}
	v.readers--
	p.depth = outer
	return more
}
