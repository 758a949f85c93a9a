package cgem

import (
	"fmt"
	"reflect"
	"runtime"
	"unsafe"

	"github.com/facet-engine/facet/behavior"
	"github.com/facet-engine/facet/entity"
)

// An instance is a component of a C type, from Init until it is removed.
type instance struct {
	class   *class
	base    unsafe.Pointer
	address uintptr
	pins    runtime.Pinner
	strings []lentString
	seen    []behavior.Stored // each saved field, as the component last had it

	own, active *scope // of Init, and of the latest Activate
	initialized bool
	calls       int  // into C, under way
	removed     bool // it ends when calls drops to zero
	// aside is set if it was removed during a call, because a newcomer may get its
	// memory at once. It holds whichever of the two is not running; see swap.
	aside []byte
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
	i.seen = make([]behavior.Stored, len(t.saved))
	i.address = lend(&i.pins, (*byte)(i.base))
	for _, s := range t.private { // the value may be a copy of a running component
		copy(i.memory()[s.from:s.to], t.initial[s.from:s.to])
	}
	i.own = t.library.newScope(ctx, i)
	i.own.caller.instances[component] = i
	t.library.instances.Add(1)
	ctx.OnEnd(func() {
		delete(i.own.caller.instances, component)
		if i.removed = true; i.calls == 0 {
			i.end()
		} else {
			i.aside = append([]byte{}, i.memory()...)
		}
	})
	i.own.resumeTimers()
	err := i.own.invoke(t.c.init, 0)
	i.initialized = err == nil
	return err
}

func (t *class) activate(component any, ctx entity.Context) error {
	i := callers.Get(ctx.World()).instances[component]
	i.active = t.library.newScope(ctx, i)
	ctx.OnEnd(i.active.close)
	i.active.resumeTimers()
	return i.active.invoke(t.c.activate, 0)
}

func (t *class) deactivate(component any, ctx entity.Context) {
	s := callers.Get(ctx.World()).instances[component].active
	s.culprit.Fail("Deactivate", s.invoke(t.c.deactivate, 0))
}

func (i *instance) end() {
	initialized := i.initialized
	i.removed, i.initialized = false, false
	if initialized {
		i.own.culprit.Fail("destroy", i.own.invoke(i.class.c.destroy, 0))
	}
	i.own.close()
	for n := range i.strings {
		i.strings[n].pins.Unpin()
	}
	i.pins.Unpin()
	i.class.library.instances.Add(-1)
}

func (i *instance) memory() []byte { return unsafe.Slice((*byte)(i.base), i.class.c.size) }

// swap gives a removed component its memory back as its C code goes on, and gives it
// up again as that code stops. It does nothing to any other component, or to nil.
func (i *instance) swap() {
	if i != nil && i.aside != nil {
		for n, memory := 0, i.memory(); n < len(memory); n++ {
			memory[n], i.aside[n] = i.aside[n], memory[n]
		}
	}
}

// lendStrings gives C the strings that Go has changed.
func (i *instance) lendStrings() {
	for n, f := range i.class.strings {
		if s, value := &i.strings[n], *f.goForm(i.base); i.aside == nil && (s.first == nil || s.value != value) {
			i.setString(n, value)
		}
	}
}

// catchUp notes the saved fields, and reports whether any has changed.
func (i *instance) catchUp() (changed bool) {
	for n, f := range i.class.saved {
		if now := f.value(i.base); now != i.seen[n] {
			i.seen[n], changed = now, true
		}
	}
	return changed
}

// didSave notes a field that the component has set, so that it need not load it.
func (i *instance) didSave(name string) {
	for n, f := range i.class.saved {
		if f.name == name {
			i.seen[n] = f.value(i.base)
		}
	}
}

// load calls the function of that name if the saved fields have changed under the component.
func (i *instance) load() error {
	if !i.initialized || i.aside != nil || !i.catchUp() {
		return nil
	}
	if err := i.own.invoke(i.class.c.load, 0); err != nil {
		return fmt.Errorf("in load: %w", err)
	}
	return nil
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
		if address := *f.cForm(i.base); i.aside == nil && address != i.strings[n].address {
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
