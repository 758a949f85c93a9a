// Package handover is how a supervisor replaces a running launcher with a newer
// one. They talk over a Unix socket, which Windows has too, in a folder that
// only the user can enter:
//
//	new:        Loaded             its modules are open, and nothing is active
//	supervisor: Save, to the old   which answers Saved and exits, or Refused and goes on
//	supervisor: Start, to the new  with the snapshot
//	new:        Running            after the first frame of each world
//
// The supervisor ends a launcher with Stop. A launcher says Writing before it
// writes any snapshot, and Finished once it has carried out --save.
//
// Only one of them is ever active, so the new one can take the old one's ports.
package handover

import (
	"encoding/json"
	"net"
)

// SocketVariable is the environment variable that names the supervisor's socket.
const SocketVariable = "FACET_SUPERVISOR"

// A Kind says what a message means.
type Kind string

// The kinds of message.
const (
	Loaded  Kind = "loaded"
	Start   Kind = "start"
	Running Kind = "running"
	Save    Kind = "save"
	Saved   Kind = "saved"
	Refused Kind = "refused"

	Stop     Kind = "stop"
	Writing  Kind = "writing"
	Finished Kind = "finished"
)

// A Message is one step of a handover.
type Message struct {
	Kind Kind
	// Snapshot is the file to save to or start from. It is empty for none.
	Snapshot string
	// Reason says why a launcher refused.
	Reason string
}

// A Link is one end of the socket.
type Link struct {
	// Received is closed when the other end is gone.
	Received <-chan Message
	conn     net.Conn
}

// NewLink starts to read from conn.
func NewLink(conn net.Conn) *Link {
	received := make(chan Message, 8) // more than can be sent unanswered
	go func() {
		defer close(received)
		for decoder := json.NewDecoder(conn); ; {
			var m Message
			if decoder.Decode(&m) != nil {
				return
			}
			received <- m
		}
	}()
	return &Link{Received: received, conn: conn}
}

// Send sends a message. If the other end is gone, Received is how one learns of it.
func (l *Link) Send(m Message) { _ = json.NewEncoder(l.conn).Encode(m) }

// Close ends the link.
func (l *Link) Close() error { return l.conn.Close() }
