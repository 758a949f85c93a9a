// Package shutdown tells a process when it should end: on a signal, when nothing
// reads its output any more, or when the facet command that started it has gone.
package shutdown

import (
	"os"
	"strconv"
)

const parentVariable = "FACET_PARENT"

// ParentEnv returns the entry for a child's environment by which
// [WhenOrphaned] knows this process.
func ParentEnv() string { return parentVariable + "=" + strconv.Itoa(os.Getpid()) }

// WhenOrphaned calls f, on a goroutine of its own, if the process that gave this
// one a [ParentEnv] ends. That works even if it was killed.
func WhenOrphaned(f func()) {
	parent, err := strconv.Atoi(os.Getenv(parentVariable))
	if err != nil || parent <= 0 {
		return
	}
	_ = os.Unsetenv(parentVariable) // it is not for this one's children
	go func() {
		awaitExit(parent)
		f()
	}()
}
