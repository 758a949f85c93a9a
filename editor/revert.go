package editor

import (
	"fmt"
	"slices"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/internal/format/prefabdoc"
)

// Revert removes overrides by their [Override.Path]. The key is that of any
// entity of their instance. If what comes back refers to an entity that the
// instance has removed, that entity comes back too.
func (d *Document) Revert(key Key, paths ...string) (Change, error) {
	return d.editEntity("Revert override", key, func(l *level, n *node) error {
		r, all := n.record, l.overridesOf(n.record)
		chosen, err := all.choose(n, paths)
		if err != nil {
			return err
		}
		mark, dropped := len(l.reread), all.trims
		for _, o := range chosen {
			dropped = append(dropped, o.patches...)
		}
		if err := l.dropPatches(r, dropped); err != nil {
			return err
		}
		for _, o := range chosen {
			if n := l.find(o.Entity); len(o.patches) == 0 {
				if err := l.imitate(n, n.original(), o.Override, func(key Key) Key { return key }); err != nil {
					return err
				}
			}
		}
		if err := l.dropIdle(r, chosen); err != nil {
			return err
		}
		if err := l.restoreReferred(r, chosen, mark); err != nil {
			return err
		}
		return l.trimOrders(r)
	})
}

// choose returns the differences with these paths. N is for the error.
func (all differences) choose(n *node, paths []string) (chosen []*difference, _ error) {
	byPath := map[string]*difference{}
	for _, o := range all.listed {
		byPath[o.Path] = o
	}
	for _, p := range paths {
		if byPath[p] == nil {
			return nil, fmt.Errorf("entity %q: override %q: %w", n.label(), p, ErrNotFound)
		}
		if !slices.Contains(chosen, byPath[p]) {
			chosen = append(chosen, byPath[p])
		}
	}
	return chosen, nil
}

// dropPatches removes patches of r, which must have been read since it last changed.
func (l *level) dropPatches(r *record, patches []prefabdoc.Override) error {
	if len(patches) > 0 {
		json := r.json.Clone()
		prefabdoc.Revert(jsondoc.NewObject().Set(prefabdoc.InstancesMember, jsondoc.NewObject().Set(r.alias, json)), patches)
		l.write(r.recordID, json)
	}
	return l.read()
}

// dropIdle removes the structural patches of the entities concerned, where those
// no longer make any difference.
func (l *level) dropIdle(r *record, concerned []*difference) error {
	all := l.overridesOf(r)
	var idle []prefabdoc.Override
	for key, patches := range all.structural {
		found := func(o *difference) bool { return o.Entity == key && len(o.patches) == 0 }
		if slices.ContainsFunc(concerned, found) && !slices.ContainsFunc(all.listed, found) {
			idle = append(idle, patches...)
		}
	}
	return l.dropPatches(r, idle)
}

// imitate makes n like another version of it, in the one respect that o names.
// Move turns the keys that the model refers to into those of l.
func (l *level) imitate(n *node, model *prefabdoc.Entity, o Override, move func(Key) Key) error {
	mine, theirs := n.item(o.Component), (&node{items: itemsOf(model)}).item(o.Component)
	switch {
	case theirs == nil && mine == nil:
	case theirs == nil:
		l.recompose(n, mine, nil)
	case o.Property != "" && mine != nil && mine.Type == theirs.Type:
		var keys keyTable
		f := mine.Type.Struct().Field(o.Property)
		v, _ := decode(model, theirs.Component, func(key Key) entity.ID { return keys.id(move(key)) })
		if err := l.setField(n, mine, f, v.FieldByIndex(f.Index), &keys); err != nil {
			return err
		}
	default:
		c := &prefabdoc.Component{Type: theirs.Type, State: theirs.State, Stored: theirs.Stored.Clone()}
		if mine != nil && (o.Op == "disable" || o.Op == "enable") {
			c.Stored = mine.Stored.Clone()
		}
		if c.State == prefabdoc.Live && c.Type != nil {
			c.State = prefabdoc.Pending // it must not displace a rival
		}
		l.recompose(n, mine, &item{Component: c, key: o.Component})
	}
	return l.read()
}

// restoreReferred brings back the removed entities of r that some refer to: those
// concerned, and those that have been read since mark.
func (l *level) restoreReferred(r *record, concerned []*difference, mark int) error {
	var nodes []*node
	for _, o := range concerned {
		nodes = append(nodes, l.find(o.Entity))
	}
	for {
		for _, reading := range l.reread[mark:] {
			nodes = append(nodes, reading.node)
		}
		var removals []prefabdoc.Override
		need := func(_ *jsondoc.Node, key Key) {
			e := r.plain.Entity(string(key))
			if e == nil || l.find(key) != nil {
				return
			}
			for _, o := range r.part.Overrides {
				if p, _ := jsondoc.ParsePointer(o.Path()); o.Status == prefabdoc.Applied && o.Entry.Get("op").Text() == "remove" && hasPrefix(e.Pointer()[2:], p) {
					removals = append(removals, o)
				}
			}
		}
		for _, n := range nodes {
			if n != nil && n.data != nil {
				n.links(need)
				need(nil, storedParent(n.data))
			}
		}
		if mark, nodes = len(l.reread), nil; len(removals) == 0 {
			return nil
		}
		if err := l.dropPatches(r, removals); err != nil {
			return err
		}
	}
}

// trimOrders takes what has left them out of the child orders of an instance.
func (l *level) trimOrders(r *record) error {
	if err := l.settle(); err != nil {
		return err
	}
	for _, n := range r.nodes {
		if parent := l.parentFor(n); parent != n.Parent && !parent.within(n) { // its parent has come back
			l.link(n, parent, nil)
			l.sortChildren(parent)
		}
	}
	for _, n := range r.nodes {
		if l.listsWhatLeft(n) {
			l.keepOrder(n, nil)
		}
	}
	return nil
}
