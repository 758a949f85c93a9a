package collision

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/facet-engine/facet/debugdraw"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/collision/internal/convex"
	"github.com/facet-engine/facet/gems/scale"
	"github.com/facet-engine/facet/gems/shape"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/transform"
)

const category = "Collision"

// Service is what a collider and a character provide.
const Service entity.Service = "ColliderService"

// A Collider gives an entity a form, which follows its transform. An entity may have
// several. This is a description: [Collider.New] makes the component, and [Edit]
// changes one.
type Collider struct {
	Shape
	Offset    geom.Vec3 `doc:"The centre, relative to the entity"`
	Rotate    geom.Vec3 `doc:"Degrees about each axis, Z first, relative to the entity"`
	FromShape bool      `doc:"Take the shape and offset from the entity's shape component, on activation"`

	Trigger     bool   `doc:"Block nothing, and tell of what enters and exits"`
	QueriesOnly bool   `doc:"Block nothing, and take no part in triggers"`
	SkipQueries bool   `doc:"Stay out of rays, sweeps and overlaps"`
	Layer       Layer  `max:"63"`
	Ignores     Mask   `doc:"The layers that it passes through: 1 for layer 0, 2 for layer 1, 4 for layer 2, added up"`
	Group       string `doc:"The name or id of an O3DE collision group; layers outside it are ignored too"`
}

var (
	colliderType = entity.Define(collider{Collider: Collider{Shape: Shape{KindBox, geom.V3(1, 1, 1), 0.5, 1}}}, entity.Descriptor{
		Name: "Collider", UUID: "{5A0C8E37-91B4-4D62-8F7A-E2B619C4D053}",
		Category: category, Description: "A solid that blocks, or a trigger that tells of what enters it",
		Provides: []entity.Service{Service}, Requires: []entity.Service{transform.Service},
		Dependent: []entity.Service{scale.Service},
	})

	// ColliderType is the type of the component that [Collider.New] makes.
	ColliderType entity.Type = colliderType
)

// New returns the component.
func (c Collider) New() entity.Component { return colliderType.With(collider{Collider: c}) }

// Solid returns a collider on layer 0 that blocks characters and rays.
func Solid(s Shape) entity.Component { return Collider{Shape: s}.New() }

// Trigger returns a collider on layer 0 that tells of the solids that enter and exit it.
func Trigger(s Shape) entity.Component { return Collider{Shape: s, Trigger: true}.New() }

// Of returns an entity's character's collider, or else its first.
func Of(e entity.Entity) (c Collider, ok bool) {
	if first := firstCollider(e); first != nil {
		return first.Collider, true
	}
	return c, false
}

func firstCollider(e entity.Entity) *collider {
	if c := characterType.Get(e); c != nil {
		return &c.collider
	}
	return colliderType.Get(e)
}

// Edit calls change with each of an entity's colliders, a character's first, and puts
// the results into effect at once. It stops at one that is invalid, which stays as it was.
func Edit(e entity.Entity, change func(*Collider)) error {
	if c := characterType.Get(e); c != nil {
		if err := c.edit(e, change); err != nil {
			return err
		}
	}
	for c := range colliderType.All(e) {
		if err := c.edit(e, change); err != nil {
			return err
		}
	}
	return nil
}

// A collider is the component. It is not exported, because a field that was
// assigned would not reach the scene.
type collider struct {
	Collider `net:"all,rare"`
	body     int32 // in the scene; zero while inactive
}

// OnReplicated takes up what a server has changed with [Edit].
func (c *collider) OnReplicated(e entity.Entity) {
	if c.body != 0 {
		scenes.Get(e.World()).reload(c.body)
	}
}

