package jsondoc

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// The ways that using a pointer fails.
var (
	ErrBadPointer = errors.New("not a JSON Pointer")
	ErrNoTarget   = errors.New("does not exist")
)

// A Pointer is an RFC 6901 JSON Pointer, as its unescaped steps. The empty one
// names the root.
type Pointer []string

// ParsePointer reads a pointer such as "/Entities/Entity_[1]/Name".
func ParsePointer(text string) (Pointer, error) {
	if text == "" {
		return nil, nil
	}
	if text[0] != '/' {
		return nil, fmt.Errorf("%q is %w: it must start with /", text, ErrBadPointer)
	}
	steps := Pointer(strings.Split(text[1:], "/"))
	if len(steps) > MaxDepth {
		return nil, fmt.Errorf("%.40q... is %w: it has over %d steps", text, ErrBadPointer, MaxDepth)
	}
	if tildes := strings.Count(text, "~"); tildes > 0 {
		if tildes != strings.Count(text, "~0")+strings.Count(text, "~1") {
			return nil, fmt.Errorf("%q is %w: write ~ as ~0, and / in a name as ~1", text, ErrBadPointer)
		}
		for i, step := range steps {
			steps[i] = strings.ReplaceAll(strings.ReplaceAll(step, "~1", "/"), "~0", "~")
		}
	}
	return steps, nil
}

// String returns the pointer's text.
func (p Pointer) String() string {
	var text strings.Builder
	for _, step := range p {
		text.WriteByte('/')
		text.WriteString(strings.ReplaceAll(strings.ReplaceAll(step, "~", "~0"), "/", "~1"))
	}
	return text.String()
}

// Find returns the value that p names in n, or nil.
func (n *Node) Find(p Pointer) *Node {
	for _, step := range p {
		if n.Kind() == Array {
			n = n.At(elementIndex(step))
		} else {
			n = n.Get(step)
		}
	}
	return n
}

// elementIndex returns the array position that step names, or -1.
func elementIndex(step string) int {
	i, err := strconv.ParseUint(step, 10, 31)
	if err != nil || len(step) > 1 && step[0] == '0' {
		return -1
	}
	return int(i)
}

// missing returns an error that names the first step of p that n lacks.
func (n *Node) missing(p Pointer) error {
	found := 0
	for ; found < len(p)-1; found++ {
		if n = n.Find(p[found : found+1]); n == nil {
			break
		}
	}
	return fmt.Errorf("%s %w", p[:min(found+1, len(p))], ErrNoTarget)
}

// Add is RFC 6902's add: it sets a member, or inserts an element at a position
// or at "-", the end. The parent must exist. A failure changes nothing.
func (n *Node) Add(p Pointer, value *Node) error {
	if len(p) == 0 {
		n.Replace(value)
		return nil
	}
	parent, last := n.Find(p[:len(p)-1]), p[len(p)-1]
	switch i := elementIndex(last); {
	case parent.Kind() == Object:
		if old := parent.Get(last); old != nil {
			old.Replace(value)
		} else {
			parent.Set(last, value)
		}
	case parent.Kind() == Array && last == "-":
		parent.Append(value)
	case parent.Kind() == Array && i >= 0 && i <= parent.Len():
		parent.Insert(i, value)
	default:
		return n.missing(p)
	}
	return nil
}

// Put makes value the one that p names, replacing what is there and creating
// missing parents as objects. It fails, changing nothing, where p leads through
// a value with no children or past the end of an array.
func (n *Node) Put(p Pointer, value *Node) error {
	if old := n.Find(p); old != nil {
		old.Replace(value)
		return nil
	}
	last := len(p)
	for ; last > 1 && n.Find(p[:last-1]) == nil; last-- {
		value = NewObject().Set(p[last-1], value)
	}
	return n.Add(p[:last], value)
}

// Remove takes out the value that p names and returns it.
func (n *Node) Remove(p Pointer) (*Node, error) {
	if len(p) == 0 {
		return nil, errors.New("the root value cannot be removed")
	}
	if n.Find(p) == nil {
		return nil, n.missing(p)
	}
	parent, last := n.Find(p[:len(p)-1]), p[len(p)-1]
	if parent.kind == Array {
		return parent.RemoveAt(elementIndex(last)), nil
	}
	return parent.Delete(last), nil
}
