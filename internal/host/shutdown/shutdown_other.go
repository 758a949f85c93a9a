//go:build !unix

package shutdown

import (
	"os"
	"syscall"
)

// Signals returns those that ask a process to end. Go reports a console that is
// closed, a logoff and a shutdown as SIGTERM.
func Signals() []os.Signal { return []os.Signal{os.Interrupt, syscall.SIGTERM} }

// WhenOutputCloses does nothing, since here a write with no reader only fails.
func WhenOutputCloses(func()) {}

// awaitExit returns when a process has ended. Windows lets any be waited for.
func awaitExit(pid int) {
	if process, err := os.FindProcess(pid); err == nil {
		_, _ = process.Wait() // either way it has gone
	}
}
