package prefabdoc

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/problem"
)

// absentMember marks, in an expanded tree, an instance whose source could not be
// loaded. What leads into it is not reported again.
const absentMember = "$absent"

// An expansion is a file with its instances expanded and patched. It is
// immutable, and shared by all that place the file.
type expansion struct {
	file      *file
	root      *jsondoc.Node
	placed    []*expansion // a source for each instance that has one
	overrides []Override
	problems  problem.List // of this file alone

	size, depth int
	json        jsondoc.Size
	cyclic      bool // it depends on which files were being loaded
}

// An expander does one load.
type expander struct {
	loader  *Loader
	loading []*placement // outermost first
	failed  map[string]*problem.Problem
	clear   map[*expansion]bool // known not to place the file being loaded
	work    int                 // values expanded, which bounds what cycles keep from being shared
	// copied and problems are the sums over the files that are done.
	copied, problems int
	refused          *problem.Problem
}

type placement struct {
	source string
	file   *file
}

func (x *expander) expand(source string, f *file) *expansion {
	x.loading = append(x.loading, &placement{source, f})
	defer func() { x.loading = x.loading[:len(x.loading)-1] }()

	e := &expansion{file: f, problems: slices.Clone(f.problems), size: 1 + f.root.Get(EntitiesMember).Len(), json: f.json}
	declared := f.root.Get(InstancesMember)
	if declared.Kind() != jsondoc.Object {
		declared = nil
	}
	// Sizes are known before anything is copied, so a huge prefab costs little.
	x.work += f.json.Values
	sources := make([]*expansion, declared.Len())
	for i, instance := range declared.Children() {
		if x.overLimit(e, instance) {
			return e
		}
		sources[i] = x.source(e, instance)
		e.include(sources[i])
	}
	if x.overLimit(e, f.root) {
		return e
	}

	t := newTree(&x.loader.types, f.root, e)
	instances := jsondoc.NewObject()
	for i, instance := range declared.Children() {
		instances.Set(instance.Name(), t.place(instance, sources[i]))
	}
	if declared != nil {
		t.root.Set(InstancesMember, t.adopt(instances))
	}
	if len(t.reshaped) > 0 {
		e.size, e.json = size(t.root), e.json.Plus(t.copied)
		x.copied += t.copied.Values
		if x.overLimit(e, f.root) {
			return e
		}
	}
	t.inspect(x.loader.KeepMissing)
	if !x.overLimit(e, f.root) {
		e.root = t.root
	}
	x.problems += len(e.problems)
	return e
}

func (e *expansion) include(source *expansion) {
	if source == nil {
		e.size++
		return
	}
	e.placed = append(e.placed, source)
	e.size += source.size
	e.json = e.json.Plus(source.json)
	e.depth = max(e.depth, source.depth+1)
	e.cyclic = e.cyclic || source.cyclic
}

// source returns the expansion of an instance's source, or reports why not.
func (x *expander) source(e *expansion, instance *jsondoc.Node) *expansion {
	text, _ := instance.Get(SourceMember).Str()
	source := Clean(text)
	report := func(code problem.Code, cause error, message, cure string) *expansion {
		at := instance.Get(SourceMember)
		if at == nil {
			at = instance
		}
		p := errorAt(at, code, message, cure)
		p.Err = &SourceError{Source: source, Err: cause}
		if code == MissingSource && strings.HasSuffix(source, ".procprefab") {
			p.Severity, p.Cure = problem.Note, "it exists only once O3DE's Asset Processor has made it from a scene file"
		}
		e.problems = append(e.problems, p)
		return nil
	}
	if source == "" {
		return report(MissingSource, fs.ErrNotExist, fmt.Sprintf("instance %q names no source", instance.Name()), `give it a "Source" such as "Prefabs/Bot.prefab"`)
	}
	f, p := x.read(source)
	switch {
	case p != nil && errors.Is(p, MissingSource):
		return report(MissingSource, fs.ErrNotExist, fmt.Sprintf("source %q is not found, so its instance is left out", source), MissingCure)
	case p != nil:
		return report(BadSource, p, fmt.Sprintf("source %q is unreadable, so its instance is left out: %s", source, inSource(p)), p.Cure)
	}
	if i := slices.IndexFunc(x.loading, func(p *placement) bool { return p.file.name == f.name }); i >= 0 {
		e.cyclic = true
		x.work += cycleCost
		return report(SourceCycle, nil, chain(x.loading[i:], source)+": a prefab cannot contain itself, so this instance is left out", "remove one of those instances")
	}
	if cached, ok := x.loader.expanded.Load(source); ok && !x.containsRoot(cached.(*expansion)) {
		return cached.(*expansion)
	}
	expanded := x.expand(source, f)
	if x.refused == nil && !expanded.cyclic {
		x.loader.expanded.Store(source, expanded)
	}
	return expanded
}

func inSource(p *problem.Problem) string {
	if p.Position.Line == 0 {
		return p.Message
	}
	return fmt.Sprintf("on line %d, %s", p.Position.Line, p.Message)
}

// cycleCost is what a cycle counts as against [MaxValues]. Files that all place
// each other can be entered in more orders than could ever be reported.
const cycleCost = 1 << 10

func (x *expander) read(source string) (*file, *problem.Problem) {
	if p := x.failed[source]; p != nil {
		return nil, p
	}
	f, p := x.loader.read(source)
	if p != nil {
		x.failed[source] = p
		return nil, p
	}
	x.loader.files.Store(source, f)
	return f, nil
}

// containsRoot reports whether e places the file being loaded. That happens when
// the file has unsaved changes, and e was expanded from what is on disk.
func (x *expander) containsRoot(e *expansion) bool {
	if x.clear[e] {
		return false
	}
	if e.file.name == x.loading[0].file.name || slices.ContainsFunc(e.placed, x.containsRoot) {
		return true
	}
	x.clear[e] = true
	return false
}

func chain(loading []*placement, last string) string {
	var text strings.Builder
	for _, p := range loading {
		text.WriteString(Brief(p.source) + " > ")
	}
	return text.String() + last
}
