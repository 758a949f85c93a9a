package launcher

import (
	"os"
	"os/signal"
	"runtime/pprof"
	"sync"
	"syscall"
	"time"

	"github.com/facet-engine/facet/internal/host/shutdown"
)

const (
	// echoTime is how long further signals count as the first again. A Ctrl-C comes
	// both from the terminal and from the facet command, which passes signals on.
	echoTime = time.Second
	// grace is how long a process that must end may take to begin its save. It is
	// enough to give up on a hung world, and so to save the others.
	grace = 8 * time.Second
)

// A saveGuard keeps a forced exit from costing the save.
type saveGuard struct {
	saved   chan struct{} // closed once the run has saved, or will not
	rescue  func()        // saves what it can, once, while the main world hangs
	writing sync.Mutex
}

// exit ends a process that has not ended by itself.
func (g *saveGuard) exit() {
	exit := func() {
		g.writing.Lock()
		os.Exit(1)
	}
	time.AfterFunc(grace, exit) // the rescue runs jobs, which may hang too
	g.rescue()
	exit()
}

// stopWhenAsked calls cancel on a signal, when the output is closed, or when the
// facet command has gone. If the program then hangs, another signal ends it, as
// does time where nobody is left to send one.
func stopWhenAsked(cancel func(), guard *saveGuard) {
	stop := sync.OnceFunc(func() {
		cancel()
		time.AfterFunc(grace, guard.rescue)
	})
	shutdown.WhenOutputCloses(stop)
	shutdown.WhenOrphaned(func() {
		stop()
		time.AfterFunc(grace, guard.exit)
	})
	showStacks := sync.OnceFunc(func() { _ = pprof.Lookup("goroutine").WriteTo(os.Stderr, 2) }) // as Go does on SIGQUIT
	signals := make(chan os.Signal, 4)
	signal.Notify(signals, shutdown.Signals()...)
	go func() {
		var first time.Time
		for s := range signals {
			if s == syscall.SIGQUIT {
				showStacks()
			}
			if stop(); first.IsZero() {
				first = time.Now()
			} else if time.Since(first) >= echoTime {
				break
			}
		}
		select {
		case <-guard.saved:
		case <-time.After(grace):
		}
		guard.exit()
	}()
}
