package project

import (
	"path/filepath"
	"slices"

	"github.com/facet-engine/facet/internal/atomicfile"
	"github.com/facet-engine/facet/internal/format/jsondoc"
)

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
