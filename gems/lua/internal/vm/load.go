package vm

import (
	"encoding/binary"
	"errors"
	"math"

	lua "github.com/yuin/gopher-lua"
)

var errCorrupt = errors.New("the scripts' saved data is damaged, or is from a newer Facet")

// gone stands for a function that could not be brought back.
var gone = Func(func(l *lua.LState) int {
	l.RaiseError("this function was saved, and no longer exists")
	return 0
})

// goneCode is the code of a saved function whose file has changed, until a swap replaces it.
var goneCode = &lua.FunctionProto{
	Code:      []uint32{encode(lua.OP_LOADK, 0, 0, 0), encode(lua.OP_CALL, 0, 1, 1), encode(lua.OP_RETURN, 0, 1, 0)},
	Constants: []lua.LValue{gone}, DbgSourcePositions: []int{1, 1, 1}, NumUsedRegisters: 2,
}

type decoder struct {
	*Machine
	data    string
	known   []lua.LValue
	strings []lua.LValue
	cells   []*lua.Upvalue
	protos  []*lua.FunctionProto
	entries []Entry
	frames  []*stackFrame
	stacks  []savedStack
}

// Load replaces all that the machine holds with what Save gave, and returns the states
// of its owners. A function whose file has changed since does not work until that file
// has been swapped; see [Machine.Outdated] and [Machine.Gone].
func (m *Machine) Load(data string, owners int) (states []*Object, err error) {
	m.Reset()
	if data == "" && owners == 0 {
		return nil, nil
	}
	defer func() {
		if recover() != nil { // an index or a type was not as Save writes it
			m.Reset()
			states, err = nil, errCorrupt
		}
	}()
	d := decoder{Machine: m, data: data}
	m.lastSerial = d.uint()
	for _, t := range m.tables {
		d.known = append(d.known, t)
	}
	d.known = append(d.known, m.modules, m.Shared)
	for range owners {
		states = append(states, d.value().(*lua.LUserData).Value.(*Object))
	}
	for i := 0; i < len(d.known); i++ { //nolint:intrange // the list grows
		d.contents(i, d.known[i])
	}
	d.resumeStacks()
	for _, file := range m.Files() {
		_ = m.module(file).Refs[moduleRefs-1]
		if p, err := m.Host.Program(file); err == nil && !m.Outdated(p) {
			m.adopt(p)
		}
	}
	return states, nil
}

// Gone lists the loaded functions and coroutines that an edit has left with no code.
func (m *Machine) Gone() (lost []*Error) {
	lost = m.ended
	reported := map[*lua.FunctionProto]bool{}
	m.visitAll(func(v lua.LValue) {
		if f, ok := v.(*lua.LFunction); ok && !f.IsG && &f.Proto.Code[0] == &goneCode.Code[0] && !reported[f.Proto] {
			reported[f.Proto] = true
			lost = append(lost, &Error{File: f.Proto.SourceName, Message: "the saved function " + f.Proto.DbgCalls[0].Name + " is no longer in the file"})
		}
	})
	return lost
}

func (d *decoder) uint() uint64 {
	n, size := binary.Uvarint([]byte(d.data[:min(len(d.data), binary.MaxVarintLen64)]))
	if size <= 0 {
		panic(errCorrupt)
	}
	d.data = d.data[size:]
	return n
}

// count reads the number of things that follow.
func (d *decoder) count() int {
	n := d.uint()
	if n > uint64(len(d.data)) {
		panic(errCorrupt)
	}
	return int(n)
}

func (d *decoder) take(n int) (taken string) {
	taken, d.data = d.data[:n], d.data[n:]
	return taken
}

func (d *decoder) string() string { return string(d.value().(lua.LString)) }

