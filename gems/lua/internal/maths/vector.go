package maths

import (
	"maps"
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/facet-engine/facet/gems/lua/internal/vm"
	"github.com/facet-engine/facet/geom"
)

// A tuple is the numbers of a vector, a colour or a quaternion. Those past its size are zero.
type tuple [4]float64

func (a tuple) dot(b tuple) float64 { return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] + a[3]*b[3] }
func (a tuple) length() float64     { return math.Sqrt(a.dot(a)) }
func (a tuple) scale(s float64) tuple {
	return tuple{a[0] * s, a[1] * s, a[2] * s, a[3] * s}
}

// plus returns a + s*b.
func (a tuple) plus(s float64, b tuple) tuple {
	return tuple{a[0] + s*b[0], a[1] + s*b[1], a[2] + s*b[2], a[3] + s*b[3]}
}

// unit returns zero for a tuple no longer than least.
func (a tuple) unit(least float64) tuple {
	if length := a.length(); length > least {
		return tuple{a[0] / length, a[1] / length, a[2] / length, a[3] / length}
	}
	return tuple{}
}

func (a tuple) angle(b tuple) float64 {
	if a.length() == 0 || b.length() == 0 {
		return 0
	}
	return math.Acos(max(-1, min(1, a.unit(0).dot(b.unit(0)))))
}

// A family makes the methods that the classes of tuples share.
type family struct{ *vm.Class }

func (c family) arg(l *lua.LState, n int) tuple { return tuple(c.Check(l, n).N[:4]) }

// operand also takes one number for all.
func (c family) operand(l *lua.LState, n int) tuple {
	if x, ok := l.Get(n).(lua.LNumber); ok {
		return tuple{1, 1, 1, 1}.scale(float64(x))
	}
	return c.arg(l, n)
}

func (c family) makes(f func(l *lua.LState) tuple) lua.LGFunction {
	return func(l *lua.LState) int {
		t := f(l)
		return vm.Return(l, c.Make(t[:]...))
	}
}

func (c family) each(f func(x float64) float64) lua.LGFunction {
	return c.makes(func(l *lua.LState) tuple {
		a := c.arg(l, 1)
		return tuple{f(a[0]), f(a[1]), f(a[2]), f(a[3])}
	})
}

func (c family) zip(f func(x, y float64) float64) lua.LGFunction {
	return c.makes(func(l *lua.LState) tuple {
		a, b := c.operand(l, 1), c.operand(l, 2)
		return tuple{f(a[0], b[0]), f(a[1], b[1]), f(a[2], b[2]), f(a[3], b[3])}
	})
}

func (c family) all(a, b tuple, holds func(x, y float64) bool) bool {
	for i := range c.Numbers {
		if !holds(a[i], b[i]) {
			return false
		}
	}
	return true
}

func (c family) compare(holds func(x, y float64) bool) lua.LGFunction {
	return gives(func(l *lua.LState) bool { return c.all(c.arg(l, 1), c.arg(l, 2), holds) })
}

func (c family) close(a, b tuple, within float64) bool {
	return c.all(a, b, func(x, y float64) bool { return math.Abs(x-y) <= within })
}

func (c family) element(l *lua.LState) *float64 {
	i := l.CheckInt(2)
	if i < 0 || i >= c.Numbers {
		l.ArgError(2, "the index is out of range; it counts from 0")
	}
	return &c.Check(l, 1).N[i]
}

// create takes nothing, one number for all, each number, or a smaller vector and the rest.
func (c family) create(l *lua.LState) (t tuple) {
	if o := vm.ObjectOf(l.Get(1)); o != nil && o.Class.Fields != nil {
		t = tuple(o.N[:4])
		for i := o.Class.Numbers; i < c.Numbers; i++ {
			t[i] = optional(l, 2+i-o.Class.Numbers, float64(i/3))
		}
		return t
	}
	if l.GetTop() == 1 || l.GetTop() == 0 && c.Class == Color { // which is then white
		return tuple{1, 1, 1, 1}.scale(optional(l, 1, 1))
	}
	for i := 0; i < c.Numbers && l.GetTop() > 0; i++ {
		if t[i] = 1; i < 3 || c.Class != Color || l.GetTop() > 3 {
			t[i] = Number(l, i+1)
		}
	}
	return t
}

