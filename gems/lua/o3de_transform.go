package lua

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/lua/internal/maths"
	"github.com/facet-engine/facet/gems/lua/internal/vm"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/transform"
)

// getter answers a request with nil if the entity has no active transform.
func getter(f func(t transform.Requests) any) lua.LGFunction {
	return reads(func(in *instance, l *lua.LState) (any, error) {
		if t, ok := transform.Bus.FirstAt(in.world, checkID(l, 1)); ok {
			return f(t), nil
		}
		return nil, nil
	})
}

func setter(f func(l *lua.LState, t transform.Requests) error) lua.LGFunction {
	return changes(sendCost, func(in *instance, l *lua.LState) error {
		if t, ok := transform.Bus.FirstAt(in.world, checkID(l, 1)); ok {
			return f(l, t)
		}
		return nil
	})
}

func openTransforms(*vm.Library) {
	related := func(f func(entity.Entity) []entity.Entity) lua.LGFunction {
		return reads(func(in *instance, l *lua.LState) (any, error) { return in.entityList(f(in.entityAt(l, 1))), nil })
	}
	local, world := getter(func(t transform.Requests) any { return t.Local() }), getter(func(t transform.Requests) any { return t.World() })
	requests := vm.Funcs{
		"GetParentId":       getter(func(t transform.Requests) any { return t.ParentID() }),
		"GetLocalAndWorld":  func(l *lua.LState) int { return local(l) + world(l) },
		"GetLocalScale":     getter(func(t transform.Requests) any { return geom.V3(1, 1, 1).Scale(t.Local().Scale) }),
		"MoveEntity":        setter(func(l *lua.LState, t transform.Requests) error { t.Move(maths.Vec3(l, 2)); return nil }),
		"SetParent":         setter(func(l *lua.LState, t transform.Requests) error { return t.SetParent(optionalID(l, 2)) }),
		"SetParentRelative": setter(func(l *lua.LState, t transform.Requests) error { return t.SetParentRelative(optionalID(l, 2)) }),
		"GetChildren":       related(transform.Children),
		"GetAllDescendants": related(transform.Descendants),
		"GetEntityAndAllDescendants": related(func(e entity.Entity) []entity.Entity {
			return append([]entity.Entity{e}, transform.Descendants(e)...)
		}),
		"SetOnParentChangedBehavior": setter(func(l *lua.LState, t transform.Requests) error { t.SetFollowsParent(l.CheckInt(2) == 0); return nil }),
		"IsStaticTransform": reads(func(in *instance, l *lua.LState) (any, error) {
			t := transform.Type.Get(in.entityAt(l, 1))
			return t != nil && t.IsStatic(), nil
		}),
	}
	addPoseRequests(requests, "Local", transform.Requests.Local, transform.Requests.SetLocal)
	addPoseRequests(requests, "World", transform.Requests.World, transform.Requests.SetWorld)
	addView(&view{name: "TransformBus", buses: []string{transform.Bus.Name()}, requests: requests})
	addView(&view{name: "TransformNotificationBus", buses: []string{transform.NotificationBus.Name(), transform.HierarchyBus.Name()}})
}

// addPoseRequests adds those that O3DE has for both the local pose and that in the world.
func addPoseRequests(requests vm.Funcs, space string, pose func(transform.Requests) geom.Transform, setPose func(transform.Requests, geom.Transform)) {
	edit := func(change func(l *lua.LState, p *geom.Transform)) lua.LGFunction {
		return setter(func(l *lua.LState, t transform.Requests) error {
			p := pose(t)
			change(l, &p)
			setPose(t, p)
			return nil
		})
	}
	add := func(part string, get func(p geom.Transform) any, set func(l *lua.LState, p *geom.Transform)) {
		requests["Get"+space+part], requests["Set"+space+part] = getter(func(t transform.Requests) any { return get(pose(t)) }), edit(set)
	}
	add("TM", func(p geom.Transform) any { return p }, func(l *lua.LState, p *geom.Transform) { *p = maths.Pose(l, 2) })
	add("Translation", func(p geom.Transform) any { return p.Translation }, func(l *lua.LState, p *geom.Transform) { p.Translation = maths.Vec3(l, 2) })
	add("UniformScale", func(p geom.Transform) any { return p.Scale }, func(l *lua.LState, p *geom.Transform) { p.Scale = maths.Number(l, 2) })
	add("RotationQuaternion", func(p geom.Transform) any { return p.Rotation }, func(l *lua.LState, p *geom.Transform) { p.Rotation = maths.Quat(l, 2) })
	add("Rotation", func(p geom.Transform) any { return maths.EulerRadians(p.Rotation) },
		func(l *lua.LState, p *geom.Transform) { p.Rotation = maths.FromEulerRadians(maths.Vec3(l, 2)) })
	for i, name := range []string{"X", "Y", "Z"} {
		part := func(v *geom.Vec3) *float64 { return [...]*float64{&v.X, &v.Y, &v.Z}[i] }
		add(name, func(p geom.Transform) any { return *part(&p.Translation) }, func(l *lua.LState, p *geom.Transform) { *part(&p.Translation) = maths.Number(l, 2) })
		if space == "Local" {
			requests["RotateAroundLocal"+name] = edit(func(l *lua.LState, p *geom.Transform) {
				var axis geom.Vec3
				*part(&axis) = 1
				p.Rotation = p.Rotation.Mul(geom.AxisAngle(axis, maths.Number(l, 2))).Normalize()
			})
		}
	}
}
