package lua

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/facet-engine/facet/gems/lua/internal/vm"
)

// listClass is O3DE's vector, whose items are its Refs. As there, Insert and Erase count from 0, and all else from 1.
var listClass = &vm.Class{Name: "vector"}

func newList(items ...lua.LValue) lua.LValue { return listClass.New(items...).Value() }

func openLists(lib *vm.Library) {
	items := func(l *lua.LState) *[]lua.LValue { return &listClass.Check(l, 1).Refs }
	// place returns the second argument, which must be below the length plus some more.
	place := func(l *lua.LState, more int) int {
		i := l.CheckInt(2)
		if vm.Of(l).Spend(len(*items(l)) / 16); i < 0 || i >= len(*items(l))+more {
			l.ArgError(2, "the index is out of range; it counts from 0")
		}
		return i
	}
	resize := func(l *lua.LState, size int) {
		list := items(l)
		vm.Of(l).Allocate(200 * min(max(0, size-len(*list)), 1<<23))
		for len(*list) < size {
			*list = append(*list, lua.LNumber(0))
		}
		*list = slices.Delete(*list, max(0, size), len(*list))
	}
	at := func(l *lua.LState, i int) int {
		if list := *items(l); i >= 0 && i < len(list) {
			return vm.Return(l, list[i])
		}
		return vm.Return(l, lua.LNil)
	}
	funcs := vm.Funcs{
		"size":     func(l *lua.LState) int { return vm.Return(l, lua.LNumber(len(*items(l)))) },
		"at":       func(l *lua.LState) int { return at(l, l.CheckInt(2)-1) },
		"front":    func(l *lua.LState) int { return at(l, 0) },
		"back":     func(l *lua.LState) int { return at(l, len(*items(l))-1) },
		"empty":    func(l *lua.LState) int { return vm.Return(l, lua.LBool(len(*items(l)) == 0)) },
		"clear":    func(l *lua.LState) int { resize(l, 0); return 0 },
		"pop_back": func(l *lua.LState) int { resize(l, len(*items(l))-1); return 0 },
		"push_back": func(l *lua.LState) int {
			vm.Of(l).Allocate(200)
			*items(l) = append(*items(l), l.CheckAny(2))
			return 0
		},
		"NotEmpty": func(l *lua.LState) int { return vm.Return(l, lua.LBool(len(*items(l)) > 0)) },
		"Resize":   func(l *lua.LState) int { resize(l, l.CheckInt(2)); return 0 },
		"Reserve":  func(*lua.LState) int { return 0 },
		"Erase":    func(l *lua.LState) int { i := place(l, 0); *items(l) = slices.Delete(*items(l), i, i+1); return 0 },
		"AssignAt": func(l *lua.LState) int {
			if !listClass.Set(l, listClass.Check(l, 1), l.Get(2), l.CheckAny(3)) {
				l.ArgError(2, "the index is out of range; it counts from 1")
			}
			return 0
		},
		"Insert": func(l *lua.LState) int {
			vm.Of(l).Allocate(200)
			resize(l, max(len(*items(l)), l.CheckInt(2)))
			*items(l) = slices.Insert(*items(l), place(l, 1), l.CheckAny(3))
			return 0
		},
		"Swap": func(l *lua.LState) int {
			other := listClass.Check(l, 2)
			*items(l), other.Refs = other.Refs, *items(l)
			return 0
		},
	}
	for alias, name := range map[string]string{
		"__len": "size", "Size": "size", "GetSize": "size", "Capacity": "size", "At": "at", "Front": "front", "Back": "back",
		"Empty": "empty", "Clear": "clear", "PopBack": "pop_back", "PushBack": "push_back",
	} {
		funcs[alias] = funcs[name]
	}
	listClass.Get = func(l *lua.LState, _ *vm.Object, key lua.LValue) lua.LValue {
		if i, ok := key.(lua.LNumber); ok {
			at(l, int(i)-1)
			return l.Get(-1)
		}
		return nil
	}
	listClass.Set = func(l *lua.LState, o *vm.Object, key, value lua.LValue) bool {
		i, ok := key.(lua.LNumber)
		if ok = ok && i >= 1 && i < 1<<30; ok {
			resize(l, max(len(o.Refs), int(i)))
			o.Refs[int(i)-1] = value
		}
		return ok
	}
	lib.Class(listClass, funcs)
	create := vm.Func(func(l *lua.LState) int { return vm.Return(l, newList()) })
	for _, item := range []string{
		"EntityId", "Vector2", "Vector3", "Vector4", "Quaternion", "Transform", "Color", "Crc32", "Aabb",
		"float", "double", "int", "unsigned_int", "bool", "string", "basic_string_char_char_traits_char",
	} {
		lib.Set("_G", "vector_"+item, vm.NewNamespace("vector", vm.NewTable(), create))
	}
}
