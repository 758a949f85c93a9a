package cgem

import (
	"reflect"
	"runtime"
	"unsafe"

	"github.com/facet-engine/facet/entity"
)

// An instance is a component of a C type, from Init until it is removed.
type instance struct {
	class   *class
	base    unsafe.Pointer
	address uintptr
	pins    runtime.Pinner
	strings []lentString

	own, active *scope // of Init, and of the latest Activate
	initialized bool
	calls       int  // into C, under way
	removed     bool // it ends when calls drops to zero
}

// A lentString is the C form of a string field.
type lentString struct {
	value   string
	first   *byte
	address uintptr
	pins    runtime.Pinner
}

func (t *class) init(component any, ctx entity.Context) error {
	if t.library.closed.Load() {
		return errUnloaded
	}
	i := &instance{class: t, base: reflect.ValueOf(component).UnsafePointer(), strings: make([]lentString, len(t.strings))}
	i.address = lend(&i.pins, (*byte)(i.base))
	for _, s := range t.private { // the value may be a copy of a running component
		copy(unsafe.Slice((*byte)(i.base), s.to)[s.from:], t.initial[s.from:s.to])
	}
	i.own = t.library.newScope(ctx, i)
	i.own.caller.instances[component] = i
	t.library.instances.Add(1)
	ctx.OnEnd(func() {
		delete(i.own.caller.instances, component)
		if i.removed = true; i.calls == 0 {
			i.end()
		}
	})
	err := i.own.invoke(t.c.init, 0)
	i.initialized = err == nil
	return err
}

func (t *class) activate(component any, ctx entity.Context) error {
	i := callers.Get(ctx.World()).instances[component]
	i.active = t.library.newScope(ctx, i)
	ctx.OnEnd(i.active.close)
	return i.active.invoke(t.c.activate, 0)
}

func (t *class) deactivate(component any, ctx entity.Context) {
	s := callers.Get(ctx.World()).instances[component].active
	s.stopWorld("Deactivate", s.invoke(t.c.deactivate, 0))
}

func (i *instance) end() {
	i.removed = false
	if i.initialized {
		i.own.stopWorld("destroy", i.own.invoke(i.class.c.destroy, 0))
	}
	i.own.close()
	for n := range i.strings {
		i.strings[n].pins.Unpin()
	}
	i.pins.Unpin()
	i.class.library.instances.Add(-1)
}

// enter readies the component for a call into C.
func (i *instance) enter() {
	i.calls++
	for n, f := range i.class.strings {
		if s, value := &i.strings[n], *f.goForm(i.base); s.first == nil || s.value != value {
			i.setString(n, value)
		}
	}
}

// leave ends a component that was removed while its own code was running.
func (i *instance) leave() {
	if i.calls--; i.calls == 0 && i.removed {
		i.end()
	}
}

// readStrings copies the strings that C has pointed elsewhere.
func (i *instance) readStrings() error {
	var failed error
	for n, f := range i.class.strings {
		if address := *f.cForm(i.base); address != i.strings[n].address {
			value := i.strings[n].value
			if err := reading(func() error { value = text(address); return nil }); err != nil {
				failed = err
			}
			i.setString(n, value)
		}
	}
	return failed
}

func (i *instance) setString(n int, value string) {
	s, f := &i.strings[n], i.class.strings[n]
	if s.first != nil {
		i.own.caller.lent.Pin(s.first) // an outer call may still be reading it
		s.pins.Unpin()
	}
	s.value, s.first = value, &terminated(value)[0]
	s.address = lend(&s.pins, s.first)
	*f.cForm(i.base), *f.goForm(i.base) = s.address, value
}
