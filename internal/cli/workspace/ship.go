package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/internal/cli/build"
	"github.com/facet-engine/facet/internal/cli/shipment"
	"github.com/facet-engine/facet/internal/cli/webgame"
	"github.com/facet-engine/facet/internal/format/assets"
	"github.com/facet-engine/facet/internal/host/plan"
	"github.com/facet-engine/facet/internal/host/tools"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/problem"
)

// Ship builds the project for machines that have neither Go nor its source, and
// returns the path of the executable, which is in the folder out. For [build.Web]
// that is the page.
func (w *Workspace) Ship(ctx context.Context, r Request, platform build.Platform, out string) (executable string, err error) {
	if info, err := os.Stat(out); err == nil && !info.IsDir() {
		return "", fmt.Errorf("%s is a file; give -o the folder that the build goes in", out)
	}
	target, err := w.target(gameRole(r.Kind))
	if err != nil {
		return "", err
	}
	if platform == build.Web {
		if r.Monolithic = true; r.Kind != gem.Client {
			return "", errors.New("a server cannot run in a browser; leave out --server")
		}
		if err := checkWeb(target); err != nil {
			return "", err
		}
	}
	target.Name += "-shipped"
	scratch, err := os.MkdirTemp("", "facet-build-")
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()

	s := shipping{Workspace: w, scratch: filepath.Join(scratch, "data"), data: shipment.Files{}, plan: plan.Plan{Project: w.Project.Name, Kind: r.Kind}}
	if err := os.Mkdir(s.scratch, 0o700); err != nil {
		return "", err
	}
	if err := s.gather(ctx, r, platform, out); err != nil {
		return "", err
	}
	if r.Monolithic {
		if target.Data, err = s.archive(target.Modules); err != nil {
			return "", err
		}
	}
	builder := build.Builder{
		Toolchain: build.Toolchain{Dir: w.Project.Dir, Platform: platform},
		Engine:    w.Engine, Monolithic: r.Monolithic, Progress: w.Log, ShipTo: filepath.Join(scratch, "code"),
	}
	launchers, err := builder.Build(ctx, target)
	if err != nil {
		return "", err
	}
	if platform == build.Web {
		files, err := w.webFiles(filepath.Join(scratch, "page"), launchers[0])
		if err != nil {
			return "", err
		}
		return filepath.Join(out, webgame.Index), files.Install(ctx, out, webgame.Index)
	}
	files := shipment.Files{}
	if !r.Monolithic {
		if files, err = s.folder(launchers[0].Modules); err != nil {
			return "", err
		}
	}
	program := shipment.OnDisk(launchers[0].Executable)
	program.Executable = true
	name := executableName(w.Project.Name, r.Kind) + filepath.Ext(program.Name)
	files[name] = program
	return filepath.Join(out, name), files.Install(ctx, out, name)
}

// executableName makes a project's name safe as a file's, on any platform.
func executableName(project string, kind gem.Kind) string {
	words := strings.FieldsFunc(project, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.M, unicode.N) && r != '_' })
	name := cmp.Or(strings.Join(words, "-"), "game")
	if kind != gem.Client || strings.EqualFold(name, plan.ShippedDataDir) {
		name += "-" + kind.String()
	}
	return name
}

// A shipping is a data folder being put together.
type shipping struct {
	*Workspace
	scratch string // holds the files that are made for it
	plan    plan.Plan
	data    shipment.Files
}

// gather adds the settings, the exported prefabs and the other assets.
func (s *shipping) gather(ctx context.Context, r Request, platform build.Platform, out string) error {
	target := assets.Target{Kind: assets.Kind(r.Kind.String()), GOOS: platform.OS, Shipping: true}
	registry, problems := assets.Settings(s.Project, s.Gems, target, nil)
	files, unusable := assets.ForProject(s.Project, s.Gems, registry)
	all, unlisted := files.FilesFor(target, registry)
	for _, p := range unusable {
		p.Severity = problem.Error // going on would ship what the setting is there to keep out
	}
	if err := s.report(append(append(problems, unusable...), unlisted...)); err != nil {
		return err
	}
	c := content{settings: registry, files: files}
	level, err := s.startLevel(c, r.Level)
	if err != nil {
		return err
	}
	s.plan.Level = string(level)

	selector := shipment.NewSelector(ctx, s.Project, s.Gems, files)
	selector.CheckSettings(registry)
	shipped := selector.Assets(all, string(level), out)
	if err := cmp.Or(ctx.Err(), selector.Err()); err != nil {
		return err
	}

	export := &tools.Export{Dir: filepath.Join(s.scratch, plan.AssetsDir), Level: level}
	listed := level == ""
	for _, f := range shipped {
		if assets.IsPrefab(f.Name) {
			export.Prefabs = append(export.Prefabs, prefab.Ref(f.Name))
			listed = listed || strings.EqualFold(f.Name, string(level))
		} else {
			s.data[path.Join(plan.AssetsDir, f.Name)] = shipment.File{From: files, Name: f.Name}
		}
	}
	if !listed {
		export.Prefabs = append(export.Prefabs, level)
	}
	programs, err := s.programs(ctx, r.Monolithic, toolsRole)
	if err != nil {
		return err
	}
	if _, err := s.runTools(ctx, programs[0], c, tools.Request{Export: export, Verbose: r.Verbose}); err != nil {
		return err
	}
	assets.ForgetFolders(registry)
	merged, err := registry.MarshalJSON()
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(s.scratch, plan.SettingsFile), merged, 0o644)
}

// finish adds the plan, and all else that is in the scratch folder.
func (s *shipping) finish() error {
	if err := s.plan.Write(s.scratch); err != nil {
		return err
	}
	return s.data.AddFolder(s.scratch)
}

// archive packs the data for a launcher that has all the modules linked in.
func (s *shipping) archive(modules []build.Module) (file string, err error) {
	for _, m := range modules {
		s.plan.Modules = append(s.plan.Modules, m.Module)
	}
	if err := s.finish(); err != nil {
		return "", err
	}
	file = filepath.Join(s.scratch, plan.Archive)
	return file, s.data.Archive(file, plan.AssetsDir)
}

// folder returns the files that go beside a launcher with these modules.
func (s *shipping) folder(modules []plan.Module) (shipment.Files, error) {
	for _, m := range modules {
		if m.Library != "" {
			library := shipment.OnDisk(m.Library)
			library.Executable = true
			m.Library = library.Name
			if _, taken := s.data[m.Library]; taken { // prebuilt libraries may share a name
				m.Library = executableName(m.Name, gem.Client) + "-" + library.Name
			}
			s.data[m.Library] = library
		}
		s.plan.Modules = append(s.plan.Modules, m)
	}
	if err := s.finish(); err != nil {
		return nil, err
	}
	files := shipment.Files{}
	for name, f := range s.data {
		files[path.Join(plan.ShippedDataDir, name)] = f
	}
	return files, nil
}
