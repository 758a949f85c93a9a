package multiplayer

import (
	"errors"
	"slices"
	"time"

	"github.com/facet-engine/facet/gems/input"
	"github.com/facet-engine/facet/gems/multiplayer/internal/wire"
)

const (
	// bankTime is how much of a late client's time is kept for it to catch up with.
	bankTime = 200 * time.Millisecond
	// drift is how much faster than the server's a client's clock may run.
	drift = 1.01
	// slack is the input that may wait, to even out jitter, before the server hurries.
	slack = 50 * time.Millisecond
	// inputPause, rounded up to frames, is the longest that a client keeps its input to itself.
	inputPause = 33 * time.Millisecond
	// maxRate is the most frames a second at which a client's unanswered commands cover a slow line.
	maxRate = 240
	// maxRewind is the longest ago that a client may claim to have been looking at.
	maxRewind = time.Second
)

// An inputQueue holds a client's commands until their turn. A frame earns the time for
// one, so a client gains nothing by sending more.
type inputQueue struct {
	waiting []command
	newest  uint32  // the number of the latest that has come
	ran     uint32  // and of the latest that has been run
	seen    float64 // the moment that the player was looking at in that
	bank    float64 // in frames
	starved uint32  // the frames since one waited

	message wire.Input
	latest  command // as most are like the one before, which need not be decoded again
}

type command struct {
	wire.Command
	number uint32
	frame  input.Frame
}

func (s *session) receiveInput(data []byte) error {
	m := &s.message
	if err := m.Decode(data); err != nil {
		return err
	}
	if err := s.acknowledge(m.Ack); err != nil {
		return err
	}
	// A client cannot have been corrected more often than it has had a frame.
	s.conn.Corrections = max(s.conn.Corrections, min(int64(m.Corrections), s.conn.Corrections+wire.MaxCommands))
	for i, c := range m.Commands {
		number := m.Last - uint32(len(m.Commands)-1-i)
		if number <= s.newest {
			continue
		}
		if s.newest == 0 || c.Frame != s.latest.Frame {
			var err error
			if s.latest.frame, err = input.DecodeFrame(s.world, c.Frame[:]); err != nil {
				return errors.New("the client sent input that no player could have given")
			}
		}
		s.newest, s.latest.Command, s.latest.number = number, c, number
		s.waiting = append(s.waiting, s.latest)
	}
	// More than can be caught up with would only be a lasting delay.
	if surplus := len(s.waiting) - s.cushion() - int(s.frames(bankTime)); surplus > 0 {
		s.waiting = slices.Delete(s.waiting, 0, surplus)
	}
	return nil
}

// cushion is the number of commands that may wait without hurry.
func (s *session) cushion() int { return int(s.inputInterval(s.interval()) + s.frames(slack)) }

// inputInterval returns the frames between a client's messages of input, given those
// between updates. Each command goes in four messages at least.
func (n *node) inputInterval(updateInterval uint32) uint32 {
	return min(updateInterval, n.frames(inputPause), wire.MaxCommands/4)
}

// runInput runs one command, or two to catch up. A client that has been silent for
// too long is given an empty one, so that it cannot hang in the air.
func (s *session) runInput(dt float64) {
	patience := s.frames(bankTime)
	s.bank = min(s.bank+drift, float64(patience)+1)
	if s.starved++; len(s.waiting) > 0 {
		s.starved = 0
	} else if s.starved > patience {
		s.bank, s.seen = s.bank-1, float64(s.frame)
		s.controls.run(s.conn.Player, input.Frame{}, dt)
	}
	for turn := 0; len(s.waiting) > 0 && s.bank >= 1 && (turn == 0 || turn == 1 && len(s.waiting) >= s.cushion()); turn++ {
		c := s.waiting[0]
		s.waiting = slices.Delete(s.waiting, 0, 1)
		s.bank, s.ran, s.seen = s.bank-1, c.number, float64(c.View)/wire.Subframes
		s.controls.run(s.conn.Player, c.frame, dt)
	}
}

// viewMoment returns the moment that the player is taken to be looking at.
func (s *session) viewMoment() float64 {
	now := float64(s.frame)
	return min(max(s.seen, now-float64(s.frames(maxRewind))), now)
}
