package maths

import (
	"math"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/facet-engine/facet/gems/lua/internal/vm"
	"github.com/facet-engine/facet/geom"
)

// changing makes a method that edits its receiver. It returns what f does, unless that is nil.
func changing(f func(l *lua.LState, t *geom.Transform) any) lua.LGFunction {
	return func(l *lua.LState) int {
		t := Pose(l, 1)
		result := f(l, &t)
		if Transform.Check(l, 1).N = vm.ObjectOf(Value(t)).N; result == nil {
			return 0
		}
		return vm.Return(l, Value(result))
	}
}

func turned(q geom.Quat) geom.Transform { return geom.Transform{Rotation: q, Scale: 1} }

// vectorOrNumbers reads a Vector3, or three numbers.
func vectorOrNumbers(l *lua.LState, arg int) geom.Vec3 {
	if l.Get(arg).Type() == lua.LTNumber {
		return geom.V3(Number(l, arg), Number(l, arg+1), Number(l, arg+2))
	}
	return Vec3(l, arg)
}

// uniform reads a scale, which older scripts give as a vector.
func uniform(l *lua.LState, arg int) float64 {
	if o := Vector3.Of(l.Get(arg)); o != nil {
		return slices.Max(o.N[:3])
	}
	return Number(l, arg)
}

// fromRows reads the three rows of a matrix, each of which ends with a part of the translation.
func fromRows(l *lua.LState) geom.Transform {
	column := func(i int) geom.Vec3 { return geom.V3(Number(l, i), Number(l, i+4), Number(l, i+8)) }
	x, y, z := column(1), column(2), column(3)
	return geom.Transform{Translation: column(4), Rotation: fromBasis(x.Normalize(), y.Normalize(), z.Normalize()), Scale: max(x.Len(), y.Len(), z.Len())}
}

func basis(t geom.Transform) [3]lua.LValue {
	return [...]lua.LValue{Value(t.Vector(axes["X"])), Value(t.Vector(axes["Y"])), Value(t.Vector(axes["Z"]))}
}

