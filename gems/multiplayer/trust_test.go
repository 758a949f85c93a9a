package multiplayer_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/multiplayer"
	"github.com/facet-engine/facet/gems/multiplayer/internal/wire"
	"github.com/facet-engine/facet/gems/multiplayer/link"
	"github.com/facet-engine/facet/gemtest/nettest"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/tick"
	"github.com/facet-engine/facet/transform"
)

// A tap records what passes a client's end of a link.
type tap struct {
	link.Conn
	sent, received [][]byte
}

func (c *tap) Send(message []byte) {
	c.sent = append(c.sent, bytes.Clone(message))
	c.Conn.Send(message)
}

func (c *tap) Receive() []byte {
	message := c.Conn.Receive()
	if message != nil {
		c.received = append(c.received, message)
	}
	return message
}

func (c *tap) saw(text string) bool { return bytes.Contains(bytes.Join(c.received, nil), []byte(text)) }

// joinTapped adds a client whose link a test can read and write.
func joinTapped(m *nettest.Match) (*nettest.Client, *tap) {
	c, line := m.Join(multiplayer.JoinOptions{Name: "Tapped"}), new(tap)
	c.Wrap = func(conn link.Conn) link.Conn {
		line.Conn = conn
		return line
	}
	m.Step(60)
	return c, line
}

// forgedCall returns the call that a client's RPC makes, to be altered.
func forgedCall(t testing.TB, c *nettest.Client, line *tap, order Order) wire.Call {
	noError(t, toServer.Send(c.Avatar(), order))
	call, err := wire.DecodeCall(line.sent[len(line.sent)-1][1:])
	noError(t, err)
	return call
}

func TestAClientThatBreaksARuleIsDroppedAndTheMatchGoesOn(t *testing.T) {
	input := func(change func(*wire.Input)) []byte {
		in := wire.Input{Last: 1 << 20, Commands: make([]wire.Command, 1)}
		change(&in)
		return in.Append(nil)
	}
	// An order's bytes are its text's length, its amount, and the halves of an id.
	amount := func(call wire.Call, v float64) []byte {
		call.Argument = append(binary.AppendUvarint([]byte{0}, binary.LittleEndian.Uint64(binary.BigEndian.AppendUint64(nil, math.Float64bits(v)))), 0, 0)
		return call.AppendMessage(nil)
	}
	type scene struct {
		call        wire.Call
		other, wall entity.ID
	}
	for name, test := range map[string]struct {
		message func(scene) []byte
		times   int
		want    string
	}{
		"an honest call":  {func(s scene) []byte { return amount(s.call, 3) }, 1, "<nil>"},
		"an honest input": {func(scene) []byte { return input(func(*wire.Input) {}) }, 1, "<nil>"},
		"garbage":         {func(scene) []byte { return []byte("GET / HTTP/1.1") }, 1, "malformed"},
		"a cut input":     {func(scene) []byte { return input(func(*wire.Input) {})[:5] }, 1, "malformed"},
		"a second hello":  {func(scene) []byte { return wire.Hello{}.Append(nil) }, 1, "malformed"},
		"a huge message":  {func(s scene) []byte { s.call.Argument = make([]byte, 20_000); return s.call.AppendMessage(nil) }, 1, "malformed"},
		"too many":        {func(s scene) []byte { return amount(s.call, 3) }, 2000, "more than 300 messages"},
		"too much": {func(s scene) []byte {
			s.call.Name, s.call.Argument = 7, make([]byte, 16_000)
			return s.call.AppendMessage(nil)
		}, 20, "bytes a second"},
		"a false answer": {func(scene) []byte { return input(func(in *wire.Input) { in.Ack.Latest = 1 << 30 }) }, 1, "malformed"},
		"a NaN pointer": {func(scene) []byte {
			return input(func(in *wire.Input) {
				binary.LittleEndian.PutUint32(in.Commands[0].Frame[48:], math.Float32bits(float32(math.NaN())))
			})
		}, 1, "no player could have given"},
		"a NaN argument":      {func(s scene) []byte { return amount(s.call, math.NaN()) }, 1, "not finite"},
		"an amount too large": {func(s scene) []byte { return amount(s.call, 1e9) }, 1, "Amount"},
		"another's entity":    {func(s scene) []byte { s.call.Entity = s.other; return s.call.AppendMessage(nil) }, 1, "not its own"},
		"nobody's entity":     {func(s scene) []byte { s.call.Entity = s.wall; return s.call.AppendMessage(nil) }, 1, "not its own"},
		"another form":        {func(s scene) []byte { s.call.Form++; return s.call.AppendMessage(nil) }, 1, "RPC ToServer: it is not the same"},
		"the server's route": {func(s scene) []byte {
			s.call.Name = multiplayer.KeyOf(onServer)
			return s.call.AppendMessage(nil)
		}, 1, "OnServer, which only a server may"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := newRange(t, 1, 1, link.Conditions{}, nil)
			honest := m.Clients[0]
			c, line := joinTapped(m)
			var heard, heardByOther []string
			listen(t, &heard, "", m.Original(c.Avatar()), toServer, onServer)
			listen(t, &heardByOther, "", m.Original(honest.Avatar()), toServer)
			s := scene{forgedCall(t, c, line, Order{}), multiplayer.ServerID(honest.Avatar()), activeNamed(m.Server.World(), "Wall")[0].ID()}
			for range test.times {
				line.Conn.Send(test.message(s))
			}
			moveAction.Steer(honest.World(), 1, 0)
			m.Step(60)
			if !strings.Contains(fmt.Sprint(c.Err), test.want) || len(heardByOther) > 0 || c.Err != nil && test.times == 1 && len(heard) != 1 {
				t.Errorf("got %v, want %q; the server ran %d calls", c.Err, test.want, len(heard)+len(heardByOther))
			}
			players, x := multiplayer.Players(m.Server.World()), transform.Position(m.Original(honest.Avatar())).X
			if c.Err != nil && len(players) != 1 || x < 4.5 || correctionsOf(honest) != 0 {
				t.Errorf("%d players are left, and the honest one has walked %v", len(players), x)
			}
		})
	}
}

