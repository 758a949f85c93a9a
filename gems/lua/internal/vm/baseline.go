package vm

import (
	"encoding/binary"
	"slices"
	"sort"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// A baseline tells what a file's top level set, so that a swap can tell an edit from
// what the game has changed since. It is sorted sums, of each path and of each path
// with its value.
type baseline string

func (b baseline) has(sum uint64) bool {
	at := func(i int) uint64 { return binary.LittleEndian.Uint64([]byte(b[8*i : 8*i+8])) }
	i := sort.Search(len(b)/8, func(i int) bool { return at(i) >= sum })
	return i < len(b)/8 && at(i) == sum
}

func pathOf(parent uint64, step string) uint64 {
	return sum(append(binary.LittleEndian.AppendUint64(make([]byte, 0, 64), parent), step...))
}

func pathKey(path uint64) string { return string(binary.LittleEndian.AppendUint64(nil, path)) }

func (m *Machine) pathTo(parent uint64, key lua.LValue) uint64 { return pathOf(parent, m.gist(key)) }

func (m *Machine) pathWith(path uint64, value lua.LValue) uint64 {
	return pathOf(path, "="+m.gist(value))
}

// gist describes a value as a file's text gives it, without what is inside a table.
func (m *Machine) gist(v lua.LValue) string {
	if name, ok := m.nameOf(v); ok {
		return name
	}
	if f, ok := v.(*lua.LFunction); ok && !f.IsG {
		return f.Proto.SourceName + m.functions[f.Proto]
	}
	if o := ObjectOf(v); o != nil && (o.Class.Plain || o.Class == ID) {
		parts := []string{o.Class.Name}
		for _, n := range o.N[:o.Class.Numbers] {
			parts = append(parts, lua.LNumber(n).String())
		}
		for _, ref := range o.Refs {
			parts = append(parts, m.gist(ref))
		}
		return strings.Join(parts, ",")
	}
	if isReference(v) {
		return TypeName(v)
	}
	return v.Type().String() + v.String()
}

type baselineMaker struct {
	*Machine
	file  string
	seen  map[any]bool
	sums  []uint64
	depth int

	first   map[*lua.LTable]uint64
	aliased *lua.LTable
}

// maxMergeDepth is how far inside a file's values a swap looks.
const maxMergeDepth = 100

func (b *baselineMaker) add(path uint64, v lua.LValue) {
	if b.sums = append(b.sums, path, b.pathWith(path, v)); b.depth == maxMergeDepth {
		return
	}
	b.depth++
	switch v := v.(type) {
	case *lua.LTable:
		if first, again := b.first[v]; again {
			b.aliased.RawSetString(pathKey(first), v)
		} else if !b.seen[v] {
			b.first[v] = path
			for _, e := range b.Entries(nil, v) {
				b.add(b.pathTo(path, e.Key), e.Value)
			}
			if v.Metatable != lua.LNil {
				b.add(pathOf(path, "metatable"), v.Metatable)
			}
		}
	case *lua.LFunction:
		for i, cell := range v.Upvalues {
			if !v.IsG && v.Proto.SourceName == b.file && !b.seen[cell] {
				b.seen[cell] = true
				b.add(pathOf(0, "upvalue "+v.Proto.DbgUpvalues[i]), cell.Value())
			}
		}
	}
	b.depth--
}

func (b *baselineMaker) finish() lua.LValue {
	slices.Sort(b.sums)
	var data []byte
	for _, sum := range slices.Compact(b.sums) {
		data = binary.LittleEndian.AppendUint64(data, sum)
	}
	return lua.LString(data)
}