func (d *decoder) value() lua.LValue {
	switch tag := d.take(1)[0]; tag {
	case tagNil, tagOpaque:
		return lua.LNil
	case tagFalse, tagTrue:
		return lua.LBool(tag == tagTrue)
	case tagInteger:
		return lua.LNumber(d.uint())
	case tagNumber:
		return lua.LNumber(math.Float64frombits(binary.LittleEndian.Uint64([]byte(d.take(8)))))
	case tagString:
		d.strings = append(d.strings, lua.LString([]byte(d.take(d.count())))) // a copy, so that the rest can be freed
		return d.strings[len(d.strings)-1]
	case tagKnownString:
		return d.strings[d.uint()]
	case tagKnown:
		return d.known[d.uint()]
	case tagID:
		return d.ID(d.uint())
	case tagNamed:
		return d.byName(d.string())
	default:
		d.known = append(d.known, d.create(tag))
		return d.known[len(d.known)-1]
	}
}

func (d *decoder) byName(name string) lua.LValue {
	if v := d.library.values[name]; v != nil {
		return v
	}
	if v := d.named[name]; v != nil {
		return v
	}
	if v := d.Host.Resolve(name); v != nil {
		return v
	}
	panic(errCorrupt)
}

// create returns an empty value, which contents fills.
func (d *decoder) create(tag byte) lua.LValue {
	switch tag {
	case tagTable:
		return NewTable()
	case tagObject:
		return d.library.classes[d.string()].New().Value()
	case tagCoroutine:
		return d.newCoroutine(gone).state
	case tagBound:
		template := d.library.values[d.string()].(*lua.LFunction)
		return d.base.NewClosure(template.GFunction, template, lua.LNil)
	case tagFunction:
		code := d.code()
		return &lua.LFunction{Env: d.globals(), Proto: code, Upvalues: make([]*lua.Upvalue, len(code.DbgUpvalues))}
	default:
		panic(errCorrupt)
	}
}

func (d *decoder) code() *lua.FunctionProto {
	if i := d.uint(); i < uint64(len(d.protos)) {
		return d.protos[i]
	}
	file, key, digest := d.string(), d.string(), d.uint()
	names := make([]string, d.count())
	for i := range names {
		names[i] = d.string()
	}
	var code *lua.FunctionProto
	if p, err := d.Host.Program(file); err == nil && p.Digest == digest {
		code = p.functions[key]
	}
	if code == nil {
		code = new(*goneCode)
		code.SourceName, code.DbgUpvalues, code.DbgCalls = file, names, []lua.DbgCall{{Name: key}}
		d.functions[code] = key
	}
	d.protos = append(d.protos, code)
	return code
}

func (d *decoder) contents(index int, v lua.LValue) {
	if serial := d.uint(); serial != 0 {
		d.serials[v] = serial
	}
	switch v := v.(type) {
	case *lua.LTable:
		d.table(index, v)
	case *lua.LFunction:
		if v.IsG {
			v.Upvalues[1].SetValue(d.value())
			return
		}
		for i := range v.Upvalues {
			v.Upvalues[i] = d.cell()
		}
	case *lua.LUserData:
		o := ObjectOf(v)
		for i := range o.Class.Numbers {
			o.N[i] = float64(d.value().(lua.LNumber))
		}
		o.Refs = make([]lua.LValue, d.count())
		for i := range o.Refs {
			o.Refs[i] = d.value()
		}
		_ = o.Refs[:o.Class.Refs]
	case *lua.LState:
		d.coroutine(threadOf(v))
	}
}

func (d *decoder) cell() *lua.Upvalue {
	i := d.uint()
	if i == uint64(len(d.cells)) {
		d.cells = append(d.cells, new(lua.Upvalue))
		d.cells[i].SetValue(d.value())
	}
	return d.cells[i]
}

func (d *decoder) table(index int, t *lua.LTable) {
	t.Metatable, d.entries = d.value(), d.entries[:0]
	for range d.count() {
		d.entries = append(d.entries, Entry{d.value(), d.value()})
	}
	if index >= len(tableNames) {
		Refill(t, d.entries)
		return
	}
	for _, e := range d.entries {
		t.RawSet(e.Key, e.Value)
	}
}
