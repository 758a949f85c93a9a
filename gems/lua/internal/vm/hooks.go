package vm

import (
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// maxList is how many items a list can hold.
const maxList = 1<<20 - 1

// hooks are what rewritten code calls.
var hooks = map[string]*lua.LFunction{}

func init() {
	// gopher-lua keeps a whole number below this as an index of a slice, so at its
	// default the one key of t[20261231] would take 300 MB.
	lua.MaxArrayIndex = maxList + 1

	hooks[hookSet] = Func(set)
	hooks[hookKey] = Func(key)
	hooks[hookConcat] = Func(concat)
	hooks[hookMade] = Func(made)
	hooks[hookLocals] = Func(keepLocals)
}

// IsNil is v == lua.LNil, which would be a call.
func IsNil(v lua.LValue) bool {
	_, ok := v.(*lua.LNilType)
	return ok
}

func isIndex(key lua.LValue) bool {
	n, ok := key.(lua.LNumber)
	return ok && n >= 1 && n <= maxList && n == lua.LNumber(int(n))
}

// set is t[key] = value.
func set(l *lua.LState) int {
	target, key, value := l.Get(1), l.Get(2), l.Get(3)
	if t, ok := target.(*lua.LTable); ok {
		if !IsNil(value) && !IsNil(t.RawGet(key)) {
			t.RawSet(key, value)
			return 0
		}
		if Of(l).beforeSet(t, key, value); IsNil(value) && isIndex(key) && (!IsNil(t.RawGet(key)) || IsNil(l.GetMetaField(t, "__newindex"))) {
			clearItem(t, int(key.(lua.LNumber)))
			return 0
		}
	}
	l.SetTable(target, key, value)
	return 0
}

// clearItem leaves no empty places at the end of a list, since each # would look through them.
func clearItem(t *lua.LTable, i int) {
	if last := t.Len(); i <= last {
		t.RawSetInt(i, lua.LNil)
		trim(t, last)
	}
}

// trim drops the empty places at the end of a list that had a length.
func trim(t *lua.LTable, length int) {
	for range length - t.Len() {
		t.Remove(0) // which takes the last place
	}
}

// beforeSet charges for what setting a key adds to a table.
func (m *Machine) beforeSet(t *lua.LTable, key, value lua.LValue) {
	had := !IsNil(t.RawGet(key))
	switch {
	case had != IsNil(value):
	case isIndex(key):
		i := int(key.(lua.LNumber))
		switch sparse := i > 32 && IsNil(t.RawGetInt(i-1)); {
		case had && sparse:
			m.deleted[t] += i
		case sparse:
			m.Allocate(itemSize*max(0, i-t.Len()) + objectSize) // with the empty places before it
		case !had:
			m.Allocate(itemSize + objectSize)
		}
	case had:
		m.deleted[t]++
	default:
		if key == lua.LNumber(maxList+1) && t.RawGetInt(maxList) != lua.LNil {
			m.Overgrown("a list has more than %d items; let go of those that it no longer needs", maxList)
		}
		m.Key(key)
		m.Allocate(entrySize + objectSize)
	}
}

// key gets each computed key of a table's constructor.
func key(l *lua.LState) int {
	Of(l).Key(l.Get(1))
	return 1
}

// made gets each new table and function.
func made(l *lua.LState) int {
	size := functionSize
	if t, ok := l.Get(1).(*lua.LTable); ok {
		size = tableSize + fieldsSize/2 + itemSize*t.Len()
	}
	Of(l).Allocate(size)
	return l.GetTop()
}

// concat is the operator .. over all of its arguments.
func concat(l *lua.LState) int {
	for top := l.GetTop(); top > 1; top = l.GetTop() {
		first := top + 1
		for first > 1 && lua.LVCanConvToString(l.Get(first-1)) {
			first--
		}
		var joined lua.LValue
		if first < top {
			joined = join(l, first, top)
		} else {
			first, joined = top-1, concatObjects(l, l.Get(top-1), l.Get(top))
		}
		l.SetTop(first - 1)
		l.Push(joined)
	}
	return 1
}

func join(l *lua.LState, first, last int) lua.LValue {
	var few [8]string
	m, parts, size := Of(l), few[:0], 0
	for i := first; i <= last; i++ {
		parts = append(parts, m.plainText(l.Get(i)))
		size += len(parts[i-first])
	}
	m.Allocate(size)
	return lua.LString(strings.Join(parts, ""))
}

func concatObjects(l *lua.LState, a, b lua.LValue) lua.LValue {
	method := l.GetMetaField(a, "__concat")
	if method == lua.LNil {
		method = l.GetMetaField(b, "__concat")
	}
	if method == lua.LNil {
		if lua.LVCanConvToString(a) {
			a = b
		}
		l.RaiseError("attempt to concatenate a %s value; use tostring", TypeName(a))
	}
	return call(l, method, a, b)
}

// call returns the first result of f. An error goes to the caller's caller.
func call(l *lua.LState, f lua.LValue, args ...lua.LValue) lua.LValue {
	l.Push(f)
	l.Call(Return(l, args...), 1)
	result := l.Get(-1)
	l.Pop(1)
	return result
}

// Delete removes a key from a table of the host's.
func (m *Machine) Delete(t *lua.LTable, key lua.LValue) {
	m.beforeSet(t, key, lua.LNil)
	t.RawSet(key, lua.LNil)
}
