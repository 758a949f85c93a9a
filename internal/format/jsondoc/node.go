// Package jsondoc is the one place that reads and writes users' JSON files.
//
// [Parse] gives a tree of [Node] values that keeps member order, the text of
// numbers and the place that each value came from. Change a tree with its
// methods, with a [Pointer], with a [Patcher] or with [Merge]. [Node.Format]
// writes a tree in O3DE's layout; a [Document] writes it over the bytes that it
// was read from, so that what was not touched stays as it was.
package jsondoc

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/facet-engine/facet/problem"
)

// A Kind is one of JSON's types, or Absent for a nil node.
type Kind uint8

// The kinds of node.
const (
	Absent Kind = iota
	Null
	Bool
	Number
	String
	Array
	Object
)

// String names the kind as a message would: "a number", "an object".
func (k Kind) String() string {
	return [...]string{"nothing", "null", "a boolean", "a number", "a string", "an array", "an object"}[k]
}

// indexFrom is the member count from which a map beats searching.
const indexFrom = 24

// A Node is a JSON value. A nil node is an absent value: every method that only
// reads accepts it, so lookups chain. Many goroutines may read a tree at once.
//
// A member's name is kept in its node, so putting a node into a container takes
// ownership of it. Clone one that another tree holds.
type Node struct {
	name     string
	text     string
	children []*Node
	index    map[string]*Node // members by name, in large objects
	source   *source
	// Byte offsets in source. nameAt equals start for a value with no name.
	nameAt, start, end int32
	kind               Kind
}

// NewNull returns null.
func NewNull() *Node { return &Node{kind: Null, text: "null"} }

// NewBool returns true or false.
func NewBool(v bool) *Node { return &Node{kind: Bool, text: strconv.FormatBool(v)} }

// NewString returns a string.
func NewString(v string) *Node { return &Node{kind: String, text: v} }

// NewInt returns an exact signed integer.
func NewInt(v int64) *Node { return &Node{kind: Number, text: strconv.FormatInt(v, 10)} }

// NewUint returns an exact unsigned integer.
func NewUint(v uint64) *Node { return &Node{kind: Number, text: strconv.FormatUint(v, 10)} }

// NewFloat returns a number written as O3DE writes it: 2.0, 0.5, 9.5e-7.
// JSON has no infinities or NaN, which give null.
func NewFloat(v float64) *Node {
	size := math.Abs(v)
	switch {
	case math.IsNaN(v) || math.IsInf(v, 0):
		return NewNull()
	case size != 0 && (size < 1e-6 || size >= 1e21):
		digits, exponent, _ := strings.Cut(strconv.FormatFloat(v, 'e', -1, 64), "e")
		power, _ := strconv.Atoi(exponent)
		return &Node{kind: Number, text: digits + "e" + strconv.Itoa(power)}
	case v == math.Trunc(v):
		return &Node{kind: Number, text: strconv.FormatFloat(v, 'f', -1, 64) + ".0"}
	default:
		return &Node{kind: Number, text: strconv.FormatFloat(v, 'f', -1, 64)}
	}
}

// NewNumber returns a number with the given text, which is not checked.
func NewNumber(text string) *Node { return &Node{kind: Number, text: text} }

// NewArray returns an array of the given elements.
func NewArray(elements ...*Node) *Node { return &Node{kind: Array, children: elements} }

// NewObject returns an empty object. Calls of [Node.Set] chain to fill it.
func NewObject() *Node { return &Node{kind: Object} }

// Kind returns the value's type.
func (n *Node) Kind() Kind {
	if n == nil {
		return Absent
	}
	return n.kind
}

// Name returns the name of an object's member.
func (n *Node) Name() string {
	if n == nil {
		return ""
	}
	return n.name
}

// Text returns a string's value, or a number, boolean or null as it was written.
// It is empty for the other kinds.
func (n *Node) Text() string {
	if n == nil {
		return ""
	}
	return n.text
}

// Str returns the value of a string, and whether n is one.
func (n *Node) Str() (string, bool) {
	if n.Kind() != String {
		return "", false
	}
	return n.text, true
}

// Bool returns the value of a boolean, and whether n is one.
func (n *Node) Bool() (value, ok bool) {
	ok = n.Kind() == Bool
	return ok && n.text == "true", ok
}

// Float returns the value of a number, and whether n is one that fits.
func (n *Node) Float() (float64, bool) {
	if n.Kind() != Number {
		return 0, false
	}
	v, err := strconv.ParseFloat(n.text, 64)
	return v, err == nil
}

// Int returns the value of a number written as an integer, and whether n is one
// that fits.
func (n *Node) Int() (int64, bool) {
	if n.Kind() != Number {
		return 0, false
	}
	v, err := strconv.ParseInt(n.text, 10, 64)
	return v, err == nil
}

// Uint is like [Node.Int] for unsigned integers.
func (n *Node) Uint() (uint64, bool) {
	if n.Kind() != Number {
		return 0, false
	}
	v, err := strconv.ParseUint(n.text, 10, 64)
	return v, err == nil
}

// Children returns an object's members or an array's elements, in order. The
// slice is the node's own: do not change it, or keep it across a change.
func (n *Node) Children() []*Node {
	if n == nil {
		return nil
	}
	return n.children
}

// Len returns the number of members or elements.
func (n *Node) Len() int { return len(n.Children()) }

// At returns the member or element at position i, or nil.
func (n *Node) At(i int) *Node {
	if i < 0 || i >= n.Len() {
		return nil
	}
	return n.children[i]
}

// Get returns an object's member, or nil, in constant time.
func (n *Node) Get(name string) *Node {
	if n.Kind() != Object {
		return nil
	}
	if n.index != nil {
		return n.index[name]
	}
	for _, member := range slices.Backward(n.children) {
		if member.name == name {
			return member
		}
	}
	return nil
}

// Position returns where the value was read from. Copies keep it, and it is zero
// for a value made by code. Columns count bytes.
func (n *Node) Position() problem.Position {
	if n == nil {
		return problem.Position{}
	}
	return n.source.position(int(n.start))
}

// NamePosition is like [Node.Position] for the name before a member's value.
func (n *Node) NamePosition() problem.Position {
	if n == nil {
		return problem.Position{}
	}
	return n.source.position(int(n.nameAt))
}

// SetOrigin makes n and everything in it report origin, such as a command-line
// flag, as its file, with no line. It returns n.
func (n *Node) SetOrigin(origin string) *Node {
	from := &source{name: origin}
	n.walk(func(each *Node) { each.source = from })
	return n
}

func (n *Node) walk(visit func(*Node)) {
	visit(n)
	for _, child := range n.children {
		child.walk(visit)
	}
}

// DeeperThan reports whether n nests more than depth arrays and objects.
func (n *Node) DeeperThan(depth int) bool {
	if n.Kind() == Array || n.Kind() == Object {
		depth--
	}
	return depth < 0 || slices.ContainsFunc(n.Children(), func(child *Node) bool { return child.DeeperThan(depth) })
}
