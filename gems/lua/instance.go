package lua

import (
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/facet-engine/facet/behavior"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/entity/image"
	"github.com/facet-engine/facet/gems/lua/internal/vm"
)

// An instance is one component's script. All that is saved of it is in its State.
type instance struct {
	vm.Owner
	behavior.Scope
	*runtime
	key       image.Owner
	saved     bool // it is not transient
	component *Component

	subscriptions map[source]*subscription
	ticks         subscription
	reported      bool // its fault
}

// The Refs of an instance's State.
const (
	stateSelf        = iota
	stateScript      // the table that its file returned
	stateFile        // its path
	stateGiven       // the component's Properties, as self last took them in
	stateBorn        // the names of what OnActivate set up, for a swap
	stateTimers      // a table of functions, by name
	stateConnections // a list
	stateRequests    // a list of what its tickets have yet to do
	stateTickets     // a list of those that have spawned
	stateFault       // a record of the file, the message and the line, or nil
	stateRefs
)

func (r *runtime) newInstance(ctx entity.Context, c *Component) *instance {
	in := &instance{Scope: behavior.Scope{Context: ctx}, runtime: r, component: c}
	in.Host = in
	in.key, in.saved = ctx.Owner()
	return in
}

func (in *instance) self() lua.LValue { return in.State.Refs[stateSelf] }

// list returns one of the state's lists, whose items are its Refs.
func (in *instance) list(which int) *vm.Object {
	if in.State.Refs[which] == lua.LNil {
		in.State.Refs[which] = vm.Record.New().Value()
	}
	return vm.ObjectOf(in.State.Refs[which])
}

// items is list for a reader, and so changes no state.
func (in *instance) items(which int) []lua.LValue {
	if list := vm.ObjectOf(in.State.Refs[which]); list != nil {
		return list.Refs
	}
	return nil
}

func (in *instance) setState(state *vm.Object) {
	delete(in.byState, in.State)
	in.State, in.File, in.Fault, in.reported = state, state.Refs[stateFile].String(), nil, false
	in.byState[state] = in
}

func newState(file string) *vm.Object {
	state := vm.Record.New(slices.Repeat([]lua.LValue{lua.LNil}, stateRefs)...)
	state.Refs[stateFile] = lua.LString(file)
	return state
}

// start runs the script from its beginning.
func (in *instance) start() {
	in.setState(newState(in.locate(string(in.component.Script))))
	if in.call(load); in.Fault == nil {
		in.callMethod(in.self(), vm.EntryPoint)
	}
	if in.Fault == nil {
		in.State.Refs[stateBorn] = lua.LString(strings.Join(in.born(), "\n"))
	}
}

func (in *instance) started() bool { return in.State.Refs[stateBorn] != lua.LNil }

var load = vm.Func(func(l *lua.LState) int {
	in := running(l)
	in.makeSelf(l, in.Require(in.File))
	return 0
})

const mustReturn = "the script returns no table; end it with a line such as: return Door"

// makeSelf makes the table that the script's functions get as self.
func (in *instance) makeSelf(l *lua.LState, returned lua.LValue) {
	script, ok := returned.(*lua.LTable)
	if !ok {
		l.RaiseError(mustReturn)
	}
	if script.RawGetString("__index") == lua.LNil {
		script.RawSetString("__index", script)
	}
	self := vm.SizedTable(0, 6)
	self.Metatable = script
	in.State.Refs[stateSelf], in.State.Refs[stateScript], in.State.Refs[stateGiven] = self, script, given(in.Machine, in.component)
	self.RawSetString("entityId", in.id(in.Scope.ID()))
	self.RawSetString("Properties", in.properties(script, in.State.Refs[stateGiven]))
	for _, e := range in.ownTables(script) {
		self.RawSet(e.Key, in.copyData(e.Value, map[lua.LValue]lua.LValue{script: script}))
	}
}

// ownTables lists the fields of a script of which each instance gets a copy.
func (r *runtime) ownTables(script *lua.LTable) (tables []vm.Entry) {
	script.ForEach(func(key, value lua.LValue) {
		if name := lua.LVAsString(key); r.isData(value) && name != "Properties" && !strings.HasPrefix(name, "__") {
			tables = append(tables, vm.Entry{Key: key, Value: value})
		}
	})
	return tables
}

// isData reports whether v is a table, and neither an object of a class nor a module.
func (r *runtime) isData(v lua.LValue) bool {
	t, ok := v.(*lua.LTable)
	return ok && t.Metatable == lua.LNil && t.RawGetString("__index") == lua.LNil && !r.IsShared(t)
}

