package lua

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/facet-engine/facet/behavior"
	"github.com/facet-engine/facet/gems/lua/internal/vm"
)

// A busDeclaration is saved, so that a restore can declare the bus again.
type busDeclaration struct {
	Name, Address string
	Single        bool
	Messages      []messageDeclaration
}

type messageDeclaration struct {
	Name          string
	Args, Results []string
}

// declaredBuses is the key, in the machine's shared table, of a table of declarations by name.
const declaredBuses = "buses"

// kinds gives package behavior's name for each of Lua's. Its own names are taken too.
var kinds = map[string]string{
	"boolean": "bool", "number": "float", "integer": "int", "table": "any", "entityid": "entity",
	"vector2": "vec2", "vector3": "vec3", "quaternion": "quat",
}

func kindList(names ...string) string {
	list := make([]string, len(names))
	for i, name := range names {
		list[i] = cmp.Or(kinds[strings.ToLower(name)], strings.ToLower(name))
	}
	return strings.Join(list, ", ")
}

func (r *runtime) declare(d busDeclaration) error {
	bus := behavior.Declaration{Name: d.Name, Single: d.Single}
	address, err := behavior.ParseSignature("Address", kindList(d.Address), "")
	if err != nil {
		return err
	}
	if len(address.Args) > 0 {
		if bus.Address = address.Args[0]; bus.Address == behavior.Float {
			bus.Address = behavior.Int
		}
	}
	for _, m := range d.Messages {
		signature, err := behavior.ParseSignature(m.Name, kindList(m.Args...), kindList(m.Results...))
		if err != nil {
			return err
		}
		bus.Messages = append(bus.Messages, signature)
	}
	_, err = behavior.Declare(r.world, bus)
	r.absent = nil
	return err
}

// declareFromLua declares a bus, notes that, and returns it.
func (in *instance) declareFromLua(l *lua.LState, d busDeclaration) int {
	in.Spend(logCost)
	vm.Must(l, in.declare(d))
	text, err := json.Marshal(d)
	vm.Must(l, err)
	if in.Shared.RawGetString(declaredBuses) == lua.LNil {
		in.Shared.RawSetString(declaredBuses, vm.SizedTable(0, 1))
	}
	in.Shared.RawGetString(declaredBuses).(*lua.LTable).RawSetString(d.Name, lua.LString(text))
	return vm.Return(l, in.bus(d.Name+"Bus"))
}

func (r *runtime) declareAgain() error {
	saved, ok := r.Shared.RawGetString(declaredBuses).(*lua.LTable)
	if !ok {
		return nil
	}
	for _, e := range r.Entries(nil, saved) {
		var d busDeclaration
		if err := json.Unmarshal([]byte(e.Value.String()), &d); err != nil {
			return err
		}
		if err := r.declare(d); err != nil {
			return fmt.Errorf("the bus %s of a script: %w", d.Name, err)
		}
	}
	return nil
}

// declareBus is Facet.DeclareBus(name, { Address =, Single =, Messages = { Name = { kinds, Returns = kinds } } }).
func declareBus(l *lua.LState) int {
	in, d := running(l), busDeclaration{Name: l.CheckString(1)}
	for _, e := range in.Entries(nil, l.OptTable(2, vm.NewTable())) {
		switch messages, _ := e.Value.(*lua.LTable); {
		case e.Key == lua.LString("Address"):
			d.Address = vm.Text(l, e.Value)
		case e.Key == lua.LString("Single"):
			d.Single = lua.LVAsBool(e.Value)
		case e.Key == lua.LString("Messages") && messages != nil:
			for _, m := range in.Entries(nil, messages) {
				l.Push(m.Value)
				l.Push(l.CheckTable(l.GetTop()).RawGetString("Returns"))
				d.Messages = append(d.Messages, messageDeclaration{vm.Text(l, m.Key), names(l, l.GetTop()-1), names(l, l.GetTop())})
				l.Pop(2)
			}
		default:
			l.ArgError(2, "it has "+vm.Text(l, e.Key)+"; use Address, Single, or a table of Messages")
		}
	}
	return in.declareFromLua(l, d)
}

// O3DE declares a bus step by step. Their Refs are a name, a type's name or nil, and then
// the methods, or the types of the parameters.
var (
	scriptEvent       = &vm.Class{Name: "ScriptEvent", Refs: 2}
	scriptEventMethod = &vm.Class{Name: "ScriptEventMethod", Refs: 2}
)

func openScriptEvents(lib *vm.Library) {
	add := func(l *lua.LState, to *vm.Object, v lua.LValue) int {
		vm.Of(l).Allocate(1 << 10)
		to.Refs = append(to.Refs, v)
		return vm.Return(l, v)
	}
	lib.Class(scriptEventMethod, vm.Funcs{
		"AddParameter": func(l *lua.LState) int { return add(l, scriptEventMethod.Check(l, 1), lua.LString(l.CheckString(3))) },
	})
	lib.Class(scriptEvent, vm.Funcs{
		"new": func(l *lua.LState) int {
			return vm.Return(l, scriptEvent.New(lua.LString(l.CheckString(1)), lua.LString(l.OptString(2, ""))).Value())
		},
		"AddMethod": func(l *lua.LState) int {
			return add(l, scriptEvent.Check(l, 1), scriptEventMethod.New(lua.LString(l.CheckString(2)), lua.LString(l.OptString(3, ""))).Value())
		},
		"Register": func(l *lua.LState) int {
			event := scriptEvent.Check(l, 1).Refs
			d := busDeclaration{Name: event[0].String(), Address: event[1].String()}
			for _, method := range event[2:] {
				refs := vm.ObjectOf(method).Refs
				m := messageDeclaration{Name: refs[0].String(), Results: strings.Fields(refs[1].String())}
				for _, parameter := range refs[2:] {
					m.Args = append(m.Args, parameter.String())
				}
				d.Messages = append(d.Messages, m)
			}
			return running(l).declareFromLua(l, d)
		},
	})
}
