// Package watch keeps an application running while its code changes. It builds
// each new version in the background, and moves the state to it through a
// snapshot that this process holds, so that no failure of either can lose it.
package watch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/facet-engine/facet/internal/host/handover"
	"github.com/facet-engine/facet/internal/host/savefile"
)

// A Version is one build of the application. It does not change when a later
// one is built.
type Version interface {
	// Command returns a new command that starts its launcher.
	Command() *exec.Cmd
	// Digest is the same for versions with the same code and data.
	Digest() string
	Close() error
}

// A Supervisor runs the latest version that works.
type Supervisor struct {
	// Build makes a version from the files as they are, to replace the running one,
	// which is nil at first. It calls watch with each input as soon as it knows of it.
	Build func(ctx context.Context, running Version, watch func(...Input) error) (Version, error)
	// Draft, if set, is a faster Build, which takes the running version's exported
	// prefabs in place of building the tools that export them. It is used where only
	// the bodies of Go functions have changed. Build follows once the draft runs, and
	// replaces it if the result differs.
	Draft func(ctx context.Context, running Version) (Version, error)
	// Matters says which files call for a new version.
	Matters func(path string) bool
	// Stateless restarts the launcher without a snapshot.
	Stateless bool
	// Save is the file that the launchers save to as they end, if there is one.
	// If the last has not, the latest snapshot goes there.
	Save string
	// Log is told of each reload, and Report of each error.
	Log    io.Writer
	Report func(error)
}

// A session is one call of Run.
type session struct {
	*Supervisor
	dir      string
	files    *watcher
	version  Version  // the latest that has run; nil at first
	outline  outline  // of its files
	process  *process // nil while none is running
	snapshot string   // the latest; empty if there is none
	outdated bool     // a launcher has since saved a later state
}

// Run supervises until ctx ends or the application ends by itself without an
// error. It returns the error from waiting for the last launcher.
func (s *Supervisor) Run(ctx context.Context) (err error) {
	run := &session{Supervisor: s}
	if run.dir, err = os.MkdirTemp("", "facet-watch-"); err != nil {
		return err
	}
	defer os.RemoveAll(run.dir)
	defer func() {
		if failure := run.saveHeldState(); failure != nil {
			err = failure // the launcher has printed its own
		}
	}()
	if run.files, err = newWatcher(s.Matters); err != nil {
		return err
	}
	defer run.files.close()
	defer func() { run.discard(run.version) }()

	for run.reload(ctx); ; {
		var exited chan struct{}
		if run.process != nil {
			exited = run.process.exited
		}
		select {
		case <-ctx.Done():
			if run.process == nil {
				return ctx.Err()
			}
			return run.release()
		case <-run.files.changed:
			run.reload(ctx)
		case <-exited:
			if err := run.release(); err == nil || ctx.Err() != nil {
				return err
			}
			run.failed(errEnded)
		}
	}
}

// release ends the running launcher, and returns the error from waiting for it.
func (s *session) release() error {
	p := s.process
	p.stop()
	s.process, s.outdated = nil, s.outdated || p.finished
	return p.err
}

// saveHeldState carries out --save for a launcher that could not.
func (s *session) saveHeldState() error {
	if s.Save == "" || s.snapshot == "" || s.outdated {
		return nil
	}
	data, err := os.ReadFile(s.snapshot)
	if err != nil {
		return err
	}
	kept, err := savefile.Write(s.Save, data, "")
	if kept != "" {
		fmt.Fprintf(s.Log, "What %s held has been kept as %s.\n", s.Save, kept)
	}
	if err == nil {
		fmt.Fprintf(s.Log, "The game did not save, so %s has its state as of the last reload.\n", s.Save)
	}
	return err
}

