package multiplayer_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/level"
	"github.com/facet-engine/facet/gems/multiplayer"
	"github.com/facet-engine/facet/gems/multiplayer/link"
	"github.com/facet-engine/facet/gemtest/nettest"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/transform"
)

func idOf(c *nettest.Client) multiplayer.PlayerID {
	p, _ := multiplayer.LocalPlayer(c.World())
	return p.ID
}

// keepScoreboard follows PlayerBus, and returns a check that it has told all that Players does.
func keepScoreboard(t *testing.T, ctx entity.Context) (check func(when string)) {
	list := func() map[multiplayer.PlayerID]bool {
		away := map[multiplayer.PlayerID]bool{}
		for _, p := range multiplayer.Players(ctx.World()) {
			away[p.ID] = p.Away
		}
		return away
	}
	board := list()
	noError(t, multiplayer.PlayerBus.Connect(ctx, func(p multiplayer.Player, e multiplayer.PlayerEvent) {
		if away, listed := board[p.ID]; listed == (e == multiplayer.PlayerJoined) || e == multiplayer.PlayerReturned && !away {
			t.Errorf("player %d has %v, with the board at %v", p.ID, e, board)
		}
		if board[p.ID] = p.Away; e == multiplayer.PlayerLeft {
			delete(board, p.ID)
		}
	}))
	return func(when string) {
		t.Helper()
		if fmt.Sprint(board) != fmt.Sprint(list()) {
			t.Errorf("%s the bus has told of %v, and the players are %v", when, board, list())
		}
	}
}

func TestPlayerBusTellsEachChangeOnce(t *testing.T) {
	m := newRange(t, 1, 2, link.Conditions{}, nil)
	c := m.Join(multiplayer.JoinOptions{})
	onClient, onServer := keepScoreboard(t, c.Context()), keepScoreboard(t, m.Server.Context())
	m.Step(20)
	for _, other := range m.Clients[:2] {
		c.Unplugged = true
		c.Drop()
		multiplayer.Leave(other.World())
		m.Step(5)
		c.Unplugged = false
		m.Step(40)
		onClient("after a drop")
	}
	onServer("after the drops")
	multiplayer.Leave(c.World())
	m.Step(5)
	onClient("offline")
	multiplayer.Connect(c.World(), dial(m), multiplayer.JoinOptions{})
	m.Step(20)
	onClient("after a game for one")
}

func dial(m *nettest.Match) func() link.Conn {
	return func() link.Conn {
		near, far := m.Network.Pipe()
		multiplayer.Accept(m.Server.World(), far)
		return near
	}
}

func TestTheLatestOfLeaveAndConnectHolds(t *testing.T) {
	m := newRange(t, 1, 1, link.Conditions{}, nil)
	w := m.Clients[0].World()
	for _, calls := range []string{"L", "LC", "LC", "CL", "CC", "CLC", "L", "CLC", "L", "CL"} {
		for _, call := range calls {
			if call == 'L' {
				multiplayer.Leave(w)
			} else {
				multiplayer.Connect(w, dial(m), multiplayer.JoinOptions{})
			}
		}
		m.Step(20)
		want := strings.Count(calls[len(calls)-1:], "C")
		if got := len(multiplayer.Players(m.Server.World())); got != want || multiplayer.IsClient(w) != (want == 1) {
			t.Errorf("after %s the server has %d players", calls, got)
		}
	}
}

func TestAHostThatLeavesKeepsNoPlayerWhoIsAway(t *testing.T) {
	m := nettest.Options{Game: rangeOptions(1, nil), Clients: 1, Host: true}.New(t, rangeModules...)
	m.Clients[0].Unplugged = true
	m.Clients[0].Drop()
	m.Step(5)
	multiplayer.Leave(m.Server.World())
	m.Step(2)
	if players := multiplayer.Players(m.Server.World()); len(players) != 1 || len(activeNamed(m.Server.World(), "Gunner")) != 1 {
		t.Errorf("the players are %v", players)
	}
}

func TestWhatIsGivenAwayOutlivesItsPlayer(t *testing.T) {
	m := newRange(t, 1, 2, link.Conditions{}, nil)
	w, heir := m.Server.World(), idOf(m.Clients[1])
	hat := activeNamed(w, "Hat")[0]
	noError(t, multiplayer.PlayerBus.Connect(m.Server.Context(), func(p multiplayer.Player, e multiplayer.PlayerEvent) {
		if e == multiplayer.PlayerLeft && p.ID != heir {
			noError(t, errors.Join(multiplayer.Give(hat, heir), transform.Type.Get(hat).PlaceUnder(0)))
		}
	}))
	multiplayer.Leave(m.Clients[0].World())
	m.Step(20)
	if m.CheckInSync(); !hat.Alive() || len(activeNamed(w, "Gunner")) != 1 || len(activeNamed(w, "Sight")) != 1 {
		t.Errorf("the hat's life is %v, beside %d gunners", hat.Alive(), len(activeNamed(w, "Gunner")))
	}
}

func TestMovingTheStartLeavesThePlayersWhereTheyAre(t *testing.T) {
	m := newRange(t, 1, 2, link.Conditions{}, nil)
	living := m.Original(m.Clients[0].Avatar())
	prefab.Despawn(m.Original(m.Clients[1].Avatar()))
	activeNamed(m.Server.World(), "Start")[0].Destroy()
	m.Server.Spawn("Flag", transform.At(geom.V3(9, 0, 0)), multiplayer.PlayerStartType.With(multiplayer.PlayerStart{Prefab: "Gunner.prefab", Respawn: 1e9}))
	if m.Step(30); transform.Position(living).X != 0 || m.Clients[1].Avatar().Alive() {
		t.Errorf("the living player is at %v, or the dead one has not waited", transform.Position(living))
	}
	if m.Step(45); transform.Position(m.Clients[1].Avatar()).X != 9 {
		t.Error("the dead player is not at the new start")
	}
}

