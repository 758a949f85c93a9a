package settings

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/problem"
)

// A Source is a settings file, or a folder of them.
type Source struct {
	FS   fs.FS  // nil for the disk
	Path string // in FS, or on disk
	Name string // what problems and origins call it; Path if empty
	// Strict refuses a file with a repeated name, or with text after its closing
	// bracket. Otherwise the earlier member and that text are ignored, as in O3DE.
	Strict bool
}

func (s Source) name() string { return cmp.Or(s.Name, s.Path) }

// join returns the source at a slash-separated path from s.
func (s Source) join(relative string) Source {
	joined := Source{FS: s.FS, Path: path.Join(s.Path, relative), Name: path.Join(filepath.ToSlash(s.name()), relative), Strict: s.Strict}
	if s.FS == nil {
		joined.Path = filepath.Join(s.Path, relative)
	}
	return joined
}

func (s Source) read() ([]byte, error) { return jsondoc.ReadFile(s.FS, s.Path, s.name()) }

func (s Source) list() ([]fs.DirEntry, error) {
	if s.FS == nil {
		return os.ReadDir(s.Path)
	}
	return fs.ReadDir(s.FS, cmp.Or(s.Path, "."))
}

func (s Source) hasExtension(extension string) bool {
	return strings.EqualFold(path.Ext(s.Path), extension)
}

const (
	mergeExtension = ".setreg"
	patchExtension = ".setregpatch"
)

// MergeFile merges a file into the value at the pointer anchor, "" for the whole
// registry. A file whose name ends in .setregpatch is a JSON Patch (RFC 6902), and
// any other a merge patch (RFC 7386).
//
// A file that cannot be read, or would make the settings too large, changes
// nothing. A JSON Patch ends at its first failing operation, and those before it
// stay.
func (r *Registry) MergeFile(file Source, anchor string) error {
	return r.mergeFile(file, anchor, func(*problem.Problem) {})
}

func (r *Registry) mergeFile(file Source, anchor string, warn func(*problem.Problem)) error {
	data, err := file.read()
	if err != nil {
		return err
	}
	return r.merge(file, data, anchor, warn)
}

// parseFile reads a file and its imports. Like O3DE it ignores what follows the
// root value, but it warns, since one } too many would lose the rest of the file.
func parseFile(file Source, data []byte, warn func(*problem.Problem)) (content *jsondoc.Node, copied jsondoc.Size, err error) {
	options := jsondoc.Options{Comments: true, TrailingCommas: true}
	var imports importer
	content, strict := imports.parse(file, data, options)
	if file.Strict || !errors.Is(strict, jsondoc.InvalidJSON) {
		return content, imports.copied, strict
	}
	imports, options.TrailingText = importer{}, true
	if content, err = imports.parse(file, data, options); err == nil {
		p := asProblem(strict)
		p.Severity, p.Message = problem.Warning, p.Message+", which is ignored"
		warn(p)
	}
	return content, imports.copied, err
}

func (r *Registry) merge(file Source, data []byte, anchor string, warn func(*problem.Problem)) error {
	at, err := parsePointer(anchor)
	if err != nil {
		return err
	}
	content, copied, err := parseFile(file, data, warn)
	if err != nil {
		return err
	}
	return r.change(func(root *jsondoc.Node) error {
		switch {
		case file.hasExtension(patchExtension):
			return r.patch(file, at, content, copied)
		case len(at) == 0 && content.Kind() != jsondoc.Object:
			return &problem.Problem{
				Position: content.Position(), Code: BadFile,
				Message: fmt.Sprintf("the file holds %s, not an object", content.Kind()),
				Cure:    "put its settings in { }, or name it .setregpatch if it is a JSON Patch",
			}
		case content.DeeperThan(jsondoc.MaxDepth - len(at)): // before the merge, which works in place
			return tooDeep(problem.Position{File: file.name()})
		}
		if err := r.makeRoom(file, at, content); err != nil {
			return err
		}
		return put(root, at, jsondoc.Merge(root.Find(at), content))
	})
}

// patch applies a file's JSON Patch, whose imports have copied so much already.
// It works on a copy, since only the result tells whether it is too large. The
// caller holds r.mu.
func (r *Registry) patch(file Source, at jsondoc.Pointer, operations *jsondoc.Node, copied jsondoc.Size) error {
	root := r.root.Clone()
	target := root.Find(at)
	if target == nil {
		target = jsondoc.NewObject()
		if err := put(root, at, target); err != nil {
			return err
		}
	}
	failure := applyPatch(&jsondoc.Patcher{Root: target, Above: len(at), Copied: copied}, operations, len(at) == 0)
	weight := weigh(nil, root)
	if weight > maxBytes {
		return tooLarge(file)
	}
	r.root, r.weight = root, weight
	return failure
}

// applyPatch applies a JSON Patch to a value, which may be the whole registry.
func applyPatch(patcher *jsondoc.Patcher, patch *jsondoc.Node, whole bool) error {
	if patch.Kind() != jsondoc.Array {
		return &problem.Problem{
			Position: patch.Position(), Code: BadFile,
			Message: fmt.Sprintf("the file holds %s, not an array of operations", patch.Kind()),
			Cure:    "write a JSON Patch, or name the file .setreg",
		}
	}
	for _, entry := range patch.Children() {
		op, err := jsondoc.ParseOperation(entry)
		if err == nil && whole && invalidatesRoot(patcher.Root, op) {
			err = errors.New("the whole registry must be an object")
		}
		if err == nil {
			err = patcher.Apply(op)
		}
		if err != nil {
			return &problem.Problem{
				Position: entry.Position(), Code: FailedPatch, Err: err,
				Message: fmt.Sprintf("this operation fails, so it and the rest of the file are skipped: %v", err),
				Cure:    "correct or remove it",
			}
		}
	}
	return nil
}

func invalidatesRoot(root *jsondoc.Node, op jsondoc.Operation) bool {
	if op.Op == "move" || op.Op == "copy" {
		op.Value = root.Find(op.From)
	}
	return len(op.Path) == 0 && op.Value.Kind() != jsondoc.Object
}

// asProblem returns an error of this package in its own type.
func asProblem(err error) *problem.Problem {
	if p, ok := errors.AsType[*problem.Problem](err); ok {
		return p
	}
	return &problem.Problem{Code: jsondoc.CannotRead, Message: err.Error(), Err: err}
}
