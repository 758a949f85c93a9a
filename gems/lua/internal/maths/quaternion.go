package maths

import (
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/facet-engine/facet/gems/lua/internal/vm"
	"github.com/facet-engine/facet/geom"
)

// FromEulerRadians is [geom.FromEulerDegrees] in radians.
func FromEulerRadians(angles geom.Vec3) geom.Quat {
	return geom.FromEulerDegrees(angles.Scale(geom.Degrees(1)))
}

// EulerRadians is the inverse of [FromEulerRadians].
func EulerRadians(q geom.Quat) geom.Vec3 { return q.EulerDegrees().Scale(geom.Radians(1)) }

func openQuaternion(lib *vm.Library) {
	c := family{Quaternion}
	conjugate := func(l *lua.LState) tuple { q := c.arg(l, 1); return tuple{-q[0], -q[1], -q[2], q[3]} }
	inverse := c.makes(func(l *lua.LState) tuple { q := conjugate(l); return q.scale(1 / q.dot(q)) })
	scaled := c.zip(func(x, y float64) float64 { return x * y })
	multiply := func(l *lua.LState) int {
		switch {
		case Vector3.Of(l.Get(2)) != nil:
			return vm.Return(l, Value(Quat(l, 1).Rotate(Vec3(l, 2))))
		case l.Get(1).Type() == lua.LTNumber, l.Get(2).Type() == lua.LTNumber:
			return scaled(l)
		default:
			return vm.Return(l, Value(Quat(l, 1).Mul(Quat(l, 2))))
		}
	}
	funcs := vm.Funcs{
		"__mul": multiply, "Multiply": multiply, "MultiplyQuaternion": multiply, "TransformVector": multiply,
		"GetConjugate": c.makes(conjugate), "GetInverseFast": c.makes(conjugate), "InvertFast": inPlace(Quaternion, c.makes(conjugate)),
		"GetInverseFull": inverse, "InvertFull": inPlace(Quaternion, inverse),
		"CreateFromValues": c.makes(c.create), "CreateFromVector3AndValue": c.makes(c.create),
		"new": c.makes(func(l *lua.LState) tuple {
			if l.GetTop() == 0 {
				return tuple{3: 1}
			}
			return c.create(l)
		}),
		"CreateIdentity":            c.makes(func(*lua.LState) tuple { return tuple{3: 1} }),
		"CreateFromVector3":         c.makes(func(l *lua.LState) tuple { return family{Vector3}.arg(l, 1) }),
		"CreateFromAxisAngle":       gives(func(l *lua.LState) geom.Quat { return geom.AxisAngle(Vec3(l, 1), Number(l, 2)) }),
		"CreateFromScaledAxisAngle": gives(func(l *lua.LState) geom.Quat { return geom.AxisAngle(Vec3(l, 1), Vec3(l, 1).Len()) }),
		"CreateShortestArc":         gives(func(l *lua.LState) geom.Quat { return shortestArc(Vec3(l, 1), Vec3(l, 2)) }),
		"CreateFromBasis":           gives(func(l *lua.LState) geom.Quat { return fromBasis(Vec3(l, 1), Vec3(l, 2), Vec3(l, 3)) }),
		"SetFromEulerDegrees":       inPlace(Quaternion, gives(func(l *lua.LState) geom.Quat { return geom.FromEulerDegrees(Vec3(l, 2)) })),
		"SetFromEulerRadians":       inPlace(Quaternion, gives(func(l *lua.LState) geom.Quat { return FromEulerRadians(Vec3(l, 2)) })),
		"GetImaginary":              family{Vector3}.makes(func(l *lua.LState) tuple { return c.arg(l, 1) }),
		"GetAngle":                  gives(func(l *lua.LState) float64 { return 2 * math.Acos(max(-1, min(1, Quat(l, 1).W))) }),
		"IsIdentity":                gives(func(l *lua.LState) bool { return c.close(c.arg(l, 1), tuple{3: 1}, optional(l, 2, tolerance)) }),
		"Slerp":                     gives(func(l *lua.LState) geom.Quat { return Quat(l, 1).Slerp(Quat(l, 2), Number(l, 3)) }),
		"Lerp": c.makes(func(l *lua.LState) tuple {
			a, b, t := c.arg(l, 1), c.arg(l, 2), Number(l, 3)
			return a.scale(1-t).plus(t*math.Copysign(1, a.dot(b)), b)
		}),
		"Squad": gives(func(l *lua.LState) geom.Quat {
			t := Number(l, 5)
			return Quat(l, 1).Slerp(Quat(l, 2), t).Slerp(Quat(l, 3).Slerp(Quat(l, 4), t), 2*t*(1-t))
		}),
	}
	for name, axis := range axes {
		funcs["CreateRotation"+name] = gives(func(l *lua.LState) geom.Quat { return geom.AxisAngle(axis, Number(l, 1)) })
	}
	for unit, radians := range map[string]float64{"Radians": 1, "Degrees": geom.Radians(1)} {
		for name, order := range map[string][3]int{"XYZ": {0, 1, 2}, "YXZ": {1, 0, 2}, "ZYX": {2, 1, 0}} {
			funcs["CreateFromEuler"+unit+name] = gives(func(l *lua.LState) geom.Quat { return fromEuler(Vec3(l, 1).Scale(radians), order) })
			funcs["GetEuler"+unit+name] = gives(func(l *lua.LState) geom.Vec3 { return toEuler(Quat(l, 1), order).Scale(1 / radians) })
		}
		funcs["CreateFromEulerAngles"+unit], funcs["GetEuler"+unit] = funcs["CreateFromEuler"+unit+"XYZ"], funcs["GetEuler"+unit+"XYZ"]
	}
	lib.Class(Quaternion, c.funcs(funcs))
}

