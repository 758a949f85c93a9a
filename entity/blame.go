package entity

import (
	"errors"
	"iter"
	"reflect"
)

// Guard calls f on behalf of the context's component. A panic in f stops the
// world, and is returned as a [*ComponentError] that names the component and
// the given method. It is for packages that call their users back, as timers do.
func (c Context) Guard(method string, f func()) error {
	w, depth := c.world, c.world.depth
	component, known := c.Component() // f may destroy it
	err := Catch(f)
	if err == nil {
		return nil
	}
	if known {
		err = w.blame(c.id, component, method, err)
	}
	w.depth = depth
	w.fail(err)
	return err
}

// Guard calls dispatch, a loop over the bus that stores each handler in
// *running before it calls that handler's method. A panic stops the world, and
// is returned as a [*ComponentError] that names the handler's component.
// Until then it costs nothing for each handler.
func (b WorldBus[H]) Guard(w *World, method string, running *H, dispatch func()) error {
	depth := w.depth
	err := Catch(dispatch)
	var none H
	handler := *running
	*running = none
	if err == nil {
		return nil
	}
	w.depth = depth
	return b.bus.fail(w, method, handler, err)
}

// fail stops the world for a panic in a handler.
//
//go:noinline
func (b busDeclaration) fail(w *World, method string, handler any, err error) error {
	if failure := w.handle.Err(); failure != nil && errors.Is(err, failure) {
		return failure // a handler passed on what it had guarded
	}
	if id, component, known := b.culprit(w, handler); known {
		err = w.blame(id, component, method, err)
		w.silence(id)
	}
	w.fail(err)
	return err
}

// Owners yields each handler in w with the context that connected it, for
// tools. The order is not that of a dispatch. Do not connect or disconnect
// during the loop.
func (b WorldBus[H]) Owners(w *World) iter.Seq2[H, Context] {
	return func(yield func(H, Context) bool) { eachOwner(w, b.bus, yield) }
}

//go:noinline
func eachOwner[H any](w *World, b busDeclaration, yield func(H, Context) bool) {
	b.owners(w, func(handler any, ctx Context) bool { return yield(handlerOf[H](handler), ctx) })
}

//go:noinline
func (b busDeclaration) owners(w *World, yield func(handler any, ctx Context) bool) {
	s := membersOf[listState[ID]](w, b)
	if s == nil {
		return
	}
	for token := range s.byToken.last {
		m := *s.byToken.at(token + 1)
		if m != nil && m.head != nil && !yield(m.handler, w.contextOf(m.key.entity, w.record(m.key.entity), m.key.owner)) {
			return
		}
	}
}

// culprit finds the component behind a handler.
func (b busDeclaration) culprit(w *World, handler any) (ID, Component, bool) {
	wanted := reflect.ValueOf(handler)
	if !wanted.IsValid() {
		return 0, Component{}, false
	}
	for other, ctx := range (WorldBus[any]{b}).Owners(w) {
		if sameHandler(wanted, reflect.ValueOf(other)) {
			component, known := ctx.Component()
			return ctx.id, component, known
		}
	}
	return w.componentAt(wanted) // it disconnected or destroyed itself first
}

func sameHandler(a, b reflect.Value) bool {
	switch {
	case !b.IsValid() || a.Type() != b.Type():
		return false
	case a.Kind() == reflect.Func:
		return a.Pointer() == b.Pointer() // funcs can be told apart only by their code
	default:
		return !a.Comparable() || a.Equal(b)
	}
}

// componentAt finds the component that p points at, even if its entity has been
// destroyed since the last flush.
func (w *World) componentAt(p reflect.Value) (ID, Component, bool) {
	if p.Kind() != reflect.Pointer {
		return 0, Component{}, false
	}
	stored, id := w.store.Owner(p.UnsafePointer())
	if stored == nil || id == 0 || stored.Go != p.Type().Elem() {
		return 0, Component{}, false
	}
	for _, c := range w.Entity(ID(id)).Components() {
		if c.Value == p.Interface() {
			return ID(id), c, true
		}
	}
	return ID(id), Component{Type: stored.Owner.(Type), Value: p.Interface()}, true
}

func (w *World) blame(id ID, c Component, method string, err error) *ComponentError {
	blamed := &ComponentError{Type: c.Type, Component: c.ID, Gem: w.registry.Gem(c.Type), Method: method, Err: err}
	if !c.Type.Descriptor().Kind.singleton() {
		blamed.Entity = w.Entity(id).Name()
	}
	return blamed
}
