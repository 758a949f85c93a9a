// Package transform places entities in space and in a hierarchy.
//
// An entity's local pose is relative to its parent, and its world pose is the
// parent's world pose times the local one. Move an entity through [Bus], hear
// of moves on [NotificationBus], and read a pose with [Position] or [World].
//
// A parent link lasts from Init until destruction, but moves the child only
// while both entities are active. Nothing here recurses, so a hierarchy can be
// of any depth.
package transform

import (
	"fmt"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/internal/tree"
)

// Service is what the transform provides, for other components to require.
const Service entity.Service = "TransformService"

// Type is the transform's component type.
var Type = entity.Define(Component{properties: properties{UniformScale: 1}}, entity.Descriptor{
	Name: "TransformComponent", UUID: "{22B10178-39B6-4C12-BB37-77DB45FDD3B6}", Category: "Core",
	Description: "The entity's position, rotation and scale, and its parent",
	Provides:    []entity.Service{Service}, Incompatible: []entity.Service{Service},
})

// A Component is an entity's transform. A move must reach the entity's children
// and listeners, so it has methods in place of fields that could be assigned.
type Component struct {
	properties
	// What moving a root touches is from the last property to the first of the state.
	active    bool
	node      *node          // nil until the entity has a parent or a child
	hierarchy *hierarchy     // from Init
	ctx       entity.Context // from Init
	state
}

// properties is what a prefab holds of a transform. The pose is where the entity
// starts. A method of Component hides each field.
type properties struct {
	Parent       entity.ID      `name:"Parent Entity" doc:"The entity that this one moves with"`
	Translate    geom.Vec3      `in:"Transform Data" doc:"Position, relative to the parent"`
	Rotate       geom.Vec3      `in:"Transform Data" doc:"Degrees about each axis, Z first, relative to the parent"`
	UniformScale float64        `in:"Transform Data" doc:"Scale, relative to the parent"`
	Mode         ActivationMode `name:"Parent Activation Transform Mode" doc:"Which pose is kept when the parent activates later"`
	IsStatic     bool           `doc:"Ignore requests to move"`
}

// state is what a snapshot holds of a transform. Only for that are its fields exported.
type state struct {
	World       geom.Transform `facet:"state" name:"WorldPose"`
	Local       geom.Transform `facet:"state" name:"LocalPose"` // zero for a root
	LinkOrder   uint64         `facet:"state"`                  // orders the children of one parent
	LeftOffBy   entity.ID      `facet:"state"`                  // the root of the DeactivateTree that found it inactive
	Started     bool           `facet:"state"`                  // it has been active
	HoldsWorld  bool           `facet:"state"`                  // keep the world pose when the link next takes effect
	Independent bool           `facet:"state"`                  // it does not follow its parent
}

// An ActivationMode says which pose a child keeps when its link takes effect
// again, or because the parent activates after it.
type ActivationMode uint8

// The modes.
const (
	KeepLocal ActivationMode = iota
	KeepWorld
)

// EnumNames returns O3DE's names for the modes.
func (ActivationMode) EnumNames() []string {
	return []string{"MaintainOriginalRelativeTransform", "MaintainCurrentWorldTransform"}
}

// At returns a transform for a root entity at a position:
//
//	world.Spawn("Turret", transform.At(geom.V3(4, 0, 0)), WeaponType.New())
func At(position geom.Vec3) entity.Component { return New(0, geom.At(position)) }

// New returns a transform with a parent, which may be zero, and a local pose.
func New(parent entity.ID, local geom.Transform) entity.Component {
	t := Component{properties: properties{Parent: parent}}
	t.Place(local)
	return Type.With(t)
}

