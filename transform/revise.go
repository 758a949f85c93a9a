package transform

import (
	"math"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/geom"
)

// A Revision is a saved transform that is about to be restored.
type Revision struct {
	ID     entity.ID
	Active bool
	Saved  *Component
	// Old is what it was made from, and New what it would be made from now. They
	// are nil if that has not been edited.
	Old, New *Component
}

// Revise applies edits to all the saved transforms of a world, for package snapshot.
// The parent, translation, rotation and scale each follow if the game has not changed
// them, and descendants move along. It tells of each field that was edited.
//
// A pose means something only under its parent. So a new parent is taken together
// with the whole new pose, or not at all.
func Revise(all []Revision, edited func(field string, applied bool)) {
	byID := make(map[entity.ID]*Revision, len(all))
	parents := map[entity.ID]entity.ID{} // that are to change
	var lastLink uint64
	for i := range all {
		byID[all[i].ID], lastLink = &all[i], max(lastLink, all[i].Saved.LinkOrder)
	}
	for _, r := range all {
		if r.relinked() && r.Saved.Parent() == r.Old.Parent() && samePose(r.Saved.savedLocal(), r.Old.start()) && byID[r.New.Parent()] != nil {
			parents[r.ID] = r.New.Parent()
		}
	}
	if makesCycle(byID, parents) { // with links that the game has made
		clear(parents)
	}
	moved := map[entity.ID]bool{}
	for _, r := range all {
		parent, relinks := parents[r.ID]
		if relinks {
			lastLink++
			r.Saved.state.Local, r.Saved.HoldsWorld = r.Saved.savedLocal(), false
			r.Saved.properties.Parent, r.Saved.LinkOrder = parent, lastLink
		}
		if r.relinked() {
			edited("Parent Entity", relinks)
		}
		if r.Old != nil {
			follow(&r.Saved.properties.Mode, r.Old.Mode(), r.New.Mode(), func(applied bool) { edited("Parent Activation Transform Mode", applied) })
			follow(&r.Saved.properties.IsStatic, r.Old.IsStatic(), r.New.IsStatic(), func(applied bool) { edited("IsStatic", applied) })
			moved[r.ID] = (relinks || !r.relinked()) && r.followPose(edited) || relinks
		}
	}
	moveDescendants(all, byID, moved)
}

func (r *Revision) relinked() bool { return r.Old != nil && r.Old.Parent() != r.New.Parent() }

func makesCycle(byID map[entity.ID]*Revision, parents map[entity.ID]entity.ID) bool {
	walk := map[entity.ID]entity.ID{} // from where each was first reached
	for start := range parents {
		id := start
		for byID[id] != nil && walk[id] == 0 {
			parent, changes := parents[id]
			if !changes {
				parent = byID[id].Saved.Parent()
			}
			walk[id], id = start, parent
		}
		if walk[id] == start {
			return true
		}
	}
	return false
}

func follow[T comparable](saved *T, old, now T, edited func(applied bool)) {
	if old == now || *saved == now {
		return
	}
	applied := *saved == old
	if edited(applied); applied {
		*saved = now
	}
}

// followPose reports whether the local pose has changed.
func (r *Revision) followPose(edited func(field string, applied bool)) (moved bool) {
	t, old, now := r.Saved, r.Old.start(), r.New.start()
	local := t.savedLocal()
	part := func(field string, differs, untouched bool) bool {
		if differs {
			edited(field, untouched)
		}
		moved = moved || differs && untouched
		return differs && untouched
	}
	if part("Translate", old.Translation != now.Translation, nearVec3(local.Translation, old.Translation)) {
		local.Translation, t.properties.Translate = now.Translation, r.New.properties.Translate
	}
	if part("Rotate", old.Rotation != now.Rotation, nearQuat(local.Rotation, old.Rotation)) {
		local.Rotation, t.properties.Rotate = now.Rotation, r.New.properties.Rotate
	}
	if part("UniformScale", old.Scale != now.Scale, near(local.Scale, old.Scale)) {
		local.Scale, t.properties.UniformScale = now.Scale, r.New.properties.UniformScale
	}
	if moved && t.Parent() != 0 {
		t.state.Local = local
	} else if moved {
		t.state.World = local
	}
	return moved
}

// savedLocal is [Component.Local] for a transform that is in no world.
func (t *Component) savedLocal() geom.Transform {
	switch {
	case t.state == state{}: // it has not been initialised
		return t.start()
	case t.Parent() != 0:
		return t.state.Local
	default:
		return t.state.World
	}
}

// moveDescendants works out the world poses of what has moved, parents first.
func moveDescendants(all []Revision, byID map[entity.ID]*Revision, moved map[entity.ID]bool) {
	children := map[entity.ID][]*Revision{}
	var pending []*Revision
	for i := range all {
		if r := &all[i]; byID[r.Saved.Parent()] == nil {
			pending = append(pending, r)
		} else {
			children[r.Saved.Parent()] = append(children[r.Saved.Parent()], r)
		}
	}
	for len(pending) > 0 {
		r := pending[0]
		pending = append(pending[1:], children[r.ID]...)
		t, parent := r.Saved, byID[r.Saved.Parent()]
		linked := parent != nil && parent.Active && !t.HoldsWorld
		switch {
		case t.Parent() == 0:
		case moved[r.ID] && linked:
			t.state.World = parent.Saved.state.World.Mul(t.state.Local)
		case moved[r.ID]:
			t.state.World = t.state.Local
		case !linked || !r.Active || !moved[parent.ID]:
		case t.Independent:
			t.deriveLocal(parent.Saved)
		default:
			t.state.World, moved[r.ID] = parent.Saved.state.World.Mul(t.state.Local), true
		}
	}
}

// A move in world space rounds the parts of the local pose that it leaves alone.
func near(a, b float64) bool { return math.Abs(a-b) <= 1e-9*max(1, math.Abs(a)) }

func nearVec3(a, b geom.Vec3) bool { return near(a.X, b.X) && near(a.Y, b.Y) && near(a.Z, b.Z) }

func nearQuat(a, b geom.Quat) bool {
	return nearVec3(geom.V3(a.X, a.Y, a.Z), geom.V3(b.X, b.Y, b.Z)) && near(a.W, b.W)
}

func samePose(a, b geom.Transform) bool {
	return nearVec3(a.Translation, b.Translation) && nearQuat(a.Rotation, b.Rotation) && near(a.Scale, b.Scale)
}
