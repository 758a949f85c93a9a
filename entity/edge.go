package entity

import (
	"fmt"
	"slices"
)

// An edge is a change from one composition to another. A composition caches
// those that add or remove one type, so the second entity to take one sorts nothing.
type edge struct {
	info *typeInfo // that a cached edge adds or removes
	to   *composition
	// plain says that the change only shows or hides the type's first column.
	plain bool
	// silent says that no component with a lifecycle comes, goes or is restarted.
	silent    bool
	restarted []uint32 // the serials of the parts that stay, and whose services depend on the change
	err       error    // why no entity can take it
}

func findEdge(edges []edge, t *typeInfo) *edge {
	for i := range edges {
		if edges[i].info == t {
			return &edges[i]
		}
	}
	return nil
}

// adding returns the edge that adds one component of type t.
func (w *World) adding(from *composition, t *typeInfo) *edge {
	if findEdge(from.adds, t) == nil {
		e, _ := w.planChange(from, nil, []Component{{Type: t.self}})
		e.info, e.plain = t, e.err == nil && e.silent && e.to.invalid == nil && from.indexOfType(t) < 0
		from.adds = append(from.adds, e)
	}
	return findEdge(from.adds, t)
}

// removing returns the edge that removes all components of type t.
func (w *World) removing(from *composition, t *typeInfo) *edge {
	if findEdge(from.removes, t) == nil {
		var ids []ComponentID
		for _, p := range from.parts {
			if p.info == t {
				ids = append(ids, p.id)
			}
		}
		e, _ := w.planChange(from, ids, nil)
		if ids == nil {
			e.err = fmt.Errorf("%w: it has no %s to remove", ErrNoComponent, t.Name())
		}
		e.info, e.plain = t, e.err == nil && e.silent && e.to.invalid == nil
		from.removes = append(from.removes, e)
	}
	return findEdge(from.removes, t)
}

// planChange also returns the values of the parts that are added; see compose.
func (w *World) planChange(from *composition, remove []ComponentID, add []Component) (edge, []pointer) {
	if from.system {
		return edge{err: fmt.Errorf("%w: it is a system component, and its entity can hold no other", ErrWrongKind)}, nil
	}
	for _, id := range remove {
		if from.indexOfID(id) < 0 {
			return edge{err: fmt.Errorf("%w: none has id %d; see Entity.Components", ErrNoComponent, id)}, nil
		}
	}
	kept := slices.DeleteFunc(slices.Clone(from.parts), func(p part) bool { return slices.Contains(remove, p.id) })
	to, values, err := from.compose(kept, add)
	if err == nil {
		err = w.checkEditing(to)
	}
	if err == nil && to.transient != from.transient && !w.editing {
		err = fmt.Errorf("%w: an entity is transient or not from its birth; give it %s when it is spawned", ErrWrongKind, TransientType.Name())
	}
	if err != nil {
		return edge{err: err}, nil
	}
	return newEdge(from, w.own(to)), values
}

func newEdge(from, to *composition) edge {
	e := edge{to: to, silent: true}
	var changed []string // services whose providers come, go or are restarted
	affect := func(p part) {
		changed, e.silent = append(changed, p.info.services.provides...), e.silent && p.info.inert()
	}
	for _, p := range from.parts {
		if to.indexOfSerial(p.serial) < 0 {
			affect(p)
		}
	}
	for _, p := range to.parts { // each comes after all that it needs
		if from.indexOfSerial(p.serial) < 0 {
			affect(p)
		} else if slices.ContainsFunc(p.info.services.needs, func(key string) bool { return slices.Contains(changed, key) }) {
			affect(p)
			e.restarted = append(e.restarted, p.serial)
		}
	}
	return e
}