// fromEuler multiplies the rotations about each axis, in an order.
func fromEuler(angles geom.Vec3, order [3]int) geom.Quat {
	about := [...]geom.Quat{geom.AxisAngle(axes["X"], angles.X), geom.AxisAngle(axes["Y"], angles.Y), geom.AxisAngle(axes["Z"], angles.Z)}
	return about[order[0]].Mul(about[order[1]]).Mul(about[order[2]])
}

// toEuler renames the axes so that the order is XYZ. Swapping two mirrors space, which negates each angle.
func toEuler(q geom.Quat, order [3]int) geom.Vec3 {
	sign, parts := -1.0, [...]float64{q.X, q.Y, q.Z}
	if order == [3]int{0, 1, 2} {
		sign = 1
	}
	found := EulerRadians(geom.Quat{X: sign * parts[order[0]], Y: sign * parts[order[1]], Z: sign * parts[order[2]], W: q.W}).Scale(sign)
	parts[order[0]], parts[order[1]], parts[order[2]] = found.X, found.Y, found.Z
	return geom.V3(parts[0], parts[1], parts[2])
}

func shortestArc(from, to geom.Vec3) geom.Quat {
	axis := from.Cross(to)
	angle := math.Atan2(axis.Len(), from.Dot(to))
	if angle > math.Pi-1e-9 {
		axis = perpendicular(from)
	}
	return geom.AxisAngle(axis, angle)
}

// fromBasis returns the rotation that takes the axes to x, y and z. Each row below is
// that rotation times one of its own parts, so the longest is the most exact.
func fromBasis(x, y, z geom.Vec3) geom.Quat {
	var best tuple
	for _, row := range [...]tuple{
		{y.Z - z.Y, z.X - x.Z, x.Y - y.X, 1 + x.X + y.Y + z.Z},
		{1 + x.X - y.Y - z.Z, x.Y + y.X, z.X + x.Z, y.Z - z.Y},
		{x.Y + y.X, 1 - x.X + y.Y - z.Z, y.Z + z.Y, z.X - x.Z},
		{z.X + x.Z, y.Z + z.Y, 1 - x.X - y.Y + z.Z, x.Y - y.X},
	} {
		if row.length() > best.length() {
			best = row
		}
	}
	return geom.Quat{X: best[0], Y: best[1], Z: best[2], W: best[3]}.Normalize()
}
