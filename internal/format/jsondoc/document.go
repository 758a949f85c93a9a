package jsondoc

import (
	"cmp"
	"strings"
)

// A Document is a file being edited. Change Root in any way, as often as you
// like; [Document.Bytes] then works out the difference from the file in one pass.
type Document struct {
	Root *Node
	// ASCII writes other characters of new strings as \uXXXX, as manifests do.
	ASCII bool

	source  *source
	options Options
}

// ParseDocument is [Parse] for a file that will be saved again.
func ParseDocument(name string, data []byte, options Options) (*Document, error) {
	root, err := Parse(name, data, options)
	if err != nil {
		return nil, err
	}
	return &Document{Root: root, source: root.source, options: options}, nil
}

// Bytes returns the file with Root's content. What is unchanged keeps its bytes,
// as do the byte order mark, line ends and comments, except the comments inside
// a removed value or after it on its line. New content is laid out like its
// surroundings. A Document that was not parsed is written in O3DE's layout.
func (d *Document) Bytes() []byte {
	if d.source == nil {
		fresh := o3deLayout()
		fresh.ascii = d.ASCII
		return fresh.appendValue(nil, d.Root, "")
	}
	// Parsing again spares every reader the memory of a second tree.
	text := d.source.text
	data := []byte(text)
	options := d.options
	options.KeepDuplicates = true
	old, _ := parseSource(d.source, data, options) // it parsed before
	blankComments(data)

	w := rewriter{text: text, blank: string(data), out: data[:0], layout: layoutOf(text, old)}
	w.layout.ascii = d.ASCII
	w.write(text[:old.start])
	w.value(old, d.Root, place{ownLine: true})
	w.write(text[old.end:])
	return w.out
}

// layoutOf returns the line end and indentation that a file uses.
func layoutOf(text string, root *Node) layout {
	l := o3deLayout()
	if i := strings.IndexAny(text, "\r\n"); i >= 0 && text[i] == '\r' {
		l.newline = "\r"
		if strings.HasPrefix(text[i:], "\r\n") {
			l.newline = "\r\n"
		}
	}
	if first := root.At(0); first != nil {
		margin, _ := marginAfter(text[root.start:first.nameAt])
		l.indent = cmp.Or(margin, l.indent)
	}
	return l
}

// marginAfter returns the indentation of the last line of gap, and whether gap
// starts a line at all.
func marginAfter(gap string) (string, bool) {
	i := strings.LastIndexAny(gap, "\r\n")
	if i < 0 {
		return "", false
	}
	line := gap[i+1:]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))], true
}
