package vm

import (
	lua "github.com/yuin/gopher-lua"
)

// A walk visits each table, function, object and coroutine once, with no recursion.
type walk struct {
	*Machine
	seen  map[lua.LValue]bool
	queue []lua.LValue
	// text, if set, is called with each string that is met.
	text func(lua.LString)
}

func (m *Machine) newWalk() *walk { return &walk{Machine: m, seen: map[lua.LValue]bool{}} }

// visitAll is [walk.run] over the shared data and all that the owners hold.
func (m *Machine) visitAll(visit func(lua.LValue)) {
	w := m.newWalk()
	w.addShared()
	for _, o := range m.Host.Owners() {
		w.add(o.State.Value())
	}
	w.run(visit)
}

func (w *walk) add(v lua.LValue) {
	if s, ok := v.(lua.LString); ok && w.text != nil {
		w.text(s)
	}
	if isReference(v) && !w.seen[v] {
		w.seen[v] = true
		w.queue = append(w.queue, v)
	}
}

// addShared adds all that belongs to no owner.
func (w *walk) addShared() {
	for _, t := range w.tables {
		w.add(t)
	}
	w.add(w.modules)
	w.add(w.Shared)
}

// run calls visit with all that can be reached from what was added. It looks inside a
// value after the visit, which may therefore change it.
func (w *walk) run(visit func(lua.LValue)) {
	for len(w.queue) > 0 {
		v := w.queue[len(w.queue)-1]
		w.queue = w.queue[:len(w.queue)-1]
		if t, ok := v.(*lua.LTable); ok && t == w.globals().Metatable {
			continue
		}
		visit(v)
		w.addParts(v)
	}
}

func (w *walk) addParts(v lua.LValue) {
	switch v := v.(type) {
	case *lua.LTable:
		w.add(v.Metatable)
		v.ForEach(func(k, v lua.LValue) { w.add(k); w.add(v) })
	case *lua.LFunction:
		for _, cell := range v.Upvalues {
			w.add(cell.Value())
		}
	case *lua.LUserData:
		if o := ObjectOf(v); o != nil {
			for _, ref := range o.Refs {
				w.add(ref)
			}
		}
	case *lua.LState:
		if t := threadOf(v); !t.started && t.body != nil {
			w.add(t.body)
		}
		if v.Dead {
			return
		}
		for frame := range frames(v) {
			if f := functionOf(v, frame); f != nil {
				w.addParts(f)
			}
			for _, local := range registers(v, frame) {
				w.add(local)
			}
		}
	}
}

// Key returns v, which the host is about to make the key of a table.
func (m *Machine) Key(v lua.LValue) lua.LValue {
	if isReference(v) {
		m.rank(v)
	}
	return v
}
