// Facet runs, builds, checks and edits projects made of Gems.
//
// Run "facet help" for its commands.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"

	"github.com/spf13/cobra"

	"github.com/facet-engine/facet/internal/cli/workspace"
	"github.com/facet-engine/facet/internal/host/launcher"
	"github.com/facet-engine/facet/internal/host/shutdown"
)

func main() { os.Exit(execute(os.Args[1:])) }

// An exitError is an error with an exit code of its own. Without a cause it
// prints nothing.
type exitError struct {
	code  int
	cause error
}

func (e exitError) Error() string { return fmt.Sprint(e.cause) }
func (e exitError) Unwrap() error { return e.cause }

const (
	usageCode       = 2
	interruptedCode = 130
)

func execute(args []string) int {
	if code, ok := standIn(args); ok {
		return code
	}
	ctx, stop := signal.NotifyContext(context.Background(), shutdown.Signals()...)
	defer stop()
	root, understood := newRootCommand(), false
	root.PersistentPreRun = func(*cobra.Command, []string) { understood = true }
	root.SetArgs(launcher.AllowBareHost(args))
	cmd, err := root.ExecuteContextC(ctx)

	exit, hasCode := errors.AsType[exitError](err)
	child, childFailed := errors.AsType[workspace.ExitCode](err)
	switch {
	case err == nil:
		return 0
	case errors.Is(err, context.Canceled):
		return interruptedCode
	case hasCode:
		if exit.cause != nil {
			launcher.Report(os.Stderr, exit.cause, false)
		}
		return exit.code
	case childFailed:
		return int(child)
	case !understood:
		fmt.Fprintf(os.Stderr, "%v\nRun \"%s --help\" for usage.\n", err, cmd.CommandPath())
		return usageCode
	default:
		launcher.Report(os.Stderr, err, false)
		return 1
	}
}
