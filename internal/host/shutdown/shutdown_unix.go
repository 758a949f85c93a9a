//go:build unix

package shutdown

import (
	"errors"
	"os"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const parentCheckInterval = 200 * time.Millisecond

// Signals returns those that ask a process to end. SIGHUP is not among them
// under nohup, since to catch it would undo that.
func Signals() []os.Signal {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGQUIT}
	if !signal.Ignored(syscall.SIGHUP) {
		signals = append(signals, syscall.SIGHUP)
	}
	return signals
}

// WhenOutputCloses calls f, on a goroutine of its own, once a write finds that
// standard output or error has no reader. From now on, such a write returns an
// error rather than killing the process.
func WhenOutputCloses(f func()) {
	broken := make(chan os.Signal, 1)
	signal.Notify(broken, syscall.SIGPIPE)
	go func() {
		for range broken {
			if outputIsClosed() { // a client that hangs up raises the same signal
				f()
			}
		}
	}()
}

func outputIsClosed() bool {
	outputs := []unix.PollFd{{Fd: 1, Events: unix.POLLOUT}, {Fd: 2, Events: unix.POLLOUT}}
	_, err := unix.Poll(outputs, 0)
	return err == nil && (outputs[0].Revents|outputs[1].Revents)&(unix.POLLERR|unix.POLLHUP) != 0
}

// awaitExit returns when a process has ended. A dead process keeps its id until
// it is waited for, but its children get another parent at once.
func awaitExit(pid int) {
	wasChild := os.Getppid() == pid
	for (!wasChild || os.Getppid() == pid) && !errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) {
		time.Sleep(parentCheckInterval)
	}
}
