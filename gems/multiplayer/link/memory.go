package link

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"time"
)

// Conditions say how bad a line is. The zero value is a perfect one.
type Conditions struct {
	// Delay is the round trip; each way takes half.
	Delay time.Duration
	// Jitter is the most that is added, at random, to each way.
	Jitter time.Duration
	// Loss is the share of packets that are lost, from 0 to 1. A message of
	// [Conn.Send] then comes a round trip later, and holds up those behind it.
	Loss float64
}

// Transit draws the time that a packet takes one way, and whether it is lost. A
// reliable one never is.
func (c Conditions) Transit(random *rand.Rand, reliable bool) (takes time.Duration, lost bool) {
	const (
		maxTries = 20 // so that a loss of 1 ends
		timeout  = 20 * time.Millisecond
	)
	if !reliable && random.Float64() < c.Loss {
		return 0, true
	}
	takes = c.Delay/2 + time.Duration(random.Float64()*float64(c.Jitter))
	for tries := 0; reliable && tries < maxTries && random.Float64() < c.Loss; tries++ {
		takes += c.Delay + timeout
	}
	return takes, false
}

// A Network makes links in memory, on simulated time. The same seed and calls give
// the same delays and losses. It and its links belong to one goroutine.
type Network struct {
	// Conditions may be changed at any time.
	Conditions Conditions

	random *rand.Rand
	now    time.Duration
}

// NewNetwork returns a network whose time stands still until [Network.Advance].
func NewNetwork(seed uint64, c Conditions) *Network {
	return &Network{Conditions: c, random: rand.New(rand.NewPCG(seed, 0))}
}

// Advance lets time pass, so that messages arrive.
func (n *Network) Advance(d time.Duration) { n.now += d }

// Pipe returns the two ends of a new link.
func (n *Network) Pipe() (a, b Conn) {
	x, y := &pipeEnd{network: n}, &pipeEnd{network: n}
	x.peer, y.peer = y, x
	return x, y
}

// A packet is a message on its way, or with err the end of the link.
type packet struct {
	due  time.Duration
	data []byte
	err  error
}

type pipeEnd struct {
	network *Network
	peer    *pipeEnd
	inbox   []packet      // by when they are due
	lastDue time.Duration // of what it has sent reliably
	err     error
}

func (e *pipeEnd) Send(message []byte) { e.sendReliably(packet{data: bytes.Clone(message)}) }

func (e *pipeEnd) sendReliably(p packet) {
	n := e.network
	takes, _ := n.Conditions.Transit(n.random, true)
	p.due = max(n.now+takes, e.lastDue)
	e.lastDue = p.due
	e.deliver(p)
}

func (e *pipeEnd) SendDatagram(message []byte) {
	n := e.network
	if takes, lost := n.Conditions.Transit(n.random, false); !lost && len(message) <= MaxDatagram {
		e.deliver(packet{due: n.now + takes, data: bytes.Clone(message)})
	}
}

func (e *pipeEnd) deliver(p packet) {
	if e.err != nil || e.peer.err != nil {
		return
	}
	at := len(e.peer.inbox)
	for at > 0 && e.peer.inbox[at-1].due > p.due {
		at--
	}
	e.peer.inbox = slices.Insert(e.peer.inbox, at, p)
}

func (e *pipeEnd) Receive() []byte {
	if len(e.inbox) == 0 || e.inbox[0].due > e.network.now {
		return nil
	}
	p := e.inbox[0]
	if e.inbox = e.inbox[1:]; p.err != nil {
		e.inbox, e.err = nil, p.err
	}
	return p.data
}

func (e *pipeEnd) Backlog() int { return 0 }

func (e *pipeEnd) Close(reason string) {
	if e.err != nil {
		return
	}
	last := packet{err: ErrClosed}
	if reason != "" {
		last.err = &Refusal{Reason: reason}
	}
	e.sendReliably(last)
	e.inbox, e.err = nil, ErrClosed
}

func (e *pipeEnd) Err() error { return e.err }