func TestAClientMustBeginWithItsHello(t *testing.T) {
	m := newRange(t, 1, 1, link.Conditions{}, nil)
	_, line := joinTapped(m)
	hello, err := wire.DecodeHello(line.sent[0][1:])
	noError(t, err)
	hello.Step = 2 * app.DefaultStep
	for want, message := range map[string][]byte{
		"asking to join": new(wire.Input).Append(nil), "another version of Facet": {byte(wire.KindHello), 99},
		"runs 60 frames a second, and the client 30": hello.Append(nil), link.ErrClosed.Error(): nil,
	} {
		near, far := m.Network.Pipe()
		if multiplayer.Accept(m.Server.World(), far); message != nil {
			near.Send(message)
		}
		m.Step(310)
		if got := near.Receive(); got != nil || !strings.Contains(fmt.Sprint(near.Err()), want) {
			t.Errorf("got %q and %v, want %q", got, near.Err(), want)
		}
	}
}

type clogged struct {
	link.Conn
	backlog int
}

func (c *clogged) Backlog() int { return c.backlog }

func TestASlowClientIsLetGo(t *testing.T) {
	m := newRange(t, 1, 1, link.Conditions{}, nil)
	_, line := joinTapped(m)
	near, far := m.Network.Pipe()
	slow := &clogged{Conn: far, backlog: 1 << 20}
	multiplayer.Accept(m.Server.World(), slow)
	near.Send(line.sent[0])
	m.Step(30)
	if got := multiplayer.Links(m.Server.World())[2].BytesOut; got > 600 {
		t.Errorf("a link that is behind was sent %d bytes", got)
	}
	slow.backlog = 10 << 20
	m.Step(1)
	if players := multiplayer.Players(m.Server.World()); !players[2].Away || players[0].Away {
		t.Errorf("the players are %v", players)
	}
}

