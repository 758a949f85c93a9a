package behavior

import (
	"reflect"
	"slices"
	"strings"

	"github.com/facet-engine/facet/entity"
)

// A Bus is a bus that was found by its name. Treat it as read-only.
type Bus struct {
	Name string
	// Address is nil for a bus with one address in each world.
	Address *Type
	// Messages lists what can be sent. A bus whose Go handler is a func has one, with no name.
	Messages []*Message
	// Open is true of a bus that was declared without messages, and takes any.
	Open bool
	// Order is the order value that its handlers have by default.
	Order int

	dynamic  entity.DynamicBus
	declared bool // its handlers are listeners
}

// A Message is one method of a bus's handlers. Treat it as read-only.
type Message struct {
	Bus           *Bus
	Name          string
	Args, Results []*Type
	// Fails says that a handler's error goes to the sender. In Go it is a last
	// result, which is not among Results.
	Fails bool

	index    int // among the handler's methods, or -1 if the handler is the func
	variadic bool
}

// String names the message as errors do, such as "bus Transform.Move".
func (m *Message) String() string { return strings.TrimSuffix("bus "+m.Bus.Name+"."+m.Name, ".") }

// A directory holds the buses that one world has looked up.
type directory struct {
	changes  uint64 // of the registry
	offered  map[string]*Bus
	declared []*Bus
	// passed is the disguise of the listener that last answered Go, if it passed over
	// the message. A Go method has no way to say so.
	passed any
}

var directories = entity.NewLocal(func(*entity.World) *directory { return &directory{offered: map[string]*Bus{}} })

// Find returns the bus with exactly this name: one that a module lists in its Buses, one of
// the engine's, or one that [Declare] has made known in w.
func Find(w *entity.World, name string) (*Bus, error) {
	if b := lookUp(w, name); b != nil {
		return b, nil
	}
	var known []string
	for _, b := range Buses(w) {
		known = append(known, b.Name)
	}
	return nil, notFound("no bus is named %q; list it in its Gem's Module.Buses, or %s", name, suggest(name, known))
}

func lookUp(w *entity.World, name string) *Bus {
	d := directories.Get(w)
	if changes := w.Registry().Changes(); changes != d.changes {
		d.changes = changes
		clear(d.offered)
	}
	if b := d.offered[name]; b != nil {
		return b
	}
	if dynamic, ok := w.Registry().Bus(name); ok {
		d.offered[name] = describeBus(dynamic)
	} else if i := d.indexOf(name); i >= 0 {
		d.offered[name] = d.declared[i]
	}
	return d.offered[name]
}

func (d *directory) indexOf(name string) int {
	return slices.IndexFunc(d.declared, func(b *Bus) bool { return b.Name == name })
}

// Buses returns all that [Find] can find in w, oldest first.
func Buses(w *entity.World) (buses []*Bus) {
	for _, b := range w.Registry().Buses() {
		buses = append(buses, lookUp(w, b.Name))
	}
	for _, b := range directories.Get(w).declared {
		if lookUp(w, b.Name) == b {
			buses = append(buses, b)
		}
	}
	return buses
}

func describeBus(dynamic entity.DynamicBus) *Bus {
	b := &Bus{Name: dynamic.Name, Order: dynamic.Order, dynamic: dynamic}
	if dynamic.Address != nil {
		b.Address = TypeOf(dynamic.Address)
	}
	switch d, declared := dynamic.Note.(Declaration); {
	case declared:
		b.declared, b.Open = true, len(d.Messages) == 0
		for _, s := range d.Messages {
			b.Messages = append(b.Messages, &Message{Bus: b, Name: s.Name, Args: typesOf(s.Args), Results: typesOf(s.Results), Fails: true})
		}
	case dynamic.Handler.Kind() == reflect.Func:
		b.addMethod("", -1, dynamic.Handler)
	default:
		for method := range dynamic.Handler.Methods() {
			if dynamic.Handler.Kind() != reflect.Interface {
				method.Type = reflect.Zero(dynamic.Handler).Method(method.Index).Type() // without the receiver
			}
			if method.IsExported() {
				b.addMethod(method.Name, method.Index, method.Type)
			}
		}
	}
	return b
}

func (b *Bus) addMethod(name string, index int, f reflect.Type) {
	m := &Message{Bus: b, Name: name, index: index, variadic: f.IsVariadic()}
	for t := range f.Ins() {
		m.Args = append(m.Args, TypeOf(t))
	}
	for t := range f.Outs() {
		m.Results = append(m.Results, TypeOf(t))
	}
	if last := len(m.Results) - 1; last >= 0 && f.Out(last) == reflect.TypeFor[error]() {
		m.Results, m.Fails = m.Results[:last], true
	}
	b.Messages = append(b.Messages, m)
}

// Message returns the message with this name. On an open bus every name has one,
// whose Args and Results are nil.
func (b *Bus) Message(name string) (*Message, error) {
	for _, m := range b.Messages {
		if m.Name == name {
			return m, nil
		}
	}
	if b.Open {
		return &Message{Bus: b, Name: name, Fails: true}, nil
	}
	var known []string
	for _, m := range b.Messages {
		known = append(known, m.Name)
	}
	missing := &Message{Bus: b, Name: name}
	if slices.Equal(known, []string{""}) {
		return nil, notFound("%v: its handler is a func, which has no methods; name none", missing)
	}
	return nil, notFound("%v: it has no such method; %s", missing, suggest(name, known))
}

// key returns an address as the bus's Go type, or nil for nil.
func (b *Bus) key(address any, w *entity.World) (any, error) {
	switch {
	case address == nil:
		return nil, nil
	case b.Address == nil:
		return nil, invalid("it has one address in each world; pass none")
	case reflect.TypeOf(address) == b.Address.Go:
		return address, nil
	}
	key, err := b.Address.goValue(address, w)
	if err != nil {
		return nil, invalid("the address: %w", err)
	}
	if !key.Comparable() {
		return nil, invalid("the address is %s; pass a number, a string or an entity", article(KindOf(address)))
	}
	return key.Interface(), nil
}
