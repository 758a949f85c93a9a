package project

import (
	"errors"
	"io/fs"
	"path/filepath"

	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/problem"
)

const projectFile = "project.json"

// A Manifest is a project's project.json. Its fields are for reading; change it
// with its methods and then [Manifest.Save].
type Manifest struct {
	Dir     string // the project's folder, absolute
	Name    string
	ID      string
	Version string
	Gems    []Requirement // gem_names, an older project's enabled_gems.cmake, then facet.gem_names
	GemDirs []string      // external_subdirectories, absolute

	Level      string   // facet.level: the level to start with
	Main       string   // facet.main: the client's own main package
	ServerMain string   // facet.server_main: the dedicated server's
	GemModules []string // facet.gem_modules: Go modules that hold Gems
	// Ship is facet.ship: patterns of the files that a build ships although they
	// are doubtful, and of those that it leaves out.
	Ship struct{ Include, Exclude []string }

	forO3DE  []Requirement // the lists that O3DE reads, entry by entry
	cmake    bool          // whether it has a CMakeLists.txt
	engine   Requirement
	needs    engineNeeds
	warnings problem.List

	doc    *jsondoc.Document
	edited bool
	legacy legacyList
}

// Read reads the project.json in dir, without looking for Gems.
func Read(dir string) (*Manifest, error) {
	abs, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	data, err := jsondoc.ReadFile(nil, filepath.Join(abs, projectFile), filepath.Join(dir, projectFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, &problem.Problem{
			Position: problem.Position{File: abs}, Code: NoProject, Err: err,
			Message: "there is no project.json here", Cure: "name a project's folder, or make one with facet new",
		}
	}
	if err != nil {
		return nil, err
	}
	m := &Manifest{Dir: abs, cmake: holdsCMake(abs)}
	if m.legacy, err = readLegacyList(abs); err != nil {
		return nil, err
	}
	if err := m.parse(data); err != nil {
		return nil, err
	}
	return m, nil
}

func (m *Manifest) parse(data []byte) error {
	doc, err := jsondoc.ParseDocument(projectFile, data, jsondoc.Options{})
	if err != nil {
		return err
	}
	doc.ASCII = true
	var f fields
	root := doc.Root
	m.doc = doc
	m.Name = f.name(root, "project_name")
	m.ID = f.text(root.Get("project_id"))
	m.Version = f.version(root.Get("version")).Original()
	m.forO3DE = append(f.requirements(root.Get(gemNames)), m.legacy.requirements(&f)...)
	m.GemDirs = f.folders(root.Get("external_subdirectories"), m.Dir)
	f.warnOfTypos(root, "gem_names", "external_subdirectories", "facet")
	m.engine = f.engineRequirement(root)
	m.needs = f.engineNeeds(root)

	facet := f.object(root.Get("facet"), "level", "main", "server_main", "gem_modules", gemNames, "ship")
	m.Gems = joined(m.forO3DE, f.requirements(facet.Get(gemNames)))
	m.Level = f.text(facet.Get("level"))
	m.Main = f.text(facet.Get("main"))
	m.ServerMain = f.text(facet.Get("server_main"))
	m.GemModules = f.texts(facet.Get("gem_modules"))
	ship := f.object(facet.Get("ship"), "include", "exclude")
	m.Ship.Include, m.Ship.Exclude = f.texts(ship.Get("include")), f.texts(ship.Get("exclude"))
	m.warnings = f.problems
	return f.problems.Err()
}

// ShortPath returns a path on disk as problems show it: relative to the project,
// with forward slashes, if it is inside the project, and otherwise unchanged.
func (m *Manifest) ShortPath(path string) string {
	if rel, err := filepath.Rel(m.Dir, path); err == nil && filepath.IsLocal(rel) {
		return filepath.ToSlash(rel)
	}
	return path
}
