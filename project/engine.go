package project

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/problem"
)

const engineFile = "engine.json"

// An Engine is an O3DE engine's folder, as its engine.json describes it.
type Engine struct {
	Dir     string // absolute
	Name    string
	Version string
	Gems    []Requirement // the Gems that every project gets

	version  version
	apis     map[string]version
	gemDirs  []string
	projects []string
}

func (p *Project) readEngine(dir string) (*Engine, error) {
	path := filepath.Join(dir, engineFile)
	root, err := readObject(nil, path, p.ShortPath(path))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, &problem.Problem{
			Position: problem.Position{File: dir}, Code: NoEngine, Err: err,
			Message: "there is no engine.json here", Cure: "give --o3de the top folder of an O3DE engine",
		}
	}
	if err != nil {
		return nil, err
	}
	var f fields
	e := &Engine{
		Dir:      dir,
		Name:     f.name(root, "engine_name"),
		Gems:     f.requirements(root.Get("gem_names")),
		version:  f.version(root.Get("version")),
		apis:     map[string]version{},
		gemDirs:  f.folders(root.Get("external_subdirectories"), dir),
		projects: f.folders(root.Get("projects"), dir),
	}
	e.Version = e.version.Original()
	for _, api := range f.expect(root.Get("api_versions"), jsondoc.Object).Children() {
		e.apis[api.Name()] = f.version(api)
	}
	return e, f.problems.Err()
}

func (f *fields) engineRequirement(root *jsondoc.Node) Requirement {
	var r Requirement
	if member := root.Get("engine"); f.text(member) != "" {
		r, _ = f.requirement(member)
	}
	return r
}

// chooseEngine returns the engine that was named, or else the best one that meets
// the project's requirement, or nil. A project with no requirement has only an
// engine that lists it.
func (p *Project) chooseEngine(named string, registered []string) (*Engine, error) {
	if named != "" {
		dir, err := filepath.Abs(named)
		if err != nil {
			return nil, err
		}
		return p.readEngine(dir)
	}
	var f fields
	overrides := p.readIfPresent(filepath.Join(p.Dir, "user", projectFile))
	path, wanted := f.text(overrides.Get("engine_path")), p.engine
	if overrides.Get("engine") != nil {
		wanted = f.engineRequirement(overrides)
	}
	p.warn(f.problems)
	if path != "" {
		e, err := p.readEngine(joinPath(p.Dir, path))
		if err == nil {
			return e, nil
		}
		p.lose(err)
	}
	matching := func(dir string) *Engine {
		switch e, err := p.readEngine(dir); {
		case err == nil && (e.meets(wanted) || wanted.Name == "" && slices.Contains(e.projects, p.Dir)):
			return e
		case wanted.Name != "" && !errors.Is(err, NoEngine): // else the file may be nothing of O3DE's
			p.lose(err)
		}
		return nil
	}
	for dir := p.Dir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if e := matching(dir); e != nil {
			return e, nil
		}
	}
	var best *Engine
	for _, dir := range registered {
		if e := matching(dir); e != nil && (best == nil || e.version.GreaterThan(best.version)) {
			best = e
		}
	}
	return best, nil
}

func (e *Engine) meets(r Requirement) bool { return r.Name == e.Name && r.accepts(e.version) }

// registered is what the user's o3de_manifest.json lists.
type registered struct{ engines, gemDirs []string }

func (p *Project) readRegistered() registered {
	if p.UserDir == "" {
		return registered{}
	}
	dir, _ := filepath.Abs(p.UserDir) // it fails only with no working directory, and then finds nothing
	var f fields
	root := p.readIfPresent(filepath.Join(dir, "o3de_manifest.json"))
	found := registered{
		engines: f.folders(root.Get("engines"), dir),
		gemDirs: f.folders(root.Get("external_subdirectories"), dir),
	}
	p.warn(f.problems)
	return found
}

// readIfPresent reads a file that the project can do without.
func (p *Project) readIfPresent(path string) *jsondoc.Node {
	if _, err := os.Stat(path); err != nil {
		return nil
	}
	root, err := readObject(nil, path, p.ShortPath(path))
	p.lose(err)
	return root
}

func (p *Project) warn(err error) {
	p.discovery = append(p.discovery, withSeverity(problem.Warning, err)...)
}

// engineNeeds is what a Gem or a project asks of the engine.
type engineNeeds struct {
	engines []Requirement // any one will do
	apis    []Requirement // or else all of these
}

func (f *fields) engineNeeds(root *jsondoc.Node) engineNeeds {
	return engineNeeds{
		engines: f.requirements(root.Get("compatible_engines")),
		apis:    f.requirements(root.Get("engine_api_dependencies")),
	}
}

// metBy is true with no engine, as there is then nothing to compare with.
func (n engineNeeds) metBy(e *Engine) bool {
	if e == nil || len(n.engines)+len(n.apis) == 0 || slices.ContainsFunc(n.engines, e.meets) {
		return true
	}
	return len(n.apis) > 0 && !slices.ContainsFunc(n.apis, func(r Requirement) bool {
		v, ok := e.apis[r.Name]
		return !ok || !r.accepts(v)
	})
}

func (n engineNeeds) String() string {
	var choices, apis []string
	for _, r := range n.engines {
		choices = append(choices, r.String())
	}
	for _, r := range n.apis {
		apis = append(apis, r.String())
	}
	if len(apis) > 0 {
		choices = append(choices, "the APIs "+strings.Join(apis, " and "))
	}
	return strings.Join(choices, " or ")
}
