package editor

import (
	"errors"
	"slices"
	"strconv"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/internal/format/prefabdoc"
	"github.com/facet-engine/facet/transform"
)

// An item is a stored component, and what has become of it.
type item struct {
	*prefabdoc.Component
	key string
	// state is where it belongs, which may not yet be where it is stored.
	state prefabdoc.State
}

// itemsOf lists an entity's components, live ones first.
func itemsOf(e *prefabdoc.Entity) []*item {
	if e == nil {
		return nil
	}
	room, items := make([]item, len(e.Components)), make([]*item, 0, len(e.Components))
	for i, c := range e.Components {
		name := c.Key
		if _, err := strconv.Atoi(name); err == nil && c.Stored.Name() == "" { // its place in an array
			name = c.TypeName
		}
		room[i] = item{Component: c, key: freeKey(items, name), state: c.State}
		items = append(items, &room[i])
	}
	// A component of unknown type may be the reason that another is pending.
	assignStates(items, !slices.ContainsFunc(items, (*item).isUnknown))
	return items
}

func (it *item) isUnknown() bool { return it.Type == nil && it.State == prefabdoc.Live }

// hasServices reports whether the component takes part in services.
func (it *item) hasServices() bool { return it.Type != nil && !it.Bookkeeping && addable(it.Type) }

func addable(t entity.Type) bool {
	kind := t.Descriptor().Kind
	return kind == entity.Standard || kind == entity.Editor
}

func (it *item) isFixed() bool { return it.Type == transform.Type && it.state == prefabdoc.Live }

// stored returns n's first stored live component of type t, or nil.
func (n *node) stored(t entity.Type) *item {
	for _, it := range n.items {
		if it.Type == t && it.State == prefabdoc.Live {
			return it
		}
	}
	return nil
}

// live returns the components of known type that are on the entity.
func (n *node) live() (live []*item) {
	for _, it := range n.items {
		if it.hasServices() && it.state == prefabdoc.Live {
			live = append(live, it)
		}
	}
	return live
}

// assignStates admits the live components to an empty entity,
// and then, if asked, the pending ones to those.
func assignStates(items []*item, promote bool) {
	var live, pending []*item
	for _, it := range items {
		switch {
		case !it.hasServices():
		case it.State == prefabdoc.Live:
			live = append(live, it)
		case it.State == prefabdoc.Pending && promote:
			pending = append(pending, it)
		}
	}
	accepted, rejected := admit(nil, live)
	accepted, rejected = admit(accepted, append(pending, rejected...))
	for _, it := range accepted {
		it.state = prefabdoc.Live
	}
	for _, it := range rejected {
		it.state = prefabdoc.Pending
	}
}

// admit accepts each candidate that fits, in order, until a pass accepts none.
func admit(accepted, candidates []*item) (all, rejected []*item) {
	for count := -1; count != len(accepted); {
		count, rejected = len(accepted), nil
		for _, it := range candidates {
			if fits(it.Type, accepted) {
				accepted = append(accepted, it)
			} else {
				rejected = append(rejected, it)
			}
		}
		candidates = rejected
	}
	return accepted, rejected
}

func fits(t entity.Type, live []*item) bool { return len(violations(t, live)) == 0 }

func violations(t entity.Type, live []*item) []entity.Violation {
	types := make([]entity.Type, 0, 16)
	for _, it := range live {
		types = append(types, it.Type)
	}
	return entity.Violations(t, types...)
}

// obstacles returns what keeps a component of type t from joining the live ones.
func obstacles(t entity.Type, live []*item) (conflicts []Conflict, missing []entity.Service) {
	for _, v := range violations(t, live) {
		conflict := Conflict{Component: t.Name(), Service: v.Service, Cycle: errors.Is(v.Err, entity.ErrServiceCycle)}
		if v.Other >= 0 {
			conflict.Component = live[v.Other].key
		}
		if errors.Is(v.Err, entity.ErrMissingService) {
			missing = append(missing, v.Service)
		} else {
			conflicts = append(conflicts, conflict)
		}
	}
	return conflicts, missing
}

func sameComposition(a, b *prefabdoc.Entity) bool {
	return slices.EqualFunc(a.Components, b.Components, func(a, b *prefabdoc.Component) bool {
		return a.Key == b.Key && a.State == b.State && a.Type == b.Type
	})
}

// storeStates moves each of n's components to the list where it belongs.
func (l *level) storeStates(n *node) {
	if !slices.ContainsFunc(n.items, (*item).isUnknown) {
		l.moveMisplaced(n)
	}
}

// moveMisplaced stores the states that were last worked out.
func (l *level) moveMisplaced(n *node) {
	if !slices.ContainsFunc(n.items, func(it *item) bool { return it.state != it.State }) {
		return
	}
	d := n.draft()
	for _, it := range n.items {
		if it.state != it.State {
			d.put(it.state, it.key, d.take(it), l.newID())
		}
	}
	l.update(n, d.json)
}
