package ebus

import (
	"iter"
	"slices"
)

// Bounds on the memory that a Keyed bus keeps from addresses that have emptied.
const (
	maxSpareAddresses = 1024
	maxSpareHandlers  = 16
)

// A Keyed bus has an address for each key. An address exists only while
// it has handlers. The zero value is an unnamed bus for any number of
// handlers. Do not copy a Keyed.
type Keyed[K comparable, H any] struct {
	policy    policy
	byKey     map[K]*address[K, H]
	addresses list             // of *address, oldest first, because map order is random
	spare     []*address[K, H] // emptied, and kept so that connecting need not allocate
	count     int
	open      int // dispatches begun and not finished
}

type address[K comparable, H any] struct {
	bus      *Keyed[K, H]
	key      K
	rank     rank
	handlers list // of H
}

func (a *address[K, H]) remove(r rank) bool {
	if !a.handlers.remove(r) {
		return false
	}
	a.bus.count--
	if a.handlers.count == 0 {
		a.bus.close(a)
	}
	return true
}

// addressFor returns the address for key, which gets the given rank if it is new.
func (b *Keyed[K, H]) addressFor(key K, r rank) *address[K, H] {
	a := b.byKey[key]
	if a != nil {
		return a
	}
	if n := len(b.spare); n > 0 {
		a = b.spare[n-1]
		b.spare = slices.Delete(b.spare, n-1, n)
	} else {
		a = &address[K, H]{bus: b}
	}
	if b.byKey == nil {
		b.byKey = make(map[K]*address[K, H])
	}
	a.key, a.rank, b.byKey[key] = key, r, a
	add(&b.addresses, a, r)
	return a
}

// close removes an empty address. An old Connection to it cannot harm its next
// user, because ranks are never reused.
func (b *Keyed[K, H]) close(a *address[K, H]) {
	delete(b.byKey, a.key)
	b.addresses.remove(a.rank)
	if len(b.spare) < maxSpareAddresses && a.handlers.capacity() <= maxSpareHandlers {
		var none K
		a.key, b.spare = none, append(b.spare, a)
	}
}

// NewKeyed returns an empty bus. Its name appears in errors.
func NewKeyed[K comparable, H any](name string, options ...Option) *Keyed[K, H] {
	return &Keyed[K, H]{policy: newPolicy(name, options)}
}

// Connect adds a handler at key with order value 0. Each call makes a
// connection of its own. Only a [SingleHandler] bus can fail.
func (b *Keyed[K, H]) Connect(key K, handler H) (Connection, error) {
	return b.ConnectOrdered(key, handler, 0)
}

// ConnectOrdered adds a handler that runs before those at the same key with a
// higher order value.
func (b *Keyed[K, H]) ConnectOrdered(key K, handler H, order int) (Connection, error) {
	r, err := b.policy.admit(b.LenAt(key), order)
	if err != nil {
		return Connection{}, err
	}
	a := b.addressFor(key, rank{serial: r.serial})
	add(&a.handlers, handler, r)
	b.count++
	return Connection{a, r}, nil
}

// At dispatches to the handlers at key. The sequence can be made before there
// are any, and kept: it looks them up each time it runs.
func (b *Keyed[K, H]) At(key K) iter.Seq[H] {
	return func(yield func(H) bool) { b.event(key, false, yield) }
}

// ReverseAt dispatches to the handlers at key, last first.
func (b *Keyed[K, H]) ReverseAt(key K) iter.Seq[H] {
	return func(yield func(H) bool) { b.event(key, true, yield) }
}

// All dispatches to every address, finishing one before it begins the next.
func (b *Keyed[K, H]) All() iter.Seq2[K, H] {
	return func(yield func(K, H) bool) { b.broadcast(false, yield) }
}

// Reverse is [Keyed.All] with the order of addresses and of handlers inverted.
func (b *Keyed[K, H]) Reverse() iter.Seq2[K, H] {
	return func(yield func(K, H) bool) { b.broadcast(true, yield) }
}

// FirstAt returns the handler at key that a dispatch would call first, if
// there is one.
func (b *Keyed[K, H]) FirstAt(key K) (first H, ok bool) {
	for handler := range b.At(key) {
		return handler, true
	}
	return first, false
}

// Len returns the number of connections at all addresses.
func (b *Keyed[K, H]) Len() int { return b.count }

// LenAt returns the number of connections at key.
func (b *Keyed[K, H]) LenAt(key K) int {
	if a := b.byKey[key]; a != nil {
		return a.handlers.count
	}
	return 0
}

// Unwind forgets the dispatches that were left by a panic; see [Bus.Unwind].
func (b *Keyed[K, H]) Unwind() {
	if b.open == 0 {
		return
	}
	b.open, b.policy.depth = 0, 0
	b.addresses.unwind()
	for _, a := range b.byKey {
		a.handlers.unwind()
	}
	for _, a := range b.spare {
		a.handlers.unwind()
	}
}

func (b *Keyed[K, H]) event(key K, reverse bool, yield func(H) bool) {
	if a := b.byKey[key]; a != nil {
		b.open++
		visit(&a.handlers, &b.policy, b.policy.serial, reverse, yield)
		b.open--
	}
}

func (b *Keyed[K, H]) broadcast(reverse bool, yield func(K, H) bool) {
	serial := b.policy.serial
	var uncounted policy // the depth is counted at each address
	b.open++
	visit(&b.addresses, &uncounted, serial, reverse, func(a *address[K, H]) bool {
		return visit(&a.handlers, &b.policy, serial, reverse, func(handler H) bool {
			return yield(a.key, handler)
		})
	})
	b.open--
}