func openTransform(lib *vm.Library) {
	multiply := func(l *lua.LState) int {
		if Transform.Of(l.Get(2)) != nil {
			return vm.Return(l, Value(Pose(l, 1).Mul(Pose(l, 2))))
		}
		return vm.Return(l, Value(Pose(l, 1).Point(Vec3(l, 2))))
	}
	translation := gives(func(l *lua.LState) geom.Vec3 { return Pose(l, 1).Translation })
	setTranslation := changing(func(l *lua.LState, t *geom.Transform) any { t.Translation = vectorOrNumbers(l, 2); return nil })
	scaleBy := changing(func(l *lua.LState, t *geom.Transform) any { t.Scale *= uniform(l, 2); return nil })
	inverse := gives(func(l *lua.LState) geom.Transform { return Pose(l, 1).Inverse() })
	unscaled := gives(func(l *lua.LState) geom.Transform { t := Pose(l, 1); t.Scale = 1; return t })
	lookAt := gives(func(l *lua.LState) geom.Transform { return looking(Vec3(l, 1), Vec3(l, 2), l.OptInt(3, 2)) })
	create := gives(func(l *lua.LState) geom.Transform {
		if l.GetTop() == 0 {
			return geom.Identity()
		}
		return geom.Transform{Translation: Vec3(l, 1), Rotation: Quat(l, 2), Scale: optional(l, 3, 1)}
	})
	funcs := vm.Funcs{
		"new": create, "ConstructFromValuesNumeric": gives(fromRows), "CreateLookAt": lookAt,
		"__mul": multiply, "Multiply": multiply, "MultiplyTransform": multiply, "MultiplyVector3": multiply, "TransformPoint": multiply,
		"GetTranslation": translation, "GetPosition": translation, "SetTranslation": setTranslation, "SetPosition": setTranslation,
		"MultiplyByUniformScale": scaleBy, "MultiplyByScale": scaleBy, "GetInverse": inverse, "Invert": inPlace(Transform, inverse),
		"GetOrthogonalized": unscaled, "Orthogonalize": inPlace(Transform, unscaled),

		"CreateIdentity":       gives(func(*lua.LState) geom.Transform { return geom.Identity() }),
		"CreateTranslation":    gives(func(l *lua.LState) geom.Transform { return geom.At(Vec3(l, 1)) }),
		"CreateFromQuaternion": gives(func(l *lua.LState) geom.Transform { return turned(Quat(l, 1)) }),
		"CreateUniformScale": gives(func(l *lua.LState) geom.Transform {
			return geom.Transform{Rotation: geom.Quat{W: 1}, Scale: Number(l, 1)}
		}),
		"CreateFromQuaternionAndTranslation": gives(func(l *lua.LState) geom.Transform {
			return geom.Transform{Translation: Vec3(l, 2), Rotation: Quat(l, 1), Scale: 1}
		}),

		"TransformVector":     gives(func(l *lua.LState) geom.Vec3 { return Pose(l, 1).Vector(Vec3(l, 2)) }),
		"GetRotation":         gives(func(l *lua.LState) geom.Quat { return Pose(l, 1).Rotation }),
		"GetEulerDegrees":     gives(func(l *lua.LState) geom.Vec3 { return Pose(l, 1).Rotation.EulerDegrees() }),
		"GetEulerRadians":     gives(func(l *lua.LState) geom.Vec3 { return EulerRadians(Pose(l, 1).Rotation) }),
		"GetUniformScale":     gives(func(l *lua.LState) float64 { return Pose(l, 1).Scale }),
		"RetrieveScale":       gives(func(l *lua.LState) geom.Vec3 { return geom.V3(1, 1, 1).Scale(Pose(l, 1).Scale) }),
		"IsOrthogonal":        gives(func(l *lua.LState) bool { return math.Abs(Pose(l, 1).Scale-1) <= optional(l, 2, tolerance) }),
		"SetRotation":         changing(func(l *lua.LState, t *geom.Transform) any { t.Rotation = Quat(l, 2); return nil }),
		"SetUniformScale":     changing(func(l *lua.LState, t *geom.Transform) any { t.Scale = Number(l, 2); return nil }),
		"ExtractUniformScale": changing(func(_ *lua.LState, t *geom.Transform) (was any) { was, t.Scale = t.Scale, 1; return was }),
		"ExtractScale": changing(func(_ *lua.LState, t *geom.Transform) (was any) {
			was, t.Scale = geom.V3(1, 1, 1).Scale(t.Scale), 1
			return was
		}),
		"IsFinite": gives(func(l *lua.LState) bool { return near(Transform.Check(l, 1).N, [8]float64{}, math.MaxFloat64) }),
		"IsClose": gives(func(l *lua.LState) bool {
			return near(Transform.Check(l, 1).N, Transform.Check(l, 2).N, optional(l, 3, tolerance))
		}),
		"GetBasis": func(l *lua.LState) int {
			if i := l.CheckInt(2); i < 0 || i > 2 {
				l.ArgError(2, "the index is out of range; it counts from 0")
			}
			return vm.Return(l, basis(Pose(l, 1))[l.CheckInt(2)])
		},
		"GetBasisAndTranslation": func(l *lua.LState) int {
			axes := basis(Pose(l, 1))
			return vm.Return(l, axes[:]...) + translation(l)
		},
	}
	for name, axis := range axes {
		funcs["GetBasis"+name] = gives(func(l *lua.LState) geom.Vec3 { return Pose(l, 1).Vector(axis) })
		funcs["CreateRotation"+name] = gives(func(l *lua.LState) geom.Transform { return turned(geom.AxisAngle(axis, Number(l, 1))) })
	}
	getters := map[lua.LValue]lua.LGFunction{
		lua.LString("translation"): translation, lua.LString("position"): translation, lua.LString("rotation"): funcs["GetRotation"],
		lua.LString("basisX"): funcs["GetBasisX"], lua.LString("basisY"): funcs["GetBasisY"], lua.LString("basisZ"): funcs["GetBasisZ"],
	}
	Transform.Get = func(l *lua.LState, _ *vm.Object, key lua.LValue) lua.LValue {
		get := getters[key]
		if get == nil {
			return nil
		}
		get(l)
		return l.Get(-1)
	}
	setters := map[lua.LValue]lua.LGFunction{
		lua.LString("translation"): setTranslation, lua.LString("position"): setTranslation, lua.LString("rotation"): funcs["SetRotation"],
	}
	Transform.Set = func(l *lua.LState, _ *vm.Object, key, _ lua.LValue) bool {
		set := setters[key]
		if set != nil {
			l.Remove(2)
			set(l)
		}
		return set != nil
	}
	lib.Class(Transform, Common(Transform, funcs, func(o *vm.Object) string {
		t := poseOf(o)
		axes := basis(t)
		var parts []string
		for _, v := range append(axes[:], Value(t.Translation)) {
			parts = append(parts, fieldsText(vm.ObjectOf(v)))
		}
		return strings.Join(parts, ",")
	}))
	lib.Namespace("MathUtils", vm.Funcs{
		"CreateLookAt":                    lookAt,
		"ConvertEulerDegreesToQuaternion": gives(func(l *lua.LState) geom.Quat { return geom.FromEulerDegrees(Vec3(l, 1)) }),
		"ConvertEulerRadiansToQuaternion": gives(func(l *lua.LState) geom.Quat { return FromEulerRadians(Vec3(l, 1)) }),
		"ConvertEulerDegreesToTransform":  gives(func(l *lua.LState) geom.Transform { return turned(geom.FromEulerDegrees(Vec3(l, 1))) }),
		"ConvertEulerRadiansToTransform":  gives(func(l *lua.LState) geom.Transform { return turned(FromEulerRadians(Vec3(l, 1))) }),
		"ConvertQuaternionToEulerDegrees": gives(func(l *lua.LState) geom.Vec3 { return Quat(l, 1).EulerDegrees() }),
		"ConvertQuaternionToEulerRadians": gives(func(l *lua.LState) geom.Vec3 { return EulerRadians(Quat(l, 1)) }),
		"ConvertTransformToEulerDegrees":  funcs["GetEulerDegrees"], "ConvertTransformToEulerRadians": funcs["GetEulerRadians"],
	}, nil)
	lib.Namespace("AxisType", nil, map[string]float64{"XPositive": 0, "XNegative": 1, "YPositive": 2, "YNegative": 3, "ZPositive": 4, "ZNegative": 5})
}

func near(a, b [8]float64, within float64) bool {
	return slices.EqualFunc(a[:], b[:], func(x, y float64) bool { return math.Abs(x-y) <= within })
}

// looking returns a transform at one point with an axis, numbered as in AxisType, towards another.
func looking(from, to geom.Vec3, axis int) geom.Transform {
	const quarter = math.Pi / 2
	toY := map[int]geom.Quat{
		0: geom.AxisAngle(axes["Z"], quarter), 1: geom.AxisAngle(axes["Z"], -quarter), 3: geom.AxisAngle(axes["Z"], 2*quarter),
		4: geom.AxisAngle(axes["X"], -quarter), 5: geom.AxisAngle(axes["X"], quarter),
	}[axis].Normalize()
	return geom.Transform{Translation: from, Rotation: geom.Facing(to.Sub(from)).Mul(toY), Scale: 1}
}
