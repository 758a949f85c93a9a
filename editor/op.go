package editor

import (
	"slices"

	"github.com/facet-engine/facet/internal/format/jsondoc"
)

// An op is one reversible change to a level: of a record or, if it has a node,
// of that node's place in the hierarchy.
type op struct {
	record        recordID
	before, after *jsondoc.Node

	node     *node
	from, to position
}

type position struct{ parent, next *node }

func (o op) inverse() op {
	o.before, o.after, o.from, o.to = o.after, o.before, o.to, o.from
	return o
}

// write replaces or, with nil, removes a record as part of the edit under way.
func (l *level) write(id recordID, json *jsondoc.Node) {
	l.log = append(l.log, op{record: id, before: l.store(id, json), after: json})
}

// link is attach as part of the edit under way.
func (l *level) link(n, parent, next *node) {
	o := op{node: n, from: position{n.Parent, n.Next}, to: position{parent, next}}
	if o.from != o.to && n != next {
		l.log = append(l.log, o)
		l.apply(o, +1)
	}
}

// apply carries out an op. The sign is negative if that undoes another.
func (l *level) apply(o op, sign int) {
	if o.node == nil {
		l.store(o.record, o.after)
		return
	}
	if o.to.next != nil && o.to.next.Parent != o.to.parent { // a source has changed
		o.to.next = nil
	}
	if !l.drifted || !o.to.parent.within(o.node) {
		l.attach(o.node, o.to.parent, o.to.next)
	}
	for _, parent := range []*node{o.from.parent, o.to.parent} {
		if parent != nil {
			parent.reordered += sign
		}
	}
}

// replay carries out ops that were worked out before, so nothing follows from them.
func (l *level) replay(ops []op, sign int) error {
	for _, o := range ops {
		l.apply(o, sign)
	}
	err := l.read()
	if l.reread = nil; l.drifted {
		nodes := l.touched
		if slices.ContainsFunc(nodes, func(n *node) bool { return n.data != nil && n.inInstance() && !n.staged.Alive() }) {
			nodes = l.allNodes() // any of them may be its child
		}
		l.reconcile(nodes)
		for parent := range parentsIn(ops) {
			if parent.data != nil && parent.reordered == 0 {
				l.attachInStoredOrder(parent)
			}
		}
	}
	return err
}

// parentsIn returns the nodes whose children ops have changed.
func parentsIn(ops []op) map[*node]bool {
	parents := map[*node]bool{}
	for _, o := range ops {
		parents[o.from.parent], parents[o.to.parent] = true, true
	}
	delete(parents, nil)
	return parents
}

func reversed(ops []op) []op {
	inverse := make([]op, len(ops))
	for i, o := range ops {
		inverse[len(ops)-1-i] = o.inverse()
	}
	return inverse
}

// condensed returns ops with one for each record that they leave different.
// Records and links are independent, so that order does not matter.
func condensed(ops []op) (kept []op) {
	places := map[recordID]int{}
	for _, o := range ops {
		if i, seen := places[o.record]; o.node == nil && seen {
			kept[i].after = o.after
			continue
		}
		places[o.record], kept = len(kept), append(kept, o)
	}
	return slices.DeleteFunc(kept, func(o op) bool { return o.node == nil && o.before.Equal(o.after) })
}

// settle reads the records that the edit has changed, and makes all the changes
// that follow: to the hierarchy, to references and to pending components.
func (l *level) settle() error {
	for {
		if err := l.read(); err != nil {
			return err
		}
		readings := l.reread
		if l.reread = nil; len(readings) == 0 {
			return nil
		}
		if err := l.relink(readings); err != nil {
			return err
		}
		if err := l.forgetRemoved(readings); err != nil {
			return err
		}
		for _, r := range readings {
			if n := r.node; n.data != nil && (r.was == nil || !sameComposition(r.was, n.data)) {
				l.storeStates(n)
			}
		}
	}
}

// forgetRemoved clears the references to the entities that are gone, and gives
// their remaining children to their containers.
func (l *level) forgetRemoved(readings []reading) error {
	done, relinked := map[*node]bool{}, map[*record]bool{}
	unlessGone := func(to Key) Key {
		if l.isUnseen(to) {
			return to
		}
		return l.find(to).keyOrNone()
	}
	for _, r := range readings {
		if r.node.data != nil {
			continue
		}
		for _, from := range l.patchReferrersOf(head(r.node.key)) {
			if !relinked[from] {
				relinked[from] = true
				l.write(from.recordID, from.relinked(from.alias, unlessGone))
			}
		}
	}
	for _, r := range readings {
		if r.node.data != nil {
			continue
		}
		for _, from := range l.referrersOf(r.node) {
			if !done[from] {
				done[from] = true
				l.update(from, remapped(from, from, unlessGone))
			}
		}
	}
	if err := l.read(); err != nil {
		return err
	}
	for _, r := range readings {
		if r.node.data == nil {
			for _, orphan := range r.node.children() {
				l.setParent(orphan, "")
				l.link(orphan, l.parentFor(orphan), nil)
			}
		}
	}
	return l.read()
}

// finish ends an edit whose ops began at mark. It writes the child order of the
// parents within instances at once, so that it shows as an override. It does so
// too for an irregular order, while it is known which children moved.
func (l *level) finish(mark int) error {
	if err := l.settle(); err != nil {
		return err
	}
	done, moved := map[*node]bool{nil: true}, map[*node]bool{}
	for _, o := range l.log[mark:] {
		moved[o.node] = true
	}
	for _, o := range l.log[mark:] {
		for _, parent := range []*node{o.from.parent, o.to.parent} {
			if !done[parent] && parent.data != nil && (parent.inInstance() || l.hasIrregularOrder(parent)) {
				done[parent] = true
				l.keepOrder(parent, moved)
			}
		}
	}
	return l.settle()
}

func (n *node) keyOrNone() Key {
	if n == nil {
		return ""
	}
	return n.key
}
