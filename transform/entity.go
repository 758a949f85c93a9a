package transform

import (
	"slices"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/internal/tree"
)

// World returns an entity's pose in the world, active or not. It is the
// identity if the entity has no transform or does not exist.
func World(e entity.Entity) geom.Transform {
	if t := Type.Get(e); t != nil {
		return t.World()
	}
	return geom.Identity()
}

// Position returns the translation of [World].
func Position(e entity.Entity) geom.Vec3 { return World(e).Translation }

// Parent returns an entity's parent. It is not alive if there is none.
func Parent(e entity.Entity) entity.Entity {
	if t := Type.Get(e); t != nil && t.properties.Parent != 0 {
		return e.World().Entity(t.properties.Parent)
	}
	return entity.Entity{}
}

// Children returns an entity's active children, latest linked first. A transient
// one counts as linked before all that were there.
func Children(e entity.Entity) []entity.Entity { return appendChildren(nil, e) }

// Descendants returns an entity's [Children], then theirs, and so on.
func Descendants(e entity.Entity) []entity.Entity {
	found := Children(e)
	for i := 0; i < len(found); i++ {
		found = appendChildren(found, found[i])
	}
	return found
}

func appendChildren(found []entity.Entity, e entity.Entity) []entity.Entity {
	if n := nodeOf(e); n != nil {
		for child := n.Last; child != nil; child = child.Previous {
			if child.active() {
				found = append(found, e.World().Entity(child.id))
			}
		}
	}
	return found
}

// Tree returns an entity and all its initialised descendants, active or not.
// They come depth first: each before its children, oldest link first.
func Tree(e entity.Entity) []entity.Entity {
	if !e.Alive() {
		return nil
	}
	root := nodeOf(e)
	if root == nil {
		return []entity.Entity{e}
	}
	var found []entity.Entity
	for n := range tree.All(root) {
		found = append(found, e.World().Entity(n.id))
	}
	return found
}

// ActivateTree activates the entities of [Tree], parents first. If one fails,
// those that it had activated are deactivated again.
//
// It puts a tree back as it was, so it passes over the descendants that
// [DeactivateTree] found inactive. Where e has been active before and is not
// now, it also passes over those that have never been.
func ActivateTree(e entity.Entity) error {
	if !e.Alive() {
		return e.Activate()
	}
	var top state
	if t := Type.Get(e); t != nil {
		top = t.state
	}
	returning := top.Started && e.State() != entity.Active
	staysOff := func(member entity.Entity) bool {
		t := Type.Get(member)
		return member != e && t != nil && (t.LeftOffBy != 0 && t.LeftOffBy != top.LeftOffBy || returning && !t.Started)
	}
	var activated []entity.Entity
	for _, member := range Tree(e) {
		if !member.Alive() || member.State() == entity.Active || staysOff(member) {
			continue
		}
		if err := member.Activate(); err != nil {
			deactivate(activated)
			return err
		}
		activated = append(activated, member)
	}
	return nil
}

// DeactivateTree deactivates the entities of [Tree], parents last. They keep
// their local poses, and [ActivateTree] undoes it.
func DeactivateTree(e entity.Entity) {
	tree := Tree(e)
	if e.State() == entity.Active {
		for _, member := range tree[1:] {
			if t := Type.Get(member); member.State() != entity.Active && t.LeftOffBy == 0 {
				t.LeftOffBy = e.ID()
			}
		}
	}
	deactivate(tree)
}

// DestroyTree destroys the entities of [Tree], parents last.
func DestroyTree(e entity.Entity) {
	for _, member := range slices.Backward(Tree(e)) {
		member.Destroy()
	}
}

func deactivate(entities []entity.Entity) {
	for _, e := range slices.Backward(entities) {
		e.Deactivate()
	}
}

func nodeOf(e entity.Entity) *node {
	if !e.Alive() {
		return nil
	}
	h := hierarchies.Get(e.World())
	h.settle()
	return h.nodes[e.ID()]
}
