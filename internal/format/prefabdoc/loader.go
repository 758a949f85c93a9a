// Package prefabdoc reads prefab documents: it expands their instances, applies
// their patches and flattens the result into the entities that an editor shows.
//
// An expanded prefab is a JSON tree in which each entry of Instances has become
// the patched content of its source. Trees share all that patches leave alone,
// so treat every node from this package as read-only.
package prefabdoc

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/problem"
	"github.com/facet-engine/facet/transform"
)

// Syntax returns what a prefab may hold beyond strict JSON.
func Syntax() jsondoc.Options { return jsondoc.Options{Comments: true} }

// A Loader reads prefabs, and keeps those that others place. It does not notice
// later changes to them or to the types. It is safe for concurrent use.
type Loader struct {
	// KeepMissing leaves the references into an instance whose source is missing as
	// they are, for an editor to write back. Set it before the first load.
	KeepMissing bool

	fsys     fs.FS
	types    typeTable
	files    sync.Map     // path to *file
	expanded sync.Map     // path to *expansion
	copied   atomic.Int64 // values that patches made, which expanded may hold
}

// NewLoader returns a loader that reads from fsys. It knows the types in the
// registry, which may be nil, the extra ones, the transform and O3DE's
// bookkeeping types. If fsys has a method Locate(name string) string, positions
// name a file by what that returns, and an absolute path that it finds is read
// from the disk.
func NewLoader(fsys fs.FS, types *entity.Registry, extra ...entity.Type) *Loader {
	builtIn := slices.Concat(bookkeepingTypes, extra, []entity.Type{transform.Type})
	return &Loader{fsys: fsys, types: typeTable{registered: types, builtIn: builtIn}}
}

// Load flattens the prefab at source. It fails, with a [problem.List], only if
// the file itself is unreadable or past a limit; all else is in [Prefab.Problems].
func (l *Loader) Load(source string) (*Prefab, error) {
	source = Clean(source)
	f, p := l.read(source)
	return l.flatten(source, f, p)
}

// Forget drops what the loader has kept.
func (l *Loader) Forget() {
	l.files.Clear()
	l.expanded.Clear()
	l.types.resolved.Clear()
}

// LoadBytes is [Loader.Load] with data in place of the file's content.
func (l *Loader) LoadBytes(source string, data []byte) (*Prefab, error) {
	source = Clean(source)
	name, _ := l.locate(source)
	f, p := parse(name, data)
	return l.flatten(source, f, p)
}

func (l *Loader) flatten(source string, f *file, p *problem.Problem) (*Prefab, error) {
	if p != nil {
		return nil, problem.List{p}
	}
	x := &expander{loader: l, failed: map[string]*problem.Problem{}, clear: map[*expansion]bool{}}
	top := x.expand(source, f)
	if x.refused == nil {
		x.checkPaths(source, top.root)
	}
	l.release(x.copied)
	if x.refused != nil {
		return nil, problem.List{x.refused}
	}
	return newPrefab(l, source, top), nil
}

// release drops the expansions once their patches' copies add up to too much.
func (l *Loader) release(copied int) {
	if l.copied.Add(int64(copied)) > MaxCopied {
		l.copied.Store(0)
		l.expanded.Clear()
	}
}

// Clean returns the path in the file system that a source stands for.
func Clean(source string) string {
	if source == "" {
		return ""
	}
	return path.Clean(strings.ReplaceAll(source, `\`, "/"))
}

// locate returns what messages call a source, and whether fsys knows its place.
func (l *Loader) locate(source string) (name string, located bool) {
	if locator, ok := l.fsys.(interface{ Locate(name string) string }); ok {
		name = locator.Locate(source)
	}
	return cmp.Or(name, source), name != ""
}

// A file is one prefab as it is stored.
type file struct {
	name     string // for messages
	root     *jsondoc.Node
	json     jsondoc.Size
	problems problem.List
}

func (l *Loader) read(source string) (*file, *problem.Problem) {
	if f, ok := l.files.Load(source); ok {
		return f.(*file), nil
	}
	if source == "" {
		return nil, &problem.Problem{
			Code: MissingSource, Err: fs.ErrNotExist,
			Message: "no prefab is named", Cure: `give a path such as "Prefabs/Bot.prefab"`,
		}
	}
	fsys := l.fsys
	name, located := l.locate(source)
	if located && filepath.IsAbs(source) {
		fsys = nil // no fs.FS can open an absolute path
	}
	data, err := jsondoc.ReadFile(fsys, source, name)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrInvalid) {
		return nil, &problem.Problem{
			Position: problem.Position{File: source}, Code: MissingSource, Err: fs.ErrNotExist,
			Message: "there is no such prefab", Cure: MissingCure,
		}
	}
	if err != nil {
		return nil, asProblem(name, err)
	}
	return parse(name, data)
}

// MissingCure says what to do about a path that names no asset.
const MissingCure = "give its path from the project's folder or a Gem's Assets, or enable the Gem that has it"

func parse(name string, data []byte) (*file, *problem.Problem) {
	options := Syntax()
	options.KeepDuplicates = true
	root, err := jsondoc.Parse(name, data, options)
	if err != nil {
		return nil, asProblem(name, err)
	}
	if root.Kind() != jsondoc.Object {
		return nil, errorAt(root, Unreadable, fmt.Sprintf("the file holds %v", root.Kind()), `write an object, with "ContainerEntity" and "Entities"`)
	}
	f := &file{name: name, root: root}
	f.measure(root)
	return f, nil
}

func asProblem(name string, err error) *problem.Problem {
	if p, ok := errors.AsType[*problem.Problem](err); ok {
		return p
	}
	return &problem.Problem{Position: problem.Position{File: name}, Code: Unreadable, Message: err.Error(), Err: err}
}

// measure sizes the values, and drops the members that a later one of the same
// name hides. A bad merge leaves those, and would lose an entity in silence.
func (f *file) measure(n *jsondoc.Node) {
	f.json = f.json.Plus(n.OwnSize())
	var hidden map[*jsondoc.Node]bool
	for _, child := range n.Children() {
		if n.Kind() == jsondoc.Array || n.Get(child.Name()) == child {
			f.measure(child)
			continue
		}
		if hidden == nil {
			hidden = map[*jsondoc.Node]bool{}
		}
		hidden[child] = true
		f.problems = append(f.problems, warningAt(child, DuplicateKey,
			fmt.Sprintf("%q is given again on line %d, so this one is ignored", child.Name(), n.Get(child.Name()).NamePosition().Line),
			"rename or remove one of them"))
	}
	if hidden != nil {
		n.DeleteFunc(func(child *jsondoc.Node) bool { return hidden[child] })
	}
}
