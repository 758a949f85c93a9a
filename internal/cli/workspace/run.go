package workspace

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"

	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/internal/format/assets"
	"github.com/facet-engine/facet/internal/host/plan"
	"github.com/facet-engine/facet/internal/host/shutdown"
	"github.com/facet-engine/facet/internal/host/tools"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/problem"
	"github.com/facet-engine/facet/settings"
)

// A Request says which application of a project to prepare.
type Request struct {
	Kind       gem.Kind
	Monolithic bool
	// Level is a level's name, or its path in the project or on disk. By
	// default it is the one in project.json, or else in the settings.
	Level   string
	Verbose bool
	// Page, if set, is where the launcher serves the viewer or, for the kind
	// [gem.Editor], the editor.
	Page *Page
}

// A Run is a launcher and its data folder, ready to start. Close it afterwards.
type Run struct {
	program program
	env     []string
	survey  survey // nil unless it is watched
	// Data is the data folder. Each run has its own, so that several can share a project.
	Data string
}

// Prepare brings a launcher up to date and exports the prefabs for it.
func (w *Workspace) Prepare(ctx context.Context, r Request) (_ *Run, err error) {
	content, err := w.content(r.Kind)
	if err != nil {
		return nil, err
	}
	level, err := w.startLevel(content, r.Level)
	if err != nil {
		return nil, err
	}
	if r.Kind == gem.Editor {
		return w.prepareEditor(ctx, r, content, level)
	}
	listPrefabs := sync.OnceValues(content.prefabs) // which walks all the assets, and not every run needs
	surveyed := w.running.survey
	if w.watched && !w.draft {
		prefabs, _ := listPrefabs() // the export reports what is not listed
		if surveyed, err = surveyPrefabs(content.files, prefabs, surveyed); err != nil {
			return nil, err
		}
	}
	programs, err := w.programs(ctx, r.Monolithic, r.Page.gameRole(r.Kind), toolsRole)
	if err != nil {
		return nil, err
	}
	run, err := w.stageWithPage(programs[0], r, content, level)
	if err != nil {
		return nil, err
	}
	run.survey = surveyed
	if slices.ContainsFunc(run.program.modules, func(m plan.Module) bool { return m.Editor }) {
		return run, nil // the facet executable exports a prefab as it loads it
	}
	if w.draft {
		err := os.CopyFS(run.exportDir(), os.DirFS(w.running.exportDir()))
		if err != nil && !errors.Is(err, fs.ErrNotExist) { // a project may have no prefabs
			return nil, errors.Join(err, run.Close())
		}
		return run, nil
	}
	prefabs, unlisted := listPrefabs()
	export := &tools.Export{Dir: run.exportDir(), Prefabs: prefabs, Level: level}
	if w.running.Data != "" {
		export.Replaces = w.running.exportDir()
	}
	if err = w.report(unlisted); err == nil {
		_, err = w.runTools(ctx, programs[1], content, tools.Request{Export: export, Verbose: r.Verbose})
	}
	if err != nil {
		return nil, errors.Join(err, run.Close())
	}
	return run, nil
}

func (r *Run) exportDir() string { return filepath.Join(r.Data, plan.AssetsDir) }

// Command returns a command that starts the launcher with the given flags. The
// launcher ends when this process does.
func (r *Run) Command(args ...string) *exec.Cmd {
	cmd := exec.Command(r.program.command[0], slices.Concat(r.program.command[1:], args)...)
	cmd.Env = slices.Concat(os.Environ(), r.env, []string{plan.DataVariable + "=" + r.Data, shutdown.ParentEnv()})
	return cmd
}

// Close removes the data folder.
func (r *Run) Close() error { return os.RemoveAll(r.Data) }

// content is a project's data, as one kind of application sees it.
type content struct {
	settings *settings.Registry
	files    *assets.FS
}

func (w *Workspace) content(kind gem.Kind) (content, error) {
	registry, problems := assets.Settings(w.Project, w.Gems, assets.Target{Kind: assets.Kind(kind.String())}, nil)
	files, more := assets.ForProject(w.Project, w.Gems, registry)
	return content{registry, files}, w.report(append(problems, more...))
}

func (c content) prefabs() (refs []prefab.Ref, _ problem.List) {
	files, problems := c.files.Files()
	for _, f := range files {
		if !f.Shadowed && assets.IsPrefab(f.Name) {
			refs = append(refs, prefab.Ref(f.Name))
		}
	}
	return refs, problems
}

// stage writes a data folder for a program.
func (w *Workspace) stage(p program, kind gem.Kind, c content, level prefab.Ref) (*Run, error) {
	merged, err := c.settings.MarshalJSON()
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "facet-run-")
	if err != nil {
		return nil, err
	}
	run := &Run{program: p, Data: dir}
	pl := plan.Plan{Project: w.Project.Name, Kind: kind, Level: string(level), Modules: p.modules, Folders: c.files.Dirs()}
	pl.Origins = c.settings.Origins("")
	if err := cmp.Or(pl.Write(dir), os.WriteFile(filepath.Join(dir, plan.SettingsFile), merged, 0o644)); err != nil {
		return nil, errors.Join(err, run.Close())
	}
	return run, nil
}

// runTools has the tools process carry out a request, and returns its standard
// output. If that process fails, the error is an [ExitCode].
func (w *Workspace) runTools(ctx context.Context, p program, c content, request tools.Request) (_ []byte, err error) {
	input, err := json.Marshal(request)
	if err != nil {
		return nil, err
	}
	run, err := w.stage(p, gem.Editor, c, "")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, run.Close()) }()
	var output bytes.Buffer
	cmd := run.Command()
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(input), &output, w.Log
	err = Wait(ctx, cmd)
	return output.Bytes(), cmp.Or(ctx.Err(), err)
}

// askTools builds the tools, and decodes the JSON that a request has them write to a file.
func (w *Workspace) askTools(ctx context.Context, c content, answer any, request func(file string) tools.Request) (err error) {
	programs, err := w.programs(ctx, false, toolsRole)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "facet-tools-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	file := filepath.Join(dir, "result.json")
	if _, err := w.runTools(ctx, programs[0], c, request(file)); err != nil {
		return err
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, answer)
}
