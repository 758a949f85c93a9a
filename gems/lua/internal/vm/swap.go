package vm

import (
	"slices"

	lua "github.com/yuin/gopher-lua"
)

// A Swap puts a new version of a file in place of the one that has run.
//
// The new top level runs on its own. Its functions then replace the old ones, in
// closures too. A value that it sets replaces the live one only if the edit changed it.
type Swap struct {
	*Machine
	program  *Program
	old, new module
	before   map[lua.LValue]lua.LValue // the globals
	undo     func()

	moved map[lua.LValue]lua.LValue // to what each value's references go
	cells map[*lua.Upvalue]*lua.Upvalue
	seen  map[any]bool
	depth int
}

// Outdated reports whether a file has run in another version than p.
func (m *Machine) Outdated(p *Program) bool {
	record := m.module(p.File)
	return record.Object != nil && record.version().digest != p.Digest
}

// BeginSwap runs the top level of p, which is not the current version, for an owner.
// Unless that sets o.Fault, the swap must be committed or aborted.
func (m *Machine) BeginSwap(o *Owner, p *Program) *Swap {
	s := &Swap{
		Machine: m, program: p, old: m.module(p.File), before: m.copyGlobals(), undo: m.Journal(),
		moved: map[lua.LValue]lua.LValue{}, cells: map[*lua.Upvalue]*lua.Upvalue{},
	}
	m.Call(o, Func(func(*lua.LState) int {
		s.new = m.run(p, false)
		s.new.throwIfFailed()
		return 0
	}))
	if o.Fault != nil {
		s.Abort()
	}
	return s
}

// Value returns what the new version has returned.
func (s *Swap) Value() lua.LValue { return s.new.Refs[moduleValue] }

// EntryChanged reports whether the edit can change what [EntryPoint] does.
func (s *Swap) EntryChanged() bool { return s.old.version().entry != s.new.version().entry }

// Journal is [Machine.Journal] for the new version's values too.
func (s *Swap) Journal() (undo func()) { return s.Machine.Journal(s.new.Value()) }

// Redirect has the commit turn all references to one value into references to another.
func (s *Swap) Redirect(from, to lua.LValue) { s.moved[from] = to }

// Abort leaves the old version running.
func (s *Swap) Abort() {
	s.undo()
	s.forgetFunctions(s.isNew)
}

func (s *Swap) isNew(f *lua.FunctionProto) bool { return s.program.functions[s.functions[f]] == f }

func (s *Swap) forgetFunctions(drop func(*lua.FunctionProto) bool) {
	for f := range s.functions {
		if f.SourceName == s.program.File && drop(f) {
			delete(s.functions, f)
		}
	}
}

// Commit makes the new version the current one.
func (s *Swap) Commit() {
	s.seen = s.foreign(s.before)
	if t, ok := s.old.Refs[moduleValue].(*lua.LTable); ok && t != s.Value() {
		delete(s.seen, t)
	}
	changed := s.changedGlobals(s.before)
	s.new.Refs[moduleValue] = s.merge(pathOf(0, "return"), s.old.Refs[moduleValue], s.Value())
	s.merge(pathOf(0, "local"), s.old.Refs[moduleLocals], s.new.Refs[moduleLocals])
	for _, e := range changed {
		s.globals().RawSet(e.Key, s.merge(s.pathTo(pathOf(0, "global"), e.Key), orNil(s.before[e.Key]), e.Value))
	}
	s.modules.RawSetString(s.program.File, s.new.Value())

	s.visitAll(s.redirect)
	s.forgetFunctions(func(f *lua.FunctionProto) bool { return !s.isNew(f) })
	for from, to := range s.moved {
		if n, ok := s.serials[from]; ok && s.serials[to] == 0 {
			s.serials[to] = n
		}
		delete(s.serials, from)
	}
}

func orNil(v lua.LValue) lua.LValue {
	if v == nil {
		return lua.LNil
	}
	return v
}

// merge returns the value for a place that holds live, where the new top level put fresh.
func (s *Swap) merge(path uint64, live, fresh lua.LValue) lua.LValue {
	if to, ok := s.moved[fresh]; live == fresh || ok && to == live {
		return live
	}
	if s.depth < maxMergeDepth {
		s.depth++
		defer func() { s.depth-- }()
		// After state = states.idle the game may have pointed state at another table.
		meant := s.old.Refs[moduleAliased].(*lua.LTable).RawGetString(pathKey(path))
		if IsNil(meant) {
			meant = live
		}
		if into, from, ok := both[*lua.LTable](meant, fresh); ok && into != from && !s.seen[from] && s.moved[into] == nil && !s.isMerged(into) {
			s.mergeTables(path, into, from)
			return live
		}
		if old, f, ok := both[*lua.LFunction](live, fresh); ok && !f.IsG && f.Proto.SourceName == s.program.File && s.gist(old) == s.gist(f) {
			s.mergeUpvalues(old, f)
			return fresh
		}
	}
	if baseline(s.old.Refs[moduleBaseline].String()).has(s.pathWith(path, fresh)) {
		return live
	}
	return fresh
}

