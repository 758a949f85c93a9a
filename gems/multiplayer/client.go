package multiplayer

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/multiplayer/internal/mirror"
	"github.com/facet-engine/facet/gems/multiplayer/internal/schema"
	"github.com/facet-engine/facet/gems/multiplayer/internal/wire"
	"github.com/facet-engine/facet/gems/multiplayer/link"
	"github.com/facet-engine/facet/tick"
)

// JoinOptions say who a client is.
type JoinOptions struct {
	// Name and Ticket are given to the server's [JoinBus].
	Name, Ticket string
	// Remember, if set, is a key, such as the server's address, under which the user's data
	// keeps the player's secret. A game that is started again then comes back as that player.
	Remember string
}

// A Status is where a client stands with its server.
type Status uint8

// The statuses.
const (
	// Joined comes each time that the server admits the client.
	Joined Status = iota
	// Reconnecting means that the link is lost, and that the client tries again.
	Reconnecting
	// Offline means that the world is not a client any more. It has none of the server's entities.
	Offline
)

// StatusBus tells how a join goes, with the error that caused it, if one did. If it has no
// handler, going [Offline] with an error stops the world.
var StatusBus = entity.NewWorldBus[func(Status, error)]("JoinStatus")

const (
	// joinTimeout is the longest wait to be admitted, with any redirection.
	joinTimeout = 20 * time.Second
	// The pause before another try doubles from the first of these to the second.
	firstPause, longestPause = 125 * time.Millisecond, 2 * time.Second
)

// A client is the side of a node that has a server.
type client struct {
	*node
	dial    func() link.Conn
	options JoinOptions
	token   string

	conn     *countedConn // nil between tries
	welcomed bool         // on conn
	heard    uint32       // the frame of the latest message, or of the dial
	lostAt   uint32       // when the last link that was welcomed broke; zero if none has
	tryAt    uint32
	pause    time.Duration

	id    PlayerID
	seats []wire.Seat // by player
	// serverPaused is set while the world is paused because the server's is, and not by this player.
	serverPaused bool
	*playback
}

// Connect makes w a client, from its next frame on. Dial must return a link without waiting.
// It is called again when a link breaks, for as long as the setting /Multiplayer/Grace.
//
// Once admitted, w has only the server's entities, and its own transient ones.
func Connect(w *entity.World, dial func() link.Conn, o JoinOptions) {
	n := nodeOf(w)
	if n == nil {
		w.Handle().Stop(ErrNotEnabled)
		return
	}
	c := &client{node: n, dial: dial, options: o, playback: new(playback)}
	if o.Remember != "" {
		if token, err := n.host.UserData.Read(c.tokenFile()); err == nil {
			c.token = string(token)
		}
	}
	n.switchTo(c)
}

func (c *client) tokenFile() string {
	return fmt.Sprintf("multiplayer-%016x.token", schema.Hash(c.options.Remember))
}

// runFrame is all of a client's work in a frame.
func (c *client) runFrame() {
	if c.conn == nil && c.frame >= c.tryAt {
		c.conn, c.heard = &countedConn{Conn: c.dial()}, c.frame
		c.conn.Send(wire.Hello{
			Name: c.options.Name, Ticket: c.options.Ticket, Token: c.token, Resuming: c.lostAt != 0, Step: c.step, Versions: c.versions,
		}.Append(nil))
	}
	if c.conn != nil {
		if err := c.receive(); err != nil {
			c.leave(err)
			return
		}
		c.watchLink()
	}
	if c.client == c && c.mirror != nil {
		c.play()
	}
}

