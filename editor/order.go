package editor

import (
	"cmp"
	"hash/fnv"
	"slices"

	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/internal/format/prefabdoc"
)

// byKey puts Entity_[2] before Entity_[10].
func byKey(a, b *node) int {
	return cmp.Or(cmp.Compare(len(a.key), len(b.key)), cmp.Compare(a.key, b.key))
}

// storedOrder returns n's children in the order that loading gives them: those
// that its sort component lists, and then the others by key.
func (l *level) storedOrder(n *node) []*node {
	children := n.children()
	if len(children) < 2 {
		return children
	}
	rank := map[Key]int{}
	if n == &l.top {
		rank[l.containerKey()] = -1
	} else {
		listed := n.data.Order()
		for i, reference := range slices.Backward(listed) {
			rank[resolve(n.data, reference.Text())] = i - len(listed)
		}
	}
	slices.SortFunc(children, func(a, b *node) int { return cmp.Or(cmp.Compare(rank[a.key], rank[b.key]), byKey(a, b)) })
	return children
}

// loadsInOrder reports whether loading gives n's own children the order that they have.
func (l *level) loadsInOrder(n *node) bool {
	return slices.Equal(slices.DeleteFunc(n.children(), l.isOrphan), slices.DeleteFunc(l.storedOrder(n), l.isOrphan))
}

func (l *level) sortChildren(n *node) {
	if order := l.storedOrder(n); !slices.Equal(order, n.children()) {
		for _, child := range order {
			l.link(child, n, nil)
		}
	}
}

// isUnseen reports whether the level has never had an entity with a key. That goes
// for those of an instance whose source is missing. No edit drops what names them.
func (l *level) isUnseen(key Key) bool { return l.nodes[key] == nil || l.nodes[key].record == nil }

// hasIrregularOrder reports whether n's sort component lists something unseen, or
// something twice. The links cannot hold such entries.
func (l *level) hasIrregularOrder(n *node) bool {
	if n.orderChecked != n.data {
		n.orderChecked, n.irregular = n.data, false
		listed := map[Key]bool{}
		for _, reference := range n.data.Order() {
			key := resolve(n.data, reference.Text())
			n.irregular = n.irregular || listed[key] || l.isUnseen(key)
			listed[key] = true
		}
	}
	return n.irregular
}

// childOrder returns the references that n's sort component should list: its
// children as they are linked, and the irregular entries that it has now. Those
// keep their places among the children that have not just moved.
func (l *level) childOrder(n *node, moved map[*node]bool) (references []*jsondoc.Node) {
	listed, places := n.data.Order(), map[Key]int{} // from 1
	for i, reference := range slices.Backward(listed) {
		places[resolve(n.data, reference.Text())] = i + 1
	}
	// An orphan gets no entry, as n is not its real parent.
	children := slices.DeleteFunc(n.children(), func(child *node) bool { return places[child.key] == 0 && l.isOrphan(child) })
	anchors := slices.DeleteFunc(slices.Clone(children), func(child *node) bool { return places[child.key] == 0 })
	if !slices.IsSortedFunc(anchors, func(a, b *node) int { return cmp.Compare(places[a.key], places[b.key]) }) {
		anchors = slices.DeleteFunc(anchors, func(child *node) bool { return moved[child] })
	}
	passed, anchored := 0, map[Key]bool{}
	keepIrregular := func(end int) {
		for ; passed < end; passed++ {
			if key := resolve(n.data, listed[passed].Text()); l.isUnseen(key) || anchored[key] && places[key] != passed+1 {
				references = append(references, listed[passed].Clone())
			}
		}
	}
	for _, child := range children {
		place := places[child.key]
		if len(anchors) == 0 {
			keepIrregular(len(listed))
		} else if anchors[0] == child {
			anchors, anchored[child.key] = anchors[1:], true
			keepIrregular(place)
		}
		if place > 0 {
			references = append(references, listed[place-1].Clone())
		} else {
			references = append(references, n.referTo(child.key))
		}
	}
	keepIrregular(len(listed))
	return references
}

// withOrder returns n's stored form, with a child order that agrees with its links.
func (l *level) withOrder(n *node, moved map[*node]bool) *jsondoc.Node {
	listed, references := n.data.Order(), l.childOrder(n, moved)
	if slices.EqualFunc(listed, references, (*jsondoc.Node).Equal) || len(listed) == 0 && l.loadsInOrder(n) {
		return n.data.JSON
	}
	// Saving twice must give the same bytes, so a new component's id is not random.
	hash := fnv.New64a()
	hash.Write([]byte(n.key))
	d := n.draft()
	prefabdoc.SetOrder(d.bookkeeping(prefabdoc.SortType, hash.Sum64()), references)
	return d.json
}

// keepOrder stores the order of n's children. Within an instance, it makes no
// override if loading would give that order.
func (l *level) keepOrder(n *node, moved map[*node]bool) {
	if !n.inInstance() || !l.loadsInOrder(n) || l.listsWhatLeft(n) {
		l.update(n, l.withOrder(n, moved))
	}
}

// listsWhatLeft reports whether n's stored order names something that is no longer its child.
func (l *level) listsWhatLeft(n *node) bool {
	return slices.ContainsFunc(n.data.Order(), func(reference *jsondoc.Node) bool {
		key := resolve(n.data, reference.Text())
		return !l.isUnseen(key) && l.nodes[key].Parent != n
	})
}

func byAlias(a, b *record) int { return cmp.Compare(a.alias, b.alias) }