func (c *collider) Activate(ctx entity.Context) error {
	s := scenes.Get(ctx.World())
	if s.moves == nil && !ctx.Restoring() {
		return errors.New("this world does not run the Collision Gem's system; enable the Gem, or in a test load collision.Gem")
	}
	if c.FromShape && !ctx.Restoring() && !c.copyShape(ctx.Entity()) {
		return errNoShape
	}
	if err := s.check(&c.Collider); err != nil {
		return err
	}
	if err := debugdraw.Bus.Connect(ctx, c); err != nil {
		return err
	}
	if ctx.Entity().Has(scale.Type) {
		if err := scale.NotificationBus.Connect(ctx, func(geom.Vec3) { s.reload(c.body) }); err != nil {
			return err
		}
	}
	c.body = s.add(ctx, c)
	return nil
}

func (c *collider) Deactivate(ctx entity.Context) {
	s := scenes.Get(ctx.World())
	s.remove(c.body)
	if c.body = 0; ctx.Entity().State() == entity.Deactivating { // rather than gaining or losing a component
		s.left[ctx.ID()] = true
	}
}

func (c *collider) edit(e entity.Entity, change func(*Collider)) error {
	s, changed := scenes.Get(e.World()), c.Collider
	if change(&changed); changed.FromShape && !c.FromShape && !changed.copyShape(e) {
		return fmt.Errorf("entity %q: %w", e.Name(), errNoShape)
	}
	if err := s.check(&changed); err != nil {
		return fmt.Errorf("entity %q: %w", e.Name(), err)
	}
	if c.Collider = changed; c.body != 0 {
		s.reload(c.body)
	}
	return nil
}

// check holds values from Go to the bounds that files are held to. Only a suspect
// one pays for reflection, which words the error.
func (s *scene) check(c *Collider) error {
	if sum := c.Size.Add(c.Offset).Add(c.Rotate).Len() + c.Radius + c.Height; !(sum < farthest) ||
		c.Radius < 0 || c.Height < 0 || c.Layer > 63 || c.Kind > KindCylinder {
		if err := colliderType.Struct().Check(reflect.ValueOf(collider{Collider: *c})); err != nil {
			return err
		}
	}
	_, err := s.outsideGroup(c.Group)
	return err
}

var errNoShape = errors.New("FromShape is set, but the entity has no box, sphere, capsule or cylinder shape; add one")

// copyShape reports whether the entity has a shape to copy.
func (c *Collider) copyShape(e entity.Entity) bool {
	if s := shape.BoxType.Get(e); s != nil {
		c.Shape, c.Offset = Shape{Kind: KindBox, Size: s.Dimensions}, s.Offset
	} else if s := shape.SphereType.Get(e); s != nil {
		c.Shape, c.Offset = Sphere(s.Radius), s.Offset
	} else if s := shape.CapsuleType.Get(e); s != nil {
		c.Shape, c.Offset = Capsule(s.Radius, s.Height), s.Offset
	} else if s := shape.CylinderType.Get(e); s != nil {
		c.Shape, c.Offset = Cylinder(s.Radius, s.Height), geom.Vec3{}
	} else {
		return false
	}
	return true
}

// A form is a collider's shape and its place on the entity, after non-uniform scale.
type form struct {
	shape    Shape
	centred  bool // it has no offset and no rotation
	offset   geom.Vec3
	rotation geom.Quat
}

func (c *Collider) form(e entity.Entity) form {
	stretch := scale.Of(e)
	f := form{centred: c.Offset == geom.Vec3{} && c.Rotate == geom.Vec3{}, offset: c.Offset.Mul(stretch), rotation: geom.Quat{W: 1}}
	if c.Rotate != (geom.Vec3{}) {
		f.rotation = geom.FromEulerDegrees(c.Rotate)
		along := func(axis geom.Vec3) float64 { return f.rotation.Rotate(axis).Mul(stretch).Len() }
		stretch = geom.V3(along(geom.Vec3{X: 1}), along(geom.Vec3{Y: 1}), along(geom.Vec3{Z: 1}))
	}
	f.shape = c.stretched(stretch)
	return f
}

// at returns the form on an entity that has a pose.
func (f *form) at(pose geom.Transform) convex.Solid {
	if !f.centred {
		pose.Translation, pose.Rotation = pose.Point(f.offset), pose.Rotation.Mul(f.rotation)
	}
	return f.shape.at(&pose)
}
