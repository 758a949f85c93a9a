package jsondoc

import (
	"slices"
	"strings"
)

// Set gives the object n a member, in the place of one of that name or else
// last. It returns n.
func (n *Node) Set(name string, value *Node) *Node { return n.SetAt(n.Len(), name, value) }

// SetSorted is like [Node.Set], but keeps names that are in byte order so.
func (n *Node) SetSorted(name string, value *Node) *Node {
	i, _ := slices.BinarySearchFunc(n.children, name, func(member *Node, name string) int {
		return strings.Compare(member.name, name)
	})
	return n.SetAt(i, name, value)
}

// SetAt is like [Node.Set], but a new member goes at position i.
func (n *Node) SetAt(i int, name string, value *Node) *Node {
	value.name = name
	if old := n.Get(name); old != nil {
		n.children[slices.Index(n.children, old)] = value
	} else {
		n.children = slices.Insert(n.children, i, value)
	}
	if n.index != nil {
		n.index[name] = value
	} else {
		n.reindex()
	}
	return n
}

// Delete removes an object's member and returns it, or nil if there is none.
func (n *Node) Delete(name string) *Node {
	old := n.Get(name)
	if old == nil {
		return nil
	}
	return n.RemoveAt(slices.Index(n.children, old))
}

// DeleteFunc removes the members or elements for which drop is true, in one pass.
func (n *Node) DeleteFunc(drop func(child *Node) bool) {
	if n != nil {
		n.children = slices.DeleteFunc(n.children, drop)
		n.reindex()
	}
}

// SortFunc puts the members or elements in order, keeping that of equal ones.
func (n *Node) SortFunc(compare func(a, b *Node) int) {
	slices.SortStableFunc(n.Children(), compare)
}

// Append adds elements to the end of the array n and returns n.
func (n *Node) Append(elements ...*Node) *Node {
	n.children = append(n.children, elements...)
	return n
}

// Insert adds an element to the array n at position i.
func (n *Node) Insert(i int, element *Node) { n.children = slices.Insert(n.children, i, element) }

// RemoveAt removes the member or element at position i and returns it.
func (n *Node) RemoveAt(i int) *Node {
	old := n.children[i]
	n.children = slices.Delete(n.children, i, i+1)
	delete(n.index, old.name)
	return old
}

// Replace overwrites n with value in constant time, keeping n's name and its
// place in its container. Do not use value afterwards.
func (n *Node) Replace(value *Node) {
	name := n.name
	*n = *value
	n.name = name
}

func (n *Node) reindex() {
	n.index = nil
	if n.kind == Object && len(n.children) >= indexFrom {
		n.index = make(map[string]*Node, len(n.children))
		for _, member := range n.children {
			n.index[member.name] = member
		}
	}
}

// Count returns the number of values in n, itself included.
func (n *Node) Count() int {
	if n == nil {
		return 0
	}
	count := 1
	for _, child := range n.children {
		count += child.Count()
	}
	return count
}

// Clone returns a deep copy, which reports the same positions.
func (n *Node) Clone() *Node {
	if n == nil {
		return nil
	}
	count := n.Count()
	room := arena{nodes: make([]Node, count), links: make([]*Node, count-1)}
	return room.clone(n)
}

// An arena hands out nodes and child lists from a few large allocations.
type arena struct {
	nodes []Node
	links []*Node
	batch int // how many to allocate when they run out
}

func (a *arena) node() *Node {
	if len(a.nodes) == 0 {
		a.nodes = make([]Node, a.batch)
	}
	n := &a.nodes[0]
	a.nodes = a.nodes[1:]
	return n
}

func (a *arena) list(size int) []*Node {
	if len(a.links) < size {
		a.links = make([]*Node, max(size, a.batch))
	}
	list := a.links[:size:size]
	a.links = a.links[size:]
	return list
}

func (a *arena) clone(n *Node) *Node {
	c := a.node()
	*c = *n
	c.children = a.list(len(n.children))
	for i, child := range n.children {
		c.children[i] = a.clone(child)
	}
	if n.index != nil {
		c.reindex()
	}
	return c
}

// ShallowClone returns a copy of n that shares n's children, for copy on write.
// Set, Delete, Insert and the like on the copy leave n as it is.
func (n *Node) ShallowClone() *Node {
	if n == nil {
		return nil
	}
	c := *n
	c.children = slices.Clone(n.children)
	c.reindex()
	return &c
}

// Equal reports whether two values are the same JSON. Member order does not
// matter, 1 equals 1.0, and integers are compared exactly.
func (n *Node) Equal(other *Node) bool {
	if n.Kind() != other.Kind() || n.Len() != other.Len() {
		return false
	}
	if n.Kind() == Number && n.text != other.text {
		a, okA := n.Float()
		b, okB := other.Float()
		bothIntegers := !strings.ContainsAny(n.text+other.text, ".eE")
		return okA && okB && a == b && (!bothIntegers || a == 0)
	}
	for i, child := range n.Children() {
		counterpart := other.children[i]
		if n.kind == Object {
			counterpart = other.Get(child.name)
		}
		if !child.Equal(counterpart) {
			return false
		}
	}
	return n.Text() == other.Text()
}

// Merge applies patch to target as an RFC 7386 merge patch and returns the
// result. It changes target, which may be nil, and copies what it takes from patch.
func Merge(target, patch *Node) *Node {
	if patch.Kind() != Object {
		return patch.Clone()
	}
	if target.Kind() != Object {
		empty := *patch
		empty.children, empty.index = nil, nil
		target = &empty
	}
	deletes := false
	for _, member := range patch.children {
		switch old := target.Get(member.name); {
		case member.kind == Null:
			deletes = deletes || old != nil
		case old != nil:
			old.Replace(Merge(old, member))
		default:
			target.Set(member.name, Merge(nil, member))
		}
	}
	if deletes {
		target.DeleteFunc(func(member *Node) bool { return patch.Get(member.name).Kind() == Null })
	}
	return target
}
