package multiplayer

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/multiplayer/internal/publish"
	"github.com/facet-engine/facet/gems/multiplayer/internal/schema"
	"github.com/facet-engine/facet/gems/multiplayer/internal/wire"
	"github.com/facet-engine/facet/gems/multiplayer/link"
	"github.com/facet-engine/facet/tick"
	"github.com/facet-engine/facet/transform"
)

// A server is the side of a node that has clients.
type server struct {
	*node
	end      func() // of the context that its handlers have
	source   *publish.Source
	sessions []*session
	byPlayer map[PlayerID]*session

	// As the clients were last told:
	clock      wire.Clock
	clockFrame uint32
	seats      []wire.Seat
}

// Accept gives w a link to a client, which makes w a server. The link is closed if the
// client is refused, breaks a rule or falls silent, and when w ends.
func Accept(w *entity.World, conn link.Conn) {
	n := nodeOf(w)
	if n == nil || n.client != nil {
		conn.Close("this is not a server")
		return
	}
	if n.server == nil {
		if err := n.serve(); err != nil {
			conn.Close("") // the world has closed
			return
		}
	}
	s := &session{server: n.server, conn: &countedConn{Conn: conn}, heard: n.frame, messages: messageBurst, bytes: byteBurst}
	n.server.sessions = append(n.server.sessions, s)
}

func (n *node) serve() (err error) {
	ctx, end := n.world.NewContext()
	s := &server{node: n, end: end, byPlayer: map[PlayerID]*session{}}
	s.source, err = publish.NewSource(ctx, publish.Options{
		Catalog: &n.catalog, Grid: schema.Grid(1 / n.config.PositionStep), JumpDistance: n.config.JumpDistance, Radius: n.config.InterestRadius,
		Owner:   func(id entity.ID) uint32 { return uint32(n.roster.owners[id]) },
		IsLevel: func(id entity.ID) bool { return slices.Contains(n.roster.Levels, id) },
		Policy:  policyOf,
	})
	if err = cmp.Or(err, listenToEvents(ctx, s.forward)); err == nil {
		n.server = s
	}
	return err
}

// sessionOf returns nil for a player who has no link to this world.
func (n *node) sessionOf(id PlayerID) *session {
	if n.server == nil {
		return nil
	}
	return n.server.byPlayer[id]
}

// interval returns the number of frames from one update to the next.
func (s *server) interval() uint32 {
	return uint32(max(math.Round(1/(s.config.UpdateRate*s.step.Seconds())), 1))
}

func (s *server) receive() {
	for _, client := range s.sessions {
		client.receive()
	}
	s.sessions = slices.DeleteFunc(s.sessions, func(client *session) bool { return client.ended })
}

// publish sends each client its update, if one is due.
func (s *server) publish() error {
	interval := s.interval()
	if s.frame%interval != 0 {
		return nil
	}
	if err := s.source.Update(s.frame); err != nil {
		return err
	}
	news := s.news()
	turn := publish.Turn{Budget: int(float64(s.config.Budget) * (time.Duration(interval) * s.step).Seconds())}
	for _, client := range s.sessions {
		if client.view == nil || client.ended {
			continue
		}
		turn.LastInput, turn.RoundTrip, turn.Extra = client.ran, uint32(client.conn.RoundTrip.Milliseconds()), news
		if !client.briefed {
			client.briefed, turn.Extra = true, s.briefing()
		}
		p := s.player(s.roster.find(client.conn.Player))
		if p.Avatar.Has(transform.Type) {
			client.view.Look(transform.Position(p.Avatar))
		}
		if turn.Rule = nil; InterestBus.Len(s.world) > 0 {
			turn.Rule = func(e entity.Entity) bool { return isOfInterest(p, e) }
		}
		client.view.Send(turn)
	}
	return nil
}

func isOfInterest(viewer Player, e entity.Entity) bool {
	for rule := range InterestBus.All(e.World()) {
		if !rule(viewer, e) {
			return false
		}
	}
	return true
}

// news returns what has changed of the clock and the players since the last update.
func (s *server) news() (changes []wire.Change) {
	now := tick.Now(s.world)
	clock := wire.Clock{Elapsed: now.Elapsed, Frame: now.Frame, Paused: tick.Paused(s.world)}
	if clock != clockAfter(s.clock, s.frame-s.clockFrame, s.step) {
		changes = append(changes, clock)
	}
	s.clock, s.clockFrame = clock, s.frame

	before := s.seats
	if slices.EqualFunc(before, s.roster.Players, func(told wire.Seat, now seat) bool { return told == s.seatOf(&now) }) {
		return changes
	}
	s.seats = nil
	for i := range s.roster.Players {
		s.seats = append(s.seats, s.seatOf(&s.roster.Players[i]))
	}
	for _, old := range before {
		if s.roster.find(PlayerID(old.Player)) == nil {
			changes = append(changes, wire.Seat{Player: old.Player, Left: true})
		}
	}
	for _, now := range s.seats {
		if i, found := slices.BinarySearchFunc(before, now.Player, compareTold); !found || before[i] != now {
			changes = append(changes, now)
		}
	}
	return changes
}

func compareTold(s wire.Seat, player uint32) int { return cmp.Compare(s.Player, player) }

func (s *server) seatOf(of *seat) wire.Seat {
	return wire.Seat{Player: uint32(of.ID), Name: of.Name, Away: s.isAway(of.ID), Avatar: of.Avatar}
}

// briefing is the news for a client that has just joined.
func (s *server) briefing() []wire.Change {
	changes := []wire.Change{s.clock}
	for _, told := range s.seats {
		changes = append(changes, told)
	}
	return changes
}

// clockAfter returns what a clock comes to in some frames, if nothing disturbs it.
func clockAfter(c wire.Clock, frames uint32, step time.Duration) wire.Clock {
	if !c.Paused {
		c.Elapsed, c.Frame = c.Elapsed+time.Duration(frames)*step, c.Frame+uint64(frames)
	}
	return c
}

func (s *server) ownerChanged(e entity.Entity, player PlayerID) {
	s.source.Notice(e)
	if client := s.byPlayer[player]; client != nil {
		client.remember(e.ID())
	}
}

// restored seats the connected players in a world that has been replaced. A saved player
// with the id of one is taken to be the same, as when friends continue a saved game.
func (s *server) restored() {
	s.source.Reset()
	for _, client := range s.sessions {
		if client.view == nil || client.ended {
			continue
		}
		if s.roster.find(client.seat.ID) == nil {
			s.roster.add(client.seat)
			client.reseated = true
		}
		saved := s.roster.find(client.seat.ID)
		saved.Name, saved.Token = client.seat.Name, client.seat.Token
		for _, id := range s.roster.ownedBy(saved.ID) {
			client.remember(id)
		}
	}
}

// close ends every link. With a reason, the players leave for good.
func (s *server) close(reason string) {
	for _, client := range s.sessions {
		if reason == "" {
			client.hangUp("")
		} else {
			client.expel(reason)
		}
	}
	for _, id := range s.roster.all {
		if reason != "" && id != localPlayer { // those who are away
			s.removePlayer(id)
		}
	}
	s.end()
	s.server = nil
}
