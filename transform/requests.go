package transform

import (
	"errors"
	"fmt"

	"github.com/facet-engine/facet/ebus"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/geom"
)

// Requests is what can be asked of an active entity's transform. Each change,
// even to an equal value, updates and notifies the entity and then its
// descendants, depth first, before it returns. A static transform ignores
// changes of pose once its entity has activated.
type Requests interface {
	// Local returns the pose relative to the parent, and World that in the world.
	Local() geom.Transform
	World() geom.Transform
	SetLocal(geom.Transform)
	SetWorld(geom.Transform)

	// These read and change one part of the world pose.
	Position() geom.Vec3
	SetPosition(geom.Vec3)
	Move(by geom.Vec3)
	Rotation() geom.Quat
	SetRotation(geom.Quat)

	// ParentID returns the parent, which may be inactive or destroyed, or zero.
	ParentID() entity.ID
	// SetParent changes the parent, or with zero clears it, and keeps the world
	// pose. After [ErrCycle] or [entity.ErrDestroyed] nothing has changed.
	SetParent(entity.ID) error
	// SetParentRelative is SetParent, but keeps the local pose unless the
	// transform is static.
	SetParentRelative(entity.ID) error
	// SetFollowsParent, given false, makes the entity keep its world pose, in
	// silence, when its parent moves.
	SetFollowsParent(bool)
}

// Notifications hears of an entity's moves.
type Notifications interface {
	OnTransformChanged(local, world geom.Transform)
}

// HierarchyNotifications hears of an entity's parent and children. Activating
// counts as joining the same parent again, and deactivating as leaving it.
type HierarchyNotifications interface {
	OnParentChanged(from, to entity.ID)
	OnChildAdded(child entity.ID)
	OnChildRemoved(child entity.ID)
}

// The transform's buses. Restoring a snapshot sends no notifications.
var (
	Bus             = entity.NewBus[Requests]("Transform", ebus.SingleHandler)
	NotificationBus = entity.NewBus[Notifications]("TransformNotification")
	HierarchyBus    = entity.NewBus[HierarchyNotifications]("TransformHierarchy")
)

// ErrCycle reports a parent that is the entity itself or one of its descendants.
var ErrCycle = errors.New("an entity would be its own ancestor; choose a parent outside its subtree")

// requests is a Component as a handler of [Bus].
type requests Component

func (r *requests) Local() geom.Transform { return (*Component)(r).Local() }
func (r *requests) World() geom.Transform { return r.state.World }
func (r *requests) Position() geom.Vec3   { return r.state.World.Translation }
func (r *requests) Rotation() geom.Quat   { return r.state.World.Rotation }
func (r *requests) ParentID() entity.ID   { return r.Parent }

func (r *requests) SetFollowsParent(follows bool) { r.Independent = !follows }

// movable is true of a static transform while its entity is still activating,
// so that the components after it can place it.
func (r *requests) movable() bool {
	return r.active && (!r.IsStatic || r.activating())
}

func (r *requests) activating() bool { return r.ctx.Entity().State() == entity.Activating }

func (r *requests) SetLocal(local geom.Transform) {
	t := (*Component)(r)
	if parent := t.activeParent(); parent == nil {
		r.SetWorld(local)
	} else if r.movable() {
		t.state.Local, t.state.World = local, parent.state.World.Mul(local)
		t.changed()
	}
}

func (r *requests) SetWorld(world geom.Transform) {
	if r.movable() {
		r.state.World = world
		(*Component)(r).worldChanged()
	}
}

func (r *requests) SetPosition(position geom.Vec3) {
	if r.movable() {
		r.state.World.Translation = position
		(*Component)(r).worldChanged()
	}
}

func (r *requests) Move(by geom.Vec3) {
	if r.movable() {
		r.state.World.Translation = r.state.World.Translation.Add(by)
		(*Component)(r).worldChanged()
	}
}

func (r *requests) SetRotation(rotation geom.Quat) {
	if r.movable() {
		r.state.World.Rotation = rotation
		(*Component)(r).worldChanged()
	}
}

func (r *requests) SetParent(parent entity.ID) error {
	return (*Component)(r).setParent(parent, true)
}

func (r *requests) SetParentRelative(parent entity.ID) error {
	return (*Component)(r).setParent(parent, !r.movable())
}

func (t *Component) setParent(parent entity.ID, keepWorld bool) error {
	w := t.ctx.World()
	if t.ctx.Ended() {
		return fmt.Errorf("entity %v: %w", t.ctx.ID(), entity.ErrDestroyed)
	}
	if parent != 0 && !w.Entity(parent).Alive() {
		return fmt.Errorf("%v cannot be the parent of %q: %w", parent, t.ctx.Entity().Name(), entity.ErrDestroyed)
	}
	h := hierarchies.Get(w)
	h.join(t)
	if err := t.checkParent(parent); err != nil {
		return err
	}
	from := t.properties.Parent
	if old := t.activeParent(); !keepWorld {
		t.state.World = t.Local()
	} else if old != nil && collapsed(old.state.World) && !t.Independent {
		t.state.World = unscaled(old.state.World).Mul(t.state.Local)
	}
	h.relinks++
	h.unlink(t.node)
	t.properties.Parent, t.state.Local, t.LinkOrder, t.HoldsWorld = parent, geom.Transform{}, 0, false
	if parent != 0 {
		t.state.Local, t.HoldsWorld = t.state.World, keepWorld
		h.link(t.node, parent)
	}
	if t.activeParent() != nil {
		t.attach(keepWorld)
	}
	if parent == 0 || t.activeParent() != nil || !keepWorld {
		t.changed()
	}
	t.announceParent(from, parent)
	return nil
}

func (t *Component) announceParent(from, to entity.ID) {
	w, id := t.ctx.World(), t.ctx.ID()
	for handler := range HierarchyBus.At(w, id) {
		handler.OnParentChanged(from, to)
	}
	if from != to {
		for handler := range HierarchyBus.At(w, from) {
			handler.OnChildRemoved(id)
		}
	}
	for handler := range HierarchyBus.At(w, to) {
		handler.OnChildAdded(id)
	}
}

// worldChanged brings the local pose into line with the world pose, and tells of it.
func (t *Component) worldChanged() {
	if t.node == nil {
		t.notify()
		return
	}
	if parent := t.activeParent(); parent != nil {
		t.deriveLocal(parent)
	} else if t.node.Parent != nil {
		t.state.Local = t.state.World
	}
	t.changed()
}

// changed tells of a new pose, and moves the descendants.
func (t *Component) changed() {
	t.notify()
	if n := t.node; n != nil && n.First != nil {
		n.hierarchy.propagate(n)
	}
}

func (t *Component) notify() {
	for _, m := range t.hierarchy.trackers {
		m.add(t.ctx.ID())
	}
	for handler := range NotificationBus.At(t.ctx.World(), t.ctx.ID()) {
		handler.OnTransformChanged(t.Local(), t.state.World)
	}
}
