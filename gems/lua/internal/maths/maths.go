// Package maths gives scripts O3DE's classes of vectors, rotations and colours, under
// O3DE's names. They compute in float64.
package maths

import (
	"fmt"
	"hash/crc32"
	"math"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/facet-engine/facet/gems/lua/internal/vm"
	"github.com/facet-engine/facet/geom"
)

// The classes.
var (
	Vector2    = &vm.Class{Name: "Vector2", Numbers: 2, Fields: []string{"x", "y"}, Plain: true}
	Vector3    = &vm.Class{Name: "Vector3", Numbers: 3, Fields: []string{"x", "y", "z"}, Plain: true}
	Vector4    = &vm.Class{Name: "Vector4", Numbers: 4, Fields: []string{"x", "y", "z", "w"}, Plain: true}
	Quaternion = &vm.Class{Name: "Quaternion", Numbers: 4, Fields: []string{"x", "y", "z", "w"}, Plain: true}
	Color      = &vm.Class{Name: "Color", Numbers: 4, Fields: []string{"r", "g", "b", "a"}, Plain: true}
	// Transform holds a translation, a rotation and a scale.
	Transform = &vm.Class{Name: "Transform", Numbers: 8, Plain: true}
	Aabb      = &vm.Class{Name: "Aabb", Numbers: 6, Plain: true}
	// Crc32 also holds the text that it was made from, or nil.
	Crc32  = &vm.Class{Name: "Crc32", Numbers: 1, Refs: 1, Plain: true}
	random = &vm.Class{Name: "Random", Numbers: 1}
)

// tolerance is O3DE's, for IsClose and its kin.
const tolerance = 0.001

// Open adds the classes to a library.
func Open(lib *vm.Library) {
	openVectors(lib)
	openQuaternion(lib)
	openTransform(lib)
	openAabb(lib)
	openMath(lib)
	openCrc32(lib)
	openRandom(lib)
}

// Value returns the Lua form of a number, a bool or one of geom's types, or else nil.
func Value(v any) lua.LValue {
	switch v := v.(type) {
	case float64:
		return lua.LNumber(v)
	case bool:
		return lua.LBool(v)
	case geom.Vec2:
		return Vector2.Make(v.X, v.Y)
	case geom.Vec3:
		return Vector3.Make(v.X, v.Y, v.Z)
	case geom.Quat:
		return Quaternion.Make(v.X, v.Y, v.Z, v.W)
	case geom.Color:
		return Color.Make(v.R, v.G, v.B, v.A)
	case geom.Transform:
		p, q := v.Translation, v.Rotation
		return Transform.Make(p.X, p.Y, p.Z, q.X, q.Y, q.Z, q.W, v.Scale)
	case geom.AABB:
		return Aabb.Make(v.Min.X, v.Min.Y, v.Min.Z, v.Max.X, v.Max.Y, v.Max.Z)
	default:
		return nil
	}
}

// Go is the inverse of [Value] for an object. It returns nil if geom has no such type.
func Go(o *vm.Object) any {
	switch n := &o.N; o.Class {
	case Vector2:
		return geom.V2(n[0], n[1])
	case Vector3:
		return geom.V3(n[0], n[1], n[2])
	case Quaternion:
		return quatOf(o)
	case Color:
		return geom.Color{R: n[0], G: n[1], B: n[2], A: n[3]}
	case Transform:
		return poseOf(o)
	default:
		return nil
	}
}

func quatOf(o *vm.Object) geom.Quat { return geom.Quat{X: o.N[0], Y: o.N[1], Z: o.N[2], W: o.N[3]} }

func poseOf(o *vm.Object) geom.Transform {
	n := &o.N
	return geom.Transform{Translation: geom.V3(n[0], n[1], n[2]), Rotation: geom.Quat{X: n[3], Y: n[4], Z: n[5], W: n[6]}, Scale: n[7]}
}

// Number returns an argument that must be one.
func Number(l *lua.LState, arg int) float64 { return float64(l.CheckNumber(arg)) }

