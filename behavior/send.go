package behavior

import (
	"errors"
	"fmt"
	"reflect"
)

// A Reply is the outcome of sending a message.
type Reply struct {
	// Results are those of the last handler, and nil if there was none.
	Results []any
	// Handled counts the handlers that ran.
	Handled int
}

// A HandlerError is the failure of a message's handler, as opposed to a mistake of its sender.
type HandlerError struct {
	Message *Message
	Err     error
}

func (e *HandlerError) Error() string { return fmt.Sprintf("%v: %v", e.Message, e.Err) }
func (e *HandlerError) Unwrap() error { return e.Err }

// Send calls the handlers at an address, or at all addresses if it is nil. All
// run even if one fails, and the first failure is returned as a [*HandlerError].
// A panic in a handler also stops the world. A variadic parameter takes one list, or its items.
func (s Scope) Send(m *Message, address any, args ...any) (Reply, error) {
	w := s.World()
	key, err := m.Bus.key(address, w)
	if err != nil {
		return Reply{}, fmt.Errorf("%v: %w", m, err)
	}
	in, err := m.arguments(args, s)
	if err != nil {
		return Reply{}, fmt.Errorf("%v: %w", m, err)
	}
	d := delivery{message: m, in: in, directory: directories.Get(w)}
	if m.Bus.declared {
		d.args = declaredValues(args, in, m.Args)
	}
	if err := s.Guard("a call on a bus", func() { m.Bus.dynamic.At(w, key)(d.to) }); err != nil {
		return Reply{}, &HandlerError{m, err}
	}
	if d.out != nil {
		d.reply.Results = valuesOf(d.out, m.Results)
	}
	if d.refusal != nil {
		return d.reply, &HandlerError{m, d.refusal}
	}
	return d.reply, nil
}

// Call is [Scope.Send] with the bus and the message looked up by name.
func (s Scope) Call(bus, message string, address any, args ...any) (Reply, error) {
	b, err := Find(s.World(), bus)
	if err != nil {
		return Reply{}, err
	}
	m, err := b.Message(message)
	if err != nil {
		return Reply{}, err
	}
	return s.Send(m, address, args...)
}

func (m *Message) arguments(args []any, s Scope) ([]reflect.Value, error) {
	if last := len(m.Args) - 1; m.variadic && len(args) >= last && (len(args) != len(m.Args) || !isList(args[last])) {
		args = append(args[:last:last], args[last:])
	}
	if !m.Bus.Open && len(args) != len(m.Args) {
		return nil, invalid("it got %d arguments; pass %d: %v", len(args), len(m.Args), goTypes(m.Args))
	}
	return goValues(args, m.Args, s.World(), "argument")
}

// isList reports whether a value can be all of a variadic parameter.
func isList(value any) bool {
	_, ok := itemsOf(valueOf(value))
	return ok
}

func goTypes(types []*Type) (list []reflect.Type) {
	for _, t := range types {
		list = append(list, t.Go)
	}
	return list
}

// declaredValues returns values in the kinds that a message declares, given their
// Go forms. Where it declares none, each keeps its own.
func declaredValues(values []any, converted []reflect.Value, types []*Type) []any {
	if types != nil {
		return valuesOf(converted, types)
	}
	return plain(values).([]any)
}

// A delivery is one message on its way round the handlers.
type delivery struct {
	message *Message
	args    []any           // for listeners
	in, out []reflect.Value // for Go's handlers
	reply   Reply
	refusal error

	directory *directory
}

func (d *delivery) to(handler reflect.Value) bool {
	var err error
	if m := d.message; m.Bus.declared {
		l, _ := reflect.TypeAssert[*listener](handler)
		var results []any
		if results, err = l.answerDeclared(m, d.args); errors.Is(err, ErrUnhandled) {
			return true
		}
		d.reply.Results = results
	} else {
		d.directory.passed = nil
		out := m.call(handler, d.in)
		if passed := d.directory.passed; passed != nil && passed == disguiseOf(handler) {
			return true
		}
		if d.out = out; m.Fails {
			err, _ = reflect.TypeAssert[error](out[len(m.Results)])
		}
	}
	if d.reply.Handled++; d.refusal == nil {
		d.refusal = err
	}
	return true
}

func (m *Message) call(handler reflect.Value, args []reflect.Value) []reflect.Value {
	if m.index >= 0 {
		handler = handler.Method(m.index)
	}
	if m.variadic {
		return handler.CallSlice(args)
	}
	return handler.Call(args)
}
