package transport

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/facet-engine/facet/gems/multiplayer/link"
)

const (
	// With this much waiting for the world, a link stops reading, and drops datagrams.
	maxInboxBytes    = 256 << 10
	maxInboxMessages = 1024
	// With this much waiting for the network, it drops datagrams, and with maxBacklog it ends.
	congested  = 32 << 10
	maxBacklog = 4 * link.MaxFromServer
	// linger is how long a closed link waits for its last packets to be read.
	linger = 3 * time.Second
)

var errBacklog = errors.New("the other end does not read what it is sent")

// A conn is a [link.Conn] made of two queues, which goroutines of its own fill from a
// carrier and empty into it. Unlike other links, it is safe for concurrent use.
type conn struct {
	maxSend int
	ctx     context.Context // ends when the carrier is to be closed
	cut     context.CancelFunc
	polled  func() // called by Receive and Err

	hasOutput, hasRoom signal

	mu         sync.Mutex
	inbox      [][]byte
	inboxBytes int
	outbox     [][]byte
	unsent     int // bytes of all packets that have not been written
	backlog    int // the same for reliable messages
	carried    bool
	err        error
}

// A signal wakes one goroutine, and never blocks.
type signal chan struct{}

func (s signal) raise() {
	select {
	case s <- struct{}{}:
	default:
	}
}

func newConn(ctx context.Context, maxSend int) *conn {
	c := &conn{maxSend: maxSend, polled: func() {}, hasOutput: make(signal, 1), hasRoom: make(signal, 1)}
	c.ctx, c.cut = context.WithCancel(ctx)
	return c
}

func (c *conn) Send(message []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case c.err != nil || len(message) == 0:
	case len(message) > c.maxSend:
		c.err = fmt.Errorf("a message of %d bytes is over the limit of %d", len(message), c.maxSend)
		c.cut()
	case c.backlog > maxBacklog:
		c.err = errBacklog
		c.cut()
	default:
		c.backlog += len(message)
		c.enqueue(newPacket(kindMessage, message))
	}
}

func (c *conn) SendDatagram(message []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.err == nil && len(message) > 0 && len(message) <= link.MaxDatagram && c.unsent < congested {
		c.enqueue(newPacket(kindDatagram, message))
	}
}

func (c *conn) enqueue(packet []byte) {
	c.outbox = append(c.outbox, packet)
	c.unsent += len(packet)
	c.hasOutput.raise()
}

func (c *conn) Receive() []byte {
	c.polled()
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.inbox) == 0 {
		return nil
	}
	message := c.inbox[0]
	c.inbox[0], c.inbox = nil, c.inbox[1:]
	c.inboxBytes -= len(message)
	c.hasRoom.raise()
	return message
}

func (c *conn) Backlog() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.backlog
}

func (c *conn) Err() error {
	c.polled()
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.inbox) > 0 {
		return nil
	}
	return c.err
}

func (c *conn) Close(reason string) {
	if reason == "" {
		c.closeWith(kindGoodbye, "")
	} else {
		c.closeWith(kindRefusal, reason)
	}
}

// closeWith sends a last packet after those that wait.
func (c *conn) closeWith(kind byte, words string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.inbox, c.inboxBytes = nil, 0
	c.hasRoom.raise()
	if c.err != nil {
		return
	}
	if c.err = link.ErrClosed; !c.carried {
		c.cut()
		return
	}
	c.enqueue(newPacket(kind, words[:min(len(words), c.maxSend)]))
	timer := time.AfterFunc(linger, c.cut)
	context.AfterFunc(c.ctx, func() { timer.Stop() })
}

// end records why the link is over, unless it has a reason already.
func (c *conn) end(err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.err == nil {
		c.err = err
	}
	c.cut()
}

// setCarried says that the link has a carrier, so that closing it will send a last packet.
func (c *conn) setCarried() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.carried = true
}

// carry moves packets until the link is over, and closes the carrier.
func (c *conn) carry(line carrier) {
	c.setCarried()
	hangUp := sync.OnceFunc(line.close)
	context.AfterFunc(c.ctx, hangUp)
	var writer sync.WaitGroup
	writer.Go(func() { c.writeTo(line) })
	c.end(c.readFrom(line))
	hangUp()
	writer.Wait()
}

// writeTo leaves a failure for the reader to find, since a refusal may be waiting there.
func (c *conn) writeTo(line carrier) {
	var batch [][]byte
	for {
		select {
		case <-c.hasOutput:
		case <-c.ctx.Done():
			return
		}
		c.mu.Lock()
		batch, c.outbox = c.outbox, batch[:0]
		c.mu.Unlock()
		for _, packet := range batch {
			if line.write(packet) != nil {
				return
			}
			c.mu.Lock()
			if c.unsent -= len(packet); packet[0] == kindMessage {
				c.backlog -= len(packet) - 1
			}
			c.mu.Unlock()
		}
		clear(batch)
	}
}

func (c *conn) readFrom(line carrier) error {
	for {
		packet, err := line.read()
		if err != nil {
			return fmt.Errorf("the connection broke: %w", err)
		}
		if len(packet) == 0 {
			return errProtocol
		}
		kind, body := packet[0], packet[1:]
		if kind != kindMessage && kind != kindDatagram {
			return farewell(kind, body)
		}
		if len(body) == 0 || kind == kindDatagram && len(body) > link.MaxDatagram {
			return errProtocol
		}
		for !c.deliver(body) && kind == kindMessage {
			select {
			case <-c.hasRoom:
			case <-c.ctx.Done():
				return link.ErrClosed
			}
		}
	}
}

// deliver returns false if the inbox is full.
func (c *conn) deliver(message []byte) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.inboxBytes >= maxInboxBytes || len(c.inbox) >= maxInboxMessages {
		return false
	}
	if c.err == nil {
		c.inbox = append(c.inbox, message)
		c.inboxBytes += len(message)
	}
	return true
}

// farewell returns the error that a link's last packet stands for.
func farewell(kind byte, body []byte) error {
	switch {
	case kind == kindRefusal:
		return &link.Refusal{Reason: plainText(body)}
	case kind != kindGoodbye:
		return errProtocol
	case len(body) == 0:
		return link.ErrClosed
	default:
		return errors.New(plainText(body))
	}
}
