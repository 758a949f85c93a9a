package entity

import (
	"fmt"
	"iter"
	"reflect"
	"slices"
)

// AnyBus is a [Bus], a [KeyedBus] or a [WorldBus], whatever its handlers.
type AnyBus interface {
	Name() string
	dynamic() DynamicBus
}

// A DynamicBus is a bus whose types are known only at run time, as a tool or a
// binding to another language has it. Its methods panic on a value of the
// wrong type, as those of package reflect do.
type DynamicBus struct {
	Name string
	// Handler is the type of the handlers.
	Handler reflect.Type
	// Address is [ID] for a Bus, the key's type for a KeyedBus, and nil for a WorldBus.
	Address reflect.Type
	// Order is the order value that Connect gives to a handler.
	Order int
	// Note is what [Annotate] gave the bus, or nil.
	Note any

	local      int // identifies the declaration
	fallback   bool
	handlers   func(w *World, address any, yield func(reflect.Value) bool)
	connect    func(ctx Context, address, handler any, order int) error
	disconnect func(ctx Context, address any)
}

// At dispatches to the handlers at an address, or at all of them if it is nil.
// Each value has the type Handler.
func (b DynamicBus) At(w *World, address any) iter.Seq[reflect.Value] {
	return func(yield func(reflect.Value) bool) { b.handlers(w, address, yield) }
}

// Connect adds a handler until ctx ends. A WorldBus ignores the address.
func (b DynamicBus) Connect(ctx Context, address any, handler reflect.Value) error {
	return b.connect(ctx, address, handler.Convert(b.Handler).Interface(), b.Order)
}

// Disconnect removes ctx's handler at an address, or at all of them if it is nil.
func (b DynamicBus) Disconnect(ctx Context, address any) { b.disconnect(ctx, address) }

// addressedBus is what a Bus and a KeyedBus have in common. B is the bus's own type.
type addressedBus[B any, K comparable, H any] interface {
	Name() string
	WithOrder(int) B
	ConnectTo(Context, K, H) error
	DisconnectFrom(Context, K)
	Disconnect(Context)
	At(*World, K) iter.Seq[H]
	All(*World) iter.Seq2[K, H]
}

func dynamicOf[K comparable, H any, B addressedBus[B, K, H]](b B, local, order int) DynamicBus {
	return DynamicBus{
		Name: b.Name(), Handler: reflect.TypeFor[H](), Address: reflect.TypeFor[K](), Order: order, local: local,
		handlers: func(w *World, address any, yield func(reflect.Value) bool) {
			if address == nil {
				b.All(w)(func(_ K, handler H) bool { return yield(valueOf(handler)) })
			} else {
				b.At(w, address.(K))(func(handler H) bool { return yield(valueOf(handler)) })
			}
		},
		connect: func(ctx Context, address, handler any, order int) error {
			return b.WithOrder(order).ConnectTo(ctx, address.(K), handler.(H))
		},
		disconnect: func(ctx Context, address any) {
			if address == nil {
				b.Disconnect(ctx)
			} else {
				b.DisconnectFrom(ctx, address.(K))
			}
		},
	}
}

// valueOf keeps an interface type, which reflect.ValueOf would look through.
func valueOf[H any](handler H) reflect.Value { return reflect.ValueOf(&handler).Elem() }

func (b Bus[H]) dynamic() DynamicBus         { return b.bus.dynamic() }
func (b WorldBus[H]) dynamic() DynamicBus    { return b.bus.dynamic() }
func (b KeyedBus[K, H]) dynamic() DynamicBus { return dynamicOf[K, H](b, b.local, b.order) }

//go:noinline
func (b busDeclaration) dynamic() DynamicBus { return b.def.dynamic(b) }

func dynamicBus[H any](b busDeclaration) DynamicBus {
	return dynamicOf[ID, H](Bus[H]{b}, b.local, b.order)
}

