package transport

import (
	"context"
	"math/rand/v2"
	"net"
	"slices"
	"sync"
	"time"

	"github.com/facet-engine/facet/gems/multiplayer/link"
)

// maxInTransit bounds the packets that a spoiled line holds each way.
const maxInTransit = 1024

// A spoiled carrier delays and loses packets both ways, in real time.
type spoiled struct {
	line    carrier
	in, out *delayLine
	cut     context.CancelFunc
	pumps   sync.WaitGroup
}

// spoil returns line itself under perfect conditions.
func spoil(line carrier, c link.Conditions) carrier {
	if c == (link.Conditions{}) {
		return line
	}
	ctx, cut := context.WithCancel(context.Background())
	s := &spoiled{line: line, in: newDelayLine(ctx, c), out: newDelayLine(ctx, c), cut: cut}
	s.pumps.Go(func() {
		for {
			if packet, err := line.read(); s.in.put(packet, err) != nil || err != nil {
				return
			}
		}
	})
	s.pumps.Go(func() {
		for {
			if packet, err := s.out.take(); err != nil || line.write(packet) != nil {
				return
			}
		}
	})
	return s
}

func (s *spoiled) read() ([]byte, error)     { return s.in.take() }
func (s *spoiled) write(packet []byte) error { return s.out.put(packet, nil) }

func (s *spoiled) close() {
	s.cut()
	s.line.close()
	s.pumps.Wait()
}

// A delayLine takes packets from one goroutine to another.
type delayLine struct {
	ctx        context.Context
	conditions link.Conditions
	random     *rand.Rand
	lastDue    time.Time // of the reliable packets
	slots      chan struct{}
	changed    signal

	mu      sync.Mutex
	transit []delayed // by when they are due
}

// A delayed item is a packet, or with err the end of the line.
type delayed struct {
	due    time.Time
	packet []byte
	err    error
}

func newDelayLine(ctx context.Context, c link.Conditions) *delayLine {
	return &delayLine{
		ctx: ctx, conditions: c, random: rand.New(rand.NewPCG(rand.Uint64(), 0)),
		slots: make(chan struct{}, maxInTransit), changed: make(signal, 1),
	}
}

func (l *delayLine) put(packet []byte, err error) error {
	reliable := len(packet) == 0 || packet[0] != kindDatagram
	takes, lost := l.conditions.Transit(l.random, reliable)
	if lost {
		return nil
	}
	select {
	case l.slots <- struct{}{}:
	case <-l.ctx.Done():
		return net.ErrClosed
	}
	due := time.Now().Add(takes)
	if reliable {
		if due.Before(l.lastDue) {
			due = l.lastDue
		}
		l.lastDue = due
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	at := len(l.transit)
	for at > 0 && l.transit[at-1].due.After(due) {
		at--
	}
	l.transit = slices.Insert(l.transit, at, delayed{due, packet, err})
	l.changed.raise()
	return nil
}

func (l *delayLine) take() ([]byte, error) {
	for {
		var due <-chan time.Time
		l.mu.Lock()
		if len(l.transit) > 0 {
			first := l.transit[0]
			wait := time.Until(first.due)
			if wait <= 0 {
				l.transit = slices.Delete(l.transit, 0, 1)
				l.mu.Unlock()
				<-l.slots
				return first.packet, first.err
			}
			due = time.After(wait)
		}
		l.mu.Unlock()
		select {
		case <-due:
		case <-l.changed:
		case <-l.ctx.Done():
			return nil, net.ErrClosed
		}
	}
}
