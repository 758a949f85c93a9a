package jsondoc

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Limits on what is read, far above real use.
const (
	MaxSize  = 256 << 20 // bytes in a file
	MaxDepth = 256       // objects and arrays inside one another
)

// Options say what a kind of file may hold beyond strict JSON. A byte order mark
// and invalid UTF-8 in strings are always accepted.
type Options struct {
	Comments       bool // both // and /* */
	TrailingCommas bool
	TrailingText   bool // ignore what follows the root value
	// KeepDuplicates keeps every member of a repeated name, in a tree that is
	// then only for reading. Otherwise the last one wins.
	KeepDuplicates bool
}

// Parse reads a JSON value. The tree does not refer to data, and reports name as
// its file. An error is a *problem.Problem.
func Parse(name string, data []byte, options Options) (*Node, error) {
	if len(data) > MaxSize {
		return nil, tooLarge(name)
	}
	return parseSource(&source{name: name, text: string(data)}, data, options)
}

// ReadFile returns the bytes of the file at path in fsys, or on disk if fsys is
// nil. It refuses more than [MaxSize]. An error is a *problem.Problem that calls
// the file name and wraps the cause, such as fs.ErrNotExist.
func ReadFile(fsys fs.FS, path, name string) ([]byte, error) {
	open := func(path string) (fs.File, error) { return os.Open(path) }
	if fsys != nil {
		open = fsys.Open
	}
	file, err := open(path)
	if err != nil {
		return nil, cannotRead(name, err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, cannotRead(name, err)
	}
	if info.Size() > MaxSize {
		return nil, tooLarge(name)
	}
	data := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	if _, err := data.ReadFrom(io.LimitReader(file, MaxSize+1)); err != nil {
		return nil, cannotRead(name, err)
	}
	return data.Bytes(), nil
}

func parseSource(from *source, data []byte, options Options) (*Node, error) {
	root, err := newParser(from, data, options).document()
	// Most files are plain JSON, so only the others pay for a second pass.
	if err != nil && (options.Comments || options.TrailingCommas) {
		data = bytes.Clone(data)
		if options.Comments {
			blankComments(data)
		}
		if options.TrailingCommas {
			blankTrailingCommas(data)
		}
		root, err = newParser(from, data, options).document()
	}
	if err != nil {
		return nil, diagnose(from, data, options, err)
	}
	return root, nil
}

var (
	errTooDeep      = errors.New("too deeply nested")
	errTrailingText = errors.New("there is text after the end of the JSON value")
)

// A syntaxError is a failure at an offset in the file.
type syntaxError struct {
	offset int
	cause  error
}

type parser struct {
	decoder *jsontext.Decoder
	options Options
	source  *source
	data    []byte // the source's text, perhaps with comments blank
	base    int    // where the decoder's input starts in data
	arena   arena
	pending []*Node // the children of the containers that are open
}

func newParser(from *source, data []byte, options Options) *parser {
	input := bytes.TrimPrefix(data, []byte(byteOrderMark))
	const bytesPerNode, largestBatch = 32, 2048
	return &parser{
		// The decoder reads a bytes.Buffer in place.
		decoder: jsontext.NewDecoder(bytes.NewBuffer(input), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)),
		options: options,
		source:  from,
		data:    data,
		base:    len(data) - len(input),
		arena:   arena{batch: min(len(data)/bytesPerNode+1, largestBatch)},
	}
}

func (p *parser) document() (*Node, *syntaxError) {
	root, err := p.value(0)
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return nil, &syntaxError{p.base + int(syntax.ByteOffset), syntax.Err}
	}
	if err != nil {
		return nil, &syntaxError{p.offset(), err}
	}
	if rest := bytes.TrimLeft(p.data[root.end:], whitespace); len(rest) > 0 && !p.options.TrailingText {
		return nil, &syntaxError{len(p.data) - len(rest), errTrailingText}
	}
	return root, nil
}

func (p *parser) offset() int { return p.base + int(p.decoder.InputOffset()) }

func (p *parser) value(depth int) (*Node, error) {
	n := p.arena.node()
	n.source = p.source
	switch p.decoder.PeekKind() {
	case '{':
		n.kind = Object
		return n, p.container(n, '}', depth+1)
	case '[':
		n.kind = Array
		return n, p.container(n, ']', depth+1)
	case '"':
		n.kind = String
	case '0':
		n.kind = Number
	case 'n':
		n.kind = Null
	default:
		n.kind = Bool
	}
	var err error
	n.text, n.start, err = p.scalar()
	n.nameAt, n.end = n.start, int32(p.offset())
	return n, err
}

// scalar reads a name or a value with no children. The text shares the source's
// memory unless it has escapes.
func (p *parser) scalar() (text string, start int32, err error) {
	raw, err := p.decoder.ReadValue()
	if err != nil {
		return "", 0, err
	}
	end := p.offset()
	start = int32(end - len(raw))
	text = p.source.text[start:end]
	switch {
	case text[0] != '"':
		return text, start, nil
	case strings.IndexByte(text, '\\') < 0:
		return text[1 : len(text)-1], start, nil
	}
	// The only error left is invalid UTF-8, which comes back as U+FFFD.
	unquoted, _ := jsontext.AppendUnquote(nil, text)
	return string(unquoted), start, nil
}

func (p *parser) container(n *Node, closer jsontext.Kind, depth int) error {
	if _, err := p.decoder.ReadToken(); err != nil {
		return err
	}
	if depth > MaxDepth {
		return errTooDeep
	}
	n.start = int32(p.offset() - 1)
	n.nameAt = n.start
	first := len(p.pending)
	for p.decoder.PeekKind() != closer {
		child, err := p.child(n.kind, depth)
		if err != nil {
			return err
		}
		p.pending = append(p.pending, child)
	}
	if _, err := p.decoder.ReadToken(); err != nil {
		return err
	}
	n.end = int32(p.offset())
	n.children = p.arena.list(len(p.pending) - first)
	copy(n.children, p.pending[first:])
	p.pending = p.pending[:first]
	n.reindex()
	if n.kind == Object && !p.options.KeepDuplicates {
		n.children = n.winners()
	}
	return nil
}

func (p *parser) child(parent Kind, depth int) (*Node, error) {
	if parent == Array {
		return p.value(depth)
	}
	name, nameAt, err := p.scalar()
	if err != nil {
		return nil, err
	}
	member, err := p.value(depth)
	member.name, member.nameAt = name, nameAt
	return member, err
}

// winners returns n's children without the members that a later one of the same
// name hides.
func (n *Node) winners() []*Node {
	if n.kind != Object || len(n.index) == len(n.children) {
		return n.children
	}
	for i, member := range n.children {
		if n.Get(member.name) == member {
			continue
		}
		kept := n.children[:i:i]
		for _, later := range n.children[i:] {
			if n.Get(later.name) == later {
				kept = append(kept, later)
			}
		}
		return kept
	}
	return n.children
}
