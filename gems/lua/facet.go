package lua

import (
	"errors"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/facet-engine/facet/behavior"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/lua/internal/maths"
	"github.com/facet-engine/facet/gems/lua/internal/vm"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/tick"
)

// What a call on the world counts for in a script's budget, in instructions.
const (
	sendCost   = 20
	entityCost = 200
	logCost    = 1000
)

// changes makes a Lua function of one that changes the world.
func changes(cost int, f func(in *instance, l *lua.LState) error) lua.LGFunction {
	return func(l *lua.LState) int {
		if in := running(l); in.acts(cost) {
			vm.Must(l, f(in, l))
		}
		return 0
	}
}

// reads makes a Lua function of one that asks the world for a value.
func reads(f func(in *instance, l *lua.LState) (any, error)) lua.LGFunction {
	return func(l *lua.LState) int {
		in := running(l)
		if !in.acts(sendCost) && !in.rehearsal.reads(true) {
			return 0
		}
		value, err := f(in, l)
		vm.Must(l, err)
		if v, ok := value.(lua.LValue); ok {
			return vm.Return(l, v)
		}
		return vm.Return(l, in.toLua(value))
	}
}

// openFacet adds the namespace Facet, which is package behavior.
func openFacet(lib *vm.Library) {
	lib.Namespace("Facet", vm.Funcs{
		"After":  func(l *lua.LState) int { return running(l).setTimer(l, false) },
		"Every":  func(l *lua.LState) int { return running(l).setTimer(l, true) },
		"Cancel": func(l *lua.LState) int { running(l).cancelTimer(l.CheckString(1)); return 0 },
		"Remaining": reads(func(in *instance, l *lua.LState) (any, error) {
			if left, ok := in.Remaining(l.CheckString(1)); ok {
				return left, nil
			}
			return nil, nil
		}),
		"Time": func(l *lua.LState) int {
			now := tick.Now(running(l).world)
			return vm.Return(l, lua.LNumber(now.Elapsed.Seconds()), lua.LNumber(now.Frame))
		},

		"Spawn": spawn, "Create": create, "DeclareBus": declareBus,
		"Destroy": changes(sendCost, func(in *instance, l *lua.LState) error { in.Destroy(checkID(l, 1)); return nil }),
		"Despawn": changes(sendCost, func(in *instance, l *lua.LState) error { in.Despawn(checkID(l, 1)); return nil }),
		"Query": reads(func(in *instance, l *lua.LState) (any, error) {
			ids, err := in.Query(names(l, 1), names(l, 2))
			return vm.List(in.ids(ids)...), err
		}),

		"Add": changes(entityCost, func(in *instance, l *lua.LState) error {
			return in.Change(checkID(l, 1), nil, in.part(l, lua.LString(l.CheckString(2)), l.Get(3)))
		}),
		"Remove": changes(entityCost, func(in *instance, l *lua.LState) error { return in.Change(checkID(l, 1), []string{l.OptString(2, "")}) }),
		"Change": changes(entityCost, func(in *instance, l *lua.LState) error {
			return in.Change(checkID(l, 1), names(l, 2), in.parts(l, 3)...)
		}),
		"Has": reads(func(in *instance, l *lua.LState) (any, error) { return in.Has(checkID(l, 1), l.OptString(2, "")) }),
		"Get": reads(func(in *instance, l *lua.LState) (any, error) {
			return in.Get(optionalID(l, 1), l.CheckString(2), l.CheckString(3))
		}),
		"Set": changes(sendCost, func(in *instance, l *lua.LState) error {
			return in.Set(optionalID(l, 1), l.CheckString(2), l.CheckString(3), in.toGo(l, l.CheckAny(4)))
		}),

		"Asset": func(l *lua.LState) int {
			in := running(l)
			in.Spend(entityCost)
			data, err := in.asset(l.CheckString(1))
			vm.Must(l, err)
			in.Allocate(len(data))
			return vm.Return(l, lua.LString(data))
		},
		"Setting": func(l *lua.LState) int {
			in := running(l)
			in.Spend(entityCost)
			value, err := in.Setting(l.CheckString(1), in.toGo(l, l.Get(2)))
			if errors.Is(err, behavior.ErrNotFound) {
				return vm.Return(l, l.Get(2))
			}
			vm.Must(l, err)
			return vm.Return(l, in.toLua(value))
		},
		"Quit": changes(sendCost, func(in *instance, _ *lua.LState) error { in.world.Handle().Stop(nil); return nil }),
	}, nil)
}