func dynamicWorldBus[H any](declared busDeclaration) DynamicBus {
	b := WorldBus[H]{declared}
	return DynamicBus{
		Name: b.Name(), Handler: reflect.TypeFor[H](), Order: declared.order, local: declared.local,
		handlers: func(w *World, _ any, yield func(reflect.Value) bool) {
			b.All(w)(func(handler H) bool { return yield(valueOf(handler)) })
		},
		connect: func(ctx Context, _, handler any, order int) error {
			return b.WithOrder(order).Connect(ctx, handler.(H))
		},
		disconnect: func(ctx Context, _ any) { b.Disconnect(ctx) },
	}
}

// Annotate returns the bus with a note for whoever finds it by name. Package
// behavior keeps there what reflection cannot tell it.
func Annotate(bus AnyBus, note any) AnyBus {
	return amended{bus, func(b *DynamicBus) { b.Note = note }}
}

// Fallback returns the bus as one that is offered only while no other has its name.
// It suits a bus that nobody asked to have offered, whose name must not fail a load.
func Fallback(bus AnyBus) AnyBus { return amended{bus, func(b *DynamicBus) { b.fallback = true }} }

type amended struct {
	AnyBus
	amend func(*DynamicBus)
}

func (a amended) dynamic() DynamicBus {
	b := a.AnyBus.dynamic()
	a.amend(&b)
	return b
}

// Dynamic returns the bus as one whose types are known only at run time.
func Dynamic(bus AnyBus) DynamicBus { return bus.dynamic() }

// An offer is one Gem's listing of a bus. Several may list the same one.
type offer struct {
	DynamicBus
	gem string
	by  *int // tells apart the calls of OfferBuses
}

// OfferBuses lets [Registry.Bus] find the buses of the named Gem, all or none,
// until withdraw is called. It fails if another bus has the name of one, unless
// either is a [Fallback].
func (r *Registry) OfferBuses(gem string, buses ...AnyBus) (withdraw func(), err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	offers, by := slices.Clone(r.offers), new(int)
	for _, b := range buses {
		if b == nil || reflect.ValueOf(b).IsZero() {
			return nil, fmt.Errorf("a bus that Gem %s lists is nil, or was never declared; remove it", gem)
		}
		added := offer{b.dynamic(), gem, by}
		for _, other := range offers {
			if other.Name == added.Name && other.local != added.local && !other.fallback && !added.fallback {
				return nil, fmt.Errorf("two buses are named %q, in Gems %s and %s; rename one", added.Name, other.gem, gem)
			}
		}
		offers = append(offers, added)
	}
	r.offers = offers
	r.changes.Add(uint64(len(buses)))
	return func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.offers = slices.DeleteFunc(r.offers, func(o offer) bool { return o.by == by })
		r.changes.Add(uint64(len(buses)))
	}, nil
}

// Bus returns the offered bus with exactly this name, with its note if any Gem gave it
// one. Of several that are each a [Fallback], it returns none.
func (r *Registry) Bus(name string) (bus DynamicBus, ok bool) {
	r.read(func() { bus, ok = r.bus(name) })
	return bus, ok
}

func (r *Registry) bus(name string) (bus DynamicBus, ok bool) {
	listed := slices.ContainsFunc(r.offers, func(o offer) bool { return o.Name == name && !o.fallback })
	for _, o := range r.offers {
		switch {
		case o.Name != name || listed && o.fallback:
		case !ok:
			bus, ok = o.DynamicBus, true
		case o.local != bus.local:
			return DynamicBus{}, false
		}
	}
	for _, o := range r.offers {
		if ok && bus.Note == nil && o.local == bus.local {
			bus.Note = o.Note
		}
	}
	return bus, ok
}

// Buses returns those that [Registry.Bus] can find, oldest first.
func (r *Registry) Buses() (buses []DynamicBus) {
	r.read(func() {
		for _, o := range r.offers {
			if bus, ok := r.bus(o.Name); ok && !slices.ContainsFunc(buses, func(b DynamicBus) bool { return b.Name == o.Name }) {
				buses = append(buses, bus)
			}
		}
	})
	return buses
}
