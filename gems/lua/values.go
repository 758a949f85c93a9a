package lua

import (
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/facet-engine/facet/behavior"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/lua/internal/maths"
	"github.com/facet-engine/facet/gems/lua/internal/vm"
)

// A native is a Lua value that Go has no form for, on its way from one script to another.
type native struct {
	from  *runtime
	value lua.LValue
}

func (r *runtime) id(id entity.ID) lua.LValue { return r.ID(uint64(id)) }

// checkID returns an argument that must be an EntityId.
func checkID(l *lua.LState, arg int) entity.ID {
	id, _ := vm.IDOf(vm.ID.Check(l, arg).Value())
	return entity.ID(id)
}

// toLua converts one of package behavior's values.
func (r *runtime) toLua(value any) lua.LValue {
	switch value := value.(type) {
	case nil:
		return lua.LNil
	case int64:
		return lua.LNumber(value)
	case uint64:
		return lua.LNumber(value)
	case time.Duration:
		return lua.LNumber(value.Seconds())
	case []byte:
		return r.toLua(string(value))
	case string:
		r.Note(len(value) / 128)
		return lua.LString(value)
	case entity.ID:
		return r.id(value)
	case []any:
		r.Note(1 + len(value))
		return vm.List(r.allToLua(value)...)
	case behavior.Table:
		r.Note(4 + len(value))
		t := vm.SizedTable(0, len(value))
		for _, e := range value {
			if e.Key != nil {
				t.RawSet(r.Key(r.toLua(e.Key)), r.toLua(e.Value))
			}
		}
		return t
	case native:
		if o := vm.ObjectOf(value.value); o != nil && o.Class.Plain {
			return o.Clone().Value()
		} else if value.from == r {
			return value.value
		}
		return lua.LNil
	}
	if v := maths.Value(value); v != nil {
		return v
	}
	return &lua.LUserData{Value: value, Metatable: lua.LNil}
}

func (r *runtime) allToLua(values []any) []lua.LValue {
	converted := make([]lua.LValue, len(values))
	for i, value := range values {
		converted[i] = r.toLua(value)
	}
	return converted
}

// toGo is the inverse of toLua. A table with only the keys 1 to n is a list.
func (r *runtime) toGo(l *lua.LState, v lua.LValue) any { return r.nestedToGo(l, v, 0) }

func (r *runtime) nestedToGo(l *lua.LState, v lua.LValue, depth int) any {
	switch v := v.(type) {
	case *lua.LNilType:
		return nil
	case lua.LBool:
		return bool(v)
	case lua.LNumber:
		return float64(v)
	case lua.LString:
		return string(v)
	case *lua.LTable:
		if depth == behavior.MaxNesting {
			l.RaiseError("a table nests more than %d deep, or holds itself; pass only plain data", behavior.MaxNesting)
		}
		return r.tableToGo(l, v, depth+1)
	case *lua.LUserData:
		return r.objectToGo(l, v, depth)
	default:
		return native{r, v}
	}
}

func (r *runtime) objectToGo(l *lua.LState, v *lua.LUserData, depth int) any {
	switch o := vm.ObjectOf(v); {
	case o == nil && v.Metatable == lua.LNil:
		return v.Value
	case o == nil:
	case o.Class == vm.ID:
		id, _ := vm.IDOf(v)
		return entity.ID(id)
	case o.Class == prefabRef, o.Class == maths.Crc32 && o.Refs[0] != lua.LNil:
		return o.Refs[0].String()
	case o.Class == listClass:
		return r.nestedToGo(l, vm.List(o.Refs...), depth)
	default:
		if value := maths.Go(o); value != nil {
			return value
		}
	}
	return native{r, v}
}

func (r *runtime) tableToGo(l *lua.LState, t *lua.LTable, depth int) any {
	entries := r.Entries(nil, t)
	r.Spend(8 * (1 + len(entries)))
	table, list := make(behavior.Table, len(entries)), make([]any, len(entries))
	for i, e := range entries {
		table[i] = behavior.Entry{Key: r.nestedToGo(l, e.Key, depth), Value: r.nestedToGo(l, e.Value, depth)}
		if list != nil && e.Key == lua.LNumber(i+1) {
			list[i] = table[i].Value
		} else {
			list = nil
		}
	}
	if list != nil {
		return list
	}
	return table
}

// argsToGo converts a call's arguments from a position on.
func (r *runtime) argsToGo(l *lua.LState, from int) []any {
	values := make([]any, max(0, l.GetTop()-from+1))
	for i := range values {
		values[i] = r.toGo(l, l.Get(from+i))
	}
	return values
}
