package jsondoc

import (
	"fmt"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// A layout says how new content is written.
type layout struct {
	newline string // empty puts everything on one line
	indent  string // one level
	space   string // after a colon, and after a comma within a line
	ascii   bool   // escape other characters
}

func o3deLayout() layout { return layout{newline: "\n", indent: "    ", space: " "} }

// Format returns n in O3DE's layout: four spaces a level, one member or element
// a line, and no final newline.
func (n *Node) Format() []byte { return o3deLayout().appendValue(nil, n, "") }

// String returns n as JSON with no white space. An absent value gives null.
func (n *Node) String() string { return string(layout{}.appendValue(nil, n, "")) }

// appendValue writes n as part of a line that starts with margin.
func (l layout) appendValue(out []byte, n *Node, margin string) []byte {
	brackets := "[]"
	switch n.Kind() {
	case Absent:
		return append(out, "null"...)
	case String:
		return l.appendString(out, n.text)
	case Null, Bool, Number:
		return append(out, n.text...)
	case Object:
		brackets = "{}"
	}
	out = append(out, brackets[0])
	inner := margin + l.indent
	for i, child := range n.children {
		if i > 0 {
			out = append(out, ',')
		}
		if l.newline != "" {
			out = append(append(out, l.newline...), inner...)
		} else if i > 0 {
			out = append(out, l.space...)
		}
		out = l.appendChild(out, n.kind, child, inner)
	}
	if l.newline != "" && len(n.children) > 0 {
		out = append(append(out, l.newline...), margin...)
	}
	return append(out, brackets[1])
}

func (l layout) appendChild(out []byte, parent Kind, child *Node, margin string) []byte {
	if parent == Object {
		out = append(append(l.appendString(out, child.name), ':'), l.space...)
	}
	return l.appendValue(out, child, margin)
}

func (l layout) appendString(out []byte, text string) []byte {
	start := len(out)
	// The only error is invalid UTF-8, which is written as U+FFFD.
	out, _ = jsontext.AppendQuote(out, text)
	if !l.ascii {
		return out
	}
	quoted := string(out[start:])
	out = out[:start]
	for _, unit := range utf16.Encode([]rune(quoted)) {
		if unit < utf8.RuneSelf {
			out = append(out, byte(unit))
		} else {
			out = fmt.Appendf(out, `\u%04x`, unit)
		}
	}
	return out
}
