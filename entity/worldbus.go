package entity

import (
	"iter"

	"github.com/facet-engine/facet/ebus"
)

// A WorldBus declares a bus with one address in each world. It follows the
// rules of [Bus]. With [ebus.SingleHandler] it is the interface to a singleton.
type WorldBus[H any] struct {
	local int
	order int
	spec  *busSpec[ID]
}

// NewWorldBus declares a bus for handlers of type H, an interface or a func.
func NewWorldBus[H any](name string, options ...ebus.Option) WorldBus[H] {
	return WorldBus[H]{local: newLocalIndex(), spec: &busSpec[ID]{name: name, options: options}}
}

// WithHooks completes a declaration; see [Bus.WithHooks].
func (b WorldBus[H]) WithHooks(connected, disconnected func(*World, H)) WorldBus[H] {
	addressed := func(hook func(*World, H)) func(*World, ID, any) {
		if hook == nil {
			return nil
		}
		return func(w *World, _ ID, handler any) { hook(w, handlerOf[H](handler)) }
	}
	hooked := NewWorldBus[H](b.spec.name, b.spec.options...).WithOrder(b.order)
	hooked.spec.connected, hooked.spec.disconnected = addressed(connected), addressed(disconnected)
	return hooked
}

// WithOrder returns the same bus with another order value; see [Bus.WithOrder].
func (b WorldBus[H]) WithOrder(order int) WorldBus[H] {
	b.order = order
	return b
}

// Name returns the name that the bus was declared with.
func (b WorldBus[H]) Name() string { return b.spec.name }

// Connect adds a handler until ctx ends; see [Bus.ConnectTo].
func (b WorldBus[H]) Connect(ctx Context, handler H) error {
	head := ctx.links()
	if head == nil {
		return b.spec.refuse(ErrContextEnded)
	}
	s := b.state(ctx.world)
	if s == nil {
		s = newWorldBusState[H](ctx.world, b.spec)
		ctx.world.addBus(b.local, s, &s.base)
	}
	return s.base.connect(ctx, head, 0, handler, b.order)
}

// Disconnect removes ctx's handler, if it has one.
func (b WorldBus[H]) Disconnect(ctx Context) {
	if !ctx.Ended() && b.state(ctx.world) != nil {
		b.state(ctx.world).base.disconnect(ctx, 0)
	}
}

// All dispatches to the handlers in w.
func (b WorldBus[H]) All(w *World) iter.Seq[H] {
	return func(yield func(H) bool) {
		if s := b.state(w); s != nil {
			s.handlers.All()(yield)
		}
	}
}

// Reverse dispatches to the handlers in w, last first.
func (b WorldBus[H]) Reverse(w *World) iter.Seq[H] {
	return func(yield func(H) bool) {
		if s := b.state(w); s != nil {
			s.handlers.Reverse()(yield)
		}
	}
}

// First returns the handler that a dispatch would call first, if there is one.
func (b WorldBus[H]) First(w *World) (first H, ok bool) {
	if s := b.state(w); s != nil {
		return s.handlers.First()
	}
	return first, false
}

// Len returns the number of handlers in w.
func (b WorldBus[H]) Len(w *World) int {
	if s := b.state(w); s != nil {
		return s.handlers.Len()
	}
	return 0
}

// state returns nil until the bus has had a handler in w.
func (b WorldBus[H]) state(w *World) *worldBusState[H] {
	s, _ := w.local(b.local).(*worldBusState[H])
	return s
}

type worldBusState[H any] struct {
	handlers *ebus.Bus[H]
	base     listState[ID] // all at the address zero
}

func newWorldBusState[H any](w *World, spec *busSpec[ID]) *worldBusState[H] {
	s := &worldBusState[H]{handlers: ebus.New[H](spec.name, spec.options...)}
	s.base.handlers = s.handlers
	s.base.setUp(w, spec, func(m *member[ID], order int) (ebus.Connection, error) {
		return s.handlers.ConnectOrdered(handlerOf[H](m.handler), order)
	})
	return s
}