// Init takes the starting pose and joins the hierarchy. It fails with
// [ErrCycle] if the parent is the entity or one of its descendants.
func (t *Component) Init(ctx entity.Context) error {
	h := hierarchies.Get(ctx.World())
	t.ctx, t.node, t.active, t.hierarchy = ctx, nil, false, h
	if !ctx.Restoring() {
		t.state = state{World: t.start()}
		if t.properties.Parent != 0 {
			t.state.Local = t.state.World
		}
	}
	if t.properties.Parent == 0 && h.nodes[ctx.ID()] == nil {
		return nil
	}
	h.join(t)
	if t.properties.Parent == 0 {
		return nil
	}
	if err := t.checkParent(t.properties.Parent); err != nil {
		return err
	}
	h.link(t.node, t.properties.Parent)
	return nil
}

func (t *Component) checkParent(parent entity.ID) error {
	if n := t.node; parent == n.id || tree.Contains(n, n.hierarchy.nodes[parent]) {
		return fmt.Errorf("%q cannot be the parent of %q: %w", t.ctx.World().Entity(parent).Name(), t.ctx.Entity().Name(), ErrCycle)
	}
	return nil
}

// Activate answers requests, and puts the links with an active parent and
// active children into effect.
func (t *Component) Activate(ctx entity.Context) error {
	if err := Bus.Connect(ctx, (*requests)(t)); err != nil {
		return err
	}
	t.active = true
	if t.node != nil {
		t.node.hierarchy.settle()
	}
	if ctx.Restoring() {
		return nil
	}
	started := t.Started
	t.Started, t.LeftOffBy = true, 0
	if t.activeParent() != nil {
		t.attach(started && t.properties.Mode == KeepWorld)
	}
	if t.properties.Parent == 0 || t.activeParent() != nil {
		t.notify()
	}
	for _, child := range t.activeChildren() {
		if child.active && child.activeParent() == t {
			child.attach(child.properties.Mode == KeepWorld)
			child.changed()
		}
	}
	t.announceParent(t.properties.Parent, t.properties.Parent)
	return nil
}

// Deactivate leaves the active children where they are in the world.
func (t *Component) Deactivate(ctx entity.Context) {
	t.active = false
	children := t.activeChildren()
	if ctx.Restoring() && t.saved() {
		children = nil // a rewind sets their poses, from the local one if they are transient
	}
	for _, child := range children {
		if !collapsed(t.state.World) { // or the child's own offset and scale would be lost
			child.state.Local, child.HoldsWorld = child.state.World, true
		}
	}
	for handler := range HierarchyBus.At(t.ctx.World(), t.properties.Parent) {
		handler.OnChildRemoved(t.ctx.ID())
	}
	for _, child := range children {
		if child.active {
			child.notify()
		}
	}
}

// attach puts the link with an active parent into effect.
func (t *Component) attach(keepWorld bool) {
	parent := t.activeParent()
	switch from := parent.state.World; {
	case t.HoldsWorld && collapsed(from): // the local pose is a copy of the world pose
		t.state.Local = unscaled(from).Inverse().Mul(t.state.World)
		t.state.World = from.Mul(t.state.Local)
	case t.HoldsWorld:
		t.state.Local = from.Inverse().Mul(t.state.World)
	case keepWorld:
		t.deriveLocal(parent)
	default:
		t.state.World = from.Mul(t.state.Local)
	}
	t.HoldsWorld = false
	if h := t.node.hierarchy; t.properties.IsStatic && !parent.properties.IsStatic && !h.warned {
		h.warned = true
		t.ctx.Logger().Warn("a static transform has a parent that can move, and will move with it; others are not reported")
	}
}

func (t *Component) saved() bool { return !t.ctx.Entity().Has(entity.TransientType) }

// activeParent returns nil unless the parent has an active transform.
func (t *Component) activeParent() *Component {
	if t.node == nil || t.node.Parent == nil || !t.node.Parent.active() {
		return nil
	}
	return t.node.Parent.transform
}

// activeChildren returns them oldest first.
func (t *Component) activeChildren() (children []*Component) {
	if t.node == nil {
		return nil
	}
	for n := t.node.First; n != nil; n = n.Next {
		if n.active() {
			children = append(children, n.transform)
		}
	}
	return children
}