func TestEachDeathHasItsWait(t *testing.T) {
	m := newRange(t, 1, 1, link.Conditions{}, nil)
	c := m.Clients[0]
	prefab.Despawn(m.Original(c.Avatar()))
	m.Step(5)
	ghost := m.Server.Spawn("Ghost")
	noError(t, multiplayer.Give(ghost, idOf(c)))
	m.Step(70)
	ghost.Destroy()
	if m.Step(30); c.Avatar().Alive() {
		t.Error("the second death had no wait")
	}
}

func TestARewoundServerKeepsItsClients(t *testing.T) {
	m := newRange(t, 1, 1, link.Conditions{}, nil)
	w := m.Server.World()
	cart := m.Server.SpawnPrefab("Gunner.prefab")
	var before entity.Checkpoint
	noError(t, w.Checkpoint(&before))
	late := m.Join(multiplayer.JoinOptions{})
	noError(t, multiplayer.Give(cart, idOf(m.Clients[0])))
	activeNamed(w, "Lid")[0].Destroy()
	activeNamed(w, "Wall")[0].SetName("Fence")
	m.Step(20)
	noError(t, w.Rewind(&before))
	m.Step(30)
	if m.CheckInSync(); !late.Avatar().Alive() || multiplayer.OwnerOf(m.Clients[0].Copy(cart)) != 0 {
		t.Errorf("the late player's avatar is %v, and the cart is of %d", late.Avatar(), multiplayer.OwnerOf(m.Clients[0].Copy(cart)))
	}
}

func TestAPlayerWhomARestoreLacksJoinsAgain(t *testing.T) {
	m := nettest.Options{Game: rangeOptions(1, nil), Host: true}.New(t, rangeModules...)
	level.Save(m.Server.World(), "slot")
	m.Step(1)
	m.Join(multiplayer.JoinOptions{Name: "Late"})
	m.Step(20)
	events := recordPlayers(t, m.Server.Context())
	level.Continue(m.Server.World(), "slot")
	if m.Step(5); !slices.Equal(*events, []string{"Late Joined"}) {
		t.Errorf("got %q", *events)
	}
}

func TestANameCannotDisturbTheTextAroundIt(t *testing.T) {
	m := newRange(t, 1, 0, link.Conditions{}, nil)
	for name, fit := range map[string]bool{"Ann\u202e": false, "Ann\u2028": false, "Zoë 👩\u200d🚀": true} {
		c := m.Join(multiplayer.JoinOptions{Name: name})
		if m.Step(5); (c.Err == nil) != fit {
			t.Errorf("%q gives %v", name, c.Err)
		}
	}
}

// TestAHandlerMayDoAnything has each kind of handler do each thing that takes a game apart.
func TestAHandlerMayDoAnything(t *testing.T) {
	deeds := map[string]func(w *entity.World, p multiplayer.Player){
		"kick": func(w *entity.World, _ multiplayer.Player) {
			for _, p := range multiplayer.Players(w) {
				_ = multiplayer.Kick(w, p.ID, "") // a handler may have sent them away already
			}
		},
		"leave":   func(w *entity.World, _ multiplayer.Player) { multiplayer.Leave(w) },
		"give":    func(_ *entity.World, p multiplayer.Player) { _ = multiplayer.Give(p.Avatar, 0) },
		"despawn": func(_ *entity.World, p multiplayer.Player) { prefab.Despawn(p.Avatar) },
	}
	for deed, do := range deeds {
		for _, where := range []string{"Activate", "Deactivate", "ProcessInput", "RPC", "Joined", "Dropped", "Returned", "Left"} {
			for _, onClient := range []bool{false, true} {
				if onClient && deed != "leave" && deed != "despawn" {
					continue
				}
				t.Run(fmt.Sprint(deed, " in ", where, " ", onClient), func(t *testing.T) {
					t.Parallel()
					m := newRange(t, 1, 0, link.Conditions{}, nil)
					first, second := m.Join(multiplayer.JoinOptions{}), m.Join(multiplayer.JoinOptions{})
					ctx, done := m.Server.Context(), false
					if onClient {
						ctx = first.Context()
					}
					reach := func(place string, p multiplayer.Player) {
						if place == where && !done {
							done = true
							do(ctx.World(), p)
						}
					}
					noError(t, multiplayer.PlayerBus.Connect(ctx, func(p multiplayer.Player, e multiplayer.PlayerEvent) { reach(e.String(), p) }))
					noError(t, gunnerBus.Connect(ctx, func(place string, e entity.Entity) {
						reach(place, multiplayer.Player{ID: multiplayer.OwnerOf(e), Avatar: e})
					}))
					m.Step(12)
					noError(t, errors.Join(poke.Send(first.Avatar(), 1), poked.Send(m.Original(first.Avatar()), 1)))
					second.Drop()
					m.Step(24)
					multiplayer.Leave(second.World())
					if m.Step(16); onClient && deed == "despawn" {
						m.Step(64) // to be undone
					}
					if m.CheckInSync(); !done {
						t.Error("the handler did not run")
					}
					owners := []multiplayer.PlayerID{0}
					for _, p := range multiplayer.Players(m.Server.World()) {
						owners = append(owners, p.ID)
					}
					for e := range m.Server.World().Entities() {
						if !slices.Contains(owners, multiplayer.OwnerOf(e)) {
							t.Errorf("%s is left of player %d", e.Name(), multiplayer.OwnerOf(e))
						}
					}
					done = true
				})
			}
		}
	}
}