func (s *session) reload(ctx context.Context) {
	began, tried := time.Now(), ""
	files, onlyBodies := s.outline.update(s.files.files())
	if onlyBodies && s.Draft != nil && s.process != nil {
		draft, err := s.Draft(ctx, s.version)
		if err != nil {
			s.buildFailed(ctx, err)
			return
		}
		if draft.Digest() == s.version.Digest() { // the edit is to the tools
			s.discard(draft)
		} else if tried = draft.Digest(); errors.Is(s.takeUp(draft, files, began), errOver) {
			return
		}
	}
	next, err := s.Build(ctx, s.version, func(inputs ...Input) error {
		err := s.files.add(inputs...)
		files, _ = files.update(s.files.files())
		return err
	})
	switch {
	case err != nil && tried != "" && tried == s.version.Digest() && ctx.Err() == nil:
		s.Report(err)
		fmt.Fprintln(s.Log, "The new code goes on, with the prefabs as they were last exported.")
	case err != nil:
		s.buildFailed(ctx, err)
	case tried != "" && next.Digest() == tried:
		s.discard(next)
	default:
		_ = s.takeUp(next, files, began) // it has said why
	}
}

func (s *session) buildFailed(ctx context.Context, err error) {
	if ctx.Err() == nil {
		s.failed(err)
	}
}

// takeUp moves the application to a new version, and says how that went.
func (s *session) takeUp(next Version, files outline, began time.Time) error {
	pause, err := s.handOver(next)
	if err != nil {
		if s.discard(next); !errors.Is(err, errOver) {
			s.failed(err)
		}
		return err
	}
	if s.version == nil {
		fmt.Fprintln(s.Log, "Running, and watching for changes.")
	} else {
		fmt.Fprintf(s.Log, "Reloaded in %.2f s, with a pause of %d ms.\n", time.Since(began).Seconds(), pause.Milliseconds())
	}
	s.discard(s.version)
	s.version, s.outline = next, files
	return nil
}

// discard takes nil too.
func (s *session) discard(v Version) {
	if v != nil {
		if err := v.Close(); err != nil {
			s.Report(err)
		}
	}
}

// failed says what went wrong and what goes on.
func (s *session) failed(err error) {
	if !errors.Is(err, errEnded) {
		s.Report(err)
	}
	if s.process != nil {
		fmt.Fprintln(s.Log, "The reload failed, so the old version goes on.")
	} else {
		fmt.Fprintln(s.Log, "Nothing is running. Waiting for a change.")
	}
}

// handOver moves the application to a new version, or else keeps it on the old.
func (s *session) handOver(next Version) (pause time.Duration, err error) {
	p, err := s.startProcess(next)
	if err != nil {
		return 0, err
	}
	began, hadProcess := time.Now(), s.process != nil
	if err := s.retire(); err != nil {
		p.kill() // nothing in it is active
		return 0, err
	}
	if err = s.resume(p); err == nil || !hadProcess {
		return time.Since(began), err
	}
	old, again := s.startProcess(s.version)
	if again == nil {
		again = s.resume(old)
	}
	return 0, errors.Join(err, again)
}

// retire has the running launcher, if any, save its state and exit. It fails only
// if that one goes on, or has come to its own end.
func (s *session) retire() error {
	if s.process == nil {
		return nil
	}
	request := handover.Message{Kind: handover.Save}
	if !s.Stateless {
		request.Snapshot = filepath.Join(s.dir, "snapshot")
	}
	s.process.link.Send(request)
	answer, err := s.process.receive()
	switch {
	case err != nil && s.process.err == nil:
		return errOver
	case err != nil:
		s.Report(fmt.Errorf("%w; going on from the state of the last reload, if there was one", err))
	case answer.Kind == handover.Refused:
		return errors.New(answer.Reason)
	default:
		s.snapshot, s.outdated = request.Snapshot, false
	}
	_ = s.release() // it has said why, if it failed
	return nil
}

// resume has a loaded launcher start from the latest snapshot.
func (s *session) resume(p *process) error {
	p.link.Send(handover.Message{Kind: handover.Start, Snapshot: s.snapshot})
	if _, err := p.receive(); err != nil {
		return err
	}
	s.process = p
	return nil
}
