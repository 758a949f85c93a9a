package ebus

import "iter"

// A Bus has one address. The zero value is an unnamed bus for any number of
// handlers, which makes a Bus of funcs a plain event. Do not copy a Bus.
type Bus[H any] struct {
	policy policy
	list   list
}

// New returns an empty bus. Its name appears in errors.
func New[H any](name string, options ...Option) *Bus[H] {
	return &Bus[H]{policy: newPolicy(name, options)}
}

// Connect adds a handler with order value 0. Each call makes a connection of
// its own. Only a [SingleHandler] bus can fail.
func (b *Bus[H]) Connect(handler H) (Connection, error) {
	return b.ConnectOrdered(handler, 0)
}

// ConnectOrdered adds a handler that runs before those with a higher order value.
func (b *Bus[H]) ConnectOrdered(handler H, order int) (Connection, error) {
	r, err := b.policy.admit(b.list.count, order)
	if err != nil {
		return Connection{}, err
	}
	add(&b.list, handler, r)
	return Connection{&b.list, r}, nil
}

// All dispatches to the handlers in order.
func (b *Bus[H]) All() iter.Seq[H] {
	// A defer here would stop this function from being inlined into the
	// caller's loop, and nearly double the cost of each handler.
	return func(yield func(H) bool) {
		if b.list.count == 0 {
			return
		}
		outer, v := b.policy.enter(), b.list.open()
		live := v.live
		for i, handler := range v.handlers.(*columnOf[H]).items[:len(live)] {
			if live[i] && !yield(handler) {
				break
			}
		}
		v.readers--
		b.policy.depth = outer
	}
}

// Reverse dispatches to the handlers, last first.
func (b *Bus[H]) Reverse() iter.Seq[H] {
	return func(yield func(H) bool) {
		visit(&b.list, &b.policy, b.policy.serial, true, yield)
	}
}

// First returns the handler that a dispatch would call first, if there is one.
func (b *Bus[H]) First() (first H, ok bool) {
	for handler := range b.All() {
		return handler, true
	}
	return first, false
}

// Len returns the number of connections.
func (b *Bus[H]) Len() int { return b.list.count }

// Unwind forgets the dispatches that were left by a panic. Call it after
// recovering, when no dispatch is running. Without it each such dispatch keeps
// counting towards [MaxDepth].
func (b *Bus[H]) Unwind() {
	b.policy.depth = 0
	b.list.unwind()
}
