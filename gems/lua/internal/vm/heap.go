package vm

import (
	"cmp"
	"slices"

	lua "github.com/yuin/gopher-lua"
)

// A heap is all that scripts share. [Machine.Load] replaces it.
type heap struct {
	tables  [len(tableNames)]*lua.LTable
	modules *lua.LTable // a record for each file that has run
	// Shared is the host's own table, which is saved with the rest.
	Shared *lua.LTable

	ids map[uint64]lua.LValue
	// serials numbers the values that have been keys or been printed, in place of their addresses.
	serials    map[lua.LValue]uint64
	lastSerial uint64
	// functions names the code of the current version of each file.
	functions map[*lua.FunctionProto]string
	// ended lists the coroutines that the latest load could not bring back.
	ended []*Error
	Meter
	litter
}

// Reset forgets all that has run.
func (m *Machine) Reset() {
	m.heap = heap{
		modules: NewTable(), Shared: NewTable(), ids: map[uint64]lua.LValue{}, serials: map[lua.LValue]uint64{},
		functions: map[*lua.FunctionProto]string{}, litter: litter{deleted: map[*lua.LTable]int{}, maxIDs: spareIDs},
	}
	for i, name := range tableNames {
		m.tables[i] = SizedTable(0, len(m.library.tables[name])+len(tableNames))
		for key, v := range m.library.tables[name] {
			m.tables[i].RawSetString(key, v)
		}
		m.globals().RawSetString(name, m.tables[i])
	}
	m.globals().Metatable = m.named["(globals)"]
	methods := textArithmetic()
	methods["__index"] = m.globals().RawGetString("string")
	m.base.SetMetatable(lua.LString(""), metatable(methods))
}

func (h *heap) globals() *lua.LTable { return h.tables[0] }

// Standard returns one of Lua's own tables, such as "math", or nil.
func (m *Machine) Standard(name string) *lua.LTable {
	if i := slices.Index(tableNames[:], name); i >= 0 {
		return m.tables[i]
	}
	return nil
}

// serial gives v the next number, unless it has one.
func (m *Machine) serial(v lua.LValue) uint64 {
	n, ok := m.serials[v]
	if !ok {
		m.lastSerial++
		n, m.serials[v] = m.lastSerial, m.lastSerial
		m.allocated += entrySize
	}
	return n
}

// An Entry is a key of a table, with its value.
type Entry struct{ Key, Value lua.LValue }

// Entries appends those of a table, sorted by key.
//
// Scripts see only this order. gopher-lua's own puts a key that was deleted back in
// its old place, which a saved table cannot know.
func (m *Machine) Entries(to []Entry, t *lua.LTable) []Entry {
	from := len(to)
	t.ForEach(func(k, v lua.LValue) { to = append(to, Entry{k, v}) })
	slices.SortFunc(to[from:], func(a, b Entry) int { return m.compareKeys(a.Key, b.Key) })
	return to
}

// compareKeys puts numbers first, then strings, booleans, ids, and other values by
// when each was first a key.
func (m *Machine) compareKeys(a, b lua.LValue) int {
	switch a := a.(type) {
	case lua.LNumber:
		if b, ok := b.(lua.LNumber); ok {
			return cmp.Compare(a, b)
		}
	case lua.LString:
		if b, ok := b.(lua.LString); ok {
			return cmp.Compare(a, b)
		}
	}
	p, q := m.rank(a), m.rank(b)
	return cmp.Or(cmp.Compare(p.group, q.group), cmp.Compare(p.n, q.n), cmp.Compare(p.name, q.name))
}

type rank struct {
	group int
	n     uint64
	name  string
}

func (m *Machine) rank(v lua.LValue) rank {
	switch v.(type) {
	case lua.LNumber:
		return rank{}
	case lua.LString:
		return rank{group: 1}
	case lua.LBool:
		return rank{group: 2, name: v.String()}
	}
	if id, ok := IDOf(v); ok {
		return rank{group: 3, n: id}
	}
	if name, ok := m.nameOf(v); ok {
		return rank{group: 4, name: name}
	}
	return rank{group: 5, n: m.serial(v)}
}

// Refill replaces what a table holds.
func Refill(t *lua.LTable, entries []Entry) {
	fields := 0
	for _, e := range entries {
		if e.Key.Type() == lua.LTString {
			fields++
		}
	}
	fresh := SizedTable(len(entries)-fields, fields)
	for _, e := range entries {
		fresh.RawSet(e.Key, e.Value)
	}
	fresh.Metatable = t.Metatable
	*t = *fresh
}
