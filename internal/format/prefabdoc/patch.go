package prefabdoc

import (
	"errors"
	"fmt"
	"strings"

	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/problem"
)

// An Override is one entry of an instance's Patches.
type Override struct {
	Instance string // its alias
	Index    int    // in Patches
	Entry    *jsondoc.Node
	Status   Status
	Problem  *problem.Problem // if it is Stale or Failed
}

// A Status says what became of an override.
type Status string

// The statuses.
const (
	Applied    Status = "applied"
	Stale      Status = "stale"      // its instance, entity or component does not exist
	Failed     Status = "failed"     // for any other reason
	Superseded Status = "superseded" // a later one has the same path
	Ignored    Status = "ignored"    // it has no path, or follows a malformed one
	Unchecked  Status = "unchecked"  // it leads into a source that cannot be loaded, or a default that is unknown
)

// errUnchecked ends a patch that can be neither applied nor faulted.
var errUnchecked = errors.New("the patch cannot be checked")

// A staleError names what a patch is for, and the source lacks.
type staleError struct {
	what, name string
	entity     string // the name of the one that lacks a component, if it has one
}

func (e *staleError) Error() string {
	text := fmt.Sprintf("there is no %s %q", e.what, e.name)
	if e.entity != "" {
		text += fmt.Sprintf(" on entity %q", Brief(e.entity))
	}
	return text
}

// place returns the expanded form of an instance, given that of its source.
func (t *tree) place(declared *jsondoc.Node, source *expansion) *jsondoc.Node {
	instance := jsondoc.NewObject().Set(absentMember, jsondoc.NewBool(true))
	if source != nil {
		instance = source.root.ShallowClone()
	}
	if n := declared.Get(SourceMember); n != nil {
		instance.Set(SourceMember, n.ShallowClone())
	}
	t.adopt(instance)
	switch patches := declared.Get(PatchesMember); patches.Kind() {
	case jsondoc.Absent:
	case jsondoc.Array:
		t.patch(instance, declared.Name(), patches)
	default:
		t.report(warningAt(patches, FailedPatch, fmt.Sprintf("instance %q: Patches is %v, so it is ignored", declared.Name(), patches.Kind()), "write an array"))
	}
	return instance
}

// report keeps no more problems than it takes to have the load refused.
func (t *tree) report(p *problem.Problem) {
	if len(t.expansion.problems) <= MaxProblems {
		t.expansion.problems = append(t.expansion.problems, p)
	}
}

func (t *tree) patch(instance *jsondoc.Node, alias string, patches *jsondoc.Node) {
	absent, ended := instance.Get(absentMember) != nil, false
	var last map[string]int
	if !absent {
		last = make(map[string]int, patches.Len())
		for i, entry := range patches.Children() {
			last[entry.Get("path").Text()] = i
		}
	}
	t.patcher.Root, t.eager = instance, patches.Len() >= manyPatches
	for i, entry := range patches.Children() {
		o := Override{Instance: alias, Index: i, Entry: entry}
		switch path, _ := entry.Get("path").Str(); {
		case absent:
			o.Status = Unchecked
		case ended || path == "":
			o.Status = Ignored
		case last[path] != i:
			o.Status = Superseded
			if strings.HasSuffix(path, "/-") { // it was meant to add to the later one, not to give way to it
				t.report(warningAt(entry, FailedPatch, fmt.Sprintf("a patch that appends at %s is skipped, since a later one has the same path", path),
					"end each path with the new element's index, in place of -"))
			}
		default:
			ended = t.override(&o, patches.Len()-i-1)
		}
		t.expansion.overrides = append(t.expansion.overrides, o)
	}
	t.eager = false
	t.settleTwins()
}

// override applies one patch, and reports whether it ends the list.
func (t *tree) override(o *Override, following int) (ends bool) {
	op, err := jsondoc.ParseOperation(o.Entry)
	ends = errors.Is(err, jsondoc.ErrUnknownOp) || errors.Is(err, jsondoc.ErrBadPointer)
	if err == nil {
		err = t.apply(op)
	}
	switch {
	case err == nil:
		o.Status = Applied
		return false
	case errors.Is(err, errUnchecked):
		o.Status = Unchecked
		return false
	}
	code, outcome, cure := FailedPatch, "is skipped", "correct it or remove it"
	o.Status = Failed
	if _, stale := errors.AsType[*staleError](err); stale {
		o.Status, code, cure = Stale, StalePatch, "remove it, as `facet prefab overrides FILE --prune` does"
	} else if advised, ok := errors.AsType[*propertyError](err); ok {
		cure = advised.cure
	} else if ends && following > 0 {
		outcome = fmt.Sprintf("is skipped, with the %d after it", following)
	}
	source := Brief(t.patcher.Root.Get(SourceMember).Text())
	o.Problem = warningAt(o.Entry, code, fmt.Sprintf("a patch of %s %s: %v", source, outcome, err), cure)
	o.Problem.Err = err
	t.report(o.Problem)
	return ends
}

func (t *tree) apply(op jsondoc.Operation) error {
	if op.Op == "move" || op.Op == "copy" {
		if err := t.prepare(op.From, true); err != nil {
			return err
		}
		if t.copied.Over(jsondoc.Size{Values: jsondoc.MaxCopied, Bytes: jsondoc.MaxCopiedBytes}) {
			return fmt.Errorf("the file's patches copy or move over the limit of %d values or %d MiB", jsondoc.MaxCopied, jsondoc.MaxCopiedBytes>>20)
		}
		t.copied = t.copied.Plus(t.patcher.Root.Find(op.From).Size())
		t.reshaped[t.patcher.Root] = true
	}
	err := t.prepare(op.Path, op.Op == "replace" || op.Op == "remove" || op.Op == "test")
	if errors.Is(err, errNoEffect) {
		return nil
	}
	if err != nil {
		return err
	}
	return t.patcher.Apply(op)
}
