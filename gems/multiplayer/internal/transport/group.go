package transport

import (
	"context"
	"sync"
	"time"
)

// parting is how long a process that stops gives its links to say goodbye.
const parting = 500 * time.Millisecond

// A group is the links of a listener or a dialer, and their goroutines.
type group struct {
	ctx context.Context
	cut context.CancelFunc

	mu      sync.Mutex
	conns   map[*conn]bool // nil once it is closed
	running sync.WaitGroup
}

func newGroup() *group {
	g := &group{conns: map[*conn]bool{}}
	g.ctx, g.cut = context.WithCancel(context.Background())
	return g
}

// start runs a link's work on a goroutine. It returns false if the group is closed.
func (g *group) start(c *conn, work func()) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.conns == nil {
		return false
	}
	g.conns[c] = true
	g.running.Go(func() {
		work()
		g.mu.Lock()
		defer g.mu.Unlock()
		delete(g.conns, c)
	})
	return true
}

// close closes every link with no reason, and waits for their goroutines.
func (g *group) close() {
	g.mu.Lock()
	conns := g.conns
	g.conns = nil
	g.mu.Unlock()
	for c := range conns {
		c.Close("")
	}
	defer time.AfterFunc(parting, g.cut).Stop()
	g.running.Wait()
	g.cut()
}