func TestWhatIsNotMarkedIsNeverSent(t *testing.T) {
	m := newRange(t, 1, 1, badLine, nil)
	c, line := joinTapped(m)
	own, other := gunnerType.Get(m.Original(c.Avatar())), gunnerType.Get(m.Original(m.Clients[0].Avatar()))
	cargo := Cargo{Label: "marked 1"}
	cargo.Inner.Hidden = "secret 1"
	made := m.Server.Spawn("Made", cargoType.With(cargo))
	own.Secret, own.Motto, other.Secret, other.Motto = "secret 2", "marked 2", "secret 3", "secret 4"
	m.Step(60)
	// Each way that a state is sent: as a difference, with a new description, and on coming back.
	noError(t, boostType.Add(m.Original(m.Clients[0].Avatar()), Boost{}))
	m.Step(60)
	c.Drop()
	m.Step(120)
	if line.saw("secret") || !line.saw("marked 1") || !line.saw("marked 2") || !c.Copy(made).Alive() {
		t.Errorf("the client was sent %q", line.received)
	}

	// Nor does the size of an update tell that such a field has changed.
	sizeOf := func(change func()) (size int) {
		m.Network.Conditions = link.Conditions{}
		m.Step(60)
		line.received = nil
		for range 20 {
			change()
			m.Step(1)
		}
		for _, message := range line.received {
			r := wire.NewReader(message[1:])
			wire.ReadUpdate(&r)
			size += r.Len()
		}
		return size
	}
	if hidden, shown := sizeOf(func() { other.Ammo--; other.Secret += "x" }), sizeOf(func() { other.Hits++ }); hidden != 0 || shown == 0 {
		t.Errorf("another's ammo took %d bytes, and their hits %d", hidden, shown)
	}
}

func TestWhatIsOutOfInterestIsNeverSent(t *testing.T) {
	m := newRange(t, 1, 1, badLine, setting{"InterestRadius": 20})
	noError(t, multiplayer.InterestBus.Connect(m.Server.Context(), func(viewer multiplayer.Player, e entity.Entity) bool {
		return e.Name() != "hidden by the rule" || viewer.Name != "Tapped"
	}))
	c, line := joinTapped(m)
	spawn := func(name string, x float64, parent entity.Entity, more ...entity.Component) entity.Entity {
		return m.Server.Spawn(name, append(more, transform.New(parent.ID(), geom.At(geom.V3(x, 0, 0))), cargoType.With(Cargo{Label: name + "'s label"}))...)
	}
	scope := func(s multiplayer.Scope) entity.Component {
		return multiplayer.ReplicationType.With(multiplayer.Replication{Scope: s})
	}
	var none entity.Entity
	far, ruled, others := spawn("hidden far", 30, none), spawn("hidden by the rule", 1, none), spawn("hidden of another", 1, none, scope(multiplayer.OwnerOnly))
	hidden := []entity.Entity{far, ruled, others, spawn("hidden child", 0, spawn("hidden parent", 0, ruled)), spawn("hidden on the server", 1, none, scope(multiplayer.Nobody))}
	anchor := spawn("anchor", 500, none)
	shown := []entity.Entity{spawn("near", 19, none), spawn("beacon", 900, none, scope(multiplayer.Everyone)), anchor, spawn("near child", -499, anchor)}
	owner, _ := multiplayer.LocalPlayer(m.Clients[0].World())
	noError(t, multiplayer.Give(others, owner.ID))
	for range 60 {
		for _, e := range hidden {
			cargoType.Get(e).Label += "!"
			transform.Move(e, geom.V3(0, 0.01, 0))
			noError(t, toClients.Send(e, Order{Text: "hidden call"}))
		}
		m.Step(1)
	}
	if line.saw("hidden") || !m.Clients[0].Copy(ruled).Alive() || !m.Clients[0].Copy(others).Alive() {
		t.Errorf("the client was sent %q", line.received)
	}
	for _, e := range shown {
		if !line.saw(e.Name()+"'s label") || transform.Position(c.Copy(e)) != transform.Position(e) {
			t.Errorf("%s is at %v on the client", e.Name(), transform.Position(c.Copy(e)))
		}
	}

	// Nor can a client name one.
	var heard []string
	listen(t, &heard, "", m.Original(c.Avatar()), toServer)
	call := forgedCall(t, c, line, Order{})
	call.Argument = wire.AppendID(call.Argument[:2], far.ID())
	line.Conn.Send(call.AppendMessage(nil))
	if m.Step(60); len(heard) != 2 || heard[1] != heard[0] {
		t.Errorf("got %q", heard)
	}

	transform.Move(m.Original(c.Avatar()), geom.V3(45, 0, 0))
	m.Step(60)
	cargoType.Get(shown[0]).Label, cargoType.Get(activeNamed(m.Server.World(), "Lid")[0]).Label = "since I left", "since I left"
	m.Step(60)
	if differences, _ := m.Differences(c); !c.Copy(far).Alive() || c.Copy(shown[0]).Alive() || line.saw("since I left") || differences != nil {
		t.Errorf("the view did not follow the player: %q", differences)
	}
	transform.Move(m.Original(c.Avatar()), geom.V3(-45, 0, 0))
	m.Step(60)
	if differences, _ := m.Differences(c); len(activeNamed(c.World(), "Lid")) != 1 || len(activeNamed(c.World(), "Menu")) != 1 || differences != nil {
		t.Errorf("the level did not come back: %q", differences)
	}
}

