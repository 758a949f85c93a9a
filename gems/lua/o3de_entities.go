package lua

import (
	"fmt"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/facet-engine/facet/behavior"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/lua/internal/maths"
	"github.com/facet-engine/facet/gems/lua/internal/vm"
	"github.com/facet-engine/facet/gems/tag"
	"github.com/facet-engine/facet/tick"
	"github.com/facet-engine/facet/transform"
)

func addView(v *view) { views[v.name] = v }

// entityAt returns the entity of an argument.
func (in *instance) entityAt(l *lua.LState, arg int) entity.Entity {
	return in.world.Entity(checkID(l, arg))
}

func (r *runtime) entityList(entities []entity.Entity) lua.LValue {
	ids := make([]entity.ID, len(entities))
	for i, e := range entities {
		ids[i] = e.ID()
	}
	return newList(r.ids(ids)...)
}

func openEntities(lib *vm.Library) {
	text := func(l *lua.LState) int { return vm.Return(l, lua.LString(checkID(l, 1).String())) }
	lib.Class(vm.ID, vm.Funcs{
		"new":      func(l *lua.LState) int { return vm.Return(l, vm.Of(l).ID(uint64(l.OptInt64(1, 0)))) },
		"IsValid":  func(l *lua.LState) int { return vm.Return(l, lua.LBool(checkID(l, 1) != 0)) },
		"Equal":    func(l *lua.LState) int { return vm.Return(l, lua.LBool(l.Get(1) == l.Get(2))) },
		"Clone":    func(l *lua.LState) int { return vm.Return(l, l.Get(1)) },
		"ToString": text, "__tostring": text,
	})
	addView(&view{name: "EntityBus", buses: []string{entity.LifecycleBus.Name()}, hear: func(r *runtime, call behavior.Call) (string, []lua.LValue) {
		return map[any]string{
			uint64(entity.EventActivated): "OnEntityActivated", uint64(entity.EventDeactivating): "OnEntityDeactivated",
		}[call.Args[1]], r.allToLua(call.Args[:1])
	}})

	act := func(f func(entity.Entity) error) lua.LGFunction {
		return changes(entityCost, func(in *instance, l *lua.LState) error {
			if e := in.entityAt(l, 1); e.Alive() {
				return f(e)
			}
			return nil
		})
	}
	name := reads(func(in *instance, l *lua.LState) (any, error) {
		if e := in.entityAt(l, 1); e.Alive() {
			return e.Name(), nil
		}
		return "", nil
	})
	addView(&view{name: "GameEntityContextRequestBus", requests: vm.Funcs{
		"GetEntityName":                   name,
		"ActivateGameEntity":              act(entity.Entity.Activate),
		"DeactivateGameEntity":            act(func(e entity.Entity) error { e.Deactivate(); return nil }),
		"DestroyGameEntity":               act(func(e entity.Entity) error { e.Destroy(); return nil }),
		"DestroyGameEntityAndDescendants": act(func(e entity.Entity) error { transform.DestroyTree(e); return nil }),
	}})
	addView(&view{name: "ComponentApplicationBus", requests: vm.Funcs{
		"GetEntityName": name,
		"SetEntityName": changes(sendCost, func(in *instance, l *lua.LState) error { in.entityAt(l, 1).SetName(l.CheckString(2)); return nil }),
	}})
	addView(&view{name: "ConsoleRequestBus", requests: vm.Funcs{
		"ExecuteConsoleCommand": changes(sendCost, func(in *instance, l *lua.LState) error {
			if command := strings.TrimSpace(l.CheckString(1)); strings.EqualFold(command, "quit") || strings.EqualFold(command, "exit") {
				in.world.Handle().Stop(nil)
			} else {
				in.warn(in, "%s: the console command %.80q is ignored; Facet has only quit", in.File, command)
			}
			return nil
		}),
	}})
}

const tickBus = "TickBus"

var timePoint = &vm.Class{Name: "ScriptTimePoint", Numbers: 1, Plain: true}