// Vec3 returns an argument that must be a Vector3.
func Vec3(l *lua.LState, arg int) geom.Vec3 {
	n := &Vector3.Check(l, arg).N
	return geom.V3(n[0], n[1], n[2])
}

// Quat returns an argument that must be a Quaternion.
func Quat(l *lua.LState, arg int) geom.Quat { return quatOf(Quaternion.Check(l, arg)) }

// Pose returns an argument that must be a Transform.
func Pose(l *lua.LState, arg int) geom.Transform { return poseOf(Transform.Check(l, arg)) }

func optional(l *lua.LState, arg int, usual float64) float64 {
	return float64(l.OptNumber(arg, lua.LNumber(usual)))
}

// gives makes a Lua function of one whose result [Value] takes.
func gives[T any](f func(l *lua.LState) T) lua.LGFunction {
	return func(l *lua.LState) int { return vm.Return(l, Value(f(l))) }
}

// inPlace makes a method that stores the result of another in its receiver.
func inPlace(c *vm.Class, f lua.LGFunction) lua.LGFunction {
	return func(l *lua.LState) int {
		o := c.Check(l, 1)
		f(l)
		o.N = vm.ObjectOf(l.Get(-1)).N
		return 0
	}
}

// Common adds the methods that every plain class has, given its ToString.
func Common(c *vm.Class, funcs vm.Funcs, text func(o *vm.Object) string) vm.Funcs {
	funcs["ToString"] = func(l *lua.LState) int { return vm.Return(l, lua.LString(text(c.Check(l, 1)))) }
	funcs["Clone"] = func(l *lua.LState) int { return vm.Return(l, c.Check(l, 1).Clone().Value()) }
	if funcs["Equal"] == nil {
		funcs["Equal"] = gives(func(l *lua.LState) bool { return vm.Equal(l.Get(1), l.Get(2)) })
	}
	funcs["__tostring"], funcs["__eq"] = funcs["ToString"], funcs["Equal"]
	return funcs
}

func fieldsText(o *vm.Object) string {
	parts := make([]string, len(o.Class.Fields))
	for i, name := range o.Class.Fields {
		parts[i] = fmt.Sprintf("%s=%.7f", name, o.N[i])
	}
	return "(" + strings.Join(parts, ",") + ")"
}

func openMath(lib *vm.Library) {
	clamp := gives(func(l *lua.LState) float64 { return max(Number(l, 2), min(Number(l, 1), Number(l, 3))) })
	funcs := vm.Funcs{
		"Clamp":   clamp,
		"IsEven":  gives(func(l *lua.LState) bool { return l.CheckInt64(1)%2 == 0 }),
		"IsOdd":   gives(func(l *lua.LState) bool { return l.CheckInt64(1)%2 != 0 }),
		"IsClose": gives(func(l *lua.LState) bool { return math.Abs(Number(l, 1)-Number(l, 2)) <= optional(l, 3, tolerance) }),
		"Lerp":    gives(func(l *lua.LState) float64 { return Number(l, 1) + (Number(l, 2)-Number(l, 1))*Number(l, 3) }),
		"LerpInverse": gives(func(l *lua.LState) float64 {
			if from, to := Number(l, 1), Number(l, 2); from != to {
				return (Number(l, 3) - from) / (to - from)
			}
			return 0
		}),
		"GetSinCos": func(l *lua.LState) int {
			sin, cos := math.Sincos(Number(l, 1))
			return vm.Return(l, lua.LNumber(sin), lua.LNumber(cos))
		},
	}
	for name, f := range map[string]func(float64) float64{
		"DegToRad": geom.Radians, "RadToDeg": geom.Degrees, "Sin": math.Sin, "Cos": math.Cos, "Tan": math.Tan, "ArcSin": math.Asin, "ArcCos": math.Acos,
		"ArcTan": math.Atan, "Ceil": math.Ceil, "Floor": math.Floor, "Round": math.Round, "Sqrt": math.Sqrt, "Abs": math.Abs,
		"Sign": func(x float64) float64 { return math.Copysign(1, x) },
	} {
		funcs[name] = gives(func(l *lua.LState) float64 { return f(Number(l, 1)) })
	}
	for name, f := range map[string]func(a, b float64) float64{"ArcTan2": math.Atan2, "Pow": math.Pow, "Min": math.Min, "Max": math.Max, "Mod": math.Mod} {
		funcs[name] = gives(func(l *lua.LState) float64 { return f(Number(l, 1), Number(l, 2)) })
	}
	lib.Namespace("Math", funcs, nil)
	lib.Set("_G", "FloatEpsilon", lua.LNumber(0x1p-23))
}

