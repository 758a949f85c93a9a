package multiplayer

import (
	"errors"
	"fmt"
	"time"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/multiplayer/internal/publish"
	"github.com/facet-engine/facet/gems/multiplayer/internal/wire"
)

// What a client may send, in a second and at once. An honest one sends 30 to 60
// messages a second, of under 100 bytes, besides its RPCs.
const (
	messageRate  = 300
	messageBurst = 1200
	byteRate     = 64 << 10
	byteBurst    = 256 << 10

	// maxBacklog is the bytes that may wait for a client before it counts as lost.
	maxBacklog = 8 << 20
)

// A session is a server's link to one client.
type session struct {
	*server
	conn     *countedConn
	view     *publish.View // nil until the client is admitted
	seat     seat          // as it was admitted
	briefed  bool
	reseated bool // by a restore that did not have the player, which is yet to be told
	ended    bool

	heard           uint32 // the frame of its latest message
	messages, bytes float64
	// owned holds what the player owns or has owned, with the frame in which it was
	// found not to any more. A call about such an entity is late, and no offence.
	owned map[entity.ID]uint32
	swept uint32

	inputQueue
}

func (s *session) receive() {
	if s.reseated && !s.ended {
		s.reseated = false
		s.announce(s.player(s.roster.find(s.conn.Player)), PlayerJoined)
	}
	seconds := s.step.Seconds()
	s.messages, s.bytes = min(s.messages+messageRate*seconds, messageBurst), min(s.bytes+byteRate*seconds, byteBurst)
	for !s.ended {
		message := s.conn.Receive()
		if message == nil {
			break
		}
		s.heard = s.frame
		if err := s.handle(message); err != nil {
			s.world.Logger().Warn("a client is sent away", "player", s.conn.Player, "reason", err)
			s.expel(err.Error())
		}
	}
	if !s.ended && (s.conn.Err() != nil || s.frame-s.heard > s.frames(s.config.Timeout) || s.conn.Backlog() > maxBacklog) {
		s.drop("")
	}
	s.forget()
}

// handle returns the rule that a message breaks.
func (s *session) handle(message []byte) error {
	if s.messages, s.bytes = s.messages-1, s.bytes-float64(len(message)); s.messages < 0 || s.bytes < 0 {
		return fmt.Errorf("the client sent more than %d messages or %d bytes a second", messageRate, byteRate)
	}
	if len(message) == 0 || len(message) > maxCall {
		return wire.ErrMalformed
	}
	switch kind, data := wire.Kind(message[0]), message[1:]; {
	case s.view == nil && kind == wire.KindHello:
		return s.admit(data)
	case s.view == nil:
		return errors.New("the client did not begin by asking to join")
	case kind == wire.KindInput:
		return s.receiveInput(data)
	case kind == wire.KindCall:
		return s.receiveCall(data)
	case kind == wire.KindGoodbye:
		s.expel("")
		return nil
	default:
		return wire.ErrMalformed
	}
}

func (s *session) acknowledge(ack wire.Ack) error {
	sent, news, err := s.view.Acknowledge(ack)
	if news {
		trip := time.Duration(s.frame-sent-min(ack.Held, s.frame-sent)) * s.step
		if s.conn.RoundTrip == 0 {
			s.conn.RoundTrip = trip
		}
		s.conn.RoundTrip += (trip - s.conn.RoundTrip) / 8
	}
	return err
}

func (s *session) remember(id entity.ID) {
	if s.owned == nil {
		s.owned = map[entity.ID]uint32{}
	}
	s.owned[id] = 0
}

// forget drops the entities that the player has not owned for longer than any message takes.
func (s *session) forget() {
	if s.frame-s.swept < s.frames(2*s.config.Timeout) {
		return
	}
	s.swept = s.frame
	for id, since := range s.owned {
		switch {
		case OwnerOf(s.world.Entity(id)) == s.conn.Player:
		case since == 0:
			s.owned[id] = s.frame
		default:
			delete(s.owned, id)
		}
	}
}

// hangUp ends the link, and reports whether a player was on it.
func (s *session) hangUp(reason string) (seated bool) {
	if s.ended {
		return false
	}
	s.ended = true
	s.conn.Close(reason)
	s.closed.add(s.conn.LinkStats)
	delete(s.byPlayer, s.conn.Player)
	return s.view != nil
}

// drop ends a link that is lost. The player may come back.
func (s *session) drop(reason string) {
	if s.hangUp(reason) {
		s.world.Logger().Info("a player's link is lost", "player", s.conn.Player, "name", s.seat.Name)
		s.announce(s.player(s.roster.find(s.conn.Player)), PlayerDropped)
	}
}

// expel ends the link and the player's part.
func (s *session) expel(reason string) {
	if s.hangUp(reason) {
		s.removePlayer(s.conn.Player)
	}
}