func openTicks(lib *vm.Library) {
	seconds := func(factor float64) lua.LGFunction {
		return func(l *lua.LState) int { return vm.Return(l, lua.LNumber(factor*timePoint.Check(l, 1).N[0])) }
	}
	lib.Class(timePoint, maths.Common(timePoint, vm.Funcs{"GetSeconds": seconds(1), "GetMilliseconds": seconds(1000)},
		func(o *vm.Object) string { return fmt.Sprint("Time ", o.N[0]) }))
	lib.Namespace("TickOrder", nil, map[string]float64{
		"First": tick.OrderFirst, "Placement": tick.OrderPlacement, "Input": tick.OrderInput, "Game": tick.OrderGame,
		"Animation": tick.OrderAnimation, "PhysicsSystem": tick.OrderPhysicsSystem, "Physics": tick.OrderPhysics, "Attachment": tick.OrderAttachment,
		"PreRender": tick.OrderPreRender, "Default": tick.OrderDefault, "UI": tick.OrderUI, "Last": tick.OrderLast,
	})
	addView(&view{name: tickBus, buses: []string{tick.Bus.Name()}})
	addView(&view{name: "AlwaysTickBus", buses: []string{tick.AlwaysBus.Name()}, hear: func(_ *runtime, call behavior.Call) (string, []lua.LValue) {
		now, _ := call.Args[0].(behavior.Table)
		delta, _ := now.Get("Delta").(float64)
		elapsed, _ := now.Get("Elapsed").(interface{ Seconds() float64 })
		return "OnTick", []lua.LValue{lua.LNumber(delta), timePoint.Make(elapsed.Seconds())}
	}})
	addView(&view{name: "TickRequestBus", requests: vm.Funcs{
		"GetTickDeltaTime": reads(func(in *instance, _ *lua.LState) (any, error) { return tick.Now(in.world).Delta, nil }),
		"GetTimeAtCurrentTick": reads(func(in *instance, _ *lua.LState) (any, error) {
			return timePoint.Make(tick.Now(in.world).Elapsed.Seconds()), nil
		}),
	}})
}

func openTags(*vm.Library) {
	addView(&view{name: "TagComponentRequestBus", requests: vm.Funcs{
		"HasTag": reads(func(in *instance, l *lua.LState) (any, error) {
			return tag.Has(in.entityAt(l, 1), maths.Name(l, 2)), nil
		}),
		"AddTag": changes(sendCost, func(in *instance, l *lua.LState) error {
			if e := in.entityAt(l, 1); e.Has(tag.Type) { // else nobody is at that address
				in.Allocate(len(maths.Name(l, 2)))
				return tag.Add(e, maths.Name(l, 2))
			}
			return nil
		}),
		"RemoveTag": changes(sendCost, func(in *instance, l *lua.LState) error { tag.Remove(in.entityAt(l, 1), maths.Name(l, 2)); return nil }),
	}})
	first := reads(func(in *instance, l *lua.LState) (any, error) {
		e, _ := tag.First(in.world, maths.Name(l, 1))
		return e.ID(), nil
	})
	addView(&view{name: "TagGlobalRequestBus", requests: vm.Funcs{
		"RequestTaggedEntities": first, "GetEntityByTag": first,
		"GetEntitiesByTag": reads(func(in *instance, l *lua.LState) (any, error) {
			var found []entity.Entity
			for e := range tag.Find(in.world, maths.Name(l, 1)) {
				found = append(found, e)
			}
			return in.entityList(found), nil
		}),
	}})
	// Each takes the entity, the tag, and whether it was added.
	method := func(call behavior.Call, prefix string) string {
		return prefix + map[any]string{true: "Added", false: "Removed"}[call.Args[2]]
	}
	addView(&view{name: "TagComponentNotificationsBus", buses: []string{tag.EntityBus.Name()}, hear: func(_ *runtime, call behavior.Call) (string, []lua.LValue) {
		return method(call, "OnTag"), []lua.LValue{maths.NewCrc32(fmt.Sprint(call.Args[1]))}
	}})
	addView(&view{
		name: "TagGlobalNotificationBus", buses: []string{tag.Bus.Name()},
		address: func(l *lua.LState, arg int) lua.LValue { return lua.LString(strings.ToLower(maths.Name(l, arg))) },
		hear: func(r *runtime, call behavior.Call) (string, []lua.LValue) {
			return method(call, "OnEntityTag"), r.allToLua(call.Args[:1])
		},
	})
}
