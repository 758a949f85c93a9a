package entity

import (
	"iter"

	"github.com/facet-engine/facet/ebus"
)

// A KeyedBus declares a bus that has an address for each key, in each world. It
// follows the rules of [Bus], but visits addresses in the order that they got
// their first handler.
type KeyedBus[K comparable, H any] struct {
	local int
	order int
	spec  *busSpec[K]
}

// NewKeyedBus declares a bus for handlers of type H, an interface or a func.
func NewKeyedBus[K comparable, H any](name string, options ...ebus.Option) KeyedBus[K, H] {
	return KeyedBus[K, H]{local: newLocalIndex(), spec: &busSpec[K]{name: name, options: options}}
}

// WithHooks completes a declaration; see [Bus.WithHooks].
func (b KeyedBus[K, H]) WithHooks(connected, disconnected func(*World, K, H)) KeyedBus[K, H] {
	hooked := NewKeyedBus[K, H](b.spec.name, b.spec.options...).WithOrder(b.order)
	hooked.spec.connected, hooked.spec.disconnected = untypedHook(connected), untypedHook(disconnected)
	return hooked
}

// WithOrder returns the same bus with another order value; see [Bus.WithOrder].
func (b KeyedBus[K, H]) WithOrder(order int) KeyedBus[K, H] {
	b.order = order
	return b
}

// Name returns the name that the bus was declared with.
func (b KeyedBus[K, H]) Name() string { return b.spec.name }

// ConnectTo adds a handler at key until ctx ends; see [Bus.ConnectTo].
func (b KeyedBus[K, H]) ConnectTo(ctx Context, key K, handler H) error {
	head := ctx.links()
	if head == nil {
		return b.spec.refuse(ErrContextEnded)
	}
	s := b.state(ctx.world)
	if s == nil {
		s = newKeyedBusState[K, H](ctx.world, b.spec)
		ctx.world.addBus(b.local, s, &s.base)
	}
	return s.base.connect(ctx, head, key, handler, b.order)
}

// DisconnectFrom removes ctx's handler at key, if it has one.
func (b KeyedBus[K, H]) DisconnectFrom(ctx Context, key K) {
	if !ctx.Ended() && b.state(ctx.world) != nil {
		b.state(ctx.world).base.disconnect(ctx, key)
	}
}

// Disconnect removes ctx's handlers from every address.
func (b KeyedBus[K, H]) Disconnect(ctx Context) {
	if !ctx.Ended() && b.state(ctx.world) != nil {
		b.state(ctx.world).base.disconnectAll(ctx)
	}
}

// At dispatches to the handlers at key in w.
func (b KeyedBus[K, H]) At(w *World, key K) iter.Seq[H] {
	return func(yield func(H) bool) {
		if s := b.state(w); s != nil {
			s.handlers.At(key)(yield)
		}
	}
}

// ReverseAt dispatches to the handlers at key in w, last first.
func (b KeyedBus[K, H]) ReverseAt(w *World, key K) iter.Seq[H] {
	return func(yield func(H) bool) {
		if s := b.state(w); s != nil {
			s.handlers.ReverseAt(key)(yield)
		}
	}
}

// All dispatches to every address in w, finishing one before it begins the next.
func (b KeyedBus[K, H]) All(w *World) iter.Seq2[K, H] {
	return func(yield func(K, H) bool) {
		if s := b.state(w); s != nil {
			s.handlers.All()(yield)
		}
	}
}

// Reverse is [KeyedBus.All] with the order of addresses and of handlers inverted.
func (b KeyedBus[K, H]) Reverse(w *World) iter.Seq2[K, H] {
	return func(yield func(K, H) bool) {
		if s := b.state(w); s != nil {
			s.handlers.Reverse()(yield)
		}
	}
}

// FirstAt returns the handler at key that a dispatch would call first, if
// there is one.
func (b KeyedBus[K, H]) FirstAt(w *World, key K) (first H, ok bool) {
	if s := b.state(w); s != nil {
		return s.handlers.FirstAt(key)
	}
	return first, false
}

// Len returns the number of connections at all addresses in w.
func (b KeyedBus[K, H]) Len(w *World) int {
	if s := b.state(w); s != nil {
		return s.handlers.Len()
	}
	return 0
}

// LenAt returns the number of connections at key in w.
func (b KeyedBus[K, H]) LenAt(w *World, key K) int {
	if s := b.state(w); s != nil {
		return s.handlers.LenAt(key)
	}
	return 0
}

// state returns nil until the bus has had a handler in w.
func (b KeyedBus[K, H]) state(w *World) *keyedBusState[K, H] {
	s, _ := w.local(b.local).(*keyedBusState[K, H])
	return s
}

type keyedBusState[K comparable, H any] struct {
	handlers *ebus.Keyed[K, H]
	base     listState[K]
}

func newKeyedBusState[K comparable, H any](w *World, spec *busSpec[K]) *keyedBusState[K, H] {
	s := &keyedBusState[K, H]{handlers: ebus.NewKeyed[K, H](spec.name, spec.options...)}
	s.base.handlers, s.base.ranks = s.handlers, map[K]int{}
	s.base.addresses = func(yield func(K)) {
		for key := range s.handlers.All() {
			yield(key)
		}
	}
	s.base.setUp(w, spec, func(m *member[K], order int) (ebus.Connection, error) {
		return s.handlers.ConnectOrdered(m.key.address, handlerOf[H](m.handler), order)
	})
	return s
}
