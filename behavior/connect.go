package behavior

import (
	"errors"
	"fmt"
	"reflect"
)

// A Call is a message as its handler gets it. Other handlers get the same Args, so
// do not change them.
type Call struct {
	Message *Message
	// Address is where the handler is connected, and nil on a world bus.
	Address any
	Args    []any
}

// A Handler answers every message of a bus. Results that it leaves out are zeros.
// Its error goes to the sender if the message Fails, and otherwise stops the world,
// unless it is [ErrUnhandled].
type Handler func(Call) (results []any, err error)

// A listener is a Handler at one address.
type listener struct {
	owner   Culprit
	bus     *Bus
	address any
	handler Handler

	directory *directory
	disguise  any // see disguiseOf
}

// disguiseOf tells a handler that stands for a listener from a Go one, which may have
// called a listener in its turn.
func disguiseOf(handler reflect.Value) any {
	if handler.Kind() == reflect.Func {
		return handler.Pointer() // the same for all that reflect.MakeFunc makes
	}
	return reflect.TypeOf(handler.Interface())
}

// Connect adds a handler until the scope ends. A nil address stands for the scope's
// entity, or for a world bus's only one. For the usual order, pass b.Order.
func (s Scope) Connect(b *Bus, address any, order int, handler Handler) error {
	key, err := b.key(address, s.World())
	if err == nil && key == nil && b.Address != nil {
		if b.Address.Go == plainType(Entity) && s.ID() != 0 {
			key = s.ID()
		} else {
			err = invalid("it has an address for each %v; pass one", b.Address.Go)
		}
	}
	l := &listener{owner: s.Blame(), bus: b, address: valueOf(key), handler: handler, directory: directories.Get(s.World())}
	var inGo reflect.Value
	if err == nil {
		inGo, err = l.inGo()
	}
	if err != nil {
		return fmt.Errorf("bus %s: %w", b.Name, err)
	}
	l.disguise = disguiseOf(inGo)
	dynamic := b.dynamic
	dynamic.Order = order
	return dynamic.Connect(s.Context, key, inGo)
}

// Disconnect removes the scope's handler at an address, or at all of them if it is nil.
func (s Scope) Disconnect(b *Bus, address any) error {
	key, err := b.key(address, s.World())
	if err != nil {
		return fmt.Errorf("bus %s: %w", b.Name, err)
	}
	b.dynamic.Disconnect(s.Context, key)
	return nil
}

// Connectable reports whether [Scope.Connect] can make a handler for the bus.
func (b *Bus) Connectable() bool {
	return b.declared || b.dynamic.Handler.Kind() == reflect.Func || b.proxy() != nil
}

// inGo returns the listener as the type of the bus's handlers.
func (l *listener) inGo() (reflect.Value, error) {
	b, t := l.bus, l.bus.dynamic.Handler
	switch {
	case !b.Connectable():
		return reflect.Value{}, invalid("its handler is Go's %v, which no other language can implement; list it in its Gem's Module.Buses with behavior.WithProxy", t)
	case b.declared:
		return reflect.ValueOf(l), nil
	case t.Kind() == reflect.Func:
		m := b.Messages[0]
		return reflect.MakeFunc(t, func(in []reflect.Value) []reflect.Value { return l.answerGo(m, valuesOf(in, m.Args)) }), nil
	}
	proxy := b.proxy()(l.forward)
	if proxy == nil || !reflect.TypeOf(proxy).AssignableTo(t) {
		return reflect.Value{}, invalid("its proxy is %T, which is not a %v; give the proxy all of that interface's methods", proxy, t)
	}
	return reflect.ValueOf(proxy), nil
}

// answer returns the handler's results in both their forms. After an error they are zeros.
func (l *listener) answer(m *Message, args []any) (results []any, out []reflect.Value, err error) {
	results, err = l.handler(Call{m, l.address, args})
	given := min(len(results), len(m.Results))
	if err == nil && given > 0 {
		out, err = goValues(results, m.Results[:given], l.owner.scope.World(), "result")
	}
	for _, t := range m.Results[len(out):] {
		out = append(out, reflect.Zero(t.Go))
	}
	return results, out, err
}

func (l *listener) answerDeclared(m *Message, args []any) ([]any, error) {
	results, out, err := l.answer(m, args)
	if err != nil || !m.Bus.Open {
		results = nil
	}
	return declaredValues(results, out, m.Results), err
}

// answerGo returns all that the message's Go method does.
func (l *listener) answerGo(m *Message, args []any) []reflect.Value {
	_, out, err := l.answer(m, args)
	if l.directory.passed = nil; errors.Is(err, ErrUnhandled) {
		l.directory.passed, err = l.disguise, nil
	}
	if m.Fails {
		failure := err // so that only this case allocates
		return append(out, reflect.ValueOf(&failure).Elem())
	}
	if err != nil {
		l.owner.Fail("its handler of "+m.String(), err)
	}
	return out
}

// forward is the [Forward] of the listener's proxy.
func (l *listener) forward(method string, args []any, results ...any) {
	m, err := l.bus.Message(method)
	if err != nil {
		panic(err)
	}
	for i, t := range m.Args {
		if t.Kind != Opaque && args[i] != nil {
			args[i] = t.Value(reflect.ValueOf(args[i]))
		}
	}
	for i, result := range l.answerGo(m, args) {
		reflect.ValueOf(results[i]).Elem().Set(result)
	}
}
