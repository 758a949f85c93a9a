package transform

import (
	"cmp"
	"slices"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/internal/tree"
	"github.com/facet-engine/facet/problem"
)

// A hierarchy holds the parent links of one world. It goes by entity rather
// than by component, so that a child can be initialised before its parent, and
// a parent's transform can be replaced.
type hierarchy struct {
	trackers []*Moves
	world    *entity.World
	nodes    map[entity.ID]*node
	spare    []node
	pending  []*node // waiting to be moved; nested moves stack theirs on top

	relinks  uint64 // counts the changes of parent
	shuffled bool   // a restore linked the children out of their order
	warned   bool   // of a static child
}

var hierarchies = entity.DefineSection(entity.Descriptor{Name: "Hierarchy", UUID: "{3F6A9C12-8D47-4B5E-A0C3-71E2D9B4F658}"}, func(w *entity.World) *hierarchy {
	return &hierarchy{nodes: map[entity.ID]*node{}, world: w}
})

type worldQueries struct{ all, unsaved *entity.Query1[Component] }

// queries is apart from the hierarchy, or each package that can see a transform would compile their code.
var queries = entity.NewLocal(func(w *entity.World) *worldQueries {
	return &worldQueries{entity.NewQuery1(w, Type), entity.NewQuery1(w, Type, entity.With(entity.TransientType))}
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
		if t := n.transform; t != nil && (n.Parent == nil && t.Parent() != 0 || n.Parent != nil && n.Parent.id != t.Parent()) {
			moved = append(moved, n)
		}
	}
	for _, n := range moved {
		if h.unlink(n); n.transform.Parent() != 0 {
			h.link(n, n.transform.Parent())
		}
	}
}

// Restored moves transient children with their parents, and tells the trackers
// that anything may have moved.
func (h *hierarchy) Restored(*savedHierarchy) problem.List {
	h.settle()
	for row := range queries.Get(h.world).unsaved.All() {
		if t := row.Get(); t.activeParent() != nil && t.activeParent().saved() {
			t.attach(t.Independent)
			t.changed()
		}
	}
	for _, m := range h.trackers {
		m.addAll()
	}
	return nil
}

// A node is an entity that has had a parent or a child.
type node struct {
	hierarchy        *hierarchy
	id               entity.ID
	transform        *Component // nil unless the entity has an initialised one
	tree.Links[node]            // the oldest child comes first
}

func (n *node) active() bool { return n.transform != nil && n.transform.active }

func (h *hierarchy) node(id entity.ID) *node {
	n := h.nodes[id]
	if n == nil {
		if len(h.spare) == 0 {
			h.spare = make([]node, min(len(h.nodes)+1, 64)) // side by side, since a move visits them in turn
		}
		n, h.spare = &h.spare[0], h.spare[1:]
		n.hierarchy, n.id = h, id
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
	if n.transform == nil && n.First == nil {
		delete(h.nodes, n.id)
	}
}

// link makes a node with no parent the newest child of one, unless a restore
// has given it its place. A transient one goes first and has no LinkOrder, so
// that it has no effect on the state of the others.
func (h *hierarchy) link(n *node, parent entity.ID) {
	e := n.transform.ctx.World().Entity(parent)
	if t := Type.Get(e); t != nil && t.ctx.Entity() == e && !t.ctx.Ended() { // until Init, it may be a copy of another
		h.join(t)
	}
	p := h.node(parent)
	var before *node
	switch t := n.transform; {
	case !t.saved():
		before = p.First
	case t.LinkOrder == 0:
		h.settle()
		t.LinkOrder = p.lastLinkOrder() + 1
	default:
		h.shuffled = true
	}
	tree.Insert(n, p, before)
}

func (n *node) lastLinkOrder() uint64 {
	if n.Last == nil {
		return 0
	}
	return n.Last.transform.LinkOrder
}

func (h *hierarchy) unlink(n *node) {
	if parent := n.Parent; parent != nil {
		tree.Remove(n)
		h.prune(parent)
	}
}

// settle puts children back in their saved order after a restore.
func (h *hierarchy) settle() {
	if !h.shuffled {
		return
	}
	h.shuffled = false
	var children []*node
	for _, n := range h.nodes { // each list is sorted alone, so map order has no effect
		children = slices.AppendSeq(children[:0], tree.Children(n))
		slices.SortStableFunc(children, func(a, b *node) int { return cmp.Compare(a.transform.LinkOrder, b.transform.LinkOrder) })
		for _, child := range children {
			tree.Remove(child)
			tree.Insert(child, n, nil)
		}
	}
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
		if !n.active() || n.Parent == nil || !n.Parent.active() {
			continue
		}
		t, parent := n.transform, n.Parent.transform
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
	for child := n.Last; child != nil; child = child.Previous {
		h.pending = append(h.pending, child)
	}
}