// stepWorlds is [nettest.Match.Step] for a fuzz target, whose runs share worlds that are slow to make.
func stepWorlds(t *testing.T, network *link.Network, frames int, worlds ...*entity.World) {
	for range frames {
		network.Advance(app.DefaultStep)
		for _, w := range worlds {
			noError(t, errors.Join(tick.SystemStep(w), tick.Step(w, app.DefaultStep)))
		}
	}
}

// FuzzServer sends what it likes as an admitted client.
func FuzzServer(f *testing.F) {
	f.Add((&wire.Input{Last: 900, Commands: make([]wire.Command, 3), Ack: wire.Ack{Latest: 1, Before: 5}}).Append(nil))
	f.Add([]byte{byte(wire.KindGoodbye)})
	f.Add([]byte{byte(wire.KindCall), 2, 'h', 'i', 0, 1, 1})
	m := newRange(f, 1, 1, link.Conditions{}, nil)
	server, honest := m.Server.World(), m.Clients[0]
	c, line := joinTapped(m)
	noError(f, toServer.Connect(gunnerType.Get(m.Original(honest.Avatar())).ctx, func(Order) {}))
	call := forgedCall(f, c, line, Order{})
	multiplayer.Leave(c.World())
	m.Step(2)
	f.Fuzz(func(t *testing.T, message []byte) {
		near := dial(m)()
		near.Send(line.sent[0])
		stepWorlds(t, m.Network, 2, server, honest.World())
		if len(message) > 0 && wire.Kind(message[0]) == wire.KindCall { // so that the argument is reached
			call.Entity, call.Argument = multiplayer.Players(server)[1].Avatar.ID(), message[1:]
			message = call.AppendMessage(nil)
		}
		if len(message) > 0 {
			near.Send(message)
		}
		stepWorlds(t, m.Network, 3, server, honest.World())
		near.Send([]byte{byte(wire.KindGoodbye)})
		stepWorlds(t, m.Network, 1, server, honest.World())
		if players := multiplayer.Players(server); honest.Err != nil || len(players) != 1 || players[0].Away {
			t.Errorf("the other client has the error %v, and the players are %v", honest.Err, players)
		}
	})
}

// FuzzClient sends what it likes as the server of a client that is playing.
func FuzzClient(f *testing.F) {
	m := newRange(f, 1, 1, link.Conditions{}, nil)
	c, line := joinTapped(m)
	m.Server.SpawnPrefab("Drone.prefab", prefab.Set(droneType, func(d *Drone) { d.Velocity.Y = 1 }))
	m.Server.Spawn("Made", cargoType.With(Cargo{Route: []Stop{{}}}))
	fireAction.Tap(m.Clients[0].World())
	m.Step(10)
	for _, message := range line.received {
		if wire.Kind(message[0]) != wire.KindUpdate || len(message) > 12 {
			f.Add(message)
		}
	}
	f.Fuzz(func(t *testing.T, message []byte) {
		near, far := m.Network.Pipe()
		multiplayer.Connect(c.World(), func() link.Conn { return near }, multiplayer.JoinOptions{})
		for _, recorded := range line.received {
			far.Send(recorded)
		}
		if stepWorlds(t, m.Network, 2, c.World()); !c.Avatar().Alive() {
			t.Fatalf("the client is not playing: %v", c.Err)
		}
		if c.Err = nil; len(message) > 0 {
			far.Send(message)
		}
		// It may leave with an error, and must neither panic nor hang.
		if stepWorlds(t, m.Network, 10, c.World()); c.Err == nil && !multiplayer.IsClient(c.World()) {
			t.Error("the client is offline for no reason")
		}
		multiplayer.Leave(c.World())
		if stepWorlds(t, m.Network, 1, c.World()); c.World().Len() != 0 {
			t.Errorf("%d entities are left", c.World().Len())
		}
	})
}
