package vm

import (
	"maps"
	"slices"

	lua "github.com/yuin/gopher-lua"
)

// Funcs are functions written in Go, by name.
type Funcs = map[string]lua.LGFunction

// A Library is what every script finds in place. Once filled it never changes, so
// machines on any goroutine can share it.
type Library struct {
	// tables holds what each machine's own _G, string, table and so on start with.
	tables  map[string]map[string]lua.LValue
	values  map[string]lua.LValue
	names   map[lua.LValue]string
	classes map[string]*Class
	members map[string][]string
}

// tableNames are the standard tables, which scripts may add to.
var tableNames = [...]string{"_G", "coroutine", "math", "string", "table"}

// NewLibrary returns Lua's standard library, without what reaches outside the world.
func NewLibrary() *Library {
	lib := &Library{
		tables: map[string]map[string]lua.LValue{}, values: map[string]lua.LValue{}, names: map[lua.LValue]string{},
		classes: map[string]*Class{}, members: map[string][]string{},
	}
	for _, name := range tableNames {
		lib.tables[name] = map[string]lua.LValue{}
	}
	lib.openStandard()
	lib.Class(Record, nil)
	lib.name("(gone)", gone)
	for name, hook := range hooks { // a coroutine that waits in a hook's arguments holds it
		lib.name(name, hook)
	}
	return lib
}

// Func makes a Lua value of f.
func Func(f lua.LGFunction) *lua.LFunction { return &lua.LFunction{IsG: true, GFunction: f} }

// NewTable returns an empty table.
func NewTable() *lua.LTable { return &lua.LTable{Metatable: lua.LNil} }

// SizedTable returns an empty table with room for some items and fields. Without
// that, gopher-lua makes room for 32 of each.
func SizedTable(items, fields int) *lua.LTable { return (*lua.LState).CreateTable(nil, items, fields) }

// List returns a table of items.
func List(items ...lua.LValue) *lua.LTable {
	t := SizedTable(len(items), 0)
	for i, item := range items {
		t.RawSetInt(i+1, item)
	}
	return t
}

// metatable returns one that scripts can neither see nor replace.
func metatable(fields map[string]lua.LValue) *lua.LTable {
	t := SizedTable(0, len(fields)+1)
	t.RawSetString("__metatable", lua.LFalse)
	for name, v := range fields {
		t.RawSetString(name, v)
	}
	return t
}

func (lib *Library) name(name string, v lua.LValue) lua.LValue {
	if _, known := lib.names[v]; !known && isReference(v) {
		lib.values[name], lib.names[v] = v, name
	}
	return v
}

// Set puts a value in one of the standard tables, such as "_G" or "math".
func (lib *Library) Set(table, name string, v lua.LValue) {
	lib.tables[table][name] = lib.name(table+"."+name, v)
}

// SetFuncs is [Library.Set] for functions.
func (lib *Library) SetFuncs(table string, funcs Funcs) {
	for name, f := range funcs {
		lib.Set(table, name, Func(f))
	}
}

// A Namespace is the value of a global that scripts cannot change, such as a class.
type Namespace struct{ Name string }

// NewNamespace returns a read-only value with the members of a table. It can be
// called if call is not nil.
func NewNamespace(name string, members *lua.LTable, call lua.LValue) lua.LValue {
	meta := map[string]lua.LValue{
		"__index":    members,
		"__tostring": Func(func(l *lua.LState) int { return Return(l, lua.LString(name)) }),
		"__newindex": Func(func(l *lua.LState) int {
			l.RaiseError("%s is built in, and cannot be changed; use a table of your own", name)
			return 0
		}),
	}
	if call != nil {
		meta["__call"] = call
	}
	return &lua.LUserData{Value: Namespace{name}, Metatable: metatable(meta)}
}

// Namespace adds a read-only global with some functions and constants.
func (lib *Library) Namespace(name string, funcs Funcs, constants map[string]float64) {
	members := lib.membersOf(name, funcs)
	for key, n := range constants {
		members.RawSetString(key, lua.LNumber(n))
		lib.members[name] = append(lib.members[name], key)
	}
	lib.Set("_G", name, NewNamespace(name, members, nil))
}

func (lib *Library) membersOf(name string, funcs Funcs) *lua.LTable {
	members := SizedTable(0, len(funcs))
	for key, f := range funcs {
		members.RawSetString(key, lib.name(name+"."+key, Func(f)))
	}
	lib.members[name] = slices.Collect(maps.Keys(funcs))
	return members
}

// Members returns the sorted names in each namespace and class that is a global. Any
// other global that Lua itself lacks, such as a constant, has none.
func (lib *Library) Members() map[string][]string {
	all := map[string][]string{}
	for name, v := range lib.tables["_G"] {
		if v.Type() == lua.LTUserData || v.Type() == lua.LTNumber {
			all[name] = slices.Sorted(slices.Values(lib.members[name]))
		}
	}
	return all
}

// IsClass reports whether a class has that name.
func (lib *Library) IsClass(name string) bool { return lib.classes[name] != nil }

// bind returns a function of the library with a value, which it finds with [bound].
func (m *Machine) bind(name string, v lua.LValue) *lua.LFunction {
	m.Allocate(functionSize)
	template := m.library.values[name].(*lua.LFunction)
	return m.base.NewClosure(template.GFunction, template, v)
}

func bound(l *lua.LState) lua.LValue { return l.Get(lua.UpvalueIndex(2)) }

func isReference(v lua.LValue) bool {
	switch v.(type) {
	case *lua.LTable, *lua.LFunction, *lua.LUserData, *lua.LState:
		return true
	default:
		return false
	}
}

// Fields returns those of a class, or nil for any other name.
func (lib *Library) Fields(name string) []string {
	if class := lib.classes[name]; class != nil {
		return slices.Clone(class.Fields)
	}
	return nil
}
