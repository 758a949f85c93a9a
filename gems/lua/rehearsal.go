package lua

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/lua/internal/vm"
)

// A rehearsal is a run of code that must not change the world.
type rehearsal struct {
	random *rand.Rand
	// outside says that there is no world to speak of, as when a tool reads a script.
	outside bool
	// unsure says that the code has asked the world something, so an error may not be its own fault.
	unsure bool
}

func newRehearsal(seed uint64) *rehearsal { return &rehearsal{random: rand.New(rand.NewPCG(seed, 0))} }

func (x *rehearsal) isOutside() bool { return x != nil && x.outside }

// reads reports whether a call that gives a result goes ahead.
func (x *rehearsal) reads(harmless bool) bool {
	x.unsure = true
	return harmless && !x.outside
}

// understudy returns an instance that rehearses for a component.
func (r *runtime) understudy(ctx entity.Context, c *Component, file string) (in *instance, done func()) {
	in = r.newInstance(ctx, c)
	in.setState(newState(file))
	r.rehearsal = newRehearsal(in.key.Entity)
	return in, func() {
		delete(r.byState, in.State)
		r.rehearsal = nil
	}
}

// rehearse runs the new OnActivate for each component, on a self of its own. An
// understudy that has failed through no sure fault of the script is nil.
func (r *runtime) rehearse(swap *vm.Swap, users []*instance) (understudies []*instance, err *vm.Error) {
	undo, tickets := swap.Journal(), r.Shared
	defer func() {
		last := tickets.RawGetString(lastTicket) // a new ticket may be adopted
		undo()
		tickets.RawSetString(lastTicket, last)
	}()
	for _, in := range users {
		u, done := r.understudy(in.Context, in.component, in.File)
		u.call(makeSelf, swap.Value())
		u.callMethod(u.self(), vm.EntryPoint)
		unsure := r.rehearsal.unsure
		if done(); u.Fault != nil && !unsure {
			return nil, u.Fault
		} else if u.Fault != nil {
			r.warn(in, "%v; so what is new in OnActivate waits for the next activation", u.Fault)
			u = nil
		}
		understudies = append(understudies, u)
	}
	return understudies, nil
}

var makeSelf = vm.Func(func(l *lua.LState) int {
	running(l).makeSelf(l, l.Get(1))
	return 0
})

// born names the fields, connections and timers that the script has.
func (in *instance) born() (names []string) {
	in.self().(*lua.LTable).ForEach(func(key, _ lua.LValue) { names = append(names, lua.LVAsString(key)) })
	for _, c := range in.items(stateConnections) {
		names = append(names, in.connectionName(vm.ObjectOf(c)))
	}
	for _, name := range in.timerNames() {
		names = append(names, in.timerName(name))
	}
	slices.Sort(names)
	return names
}

func (in *instance) connectionName(c *vm.Object) string {
	name, address := "bus "+c.Refs[connectionView].String(), c.Refs[connectionPlain]
	if address == lua.LNil || address == in.id(in.Scope.ID()) || name == "bus "+spawnBus { // each ticket has a new id
		return name
	}
	return fmt.Sprint(name, " ", in.toGo(nil, address))
}

func (in *instance) timerName(name string) string {
	if timer := vm.ObjectOf(in.timers().RawGetString(name)); timer.N[1] != 0 {
		return fmt.Sprint("every ", timer.N[0], " ", name)
	}
	return "after " + name
}

// adopt takes from a rehearsal what the edit has added to OnActivate, and ends the
// connections and timers that it has removed.
func (in *instance) adopt(swap *vm.Swap, u *instance) {
	before, now := strings.Split(in.State.Refs[stateBorn].String(), "\n"), u.born()
	added := func(name string) bool { return !slices.Contains(before, name) }
	removed := func(name string) bool { return !added(name) && !slices.Contains(now, name) }
	in.State.Refs[stateBorn] = lua.LString(strings.Join(now, "\n"))

	self := in.self().(*lua.LTable)
	swap.Redirect(u.State.Value(), in.State.Value())
	swap.Redirect(u.self(), self)
	for _, e := range in.Entries(nil, u.self().(*lua.LTable)) {
		key, value := e.Key, e.Value
		switch live := self.RawGet(key); {
		case live == lua.LNil && added(lua.LVAsString(key)):
			self.RawSet(key, value)
		case live.Type() == lua.LTTable && value.Type() == lua.LTTable && live != value && in.isData(value):
			swap.Redirect(value, live)
		}
	}

	var kept []lua.LValue
	live := map[string]lua.LValue{}
	for _, v := range in.items(stateConnections) {
		if c := vm.ObjectOf(v); removed(in.connectionName(c)) {
			c.N[connectionOpen] = 0
		} else {
			kept, live[in.connectionName(c)] = append(kept, v), v
		}
	}
	for _, v := range u.items(stateConnections) {
		switch name := u.connectionName(vm.ObjectOf(v)); {
		case live[name] != nil:
			swap.Redirect(v, live[name])
		case added(name):
			kept = append(kept, v)
		default:
			vm.ObjectOf(v).N[connectionOpen] = 0
		}
	}
	in.list(stateConnections).Refs = kept

	for _, name := range in.timerNames() {
		if removed(in.timerName(name)) {
			in.cancelTimer(name)
		}
	}
	for _, name := range u.timerNames() {
		if added(u.timerName(name)) {
			in.startTimer(name, vm.ObjectOf(u.timers().RawGetString(name)))
		}
	}
}
