package gemtest

import (
	"context"
	"fmt"
	"runtime/pprof"
	"strings"
	"time"
)

// goroutineTimeout is how long cancelled goroutines have to return.
const goroutineTimeout = 2 * time.Second

// watched marks the goroutines that f starts, and those that they start, as
// this world's. A profiler label is inherited, and so tells them from those of
// the test itself and of tests that run beside it.
func (w *World) watched(f func()) {
	pprof.Do(context.Background(), pprof.Labels("gemtest", w.label()), func(context.Context) { f() })
}

func (w *World) label() string { return fmt.Sprintf("gemtest-%p", w) }

// goroutinesLeft returns the stacks of the world's goroutines that do not end.
func (w *World) goroutinesLeft() (stacks []string) {
	deadline := time.Now().Add(goroutineTimeout)
	for pause := time.Millisecond; ; pause *= 2 {
		var profile strings.Builder
		_ = pprof.Lookup("goroutine").WriteTo(&profile, 1) // a Builder cannot fail
		stacks = nil
		for group := range strings.SplitSeq(profile.String(), "\n\n") {
			if _, stack, ours := strings.Cut(group, fmt.Sprintf("%q}\n", w.label())); ours {
				stacks = append(stacks, stack)
			}
		}
		if len(stacks) == 0 || time.Now().After(deadline) {
			return stacks
		}
		time.Sleep(min(pause, time.Until(deadline)))
	}
}
