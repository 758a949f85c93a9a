package vm

import (
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// A cursor is the state of a loop over pairs. Its Refs are the table and then its keys.
var cursor = &Class{Name: "(cursor)", Numbers: 1, Refs: 1}

// openTables replaces gopher-lua's functions, several of which see the empty places
// at the end of a list. Those are not saved, so results would differ after a restore.
func (lib *Library) openTables() {
	lib.Class(cursor, nil)
	nextPair, nextItem := lib.name("(pairs)", Func(nextPair)), lib.name("(ipairs)", Func(nextItem))
	nextIndex := lib.name("(indexes)", Func(nextIndex))
	lib.SetFuncs("_G", Funcs{
		"next": next,
		"pairs": func(l *lua.LState) int {
			if method := l.GetMetaField(l.Get(1), "__pairs"); method != lua.LNil {
				l.Insert(method, 1)
				l.Call(l.GetTop()-1, 3)
				return 3
			}
			if o := ObjectOf(l.Get(1)); o != nil && o.Class.Get != nil {
				return Return(l, nextItem, l.Get(1), lua.LNumber(0))
			}
			t := l.CheckTable(1)
			if isList(t) {
				return Return(l, nextIndex, t, lua.LNumber(0))
			}
			return Return(l, nextPair, Of(l).newCursor(t), lua.LNil)
		},
		"ipairs": func(l *lua.LState) int {
			l.CheckTypes(1, lua.LTTable, lua.LTUserData)
			return Return(l, nextItem, l.Get(1), lua.LNumber(0))
		},
		"rawset": func(l *lua.LState) int {
			t := l.CheckTable(1)
			Of(l).beforeSet(t, l.CheckAny(2), l.CheckAny(3))
			l.RawSet(t, l.Get(2), l.Get(3))
			return Return(l, t)
		},
		"rawlen": func(l *lua.LState) int {
			if s, ok := l.Get(1).(lua.LString); ok {
				return Return(l, lua.LNumber(len(s)))
			}
			return length(l)
		},
	})
	lib.SetFuncs("table", Funcs{"getn": length, "maxn": largestKey, "move": move, "insert": insert, "remove": remove, "concat": concatList, "sort": sortList, "pack": pack})
	lib.Set("table", "unpack", lib.tables["_G"]["unpack"])
}

// isList reports whether a table has items and no other keys, and so is in order already.
func isList(t *lua.LTable) bool {
	last := t.Len()
	if last == 0 {
		return false
	}
	other, _ := t.Next(lua.LNumber(last))
	return IsNil(other)
}

func length(l *lua.LState) int { return Return(l, lua.LNumber(l.CheckTable(1).Len())) }

func largestKey(l *lua.LState) int {
	var largest lua.LNumber
	l.CheckTable(1).ForEach(func(key, _ lua.LValue) {
		n, _ := key.(lua.LNumber)
		largest = max(largest, n)
		Of(l).Spend(1)
	})
	return Return(l, largest)
}

func move(l *lua.LState) int {
	from, first, last, at := l.CheckTable(1), l.CheckInt(2), l.CheckInt(3), l.CheckInt(4)
	to := l.OptTable(5, from)
	for n := range last - first + 1 {
		if Of(l).Spend(4); at > first && to == from {
			n = last - first - n
		}
		call(l, hooks[hookSet], to, lua.LNumber(at+n), l.GetTable(from, lua.LNumber(first+n)))
	}
	return Return(l, to)
}

func (m *Machine) newCursor(t *lua.LTable) lua.LValue {
	c := cursor.New(append(make([]lua.LValue, 0, 8), t)...)
	t.ForEach(func(key, _ lua.LValue) { c.Refs = append(c.Refs, key) })
	m.Spend(4*len(c.Refs) + t.Len()/16)
	slices.SortFunc(c.Refs[1:], m.compareKeys)
	return c.Value()
}

func nextPair(l *lua.LState) int {
	c := cursor.Of(l.Get(1))
	if c == nil { // as in pairs(t)(t), which takes it for next
		return next(l)
	}
	t, _ := c.Refs[0].(*lua.LTable)
	for c.N[0]++; int(c.N[0]) < len(c.Refs); c.N[0]++ {
		key := c.Refs[int(c.N[0])]
		if v := t.RawGet(key); !IsNil(v) {
			return Return(l, key, v)
		}
	}
	return Return(l, lua.LNil)
}

// nextIndex is nextItem, but passes over holes.
func nextIndex(l *lua.LState) int {
	t, i := l.CheckTable(1), max(0, l.CheckInt(2))+1
	if IsNil(t.RawGetInt(i)) {
		for last := t.Len(); i <= last && IsNil(t.RawGetInt(i)); i++ {
			if i%16 == 0 {
				Of(l).Spend(1)
			}
		}
	}
	if v := t.RawGetInt(i); !IsNil(v) {
		return Return(l, lua.LNumber(i), v)
	}
	return Return(l, lua.LNil)
}

func nextItem(l *lua.LState) int {
	i := l.CheckNumber(2) + 1
	key := lua.LValue(i)
	if v := l.GetTable(l.Get(1), key); !IsNil(v) {
		return Return(l, key, v)
	}
	return Return(l, lua.LNil)
}

// next looks through all of a table that is no list, for the least key after the given one.
func next(l *lua.LState) int {
	m, t, after := Of(l), l.CheckTable(1), l.Get(2)
	if (IsNil(after) || isIndex(after)) && isList(t) {
		l.SetTop(1)
		l.Push(lua.LVAsNumber(after))
		return nextIndex(l)
	}
	least, seen := Entry{lua.LNil, lua.LNil}, 0
	t.ForEach(func(k, v lua.LValue) {
		if seen++; (after == lua.LNil || m.compareKeys(k, after) > 0) && (least.Key == lua.LNil || m.compareKeys(k, least.Key) < 0) {
			least = Entry{k, v}
		}
	})
	m.Spend(seen + t.Len()/16)
	if least.Key == lua.LNil {
		return Return(l, lua.LNil)
	}
	return Return(l, least.Key, least.Value)
}

func insert(l *lua.LState) int {
	m, t := Of(l), l.CheckTable(1)
	end, value := t.Len()+1, l.Get(-1)
	at := end
	switch l.GetTop() {
	case 2:
	case 3:
		at = l.CheckInt(2)
	default:
		l.RaiseError("wrong number of arguments to insert")
	}
	m.beforeSet(t, lua.LNumber(max(at, end)), value)
	if at < 1 || at >= end {
		t.RawSet(lua.LNumber(at), value)
		return 0
	}
	m.Spend((end - at) / 64)
	t.Insert(at, value)
	return 0
}

func remove(l *lua.LState) int {
	t := l.CheckTable(1)
	last := t.Len()
	at := l.OptInt(2, last)
	if at < 1 || at > last {
		return Return(l, lua.LNil)
	}
	Of(l).Spend((last - at) / 64)
	l.Push(t.Remove(at))
	trim(t, last-1)
	return 1
}

func concatList(l *lua.LState) int {
	m, t, separator := Of(l), l.CheckTable(1), l.OptString(2, "")
	var parts []string
	size := 0
	for i, last := l.OptInt(3, 1), l.OptInt(4, t.Len()); i <= last; i++ {
		item := t.RawGet(lua.LNumber(i))
		if !lua.LVCanConvToString(item) {
			l.RaiseError("invalid value (%s) at index %d in table for concat", TypeName(item), i)
		}
		parts = append(parts, m.plainText(item))
		size += len(parts[len(parts)-1]) + len(separator)
	}
	m.Spend(len(parts))
	m.Allocate(size)
	return Return(l, lua.LString(strings.Join(parts, separator)))
}

// sortList is stable, so that its result does not depend on the version of Go.
func sortList(l *lua.LState) int {
	m, t, by := Of(l), l.CheckTable(1), l.OptFunction(2, nil)
	items := make([]lua.LValue, t.Len())
	for i := range items {
		items[i] = t.RawGetInt(i + 1)
	}
	slices.SortStableFunc(items, func(a, b lua.LValue) int {
		if m.Spend(1); by == nil && l.LessThan(a, b) || by != nil && lua.LVAsBool(call(l, by, a, b)) {
			return -1
		}
		return 0 // the sort asks only whether a is less
	})
	for i, item := range items {
		t.RawSetInt(i+1, item)
	}
	return 0
}

func pack(l *lua.LState) int {
	Of(l).Allocate(tableSize + fieldsSize + itemSize*l.GetTop())
	t := List(Args(l, 1)...)
	t.RawSetString("n", lua.LNumber(l.GetTop()))
	return Return(l, t)
}
