package vm

import (
	"encoding/binary"
	"slices"

	lua "github.com/yuin/gopher-lua"
)

// A module is the record of a file that has run.
type module struct{ *Object }

// The Refs of a module.
const (
	moduleValue    = iota // what the file returned, or nil while it runs
	moduleLocals          // a function whose upvalues are the file's own locals
	moduleBaseline        // a [baseline]
	moduleAliased         // the tables that the top level put in several places, by the path of the first
	moduleVersion         // a [version]
	moduleFailure         // the message, if it failed; N[0] is then the line
	moduleFailedIn        // and the file
	moduleRefs
)

// A version is a program's digest, and the reach of its entry point.
type version struct{ digest, entry uint64 }

// EntryPoint is the function of a script that sets up an owner.
const EntryPoint = "OnActivate"

func (m module) version() (v version) {
	if data := []byte(m.Refs[moduleVersion].String()); len(data) == 16 {
		v = version{binary.LittleEndian.Uint64(data), binary.LittleEndian.Uint64(data[8:])}
	}
	return v
}

func (m module) locals() *lua.LFunction {
	f, _ := m.Refs[moduleLocals].(*lua.LFunction)
	return f
}

func (m module) throwIfFailed() {
	if message := m.Refs[moduleFailure]; message != lua.LNil {
		throw(&Error{File: m.Refs[moduleFailedIn].String(), Line: int(m.N[0]), Message: message.String()})
	}
}

func (m *Machine) module(file string) module { return module{ObjectOf(m.modules.RawGetString(file))} }

// Loaded returns what a file has returned, or nil if it has not run to its end.
func (m *Machine) Loaded(file string) lua.LValue {
	if record := m.module(file); record.Object != nil && record.Refs[moduleValue] != lua.LNil {
		return record.Refs[moduleValue]
	}
	return nil
}

// ForgetFailures lets the files that have failed run again.
func (m *Machine) ForgetFailures() {
	for _, file := range m.Files() {
		if m.Loaded(file) == nil {
			m.Delete(m.modules, lua.LString(file))
		}
	}
}

// IsShared reports whether a file has returned t, or it is one of the standard tables.
func (m *Machine) IsShared(t *lua.LTable) bool {
	found := slices.Contains(m.tables[:], t)
	m.modules.ForEach(func(_, record lua.LValue) { found = found || ObjectOf(record).Refs[moduleValue] == t })
	return found
}

// Files lists the files that have run, or have failed to.
func (m *Machine) Files() (files []string) {
	for _, e := range m.Entries(nil, m.modules) {
		files = append(files, e.Key.String())
	}
	return files
}

// Require returns what a file returns, and runs it if this is the first time. It must
// be called from a function that Lua has called.
func (m *Machine) Require(file string) lua.LValue {
	record := m.module(file)
	if record.Object == nil {
		p, err := m.Host.Program(file)
		if err != nil {
			throw(err)
		}
		record = m.run(p, true)
	}
	record.throwIfFailed()
	if record.Refs[moduleValue] == lua.LNil {
		throw(m.errorHere(file + " requires itself, directly or through other files; move what they share to a file of its own"))
	}
	return record.Refs[moduleValue]
}

func throw(e *Error) { panic(&failure{e, lua.LString(e.Error())}) }

// Error makes a failure that ends a coroutine read as any other error does.
func (f *failure) Error() string { return f.fault.Error() }

// run runs a file, and makes its record the current one if asked to.
func (m *Machine) run(p *Program, current bool) module {
	record := module{Record.New(slices.Repeat([]lua.LValue{lua.LNil}, moduleRefs)...)}
	record.Refs[moduleVersion] = lua.LString(binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(nil, p.Digest), p.entry))
	if current {
		m.modules.RawSetString(p.File, record.Value())
	}
	m.adopt(p)
	before, outer := m.copyGlobals(), m.loading
	m.loading = record
	results, failed := m.protect(&lua.LFunction{Proto: p.main, Env: m.globals()}, nil)
	if m.loading = outer; failed != nil {
		e := failed.fault
		if m.owner.Fault != nil {
			e = m.owner.Fault
		}
		record.Refs[moduleFailure], record.Refs[moduleFailedIn], record.N[0] = lua.LString(e.Message), lua.LString(e.File), float64(e.Line)
		return record
	}
	value := lua.LValue(lua.LTrue)
	if len(results) > 0 && results[0] != lua.LNil {
		value = results[0]
	}
	b := baselineMaker{Machine: m, file: p.File, seen: m.foreign(before), first: map[*lua.LTable]uint64{}, aliased: SizedTable(0, 1)}
	b.add(pathOf(0, "return"), value)
	b.add(pathOf(0, "local"), record.Refs[moduleLocals])
	for _, e := range m.changedGlobals(before) {
		b.add(m.pathTo(pathOf(0, "global"), e.Key), e.Value)
	}
	record.Refs[moduleValue], record.Refs[moduleBaseline], record.Refs[moduleAliased] = value, b.finish(), b.aliased
	return record
}

func (m *Machine) adopt(p *Program) {
	for key, f := range p.functions {
		m.functions[f] = key
	}
}

// keepLocals is the hook that a file calls last.
func keepLocals(l *lua.LState) int {
	Of(l).loading.Refs[moduleLocals] = l.Get(1)
	return 0
}

func (m *Machine) copyGlobals() map[lua.LValue]lua.LValue {
	globals := make(map[lua.LValue]lua.LValue, 2*len(m.library.tables["_G"]))
	m.globals().ForEach(func(k, v lua.LValue) { globals[k] = v })
	return globals
}

func (m *Machine) changedGlobals(before map[lua.LValue]lua.LValue) (changed []Entry) {
	m.globals().ForEach(func(k, v lua.LValue) {
		if before[k] != v {
			changed = append(changed, Entry{k, v})
		}
	})
	slices.SortFunc(changed, func(a, b Entry) int { return m.compareKeys(a.Key, b.Key) })
	return changed
}

// foreign returns the tables that a file which has just run can refer to and did not make.
func (m *Machine) foreign(globals map[lua.LValue]lua.LValue) map[any]bool {
	tables := map[any]bool{}
	for _, v := range globals {
		if t, ok := v.(*lua.LTable); ok {
			tables[t] = true
		}
	}
	m.modules.ForEach(func(_, record lua.LValue) {
		if t, ok := ObjectOf(record).Refs[moduleValue].(*lua.LTable); ok {
			tables[t] = true
		}
	})
	return tables
}