func optionalID(l *lua.LState, arg int) entity.ID {
	if l.Get(arg) == lua.LNil {
		return 0
	}
	return checkID(l, arg)
}

func (r *runtime) ids(ids []entity.ID) []lua.LValue {
	r.Spend(4 * len(ids))
	r.Note(len(ids))
	values := make([]lua.LValue, len(ids))
	for i, id := range ids {
		values[i] = r.id(id)
	}
	return values
}

// names returns an argument that is a string, a list of them, or nil.
func names(l *lua.LState, arg int) (all []string) {
	if name, ok := l.Get(arg).(lua.LString); ok {
		return []string{string(name)}
	}
	list := l.OptTable(arg, vm.NewTable())
	for i := range list.Len() {
		all = append(all, vm.Text(l, list.RawGetInt(i+1)))
	}
	return all
}

// parts reads an argument such as { Health = { Max = 5 } }.
func (in *instance) parts(l *lua.LState, arg int) (parts []behavior.Part) {
	for _, e := range in.Entries(nil, l.OptTable(arg, vm.NewTable())) {
		if e.Key.Type() == lua.LTNumber {
			e.Key, e.Value = e.Value, lua.LNil
		}
		parts = append(parts, in.part(l, e.Key, e.Value))
	}
	return parts
}

func (in *instance) part(l *lua.LState, name, values lua.LValue) behavior.Part {
	part := behavior.Part{Type: vm.Text(l, name)}
	switch values := in.toGo(l, values).(type) {
	case behavior.Table:
		part.Values = values
	case nil:
	default:
		if list, ok := values.([]any); !ok || len(list) > 0 {
			l.RaiseError("the values of %s must be a table of its properties, by name", part.Type)
		}
	}
	if i := slices.IndexFunc(part.Values, func(e behavior.Entry) bool { return e.Key == "Properties" }); i >= 0 && strings.EqualFold(part.Type, componentName) {
		part.Values[i].Value = verbatim(l, part.Values[i].Value)
	}
	return part
}

// placement reads a table of Position, Rotation, Scale, Parent and Name.
func placement(l *lua.LState, arg int) (at behavior.Placement) {
	pose, posed := geom.Identity(), false
	top := l.GetTop()
	for _, e := range vm.Of(l).Entries(nil, l.OptTable(arg, vm.NewTable())) {
		l.SetTop(top)
		l.Push(e.Value)
		switch vm.Text(l, e.Key) {
		case "Position":
			pose.Translation = maths.Vec3(l, top+1)
			at.Position = &pose.Translation
		case "Rotation":
			pose.Rotation, posed = maths.Quat(l, top+1), true
		case "Scale":
			pose.Scale, posed = maths.Number(l, top+1), true
		case "Parent":
			at.Parent = checkID(l, top+1)
		case "Name":
			at.Name = l.CheckString(top + 1)
		default:
			l.ArgError(arg, "it has "+vm.Text(l, e.Key)+"; use Position, Rotation, Scale, Parent or Name")
		}
	}
	if l.SetTop(top); posed {
		at.Position, at.Pose = nil, &pose
	}
	return at
}

// spawn is Facet.Spawn(path, placement, components).
func spawn(l *lua.LState) int {
	in := running(l)
	path, ok := in.toGo(l, l.Get(1)).(string)
	if !ok {
		l.ArgError(1, "the path of a prefab expected, got "+vm.TypeName(l.Get(1)))
	}
	at, parts := placement(l, 2), in.parts(l, 3)
	if !in.acts(entityCost) {
		in.rehearsal.reads(false)
		return vm.Return(l, in.id(0), vm.NewTable())
	}
	in.checkPopulation()
	spawned, err := in.Spawn(in.locate(path), at, parts...)
	vm.Must(l, err)
	in.countSpawned(spawned.Entities...)
	in.Spend(entityCost * len(spawned.Entities))
	return vm.Return(l, in.id(spawned.Root), vm.List(in.ids(spawned.Entities)...))
}

// create is Facet.Create(placement, components).
func create(l *lua.LState) int {
	in := running(l)
	var at behavior.Placement
	if name, ok := l.Get(1).(lua.LString); ok {
		at.Name = string(name)
	} else {
		at = placement(l, 1)
	}
	parts := in.parts(l, 2)
	if !in.acts(entityCost) {
		in.rehearsal.reads(false)
		return vm.Return(l, in.id(0))
	}
	in.checkPopulation()
	id, err := in.Create(at, parts...)
	vm.Must(l, err)
	in.countSpawned(id)
	return vm.Return(l, in.id(id))
}
