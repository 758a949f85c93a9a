package lua

import (
	"fmt"
	"maps"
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

const maxConnections = 10_000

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
	order       float64
}

// add reports whether c is the first. A later one takes the order of that, so that it is
// the same whichever of them a restore begins with.
func (s *subscription) add(c *vm.Object) (first bool) {
	if s.connections = append(slices.Clip(s.connections), c); s.end == nil {
		s.order = c.N[connectionOrder]
	}
	c.N[connectionOrder] = s.order
	return s.end == nil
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
	if in.Allocate(1 << 10); len(in.items(stateConnections)) >= maxConnections {
		in.Overgrown("it has %d connections, which is the limit; disconnect those that it no longer needs", maxConnections)
	}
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
		open = open || l.Get(2) != lua.LNil // as O3DE's CreateHandler does when given an address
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
		if !in.ticks.add(c) {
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
	if !s.add(c) {
		return nil
	}
	s.end = func() { _ = in.Disconnect(bus, address) } // the address was good to connect to
	return in.Connect(bus, address, order, func(call behavior.Call) ([]any, error) { return in.deliver(s, call) })
}
