package schema

import (
	"math"

	"github.com/facet-engine/facet/geom"
)

// The first slots of every [State]. A rotation is its modified Rodrigues parameters:
// three numbers, as precise at every angle, that take no trigonometry.
const (
	positionSlot = 0
	rotationSlot = 3
	scaleSlot    = 6
	jumpSlot     = 7 // counts teleports, which are not smoothed
	poseSlots    = 8

	rotationSteps = 4096 // about 0.05 degrees
	scaleSteps    = 1024
)

// quantise rounds to a whole number of steps. What is not a number becomes 0.
func quantise(v, scale float64) int64 {
	const most = 1 << 53
	if v *= scale; v > -most && v < most {
		return int64(math.RoundToEven(v))
	} else if math.IsNaN(v) {
		return 0
	}
	return int64(math.Copysign(most, v))
}

// A Grid is the number of steps in a unit of position.
type Grid float64

func (g Grid) sample(slots []int64, pose geom.Transform) {
	s, p, q := (*[poseSlots]int64)(slots), pose.Translation, pose.Rotation
	s[0], s[1], s[2] = quantise(p.X, float64(g)), quantise(p.Y, float64(g)), quantise(p.Z, float64(g))
	if s[3], s[4], s[5], s[scaleSlot] = 0, 0, 0, 0; q.W != 1 {
		k := math.Copysign(rotationSteps, q.W) / (1 + math.Abs(q.W))
		s[3], s[4], s[5] = quantise(q.X, k), quantise(q.Y, k), quantise(q.Z, k)
	}
	if pose.Scale != 1 {
		s[scaleSlot] = quantise(pose.Scale-1, scaleSteps)
	}
}

// IsAt reports whether a pose rounds to that of a state.
func (g Grid) IsAt(s State, pose geom.Transform) bool {
	var slots [poseSlots]int64
	g.sample(slots[:], pose)
	return [jumpSlot]int64(slots[:]) == [jumpSlot]int64(s.Slots)
}

func vector(slots []int64, scale float64) geom.Vec3 {
	return geom.V3(float64(slots[0])/scale, float64(slots[1])/scale, float64(slots[2])/scale)
}

// Position returns the local position in a state.
func (g Grid) Position(s State) geom.Vec3 { return vector(s.Slots[positionSlot:], float64(g)) }

func rotation(slots []int64) geom.Quat {
	p := vector(slots[rotationSlot:], rotationSteps)
	k := 2 / (1 + p.Dot(p))
	return geom.Quat{X: p.X * k, Y: p.Y * k, Z: p.Z * k, W: k - 1}
}

// pose returns the pose of a blend. A part of now that rounds to the same is kept,
// so what has not moved stays exactly where its prefab put it.
func (g Grid) pose(b Blend, now geom.Transform) geom.Transform {
	var held [poseSlots]int64
	g.sample(held[:], now)
	from, to := b.From.Slots, b.To.Slots
	differs := func(start, end int) bool {
		for i := start; i < end; i++ {
			if from[i] != held[i] || to[i] != held[i] {
				return true
			}
		}
		return false
	}
	if differs(positionSlot, rotationSlot) {
		now.Translation = g.Position(b.From).Lerp(g.Position(b.To), b.Fraction)
	}
	if differs(rotationSlot, scaleSlot) {
		if now.Rotation = rotation(from); b.Fraction > 0 {
			now.Rotation = now.Rotation.Slerp(rotation(to), b.Fraction)
		}
	}
	if differs(scaleSlot, jumpSlot) {
		now.Scale = 1 + lerp(float64(from[scaleSlot]), float64(to[scaleSlot]), b.Fraction)/scaleSteps
	}
	return now
}

func lerp(from, to, fraction float64) float64 { return from + (to-from)*fraction }

// Jumps returns the number of teleports in a state.
func (s State) Jumps() int64 { return s.Slots[jumpSlot] }

// SetJumps sets it.
func (s State) SetJumps(n int64) { s.Slots[jumpSlot] = n }

// Farther reports whether two states are more than a number of steps apart on any axis.
func (s State) Farther(t State, steps int64) bool {
	a, b := (*[3]int64)(s.Slots), (*[3]int64)(t.Slots)
	return apart(a[0], b[0], steps) || apart(a[1], b[1], steps) || apart(a[2], b[2], steps)
}

func apart(a, b, steps int64) bool { return uint64(a-b+steps) > uint64(2*steps) }
