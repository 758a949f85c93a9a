// Package link is the line between a game's server and one of its clients. The
// Multiplayer Gem has WebSocket and QUIC; [Network] makes links in memory for tests,
// and a game can bring a transport of its own by implementing [Conn].
package link

import "errors"

// The longest messages, in bytes.
const (
	// MaxDatagram fits one packet on any path that QUIC works on.
	MaxDatagram = 1100
	// MaxFromClient bounds what a server reads, and MaxFromServer what a client does.
	MaxFromClient = 16 << 10
	MaxFromServer = 4 << 20
)

// A Conn is one end of a link. A world polls it once a frame, so no method may block.
// One goroutine uses it at a time. It may be used while it is still connecting.
type Conn interface {
	// Send queues a copy of a message, which arrives whole and in order unless the link ends.
	Send(message []byte)
	// SendDatagram queues a copy of a message of at most [MaxDatagram] bytes, which
	// may be lost, or overtake others. It is dropped if the link is congested.
	SendDatagram(message []byte)
	// Receive returns the next message of either kind, or nil if none waits. The
	// caller may keep it. No message is empty.
	Receive() []byte
	// Backlog returns the bytes given to Send that have not left yet.
	Backlog() int
	// Close ends the link. With a reason, the other end's Err is a [*Refusal];
	// with none, it is as if the line had broken.
	Close(reason string)
	// Err says why the link has ended, once every message has been received. Until
	// then it is nil.
	Err() error
}

// A Refusal is the reason that the other end gave for closing a link. Trying
// again will not help, unlike after any other error.
type Refusal struct{ Reason string }

func (r *Refusal) Error() string { return r.Reason }

// ErrClosed reports a link that was closed with no reason, or at this end.
var ErrClosed = errors.New("the connection was closed")
