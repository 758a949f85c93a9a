package workspace

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"

	"github.com/facet-engine/facet/internal/host/shutdown"
)

// Wait starts a command and waits for it. The process is passed each signal to
// end, and is interrupted when ctx ends, so that it can stop in order.
func Wait(ctx context.Context, cmd *exec.Cmd) error { return waitPassing(ctx, cmd, shutdown.Signals()) }

func waitPassing(ctx context.Context, cmd *exec.Cmd, passed []os.Signal) error {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, passed...)
	defer signal.Stop(signals)
	if err := cmd.Start(); err != nil {
		return err
	}
	exited := make(chan error, 1)
	go func() { exited <- cmd.Wait() }()
	// Signal fails if the process has just exited, and on Windows, whose
	// console has already told it.
	for ended := ctx.Done(); ; {
		select {
		case err := <-exited:
			return exitError(err)
		case s := <-signals:
			_ = cmd.Process.Signal(s)
		case <-ended:
			_ = cmd.Process.Signal(os.Interrupt)
			ended = nil
		}
	}
}

// An ExitCode is the error of a launcher that failed, and has printed why.
type ExitCode int

func (c ExitCode) Error() string { return fmt.Sprintf("the launcher exited with code %d", int(c)) }

func exitError(err error) error {
	failure, ok := errors.AsType[*exec.ExitError](err)
	switch {
	case !ok:
		return err
	case failure.Exited():
		return ExitCode(failure.ExitCode())
	default:
		return fmt.Errorf("the launcher ended: %w", err)
	}
}
