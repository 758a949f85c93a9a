package lua

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/facet-engine/facet/behavior"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/lua/internal/vm"
	"github.com/facet-engine/facet/tick"
)

// A connection is what Connect returns. Its owner's state lists it while it is open.
var connectionClass = &vm.Class{Name: "Connection", Numbers: 2, Refs: connectionRefs}

// The Refs of a connection.
const (
	connectionHandler = iota
	connectionView
	connectionAddress // as the script gave it
	connectionPlain   // as the bus has it
	connectionOwner   // a state
	connectionRefs
)

// The numbers of a connection.
const (
	connectionOpen = iota
	connectionOrder
)

// A source is an address of a Go bus. A context has one handler at each, so the
// connections of a script share that.
type source struct{ bus, address string }

type subscription struct {
	// connections is replaced and never changed, since a dispatch may be reading it.
	connections []*vm.Object
	end         func() // nil until it is connected
}

func openConnections(lib *vm.Library) {
	ownerOf := func(l *lua.LState) (*instance, *vm.Object) {
		c := connectionClass.Check(l, 1)
		in := running(l).byState[vm.ObjectOf(c.Refs[connectionOwner])]
		if in != nil && in.rehearsal != nil && in != running(l) {
			return nil, c
		}
		return in, c
	}
	isOpen := func(l *lua.LState) int {
		c := connectionClass.Check(l, 1)
		return vm.Return(l, lua.LBool(c.N[connectionOpen] != 0 && (l.GetTop() == 1 || vm.Equal(l.Get(2), c.Refs[connectionAddress]))))
	}
	lib.Class(connectionClass, vm.Funcs{
		"IsConnected": isOpen, "IsConnectedId": isOpen,
		"Disconnect": func(l *lua.LState) int {
			if in, c := ownerOf(l); in != nil {
				in.disconnect(c)
			}
			return 0
		},
		"Connect": func(l *lua.LState) int {
			if in, c := ownerOf(l); in != nil {
				if in.disconnect(c); l.GetTop() > 1 {
					in.setAddress(l, c, 2)
				}
				vm.Must(l, in.connect(c))
			}
			return 0
		},
	})
}

// connectFromLua is Bus.Connect(handler, address, order).
func (in *instance) connectFromLua(l *lua.LState, v *view, open bool) lua.LValue {
	in.Spend(sendCost + len(in.items(stateConnections)))
	in.Allocate(1 << 10)
	c := connectionClass.New(l.CheckTable(1), lua.LString(v.name), lua.LNil, lua.LNil, in.State.Value())
	if in.rehearsal.isOutside() {
		return c.Value()
	}
	if len(v.buses) == 0 {
		l.RaiseError("%s takes only requests, so nothing can connect to it", v.name)
	}
	bus, err := in.find(v, v.buses[0])
	vm.Must(l, err)
	if bus.Address != nil {
		in.setAddress(l, c, 2)
	}
	order := l.OptNumber(3, lua.LNumber(bus.Order))
	if results, _ := in.callMethod(l.Get(1), "Get"+bus.Name+"Order"); len(results) > 0 { // as O3DE's GetTickOrder
		order = lua.LVAsNumber(results[0])
	}
	if c.N[connectionOrder] = float64(int32(order)); !open {
		return c.Value()
	}
	for _, other := range in.items(stateConnections) {
		if refs := vm.ObjectOf(other).Refs; refs[connectionHandler] == l.Get(1) && refs[connectionView] == c.Refs[connectionView] && refs[connectionPlain] == c.Refs[connectionPlain] {
			return other
		}
	}
	vm.Must(l, in.connect(c))
	return c.Value()
}

func (in *instance) setAddress(l *lua.LState, c *vm.Object, arg int) {
	c.Refs[connectionAddress] = in.copyData(l.Get(arg), map[lua.LValue]lua.LValue{})
	c.Refs[connectionPlain] = in.copyData(viewOf(c.Refs[connectionView].String()).plainAddress(l, arg), map[lua.LValue]lua.LValue{})
	if c.Refs[connectionPlain] == lua.LNil {
		c.Refs[connectionAddress], c.Refs[connectionPlain] = in.id(in.Scope.ID()), in.id(in.Scope.ID())
	}
	in.toGo(l, c.Refs[connectionPlain]) // it must be plain data
}

func (in *instance) connect(c *vm.Object) error {
	list := in.list(stateConnections)
	list.Refs, c.N[connectionOpen] = append(list.Refs, c.Value()), 1
	if in.rehearsal != nil {
		return nil
	}
	err := in.link(c)
	if err != nil {
		in.disconnect(c)
	}
	return err
}

func (in *instance) disconnect(c *vm.Object) {
	if c.N[connectionOpen] == 0 {
		return
	}
	list := in.list(stateConnections)
	list.Refs, c.N[connectionOpen] = slices.DeleteFunc(slices.Clone(list.Refs), func(v lua.LValue) bool { return v == c.Value() }), 0
	if in.rehearsal == nil {
		in.relink()
	}
}

// relink makes the script's subscriptions match its state.
func (in *instance) relink() {
	in.ticks.connections = nil
	for _, s := range in.subscriptions {
		s.connections = nil
	}
	for _, c := range in.items(stateConnections) {
		if err := in.link(vm.ObjectOf(c)); err != nil {
			in.warn(in, "%s: a connection is lost: %v", in.File, err)
		}
	}
	in.ticks.endIfUnused()
	for _, key := range slices.SortedFunc(maps.Keys(in.subscriptions), func(a, b source) int { return strings.Compare(a.bus+a.address, b.bus+b.address) }) {
		if s := in.subscriptions[key]; s != nil && s.endIfUnused() {
			delete(in.subscriptions, key)
		}
	}
}

