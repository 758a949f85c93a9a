package editor

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/internal/tree"
	"github.com/facet-engine/facet/transform"
)

// attach makes n the child of parent that stands before next, or last. With no
// parent, it takes n out of the hierarchy.
func (l *level) attach(n, parent, next *node) {
	l.touch(n, n.Parent != parent)
	if n.Previous != nil {
		l.touch(n.Previous, false)
	}
	tree.Remove(n)
	if parent == nil {
		return
	}
	if tree.Insert(n, parent, next); n.Previous != nil {
		l.touch(n.Previous, false)
	}
}

func (n *node) children() []*node { return slices.Collect(tree.Children(n)) }

// tree returns n and its descendants, depth first.
func (n *node) tree() []*node { return slices.Collect(tree.All(n)) }

// within reports whether n is ancestor or one of its descendants.
func (n *node) within(ancestor *node) bool { return tree.Contains(ancestor, n) }

// depths measures how far entities are from the top, climbing each link once.
type depths map[*node]int

func (d depths) of(n *node) int {
	var line []*node
	for ; n != nil && d[n] == 0; n = n.Parent {
		line = append(line, n)
	}
	depth := d[n]
	for _, n := range slices.Backward(line) {
		depth++
		d[n] = depth
	}
	return depth
}

func parentsFirst(nodes []*node) []*node {
	d := depths{}
	slices.SortStableFunc(nodes, func(a, b *node) int { return cmp.Compare(d.of(a), d.of(b)) })
	return nodes
}

// placeInWorld works out the world poses of nodes, and of the descendants that
// move with them. It returns those descendants.
func (l *level) placeInWorld(nodes []*node) (moved []*node) {
	for _, n := range parentsFirst(nodes) {
		if n.data == nil || n.Parent == nil || n.world == n.Parent.world.Mul(n.data.Local) {
			continue
		}
		for _, below := range n.tree() {
			below.world = below.Parent.world.Mul(below.data.Local)
			moved = append(moved, below)
		}
	}
	return moved
}

// parentFor returns the parent that n's record gives it.
func (l *level) parentFor(n *node) *node {
	if parent := l.find(storedParent(n.data)); parent != nil {
		return parent
	}
	container := l.find(l.containerKey())
	if in := n.data.Instance; n.inInstance() {
		container = nil
		if in.Container != nil {
			container = l.find(Key(in.Container.Path))
		}
	}
	if container == nil || container == n {
		return &l.top
	}
	return container
}

// relink makes the hierarchy follow the records that were read again. All leave
// their parents before any joins one, so a cycle found is one in the result.
func (l *level) relink(readings []reading) error {
	var moving []*node
	for _, r := range readings {
		n := r.node
		if n.data == nil || n.Parent == nil || r.was != nil && storedParent(r.was) != storedParent(n.data) && l.parentFor(n) != n.Parent {
			l.link(n, nil, nil)
			moving = append(moving, n)
		}
	}
	for _, n := range moving {
		if n.data == nil || n.Parent != nil {
			continue
		}
		parent := l.parentFor(n)
		if parent.within(n) {
			return cycleError(n, parent)
		}
		l.link(n, parent, nil)
	}
	// The order within an instance is in its record, as is that of a new entity.
	for _, r := range readings {
		if n := r.node; n.data != nil && (r.was == nil || n.inInstance() && !slices.EqualFunc(r.was.Order(), n.data.Order(), (*jsondoc.Node).Equal)) {
			l.sortChildren(n)
		}
	}
	if slices.ContainsFunc(moving, func(n *node) bool { return n.Parent == &l.top }) {
		l.sortChildren(&l.top)
	}
	return nil
}

func cycleError(n, parent *node) error {
	return fmt.Errorf("%q cannot be the parent of %q: %w", parent.label(), n.label(), transform.ErrCycle)
}
