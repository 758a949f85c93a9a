package editor

import (
	"slices"

	"github.com/facet-engine/facet/debugdraw"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/collision"
	"github.com/facet-engine/facet/gems/shape"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/prefab"
)

// meshAsset is the ShapeType of a collider that has none in its file.
const meshAsset = 7

type (
	sphere struct {
		Radius float64 `min:"0"`
	}
	upright struct {
		Height float64 `min:"0"`
		Radius float64 `min:"0"`
	}
)

// shapes holds the measures of every kind, of which ShapeType chooses one. That is a
// number and no enum, because O3DE reads no names for it.
type shapes struct {
	ShapeType uint8     `doc:"0 for a sphere, 1 a box, 2 a capsule, 3 a cylinder; 7, a mesh asset, is not used"`
	BoxSize   geom.Vec3 `name:"Configuration" in:"Box"`
	Sphere    sphere
	Capsule   upright
	Cylinder  upright
}

func (s shapes) of(shapeType uint8) shapes {
	s.ShapeType = shapeType
	return s
}

func (s *shapes) shape() (_ collision.Shape, ok bool) {
	switch collision.Kind(s.ShapeType) {
	case collision.KindSphere:
		return collision.Sphere(s.Sphere.Radius), true
	case collision.KindBox:
		return collision.Box(s.BoxSize.X, s.BoxSize.Y, s.BoxSize.Z), true
	case collision.KindCapsule:
		return collision.Capsule(s.Capsule.Radius, s.Capsule.Height), true
	case collision.KindCylinder:
		return collision.Cylinder(s.Cylinder.Radius, s.Cylinder.Height), true
	default:
		return collision.Shape{}, false
	}
}

func warnOfMesh(b *prefab.Builder) {
	b.Warn("its collider is a mesh, which Facet cannot use, so it is left out", "set ShapeType to 0 for a sphere, 1 a box, 2 a capsule or 3 a cylinder")
}

type filter struct {
	Layer collision.Layer `name:"Index" in:"CollisionLayer" max:"63"`
	Group string          `name:"GroupId" in:"CollisionGroupId" doc:"The id of the group of layers that it meets"`
}

type configuration struct {
	filter
	Trigger        bool
	Simulated      bool `doc:"Block characters, and set off triggers"`
	InSceneQueries bool `doc:"Be found by rays, sweeps and overlaps"`
	Position       geom.Vec3
	Rotation       geom.Quat
}

func (c *configuration) collider() collision.Collider {
	return collision.Collider{
		Offset: c.Position, Rotate: c.Rotation.Normalize().EulerDegrees(), Layer: c.Layer, Group: c.Group,
		Trigger: c.Trigger, QueriesOnly: !c.Simulated && !c.Trigger, SkipQueries: !c.InSceneQueries,
	}
}

type primitiveCollider struct {
	ColliderConfiguration configuration
	ShapeConfiguration    shapes
}

func (p *primitiveCollider) collider() (c collision.Collider, ok bool) {
	c = p.ColliderConfiguration.collider()
	c.Shape, ok = p.ShapeConfiguration.shape()
	return c, ok
}

func (p *primitiveCollider) Activate(ctx entity.Context) error { return debugdraw.Bus.Connect(ctx, p) }

func (p *primitiveCollider) Draw(canvas *debugdraw.Canvas) {
	if c, ok := p.collider(); ok {
		c.Draw(canvas)
	}
}

func (p *primitiveCollider) Export(b *prefab.Builder) error {
	if c, ok := p.collider(); ok {
		b.Add(c.New())
	} else {
		warnOfMesh(b)
	}
	return nil
}

type shapeCollider struct{ ColliderConfiguration configuration }

// Activate has nothing to draw, as the shape draws itself.
func (*shapeCollider) Activate(entity.Context) error { return nil }

func (s *shapeCollider) Export(b *prefab.Builder) error {
	isShape := func(c entity.Component) bool { return slices.Contains(c.Type.Descriptor().Provides, shape.Service) }
	if !slices.ContainsFunc(b.Components(), isShape) {
		b.Warn("its shape collider has no shape that Facet can use, so it is left out", "give the entity a box, sphere, capsule or cylinder shape")
		return nil
	}
	c := s.ColliderConfiguration.collider()
	c.FromShape = true
	b.Add(c.New())
	return nil
}

type movement struct {
	filter
	StepHeight        float64 `min:"0"`
	MaximumSlopeAngle float64 `min:"0" max:"89"`
}

type characterController struct {
	Configuration movement
	ShapeConfig   shapes
}

// collider stands on the entity's position, as O3DE's does.
func (c *characterController) collider() (collision.Collider, bool) {
	s, ok := c.ShapeConfig.shape()
	height := max(s.Size.Z, s.Height)
	if s.Kind != collision.KindCylinder {
		height = max(height, 2*s.Radius)
	}
	return collision.Collider{Shape: s, Offset: geom.V3(0, 0, height/2), Layer: c.Configuration.Layer, Group: c.Configuration.Group}, ok
}

func (c *characterController) Activate(ctx entity.Context) error {
	return debugdraw.Bus.Connect(ctx, c)
}

func (c *characterController) Draw(canvas *debugdraw.Canvas) {
	if collider, ok := c.collider(); ok {
		collider.Draw(canvas)
	}
}

func (c *characterController) Export(b *prefab.Builder) error {
	collider, ok := c.collider()
	if !ok {
		warnOfMesh(b)
		return nil
	}
	walking := collision.Walking{StepHeight: c.Configuration.StepHeight, MaxSlope: c.Configuration.MaximumSlopeAngle}
	b.Add(collision.Character{Collider: collider, Walking: walking}.New())
	return nil
}
