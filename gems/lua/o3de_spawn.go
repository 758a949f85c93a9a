package lua

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/facet-engine/facet/behavior"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/lua/internal/maths"
	"github.com/facet-engine/facet/gems/lua/internal/vm"
	"github.com/facet-engine/facet/geom"
)

var (
	// prefabRef holds a path.
	prefabRef = &vm.Class{Name: "SpawnableScriptAssetRef", Refs: 1, Plain: true}
	mediator  = &vm.Class{Name: "SpawnableScriptMediator"}
	// ticket has an id. It holds a path, and then the entities that it has spawned.
	ticket = &vm.Class{Name: "EntitySpawnTicket", Numbers: 1, Refs: 1}
)

const (
	spawnBus = "SpawnableScriptNotificationsBus"
	// lastTicket is the key of a count in the machine's shared table.
	lastTicket = "ticket"
)

func openSpawning(lib *vm.Library) {
	lib.Class(prefabRef, maths.Common(prefabRef, vm.Funcs{
		"new": func(l *lua.LState) int { return vm.Return(l, prefabRef.New(lua.LString(l.OptString(1, ""))).Value()) },
		"IsValid": func(l *lua.LState) int {
			return vm.Return(l, lua.LBool(prefabRef.Check(l, 1).Refs[0] != lua.LString("")))
		},
	}, func(o *vm.Object) string { return o.Refs[0].String() }))
	lib.Class(ticket, vm.Funcs{
		"new":     func(l *lua.LState) int { return vm.Return(l, newTicket(l, 1)) },
		"GetId":   func(l *lua.LState) int { return vm.Return(l, lua.LNumber(ticket.Check(l, 1).N[0])) },
		"IsValid": func(l *lua.LState) int { return vm.Return(l, lua.LBool(ticket.Check(l, 1).N[0] != 0)) },
	})
	spawnAt := func(l *lua.LState, parent entity.ID, pose geom.Transform) int {
		return running(l).request(l, maths.Value(pose), running(l).id(parent))
	}
	lib.Class(mediator, vm.Funcs{
		"new":               func(l *lua.LState) int { return vm.Return(l, mediator.New().Value()) },
		"CreateSpawnTicket": func(l *lua.LState) int { mediator.Check(l, 1); return vm.Return(l, newTicket(l, 2)) },
		"Spawn":             func(l *lua.LState) int { return spawnAt(l, 0, geom.Identity()) },
		"SpawnAndParent":    func(l *lua.LState) int { return spawnAt(l, checkID(l, 3), geom.Identity()) },
		"SpawnAndParentAndTransform": func(l *lua.LState) int {
			return spawnAt(l, checkID(l, 3), geom.Transform{Translation: maths.Vec3(l, 4), Rotation: geom.FromEulerDegrees(maths.Vec3(l, 5)), Scale: maths.Number(l, 6)})
		},
		"Despawn": func(l *lua.LState) int { return running(l).request(l) },
		"Clear": changes(sendCost, func(in *instance, l *lua.LState) error {
			m := mediator.Check(l, 1).Value()
			in.list(stateRequests).Refs = slices.DeleteFunc(in.items(stateRequests), func(r lua.LValue) bool { return vm.ObjectOf(r).Refs[0] == m })
			return nil
		}),
	})
	addView(&view{
		name: spawnBus, buses: []string{"SpawnableScriptNotifications"},
		declaration: &behavior.Declaration{Name: "SpawnableScriptNotifications", Address: behavior.Int, Messages: []behavior.Signature{
			{Name: "OnSpawn", Args: []behavior.Kind{behavior.Any, behavior.Any}}, {Name: "OnDespawn", Args: []behavior.Kind{behavior.Any}},
		}},
	})
}

// newTicket returns one that is not valid if the argument names no prefab.
func newTicket(l *lua.LState, arg int) lua.LValue {
	in := running(l)
	path, _ := in.toGo(l, l.Get(arg)).(string)
	t := ticket.New(lua.LString(path))
	if path != "" {
		id := lua.LVAsNumber(in.Shared.RawGetString(lastTicket)) + 1
		in.Shared.RawSetString(lastTicket, id)
		t.N[0] = float64(id)
	}
	return t.Value()
}

