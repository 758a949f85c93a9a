package vm

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	lua "github.com/yuin/gopher-lua"
)

// The saved form is values, each a tag and what that needs. A table, a function, an
// object and a coroutine are numbered as they are first met. What each holds follows
// all the values before it, so that nothing recurses.
const (
	tagNil byte = iota
	tagFalse
	tagTrue
	tagInteger
	tagNumber
	tagString
	tagKnownString
	tagKnown
	tagNamed
	tagID
	tagTable
	tagFunction
	tagBound
	tagObject
	tagCoroutine
	tagOpaque
)

// The states of a saved coroutine.
const (
	coroutineNew = iota
	coroutineDead
	coroutineSuspended
)

// An encoder keeps its memory from one save to the next.
type encoder struct {
	*Machine
	data    []byte
	known   map[lua.LValue]int
	queue   []lua.LValue
	strings map[string]int
	cells   map[*lua.Upvalue]int
	protos  map[*lua.FunctionProto]int
	entries []Entry
	lost    []*Error
	frames  []openFrame
}

// Save returns all that the scripts share and all that the owners hold. The same data
// gives the same bytes, which are valid until the next call. It also lists what a load
// cannot bring back.
func (m *Machine) Save(owners []*Owner) (data []byte, lost []*Error) {
	if m.encoder == nil {
		m.encoder = &encoder{Machine: m, known: map[lua.LValue]int{}, strings: map[string]int{}, cells: map[*lua.Upvalue]int{}, protos: map[*lua.FunctionProto]int{}}
	}
	e := m.encoder
	e.data, e.lost = e.data[:0], nil
	e.uint(m.lastSerial)
	for _, t := range m.tables {
		e.meet(t)
	}
	e.meet(m.modules)
	e.meet(m.Shared)
	for _, o := range owners {
		e.value(o.State.Value())
	}
	for i := 0; i < len(e.queue); i++ { //nolint:intrange // the queue grows
		e.contents(i, e.queue[i])
	}
	e.sharedRegisters()
	clear(e.known)
	clear(e.strings)
	clear(e.cells)
	clear(e.protos)
	clear(e.queue)
	clear(e.entries[:cap(e.entries)])
	e.queue = e.queue[:0]
	return e.data, e.lost
}

func (e *encoder) uint(n uint64)     { e.data = binary.AppendUvarint(e.data, n) }
func (e *encoder) int(n int)         { e.uint(uint64(n)) }
func (e *encoder) tag(tag byte)      { e.data = append(e.data, tag) }
func (e *encoder) meet(v lua.LValue) { e.known[v], e.queue = len(e.queue), append(e.queue, v) }

func (e *encoder) number(n float64) {
	if n >= 0 && n < 1<<53 && n == math.Trunc(n) && !math.Signbit(n) {
		e.tag(tagInteger)
		e.uint(uint64(n))
		return
	}
	if n != n { // processors differ in the bits of a NaN
		n = math.NaN()
	}
	e.data = binary.LittleEndian.AppendUint64(append(e.data, tagNumber), math.Float64bits(n))
}

func (e *encoder) string(s string) {
	if i, ok := e.strings[s]; ok {
		e.tag(tagKnownString)
		e.int(i)
		return
	}
	e.strings[s] = len(e.strings)
	e.tag(tagString)
	e.int(len(s))
	e.data = append(e.data, s...)
}

func (e *encoder) value(v lua.LValue) {
	switch v := v.(type) {
	case nil, *lua.LNilType:
		e.tag(tagNil)
	case lua.LBool:
		if e.tag(tagFalse); v {
			e.data[len(e.data)-1] = tagTrue
		}
	case lua.LNumber:
		e.number(float64(v))
	case lua.LString:
		e.string(string(v))
	default:
		e.reference(v)
	}
}

