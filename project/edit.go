package project

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/facet-engine/facet/internal/atomicfile"
	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/internal/nearest"
	"github.com/facet-engine/facet/problem"
)

// Enable lists a requirement, such as "Steering>=1.2", in gem_names, in place of
// any other for that Gem, and sorts the list. It does not look for the Gem.
func (m *Manifest) Enable(requirement string, optional bool) error {
	r, err := parseRequirement(requirement)
	if err != nil {
		return &problem.Problem{Code: BadManifest, Message: err.Error(), Cure: requirementCure}
	}
	entry := jsondoc.NewString(r.String())
	if optional {
		entry = jsondoc.NewObject().Set("name", entry).Set("optional", jsondoc.NewBool(true))
	}
	m.unlist(r.Name)
	member(m.doc.Root, "gem_names", jsondoc.NewArray()).Append(entry).SortFunc(byEntryText)
	return m.refresh()
}

// Disable takes the Gem of that name out of gem_names, which it sorts, and out of
// enabled_gems.cmake. The Gem stays active if another depends on it. The error is
// [MissingGem] if the project does not list it.
func (m *Manifest) Disable(name string) error {
	if !slices.ContainsFunc(m.Gems, func(r Requirement) bool { return r.Name == name }) {
		listed := make([]string, len(m.Gems))
		for i, r := range m.Gems {
			listed[i] = r.Name
		}
		p := &problem.Problem{
			Position: problem.Position{File: projectFile}, Code: MissingGem,
			Message: name + " is not in gem_names", Cure: "see facet gem list",
		}
		if near := nearest.Name(name, listed); near != "" {
			p.Cure = "did you mean " + near + "?"
		}
		return p
	}
	m.unlist(name)
	m.doc.Root.Get("gem_names").SortFunc(byEntryText)
	return m.refresh()
}

// AddGemDir lists a Gem's folder, given relative to the project or absolute, in
// external_subdirectories. [Open] the project again to find the Gem.
func (m *Manifest) AddGemDir(dir string) error {
	dir = joinPath(m.Dir, dir)
	if slices.Contains(m.GemDirs, dir) {
		return nil
	}
	if rel, err := filepath.Rel(m.Dir, dir); err == nil {
		dir = rel
	}
	member(m.doc.Root, "external_subdirectories", jsondoc.NewArray()).Append(jsondoc.NewString(filepath.ToSlash(dir)))
	return m.refresh()
}

// AddGemModule lists the path of a Go module in facet.gem_modules.
func (m *Manifest) AddGemModule(path string) error {
	if slices.Contains(m.GemModules, path) {
		return nil
	}
	facet := member(m.doc.Root, "facet", jsondoc.NewObject())
	member(facet, "gem_modules", jsondoc.NewArray()).Append(jsondoc.NewString(path))
	return m.refresh()
}

// Save writes the edits, atomically, leaving the rest of each file as it was.
func (m *Manifest) Save() error {
	if m.edited {
		if err := atomicfile.Write(filepath.Join(m.Dir, projectFile), m.doc.Bytes()); err != nil {
			return err
		}
		m.edited = false
	}
	return m.legacy.save(m.Dir)
}

func (m *Manifest) unlist(name string) {
	m.legacy.remove(name)
	m.doc.Root.Get("gem_names").DeleteFunc(func(entry *jsondoc.Node) bool {
		r, _ := parseRequirement(entryText(entry).Text())
		return r.Name == name
	})
}

// refresh brings the fields, and the positions in them, up to date with an edit.
func (m *Manifest) refresh() error {
	m.edited = true
	return m.parse(m.doc.Bytes())
}

// member returns a member of object, which is first set to empty if it is absent or null.
func member(object *jsondoc.Node, name string, empty *jsondoc.Node) *jsondoc.Node {
	if object.Get(name).Kind() != empty.Kind() {
		object.Set(name, empty)
	}
	return object.Get(name)
}

func byEntryText(a, b *jsondoc.Node) int {
	return strings.Compare(entryText(a).Text(), entryText(b).Text())
}
