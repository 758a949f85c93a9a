package lua

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/lua/internal/stored"
	"github.com/facet-engine/facet/gems/lua/internal/vm"
	"github.com/facet-engine/facet/tick"
)

// Swap reads a script again, and puts it in place of the version that runs in w. Its
// components keep their state, and those that a mistake had stopped go on. After an error
// the old version is still running. A file that w has not used is passed over.
//
// Call it between ticks. Under facet run --watch and in the editor, the Gem does so itself.
func Swap(w *entity.World, script string) error {
	if err := section.Get(w).swap(script); err != nil {
		return err
	}
	return nil
}

// changed hears that an asset has been saved.
func (s *scripts) changed(name string) {
	if _, used := s.sources.compiled[s.sources.locate(name)]; !used {
		if _, used = s.sources.compiled[name]; !used {
			return
		}
	}
	if err := s.swap(name); err != nil {
		s.world.Logger().Error("a saved script is not used, and the old one goes on: " + err.Error())
	} else {
		s.world.Logger().Info("a saved script has taken over", "file", name)
	}
}

func (s *scripts) swap(name string) *vm.Error {
	file := s.sources.locate(name)
	was, used := s.sources.compiled[file]
	// A file that was missing has been tried under whatever spelling scripts gave.
	maps.DeleteFunc(s.sources.compiled, func(other string, c compiled) bool {
		used = used || strings.EqualFold(other, file)
		return other != file && c.err != nil && strings.EqualFold(other, file)
	})
	if !used {
		return nil
	}
	p, err := compile(s.sources.assets, file)
	if err != nil && was.program != nil {
		return err
	}
	s.sources.compiled[file] = compiled{p, err}
	for i, r := range s.runtimes() {
		if err == nil {
			if err = r.swap(p); err != nil && i == 0 && was.program != nil {
				s.sources.compiled[file] = was
			}
		}
	}
	for _, r := range s.runtimes() {
		if err == nil {
			r.revive(file)
		}
	}
	return err
}

// revive has the scripts go on that a file may have stopped.
func (r *runtime) revive(file string) {
	r.ForgetFailures()
	for _, in := range r.sorted() {
		switch {
		case in.Fault == nil || in.Ended() || !r.uses(in.File, file) && !r.uses(in.Fault.File, file):
		case !in.started():
			in.release()
			in.start()
		default:
			in.Fault, in.reported, in.State.Refs[stateFault] = nil, false, lua.LNil
		}
	}
}

// uses reports whether a script is a file, or may require it.
func (r *runtime) uses(script, file string) bool {
	p := r.compiled[script].program
	return strings.EqualFold(script, file) || p != nil && p.Mentions(file)
}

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

// swap puts a program in place of the version of its file that has run, if one has.
func (r *runtime) swap(p *vm.Program) *vm.Error {
	if r.Loaded(p.File) == nil {
		return nil
	}
	users := slices.DeleteFunc(r.sorted(), func(in *instance) bool { return in.File != p.File || !in.started() })
	ctx, end := r.world.NewContext()
	defer end()
	loader, done := r.understudy(ctx, nil, p.File)
	swap := r.BeginSwap(&loader.Owner, p)
	if done(); loader.Fault != nil {
		return loader.Fault
	}
	script, isTable := swap.Value().(*lua.LTable)
	if _, was := r.Loaded(p.File).(*lua.LTable); !isTable && (was || len(users) > 0) {
		swap.Abort()
		return &vm.Error{File: p.File, Message: mustReturn}
	}
	var understudies []*instance
	if swap.EntryChanged() && len(users) > 0 {
		var err *vm.Error
		if understudies, err = r.rehearse(swap, users); err != nil {
			swap.Abort()
			return err
		}
	}
	for i, in := range users {
		in.followScript(script)
		if understudies != nil && understudies[i] != nil {
			in.adopt(swap, understudies[i])
		}
	}
	swap.Commit()
	for _, in := range users {
		in.relink()
	}
	return nil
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

// followScript applies edits of the defaults, and of the tables that self has copies of.
func (in *instance) followScript(to *lua.LTable) {
	self, from := in.self().(*lua.LTable), in.State.Refs[stateScript].(*lua.LTable)
	seen := map[*lua.LTable]bool{}
	for _, e := range in.ownTables(to) {
		in.followField(self, e.Key, cmp.Or(from.RawGet(e.Key), lua.LNil), e.Value, seen)
	}
	in.followProperties(to)
}

func (in *instance) followProperties(script *lua.LTable) {
	x, now := resolver{runtime: in.runtime}, given(in.Machine, in.component)
	from := x.resolve(in.State.Refs[stateScript].(*lua.LTable), in.State.Refs[stateGiven])
	in.followField(in.self().(*lua.LTable), lua.LString("Properties"), from, in.properties(script, now), map[*lua.LTable]bool{})
	in.State.Refs[stateGiven] = now
}

// edited reports whether the component's values are not those that the script has taken in.
func (in *instance) edited() (script, properties bool) {
	script = !strings.EqualFold(path.Clean(stored.Source(string(in.component.Script))), in.File)
	was, now := in.State.Refs[stateGiven], given(in.Machine, in.component)
	p, q := vm.ObjectOf(was), vm.ObjectOf(now)
	return script, in.started() && was != now && (p == nil || q == nil || !slices.Equal(p.Refs, q.Refs))
}

// catchUp applies what a hot reload has changed in the component. If that names another
// script it starts afresh, which it cannot do during the restore.
func (in *instance) catchUp() {
	switch script, properties := in.edited(); {
	case script:
		tick.AfterStep(in.world, func() {
			if script, _ := in.edited(); script && !in.Ended() {
				in.stop()
				in.start()
			}
		})
	case properties:
		in.followProperties(in.State.Refs[stateScript].(*lua.LTable))
	}
}