// Checksum is O3DE's CRC of a name, which ignores case.
func Checksum(name string) uint32 { return crc32.ChecksumIEEE([]byte(strings.ToLower(name))) }

// NewCrc32 returns the Crc32 of a name.
func NewCrc32(name string) lua.LValue {
	o := Crc32.New(lua.LString(name))
	o.N[0] = float64(Checksum(name))
	return o.Value()
}

// Name returns an argument that is a string, or a Crc32 that was made from one.
func Name(l *lua.LState, arg int) string {
	if o := Crc32.Of(l.Get(arg)); o != nil {
		if o.Refs[0] == lua.LNil {
			l.ArgError(arg, "make this Crc32 from a name, as Facet cannot look one up by its number")
		}
		return o.Refs[0].String()
	}
	return l.CheckString(arg)
}

func openCrc32(lib *vm.Library) {
	create := func(l *lua.LState) int {
		if name, ok := l.Get(1).(lua.LString); ok {
			return vm.Return(l, NewCrc32(string(name)))
		}
		o := Crc32.New(lua.LNil)
		o.N[0] = float64(uint32(l.OptInt64(1, 0)))
		return vm.Return(l, o.Value())
	}
	Crc32.Get = func(_ *lua.LState, o *vm.Object, key lua.LValue) lua.LValue {
		if key == lua.LString("value") {
			return lua.LNumber(o.N[0])
		}
		return nil
	}
	Crc32.Set = func(_ *lua.LState, o *vm.Object, key, value lua.LValue) bool {
		name, ok := value.(lua.LString)
		if ok = ok && key == lua.LString("stringValue"); ok {
			o.N[0], o.Refs[0] = float64(Checksum(string(name))), name
		}
		return ok
	}
	lib.Class(Crc32, Common(Crc32, vm.Funcs{
		"new": create, "CreateCrc32": create,
		"Equal": gives(func(l *lua.LState) bool { return Crc32.Check(l, 1).N == Crc32.Check(l, 2).N }),
	}, func(o *vm.Object) string { return fmt.Sprintf("0x%08x", uint32(o.N[0])) }))
}

// openRandom adds O3DE's generator, which is the 48-bit one of drand48.
func openRandom(lib *vm.Library) {
	const multiplier, mask = 0x5DEECE66D, 1<<48 - 1
	seed := func(n int64) float64 { return float64((uint64(n) ^ multiplier) & mask) }
	next := func(l *lua.LState) uint32 {
		o := random.Check(l, 1)
		state := (uint64(o.N[0])*multiplier + 11) & mask
		o.N[0] = float64(state)
		return uint32(state >> 16)
	}
	lib.Class(random, vm.Funcs{
		"new":            func(l *lua.LState) int { return vm.Return(l, random.Make(seed(l.OptInt64(1, 1234)))) },
		"SetSeed":        func(l *lua.LState) int { random.Check(l, 1).N[0] = seed(l.CheckInt64(2)); return 0 },
		"GetRandom":      gives(func(l *lua.LState) float64 { return float64(next(l)) }),
		"GetRandomFloat": gives(func(l *lua.LState) float64 { return float64(next(l)&(1<<23-1)) / (1 << 23) }),
	})
}
