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

func (n *Network) arrival() time.Duration {
	return n.now + n.Conditions.Delay/2 + time.Duration(n.random.Float64()*float64(n.Conditions.Jitter))
}

func (n *Network) loses() bool { return n.random.Float64() < n.Conditions.Loss }

func (e *pipeEnd) Send(message []byte) { e.sendReliably(packet{data: bytes.Clone(message)}) }

func (e *pipeEnd) sendReliably(p packet) {
	const (
		maxTries = 20 // so that a loss of 1 ends
		timeout  = 20 * time.Millisecond
	)
	n := e.network
	p.due = n.arrival()
	for tries := 0; tries < maxTries && n.loses(); tries++ {
		p.due += n.Conditions.Delay + timeout
	}
	p.due = max(p.due, e.lastDue)
	e.lastDue = p.due
	e.deliver(p)
}

func (e *pipeEnd) SendDatagram(message []byte) {
	if len(message) <= MaxDatagram && !e.network.loses() {
		e.deliver(packet{due: e.network.arrival(), data: bytes.Clone(message)})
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
