package vm

import (
	"slices"

	lua "github.com/yuin/gopher-lua"
)

// Journal notes all that the shared data and some more values hold. Undo puts that
// back. A coroutine that has run meanwhile stays as it is.
func (m *Machine) Journal(more ...lua.LValue) (undo func()) {
	var steps []func()
	w := m.newWalk()
	w.addShared()
	for _, v := range more {
		w.add(v)
	}
	w.run(func(v lua.LValue) {
		switch v := v.(type) {
		case *lua.LTable:
			var entries []Entry
			v.ForEach(func(k, v lua.LValue) { entries = append(entries, Entry{k, v}) })
			metatable := v.Metatable
			steps = append(steps, func() { putBack(v, entries); v.Metatable = metatable })
		case *lua.LFunction:
			for _, cell := range v.Upvalues {
				value := cell.Value()
				steps = append(steps, func() { cell.SetValue(value) })
			}
		default:
			if o := ObjectOf(v); o != nil {
				was := o.Clone()
				steps = append(steps, func() { o.N, o.Refs = was.N, was.Refs })
			}
		}
	})
	return func() {
		for _, step := range steps {
			step()
		}
	}
}

func putBack(t *lua.LTable, entries []Entry) {
	count := 0
	t.ForEach(func(_, _ lua.LValue) { count++ })
	if count != len(entries) || slices.ContainsFunc(entries, func(e Entry) bool { return t.RawGet(e.Key) != e.Value }) {
		Refill(t, entries)
	}
}
