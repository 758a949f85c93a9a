package relay

import (
	"errors"
	"log/slog"
	"sync"
	"time"
)

// In one refusalInterval, each refusal is logged once, and at most maxRefusals are.
const (
	refusalInterval = time.Minute
	maxRefusals     = 100
)

// A failureLog logs a connection's errors, which come again at every attempt,
// without repeating them. It is safe for concurrent use.
type failureLog struct {
	*slog.Logger

	mu       sync.Mutex
	stopped  bool
	last     string // failure
	refusals map[string]bool
	since    time.Time // of refusals
}

// failure logs an error of the connection, unless it is the same as the last.
func (l *failureLog) failure(message string, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if err != nil && !l.stopped && l.last != message+rootCause(err) {
		l.last = message + rootCause(err)
		l.Warn(message, "error", err)
	}
}

// rootCause leaves out the port numbers that differ from one attempt to the next.
func rootCause(err error) string {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err.Error()
}

// refusal logs that the server turned down one operation. The whole text tells
// one from another, since it has the subject.
func (l *failureLog) refusal(message string, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if time.Since(l.since) >= refusalInterval {
		l.refusals, l.since = map[string]bool{}, time.Now()
	}
	if !l.stopped && !l.refusals[err.Error()] && len(l.refusals) < maxRefusals {
		l.refusals[err.Error()] = true
		l.Warn(message, "error", err)
	}
}

// reset has the next failure logged, whatever the last was.
func (l *failureLog) reset() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.last = ""
}

// stop ends the logging of errors. A client's callbacks can run after it is closed.
func (l *failureLog) stop() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.stopped = true
}
