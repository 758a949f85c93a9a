package entity

import "github.com/facet-engine/facet/ebus"

// Go compiles each method of a generic type again in every package that can see an
// instance of it, along with all the generic code that it reaches. That is most of
// the time to build a Gem. So the methods of a Bus and a WorldBus hold only the
// paths that must be fast. For the rest they call:
//
//   - functions that hold handlers as any. These are marked noinline, since to
//     inline one is to see the generic types in its body;
//   - the funcs of a definition, which are compiled only where the bus is declared.

// A busDeclaration is a [Bus] or a [WorldBus] without the type of its handlers.
type busDeclaration struct {
	local int // of its typed handlers in a world; the next is that of their members
	order int
	def   *busDefinition
}

type busDefinition struct {
	spec    busSpec[ID]
	start   func(*World, busDeclaration) // gives a world the bus's state
	dynamic func(busDeclaration) DynamicBus
}

//go:noinline
func declareBus(name string, options []ebus.Option, start func(*World, busDeclaration), dynamic func(busDeclaration) DynamicBus) busDeclaration {
	return busDeclaration{def: &busDefinition{busSpec[ID]{name: name, options: options}, start, dynamic}}.withHooks(nil, nil)
}

// withHooks returns a new bus.
//
//go:noinline
func (b busDeclaration) withHooks(connected, disconnected func(*World, ID, any)) busDeclaration {
	def := *b.def
	def.spec.connected, def.spec.disconnected = connected, disconnected
	return busDeclaration{local: int(localCount.Add(2)) - 1, order: b.order, def: &def}
}

// membersOf returns nil until the bus has had a handler in w.
func membersOf[M any](w *World, b busDeclaration) *M {
	m, _ := w.local(b.local + 1).(*M)
	return m
}

// startMembers is membersOf for a context that is to connect. It also returns the context's links.
func startMembers[M any](ctx Context, b busDeclaration) (*M, *chain, error) {
	head := ctx.links()
	if head == nil {
		return nil, nil, b.def.spec.refuse(ErrContextEnded)
	}
	m := membersOf[M](ctx.world, b)
	if m == nil {
		b.def.start(ctx.world, b)
		m = membersOf[M](ctx.world, b)
	}
	return m, head, nil
}
