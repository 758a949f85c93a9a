package launcher

import (
	"context"
	"errors"
	"io"
	"net"
	"os"
	"sync"
	"sync/atomic"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/internal/host/handover"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/snapshot"
)

// A supervisor is the facet command that may replace this launcher with a newer one.
type supervisor struct {
	link   *handover.Link
	output *mutable
}

var errTrial = errors.New("this version failed in its first frames")

// A mutable writer can be silenced, so that a world which only moves to another
// process does not print its results as it closes.
type mutable struct {
	io.Writer
	muted atomic.Bool
}

func (m *mutable) Write(p []byte) (int, error) {
	if m.muted.Load() {
		return len(p), nil
	}
	return m.Writer.Write(p)
}

// mute discards what the game prints from now on, if there is a supervisor.
func (s *supervisor) mute() {
	if s != nil {
		s.output.muted.Store(true)
	}
}

// tell sends a message to the supervisor, if there is one.
func (s *supervisor) tell(kind handover.Kind) {
	if s != nil {
		s.link.Send(handover.Message{Kind: kind})
	}
}

// findSupervisor returns nil if this launcher has none.
func findSupervisor(config *app.Config) (*supervisor, error) {
	socket := os.Getenv(handover.SocketVariable)
	if err := os.Unsetenv(handover.SocketVariable); inBrowser || err != nil || socket == "" {
		return nil, err
	}
	conn, err := net.Dial("unix", socket)
	if err != nil {
		return nil, err
	}
	s := &supervisor{link: handover.NewLink(conn), output: &mutable{Writer: os.Stdout}}
	config.Host.Output = s.output
	return s, nil
}

// awaitTurn does all that it can while an older launcher is still running, waits
// for that one to end, and returns its snapshots, if there are any.
func (s *supervisor) awaitTurn(ctx context.Context, a *app.App, c app.Config, level prefab.Ref) ([]*snapshot.Snapshot, error) {
	var names []string
	for _, m := range c.Modules {
		if !m.Manual {
			names = append(names, m.Name)
		}
	}
	if _, err := a.Modules().LoadAll(names, gem.LoadOptions{Until: gem.StepRegister}); err != nil {
		return nil, err
	}
	if level != "" {
		_, _ = a.Prefabs().Load(level) // ahead of the pause; what needs it reports a failure
	}
	s.tell(handover.Loaded)
	select {
	case <-ctx.Done():
		return nil, nil
	case m, ok := <-s.link.Received:
		switch {
		case !ok:
			return nil, errors.New("the facet command that started this launcher has ended")
		case m.Snapshot == "":
			return nil, nil
		default:
			return snapshot.Load(m.Snapshot)
		}
	}
}

// serve ticks until the run is over, the supervisor is gone, or it has taken the
// application's state for a newer launcher. A version that fails in its first
// frames has nothing to save either: the state is the one that the supervisor holds.
func (s *supervisor) serve(ctx context.Context, l *launch) (toSave bool, err error) {
	trial, end := l.app.World().NewContext()
	defer end()
	running := sync.OnceFunc(func() {
		toSave = true
		s.tell(handover.Running)
	})
	if err := app.FrameBus.Connect(trial, func(app.Frame) {
		if over, err := l.tried(); err != nil {
			s.mute()
			l.app.Handle().Stop(errTrial)
		} else if over {
			running()
			end()
		}
	}); err != nil {
		return false, err
	}
	for {
		request, err := s.tickUntilAsked(ctx, l.tick)
		if err != nil || request.Kind != handover.Save || ctx.Err() != nil {
			if err == nil && l.matchFailures() == nil {
				running() // a short run may be over before its trial is
			}
			return toSave, err
		}
		if err := l.prepareRestart(request.Snapshot); err != nil {
			s.link.Send(handover.Message{Kind: handover.Refused, Reason: err.Error()})
			continue
		}
		s.mute()
		s.tell(handover.Saved)
		return false, nil
	}
}

// prepareRestart asks the application, and saves a snapshot unless there is no file for one.
func (l *launch) prepareRestart(file string) (err error) {
	w := l.app.World()
	failure := w.Do(func() {
		for prepare := range app.RestartBus.All(w) {
			err = errors.Join(err, prepare())
		}
	})
	if err = errors.Join(err, failure); err != nil || file == "" {
		return err
	}
	return l.saveForReload(file)
}

func (s *supervisor) tickUntilAsked(ctx context.Context, tick func(context.Context) error) (handover.Message, error) {
	ctx, cancel := context.WithCancel(ctx)
	asked := make(chan handover.Message, 1)
	go func() {
		defer close(asked)
		defer cancel()
		select {
		case m := <-s.link.Received:
			asked <- m
		case <-ctx.Done():
		}
	}()
	err := tick(ctx)
	cancel()
	return <-asked, err
}
