package editor

import (
	"errors"
	"io/fs"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/internal/format/prefabdoc"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/problem"
)

// A Finding is a problem of a level or prefab, and its place in a document of that file.
type Finding struct {
	*problem.Problem
	// Entity may be the key of a [MissingInstance]. It is empty for a problem of the
	// whole file, as Component is for one of the whole entity.
	Entity    Key
	Component string
	// Lacking names the component type or the prefab, if the problem is that one cannot
	// be had. Many findings may share that cause.
	Lacking string
}

// A Checker finds what facet check finds in prefabs. Any goroutine may use it. It
// does not notice a change to a file that it has read, so make one for each round.
type Checker struct {
	assets  fs.FS
	library *prefab.Library
	loader  *prefabdoc.Loader
	more    []func(fs.FS, entity.Component) error // the Gems' own checks
}

// NewChecker returns a checker for the assets and the types of an application.
func NewChecker(a *app.App) *Checker {
	assets, types := gem.HostOf(a.World()).Assets, a.World().Registry()
	c := &Checker{assets: assets, library: prefab.NewLibrary(assets, types, prefab.Options{}), loader: prefabdoc.NewLoader(assets, types, prefab.MemberType)}
	for _, m := range a.Modules().Modules() {
		if m.Module.CheckComponent != nil {
			c.more = append(c.more, m.Module.CheckComponent)
		}
	}
	return c
}

// Check checks a prefab or, unless that is nil, data in its place, such as [Document.Bytes].
func (c *Checker) Check(ref prefab.Ref, data []byte) []Finding {
	if data == nil {
		var err error
		if data, err = (projectFiles{assets: c.assets}).read(prefabdoc.Clean(string(ref))); err != nil {
			return findingsOf(c.library.Check(ref), nil)
		}
	}
	problems := c.library.CheckBytes(ref, data, c.more...)
	if len(problems) == 0 {
		return nil
	}
	whole, _ := c.loader.LoadBytes(string(ref), data) // the error is among the problems
	return findingsOf(problems, whole)
}

// findingsOf places problems in the prefab that they are of, which may be nil.
func findingsOf(problems problem.List, whole *prefabdoc.Prefab) []Finding {
	findings, unplaced := make([]Finding, len(problems)), map[problem.Position][]*Finding{}
	for i, p := range problems {
		f := &findings[i]
		f.Problem = p
		if unknown, ok := errors.AsType[*prefabdoc.UnknownTypeError](p); ok {
			f.Lacking = unknown.Name
		} else if source, ok := errors.AsType[*prefabdoc.SourceError](p); ok {
			f.Lacking = source.Source
		}
		if cause, ok := errors.AsType[*prefabdoc.EntityError](p); ok {
			f.Entity = Key(cause.Path)
		}
		if p.Position.Line > 0 {
			unplaced[p.Position] = append(unplaced[p.Position], f)
		}
	}
	if whole == nil {
		return findings
	}
	// The placements of a prefab share its positions, and the first stands for all.
	claim := func(at problem.Position, key Key, component string) {
		for _, f := range unplaced[at] {
			if f.Entity == "" || f.Entity == key && f.Component == "" {
				f.Entity, f.Component = key, component
			}
		}
	}
	var claimAll func(n *jsondoc.Node, key Key, component string)
	claimAll = func(n *jsondoc.Node, key Key, component string) {
		claim(n.Position(), key, component)
		claim(n.NamePosition(), key, component)
		for _, child := range n.Children() {
			claimAll(child, key, component)
		}
	}
	for _, e := range whole.Entities {
		for _, c := range e.Components {
			if !c.Bookkeeping {
				claimAll(c.Stored, Key(e.Path), c.Key)
			}
		}
		claimAll(e.JSON, Key(e.Path), "")
	}
	for _, in := range absentIn(whole.Root) {
		claim(in.Position, keyOfMissing(in), "")
	}
	containers := map[string]Key{}
	for _, in := range whole.Root.Instances {
		if in.Container != nil {
			containers[in.Alias] = Key(in.Container.Path)
		}
	}
	for _, o := range whole.Overrides {
		claimAll(o.Entry, containers[o.Instance], "")
	}
	return findings
}
