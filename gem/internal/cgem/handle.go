package cgem

import (
	"fmt"
	"reflect"
	"time"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/tick"
	"github.com/facet-engine/facet/transform"
)

// A handler is a FacetHandler at one address.
type handler struct {
	scope    *scope
	bus      entity.DynamicBus
	address  any
	function uintptr
}

func (s *scope) connect(name string, address cValue, order int32, function uintptr) error {
	bus, err := s.bus(name)
	if err != nil {
		return err
	}
	if order != defaultOrder {
		bus.Order = int(order)
	}
	h := &handler{scope: s, bus: bus, function: function}
	if h.address, err = s.addressOn(bus, address); err != nil {
		return fmt.Errorf("bus %s: %w", name, err)
	}
	if h.address == nil && bus.Address != nil {
		if bus.Address != kindEntity.natural() || s.instance == nil {
			return failf(statusInvalid, "bus %s: it has an address for each %v; pass one", name, bus.Address)
		}
		h.address = s.ctx.ID()
	}
	goForm, err := h.inGo()
	if err != nil {
		return fmt.Errorf("bus %s: %w", name, err)
	}
	return bus.Connect(s.ctx, h.address, goForm)
}

func (s *scope) disconnect(name string, address cValue) error {
	bus, err := s.bus(name)
	if err != nil {
		return err
	}
	key, err := s.addressOn(bus, address)
	if err != nil {
		return fmt.Errorf("bus %s: %w", name, err)
	}
	bus.Disconnect(s.ctx, key)
	return nil
}

// inGo returns the handler as the bus's type. Go can make a func at run time, but
// not a type with methods, so only the engine's own interfaces can be served.
func (h *handler) inGo() (reflect.Value, error) {
	switch h.bus.Handler {
	case reflect.TypeFor[transform.Notifications](), reflect.TypeFor[transform.HierarchyNotifications](), reflect.TypeFor[tick.SystemHandler]():
		return reflect.ValueOf(h), nil
	case reflect.TypeFor[tick.Handler]():
		return reflect.Value{}, failf(statusInvalid, "it has a function of its own; use facet_tick")
	}
	if h.bus.Handler.Kind() != reflect.Func {
		return reflect.Value{}, failf(statusInvalid, "its handler is Go's %v, which C cannot implement; declare a bus whose handler is a func", h.bus.Handler)
	}
	method, err := signatureOf(h.bus.Handler, "")
	if err != nil {
		return reflect.Value{}, err
	}
	return reflect.MakeFunc(h.bus.Handler, func(args []reflect.Value) []reflect.Value { return h.answer(method, args) }), nil
}

func (h *handler) answer(method *signature, args []reflect.Value) []reflect.Value {
	results, err := h.deliver("", args, method.out)
	if method.fails {
		return append(results, reflect.ValueOf(&err).Elem())
	}
	h.scope.stopWorld("its handler of "+label(h.bus, ""), err)
	return results
}

func (h *handler) notify(method string, args ...any) {
	values := make([]reflect.Value, len(args))
	for i, arg := range args {
		values[i] = reflect.ValueOf(arg)
	}
	_, err := h.deliver(method, values, nil)
	h.scope.stopWorld(method, err)
}

// deliver returns a value for each of the types, which are zeros after an error.
func (h *handler) deliver(method string, args []reflect.Value, types []reflect.Type) ([]reflect.Value, error) {
	w := h.scope.caller
	w.enter()
	defer w.leave()
	zeros := make([]reflect.Value, len(types))
	for i, t := range types {
		zeros[i] = reflect.Zero(t)
	}
	results, texts := encodeAll(zeros, &w.lent), &h.scope.library.heap
	m := &cMessage{
		bus: texts.intern(h.bus.Name), method: texts.intern(method),
		args: lendItems(&w.lent, encodeAll(args, &w.lent)), argCount: uintptr(len(args)),
		results: lendItems(&w.lent, results), resultCount: uintptr(len(results)),
	}
	if h.address != nil {
		m.address = encode(reflect.ValueOf(h.address), &w.lent)
	}
	var values []reflect.Value
	err := h.scope.invoke(h.function, lend(&w.lent, m))
	if err == nil {
		err = reading(func() (err error) {
			values, err = decodeAll(results, types, h.scope.ctx.World(), "result")
			return err
		})
	}
	if err != nil {
		return zeros, err
	}
	return values, nil
}

func (h *handler) OnTransformChanged(local, world geom.Transform) {
	h.notify("OnTransformChanged", local, world)
}
func (h *handler) OnParentChanged(from, to entity.ID) { h.notify("OnParentChanged", from, to) }
func (h *handler) OnChildAdded(child entity.ID)       { h.notify("OnChildAdded", child) }
func (h *handler) OnChildRemoved(child entity.ID)     { h.notify("OnChildRemoved", child) }
func (h *handler) OnSystemTick()                      { h.notify("OnSystemTick") }

// A ticker is a FacetMethod on the tick bus.
type ticker struct {
	scope    *scope
	function uintptr
}

func (t *ticker) OnTick(tick.Time) { t.scope.stopWorld("OnTick", t.scope.invoke(t.function, 0)) }

func (s *scope) tick(order int32, function uintptr) error {
	bus := tick.Bus
	if order != defaultOrder {
		bus = bus.WithOrder(int(order))
	}
	if function == 0 {
		bus.Disconnect(s.ctx)
		return nil
	}
	t := &ticker{s, callable(function, "the method")}
	bus.Disconnect(s.ctx)
	return bus.Connect(s.ctx, t)
}

func (s *scope) timer(name string, action uint32, delay time.Duration, function uintptr) error {
	if action < timerCancel {
		callable(function, "the method")
	}
	fire := func() { s.stopWorld("its timer "+name, s.invoke(function, 0)) }
	switch action {
	case timerAfter:
		tick.After(s.ctx, name, delay, fire)
	case timerEvery:
		tick.Every(s.ctx, name, delay, fire)
	case timerResume:
		tick.Resume(s.ctx, name, fire)
	case timerCancel:
		tick.Cancel(s.ctx, name)
	default:
		return failf(statusInvalid, "the action is %d; use a FACET_TIMER constant", action)
	}
	return nil
}
