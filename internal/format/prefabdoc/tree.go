package prefabdoc

import (
	"strconv"

	"github.com/facet-engine/facet/internal/format/jsondoc"
)

// A tree is an expansion while it is being made. It shares nodes with other
// files, and so copies each one before it first changes it.
type tree struct {
	types     *typeTable
	expansion *expansion
	root      *jsondoc.Node
	owned     map[*jsondoc.Node]bool
	reshaped  map[*jsondoc.Node]bool // instances to which patches added entities, or removed some
	patcher   jsondoc.Patcher        // one for the file, as it bounds what patches copy
	copied    jsondoc.Size           // what patches copied or moved
	eager     bool                   // copy all of a node's children along with it
	twins     map[patchedTwin]bool   // true where the place that is read is patched
}

func newTree(types *typeTable, root *jsondoc.Node, e *expansion) *tree {
	t := &tree{types: types, expansion: e, owned: map[*jsondoc.Node]bool{}, reshaped: map[*jsondoc.Node]bool{}}
	t.root = t.adopt(root.ShallowClone())
	return t
}

// adopt marks a node that nothing else refers to.
func (t *tree) adopt(n *jsondoc.Node) *jsondoc.Node {
	t.owned[n] = true
	return n
}

// own returns a child of an owned node, copied if it was shared, or nil.
func (t *tree) own(parent *jsondoc.Node, step string) *jsondoc.Node {
	child := parent.Find(jsondoc.Pointer{step})
	if child == nil || t.owned[child] {
		return child
	}
	return t.put(parent, step, t.clone(child))
}

// manyPatches is where looking for each patched child's place among its
// siblings starts to cost more than copying all of them.
const manyPatches = 256

func (t *tree) clone(n *jsondoc.Node) *jsondoc.Node {
	if !t.eager || n.Len() < manyPatches || n.Kind() != jsondoc.Object {
		return n.ShallowClone()
	}
	copied := jsondoc.NewObject()
	for _, child := range n.Children() {
		copied.Set(child.Name(), t.adopt(child.ShallowClone()))
	}
	return copied
}

// put makes a new node the child of an owned one, in place of any other.
func (t *tree) put(parent *jsondoc.Node, step string, child *jsondoc.Node) *jsondoc.Node {
	if parent.Kind() == jsondoc.Array {
		i, _ := strconv.Atoi(step)
		parent.RemoveAt(i)
		parent.Insert(i, child)
	} else {
		parent.Set(step, child)
	}
	return t.adopt(child)
}

// ownPath owns the nodes from n along p, and returns the last, or nil.
func (t *tree) ownPath(n *jsondoc.Node, p jsondoc.Pointer) *jsondoc.Node {
	for _, step := range p {
		n = t.own(n, step)
	}
	return n
}

// stepTo returns the pointer step from parent to its child at position i.
func stepTo(parent *jsondoc.Node, i int) string {
	if parent.Kind() == jsondoc.Array {
		return strconv.Itoa(i)
	}
	return parent.At(i).Name()
}
