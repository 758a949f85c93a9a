package transform

import (
	"math"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/geom"
)

// Local returns the pose relative to the parent. Before Init it is the one that
// the properties give.
func (t *Component) Local() geom.Transform {
	if t.node != nil && t.node.Parent != nil {
		return t.state.Local
	}
	return t.World()
}

// World returns the pose in the world. Until the entity and its parent have
// been active together, it equals the local pose.
func (t *Component) World() geom.Transform {
	if t.ctx.World() == nil {
		return t.start()
	}
	return t.state.World
}

func (t *Component) start() geom.Transform {
	p := &t.properties
	return geom.Transform{Translation: p.Translate, Rotation: geom.FromEulerDegrees(p.Rotate), Scale: p.UniformScale}
}

// Parent returns the parent, which may be inactive or destroyed, or zero.
func (t *Component) Parent() entity.ID { return t.properties.Parent }

// Translate returns the translation of [Component.Local].
func (t *Component) Translate() geom.Vec3 { return t.Local().Translation }

// UniformScale returns the scale of [Component.Local].
func (t *Component) UniformScale() float64 { return t.Local().Scale }

// Rotate returns the rotation of [Component.Local], in degrees about each axis.
func (t *Component) Rotate() geom.Vec3 {
	if t.live() {
		return t.Local().Rotation.EulerDegrees()
	}
	return t.properties.Rotate
}

// IsStatic reports whether the transform ignores requests to move.
func (t *Component) IsStatic() bool { return t.properties.IsStatic }

// SetStatic makes the transform ignore requests to move, or heed them again.
func (t *Component) SetStatic(static bool) { t.properties.IsStatic = static }

// Mode returns which pose is kept when the parent activates later.
func (t *Component) Mode() ActivationMode { return t.properties.Mode }

// SetMode sets which pose is kept when the parent activates later.
func (t *Component) SetMode(mode ActivationMode) { t.properties.Mode = mode }

// Place sets the local pose, in any state of the entity. On an active one it is
// the request SetLocal.
func (t *Component) Place(local geom.Transform) {
	switch p := &t.properties; {
	case !t.live():
		p.Translate, p.Rotate, p.UniformScale = local.Translation, geom.Vec3{}, local.Scale
		if local.Rotation != (geom.Quat{W: 1}) {
			p.Rotate = local.Rotation.Normalize().EulerDegrees()
		}
	case t.active:
		(*requests)(t).SetLocal(local)
	default:
		t.state.World, t.HoldsWorld = local, false
		if p.Parent != 0 {
			t.state.Local = local
		}
		if parent := t.activeParent(); parent != nil {
			t.state.World = parent.state.World.Mul(local)
		}
	}
}

// PlaceAt is [Component.Place] for the translation alone.
func (t *Component) PlaceAt(position geom.Vec3) {
	if !t.live() {
		t.properties.Translate = position
		return
	}
	local := t.Local()
	local.Translation = position
	t.Place(local)
}

// PlaceUnder sets the parent and keeps the local pose, in any state of the
// entity. It can fail only after Init, as the request SetParentRelative does.
func (t *Component) PlaceUnder(parent entity.ID) error {
	if !t.live() {
		t.properties.Parent = parent
		return nil
	}
	return t.setParent(parent, t.active && !(*requests)(t).movable())
}

// live reports whether t is an entity's initialised transform, and not a copy of one.
func (t *Component) live() bool { return !t.ctx.Ended() && Type.Get(t.ctx.Entity()) == t }

// collapsed reports whether a pose shrinks all to a point, so that a child's
// world pose says nothing of its offset and scale.
func collapsed(pose geom.Transform) bool { return math.Abs(pose.Scale) < 1e-300 }

// unscaled gives a collapsed pose the scale of 1 that it will most likely return to.
func unscaled(pose geom.Transform) geom.Transform {
	if collapsed(pose) {
		pose.Scale = 1
	}
	return pose
}

// deriveLocal works out the local pose from a world pose that has changed. A
// part that the old local pose still gives is kept, since dividing by a tiny
// scale would spoil it.
func (t *Component) deriveLocal(parent *Component) {
	from, world, old := parent.state.World, t.state.World, t.state.Local
	before, inverse := from.Mul(old), unscaled(from).Inverse()
	local := inverse.Mul(world)
	if world.Scale == before.Scale {
		local.Scale = old.Scale
	}
	if world.Translation == before.Translation || collapsed(from) {
		local.Translation = old.Translation.Add(inverse.Vector(world.Translation.Sub(before.Translation)))
	}
	t.state.Local = local
	if collapsed(from) && !t.Independent {
		t.state.World = from.Mul(local)
	}
}
