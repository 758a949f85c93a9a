//go:build !js

package matches

import (
	"slices"
	"sync"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/multiplayer/internal/transport"
	"github.com/facet-engine/facet/gems/multiplayer/link"
)

// maxWaiting bounds the links that a match which hangs can be given.
const maxWaiting = 1024

// A match is a world that players can join. The router gives it links on the main
// world's goroutine, and it takes them up and counts its seats on its own.
type match struct {
	name      string
	open      bool // to those who ask for any match
	temporary bool // it ends when it is empty
	game      Game

	world *entity.World
	links []*seat

	mu      sync.Mutex
	waiting []link.Conn
	taken   int // seats, as of its latest frame
	away    int // of those, the ones held for players who have dropped
	over    bool
}

// A seat is a link that notes when the game is done with it.
type seat struct {
	link.Conn
	vacated bool
}

func (s *seat) Close(reason string) {
	s.vacated = true
	s.Conn.Close(reason)
}

func (s *seat) Err() error {
	err := s.Conn.Err()
	s.vacated = s.vacated || err != nil
	return err
}

// OnSystemTick counts a link from the moment that it is given, and not from when it
// becomes a player, so that a burst of joins does not overfill the match.
func (m *match) OnSystemTick() {
	m.links = slices.DeleteFunc(m.links, func(s *seat) bool { return s.vacated })
	away := m.game.Away(m.world)

	m.mu.Lock()
	arrived := m.waiting
	m.waiting, m.taken, m.away = nil, len(m.links)+len(arrived)+away, away
	empty := m.temporary && m.taken == 0
	m.over = m.over || empty
	m.mu.Unlock()

	for _, c := range arrived {
		s := &seat{Conn: c}
		m.links = append(m.links, s)
		m.game.Accept(m.world, s)
	}
	if empty {
		m.world.Handle().Stop(nil)
	}
}

// end closes the links that it has not taken up. After an orderly end they get no
// reason, so that their clients try again: it may be a hot reload.
func (m *match) end(failed bool) {
	reason := ""
	if failed {
		reason = "the match has failed; the server's log says why"
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, c := range m.waiting {
		c.Close(reason)
	}
	m.waiting, m.over = nil, true
}

// seats returns how many are free, and how many are held for players who are away.
func (m *match) seats() (free, away int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return max(m.game.Seats-m.taken-len(m.waiting), 0), m.away
}

func (m *match) isOver() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.over
}

// admit answers a client, unless the match has just ended.
func (m *match) admit(a *transport.Arrival) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.over {
		return false
	}
	if len(m.waiting) >= maxWaiting {
		a.Postpone("the match is not keeping up")
	} else if c := a.Seat(m.name); c != nil {
		m.waiting = append(m.waiting, c)
	}
	return true
}
