package transform

import (
	"cmp"
	"slices"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/problem"
)

// A hierarchy holds the parent links of one world. It goes by entity rather
// than by component, so that a child can be initialised before its parent, and
// a parent's transform can be replaced.
type hierarchy struct {
	world    *entity.World
	trackers []*Moves
	nodes    map[entity.ID]*node
	pending  []*node // waiting to be moved; nested moves stack theirs on top

	relinks  uint64 // counts the changes of parent
	shuffled bool   // a restore linked the children out of their order
	warned   bool   // of a static child
}

var hierarchies = entity.DefineSection(entity.Descriptor{Name: "Hierarchy", UUID: "{3F6A9C12-8D47-4B5E-A0C3-71E2D9B4F658}"}, func(w *entity.World) *hierarchy {
	return &hierarchy{world: w, nodes: map[entity.ID]*node{}}
})

// A savedHierarchy holds nothing for a file, since each transform names its parent.
type savedHierarchy struct{ relinks uint64 }

func (h *hierarchy) Save(into *savedHierarchy) { into.relinks = h.relinks }

// Load links the transforms that a rewind leaves running to the parents that they had.
func (h *hierarchy) Load(from *savedHierarchy) {
	if from.relinks == h.relinks {
		return
	}
	h.relinks++
	h.shuffled = true
	var moved []*node
	for _, n := range h.nodes { // settle sorts each list, so map order has no effect
		if t := n.transform; t != nil && (n.parent == nil && t.Parent() != 0 || n.parent != nil && n.parent.id != t.Parent()) {
			moved = append(moved, n)
		}
	}
	for _, n := range moved {
		if h.unlink(n); n.transform.Parent() != 0 {
			h.link(n, n.transform.Parent())
		}
	}
}

// Restored tells the trackers that anything may have moved.
func (h *hierarchy) Restored(*savedHierarchy) problem.List {
	h.settle()
	for _, m := range h.trackers {
		m.addAll()
	}
	return nil
}

// A node is an entity that has had a parent or a child.
type node struct {
	hierarchy      *hierarchy
	id             entity.ID
	transform      *Component // nil unless the entity has an initialised one
	parent         *node
	first, last    *node // children, oldest link first
	previous, next *node // siblings
}

func (n *node) active() bool { return n.transform != nil && n.transform.active }

func (h *hierarchy) node(id entity.ID) *node {
	n := h.nodes[id]
	if n == nil {
		n = &node{hierarchy: h, id: id}
		h.nodes[id] = n
	}
	return n
}

// join gives an initialised transform its node.
func (h *hierarchy) join(t *Component) {
	if t.node != nil {
		return
	}
	n := h.node(t.ctx.ID())
	t.node, n.transform = n, t
	t.ctx.OnEnd(func() {
		h.unlink(n)
		t.node, n.transform = nil, nil
		h.prune(n)
	})
}

func (h *hierarchy) prune(n *node) {
	if n.transform == nil && n.first == nil {
		delete(h.nodes, n.id)
	}
}

// link makes a node with no parent the newest child of one, unless a restore
// has given it its place.
func (h *hierarchy) link(n *node, parent entity.ID) {
	e := n.transform.ctx.World().Entity(parent)
	if t := Type.Get(e); t != nil && t.ctx.Entity() == e && !t.ctx.Ended() { // until Init, it may be a copy of another
		h.join(t)
	}
	p := h.node(parent)
	if t := n.transform; t.LinkOrder == 0 {
		h.settle()
		t.LinkOrder = p.lastLinkOrder() + 1
	} else {
		h.shuffled = true
	}
	p.adopt(n)
}

func (n *node) lastLinkOrder() uint64 {
	if n.last == nil {
		return 0
	}
	return n.last.transform.LinkOrder
}

func (n *node) adopt(child *node) {
	child.parent, child.previous, child.next = n, n.last, nil
	if n.last == nil {
		n.first = child
	} else {
		n.last.next = child
	}
	n.last = child
}

func (h *hierarchy) unlink(n *node) {
	parent := n.parent
	if parent == nil {
		return
	}
	if n.previous == nil {
		parent.first = n.next
	} else {
		n.previous.next = n.next
	}
	if n.next == nil {
		parent.last = n.previous
	} else {
		n.next.previous = n.previous
	}
	n.parent, n.previous, n.next = nil, nil, nil
	h.prune(parent)
}

// settle puts children back in their saved order after a restore.
func (h *hierarchy) settle() {
	if !h.shuffled {
		return
	}
	h.shuffled = false
	var children []*node
	for _, n := range h.nodes { // each list is sorted alone, so map order has no effect
		children = children[:0]
		for child := n.first; child != nil; child = child.next {
			children = append(children, child)
		}
		slices.SortStableFunc(children, func(a, b *node) int { return cmp.Compare(a.transform.LinkOrder, b.transform.LinkOrder) })
		n.first, n.last = nil, nil
		for _, child := range children {
			n.adopt(child)
		}
	}
}

// isAncestorOf climbs from other, which may be nil. It gives up after as many
// steps as n has descendants, so that building a deep chain is not quadratic.
func (n *node) isAncestorOf(other *node) bool {
	for below := n; other != nil && below != nil; other, below = other.parent, below.following(n) {
		if other == n {
			return true
		}
	}
	return false
}

// following returns the node after n in root's subtree, depth first, or nil.
func (n *node) following(root *node) *node {
	if n.first != nil {
		return n.first
	}
	for ; n != root; n = n.parent {
		if n.next != nil {
			return n.next
		}
	}
	return nil
}

// propagate moves the descendants of a node that has moved. It keeps a stack,
// rather than follow the links, because handlers may change them.
func (h *hierarchy) propagate(moved *node) {
	base := len(h.pending)
	h.pushChildren(moved)
	for len(h.pending) > base {
		top := len(h.pending) - 1
		n := h.pending[top]
		h.pending[top], h.pending = nil, h.pending[:top]
		if !n.active() || n.parent == nil || !n.parent.active() {
			continue
		}
		t, parent := n.transform, n.parent.transform
		if t.Independent {
			t.deriveLocal(parent)
			continue
		}
		t.state.World = parent.state.World.Mul(t.state.Local)
		t.notify()
		h.pushChildren(n)
	}
}

func (h *hierarchy) pushChildren(n *node) {
	for child := n.last; child != nil; child = child.previous {
		h.pending = append(h.pending, child)
	}
}