// funcs returns the methods of every tuple, with more, which may replace some.
func (c family) funcs(more vm.Funcs) vm.Funcs {
	add := c.zip(func(x, y float64) float64 { return x + y })
	subtract := c.zip(func(x, y float64) float64 { return x - y })
	multiply := c.zip(func(x, y float64) float64 { return x * y })
	divide := c.zip(func(x, y float64) float64 { return x / y })
	negate := c.each(func(x float64) float64 { return -x })
	less, atMost := c.compare(func(x, y float64) bool { return x < y }), c.compare(func(x, y float64) bool { return x <= y })
	funcs := vm.Funcs{
		"new": c.makes(c.create), "ConstructFromValues": c.makes(c.create),
		"__add": add, "__sub": subtract, "__mul": multiply, "__div": divide, "__unm": negate, "__lt": less, "__le": atMost,
		"Add": add, "Subtract": subtract, "Multiply": multiply, "MultiplyFloat": multiply, "Divide": divide, "DivideFloat": divide, "Negate": negate, "Unary": negate,
		"LessThan": less, "IsLessThan": less, "LessEqualThan": atMost, "IsLessEqualThan": atMost,
		"IsGreaterThan":      c.compare(func(x, y float64) bool { return x > y }),
		"IsGreaterEqualThan": c.compare(func(x, y float64) bool { return x >= y }),

		"CreateZero": c.makes(func(*lua.LState) tuple { return tuple{} }),
		"CreateOne":  c.makes(func(*lua.LState) tuple { return tuple{1, 1, 1, 1} }),
		"Set":        inPlace(c.Class, c.makes(func(l *lua.LState) tuple { l.Remove(1); return c.create(l) })),
		"GetElement": gives(func(l *lua.LState) float64 { return *c.element(l) }),
		"SetElement": func(l *lua.LState) int { *c.element(l) = Number(l, 3); return 0 },

		"Dot":      gives(func(l *lua.LState) float64 { return c.arg(l, 1).dot(c.arg(l, 2)) }),
		"Lerp":     c.makes(func(l *lua.LState) tuple { return c.arg(l, 1).plus(Number(l, 3), c.arg(l, 2).plus(-1, c.arg(l, 1))) }),
		"IsClose":  gives(func(l *lua.LState) bool { return c.close(c.arg(l, 1), c.arg(l, 2), optional(l, 3, tolerance)) }),
		"IsZero":   gives(func(l *lua.LState) bool { return c.close(c.arg(l, 1), tuple{}, optional(l, 2, 0x1p-23)) }),
		"IsFinite": gives(func(l *lua.LState) bool { return c.close(c.arg(l, 1), tuple{}, math.MaxFloat64) }),
	}
	maps.Copy(funcs, c.lengths())
	maps.Copy(funcs, more)
	return Common(c.Class, funcs, fieldsText)
}

func (c family) lengths() vm.Funcs {
	unit := c.makes(func(l *lua.LState) tuple { return c.arg(l, 1).unit(0) })
	safeUnit := c.makes(func(l *lua.LState) tuple { return c.arg(l, 1).unit(optional(l, 2, tolerance)) })
	withLength := func(f lua.LGFunction) lua.LGFunction {
		return gives(func(l *lua.LState) float64 {
			length := c.arg(l, 1).length()
			inPlace(c.Class, f)(l)
			return length
		})
	}
	setLength := inPlace(c.Class, c.makes(func(l *lua.LState) tuple { return c.arg(l, 1).unit(0).scale(Number(l, 2)) }))
	return vm.Funcs{
		"GetNormalized": unit, "Normalize": inPlace(c.Class, unit), "NormalizeWithLength": withLength(unit),
		"GetNormalizedSafe": safeUnit, "NormalizeSafe": inPlace(c.Class, safeUnit), "NormalizeSafeWithLength": withLength(safeUnit),
		"SetLength": setLength, "SetLengthEstimate": setLength,
		"GetLength":           gives(func(l *lua.LState) float64 { return c.arg(l, 1).length() }),
		"GetLengthSq":         gives(func(l *lua.LState) float64 { return c.arg(l, 1).dot(c.arg(l, 1)) }),
		"GetLengthReciprocal": gives(func(l *lua.LState) float64 { return 1 / c.arg(l, 1).length() }),
		"IsNormalized":        gives(func(l *lua.LState) bool { return math.Abs(c.arg(l, 1).dot(c.arg(l, 1))-1) <= optional(l, 2, tolerance) }),
	}
}

