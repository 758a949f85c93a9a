package lua

import (
	"reflect"

	lua "github.com/yuin/gopher-lua"

	"github.com/facet-engine/facet/behavior"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/lua/internal/vm"
	"github.com/facet-engine/facet/tick"
)

// deliver never returns a script's error, which stops that script alone.
func (in *instance) deliver(s *subscription, call behavior.Call) (results []any, err error) {
	// What components announce as they start again is in the saved state already.
	if in.saved && in.Restoring() && len(call.Message.Results) == 0 && !call.Message.Bus.Open || in.rehearsal != nil {
		return nil, behavior.ErrUnhandled
	}
	err = behavior.ErrUnhandled
	for _, c := range s.connections {
		if c.N[connectionOpen] == 0 || in.Fault != nil {
			continue
		}
		in.Tidy()
		method, args := methodName(call.Message), []lua.LValue(nil)
		if v := views[c.Refs[connectionView].String()]; v != nil && v.hear != nil {
			method, args = v.hear(in.runtime, call)
		} else {
			args = in.allToLua(call.Args)
		}
		if returned, found := in.hear(c, method, args...); found && in.Fault == nil {
			results, err = in.answer(call.Message, c, returned)
		}
	}
	return results, err
}

// hear calls a function of a connection's handler.
func (in *instance) hear(c *vm.Object, method string, args ...lua.LValue) (results []lua.LValue, found bool) {
	outer := in.heard
	in.heard = c
	results, found = in.callMethod(c.Refs[connectionHandler], method, args...)
	in.heard = outer
	return results, found
}

// answer converts what a handler has returned. A result of the wrong kind stops the script.
func (in *instance) answer(m *behavior.Message, c *vm.Object, returned []lua.LValue) (results []any, err error) {
	if !m.Bus.Open {
		returned = returned[:min(len(returned), len(m.Results))]
	}
	if len(returned) == 0 {
		return nil, nil
	}
	f := in.method(c.Refs[connectionHandler], methodName(m))
	in.call(vm.Func(func(l *lua.LState) int {
		in.Attribute(f)
		results = in.argsToGo(l, 1)
		for i := 0; i < len(results) && !m.Bus.Open; i++ {
			if results[i], err = fit(m.Results[i], results[i], in.world); err != nil {
				l.RaiseError("result %d of %s: %v", i+1, methodName(m), err)
			}
		}
		return 0
	}), returned...)
	if in.Fault != nil {
		return nil, behavior.ErrUnhandled
	}
	return results, nil
}

// fit returns a value as one of a type. Lua's nil is the type's zero.
func fit(t *behavior.Type, value any, w *entity.World) (any, error) {
	if value == nil {
		return t.Zero(), nil
	}
	v := reflect.New(t.Go).Elem()
	err := t.Set(v, value, w)
	return t.Value(v), err
}

// frameArguments are those of OnTick, which are made once for all scripts.
type frameArguments struct {
	number      uint64
	delta, when lua.LValue
}

// OnTick is the short way to a script's function of that name.
func (in *instance) OnTick(t tick.Time) {
	if in.frame.number != t.Frame {
		in.Tidy()
		in.frame = frameArguments{t.Frame, lua.LNumber(t.Delta), timePoint.Make(t.Elapsed.Seconds())}
	}
	for _, c := range in.ticks.connections {
		handler := c.Refs[connectionHandler]
		if f := in.method(handler, "OnTick"); !vm.IsNil(f) && c.N[connectionOpen] != 0 {
			in.call(f, handler, in.frame.delta, in.frame.when)
		}
	}
}
