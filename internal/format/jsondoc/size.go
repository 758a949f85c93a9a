package jsondoc

import "unicode/utf8"

// A Size is how much JSON there is. Copies of a node share its text, so memory
// says nothing of what a tree will take once it is written.
type Size struct {
	Values int
	Bytes  int // as text with no white space, at most
}

// Plus returns the sum of two sizes.
func (s Size) Plus(other Size) Size { return Size{s.Values + other.Values, s.Bytes + other.Bytes} }

// Over reports whether s exceeds the limit in values or in bytes.
func (s Size) Over(limit Size) bool { return s.Values > limit.Values || s.Bytes > limit.Bytes }

// Size returns the size of n, with its name and all that is in it.
func (n *Node) Size() Size {
	size := n.OwnSize()
	for _, child := range n.Children() {
		size = size.Plus(child.Size())
	}
	return size
}

// OwnSize is [Node.Size] without the members or elements.
func (n *Node) OwnSize() Size {
	if n == nil {
		return Size{}
	}
	const punctuation = len(`"":"",`)
	return Size{1, EscapedLen(n.name) + EscapedLen(n.text) + punctuation}
}

// EscapedLen returns the most that text takes inside a JSON string, whether this
// package or encoding/json writes it.
func EscapedLen(text string) int {
	size := len(text)
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			size++
		case r < ' ' || r == '<' || r == '>' || r == '&' || r == '\u2028' || r == '\u2029' || r == utf8.RuneError:
			size += len(`\u0000`) - 1
		}
	}
	return size
}
