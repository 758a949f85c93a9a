// Package tree links nodes into ordered trees. The links are part of each node,
// so a change allocates nothing and takes constant time. No walk recurses.
package tree

import "iter"

// Links makes the struct T that embeds it a node. Read the fields freely, and
// change them only with [Insert] and [Remove].
type Links[T any] struct {
	Parent         *T
	First, Last    *T // children
	Previous, Next *T // siblings
}

func (l *Links[T]) links() *Links[T] { return l }

// A Node is a pointer to a struct that embeds [Links].
type Node[T any] interface {
	*T
	links() *Links[T]
}

// Insert makes n, which has no parent, the child of parent that stands before
// next, or last if next is nil. The caller rules out a cycle with [Contains].
func Insert[T any, N Node[T]](n, parent, next N) {
	l, p := n.links(), parent.links()
	l.Parent, l.Next = parent, next
	if next == nil {
		l.Previous, p.Last = p.Last, n
	} else {
		after := next.links()
		l.Previous, after.Previous = after.Previous, n
	}
	if l.Previous == nil {
		p.First = n
	} else {
		N(l.Previous).links().Next = n
	}
}

// Remove takes n from its parent, if it has one. It keeps its children.
func Remove[T any, N Node[T]](n N) {
	l := n.links()
	if l.Parent == nil {
		return
	}
	p := N(l.Parent).links()
	if l.Previous == nil {
		p.First = l.Next
	} else {
		N(l.Previous).links().Next = l.Next
	}
	if l.Next == nil {
		p.Last = l.Previous
	} else {
		N(l.Next).links().Previous = l.Previous
	}
	l.Parent, l.Previous, l.Next = nil, nil, nil
}

// Children yields n's children, first to last.
func Children[T any, N Node[T]](n N) iter.Seq[N] {
	return func(yield func(N) bool) {
		for child := N(n.links().First); child != nil && yield(child); {
			child = child.links().Next
		}
	}
}

// All yields root and its descendants, depth first.
func All[T any, N Node[T]](root N) iter.Seq[N] {
	return func(yield func(N) bool) {
		for n := root; n != nil && yield(n); {
			n = following(n, root)
		}
	}
}

// Contains reports whether n, which may be nil, is root or a descendant of it. It
// climbs no more steps than root has descendants, so that building a deep chain is
// not quadratic.
func Contains[T any, N Node[T]](root, n N) bool {
	for below := root; n != nil && below != nil; n, below = n.links().Parent, following(below, root) {
		if n == root {
			return true
		}
	}
	return false
}

// following returns the node after n in root's subtree, depth first, or nil.
func following[T any, N Node[T]](n, root N) N {
	l := n.links()
	if l.First != nil {
		return l.First
	}
	for ; n != root; n, l = l.Parent, N(l.Parent).links() {
		if l.Next != nil {
			return l.Next
		}
	}
	return nil
}
