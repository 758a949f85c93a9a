package lua

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/facet-engine/facet/behavior"
	"github.com/facet-engine/facet/gems/lua/internal/vm"
	"github.com/facet-engine/facet/tick"
)

// A view is a bus as scripts see it. Most are a Go bus under its own name; O3DE's
// are made of Facet's.
type view struct {
	name string
	// buses are those that a handler connects to. The first is also sent to.
	buses []string
	// declaration is of the first, if no module has it.
	declaration *behavior.Declaration
	// address converts an address of a class of the view's own.
	address func(l *lua.LState, arg int) lua.LValue
	// hear returns the function to call for a message, or none.
	hear func(r *runtime, call behavior.Call) (method string, args []lua.LValue)
	// requests are answered here, and not sent.
	requests vm.Funcs
}

// views holds O3DE's buses. It is filled along with the library.
var views = map[string]*view{}

func viewOf(name string) *view {
	if v := views[name]; v != nil {
		return v
	}
	return &view{name: name, buses: []string{strings.TrimSuffix(name, "Bus")}}
}

// find returns one of a view's buses.
func (r *runtime) find(v *view, name string) (*behavior.Bus, error) {
	bus, err := behavior.Find(r.world, name)
	if err != nil && v.declaration != nil {
		return behavior.Declare(r.world, *v.declaration)
	}
	return bus, err
}

// Global implements [vm.Host]. The bus Health is both HealthBus and Health.
func (r *runtime) Global(name string) lua.LValue {
	if views[name] != nil {
		return r.bus(name)
	}
	if frame := tick.Now(r.world).Frame; r.absent == nil || r.absentIn != frame {
		r.absent, r.absentIn = map[string]bool{}, frame
	} else if r.absent[name] {
		return nil
	}
	for _, bus := range slices.Compact([]string{strings.TrimSuffix(name, "Bus"), name}) {
		if _, err := behavior.Find(r.world, bus); err == nil || r.rehearsal.isOutside() && bus != name {
			return r.bus(bus + "Bus")
		}
	}
	r.Spend(entityCost)
	r.absent[name] = true
	return nil
}

// Resolve implements [vm.Host].
func (r *runtime) Resolve(name string) lua.LValue {
	bus, rest, _ := strings.Cut(name, "\n")
	member, message, isMessage := strings.Cut(rest, "\n")
	switch {
	case isMessage:
		return r.sender(viewOf(bus), member, message)
	case member != "":
		return r.busMember(viewOf(bus), member)
	default:
		return r.bus(bus)
	}
}

// lazy returns a read-only value whose members are made as they are first read.
func lazy(name string, member func(name string) lua.LValue) lua.LValue {
	members, meta := vm.SizedTable(0, 4), vm.SizedTable(0, 1)
	members.Metatable = meta
	meta.RawSetString("__index", vm.Func(func(l *lua.LState) int {
		key := l.CheckString(2)
		v := member(key)
		if v == nil {
			l.RaiseError("%s has no member %s; use Event, Broadcast or Connect", name, key)
		}
		members.RawSetString(key, v)
		return vm.Return(l, v)
	}))
	return vm.NewNamespace(name, members, nil)
}

func (r *runtime) bus(name string) lua.LValue {
	return r.Named(name, func() lua.LValue {
		v := viewOf(name)
		return lazy(name, func(member string) lua.LValue { return r.busMember(v, member) })
	})
}

func (r *runtime) busMember(v *view, member string) lua.LValue {
	var create func() lua.LValue
	switch member {
	case "Event", "Broadcast":
		create = func() lua.LValue {
			return lazy(v.name+"."+member, func(message string) lua.LValue { return r.sender(v, member, message) })
		}
	case "Connect", "CreateHandler":
		create = func() lua.LValue {
			return vm.Func(func(l *lua.LState) int { return vm.Return(l, running(l).connectFromLua(l, v, member == "Connect")) })
		}
	case "GetCurrentBusId":
		create = func() lua.LValue {
			return vm.Func(func(l *lua.LState) int {
				if r.heard == nil {
					return vm.Return(l, lua.LNil)
				}
				return vm.Return(l, r.copyData(r.heard.Refs[connectionAddress], map[lua.LValue]lua.LValue{}))
			})
		}
	default:
		return nil
	}
	return r.Named(v.name+"\n"+member, create)
}

// sender returns a function such as HealthBus.Event.Damage.
func (r *runtime) sender(v *view, member, message string) lua.LValue {
	return r.Named(v.name+"\n"+member+"\n"+message, func() lua.LValue {
		if request := v.requests[message]; request != nil {
			return vm.Func(request)
		}
		return vm.Func(func(l *lua.LState) int { return running(l).send(l, v, message, member == "Event") })
	})
}

// methodName is what a handler's function for a message is called.
func methodName(m *behavior.Message) string { return cmp.Or(m.Name, "On"+m.Bus.Name) }

func (r *runtime) message(v *view, name string) (*behavior.Message, error) {
	if len(v.buses) == 0 {
		return nil, v.lacks(name, nil)
	}
	bus, err := r.find(v, v.buses[0])
	if err != nil {
		return nil, err
	}
	if len(bus.Messages) == 1 && methodName(bus.Messages[0]) == name {
		return bus.Messages[0], nil
	}
	m, err := bus.Message(name)
	if err != nil && len(v.requests) > 0 {
		err = v.lacks(name, bus.Messages)
	}
	return m, err
}

// lacks lists the view's own requests too, of which its bus knows nothing.
func (v *view) lacks(name string, messages []*behavior.Message) error {
	known := slices.Collect(maps.Keys(v.requests))
	for _, m := range messages {
		known = append(known, methodName(m))
	}
	slices.Sort(known)
	return fmt.Errorf("%s has no event %s in Facet; use one of %s", v.name, name, strings.Join(slices.Compact(known), ", "))
}

func (in *instance) send(l *lua.LState, v *view, name string, addressed bool) int {
	if in.rehearsal.isOutside() {
		return 0
	}
	m, err := in.message(v, name)
	vm.Must(l, err)
	var address any
	first := 1
	if addressed {
		if l.Get(1) == lua.LNil || m.Bus.Address == nil {
			l.RaiseError("%s.Event.%s needs a bus with addresses, and an address first; to reach every handler, use Broadcast", v.name, name)
		}
		address, first = in.toGo(l, v.plainAddress(l, 1)), 2
	}
	args := in.argsToGo(l, first)
	if !m.Bus.Open && v.declaration != nil { // O3DE's scripts pass more, which it ignores
		args = args[:min(len(args), len(m.Args))]
	}
	if asks := len(m.Results) > 0 && len(args) == 0; !in.acts(sendCost) && !in.rehearsal.reads(asks) {
		return 0
	}
	reply, err := in.Send(m, address, args...)
	if vm.Must(l, err); len(reply.Results) == 0 && len(m.Results) > 0 {
		return vm.Return(l, lua.LNil)
	}
	return vm.Return(l, in.allToLua(reply.Results)...)
}

// plainAddress returns the argument in a form that toGo takes.
func (v *view) plainAddress(l *lua.LState, arg int) lua.LValue {
	if v.address != nil {
		return v.address(l, arg)
	}
	return l.Get(arg)
}