// vectorFuncs is funcs for a vector.
func (c family) vectorFuncs(more vm.Funcs) vm.Funcs {
	between := func(l *lua.LState) tuple { return c.arg(l, 1).plus(-1, c.arg(l, 2)) }
	angle := gives(func(l *lua.LState) float64 { return c.arg(l, 1).angle(c.arg(l, 2)) })
	degrees := gives(func(l *lua.LState) float64 { return geom.Degrees(c.arg(l, 1).angle(c.arg(l, 2))) })
	projected := c.makes(func(l *lua.LState) tuple { on := c.arg(l, 2); return on.scale(c.arg(l, 1).dot(on) / on.dot(on)) })
	onNormal := c.makes(func(l *lua.LState) tuple { on := c.arg(l, 2); return on.scale(c.arg(l, 1).dot(on)) })
	madd := c.makes(func(l *lua.LState) tuple {
		a, b := c.arg(l, 1), c.arg(l, 2)
		return tuple{a[0] * b[0], a[1] * b[1], a[2] * b[2], a[3] * b[3]}.plus(1, c.arg(l, 3))
	})
	funcs := vm.Funcs{
		"Angle": angle, "AngleSafe": angle, "AngleDeg": degrees, "AngleSafeDeg": degrees, "GetMadd": madd, "Madd": inPlace(c.Class, madd),
		"GetProjected": projected, "Project": inPlace(c.Class, projected), "GetProjectedOnNormal": onNormal, "ProjectOnNormal": inPlace(c.Class, onNormal),
		"GetMin": c.zip(math.Min), "GetMax": c.zip(math.Max), "GetAbs": c.each(math.Abs), "GetSin": c.each(math.Sin), "GetCos": c.each(math.Cos),
		"GetReciprocal":   c.each(func(x float64) float64 { return 1 / x }),
		"GetAngleMod":     c.each(func(x float64) float64 { return math.Remainder(x, 2*math.Pi) }),
		"GetSinCos":       func(l *lua.LState) int { return c.each(math.Sin)(l) + c.each(math.Cos)(l) },
		"GetDistance":     gives(func(l *lua.LState) float64 { return between(l).length() }),
		"GetDistanceSq":   gives(func(l *lua.LState) float64 { return between(l).dot(between(l)) }),
		"IsPerpendicular": gives(func(l *lua.LState) bool { return math.Abs(c.arg(l, 1).dot(c.arg(l, 2))) <= optional(l, 3, tolerance) }),
		"GetClamp": c.makes(func(l *lua.LState) tuple {
			a, low, high := c.arg(l, 1), c.arg(l, 2), c.arg(l, 3)
			for i := range a {
				a[i] = max(low[i], min(a[i], high[i]))
			}
			return a
		}),
		"Slerp": c.makes(func(l *lua.LState) tuple {
			a, b := c.arg(l, 1), c.arg(l, 2)
			cos := max(-1, min(1, a.dot(b)))
			turn := math.Acos(cos) * Number(l, 3)
			return a.scale(math.Cos(turn)).plus(math.Sin(turn), b.plus(-cos, a).unit(0))
		}),
	}
	for i, axis := range []string{"X", "Y", "Z", "W"}[:c.Numbers] {
		funcs["CreateAxis"+axis] = c.makes(func(l *lua.LState) (t tuple) { t[i] = optional(l, 1, 1); return t })
	}
	maps.Copy(funcs, more)
	return c.funcs(funcs)
}

func openVectors(lib *vm.Library) {
	v2, v3, v4, color := family{Vector2}, family{Vector3}, family{Vector4}, family{Color}
	lib.Class(Vector2, v2.vectorFuncs(vm.Funcs{
		"GetPerpendicular": v2.makes(func(l *lua.LState) tuple { a := v2.arg(l, 1); return tuple{-a[1], a[0]} }),
		"CreateFromAngle":  v2.makes(func(l *lua.LState) tuple { sin, cos := math.Sincos(optional(l, 1, 0)); return tuple{sin, cos} }),
	}))
	lib.Class(Vector3, v3.vectorFuncs(spatialFuncs()))

	dot3 := func(c family) lua.LGFunction {
		return gives(func(l *lua.LState) float64 {
			a, b := c.arg(l, 1), vm.ObjectOf(l.Get(2))
			if b == nil {
				b = Vector3.Check(l, 2)
			}
			return a[0]*b.N[0] + a[1]*b.N[1] + a[2]*b.N[2]
		})
	}
	homogenized := func(l *lua.LState) tuple { a := v4.arg(l, 1); return a.scale(1 / a[3]) }
	lib.Class(Vector4, v4.vectorFuncs(vm.Funcs{
		"CreateFromVector3": v4.makes(v4.create), "CreateFromVector3AndFloat": v4.makes(v4.create), "Dot3": dot3(v4),
		"GetHomogenized": v3.makes(homogenized), "Homogenize": inPlace(Vector4, v4.makes(homogenized)),
	}))

	colorFuncs := gammaFuncs(color)
	colorFuncs["CreateFromVector3"], colorFuncs["CreateFromVector3AndFloat"], colorFuncs["Dot3"] = color.makes(color.create), color.makes(color.create), dot3(color)
	colorFuncs["ConstructFromValues"] = color.makes(func(l *lua.LState) tuple { return color.create(l).scale(1.0 / 255) })
	lib.Class(Color, color.funcs(colorFuncs))
}

