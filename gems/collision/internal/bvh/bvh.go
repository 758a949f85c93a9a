// Package bvh is the broad phase: a bounding volume hierarchy that boxes can join
// and leave at any time.
//
// The order of its results depends on its history, so callers sort them.
package bvh

import "github.com/facet-engine/facet/geom"

// A Leaf names a box in a [Tree]. Zero is none.
type Leaf int32

// A Tree holds boxes, each with a number. The zero value is empty.
type Tree struct {
	nodes      []node // the first is unused
	root, free int32  // free nodes are linked by parent
}

type node struct {
	box      geom.AABB
	parent   int32
	children [2]int32 // for a leaf, its item and zero
	height   int32    // zero for a leaf
}

// Insert adds a box, which must be finite.
func (t *Tree) Insert(box geom.AABB, item int32) Leaf {
	leaf := t.take(node{box: box, children: [2]int32{item}})
	if t.root == 0 {
		t.root = leaf
		return Leaf(leaf)
	}
	sibling := t.siblingFor(&box)
	parent := t.take(node{children: [2]int32{sibling, leaf}})
	t.replace(sibling, parent)
	t.nodes[sibling].parent, t.nodes[leaf].parent = parent, parent
	t.refit(parent, true)
	return Leaf(leaf)
}

// Remove takes a box out.
func (t *Tree) Remove(l Leaf) {
	leaf := int32(l)
	if parent := t.nodes[leaf].parent; parent == 0 {
		t.root = 0
	} else {
		children := t.nodes[parent].children
		sibling := children[0] + children[1] - leaf
		t.replace(parent, sibling)
		t.release(parent)
		t.refit(t.nodes[sibling].parent, false)
	}
	t.release(leaf)
}

func (t *Tree) take(n node) int32 {
	if i := t.free; i != 0 {
		t.free, t.nodes[i] = t.nodes[i].parent, n
		return i
	}
	if t.nodes == nil {
		t.nodes = make([]node, 1)
	}
	t.nodes = append(t.nodes, n)
	return int32(len(t.nodes) - 1)
}

func (t *Tree) release(i int32) { t.nodes[i].parent, t.free = t.free, i }

// replace puts a node in the place of another.
func (t *Tree) replace(old, with int32) {
	parent := t.nodes[old].parent
	t.nodes[with].parent = parent
	switch children := &t.nodes[parent].children; {
	case parent == 0:
		t.root = with
	case children[0] == old:
		children[0] = with
	default:
		children[1] = with
	}
}

// siblingFor finds a node beside which a box adds little surface to the tree.
func (t *Tree) siblingFor(box *geom.AABB) int32 {
	best, least := t.root, joinedArea(&t.nodes[t.root].box, box)
	inherited := least - area(&t.nodes[t.root].box) // by which the ancestors grow
	for n := &t.nodes[t.root]; n.height > 0 && inherited+area(box) <= least; {
		i, j := n.children[0], n.children[1]
		a, b := &t.nodes[i], &t.nodes[j]
		withA, withB := joinedArea(&a.box, box), joinedArea(&b.box, box)
		growA, growB := withA-area(&a.box), withB-area(&b.box)
		// Ties go to the lower side, so that equal boxes make no chain.
		if growB < growA || growB == growA && (withB < withA || withB == withA && b.height < a.height) {
			i, a, withA, growA = j, b, withB, growB
		}
		if cost := inherited + withA; cost <= least {
			best, least = i, cost
		}
		n, inherited = a, inherited+growA
	}
	return best
}

// refit brings a node and its ancestors up to date, as far as they change.
func (t *Tree) refit(i int32, rotate bool) {
	for i != 0 {
		n := &t.nodes[i]
		box, height := n.box, n.height
		if rotate {
			t.rotate(n)
		}
		if t.fit(n); n.box == box && n.height == height {
			return
		}
		i = n.parent
	}
}

func (t *Tree) fit(n *node) {
	a, b := &t.nodes[n.children[0]], &t.nodes[n.children[1]]
	n.box, n.height = a.box.Union(b.box), 1+max(a.height, b.height)
}

// rotate swaps a child of n with a grandchild, if that saves surface. It keeps the
// tree shallow when boxes come in order, as the tiles of a level do.
func (t *Tree) rotate(n *node) {
	var saving float64
	var down, up *int32
	for side := range n.children {
		child, other := &t.nodes[n.children[side]], &t.nodes[n.children[1-side]]
		if other.height == 0 {
			continue
		}
		for k := range other.children {
			if s := area(&other.box) - joinedArea(&child.box, &t.nodes[other.children[1-k]].box); s > saving {
				saving, down, up = s, &n.children[side], &other.children[k]
			}
		}
	}
	if down != nil {
		lowered, raised := &t.nodes[*down], &t.nodes[*up]
		*down, *up = *up, *down
		lowered.parent, raised.parent = raised.parent, lowered.parent
		t.fit(&t.nodes[lowered.parent])
	}
}

// area returns half of a box's surface.
func area(b *geom.AABB) float64 {
	x, y, z := b.Max.X-b.Min.X, b.Max.Y-b.Min.Y, b.Max.Z-b.Min.Z
	return x*y + y*z + z*x
}

func joinedArea(a, b *geom.AABB) float64 {
	x := max(a.Max.X, b.Max.X) - min(a.Min.X, b.Min.X)
	y := max(a.Max.Y, b.Max.Y) - min(a.Min.Y, b.Min.Y)
	z := max(a.Max.Z, b.Max.Z) - min(a.Min.Z, b.Min.Z)
	return x*y + y*z + z*x
}
