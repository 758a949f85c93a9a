package lua

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/facet-engine/facet/behavior"
	"github.com/facet-engine/facet/gems/input"
	"github.com/facet-engine/facet/gems/lua/internal/maths"
	"github.com/facet-engine/facet/gems/lua/internal/vm"
)

var (
	// inputID holds the name of an action, in lower case.
	inputID = &vm.Class{Name: "InputEventNotificationId", Refs: 1, Plain: true}
	// gameplayID holds an entity, the name of an event in lower case, and that of its value's type.
	gameplayID = &vm.Class{Name: "GameplayNotificationId", Refs: 3, Plain: true}
)

const inputBus = "InputEventNotificationBus"

// valueBus declares a bus whose addresses are text, and whose messages each take one value.
func valueBus(name string, id *vm.Class, text func(*vm.Object) string, value behavior.Kind, messages ...string) *view {
	d := &behavior.Declaration{Name: name, Address: behavior.String}
	for _, message := range messages {
		d.Messages = append(d.Messages, behavior.Signature{Name: message, Args: []behavior.Kind{value}})
	}
	return &view{
		name: name + "Bus", buses: []string{name}, declaration: d,
		address: func(l *lua.LState, arg int) lua.LValue { return lua.LString(text(id.Check(l, arg))) },
	}
}

func openInput(lib *vm.Library) {
	lowerName := func(l *lua.LState, arg int) lua.LValue { return lua.LString(strings.ToLower(maths.Name(l, arg))) }
	actionNameCrc := func(at int) func(*lua.LState, *vm.Object, lua.LValue) lua.LValue {
		return func(_ *lua.LState, o *vm.Object, key lua.LValue) lua.LValue {
			if key == lua.LString("actionNameCrc") {
				return maths.NewCrc32(o.Refs[at].String())
			} else if key == lua.LString("channel") && at > 0 {
				return o.Refs[0]
			}
			return nil
		}
	}
	inputID.Get, gameplayID.Get = actionNameCrc(0), actionNameCrc(1)

	inputText := func(o *vm.Object) string { return o.Refs[0].String() }
	inputID.Set = func(l *lua.LState, o *vm.Object, key, _ lua.LValue) bool {
		ok := key == lua.LString("actionName") || key == lua.LString("actionNameCrc")
		if ok {
			o.Refs[0] = lowerName(l, 3)
		}
		return ok
	}
	newInputID := func(l *lua.LState) int {
		if l.GetTop() == 0 {
			l.Push(lua.LString(""))
		}
		return vm.Return(l, inputID.New(lowerName(l, l.GetTop())).Value()) // there is only one local user
	}
	lib.Class(inputID, maths.Common(inputID, vm.Funcs{"new": newInputID, "CreateInputEventNotificationId": newInputID}, inputText))
	addView(valueBus("InputEventNotification", inputID, inputText, behavior.Float, "OnPressed", "OnHeld", "OnReleased"))

	gameplayText := func(o *vm.Object) string {
		id, _ := vm.IDOf(o.Refs[0])
		return fmt.Sprintf("%d/%s/%s", id, o.Refs[1], o.Refs[2])
	}
	lib.Class(gameplayID, maths.Common(gameplayID, vm.Funcs{"new": func(l *lua.LState) int {
		if l.GetTop() == 0 {
			vm.Return(l, vm.Of(l).ID(0), lua.LString(""))
		}
		kind := l.OptString(3, "")
		kind = cmp.Or(map[string]string{"number": "float", "double": "float", "boolean": "bool"}[kind], kind)
		return vm.Return(l, gameplayID.New(vm.ID.Check(l, 1).Value(), lowerName(l, 2), lua.LString(kind)).Value())
	}}, gameplayText))
	addView(valueBus("GameplayNotification", gameplayID, gameplayText, behavior.Any, "OnEventBegin", "OnEventUpdating", "OnEventEnd"))

	funcs := vm.Funcs{}
	for name, f := range map[string]func(input.Frame, input.Action) any{
		"Down":     func(f input.Frame, a input.Action) any { return f.Down(a) },
		"Pressed":  func(f input.Frame, a input.Action) any { return f.Pressed(a) },
		"Released": func(f input.Frame, a input.Action) any { return f.Released(a) },
		"Value":    func(f input.Frame, a input.Action) any { return f.Value(a) },
		"Vector":   func(f input.Frame, a input.Action) any { return f.Vector(a) },
	} {
		funcs[name] = reads(func(in *instance, l *lua.LState) (any, error) {
			action, err := in.action(l.CheckString(1))
			if err != nil {
				return nil, err
			}
			return f(input.Current(in.world), action), nil
		})
	}
	lib.Namespace("InputAction", funcs, nil)
}

// action finds one of the Input Gem's. That Gem stops the world at an action that it lacks.
func (r *runtime) action(name string) (input.Action, error) {
	actions := input.Actions(r.world)
	if i := slices.IndexFunc(actions, func(a input.Action) bool { return strings.EqualFold(string(a), name) }); i >= 0 {
		return actions[i], nil
	}
	return "", fmt.Errorf("no action is named %q; enable the Input Gem, and bind it in input.json", name)
}

// pollInput has the script look at the actions in each tick, before the usual handlers do.
func (in *instance) pollInput() {
	if _, set := in.Remaining(inputTimer); !set && !in.Restoring() {
		in.Every(inputTimer, 0, func() error { in.fire(inputTimer); return nil })
	}
}

func (in *instance) hearInput() {
	frame, listens := input.Current(in.world), false
	for _, v := range in.items(stateConnections) {
		c := vm.ObjectOf(v)
		if c.Refs[connectionView] != lua.LString(inputBus) || c.N[connectionOpen] == 0 {
			continue
		}
		listens = true
		switch action, err := in.action(c.Refs[connectionPlain].String()); {
		case err != nil:
			in.warn(in, "%s: %v", in.File, err)
		case frame.Pressed(action):
			in.hear(c, "OnPressed", lua.LNumber(frame.Value(action)))
		case frame.Down(action):
			in.hear(c, "OnHeld", lua.LNumber(frame.Value(action)))
		case frame.Released(action):
			in.hear(c, "OnReleased", lua.LNumber(0))
		}
	}
	if !listens {
		in.Cancel(inputTimer)
	}
}
