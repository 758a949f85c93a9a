package entity

import (
	"errors"
	"fmt"
	"iter"
	"reflect"

	"github.com/facet-engine/facet/entity/internal/store"
)

// A TypeOf is the [Type] of the components whose struct is T.
type TypeOf[T any] struct {
	declared
}

// Define declares a component type with behaviour. The value holds the
// defaults. *T has these methods, of which only Activate is required:
//
//	Init(Context) error     // once, before the first activation
//	Activate(Context) error // after the components that it needs
//	Deactivate(Context)     // before the components that it needs
//
// An error or a panic in Init or Activate undoes the entity's transition. A
// panic in Deactivate stops the world, once the entity is deactivated.
//
// T's exported fields are its properties; see package property. If T cannot be
// described, or a method has the wrong signature or a value receiver, [Type.Err] says so.
func Define[T any, P interface {
	*T
	Activate(Context) error
}](defaults T, d Descriptor) *TypeOf[T] {
	t := &TypeOf[T]{declared{typeInfo{stored: store.TypeOf[T](), defaults: pointer(&defaults)}}}
	init, activate, deactivate := lifecycleMethods(reflect.TypeFor[P]())
	t.core.init = store.Erase[func(*T, Context) error, func(pointer, Context) error](init)
	t.core.activate = store.Erase[func(*T, Context) error, func(pointer, Context) error](activate)
	t.core.deactivate = store.Erase[func(*T, Context), func(pointer, Context)](deactivate)
	t.core.describe(t, d, t.core.checkMethods())
	return t
}

// checkMethods returns what is wrong with the lifecycle methods of a type from [Define].
func (t *typeInfo) checkMethods() error {
	init, _, deactivate := lifecycleMethods(reflect.PointerTo(t.stored.Go))
	var errs []error
	if init.IsValid() && t.init == nil {
		errs = append(errs, errors.New("its Init method has the wrong signature; write Init(entity.Context) error"))
	}
	if deactivate.IsValid() && t.deactivate == nil {
		errs = append(errs, errors.New("its Deactivate method has the wrong signature; write Deactivate(entity.Context)"))
	}
	if receivesACopy(t.stored.Go) {
		errs = append(errs, fmt.Errorf("a lifecycle method gets a copy of it, so its changes would be lost; give each the receiver *%s", t.stored.Go.Name()))
	}
	return errors.Join(errs...)
}

// DefineData declares a component type that is only data, and so costs no
// calls. The value holds the defaults. See [Define] for the rest.
func DefineData[T any](defaults T, d Descriptor) *TypeOf[T] {
	var err error
	if init, activate, deactivate := lifecycleMethods(reflect.TypeFor[*T]()); init.IsValid() || activate.IsValid() || deactivate.IsValid() {
		err = errors.New("it has an Init, Activate or Deactivate method, which would never be called; use entity.Define")
	}
	t := &TypeOf[T]{declared{typeInfo{stored: store.TypeOf[T](), defaults: pointer(&defaults)}}}
	t.core.describe(t, d, err)
	return t
}

// lifecycleMethods returns t's methods with those names, whatever their
// signatures. One that t lacks is the zero Value.
func lifecycleMethods(t reflect.Type) (init, activate, deactivate reflect.Value) {
	// The names are constants so that the linker can still drop unused methods.
	first, _ := t.MethodByName("Init")
	second, _ := t.MethodByName("Activate")
	third, _ := t.MethodByName("Deactivate")
	return first.Func, second.Func, third.Func
}

// receivesACopy reports whether a lifecycle method has a value receiver that
// matters. One that may be promoted from an embedded field is left alone.
func receivesACopy(t reflect.Type) bool {
	if t.Kind() != reflect.Struct || t.Size() == 0 {
		return false
	}
	for field := range t.Fields() {
		if field.Anonymous {
			return false
		}
	}
	init, activate, deactivate := lifecycleMethods(t)
	return init.IsValid() || activate.IsValid() || deactivate.IsValid()
}

// With returns a component that holds value in place of the defaults. A field
// that value leaves out is zero, not its default.
func (t *TypeOf[T]) With(value T) Component { return Component{Type: t, Value: &value} }

// Get returns e's first component of this type, or nil. The pointer stays
// valid until the component is removed, or until the flush that follows e's
// destruction.
func (t *TypeOf[T]) Get(e Entity) *T { return (*T)(e.first(&t.core.stored)) }

// All yields e's components of this type in activation order.
func (t *TypeOf[T]) All(e Entity) iter.Seq[*T] {
	return func(yield func(*T) bool) { e.each(&t.core, func(p pointer) bool { return yield((*T)(p)) }) }
}

func (e Entity) each(t *typeInfo, yield func(pointer) bool) {
	r := e.record()
	if r == nil {
		return
	}
	c := r.composition
	for i := range c.parts {
		if c.parts[i].info != t || e.record() == nil || r.composition.indexOfSerial(c.parts[i].serial) < 0 {
			continue // the loop may remove one, or destroy the entity
		}
		if !yield(e.world.cell(e.id, &c.parts[i])) {
			return
		}
	}
}

// Behavior stands in for the methods of a type made by [DefineDynamic]. Each
// func may be nil, and gets a pointer to the component's struct.
type Behavior struct {
	Init       func(component any, ctx Context) error
	Activate   func(component any, ctx Context) error
	Deactivate func(component any, ctx Context)
}

// DefineDynamic is [Define] for a struct type made at run time, as a binding to
// another language needs. Defaults is a value of that type.
func DefineDynamic(defaults reflect.Value, d Descriptor, b Behavior) Type {
	copied := reflect.New(defaults.Type())
	copied.Elem().Set(defaults)
	self := &declared{typeInfo{stored: store.TypeLike(defaults.Type()), defaults: copied.UnsafePointer()}}
	t := &self.core
	if b.Init != nil {
		t.init = func(p pointer, ctx Context) error { return b.Init(t.stored.Box(p), ctx) }
	}
	if b.Activate != nil {
		t.activate = func(p pointer, ctx Context) error { return b.Activate(t.stored.Box(p), ctx) }
	}
	if b.Deactivate != nil {
		t.deactivate = func(p pointer, ctx Context) { b.Deactivate(t.stored.Box(p), ctx) }
	}
	t.describe(self, d, nil)
	return self
}
