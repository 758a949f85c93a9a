package workspace

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/mod/modfile"

	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/internal/cli/build"
	"github.com/facet-engine/facet/internal/cli/watch"
	"github.com/facet-engine/facet/internal/format/assets"
	"github.com/facet-engine/facet/problem"
	"github.com/facet-engine/facet/project"
)

// inputs are the files and folders that a run is made from, for [Job.Watch].
type inputs []watch.Input

// add takes each name in dir, or dir itself if there is none. An empty dir is none.
func (in *inputs) add(dir string, names ...string) {
	if dir == "" {
		return
	}
	if names == nil {
		names = []string{"."}
	}
	for _, name := range names {
		if !filepath.IsAbs(name) {
			name = filepath.Join(dir, name)
		}
		*in = append(*in, watch.Input{Path: name})
	}
}

// givenInputs returns those that are known before any file is read.
func (j Job) givenInputs() (in inputs) {
	for _, path := range slices.Concat([]string{j.Dir, string(j.Options.Engine)}, j.Reads) {
		in.add(path)
	}
	return in
}

// problemInputs returns where a failure to open the project may be corrected: the
// files that it points at, and the folders in which a missing Gem may appear.
func (j Job) problemInputs(err error) inputs {
	problems, _ := errors.AsType[problem.List](err)
	in := filesOf(j.Dir, problems)
	for _, dir := range j.Options.GemDirs {
		in.add(dir)
	}
	return in
}

func filesOf(projectDir string, problems problem.List) (in inputs) {
	for _, p := range problems {
		if p.Position.File != "" {
			in.add(projectDir, p.Position.File)
		}
	}
	return in
}

// codeInputs returns what decides the Gems, and what their code is built from.
// Of a Gem with no code for Facet that is little, however much C++ it has.
func (w *Workspace) codeInputs() (in inputs) {
	p := w.Project
	for _, dir := range p.GemDirs {
		in.add(dir, "gem.json")
	}
	for _, g := range p.Known {
		if !g.BuiltIn {
			in.add(g.Dir, "gem.json")
		}
	}
	if p.Engine != nil {
		in.add(p.Engine.Dir, "engine.json")
	}
	in.add(w.userDir(), "o3de_manifest.json")
	if w.hasCode() {
		in.addGoModule(p.Dir)
	}
	for _, g := range w.Gems {
		if g.BuiltIn || g.Modules == (project.Modules{}) {
			continue
		}
		in.add(g.Dir)
		in.addGoModule(g.Dir)
		for _, m := range g.Modules.All() {
			if m.Library != "" {
				in.add(g.Dir, m.Library)
			}
		}
	}
	return in
}

// addGoModule takes the module that dir is in, and the folders that its go.mod
// puts in the place of others.
func (in *inputs) addGoModule(dir string) {
	module, _ := build.FindGoModule(dir) // the build reports a mistake
	if module == nil {
		return
	}
	in.add(module.Dir)
	text, _ := os.ReadFile(filepath.Join(module.Dir, "go.mod"))
	file, err := modfile.Parse("go.mod", text, nil)
	if err != nil {
		return
	}
	for _, r := range file.Replace {
		// Each build writes the unpacked engine.
		if r.New.Version == "" && filepath.Base(filepath.Dir(r.New.Path)) != ".facet" {
			in.add(module.Dir, r.New.Path)
		}
	}
}

// dataInputs returns where the settings and the assets come from.
func (w *Workspace) dataInputs(kind gem.Kind) (in inputs) {
	p := w.Project
	if p.Engine != nil {
		in.add(p.Engine.Dir, "Registry")
	}
	in.add(w.userDir(), "Registry")
	for _, g := range w.Gems {
		if !g.BuiltIn {
			in.add(g.Dir, "Registry", "AssetProcessorGemConfig.setreg")
		}
	}
	// The settings say which files they import, and which folders hold assets.
	registry, problems := assets.Settings(p, w.Gems, assets.Target{Kind: assets.Kind(kind.String())}, nil)
	in = append(in, filesOf(p.Dir, problems)...)
	seen := map[string]bool{"": true}
	for _, origin := range registry.Origins("") {
		if file := origin.Position.File; !seen[file] {
			seen[file] = true
			in.add(p.Dir, file)
		}
	}
	files, _ := assets.ForProject(p, w.Gems, registry) // preparing the run reports the problems
	for _, dir := range files.Dirs() {
		in = append(in, watch.Input{Path: dir, Shallow: files.Shallow(dir)})
	}
	return in
}

// userDir is empty unless the user has O3DE's folder. To wait for it would be to
// watch the whole home folder.
func (w *Workspace) userDir() string {
	if _, err := os.Stat(w.Project.UserDir); err != nil {
		return ""
	}
	return w.Project.UserDir
}
