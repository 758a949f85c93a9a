package hub

import (
	"strings"
	"time"
)

// A NATS server says "no responders" only if nothing at all subscribes to a
// subject, so a tool that watches "facet.>" silences it. Two signs, each sent to
// a request's reply subject with a suffix, let the asker find out anyway. They do
// not go to the reply subject itself, where a server may allow only one message.
const (
	// seenSuffix is for a receipt: a world has the request, and has not replied yet.
	seenSuffix = "-seen"
	// echoSuffix is for the asker's message to itself: the connection works.
	echoSuffix = "-echo"

	// receiptDelay spares the receipt where the reply comes within a frame or so.
	receiptDelay = 25 * time.Millisecond
	// ReceiptTime is the least time to wait before a missing receipt means anything.
	ReceiptTime = 4 * receiptDelay
)

// A sign is a whole message, so that an asker that knows no signs takes it for a late reply.
var sign = []byte(`{"v":1,"body":null}`)

func (h *Hub) sendSign(subject string) {
	if h.State() != Up {
		return
	}
	select {
	case h.outbox <- Packet{Subject: subject, Data: sign, Uncounted: true}:
	default:
	}
}

// oweReceipt sends a receipt for a request from Facet, unless its reply comes first.
func (h *Hub) oweReceipt(replyTo string) {
	if replyTo == "" || !strings.HasPrefix(replyTo, h.Subject(reply)+".") {
		return
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.receipts[replyTo] == nil {
		h.receipts[replyTo] = time.AfterFunc(receiptDelay, func() {
			h.cancelReceipt(replyTo)
			h.sendSign(replyTo + seenSuffix)
		})
	}
}

func (h *Hub) cancelReceipt(replyTo string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if timer := h.receipts[replyTo]; timer != nil {
		timer.Stop()
		delete(h.receipts, replyTo)
	}
}

// noteSign reports whether a reply subject is that of a sign, and tells its call.
func (h *Hub) noteSign(subject string) bool {
	subject, seen := strings.CutSuffix(subject, seenSuffix)
	subject, echoed := strings.CutSuffix(subject, echoSuffix)
	if !seen && !echoed {
		return false
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	switch c := h.pending[subject]; {
	case c == nil:
	case seen:
		c.seen.Store(true)
	default:
		c.echoed.Store(true)
	}
	return true
}

// Echo tests the connection for [Call.Undelivered], unless there is a receipt.
func (c *Call) Echo() {
	if !c.seen.Load() {
		c.port.Hub.sendSign(c.reply + echoSuffix)
	}
}

// Undelivered reports whether no world has sent a receipt, although an echo that was
// sent after the request has come back.
func (c *Call) Undelivered() bool { return c.echoed.Load() && !c.seen.Load() }
