package wire

import (
	"errors"
	"time"
)

// A Kind is the first byte of a message.
type Kind byte

// The messages of a client, and then those of a server.
const (
	KindHello Kind = iota + 1
	KindInput
	KindCall
	KindGoodbye

	KindWelcome
	KindChanges
	KindUpdate
)

// Protocol is raised with each change to the messages.
const Protocol = 2

// ErrProtocol reports a [Hello] of another [Protocol].
var ErrProtocol = errors.New("the client was built with another version of Facet; update the game on both sides")

// A Hello is the first message of a client.
type Hello struct {
	Name, Ticket string
	// Token is from an earlier [Welcome], or empty.
	Token string
	// Resuming is set if the token is that of a link which has just broken.
	Resuming bool
	Step     time.Duration
	Versions []Version
}

// A Version is the hash of something that both sides must agree on.
type Version struct {
	Name string
	Hash uint64
}

// Append appends the message.
func (h Hello) Append(b []byte) []byte {
	b = AppendUint(append(b, byte(KindHello)), Protocol)
	b = AppendBytes(AppendBytes(AppendBytes(b, h.Name), h.Ticket), h.Token)
	b = AppendUint(AppendInt(AppendBool(b, h.Resuming), int64(h.Step)), len(h.Versions))
	for _, v := range h.Versions {
		b = AppendFixed64(AppendBytes(b, v.Name), v.Hash)
	}
	return b
}

// DecodeHello takes what follows the kind, as all decoders do.
func DecodeHello(data []byte) (Hello, error) {
	r := NewReader(data)
	if r.Uint() != Protocol {
		return Hello{}, ErrProtocol
	}
	h := Hello{Name: r.Text(), Ticket: r.Text(), Token: r.Text(), Resuming: r.Bool(), Step: time.Duration(r.Int())}
	for n := r.Count(); n > 0 && !r.Failed(); n-- {
		h.Versions = append(h.Versions, Version{r.Text(), r.Fixed64()})
	}
	return h, r.End()
}

// A Welcome admits a client.
type Welcome struct {
	Player uint32
	Token  string
	// Interval is the number of frames from one update to the next.
	Interval uint32
	// PositionStep is what positions are rounded to, as the bits of a float64.
	PositionStep uint64
}

// Append appends the message.
func (w Welcome) Append(b []byte) []byte {
	b = AppendBytes(AppendUint(append(b, byte(KindWelcome)), w.Player), w.Token)
	return AppendFixed64(AppendUint(b, w.Interval), w.PositionStep)
}

// DecodeWelcome reads a [Welcome].
func DecodeWelcome(data []byte) (Welcome, error) {
	r := NewReader(data)
	w := Welcome{Player: r.Uint32(), Token: r.Text(), Interval: r.Uint32(), PositionStep: r.Fixed64()}
	if w.Player == 0 || w.Interval == 0 {
		r.Fail()
	}
	return w, r.End()
}