// copyData copies tables of data and plain objects, and shares all else.
func (r *runtime) copyData(v lua.LValue, copies map[lua.LValue]lua.LValue) lua.LValue {
	if o := vm.ObjectOf(v); o != nil && o.Class.Plain {
		return o.Clone().Value()
	}
	if !r.isData(v) {
		return v
	}
	if copies[v] == nil {
		t, entries := vm.NewTable(), r.Entries(nil, v.(*lua.LTable))
		copies[v] = t
		r.Note(1 + len(entries))
		for i, e := range entries {
			entries[i].Value = r.copyData(e.Value, copies)
		}
		vm.Refill(t, entries)
	}
	return copies[v]
}

// resume takes over a saved state.
func (in *instance) resume(state *vm.Object) {
	in.setState(state)
	if fault := vm.ObjectOf(state.Refs[stateFault]); fault != nil {
		in.Fault, in.reported = &vm.Error{File: fault.Refs[0].String(), Line: int(fault.N[0]), Message: fault.Refs[1].String()}, true
	}
	in.relink()
}

// stop ends the script as its entity is deactivated.
func (in *instance) stop() {
	if in.started() {
		in.callMethod(in.self(), "OnDeactivate")
	}
	in.release()
}

// release ends all that the script has set up.
func (in *instance) release() {
	for _, c := range in.items(stateConnections) {
		vm.ObjectOf(c).N[connectionOpen] = 0
	}
	tickets := slices.Clone(in.items(stateTickets))
	for _, v := range in.items(stateRequests) {
		if request := vm.ObjectOf(v).Refs; len(request) == 2 { // a despawn, perhaps of another script's ticket
			tickets = append(tickets, request[1])
		}
	}
	in.State.Refs[stateConnections], in.State.Refs[stateRequests] = lua.LNil, lua.LNil
	in.relink()
	for _, name := range append(in.timerNames(), spawnTimer) {
		in.Cancel(name)
	}
	in.State.Refs[stateTimers] = lua.LNil
	for _, ticket := range tickets {
		in.despawn(vm.ObjectOf(ticket))
	}
}

// call runs a function, unless the script is stopped.
func (in *instance) call(f lua.LValue, args ...lua.LValue) []lua.LValue {
	if in.Fault != nil {
		return nil
	}
	in.ran = true
	results := in.Machine.Call(&in.Owner, f, args...)
	if in.Fault != nil && !in.reported && in.rehearsal == nil {
		in.report()
	}
	return results
}

// callMethod calls a table's function, if it has one of that name.
func (in *instance) callMethod(table lua.LValue, name string, args ...lua.LValue) (results []lua.LValue, found bool) {
	f := in.method(table, name)
	if f == lua.LNil || in.Fault != nil {
		return nil, false
	}
	var few [4]lua.LValue
	return in.call(f, append(append(few[:0], table), args...)...), true
}

// method is table[name]. It runs Lua only for an __index that is not a table.
func (in *instance) method(table lua.LValue, name string) lua.LValue {
	const mostParents = 16
	t, ok := table.(*lua.LTable)
	script, _ := in.State.Refs[stateScript].(*lua.LTable)
	for i := 0; ok && i < mostParents; i++ {
		f := t.RawGetString(name)
		meta, hasMeta := t.Metatable.(*lua.LTable)
		if vm.IsNil(f) && hasMeta && meta == script { // whose __index is itself
			t, f = script, script.RawGetString(name)
			meta, hasMeta = t.Metatable.(*lua.LTable)
		}
		if !vm.IsNil(f) || !hasMeta || vm.IsNil(meta.RawGetString("__index")) {
			return f
		}
		t, ok = meta.RawGetString("__index").(*lua.LTable)
	}
	if results := in.call(index, table, lua.LString(name)); len(results) > 0 {
		return results[0]
	}
	return lua.LNil
}

var index = vm.Func(func(l *lua.LState) int { return vm.Return(l, l.GetTable(l.Get(1), l.Get(2))) })

func (in *instance) fault() *Fault {
	return &Fault{File: in.Fault.File, Line: in.Fault.Line, Entity: in.Entity(), Message: in.Fault.Message}
}

// report logs the fault. The script keeps its state for a swap, unless that is too large.
func (in *instance) report() {
	in.reported = true
	record := vm.Record.New(lua.LString(in.Fault.File), lua.LString(in.Fault.Message))
	record.N[0] = float64(in.Fault.Line)
	in.State.Refs[stateFault] = record.Value()
	in.world.Logger().Error("a script is stopped: " + in.fault().Error())
	if self, ok := in.self().(*lua.LTable); ok && in.Fault.Overgrown {
		in.release()
		vm.Refill(self, nil)
		in.State.Refs[stateBorn] = lua.LNil
	}
}

// acts reports whether the running call may change the world, and charges it for that.
func (in *instance) acts(instructions int) bool {
	in.Spend(instructions)
	return in.rehearsal == nil
}
