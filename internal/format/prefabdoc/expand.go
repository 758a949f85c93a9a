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

	size, values, depth int
	cyclic              bool // it depends on which files were being loaded
}

// An expander does one load.
type expander struct {
	loader  *Loader
	loading []*placement // outermost first
	failed  map[string]*problem.Problem
	clear   map[*expansion]bool // known not to place the file being loaded
	work    int                 // values expanded, which bounds what cycles keep from being shared
	refused *problem.Problem
}

type placement struct {
	source string
	file   *file
}

func (x *expander) expand(source string, f *file) *expansion {
	x.loading = append(x.loading, &placement{source, f})
	defer func() { x.loading = x.loading[:len(x.loading)-1] }()

	e := &expansion{file: f, problems: slices.Clone(f.problems), size: 1 + f.root.Get(EntitiesMember).Len(), values: f.values}
	declared := f.root.Get(InstancesMember)
	if declared.Kind() != jsondoc.Object {
		declared = nil
	}
	// Sizes are known before anything is copied, so a huge prefab costs little.
	x.work += f.values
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
		e.size, e.values = size(t.root), e.values+t.copied
		if x.overLimit(e, f.root) {
			return e
		}
	}
	t.inspect()
	e.root = t.root
	return e
}

func (e *expansion) include(source *expansion) {
	if source == nil {
		e.size++
		return
	}
	e.placed = append(e.placed, source)
	e.size += source.size
	e.values += source.values
	e.depth = max(e.depth, source.depth+1)
	e.cyclic = e.cyclic || source.cyclic
}

// size counts the entities and instances of an expanded tree.
func size(instance *jsondoc.Node) int {
	n := 1 + instance.Get(EntitiesMember).Len()
	for _, nested := range instance.Get(InstancesMember).Children() {
		n += size(nested)
	}
	return n
}

// overLimit reports whether the load has been refused, at n or before.
func (x *expander) overLimit(e *expansion, n *jsondoc.Node) bool {
	var excess string
	switch {
	case x.refused != nil:
		return true
	case e.size > MaxEntities:
		excess = fmt.Sprintf("has over %d entities", MaxEntities)
	case e.values > MaxValues || x.work > MaxValues:
		excess = fmt.Sprintf("has over %d values", MaxValues)
	case e.depth+len(x.loading) > MaxNesting:
		excess = fmt.Sprintf("nests prefabs over %d deep", MaxNesting)
	default:
		return false
	}
	x.refused = errorAt(n, TooLarge, fmt.Sprintf("once expanded, %s %s, which is the limit", x.loading[0].source, excess),
		"place fewer prefabs within prefabs, or spawn some of them at run time")
	return true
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
		text.WriteString(p.source + " > ")
	}
	return text.String() + last
}