func (e *encoder) reference(v lua.LValue) {
	if id, ok := IDOf(v); ok {
		e.tag(tagID)
		e.uint(id)
		return
	}
	if i, ok := e.known[v]; ok {
		e.tag(tagKnown)
		e.int(i)
		return
	}
	if o := ObjectOf(v); o != nil {
		e.tag(tagObject)
		e.string(o.Class.Name)
		e.meet(v)
		return
	}
	if name, ok := e.nameOf(v); ok {
		e.tag(tagNamed)
		e.string(name)
		return
	}
	switch v := v.(type) {
	case *lua.LTable:
		e.tag(tagTable)
	case *lua.LState:
		e.tag(tagCoroutine)
	case *lua.LFunction:
		if v.IsG {
			e.tag(tagBound)
			e.string(e.library.names[v.Upvalues[0].Value()])
		} else {
			e.tag(tagFunction)
			e.code(v.Proto)
		}
	case *lua.LUserData:
		e.tag(tagOpaque)
		e.lost = append(e.lost, &Error{File: "a script", Message: fmt.Sprintf("it keeps a Go value of type %T", v.Value)})
		return
	}
	e.meet(v)
}

// code names a function's code, with enough to find it in another version of its file.
func (e *encoder) code(f *lua.FunctionProto) {
	i, known := e.protos[f]
	if !known {
		i, e.protos[f] = len(e.protos), len(e.protos)
	}
	if e.int(i); known {
		return
	}
	key, current := e.functions[f]
	var digest uint64
	if record := e.module(f.SourceName); current && record.Object != nil {
		digest = record.version().digest
	} else {
		key = "(gone)"
		e.lost = append(e.lost, &Error{File: f.SourceName, Line: f.LineDefined, Message: "a function of an earlier version of the file is still in use"})
	}
	e.string(f.SourceName)
	e.string(key)
	e.uint(digest)
	e.int(len(f.DbgUpvalues))
	for _, name := range f.DbgUpvalues {
		e.string(name)
	}
}

func (e *encoder) contents(index int, v lua.LValue) {
	e.uint(e.serials[v])
	switch v := v.(type) {
	case *lua.LTable:
		e.table(index, v)
	case *lua.LFunction:
		if v.IsG {
			e.value(v.Upvalues[1].Value())
			return
		}
		for _, cell := range v.Upvalues {
			e.cell(cell)
		}
	case *lua.LUserData:
		o := ObjectOf(v)
		for _, n := range o.N[:o.Class.Numbers] {
			e.number(n)
		}
		e.int(len(o.Refs))
		for _, ref := range o.Refs {
			e.value(ref)
		}
	case *lua.LState:
		e.coroutine(threadOf(v))
	}
}

func (e *encoder) cell(cell *lua.Upvalue) {
	i, known := e.cells[cell]
	if !known {
		i, e.cells[cell] = len(e.cells), len(e.cells)
	}
	if e.int(i); !known {
		e.value(cell.Value())
	}
}

func (e *encoder) table(index int, t *lua.LTable) {
	if index < len(tableNames) {
		e.entries = e.changes(e.entries[:0], index)
	} else {
		e.entries = e.Entries(e.entries[:0], t)
	}
	e.value(t.Metatable)
	e.int(len(e.entries))
	for _, entry := range e.entries {
		e.value(entry.Key)
		e.value(entry.Value)
	}
}

// changes lists how a standard table differs from a new one. So a later release's
// functions are there in an older save.
func (e *encoder) changes(to []Entry, index int) []Entry {
	t, usual, kept := e.tables[index], e.library.tables[tableNames[index]], 0
	t.ForEach(func(k, v lua.LValue) {
		name, _ := k.(lua.LString)
		if was, ok := usual[string(name)]; ok {
			if kept++; was == v {
				return
			}
		}
		to = append(to, Entry{k, v})
	})
	for name := range usual {
		if kept < len(usual) && t.RawGetString(name) == lua.LNil {
			to = append(to, Entry{lua.LString(name), lua.LNil})
		}
	}
	slices.SortFunc(to, func(a, b Entry) int { return e.compareKeys(a.Key, b.Key) })
	return to
}
