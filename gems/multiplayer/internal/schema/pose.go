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

// quantise rounds to a whole number of steps, within 2^51. What is not a number becomes 0.
func quantise(v, scale float64) int64 {
	// A float64 of this size has no fraction, so adding it leaves the integer in the low bits.
	const most, magic = 1 << 51, 3 << 51
	if v = float64(v * scale); !(math.Abs(v) < most) {
		return clamp(v, most)
	}
	return int64(math.Float64bits(v+magic) - math.Float64bits(magic))
}

func clamp(v float64, most int64) int64 {
	if v > 0 {
		return most
	} else if v < 0 {
		return -most
	}
	return 0
}

// A Grid is the number of steps in a unit of position.
type Grid float64

// A Pose is the first slots of a [State].
type Pose [poseSlots]int64

// Pose returns those of a state.
func (s State) Pose() *Pose { return (*Pose)(s.Slots) }

// Round returns the slots of a pose, with no teleports.
func (g Grid) Round(pose geom.Transform) (p Pose) {
	p.SetPosition(pose.Translation, g)
	p.SetRotationAndScale(pose.Rotation, pose.Scale)
	return p
}

// SetPosition returns the most steps by which it has changed any axis.
func (p *Pose) SetPosition(v geom.Vec3, g Grid) (steps int64) {
	x, y, z := quantise(v.X, float64(g)), quantise(v.Y, float64(g)), quantise(v.Z, float64(g))
	steps = max(x-p[0], p[0]-x, y-p[1], p[1]-y, z-p[2], p[2]-z)
	p[0], p[1], p[2] = x, y, z
	return steps
}

// SetRotationAndScale reports whether it has changed either.
func (p *Pose) SetRotationAndScale(q geom.Quat, scale float64) (changed bool) {
	k := math.Copysign(rotationSteps, q.W) / (1 + math.Abs(q.W))
	x, y, z, size := quantise(q.X, k), quantise(q.Y, k), quantise(q.Z, k), quantise(scale-1, scaleSteps)
	changed = x != p[3] || y != p[4] || z != p[5] || size != p[scaleSlot]
	p[3], p[4], p[5], p[scaleSlot] = x, y, z, size
	return changed
}

// Jump counts a teleport.
func (p *Pose) Jump() { p[jumpSlot]++ }

// Jumps returns the number of teleports.
func (p *Pose) Jumps() int64 { return p[jumpSlot] }

// KeepJumps goes on with another pose's count, and if jump is set adds one.
func (p *Pose) KeepJumps(from *Pose, jump bool) {
	if p[jumpSlot] = from[jumpSlot]; jump {
		p.Jump()
	}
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
	held := g.Round(now)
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

func apart(a, b, steps int64) bool { return uint64(a-b+steps) > uint64(2*steps) }
