package entity

import (
	"iter"

	"github.com/facet-engine/facet/ebus"
)

// A Bus declares a bus that has an address for each entity. It is a small
// immutable value; the handlers are in a world. An event, and a request with a
// result, is a range loop:
//
//	for h := range HealthBus.At(world, target) {
//		h.Damage(10)
//	}
//
// Handlers run by ascending order value, then oldest first. They may connect,
// disconnect and dispatch: one connected during a dispatch misses it, and one
// disconnected before its turn is skipped. Nesting deeper than [ebus.MaxDepth]
// panics with an [*ebus.DepthError].
type Bus[H any] struct{ bus busDeclaration }

// NewBus declares a bus for handlers of type H, an interface or a func. Its
// name appears in errors and tools.
func NewBus[H any](name string, options ...ebus.Option) Bus[H] {
	return Bus[H]{declareBus(name, options, startTable[H], dynamicBus[H])}
}

// WithHooks completes a declaration, returning a new bus that calls connected
// just after a handler is added and disconnected just after one is removed.
// Either may be nil. A hook may call the handler, to bring it up to date.
func (b Bus[H]) WithHooks(connected, disconnected func(*World, ID, H)) Bus[H] {
	return Bus[H]{b.bus.withHooks(untypedHook(connected), untypedHook(disconnected))}
}

// WithOrder returns the same bus with another order value for the handlers
// connected through it. Lower values run first, and the default is 0. Use it
// in a declaration to change the default, or on a single connection:
//
//	DamageBus.WithOrder(-1).Connect(ctx, shield)
func (b Bus[H]) WithOrder(order int) Bus[H] {
	b.bus.order = order
	return b
}

// Name returns the name that the bus was declared with.
func (b Bus[H]) Name() string { return b.bus.def.spec.name }

// Connect is [Bus.ConnectTo] at the address of ctx's own entity.
func (b Bus[H]) Connect(ctx Context, handler H) error {
	// Nearly every connection is made by an Activate method, to an empty address.
	if r := ctx.activating(); r != nil {
		if t, ok := ctx.world.local(b.bus.local).(*table[H]); ok {
			if s := findSlot(t, ctx.id); s != nil && t.head.fitsAlone(&s.state, b.bus.order) {
				s.state = slotState{ctx.id.generation(), ctx.world.addLink(&r.links, ctx.owner, t.head.slotHolder, ctx.id.index())}
				s.handler = handler
				t.head.alone++
				if connected := b.bus.def.spec.connected; connected != nil {
					connected(ctx.world, ctx.id, handler)
				}
				return nil
			}
		}
	}
	return b.bus.connectTo(ctx, ctx.id, handler)
}

// ConnectTo adds a handler at an entity's address, until ctx ends or that
// entity is destroyed. A context can be at any number of addresses, with one
// handler at each: connecting the same handler again does nothing, and another,
// or any func, is [ErrConnected].
func (b Bus[H]) ConnectTo(ctx Context, id ID, handler H) error {
	return b.bus.connectTo(ctx, id, handler)
}

// DisconnectFrom removes ctx's handler at an entity's address, if it has one.
func (b Bus[H]) DisconnectFrom(ctx Context, id ID) { b.bus.disconnectFrom(ctx, id, false) }

// Disconnect removes ctx's handlers from every address. There is no need to
// call it from Deactivate.
func (b Bus[H]) Disconnect(ctx Context) { b.bus.disconnectFrom(ctx, ctx.id, true) }

// At dispatches to the handlers at an entity's address. The sequence can be
// made before there are any, and kept: it looks them up each time it runs.
func (b Bus[H]) At(w *World, id ID) iter.Seq[H] {
	return func(yield func(H) bool) {
		// This is findSlot spelt out: the compiler would test each result twice.
		t, ok := w.local(b.bus.local).(*table[H])
		page := int(id.index() >> pageBits)
		if !ok || page >= len(t.pages) || t.pages[page] == nil {
			return
		}
		if s := &t.pages[page][id.index()%pageSize]; s.state.holdsAlone(id) {
			outer := w.enter(&t.head.name)
			yield(s.handler)
			w.depth = outer
		} else if s.state.link == inList {
			visitAddress(t, id, *t.head.serial, false, yield)
		}
	}
}

// ReverseAt dispatches to the handlers at an entity's address, last first.
func (b Bus[H]) ReverseAt(w *World, id ID) iter.Seq[H] {
	return func(yield func(H) bool) {
		if t, ok := w.local(b.bus.local).(*table[H]); ok {
			visitAddress(t, id, *t.head.serial, true, yield)
		}
	}
}

// All dispatches to every address in w, by ascending [ID.Index].
func (b Bus[H]) All(w *World) iter.Seq2[ID, H] {
	return func(yield func(ID, H) bool) { broadcast(w, b.bus.local, false, yield) }
}

// Reverse is [Bus.All] with the order of addresses and of handlers inverted.
func (b Bus[H]) Reverse(w *World) iter.Seq2[ID, H] {
	return func(yield func(ID, H) bool) { broadcast(w, b.bus.local, true, yield) }
}

// FirstAt returns the handler at an entity's address that a dispatch would call
// first, if there is one.
func (b Bus[H]) FirstAt(w *World, id ID) (first H, ok bool) {
	for handler := range b.At(w, id) {
		return handler, true
	}
	return first, false
}

// Len returns the number of connections at all addresses in w.
func (b Bus[H]) Len(w *World) int { return b.bus.lenOfTable(w) }

// LenAt returns the number of connections at an entity's address.
func (b Bus[H]) LenAt(w *World, id ID) int { return b.bus.lenAt(w, id) }

// enter counts a dispatch to a lone handler, and returns the depth to restore.
// The name is a pointer so that it is loaded only for the panic.
func (w *World) enter(bus *string) int {
	outer := w.depth
	if outer >= ebus.MaxDepth {
		w.depth = 0 // so that the code which recovers can dispatch
		panic(&ebus.DepthError{Bus: *bus})
	}
	w.depth++
	return outer
}
