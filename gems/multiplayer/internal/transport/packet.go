// Package transport carries links over real sockets: WebSocket and QUIC on one port
// number, and the browser's WebSocket in a build for the web.
//
// Each of them carries packets, whose first byte is their kind. A client's first is a
// [Greeting]. The server answers that it is seated in a match, sends it to another
// server, or turns it away. Once it is seated, messages flow both ways.
package transport

import (
	"encoding/json"
	"errors"
	"strings"
	"unicode"
)

// The kinds of packet, and what follows that byte.
const (
	kindMessage  byte = iota + 1 // a reliable message
	kindDatagram                 // one that may be dropped
	kindGreeting                 // JSON
	kindSeated                   // the match's name

	// After one of these, its receiver closes the connection. They are not the
	// transport's own close, whose reason is cut short and may overtake messages.
	kindGoodbye  // nothing, or why it is worth trying again later
	kindRefusal  // why it is not
	kindRedirect // the address of another server
)

const maxGreeting = 256

var errProtocol = errors.New("the other end does not speak this version of Facet's protocol")

// A carrier is a connection that moves packets. One goroutine reads it, one writes
// it, and any may close it, which makes the other two return.
type carrier interface {
	read() ([]byte, error)
	write(packet []byte) error
	close()
}

func newPacket[Body string | []byte](kind byte, body Body) []byte {
	return append(append(make([]byte, 0, 1+len(body)), kind), body...)
}

// readReliable returns the kind and body of the next packet but for datagrams,
// which may overtake the handshake.
func readReliable(from carrier) (kind byte, body []byte, err error) {
	for {
		packet, err := from.read()
		switch {
		case err != nil:
			return 0, nil, err
		case len(packet) == 0:
			return 0, nil, errProtocol
		case packet[0] != kindDatagram:
			return packet[0], packet[1:], nil
		}
	}
}

// An Intent says why a client names a match.
type Intent string

// The intents.
const (
	// Enter is a new player's. The match is made if need be.
	Enter Intent = ""
	// Sent is the same, of one whom another server has sent here.
	Sent Intent = "sent"
	// Return is that of a player whose link to the match has broken.
	Return Intent = "return"
	// Revisit is that of one who was there in an earlier run, and may have no seat any more.
	Revisit Intent = "revisit"
)

// A Greeting is what a client asks for.
type Greeting struct {
	Match  string `json:"match,omitempty"`
	Intent Intent `json:"intent,omitempty"`
}

func (g Greeting) packet() []byte {
	body, _ := json.Marshal(g) // two strings
	return newPacket(kindGreeting, body)
}

func decodeGreeting(body []byte) (g Greeting, err error) {
	if len(body) > maxGreeting || json.Unmarshal(body, &g) != nil {
		return Greeting{}, errProtocol
	}
	switch g.Intent {
	case Enter, Sent, Return, Revisit:
		return g, CheckMatchName(g.Match)
	default:
		return Greeting{}, errProtocol
	}
}

// plainText returns the other end's words with nothing that a terminal would obey.
func plainText(words []byte) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, string(words))
}