func (c *client) receive() error {
	for message := c.conn.Receive(); len(message) > 0; message = c.conn.Receive() {
		c.heard = c.frame
		var err error
		switch kind, data := wire.Kind(message[0]), message[1:]; {
		case kind == wire.KindWelcome && !c.welcomed:
			err = c.receiveWelcome(data)
		case !c.welcomed: // a datagram has overtaken the welcome
		case kind == wire.KindChanges:
			err = c.mirror.ReceiveChanges(data)
		case kind == wire.KindUpdate:
			err = c.receiveUpdate(data)
		default:
			err = wire.ErrMalformed
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *client) receiveWelcome(data []byte) error {
	welcome, err := wire.DecodeWelcome(data)
	grid := 1 / math.Float64frombits(welcome.PositionStep)
	if err != nil || !(grid > 0) || math.IsInf(grid, 0) {
		return wire.ErrMalformed
	}
	if c.id == 0 {
		c.endGameForOne()
	} else if welcome.Token != c.token { // the server does not know this player, so it may be another game
		c.unseat(c.seats)
	}
	c.stopPlayback()
	c.id, c.welcomed, c.pause, c.conn.Player = PlayerID(welcome.Player), true, 0, PlayerID(welcome.Player)
	if c.token != welcome.Token && c.options.Remember != "" {
		if err := c.host.UserData.Write(c.tokenFile(), []byte(welcome.Token)); err != nil {
			c.world.Logger().Warn("this player will not be remembered when the game starts again", "error", err)
		}
	}
	c.token = welcome.Token

	ctx, end := c.world.NewContext()
	c.playback = &playback{end: end, interval: c.inputInterval(welcome.Interval), unheardOf: slices.Clone(c.seats)}
	c.mirror, err = mirror.New(ctx, mirror.Options{
		Catalog: &c.catalog, Grid: schema.Grid(grid), Player: welcome.Player, JumpDistance: c.config.JumpDistance,
		TakesInput: c.controls.takes, Handle: c.handle,
	})
	if err := cmp.Or(err, listenToEvents(ctx, c.noteEvent)); err != nil {
		return err
	}
	c.tell(Joined, nil)
	return nil
}

// endGameForOne lets go of the players that the world had before it joined.
func (c *client) endGameForOne() {
	for _, id := range c.roster.all {
		p := c.node.player(c.roster.find(id))
		c.roster.remove(id)
		c.announce(p, PlayerLeft)
	}
	tick.SetPaused(c.world, false)
}

// watchLink gives up a link that has ended or fallen silent.
func (c *client) watchLink() {
	patience := c.config.Timeout
	if !c.welcomed && c.lostAt == 0 {
		patience = joinTimeout
	}
	err := c.conn.Err()
	if err == nil && c.frame-c.heard > c.frames(patience) {
		err = fmt.Errorf("the server has not answered for %v", patience)
	}
	if err == nil {
		return
	}
	wasWelcomed := c.welcomed
	c.hangUp()
	if wasWelcomed {
		c.lostAt = c.frame
	}
	if _, refused := errors.AsType[*link.Refusal](err); refused || c.lostAt == 0 || c.frame-c.lostAt >= c.frames(c.config.Grace) {
		c.leave(err)
		return
	}
	c.pause = min(max(2*c.pause, firstPause), longestPause)
	if c.tryAt = c.frame + c.frames(c.pause); wasWelcomed {
		c.tell(Reconnecting, err)
	}
}

func (c *client) hangUp() {
	if c.conn != nil {
		c.conn.Close("")
		c.closed.add(c.conn.LinkStats)
	}
	c.conn, c.welcomed = nil, false
}

// leave makes the world one that is alone again.
func (c *client) leave(cause error) {
	if c.conn != nil { // even unanswered, as the server may have given it a place
		c.conn.Send([]byte{byte(wire.KindGoodbye)})
	}
	c.hangUp()
	c.unseat(c.seats)
	c.stopPlayback()
	if c.client = nil; c.id != 0 {
		c.roster.Load(&savedRoster{})
		tick.SetPaused(c.world, false)
	}
	tick.SetFollowing(c.world, false)
	if cause != nil && c.id == 0 {
		cause = fmt.Errorf("could not join: %w", cause)
	} else if cause != nil {
		cause = fmt.Errorf("the game with the server is over: %w", cause)
	}
	if cause != nil && StatusBus.Len(c.world) == 0 {
		c.world.Handle().Stop(cause)
	}
	c.tell(Offline, cause)
}

func (c *client) tell(status Status, cause error) {
	if status == Reconnecting {
		c.world.Logger().Info("the link to the server is lost; trying again", "error", cause)
	}
	for handler := range StatusBus.All(c.world) {
		handler(status, cause)
	}
}
