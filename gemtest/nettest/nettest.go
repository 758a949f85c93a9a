// Package nettest is [gemtest] for a game with several players. It runs a server and its
// clients in step, on a link in memory that may be as bad as a test likes. The same seed
// gives the same run.
package nettest

import (
	"fmt"
	"slices"
	"testing"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/input"
	"github.com/facet-engine/facet/gems/multiplayer"
	"github.com/facet-engine/facet/gems/multiplayer/link"
	"github.com/facet-engine/facet/gemtest"
)

// Options set up a [Match].
type Options struct {
	// Game is for every world, but only the server's has the level. Its seed is the line's too.
	Game gemtest.Options
	// Clients is the number that join at once.
	Clients int
	Line    link.Conditions
	// Host gives the server a player of its own.
	Host bool
}

// A Match is a server and its clients.
type Match struct {
	Server  *gemtest.World
	Clients []*Client
	// Network carries the links. Its conditions may be changed.
	Network *link.Network

	t       testing.TB
	game    gemtest.Options
	modules []gem.Declaration
}

// testWorld is embedded under this name, so that the field does not hide its method World.
type testWorld = *gemtest.World

// A Client is a player's machine. It has the methods of a [gemtest.World].
type Client struct {
	testWorld
	// Err is why the client went offline, once it has.
	Err error
	// Unplugged keeps it from reaching the server when it next tries.
	Unplugged bool
	// Wrap, if set, stands between the client and each new link, to watch or disturb it.
	Wrap func(link.Conn) link.Conn

	conn link.Conn
}

// New starts a server with the Input and Multiplayer Gems, and then the modules. It returns
// when the clients have joined, and the line has had time to bring them the level.
func (o Options) New(t testing.TB, modules ...gem.Declaration) *Match {
	t.Helper()
	m := &Match{t: t, game: o.Game, Network: link.NewNetwork(o.Game.Seed, o.Line), modules: []gem.Declaration{input.Gem, multiplayer.Gem}}
	for _, module := range modules {
		if module.Name != input.Gem.Name && module.Name != multiplayer.Gem.Name {
			m.modules = append(m.modules, module)
		}
	}
	if o.Game.Kind = gem.Server; o.Host {
		o.Game.Kind = gem.Client
	}
	m.Server = m.newWorld(o.Game, m.modules)
	for i := range o.Clients {
		m.Join(multiplayer.JoinOptions{Name: fmt.Sprint("Player ", i+1)})
	}
	const patience = 20 * app.DefaultRate
	for frames := 0; slices.ContainsFunc(m.Clients, (*Client).isJoining); frames++ {
		if m.Step(1); frames == patience {
			t.Fatal("nettest: the clients have not joined after 20 seconds")
		}
	}
	for _, c := range m.Clients {
		if c.Err != nil {
			t.Fatal("nettest:", c.Err)
		}
	}
	m.Step(app.DefaultRate / 2)
	return m
}

func (m *Match) newWorld(o gemtest.Options, modules []gem.Declaration) *gemtest.World {
	m.t.Helper()
	w := o.New(m.t, modules...)
	m.t.Cleanup(func() { // before dormancy is checked
		if multiplayer.Leave(w.World()); w.World().Handle().Err() == nil {
			w.Step(1)
		}
	})
	return w
}

// Join adds a client, which joins in the steps to come. With modules, it has those in place of the server's.
func (m *Match) Join(o multiplayer.JoinOptions, modules ...gem.Declaration) *Client {
	m.t.Helper()
	game := m.game
	game.Kind, game.Level = gem.Client, ""
	if modules != nil {
		modules = append(m.modules[:2:2], modules...)
	} else {
		modules = m.modules
	}
	c := &Client{testWorld: m.newWorld(game, modules)}
	if err := multiplayer.StatusBus.Connect(c.Context(), func(s multiplayer.Status, err error) {
		if s == multiplayer.Offline {
			c.Err = err
		}
	}); err != nil {
		m.t.Fatal(err)
	}
	multiplayer.Connect(c.World(), func() link.Conn {
		var far link.Conn
		if c.conn, far = m.Network.Pipe(); c.Unplugged {
			far.Close("")
		} else {
			multiplayer.Accept(m.Server.World(), far)
		}
		if c.Wrap != nil {
			return c.Wrap(c.conn)
		}
		return c.conn
	}, o)
	m.Clients = append(m.Clients, c)
	return c
}

// Replace puts a new server in the place of the match's, as a hot reload does, and breaks
// the links. Restore a snapshot into it before the next step, for the players to come back.
func (m *Match) Replace(o gemtest.Options) {
	m.t.Helper()
	m.Server = m.newWorld(o, m.modules)
	for _, c := range m.Clients {
		c.Drop()
	}
}

// Step runs frames: in each, that of the server and then those of the clients.
func (m *Match) Step(frames int) {
	m.t.Helper()
	for range frames {
		m.Network.Advance(app.DefaultStep)
		m.Server.Step(1)
		for _, c := range m.Clients {
			c.Step(1)
		}
	}
}

func (c *Client) isJoining() bool {
	_, joined := multiplayer.LocalPlayer(c.World())
	return !joined && c.Err == nil
}

// Avatar returns the avatar of the client's player, as the client has it.
func (c *Client) Avatar() entity.Entity {
	p, _ := multiplayer.LocalPlayer(c.World())
	return p.Avatar
}

// Copy returns the client's copy of an entity of any world of the match. It is not alive if there is none.
func (c *Client) Copy(e entity.Entity) entity.Entity {
	return multiplayer.Find(c.World(), multiplayer.ServerID(e))
}

// Original returns the server's entity that a client's is a copy of.
func (m *Match) Original(e entity.Entity) entity.Entity {
	return m.Server.World().Entity(multiplayer.ServerID(e))
}

// Drop breaks the client's link. It tries again by itself.
func (c *Client) Drop() { c.conn.Close("") }
