package tree_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/facet-engine/facet/internal/tree"
)

type node struct {
	tree.Links[node]
	parent   *node // the model
	children []*node
}

func (n *node) subtree() []*node {
	found := []*node{n}
	for _, child := range n.children {
		found = append(found, child.subtree()...)
	}
	return found
}

func TestRandomMovesAgreeWithSlicesOfChildren(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	nodes := make([]*node, 12)
	for i := range nodes {
		nodes[i] = new(node)
	}
	for step := range 2000 {
		n, parent := nodes[random.IntN(len(nodes))], nodes[random.IntN(len(nodes))]
		cycle := slices.Contains(n.subtree(), parent)
		if tree.Contains(n, parent) != cycle {
			t.Fatalf("step %d: Contains is not %v", step, cycle)
		}
		tree.Remove(n)
		if old := n.parent; old != nil {
			n.parent, old.children = nil, slices.DeleteFunc(old.children, func(child *node) bool { return child == n })
		}
		if !cycle {
			at := random.IntN(len(parent.children) + 1)
			tree.Insert(n, parent, append(slices.Clone(parent.children), nil)[at])
			n.parent, parent.children = parent, slices.Insert(parent.children, at, n)
		}
		for _, n := range nodes {
			var backward []*node
			for child := n.Last; child != nil; child = child.Previous {
				backward = slices.Insert(backward, 0, child)
			}
			if n.Parent != n.parent || !slices.Equal(backward, n.children) || !slices.Equal(slices.Collect(tree.Children(n)), n.children) ||
				!slices.Equal(slices.Collect(tree.All(n)), n.subtree()) {
				t.Fatalf("step %d: the links differ from the model", step)
			}
		}
	}
}
