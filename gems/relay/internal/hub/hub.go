// Package hub stands between an application's worlds and its NATS connection. It
// routes, bounds and counts messages, and does not link NATS.
//
// Worlds never touch the connection, whose calls can wait on the network. They
// fill the hub's outbox and change its routes; the Relay Gem's goroutines do
// the rest.
package hub

import (
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/facet-engine/facet/entity"
)

// Package relayed exports and explains these.
var (
	ErrDisconnected = errors.New("the relay is not connected; it keeps trying")
	ErrQueueFull    = errors.New("the relay's queue is full; send less often, or raise /Relay/QueueLimit")
	ErrTooLarge     = errors.New("the message is too large")
	ErrMalformed    = errors.New("malformed message")
	ErrNoAnswerer   = errors.New("no world answers at that address")
)

// Shared is published while the Relay Gem is loaded.
var Shared = entity.NewShared[*Hub]("relay.Hub")

// Options are the settings that concern a hub.
type Options struct {
	Namespace       string
	QueueLimit      int
	MaxMessageBytes int
}

// A Packet is a NATS message.
type Packet struct {
	Subject, Reply string
	Data           []byte
	// Uncounted marks a packet of the relay's own, which no world sent.
	Uncounted bool
}

// A Hub is safe for concurrent use.
type Hub struct {
	*Tally
	options Options
	id      string // tells this run of the application from every other
	replies string // how the subjects of its replies begin
	serial  atomic.Uint64
	carried atomic.Int64 // the server's max_payload, once it is known
	outbox  chan Packet
	changes chan struct{}

	mu      sync.Mutex
	routes  map[string][]*Route // by subject; a slice only grows, or is replaced
	changed map[string]bool
	pending map[string]*Call // by reply subject
	// receipts are those to send for requests that have no reply yet, by reply subject.
	receipts map[string]*time.Timer
}

// New returns a hub that holds what is sent until it hears of a connection.
func New(log *slog.Logger, o Options) *Hub {
	h := &Hub{
		Tally: &Tally{log: log}, options: o, id: rand.Text(),
		outbox: make(chan Packet, o.QueueLimit), changes: make(chan struct{}, 1),
		routes: map[string][]*Route{}, changed: map[string]bool{}, pending: map[string]*Call{},
		receipts: map[string]*time.Timer{},
	}
	h.replies = h.Subject(reply, h.id) + "."
	return h
}

// Outbox yields the packets to publish, in order.
func (h *Hub) Outbox() <-chan Packet { return h.outbox }

// Changed receives a value when [Hub.TakeChanges] may have something new.
func (h *Hub) Changed() <-chan struct{} { return h.changes }

// TakeChanges says of each subject whose routes came or went since the last
// call whether it is now wanted.
func (h *Hub) TakeChanges() map[string]bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	if len(h.changed) == 0 {
		return nil
	}
	changed := h.changed
	h.changed = map[string]bool{}
	return changed
}

// Subjects returns all that a new connection must subscribe to. Changes count
// from this call.
func (h *Hub) Subjects() []string {
	h.mu.Lock()
	defer h.mu.Unlock()
	clear(h.changed)
	return slices.AppendSeq([]string{h.replySubject("*")}, maps.Keys(h.routes))
}

// noteChange is called with h.mu held.
func (h *Hub) noteChange(subject string, wanted bool) {
	if _, unseen := h.changed[subject]; unseen {
		delete(h.changed, subject) // it undoes the change before
	} else {
		h.changed[subject] = wanted
	}
	select {
	case h.changes <- struct{}{}:
	default:
	}
}

// Receive hands a packet to the worlds that want it. It never blocks.
func (h *Hub) Receive(p Packet) {
	if len(p.Data) > h.options.MaxMessageBytes {
		h.Drop(TooLarge, p.Subject, h.tooLarge(len(p.Data)))
		return
	}
	m, reason, err := decode(p)
	if err != nil {
		h.Drop(reason, p.Subject, err)
		return
	}
	if h.isReply(p.Subject) {
		if !h.noteSign(p.Subject) {
			h.settle(p.Subject, m, nil)
		}
		return
	}
	h.mu.Lock()
	routes := h.routes[p.Subject]
	h.mu.Unlock()
	for _, r := range routes {
		if r.port.id != m.From {
			h.oweReceipt(p.Reply)
			r.port.post(p.Subject, func() { r.deliver(m) })
		}
	}
}

func (h *Hub) send(p Packet) (err error) {
	reason := QueueFull
	switch carried := int(h.carried.Load()); {
	case len(p.Data) > h.options.MaxMessageBytes:
		reason, err = TooLarge, h.tooLarge(len(p.Data))
	case carried > 0 && len(p.Data) > carried:
		reason, err = TooLarge, OverServerLimit(len(p.Data), carried)
	case h.State() == Down:
		reason, err = Disconnected, ErrDisconnected
	default:
		select {
		case h.outbox <- p:
			h.cancelReceipt(p.Subject)
			return nil
		default:
			err = ErrQueueFull
		}
	}
	h.Drop(reason, p.Subject, err)
	return err
}

func (h *Hub) tooLarge(size int) error {
	return fmt.Errorf("%w: %d bytes, and /Relay/MaxMessageBytes is %d", ErrTooLarge, size, h.options.MaxMessageBytes)
}

// SetServerLimit records the server's max_payload, so that a sender learns at
// once of a message over it. It returns the hub's own limit.
func (h *Hub) SetServerLimit(bytes int) (own int) {
	h.carried.Store(int64(bytes))
	return h.options.MaxMessageBytes
}

// OverServerLimit returns the [ErrTooLarge] of a message that the server would refuse.
func OverServerLimit(size, limit int) error {
	return fmt.Errorf("%w: %d bytes, and the server's max_payload is %d", ErrTooLarge, size, limit)
}
