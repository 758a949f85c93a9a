package multiplayer

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/multiplayer/internal/wire"
)

// A JoinRequest is what a client says of itself. Nothing but the hook checks that it is true.
type JoinRequest struct {
	// Name is at most 64 bytes of printable text.
	Name string
	// Ticket is whatever the game admits players by, such as a password or a signed token.
	Ticket string
	// Returning is the player whose place the client has proved to be its own, or zero.
	Returning PlayerID
}

// JoinBus is the join hook. If a handler returns an error, the client is refused and is
// shown its text. With no handler, anyone who can reach the server may play.
var JoinBus = entity.NewWorldBus[func(JoinRequest) error]("Join")

// Kick sends a player away, with a reason that their client shows. To keep them out, use [JoinBus].
func Kick(w *entity.World, player PlayerID, reason string) error {
	switch n := nodeOf(w); {
	case n == nil:
		return ErrNotEnabled
	case n.client != nil:
		return ErrNotAuthority
	case player == localPlayer || n.roster.find(player) == nil:
		return fmt.Errorf("player %d has not joined this game", player)
	case n.sessionOf(player) != nil:
		n.sessionOf(player).expel(cmp.Or(reason, "the server has sent you away"))
	default:
		n.removePlayer(player)
	}
	return nil
}

const maxName = 64

// admit answers a client's first message. The error is why it is refused.
func (s *session) admit(data []byte) error {
	hello, err := wire.DecodeHello(data)
	if err != nil {
		return err
	}
	if err := s.checkGame(hello); err != nil {
		return err
	}
	if len(hello.Name) > maxName || !utf8.ValidString(hello.Name) || strings.ContainsFunc(hello.Name, disturbsText) {
		return fmt.Errorf("a player's name must be at most %d bytes of printable text; choose another", maxName)
	}
	request := JoinRequest{Name: hello.Name, Ticket: hello.Ticket, Returning: s.claim(hello)}
	if request.Returning == 0 && len(s.roster.Players) >= s.config.MaxPlayers {
		return fmt.Errorf("the match is full, with %d players; try again later", s.config.MaxPlayers)
	}
	for hook := range JoinBus.All(s.world) {
		if err := hook(request); err != nil {
			return errors.New(cmp.Or(err.Error(), "the server does not admit you"))
		}
	}
	s.welcome(hello, request.Returning)
	return nil
}

// disturbsText reports whether a character breaks a line or turns the text after it round.
func disturbsText(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control)
}

// checkGame refuses a client that is not the same game.
func (s *session) checkGame(hello wire.Hello) error {
	const cure = "update the game on both sides"
	for _, ours := range s.versions {
		switch i := slices.IndexFunc(hello.Versions, func(v wire.Version) bool { return v.Name == ours.Name }); {
		case i < 0:
			return fmt.Errorf("the client lacks the server's %s; %s", ours.Name, cure)
		case hello.Versions[i].Hash != ours.Hash:
			return fmt.Errorf("the client's %s is not the same as the server's; %s", ours.Name, cure)
		}
	}
	for _, theirs := range hello.Versions {
		if !slices.ContainsFunc(s.versions, func(v wire.Version) bool { return v.Name == theirs.Name }) {
			return fmt.Errorf("the server lacks the client's %s; %s", printable(theirs.Name), cure)
		}
	}
	if (hello.Step - s.step).Abs() > time.Microsecond {
		return fmt.Errorf("the server runs %.4g frames a second, and the client %.4g; give both the same --rate, and neither --variable-step", 1/s.step.Seconds(), 1/hello.Step.Seconds())
	}
	if s.step < time.Second/maxRate {
		return fmt.Errorf("the game runs %.4g frames a second, and online the limit is %d; give a lower --rate", 1/s.step.Seconds(), maxRate)
	}
	return nil
}

// printable keeps what a client has sent from disturbing a log or a terminal.
func printable(text string) string {
	const longest = 100
	return strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return '?'
	}, text[:min(len(text), longest)])
}

func hashToken(token string) string {
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:])
}

// claim returns the player that a token is of. One that was only remembered does not
// displace a link that is alive, as two windows on one machine remember the same.
func (s *session) claim(hello wire.Hello) PlayerID {
	hash := hashToken(hello.Token)
	i := slices.IndexFunc(s.roster.Players, func(p seat) bool { return p.Token == hash })
	if i < 0 {
		return 0
	}
	id := s.roster.Players[i].ID
	if other := s.byPlayer[id]; other != nil && !hello.Resuming && s.frame-other.heard < s.frames(time.Second) {
		return 0
	}
	return id
}

func (s *session) welcome(hello wire.Hello, id PlayerID) {
	token, event := hello.Token, PlayerReturned
	if other := s.byPlayer[id]; other != nil {
		other.drop("this player has joined again from elsewhere")
	}
	if s.roster.find(id) == nil {
		id, token, event = max(s.roster.Latest, localPlayer)+1, rand.Text(), PlayerJoined
		s.roster.add(seat{ID: id, Token: hashToken(token)})
	}
	place := s.roster.find(id)
	place.Name = hello.Name
	delete(s.roster.awaySince, id)
	s.seat, s.conn.Player, s.byPlayer[id] = seat{ID: id, Name: place.Name, Token: place.Token}, id, s
	s.view = s.source.NewView(uint32(id), s.conn)
	for _, owned := range s.roster.ownedBy(id) {
		s.remember(owned)
	}
	s.conn.Send(wire.Welcome{Player: uint32(id), Token: token, Interval: s.interval(), PositionStep: math.Float64bits(s.config.PositionStep)}.Append(nil))
	s.world.Logger().Info("a player is here", "event", event, "player", id, "name", place.Name)
	s.announce(s.player(place), event)
}
