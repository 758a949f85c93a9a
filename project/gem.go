package project

import (
	"fmt"
	"io/fs"
	"slices"

	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/problem"
)

const gemFile = "gem.json"

// A Gem is a folder with a gem.json.
type Gem struct {
	Name     string
	Version  string // 0.0.0 if it states none
	Summary  string
	Dir      string        // absolute, or for a built-in Gem its folder in [Options.BuiltIn]
	Files    fs.FS         // the content of Dir
	BuiltIn  bool          // whether it ships with Facet
	Requires []Requirement // dependencies, then facet.dependencies
	Modules  Modules

	// Dependencies names the Gems of the resolved set that this one requires
	// directly. Only [Project.Resolve] fills it and Chain.
	Dependencies []string
	// Chain is a shortest line of requirements that makes the Gem active: the name
	// of the project or the engine, those of the Gems between, then its own.
	Chain []string

	version       version
	badVersion    string        // as written, if it is not one
	forO3DE       []Requirement // dependencies, entry by entry
	needs         engineNeeds
	uniqueService string
	gemDirs       []string
	shownDir      string
	problems      problem.List // which matter only if the Gem is used
}

// Modules are a Gem's code, from facet.modules. A nil one is absent.
type Modules struct {
	Runtime *Module // for every application
	Client  *Module // for the client alone
	Server  *Module // for the dedicated server
	Editor  *Module // for the editor and tools
}

// All returns the modules that are present.
func (m Modules) All() []*Module {
	return slices.DeleteFunc([]*Module{m.Runtime, m.Client, m.Server, m.Editor}, func(m *Module) bool { return m == nil })
}

// A Module says where code comes from. Exactly one of Go, C and Library is set.
// Paths are as the manifest has them, relative to the Gem's folder.
type Module struct {
	Go       string   // the folder of a Go package
	C        []string // C or C++ sources
	CFlags   []string // for compiling C
	LDFlags  []string // for linking C
	Library  string   // a prebuilt C ABI library
	Position problem.Position
}

// read fills in the Gem from its manifest. The error says why it has no name.
func (g *Gem) read() error {
	root, err := readObject(g.Files, gemFile, g.shownDir+"/"+gemFile)
	if err != nil {
		return err
	}
	var f fields
	if g.Name = f.name(root, "gem_name"); g.Name == "" {
		return f.problems
	}
	g.version = f.version(root.Get("version"))
	if g.Version = g.version.Original(); len(f.problems) > 0 {
		g.badVersion = root.Get("version").Text()
	}
	g.Summary, _ = root.Get("summary").Str()
	facet := f.object(root.Get("facet"), "modules", "dependencies")
	g.forO3DE = f.requirements(root.Get("dependencies"))
	g.Requires = joined(g.forO3DE, f.requirements(facet.Get("dependencies")))
	f.warnOfTypos(root, "dependencies", "external_subdirectories", "facet")
	g.needs = f.engineNeeds(root)
	g.uniqueService = f.text(root.Get("provided_unique_service"))
	g.gemDirs = f.folders(root.Get("external_subdirectories"), g.Dir)

	modules := f.object(facet.Get("modules"), "runtime", "client", "server", "editor")
	g.Modules = Modules{
		Runtime: f.module(modules.Get("runtime")),
		Client:  f.module(modules.Get("client")),
		Server:  f.module(modules.Get("server")),
		Editor:  f.module(modules.Get("editor")),
	}
	g.problems = f.problems
	return nil
}

func (f *fields) module(member *jsondoc.Node) *Module {
	if member = f.object(member, "go", "c", "cflags", "ldflags", "library"); member == nil {
		return nil
	}
	m := &Module{
		Go:       f.text(member.Get("go")),
		C:        f.texts(member.Get("c")),
		CFlags:   f.texts(member.Get("cflags")),
		LDFlags:  f.texts(member.Get("ldflags")),
		Library:  f.text(member.Get("library")),
		Position: member.Position(),
	}
	sources := min(len(m.Go), 1) + min(len(m.C), 1) + min(len(m.Library), 1)
	switch {
	case sources != 1:
		f.report(member, fmt.Sprintf(`the %s module must have exactly one of "go", "c" and "library"`, member.Name()),
			`write {"go": "."}, {"c": ["gem.c"]} or {"library": "lib/libgem.so"}`)
	case len(m.C) == 0 && len(m.CFlags)+len(m.LDFlags) > 0:
		f.report(member, `"cflags" and "ldflags" apply only to "c" sources`, "remove them")
	default:
		return m
	}
	return nil
}