// request queues a spawn, or with no pose and parent a despawn. As in O3DE, it is carried
// out in a later tick. Its record holds the mediator, the ticket, and those two.
func (in *instance) request(l *lua.LState, place ...lua.LValue) int {
	m, t := mediator.Check(l, 1), ticket.Check(l, 2)
	if t.N[0] == 0 {
		in.warn(in, "%s: nothing is spawned, as the ticket has no prefab; choose one for the script's property", in.File)
		return vm.Return(l, lua.LFalse)
	}
	if in.acts(entityCost) {
		if in.Allocate(1 << 10); len(place) > 0 {
			in.checkPopulation()
		}
		list := in.list(stateRequests)
		if list.Refs = append(list.Refs, vm.Record.New(append([]lua.LValue{m.Value(), t.Value()}, place...)...).Value()); len(list.Refs) == 1 {
			in.After(spawnTimer, 0, func() error { in.fire(spawnTimer); return nil })
		}
	}
	return vm.Return(l, lua.LTrue)
}

// serveTickets carries out a script's requests. Those that it makes meanwhile wait.
var serveTickets = vm.Func(func(l *lua.LState) int {
	in := running(l)
	requests := in.items(stateRequests)
	in.State.Refs[stateRequests] = lua.LNil
	for _, request := range requests {
		if refs := vm.ObjectOf(request).Refs; !in.Ended() {
			vm.Must(l, in.serve(l, vm.ObjectOf(refs[1]), refs[2:]))
		}
	}
	return 0
})

func (in *instance) serve(l *lua.LState, t *vm.Object, place []lua.LValue) error {
	name, args := "OnDespawn", []any{native{in.runtime, t.Value()}}
	if len(place) == 0 {
		in.despawn(t)
	} else {
		pose, parent := in.toGo(l, place[0]).(geom.Transform), in.toGo(l, place[1]).(entity.ID)
		if !in.world.Entity(parent).Alive() {
			parent = 0
		}
		spawned, err := in.Spawn(in.locate(t.Refs[0].String()), behavior.Placement{Pose: &pose, Parent: parent})
		if err != nil {
			return err
		}
		in.countSpawned(spawned.Entities...)
		ids := in.ids(spawned.Entities)
		in.keep(t, ids)
		name, args = "OnSpawn", append(args, native{in.runtime, newList(ids...)})
	}
	m, err := in.message(views[spawnBus], name)
	if err == nil {
		_, err = in.Send(m, t.N[0], args...)
	}
	return err
}

// keep notes a ticket's new entities. Each time that a list has doubled, it drops what has gone.
func (in *instance) keep(t *vm.Object, ids []lua.LValue) {
	doubles := func(from, more int) bool { return from^(from+more) > from }
	tickets := in.list(stateTickets)
	if len(t.Refs) == 1 && !slices.Contains(tickets.Refs, t.Value()) {
		if doubles(len(tickets.Refs), 1) {
			tickets.Refs = slices.DeleteFunc(tickets.Refs, func(v lua.LValue) bool {
				other := vm.ObjectOf(v)
				other.Refs = slices.DeleteFunc(other.Refs, in.isGone)
				return len(other.Refs) == 1
			})
		}
		tickets.Refs = append(tickets.Refs, t.Value())
	}
	if doubles(len(t.Refs), len(ids)) {
		t.Refs = slices.DeleteFunc(t.Refs, in.isGone)
	}
	t.Refs = append(t.Refs, ids...)
}

func (in *instance) despawn(t *vm.Object) {
	ids := t.Refs[1:]
	t.Refs = []lua.LValue{t.Refs[0]}
	for _, v := range slices.Backward(ids) {
		id, _ := vm.IDOf(v)
		in.Destroy(entity.ID(id))
	}
}