func spatialFuncs() vm.Funcs {
	multiply := family{Vector3}.zip(func(x, y float64) float64 { return x * y })
	funcs := vm.Funcs{
		"__mul": func(l *lua.LState) int {
			if Transform.Of(l.Get(2)) != nil { // O3DE's older scripts turn a vector back so
				return vm.Return(l, Value(Pose(l, 2).Rotation.Inverse().Rotate(Vec3(l, 1)).Scale(Pose(l, 2).Scale)))
			}
			return multiply(l)
		},
		"Cross": gives(func(l *lua.LState) geom.Vec3 { return Vec3(l, 1).Cross(Vec3(l, 2)) }),
		"BuildTangentBasis": func(l *lua.LState) int {
			normal := Vec3(l, 1)
			tangent := perpendicular(normal)
			return vm.Return(l, Value(tangent), Value(normal.Cross(tangent)))
		},
	}
	for name, axis := range axes {
		funcs["Cross"+name+"Axis"] = gives(func(l *lua.LState) geom.Vec3 { return Vec3(l, 1).Cross(axis) })
		funcs[name+"AxisCross"] = gives(func(l *lua.LState) geom.Vec3 { return axis.Cross(Vec3(l, 1)) })
	}
	return funcs
}

var axes = map[string]geom.Vec3{"X": {X: 1}, "Y": {Y: 1}, "Z": {Z: 1}}

func perpendicular(v geom.Vec3) geom.Vec3 {
	if math.Abs(v.X) < math.Abs(v.Y) {
		return v.Cross(axes["X"]).Normalize()
	}
	return v.Cross(axes["Y"]).Normalize()
}

// gammaFuncs converts colours by the sRGB curve, and packs them with red in the lowest byte.
func gammaFuncs(c family) vm.Funcs {
	curve := func(t tuple, f func(float64) float64) tuple { return tuple{f(t[0]), f(t[1]), f(t[2]), t[3]} }
	toGamma := func(x float64) float64 {
		if x <= 0.0031308 {
			return 12.92 * x
		}
		return 1.055*math.Pow(x, 1/2.4) - 0.055
	}
	toLinear := func(x float64) float64 {
		if x <= 0.04045 {
			return x / 12.92
		}
		return math.Pow((x+0.055)/1.055, 2.4)
	}
	pack := func(t tuple) (packed float64) {
		for i, x := range t {
			packed += math.Floor(255*max(0, min(1, x))+1e-9) * float64(int(1)<<(8*i))
		}
		return packed
	}
	unpack := func(l *lua.LState) (t tuple) {
		for i := range t {
			t[i] = float64(uint8(l.CheckInt64(2)>>(8*i))) / 255
		}
		return t
	}
	return vm.Funcs{
		"LinearToGamma":        c.makes(func(l *lua.LState) tuple { return curve(c.arg(l, 1), toGamma) }),
		"GammaToLinear":        c.makes(func(l *lua.LState) tuple { return curve(c.arg(l, 1), toLinear) }),
		"ToU32":                gives(func(l *lua.LState) float64 { return pack(c.arg(l, 1)) }),
		"ToU32LinearToGamma":   gives(func(l *lua.LState) float64 { return pack(curve(c.arg(l, 1), toGamma)) }),
		"FromU32":              inPlace(Color, c.makes(unpack)),
		"FromU32GammaToLinear": inPlace(Color, c.makes(func(l *lua.LState) tuple { return curve(unpack(l), toLinear) })),
	}
}
