package transport

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"syscall"
	"time"

	"github.com/facet-engine/facet/gems/multiplayer/link"
)

const (
	// answerTimeout is how long one server has to seat a client.
	answerTimeout = 8 * time.Second
	// maxRedirects bounds the servers that a client is passed between.
	maxRedirects = 4
	// A client that is sent to a dead server asks again, until the directory has dropped that.
	maxAsks  = 6
	askAgain = time.Second
)

var (
	errNoAnswer = fmt.Errorf("the server did not answer in %v", answerTimeout)
	errNoServer = errors.New("nothing listens there; check the port, and that the server was started with --host")
)

// DialOptions are the same for all of a process's links to servers.
type DialOptions struct {
	// CAFile, if set, holds the PEM certificates to trust in place of the system's.
	CAFile     string
	Conditions link.Conditions
}

// A Dialer makes links to servers.
type Dialer struct {
	*group
	open       opener
	conditions link.Conditions
}

// An opener connects to a server. The carrier outlives the context.
type opener func(context.Context, Address) (carrier, error)

// NewDialer returns a dialer, which must be closed.
func NewDialer(o DialOptions) (*Dialer, error) {
	open, err := newOpener(o.CAFile)
	if err != nil {
		return nil, err
	}
	return &Dialer{group: newGroup(), open: open, conditions: o.Conditions}, nil
}

// Close closes the dialer's links.
func (d *Dialer) Close() { d.close() }

// A Route is one player's way to a match. Its first link goes wherever the server
// sends it, and later ones go back to that match.
type Route struct {
	// Earlier, if set, is where the player was seated in an earlier run. It is tried first.
	Earlier *Address
	// Seated, if set, is told where the first link has ended up, on a goroutine of its own.
	Seated func(Address)

	dialer  *Dialer
	address Address

	mu   sync.Mutex
	seat *Address
}

// Route returns a new player's route to an address.
func (d *Dialer) Route(to Address) *Route { return &Route{dialer: d, address: to} }

// Dial returns a link, which begins to connect when it is first polled.
func (r *Route) Dial() link.Conn {
	d := r.dialer
	c := newConn(d.ctx, link.MaxFromClient)
	connect := func() {
		if line, err := r.connect(c.ctx); err != nil {
			c.end(err)
		} else {
			c.carry(spoil(line, d.conditions))
		}
	}
	c.polled = sync.OnceFunc(func() {
		if c.ctx.Err() != nil || !d.start(c, connect) {
			c.end(link.ErrClosed)
		}
	})
	return c
}

func (r *Route) connect(ctx context.Context) (carrier, error) {
	r.mu.Lock()
	seat := r.seat
	r.mu.Unlock()
	if seat != nil {
		line, _, err := r.dialer.follow(ctx, *seat, Return)
		return line, err
	}
	line, at, err := r.findSeat(ctx)
	if err != nil {
		return nil, err
	}
	r.mu.Lock()
	r.seat = &at
	r.mu.Unlock()
	if r.Seated != nil {
		r.Seated(at)
	}
	return line, nil
}

func (r *Route) findSeat(ctx context.Context) (line carrier, at Address, err error) {
	if r.Earlier != nil {
		if line, at, err = r.dialer.follow(ctx, *r.Earlier, Revisit); err == nil {
			return line, at, nil
		}
	}
	for asks := 1; ; asks++ {
		line, at, err = r.dialer.follow(ctx, r.address, Enter)
		if _, refused := errors.AsType[*link.Refusal](err); err == nil || refused || at == r.address || asks == maxAsks {
			return line, at, err
		}
		select {
		case <-time.After(askAgain):
		case <-ctx.Done():
			return nil, at, link.ErrClosed
		}
	}
}

// follow greets a server, and each that it is sent on to. It returns the last
// address that it tried, which once it is seated names the match.
func (d *Dialer) follow(ctx context.Context, at Address, intent Intent) (carrier, Address, error) {
	for range 1 + maxRedirects {
		line, kind, body, err := d.greet(ctx, at, intent)
		if errors.Is(err, syscall.ECONNREFUSED) {
			err = errNoServer
		}
		if err != nil {
			return nil, at, fmt.Errorf("%s cannot be reached: %w", at, err)
		}
		if kind == kindSeated && CheckMatchName(string(body)) == nil {
			at.Match = string(body)
			return line, at, nil
		}
		line.close()
		if kind != kindRedirect {
			return nil, at, farewell(kind, body)
		}
		next, err := at.redirect(string(body))
		if err != nil {
			return nil, at, &link.Refusal{Reason: fmt.Sprintf("%s sent this player on, but %v", at, err)}
		}
		at, intent = next, Sent
	}
	return nil, at, errors.New("no server has room")
}

// redirect returns the address that the server at a has sent a client to.
func (a Address) redirect(to string) (Address, error) {
	next, err := ParseAddress(to)
	if err == nil && next.IsLoopback() && !a.IsLoopback() {
		err = fmt.Errorf("%s is on the player's own machine", next)
	}
	next.Match = a.Match
	return next, err
}

// greet returns the server's answer.
func (d *Dialer) greet(ctx context.Context, at Address, intent Intent) (line carrier, kind byte, body []byte, err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, answerTimeout, errNoAnswer)
	defer cancel()
	if line, err = d.open(ctx, at); err == nil {
		keep := context.AfterFunc(ctx, line.close)
		if err = line.write(Greeting{Match: at.Match, Intent: intent}.packet()); err == nil {
			kind, body, err = readReliable(line)
		}
		if keep() && err == nil {
			return line, kind, body, nil
		}
		line.close()
	}
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return nil, 0, nil, err
}
