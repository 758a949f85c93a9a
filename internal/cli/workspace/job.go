package workspace

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os/exec"
	"slices"

	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/internal/cli/watch"
	"github.com/facet-engine/facet/internal/host/launcher"
	"github.com/facet-engine/facet/internal/host/shutdown"
	"github.com/facet-engine/facet/project"
)

// A Job is a project to build and run.
type Job struct {
	Dir     string
	Options Options
	Log     io.Writer
	// Editing has Watch restart for code alone, and with no snapshot.
	Editing bool
	// Failed, if set, hears from Watch why a new version is not running.
	Failed func(error)
	// Kind is the application whose settings and assets Watch follows.
	Kind gem.Kind
	// Save is the file of --save, and Reads holds the other files that flags name.
	Save  string
	Reads []string
	// Debugger, if set, is what Run starts the launcher under.
	Debugger *Debugger
	// Prepare brings a launcher up to date, and Command starts it.
	Prepare func(context.Context, *Workspace) (*Run, error)
	Command func(*Run) *exec.Cmd
}

// Run builds the launcher, starts it and waits for it.
func (j Job) Run(ctx context.Context) (err error) {
	w, err := Open(ctx, j.Dir, j.Options, j.Log)
	if err != nil {
		return err
	}
	if w.debug = j.Debugger != nil; w.debug && !w.needsGo() {
		return errors.New("this project has no code to debug; leave out --debug, or make a Gem with facet gem new")
	}
	run, err := j.Prepare(ctx, w)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, run.Close()) }()
	if w.debug {
		return j.Debugger.wait(ctx, j.Command(run))
	}
	return Wait(ctx, j.Command(run))
}

// Watch is Run, but moves the application to a new launcher whenever its files
// change. It goes on until ctx ends or the application ends by itself.
func (j Job) Watch(ctx context.Context) error {
	if _, err := project.Read(j.Dir); errors.Is(err, project.NoProject) {
		return err // any other mistake can be corrected while it waits
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	shutdown.WhenOutputCloses(stop)
	s := watch.Supervisor{Build: j.build, Draft: j.draft, Matters: watch.IsCodeOrData, Save: j.Save, Log: j.Log, Report: func(err error) {
		if j.Failed != nil {
			j.Failed(err)
		}
		if _, printed := errors.AsType[ExitCode](err); !printed {
			launcher.Report(j.Log, err, false)
		}
	}}
	if j.Editing {
		s.Matters, s.Stateless, s.Draft = watch.IsCode, true, nil
	}
	return exitError(s.Run(ctx))
}

// open opens the project, and names the files that it is made from.
func (j Job) open(ctx context.Context, add func(...watch.Input) error) (*Workspace, error) {
	if err := add(j.givenInputs()...); err != nil {
		return nil, err
	}
	w, err := Open(ctx, j.Dir, j.Options, j.Log)
	if w != nil {
		err = cmp.Or(err, add(w.codeInputs()...))
		if !j.Editing {
			err = cmp.Or(err, add(w.dataInputs(j.Kind)...))
		}
	}
	if err != nil {
		return nil, errors.Join(err, add(j.problemInputs(err)...))
	}
	return w, nil
}

func (j Job) build(ctx context.Context, running watch.Version, add func(...watch.Input) error) (watch.Version, error) {
	w, err := j.open(ctx, add)
	if err != nil {
		return nil, err
	}
	return j.version(ctx, w, running)
}

func (j Job) draft(ctx context.Context, running watch.Version) (watch.Version, error) {
	w, err := Open(ctx, j.Dir, j.Options, io.Discard) // the build that follows has the same warnings
	if err != nil {
		return nil, err
	}
	w.draft = true
	return j.version(ctx, w, running)
}

func (j Job) version(ctx context.Context, w *Workspace, running watch.Version) (watch.Version, error) {
	if w.watched = true; running != nil {
		w.running = *running.(version).Run
	}
	run, err := j.Prepare(ctx, w)
	if err != nil {
		return nil, err
	}
	digest, err := run.pin()
	if err != nil {
		return nil, errors.Join(err, run.Close())
	}
	return version{run, j.Command, digest}, nil
}

// RebuildsFasterLinked reports whether a monolithic launcher can stand in for
// plugins. One link after an edit is faster than one for each dependent Gem.
func (w *Workspace) RebuildsFasterLinked() bool {
	return !slices.ContainsFunc(w.Gems, func(g *project.Gem) bool {
		return slices.ContainsFunc(g.Modules.All(), func(m *project.Module) bool {
			return m.Go == ""
		})
	})
}
