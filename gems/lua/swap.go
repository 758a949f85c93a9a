package lua

import (
	"cmp"
	"maps"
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
	tablesEdited := len(users) > 0 && r.tablesDiffer(r.Loaded(p.File).(*lua.LTable), script)
	for i, in := range users {
		if tablesEdited {
			in.followScript(script)
		}
		if understudies != nil && understudies[i] != nil {
			in.adopt(swap, understudies[i])
		}
	}
	swap.Commit()
	for _, in := range users[:len(understudies)] {
		in.relink()
	}
	return nil
}

// tablesDiffer reports whether two versions of a script may give self other tables.
func (r *runtime) tablesDiffer(from, to *lua.LTable) bool {
	steps := 10_000 // which also ends the walk of a table that holds itself
	var same func(a, b lua.LValue) bool
	same = func(a, b lua.LValue) bool {
		if steps--; steps < 0 || !r.isData(a) || !r.isData(b) {
			return steps >= 0 && vm.Equal(a, b)
		}
		return slices.EqualFunc(r.Entries(nil, a.(*lua.LTable)), r.Entries(nil, b.(*lua.LTable)), func(p, q vm.Entry) bool {
			return p.Key == q.Key && same(p.Value, q.Value)
		})
	}
	tables := append(r.ownTables(to), vm.Entry{Key: lua.LString("Properties"), Value: to.RawGetString("Properties")})
	return slices.ContainsFunc(tables, func(e vm.Entry) bool { return !same(from.RawGet(e.Key), e.Value) })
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
