package vm

import (
	"errors"
	"slices"

	lua "github.com/yuin/gopher-lua"
)

func (lib *Library) openCoroutines() {
	lib.name("(wrap)", Func(resumeWrapped))
	lib.SetFuncs("coroutine", Funcs{
		"create": func(l *lua.LState) int { return Return(l, create(l)) },
		"wrap":   func(l *lua.LState) int { return Return(l, Of(l).bind("(wrap)", create(l))) },
		"resume": func(l *lua.LState) int {
			results, ok := resume(l, l.CheckThread(1), Args(l, 2))
			return Return(l, lua.LBool(ok)) + Return(l, results...)
		},
		"yield": func(l *lua.LState) int {
			if threadOf(l).body == nil {
				l.RaiseError("attempt to yield from outside a coroutine, or across a pcall or an event")
			}
			return l.Yield(Args(l, 1)...)
		},
		"status":      func(l *lua.LState) int { return Return(l, lua.LString(Of(l).status(l.CheckThread(1)))) },
		"isyieldable": func(l *lua.LState) int { return Return(l, lua.LBool(threadOf(l).body != nil)) },
		"running": func(l *lua.LState) int {
			if t := Of(l).coroutine(); t != nil {
				return Return(l, t.state)
			}
			return Return(l, lua.LNil)
		},
	})
}

func create(l *lua.LState) lua.LValue {
	m, body := Of(l), l.CheckFunction(1)
	m.Allocate(coroutineSize)
	return m.newCoroutine(body).state
}

func (m *Machine) newCoroutine(body *lua.LFunction) *thread {
	t := m.newThread(coroutineFrames)
	t.body = body
	return t
}

// coroutine returns the innermost that is running, or nil.
func (m *Machine) coroutine() *thread {
	for t := range m.threads {
		if t.body != nil {
			return t
		}
	}
	return nil
}

func (m *Machine) status(co *lua.LState) string {
	switch t := threadOf(co); {
	case co.Dead:
		return "dead"
	case t == m.coroutine():
		return "running"
	case t.outer != nil:
		return "normal"
	default:
		return "suspended"
	}
}

// resume returns what the coroutine yields, returns or throws.
func resume(l, co *lua.LState, args []lua.LValue) (results []lua.LValue, ok bool) {
	m, t := Of(l), threadOf(co)
	if status := m.status(co); status != "suspended" {
		return []lua.LValue{lua.LString("cannot resume a " + status + " coroutine")}, false
	}
	if frame, ok := co.GetStack(0); ok { // gopher-lua leaves the results that yield lacks undefined
		if _, call := pending(co, frame); call.c() > 0 {
			args = append(args, slices.Repeat([]lua.LValue{lua.LNil}, call.c()-1)...)[:call.c()-1]
		}
	} else if t.started { // it ended with: return coroutine.yield()
		co.Dead = true
		return args, true
	}
	m.enter(t)
	t.started = true
	_, err, results := l.Resume(co, t.body, args...)
	t.body = gone // the stack has it now, and a swap may replace it
	m.running, t.outer, t.owner = t.outer, nil, nil
	if thrown, failed := errors.AsType[*lua.ApiError](err); failed {
		return []lua.LValue{withoutAddress(thrown.Object)}, false
	}
	if len(results) == 1 && results[0] == lua.LNil { // Resume gives that for nothing too
		return nil, true
	}
	return results, true
}

func resumeWrapped(l *lua.LState) int {
	results, ok := resume(l, bound(l).(*lua.LState), Args(l, 1))
	if !ok {
		l.Error(results[0], 0)
	}
	return Return(l, results...)
}
