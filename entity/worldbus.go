package entity

import (
	"iter"

	"github.com/facet-engine/facet/ebus"
)

// A WorldBus declares a bus with one address in each world. It follows the
// rules of [Bus]. With [ebus.SingleHandler] it is the interface to a singleton.
type WorldBus[H any] struct{ bus busDeclaration }

// NewWorldBus declares a bus for handlers of type H, an interface or a func.
func NewWorldBus[H any](name string, options ...ebus.Option) WorldBus[H] {
	return WorldBus[H]{declareBus(name, options, startList[H], dynamicWorldBus[H])}
}

// WithHooks completes a declaration; see [Bus.WithHooks].
func (b WorldBus[H]) WithHooks(connected, disconnected func(*World, H)) WorldBus[H] {
	return WorldBus[H]{b.bus.withHooks(addressedHook(connected), addressedHook(disconnected))}
}

//go:noinline
func addressedHook[H any](hook func(*World, H)) func(*World, ID, any) {
	if hook == nil {
		return nil
	}
	return func(w *World, _ ID, handler any) { hook(w, handlerOf[H](handler)) }
}

// WithOrder returns the same bus with another order value; see [Bus.WithOrder].
func (b WorldBus[H]) WithOrder(order int) WorldBus[H] {
	b.bus.order = order
	return b
}

// Name returns the name that the bus was declared with.
func (b WorldBus[H]) Name() string { return b.bus.def.spec.name }

// Connect adds a handler until ctx ends; see [Bus.ConnectTo].
func (b WorldBus[H]) Connect(ctx Context, handler H) error { return b.bus.connect(ctx, handler) }

// Disconnect removes ctx's handler, if it has one.
func (b WorldBus[H]) Disconnect(ctx Context) { b.bus.disconnect(ctx) }

// All dispatches to the handlers in w.
func (b WorldBus[H]) All(w *World) iter.Seq[H] {
	return func(yield func(H) bool) {
		if handlers, ok := w.local(b.bus.local).(*ebus.Bus[H]); ok {
			handlers.All()(yield)
		}
	}
}

// Reverse dispatches to the handlers in w, last first.
func (b WorldBus[H]) Reverse(w *World) iter.Seq[H] {
	return func(yield func(H) bool) {
		if handlers, ok := w.local(b.bus.local).(*ebus.Bus[H]); ok {
			handlers.Reverse()(yield)
		}
	}
}

// First returns the handler that a dispatch would call first, if there is one.
func (b WorldBus[H]) First(w *World) (first H, ok bool) {
	if handlers, ok := w.local(b.bus.local).(*ebus.Bus[H]); ok {
		return handlers.First()
	}
	return first, false
}

// Len returns the number of handlers in w.
func (b WorldBus[H]) Len(w *World) int {
	if handlers, ok := w.local(b.bus.local).(*ebus.Bus[H]); ok {
		return handlers.Len()
	}
	return 0
}

// startList gives a world the handlers of a WorldBus.
func startList[H any](w *World, b busDeclaration) {
	handlers := ebus.New[H](b.def.spec.name, b.def.spec.options...)
	w.setLocal(b.local, handlers)
	b.startList(w, handlers, func(handler any, order int) (ebus.Connection, error) {
		return handlers.ConnectOrdered(handlerOf[H](handler), order)
	})
}

//go:noinline
func (b busDeclaration) startList(w *World, handlers handlerList, insert func(handler any, order int) (ebus.Connection, error)) {
	s := &listState[ID]{handlers: handlers} // all at the address zero
	s.setUp(w, &b.def.spec, func(m *member[ID], order int) (ebus.Connection, error) { return insert(m.handler, order) })
	w.addBus(b.local+1, s, s)
}

// connect is [WorldBus.Connect].
//
//go:noinline
func (b busDeclaration) connect(ctx Context, handler any) error {
	s, head, err := startMembers[listState[ID]](ctx, b)
	if err != nil {
		return err
	}
	return s.connect(ctx, head, 0, handler, b.order)
}

// disconnect is [WorldBus.Disconnect].
//
//go:noinline
func (b busDeclaration) disconnect(ctx Context) {
	if ctx.Ended() {
		return
	}
	if s := membersOf[listState[ID]](ctx.world, b); s != nil {
		s.disconnect(ctx, 0)
	}
}
