// Package project reads a project's manifests and works out its Gems.
//
// [Open] reads project.json, chooses the O3DE engine if there is one, and finds
// the Gems that the manifests list. [Project.Resolve] then picks one version of
// each Gem that is wanted and puts them in load order. [Read] gives the
// [Manifest] alone, which can be edited and saved without disturbing its layout.
//
// Nothing here is safe for use by several goroutines while it is being edited.
package project

import (
	"io/fs"
	"os"
	"path/filepath"

	"github.com/facet-engine/facet/problem"
)

// The kinds of problem with manifests and Gems.
const (
	NoProject          problem.Code = "no_project"
	NoEngine           problem.Code = "no_engine"
	BadManifest        problem.Code = "bad_manifest"
	UnknownKey         problem.Code = "unknown_key"
	NotAGem            problem.Code = "not_a_gem"
	MissingGem         problem.Code = "missing_gem"
	GemVersion         problem.Code = "gem_version"
	GemConflict        problem.Code = "gem_conflict"
	GemCycle           problem.Code = "gem_cycle"
	OptionalGemSkipped problem.Code = "optional_gem_skipped"
	UniqueService      problem.Code = "unique_service"
	IncompatibleEngine problem.Code = "incompatible_engine"
	O3DEBuild          problem.Code = "o3de_build"
)

// Options say where to look for Gems, beside the folders that the project lists.
type Options struct {
	// O3DE is an O3DE engine's folder. If empty, one is looked for above the
	// project and among those that UserDir registers. It must match the project's
	// "engine" or, without that, list the project.
	O3DE string
	// GemDirs are Gem folders, which are searched first. One with no gem.json
	// stands for the Gems directly inside it.
	GemDirs []string
	// BuiltIn holds the Gems that ship with Facet, one in each top-level folder.
	// One is used only where no other Gem of its name will do.
	BuiltIn fs.FS
	// UserDir is the user's O3DE folder, usually [DefaultUserDir]. If it is empty,
	// nothing is read from the home folder.
	UserDir string
}

// DefaultUserDir returns ~/.o3de, or "" for a user with no home folder.
func DefaultUserDir() string {
	home, err := os.UserHomeDir()
	if err != nil {
		return ""
	}
	return filepath.Join(home, ".o3de")
}

// A Project is a manifest and the Gems that it could use.
type Project struct {
	*Manifest
	Engine  *Engine // nil without an O3DE engine
	UserDir string  // as in [Options]
	Known   []*Gem  // every Gem found, wanted or not, in the order found

	discovery  problem.List // warnings from finding the engine and the Gems
	unreadable []unreadable
	registered []string        // the Gem folders of the user's O3DE manifest
	visited    map[string]*Gem // by the identity of its folder
}

// Open reads the project in dir and finds its Gems. It fails only where the
// project's or the engine's manifest is unusable; [Project.Resolve] reports the rest.
func Open(dir string, options Options) (*Project, error) {
	manifest, err := Read(dir)
	if err != nil {
		return nil, err
	}
	p := &Project{Manifest: manifest, UserDir: options.UserDir}
	registered := p.readRegistered()
	p.registered = registered.gemDirs
	known := len(p.unreadable)
	if p.Engine, err = p.chooseEngine(options.O3DE, registered.engines); err != nil {
		return nil, err
	}
	for i := known; i < len(p.unreadable); i++ {
		p.unreadable[i].anyGem = p.Engine == nil // otherwise another engine took its place
	}
	if err := p.discover(options); err != nil {
		return nil, err
	}
	return p, nil
}
