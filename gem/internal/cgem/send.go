package cgem

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/facet-engine/facet/entity"
)

// A signature is a bus's method as C sees it.
type signature struct {
	index    int // among the handler's methods, or -1 if the handler is the func
	in, out  []reflect.Type
	variadic bool
	fails    bool // it also returns an error, last
}

type methodKey struct {
	handler reflect.Type
	name    string
}

// signatures caches the methods found, of which a program has only so many.
var signatures sync.Map

func signatureOf(handler reflect.Type, name string) (*signature, error) {
	if found, ok := signatures.Load(methodKey{handler, name}); ok {
		return found.(*signature), nil
	}
	s, f := &signature{index: -1}, handler
	if name != "" || handler.Kind() != reflect.Func {
		method, ok := handler.MethodByName(name)
		if !ok || !method.IsExported() {
			return nil, noMethod(handler)
		}
		if s.index, f = method.Index, method.Type; handler.Kind() != reflect.Interface {
			f = reflect.Zero(handler).Method(s.index).Type() // without the receiver
		}
	}
	s.in, s.out, s.variadic = slices.Collect(f.Ins()), slices.Collect(f.Outs()), f.IsVariadic()
	if last := len(s.out) - 1; last >= 0 && s.out[last] == errorType {
		s.out, s.fails = s.out[:last], true
	}
	for _, t := range slices.Concat(s.in, s.out) {
		if err := checkType(t, 0); err != nil {
			return nil, err
		}
	}
	signatures.Store(methodKey{handler, name}, s)
	return s, nil
}

func noMethod(handler reflect.Type) error {
	if handler.Kind() == reflect.Func {
		return failf(statusNotFound, "its handler is a func, which has no methods; pass NULL as the method")
	}
	var known []string
	for method := range handler.Methods() {
		if method.IsExported() {
			known = append(known, method.Name)
		}
	}
	return failf(statusNotFound, "it has no such method; use one of %s", strings.Join(known, ", "))
}

func (s *scope) bus(name string) (entity.DynamicBus, error) {
	registry := s.library.host.Context.World().Registry()
	if bus, ok := registry.Bus(name); ok {
		return bus, nil
	}
	var known []string
	for _, bus := range registry.Buses() {
		known = append(known, bus.Name)
	}
	return entity.DynamicBus{}, failf(statusNotFound, "no bus is named %q; list it in its Gem's Module.Buses, or use one of %s", name, strings.Join(known, ", "))
}

// addressOn returns nil for FACET_NONE.
func (s *scope) addressOn(bus entity.DynamicBus, c cValue) (any, error) {
	if c.kind == kindNone {
		return nil, nil
	}
	if bus.Address == nil {
		return nil, failf(statusInvalid, "it has one address in each world; pass none")
	}
	address := reflect.New(bus.Address).Elem()
	err := checkType(bus.Address, 0)
	if err == nil {
		err = decode(c, address, s.ctx.World())
	}
	if err != nil {
		return nil, fmt.Errorf("the address: %w", err)
	}
	return address.Interface(), nil
}

func (s *scope) send(m *cMessage) error {
	m.handled = 0
	bus, err := s.bus(text(m.bus))
	if err != nil {
		return err
	}
	name := text(m.method)
	if err := s.dispatch(bus, name, m); err != nil {
		return fmt.Errorf("%s: %w", label(bus, name), err)
	}
	return nil
}

func label(bus entity.DynamicBus, method string) string {
	return strings.TrimSuffix("bus "+bus.Name+"."+method, ".")
}

func (s *scope) dispatch(bus entity.DynamicBus, name string, m *cMessage) error {
	method, err := signatureOf(bus.Handler, name)
	if err != nil {
		return err
	}
	if m.argCount != uintptr(len(method.in)) {
		return failf(statusInvalid, "it got %d arguments; pass %d: %v", m.argCount, len(method.in), method.in)
	}
	if m.resultCount > uintptr(len(method.out)) {
		return failf(statusInvalid, "it was asked for %d results; ask for at most %d", m.resultCount, len(method.out))
	}
	results := items[cValue](m.results, m.resultCount, "the list of results")
	address, err := s.addressOn(bus, m.address)
	if err != nil {
		return err
	}
	args, err := decodeAll(items[cValue](m.args, m.argCount, "the list of arguments"), method.in, s.ctx.World(), "argument")
	if err != nil {
		return err
	}
	var out []reflect.Value
	var refusal error // the first that a handler returned
	if err := s.ctx.Guard("a call on a bus", func() {
		for handler := range bus.At(s.ctx.World(), address) {
			out = method.call(handler, args)
			m.handled++
			if method.fails && refusal == nil {
				refusal, _ = reflect.TypeAssert[error](out[len(method.out)])
			}
		}
	}); err != nil {
		return failure{statusFailed, err}
	}
	if m.handled == 0 && len(results) > 0 {
		return failf(statusNoHandler, "nothing handles it at that address; check that the entity is active and has a component that does")
	}
	for i := range results {
		results[i] = encode(out[i], &s.caller.lent)
	}
	if refusal != nil {
		return failure{statusFailed, refusal}
	}
	return nil
}

func (s *signature) call(handler reflect.Value, args []reflect.Value) []reflect.Value {
	if s.index >= 0 {
		handler = handler.Method(s.index)
	}
	if s.variadic {
		return handler.CallSlice(args)
	}
	return handler.Call(args)
}
