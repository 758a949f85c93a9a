package hub

import (
	"errors"
	"sync/atomic"
)

// A Call is a request that waits for its reply.
type Call struct {
	// Settled is closed once the outcome is in the world's queue.
	Settled chan struct{}

	port    *Port
	reply   string
	deliver func(Message, error)

	seen, echoed atomic.Bool // see receipt.go
}

// Call sends a request, and has the world call deliver with the first reply, or
// with the reason why there will be none. End it with [Call.Forget].
func (p *Port) Call(subject string, body any, deliver func(Message, error)) (*Call, error) {
	h := p.Hub
	c := &Call{Settled: make(chan struct{}), port: p, reply: h.replySubject(h.nextSerial()), deliver: deliver}
	h.mu.Lock()
	full := len(h.pending) >= h.options.QueueLimit
	if !full {
		h.pending[c.reply] = c
	}
	h.mu.Unlock()
	if full {
		h.Drop(QueueFull, subject, ErrQueueFull)
		return nil, ErrQueueFull
	}
	if err := p.Send(subject, c.reply, body); err != nil {
		c.Forget()
		return nil, err
	}
	return c, nil
}

// Forget stops waiting for a reply.
func (c *Call) Forget() { c.port.Hub.takeCall(c.reply) }

func (h *Hub) takeCall(reply string) *Call {
	h.mu.Lock()
	defer h.mu.Unlock()
	c := h.pending[reply]
	delete(h.pending, reply)
	return c
}

// Fail tells the call with that reply subject, if there is one, that it will get no reply.
func (h *Hub) Fail(reply string, err error) { h.settle(reply, Message{}, err) }

var errLate = errors.New("its request has been answered, has timed out or was given up")

func (h *Hub) settle(reply string, m Message, err error) {
	c := h.takeCall(reply)
	switch {
	case c == nil && err == nil:
		h.Drop(Late, reply, errLate)
	case c != nil && c.port.post(reply, func() { c.deliver(m, err) }):
		close(c.Settled)
	}
}