func (s *subscription) endIfUnused() bool {
	if end := s.end; len(s.connections) == 0 && end != nil {
		s.end = nil
		end()
	}
	return len(s.connections) == 0
}

// link has a connection hear its buses.
func (in *instance) link(c *vm.Object) error {
	v, order := viewOf(c.Refs[connectionView].String()), int(c.N[connectionOrder])
	if v.name == tickBus {
		if in.ticks.connections = append(slices.Clip(in.ticks.connections), c); in.ticks.end != nil {
			return nil
		}
		in.ticks.end = func() { tick.Bus.Disconnect(in.Context) }
		return tick.Bus.WithOrder(order).Connect(in.Context, in)
	}
	if v.name == inputBus {
		in.pollInput()
	}
	address := in.toGo(nil, c.Refs[connectionPlain]) // setAddress has seen that this cannot fail
	if id, ok := address.(entity.ID); ok && !in.world.Entity(id).Alive() {
		return nil // as in O3DE, that is no mistake
	}
	for _, name := range v.buses {
		bus, err := in.find(v, name)
		if err == nil {
			err = in.subscribe(bus, address, order, c)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (in *instance) subscribe(bus *behavior.Bus, address any, order int, c *vm.Object) error {
	key := source{bus.Name, fmt.Sprint(address)}
	s := in.subscriptions[key]
	if s == nil {
		if s = new(subscription); in.subscriptions == nil {
			in.subscriptions = map[source]*subscription{}
		}
		in.subscriptions[key] = s
	}
	if s.connections = append(slices.Clip(s.connections), c); s.end != nil {
		return nil
	}
	s.end = func() { _ = in.Disconnect(bus, address) } // the address was good to connect to
	return in.Connect(bus, address, order, func(call behavior.Call) ([]any, error) { return in.deliver(s, call) })
}

// deliver never returns a script's error, which stops that script alone.
func (in *instance) deliver(s *subscription, call behavior.Call) (results []any, err error) {
	// What components announce as they start again is in the saved state already.
	if in.saved && in.Restoring() && len(call.Message.Results) == 0 && !call.Message.Bus.Open || in.rehearsal != nil {
		return nil, behavior.ErrUnhandled
	}
	err = behavior.ErrUnhandled
	for _, c := range s.connections {
		if c.N[connectionOpen] == 0 || in.Fault != nil {
			continue
		}
		in.Tidy()
		method, args := methodName(call.Message), []lua.LValue(nil)
		if v := views[c.Refs[connectionView].String()]; v != nil && v.hear != nil {
			method, args = v.hear(in.runtime, call)
		} else {
			args = in.allToLua(call.Args)
		}
		if returned, found := in.hear(c, method, args...); found && in.Fault == nil {
			results, err = in.answer(call.Message, c, returned)
		}
	}
	return results, err
}

// hear calls a function of a connection's handler.
func (in *instance) hear(c *vm.Object, method string, args ...lua.LValue) (results []lua.LValue, found bool) {
	outer := in.heard
	in.heard = c
	results, found = in.callMethod(c.Refs[connectionHandler], method, args...)
	in.heard = outer
	return results, found
}

// answer converts what a handler has returned. A result of the wrong kind stops the script.
func (in *instance) answer(m *behavior.Message, c *vm.Object, returned []lua.LValue) (results []any, err error) {
	if !m.Bus.Open {
		returned = returned[:min(len(returned), len(m.Results))]
	}
	if len(returned) == 0 {
		return nil, nil
	}
	f := in.method(c.Refs[connectionHandler], methodName(m))
	in.call(vm.Func(func(l *lua.LState) int {
		in.Attribute(f)
		results = in.argsToGo(l, 1)
		for i := 0; i < len(results) && !m.Bus.Open; i++ {
			if results[i], err = fit(m.Results[i], results[i], in.world); err != nil {
				l.RaiseError("result %d of %s: %v", i+1, methodName(m), err)
			}
		}
		return 0
	}), returned...)
	if in.Fault != nil {
		return nil, behavior.ErrUnhandled
	}
	return results, nil
}

// fit returns a value as one of a type. Lua's nil is the type's zero.
func fit(t *behavior.Type, value any, w *entity.World) (any, error) {
	if value == nil {
		return t.Zero(), nil
	}
	v := reflect.New(t.Go).Elem()
	err := t.Set(v, value, w)
	return t.Value(v), err
}

// frameArguments are those of OnTick, which are made once for all scripts.
type frameArguments struct {
	number      uint64
	delta, when lua.LValue
}

// OnTick is the short way to a script's function of that name.
func (in *instance) OnTick(t tick.Time) {
	if in.frame.number != t.Frame {
		in.Tidy()
		in.frame = frameArguments{t.Frame, lua.LNumber(t.Delta), timePoint.Make(t.Elapsed.Seconds())}
	}
	for _, c := range in.ticks.connections {
		handler := c.Refs[connectionHandler]
		if f := in.method(handler, "OnTick"); !vm.IsNil(f) && c.N[connectionOpen] != 0 {
			in.call(f, handler, in.frame.delta, in.frame.when)
		}
	}
}