func both[T lua.LValue](a, b lua.LValue) (p, q T, ok bool) {
	if p, ok = a.(T); ok {
		q, ok = b.(T)
	}
	return p, q, ok
}

// isMerged reports whether a live table has taken in a new one, or is another file's.
func (s *Swap) isMerged(t *lua.LTable) bool {
	return s.seen[t] && s.IsShared(t) || s.seen[merged{t}]
}

type merged struct{ *lua.LTable }

func (s *Swap) mergeTables(path uint64, live, fresh *lua.LTable) {
	s.seen[fresh], s.seen[merged{live}], s.moved[fresh] = true, true, live
	was := baseline(s.old.Refs[moduleBaseline].String())
	for _, e := range s.Entries(nil, live) {
		if !isReference(e.Key) && fresh.RawGet(e.Key) == lua.LNil && was.has(s.pathWith(s.pathTo(path, e.Key), e.Value)) {
			live.RawSet(e.Key, lua.LNil) // the edit has removed it
		}
	}
	for _, e := range s.Entries(nil, fresh) {
		live.RawSet(e.Key, s.merge(s.pathTo(path, e.Key), live.RawGet(e.Key), e.Value))
	}
	if fresh.Metatable != lua.LNil {
		live.Metatable = s.merge(pathOf(path, "metatable"), live.Metatable, fresh.Metatable)
	}
}

// mergeUpvalues has a new function share the variables of the old one that have the same names.
func (s *Swap) mergeUpvalues(old, f *lua.LFunction) {
	for i, name := range f.Proto.DbgUpvalues {
		fresh, live := f.Upvalues[i], upvalue(old, name)
		if fresh == upvalue(s.new.locals(), name) {
			live = upvalue(s.old.locals(), name)
		}
		if live != nil && live != fresh && s.cells[fresh] == nil {
			s.cells[fresh] = live
			live.SetValue(s.merge(pathOf(0, "upvalue "+name), live.Value(), fresh.Value()))
		}
	}
	s.moved[old] = f
}

// upvalue returns nil if f, which may be nil, has none of that name.
func upvalue(f *lua.LFunction, name string) *lua.Upvalue {
	if f != nil {
		if i := slices.Index(f.Proto.DbgUpvalues, name); i >= 0 {
			return f.Upvalues[i]
		}
	}
	return nil
}

// current returns what stands for v from now on.
func (s *Swap) current(v lua.LValue) lua.LValue {
	if !isReference(v) {
		return v
	}
	if to, ok := s.moved[v]; ok {
		return to
	}
	old, ok := v.(*lua.LFunction)
	if !ok || old.IsG || old.Proto.SourceName != s.program.File || s.isNew(old.Proto) {
		return v
	}
	key, known := s.functions[old.Proto]
	f := &lua.LFunction{Env: old.Env, Proto: s.program.functions[key]}
	if !known || f.Proto == nil {
		return v
	}
	for _, name := range f.Proto.DbgUpvalues {
		cell := upvalue(old, name)
		if cell == nil {
			cell = upvalue(s.new.locals(), name)
		}
		if cell == nil { // it now uses a local of a call that has ended, so it keeps its old code
			return v
		}
		f.Upvalues = append(f.Upvalues, cell)
	}
	s.moved[v] = f
	return f
}

// redirect updates the references that v holds.
func (s *Swap) redirect(v lua.LValue) {
	switch v := v.(type) {
	case *lua.LTable:
		s.redirectTable(v)
	case *lua.LFunction:
		for i, cell := range v.Upvalues {
			if to := s.cells[cell]; to != nil {
				cell, v.Upvalues[i] = to, to
			}
			cell.SetValue(s.current(orNil(cell.Value())))
		}
	case *lua.LUserData:
		if o := ObjectOf(v); o != nil {
			for i, ref := range o.Refs {
				o.Refs[i] = s.current(ref)
			}
		}
	case *lua.LState:
		if v.Dead {
			return
		}
		t := threadOf(v)
		t.body = s.current(t.body).(*lua.LFunction)
		for frame := range frames(v) {
			s.redirectCall(functionOf(v, frame))
			for i, local := range registers(v, frame) {
				if to := s.current(local); to != local {
					v.SetLocal(frame, i, to)
				}
			}
		}
	}
}

// redirectCall moves a call under way to the new code if only its constants differ.
func (s *Swap) redirectCall(f *lua.LFunction) {
	if s.redirect(f); f.IsG || f.Proto.SourceName != s.program.File {
		return
	}
	if key, known := s.functions[f.Proto]; known && s.program.functions[key] != nil && shape(s.program.functions[key]) == shape(f.Proto) {
		f.Proto = s.program.functions[key]
	}
}

func (s *Swap) redirectTable(t *lua.LTable) {
	var changed []Entry
	t.Metatable = s.current(t.Metatable)
	t.ForEach(func(k, v lua.LValue) {
		if s.current(k) != k && isReference(k) || isReference(v) && s.current(v) != v {
			changed = append(changed, Entry{k, v})
		}
	})
	for _, e := range changed {
		t.RawSet(e.Key, lua.LNil)
		t.RawSet(s.current(e.Key), s.current(e.Value))
	}
}
