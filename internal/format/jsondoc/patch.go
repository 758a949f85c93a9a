package jsondoc

import (
	"errors"
	"fmt"
	"slices"
)

// Limits on what the copy operations of one [Patcher] may make. Without them, a
// few lines that copy a document into itself would fill memory.
const (
	MaxCopied      = 1 << 20 // values
	MaxCopiedBytes = 32 << 20
)

// The ways that an operation fails, beside [ErrBadPointer] and [ErrNoTarget].
var (
	ErrUnknownOp  = errors.New(`"op" must be add, remove, replace, move, copy or test`)
	ErrIncomplete = errors.New("the operation is incomplete")
	ErrTestFailed = errors.New("does not have the tested value")
)

// An Operation is one entry of an RFC 6902 JSON Patch.
type Operation struct {
	Op    string // add, remove, replace, move, copy or test
	Path  Pointer
	From  Pointer // for move and copy
	Value *Node   // for add, replace and test
}

// ParseOperation reads an entry of a patch. An error is [ErrUnknownOp],
// [ErrBadPointer] or [ErrIncomplete], and comes with what was read before it.
func ParseOperation(entry *Node) (Operation, error) {
	op := Operation{Op: entry.Get("op").Text(), Value: entry.Get("value")}
	if !slices.Contains([]string{"add", "remove", "replace", "move", "copy", "test"}, op.Op) {
		return op, ErrUnknownOp
	}
	var err error
	if op.Path, err = pointerMember(entry, "path"); err != nil {
		return op, err
	}
	switch {
	case op.Op == "move" || op.Op == "copy":
		op.From, err = pointerMember(entry, "from")
	case op.Op != "remove" && op.Value == nil:
		err = fmt.Errorf(`%w: it has no "value"`, ErrIncomplete)
	}
	return op, err
}

func pointerMember(entry *Node, name string) (Pointer, error) {
	text, ok := entry.Get(name).Str()
	if !ok {
		return nil, fmt.Errorf("%w: it has no %q string", ErrIncomplete, name)
	}
	return ParsePointer(text)
}

// A Patcher applies the operations of one patch to Root, in place.
type Patcher struct {
	Root *Node
	// Above is how many arrays and objects enclose Root. With them, no operation
	// may nest values over [MaxDepth] deep.
	Above int
	// Copied is what has counted against the limits. It may carry over from another patch.
	Copied Size
}

// Apply carries out op, copying its value. A failure changes nothing.
func (p *Patcher) Apply(op Operation) error {
	if op.Value == nil && (op.Op == "add" || op.Op == "replace" || op.Op == "test") {
		return fmt.Errorf(`%w: it has no "value"`, ErrIncomplete)
	}
	if err := p.admit(op); err != nil {
		return err
	}
	switch op.Op {
	case "add":
		return p.Root.Add(op.Path, op.Value.Clone())
	case "remove":
		_, err := p.Root.Remove(op.Path)
		return err
	case "move":
		return p.move(op.From, op.Path)
	case "copy":
		return p.copy(op.From, op.Path)
	case "replace", "test":
		switch target := p.Root.Find(op.Path); {
		case target == nil:
			return p.Root.missing(op.Path)
		case op.Op == "replace":
			target.Replace(op.Value.Clone())
		case !target.Equal(op.Value):
			return fmt.Errorf("%s %w", op.Path, ErrTestFailed)
		}
		return nil
	default:
		return ErrUnknownOp
	}
}

// admit holds op to the limits. A move to a deeper place counts as a copy, since
// the value has to be walked.
func (p *Patcher) admit(op Operation) error {
	value := op.Value
	switch {
	case op.Op == "copy" || op.Op == "move" && len(op.Path) > len(op.From):
		value = p.Root.Find(op.From)
		limit := Size{MaxCopied, MaxCopiedBytes}
		if !p.Copied.Over(limit) {
			p.Copied = p.Copied.Plus(value.Size())
		}
		if p.Copied.Over(limit) {
			return fmt.Errorf("the patch copies over the limit of %d values or %d MiB", MaxCopied, MaxCopiedBytes>>20)
		}
	case op.Op != "add" && op.Op != "replace":
		return nil
	}
	if value.DeeperThan(MaxDepth - p.Above - len(op.Path)) {
		return fmt.Errorf("the result would be nested over %d deep", MaxDepth)
	}
	return nil
}

func (p *Patcher) copy(from, to Pointer) error {
	value := p.Root.Find(from)
	if value == nil {
		return p.Root.missing(from)
	}
	return p.Root.Add(to, value.Clone())
}

func (p *Patcher) move(from, to Pointer) error {
	value := p.Root.Find(from)
	switch {
	case value == nil:
		return p.Root.missing(from)
	case slices.Equal(from, to):
		return nil
	case len(from) < len(to) && slices.Equal(from, to[:len(from)]):
		return fmt.Errorf("%s cannot move into itself", from)
	}
	parent := p.Root.Find(from[:len(from)-1])
	place := slices.Index(parent.children, value)
	parent.RemoveAt(place)
	err := p.Root.Add(to, value)
	switch {
	case err == nil:
	case parent.kind == Array:
		parent.Insert(place, value)
	default:
		parent.SetAt(place, value.name, value)
	}
	return err
}
