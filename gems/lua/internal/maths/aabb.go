package maths

import (
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/facet-engine/facet/gems/lua/internal/vm"
	"github.com/facet-engine/facet/geom"
)

func boxOf(o *vm.Object) geom.AABB {
	return geom.AABB{Min: geom.V3(o.N[0], o.N[1], o.N[2]), Max: geom.V3(o.N[3], o.N[4], o.N[5])}
}

// box returns an argument that is an Aabb, or a point as one.
func box(l *lua.LState, arg int) geom.AABB {
	if arg > 1 && Vector3.Of(l.Get(arg)) != nil {
		return geom.Around(Vec3(l, arg), geom.Vec3{})
	}
	return boxOf(Aabb.Check(l, arg))
}

func openAabb(lib *vm.Library) {
	makes := gives[geom.AABB]
	null := makes(func(*lua.LState) geom.AABB {
		far := geom.V3(1, 1, 1).Scale(math.MaxFloat32)
		return geom.AABB{Min: far, Max: far.Scale(-1)}
	})
	union := inPlace(Aabb, makes(func(l *lua.LState) geom.AABB { return box(l, 1).Union(box(l, 2)) }))
	funcs := vm.Funcs{
		"new": null, "CreateNull": null, "SetNull": inPlace(Aabb, null), "AddPoint": union, "AddAabb": union,
		"CreateFromPoint":  makes(func(l *lua.LState) geom.AABB { return geom.Around(Vec3(l, 1), geom.Vec3{}) }),
		"CreateFromMinMax": makes(func(l *lua.LState) geom.AABB { return geom.AABB{Min: Vec3(l, 1), Max: Vec3(l, 2)} }),
		"CreateFromMinMaxValues": makes(func(l *lua.LState) geom.AABB {
			return geom.AABB{Min: vectorOrNumbers(l, 1), Max: vectorOrNumbers(l, 4)}
		}),
		"CreateCenterHalfExtents": makes(func(l *lua.LState) geom.AABB { return geom.Around(Vec3(l, 1), Vec3(l, 2)) }),
		"CreateCenterRadius":      makes(func(l *lua.LState) geom.AABB { return geom.Around(Vec3(l, 1), geom.V3(1, 1, 1).Scale(Number(l, 2))) }),
		"Set":                     inPlace(Aabb, makes(func(l *lua.LState) geom.AABB { return geom.AABB{Min: Vec3(l, 2), Max: Vec3(l, 3)} })),

		"GetCenter":      gives(func(l *lua.LState) geom.Vec3 { return box(l, 1).Center() }),
		"GetExtents":     gives(func(l *lua.LState) geom.Vec3 { return box(l, 1).Size() }),
		"IsValid":        gives(func(l *lua.LState) bool { b := box(l, 1); return b.Min.Min(b.Max) == b.Min }),
		"IsFinite":       gives(func(l *lua.LState) bool { return near(Aabb.Check(l, 1).N, [8]float64{}, math.MaxFloat64) }),
		"Overlaps":       gives(func(l *lua.LState) bool { return box(l, 1).Overlaps(box(l, 2)) }),
		"Contains":       gives(func(l *lua.LState) bool { return box(l, 1).Union(box(l, 2)) == box(l, 1) }),
		"GetDistance":    gives(func(l *lua.LState) float64 { b, p := box(l, 1), Vec3(l, 2); return p.Distance(p.Max(b.Min).Min(b.Max)) }),
		"GetSurfaceArea": gives(func(l *lua.LState) float64 { s := box(l, 1).Size(); return 2 * (s.X*s.Y + s.Y*s.Z + s.Z*s.X) }),
		"GetAsSphere": func(l *lua.LState) int {
			return vm.Return(l, Value(box(l, 1).Center()), Value(box(l, 1).Size().Len()/2))
		},
	}
	funcs["ContainsVector3"], funcs["ContainsAabb"] = funcs["Contains"], funcs["Contains"]
	for name, axis := range axes {
		funcs["Get"+name+"Extent"] = gives(func(l *lua.LState) float64 { return box(l, 1).Size().Dot(axis) })
	}
	for names, f := range map[[2]string]func(l *lua.LState, b geom.AABB) geom.AABB{
		{"GetExpanded", "Expand"}: func(l *lua.LState, b geom.AABB) geom.AABB {
			return geom.AABB{Min: b.Min.Sub(Vec3(l, 2)), Max: b.Max.Add(Vec3(l, 2))}
		},
		{"GetTranslated", "Translate"}: func(l *lua.LState, b geom.AABB) geom.AABB {
			return geom.AABB{Min: b.Min.Add(Vec3(l, 2)), Max: b.Max.Add(Vec3(l, 2))}
		},
		{"GetTransformedAabb", "ApplyTransform"}: func(l *lua.LState, b geom.AABB) geom.AABB { return b.Transformed(Pose(l, 2)) },
		{"GetClamped", "Clamp"}: func(l *lua.LState, b geom.AABB) geom.AABB {
			to := box(l, 2)
			return geom.AABB{Min: b.Min.Max(to.Min).Min(to.Max), Max: b.Max.Max(to.Min).Min(to.Max)}
		},
	} {
		funcs[names[0]] = makes(func(l *lua.LState) geom.AABB { return f(l, box(l, 1)) })
		funcs[names[1]] = inPlace(Aabb, funcs[names[0]])
	}
	corners := map[lua.LValue]int{lua.LString("min"): 0, lua.LString("max"): 3}
	Aabb.Get = func(_ *lua.LState, o *vm.Object, key lua.LValue) lua.LValue {
		if at, ok := corners[key]; ok {
			return Vector3.Make(o.N[at:]...)
		}
		return nil
	}
	Aabb.Set = func(l *lua.LState, o *vm.Object, key, _ lua.LValue) bool {
		at, ok := corners[key]
		if ok {
			copy(o.N[at:], Vector3.Check(l, 3).N[:3])
		}
		return ok
	}
	lib.Class(Aabb, Common(Aabb, funcs, func(o *vm.Object) string {
		return "Min: " + fieldsText(vm.ObjectOf(Value(boxOf(o).Min))) + " Max: " + fieldsText(vm.ObjectOf(Value(boxOf(o).Max)))
	}))
}
