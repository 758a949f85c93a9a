package multiplayer_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/input"
	"github.com/facet-engine/facet/gems/multiplayer"
	"github.com/facet-engine/facet/gems/multiplayer/link"
	"github.com/facet-engine/facet/gemtest/nettest"
	"github.com/facet-engine/facet/prefab"
)

type Order struct {
	Text   string
	Amount float64 `min:"0" max:"10"`
	Target entity.ID
}

var (
	toClients = multiplayer.NewRPC[Order]("ToClients", multiplayer.AuthorityToClients)
	toOwner   = multiplayer.NewRPC[Order]("ToOwner", multiplayer.AuthorityToOwner)
	toServer  = multiplayer.NewRPC[Order]("ToServer", multiplayer.OwnerToAuthority)
	onServer  = multiplayer.NewRPC[Order]("OnServer", multiplayer.ServerToAuthority)
)

// listen notes the calls to a gunner, as "machine: text target".
func listen(t *testing.T, heard *[]string, machine string, gunner entity.Entity, rpcs ...multiplayer.RPC[Order]) {
	for _, rpc := range rpcs {
		noError(t, rpc.Connect(gunnerType.Get(gunner).ctx, func(o Order) {
			*heard = append(*heard, fmt.Sprintf("%s: %s %s", machine, o.Text, gunner.World().Entity(o.Target).Name()))
		}))
	}
}

func TestEachRouteRunsAtItsEndAlone(t *testing.T) {
	for _, host := range []bool{false, true} {
		m := nettest.Options{Game: rangeOptions(1, nil), Clients: 2, Line: badLine, Host: host}.New(t, rangeModules...)
		own := m.Clients[0].Avatar()
		machines := map[string]entity.Entity{"server": m.Original(own), "owner": own, "other": m.Clients[1].Copy(own)}
		var heard []string
		for name, e := range machines {
			listen(t, &heard, name, e, toClients, toOwner, toServer, onServer)
		}
		// Every machine sends all, as code that runs everywhere would.
		for name, e := range machines {
			for route, rpc := range map[string]multiplayer.RPC[Order]{"all": toClients, "you": toOwner, "please": toServer, "self": onServer} {
				noError(t, rpc.Send(e, Order{Text: name + " " + route, Target: activeNamed(e.World(), "Wall")[0].ID()}))
			}
		}
		m.Step(60)
		want := []string{"other: server all Wall", "owner: server all Wall", "owner: server you Wall", "server: owner please Wall", "server: server self Wall"}
		if host {
			want = slices.Insert(want, 4, "server: server all Wall")
		}
		if slices.Sort(heard); !slices.Equal(heard, want) {
			t.Errorf("got %q\nwant %q", heard, want)
		}
	}
}

func TestAloneEveryRouteRuns(t *testing.T) {
	w := newWorld(t, rangeOptions(1, nil))
	w.Step(1)
	p, _ := multiplayer.LocalPlayer(w.World())
	var heard []string
	for _, rpc := range []multiplayer.RPC[Order]{toClients, toOwner, toServer, onServer} {
		listen(t, &heard, "here", p.Avatar, rpc)
		noError(t, rpc.Send(p.Avatar, Order{}))
	}
	if len(heard) != 4 {
		t.Errorf("got %q", heard)
	}
	for want, order := range map[string]Order{
		"not finite": {Amount: math.NaN()}, "Amount": {Amount: 11}, "UTF-8": {Text: "\xff"}, "the limit is": {Text: strings.Repeat("a", 20_000)},
	} {
		if err := toServer.Send(p.Avatar, order); !strings.Contains(fmt.Sprint(err), want) || len(heard) != 4 {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	twin := multiplayer.NewRPC[int]("ToServer", multiplayer.OwnerToAuthority)
	pointer := multiplayer.NewRPC[*int]("Pointer", multiplayer.AuthorityToOwner)
	if twin.Send(p.Avatar, 1) == nil || !strings.Contains(fmt.Sprint(pointer.Send(p.Avatar, nil)), "RPC Pointer: *int cannot be sent") {
		t.Error("a bad declaration is not reported")
	}
}

func TestReliableCallsComeInOrderAndOthersMayBeLost(t *testing.T) {
	m := newRange(t, 1, 1, badLine, nil)
	own := m.Clients[0].Avatar()
	var down, up, lossy, want []string
	listen(t, &down, "", own, toClients)
	listen(t, &lossy, "", own, toOwner)
	listen(t, &up, "", m.Original(own), toServer)
	for i := range 200 {
		order := Order{Text: fmt.Sprint(i)}
		want = append(want, fmt.Sprintf(": %d %v", i, entity.ID(0)))
		noError(t, toClients.Send(m.Original(own), order))
		noError(t, toOwner.Unreliable().Send(m.Original(own), order))
		noError(t, toServer.Send(own, order))
		m.Step(1)
	}
	m.Step(90)
	if !slices.Equal(down, want) || !slices.Equal(up, want) || len(lossy) < 170 || len(lossy) == 200 {
		t.Errorf("of 200 calls, %d came down, %d came up, and %d unreliable ones came", len(down), len(up), len(lossy))
	}
}

func TestACallComesBeforeItsEntityGoes(t *testing.T) {
	m := newRange(t, 1, 1, badLine, nil)
	own := m.Clients[0].Avatar()
	var heard []string
	listen(t, &heard, "owner", own, toClients)
	listen(t, &heard, "server", m.Original(own), toServer)
	noError(t, toClients.Send(m.Original(own), Order{Text: "bang"}))
	prefab.Despawn(m.Original(own))
	noError(t, toServer.Send(own, Order{Text: "too late"}))
	m.Step(60)
	if len(heard) != 1 || !strings.HasPrefix(heard[0], "owner: bang") || m.Clients[0].Err != nil {
		t.Errorf("got %q, and the client has the error %v", heard, m.Clients[0].Err)
	}
}

func TestTheBoundsOfAnArgumentAreThoseOfWhatIsSent(t *testing.T) {
	type loadout struct {
		Scope multiplayer.Scope `facet:"state"`
		Slots []struct {
			Count int `facet:"state" max:"9"`
		}
		Price int `net:"-" min:"1"`
	}
	rpc, ping := multiplayer.NewRPC[loadout]("Equip", multiplayer.OwnerToAuthority), multiplayer.NewRPC[struct{}]("Ping", multiplayer.OwnerToAuthority)
	own := newRange(t, 1, 1, link.Conditions{}, nil).Clients[0].Avatar()
	noError(t, ping.Send(own, struct{}{}))
	if err := rpc.Send(own, loadout{Price: 5}); err != nil {
		t.Errorf("a field that is not sent gave %v", err)
	}
	greedy := loadout{}
	greedy.Slots = slices.Grow(greedy.Slots, 1)[:1]
	greedy.Slots[0].Count = 10
	for want, argument := range map[string]loadout{"Scope: 9 is not a choice": {Scope: 9}, "Count: 10 is too large": greedy} {
		if err := rpc.Send(own, argument); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
func TestCallsKeepTheirOrderWhenAnEntityGoes(t *testing.T) {
	m := newRange(t, 1, 2, link.Conditions{}, nil)
	c := m.Clients[0]
	stays, goes := m.Original(c.Avatar()), m.Original(m.Clients[1].Avatar())
	var heard []string
	listen(t, &heard, "stays", c.Copy(stays), toClients)
	listen(t, &heard, "goes", c.Copy(goes), toClients)
	noError(t, toClients.Send(stays, Order{Text: "I hit", Target: goes.ID()}))
	noError(t, toClients.Send(goes, Order{Text: "I was hit by", Target: stays.ID()}))
	prefab.Despawn(goes)
	m.Server.SpawnPrefab("Crate.prefab") // which takes its index
	m.Step(20)
	if m.CheckInSync(); !slices.Equal(heard, []string{"stays: I hit Gunner", "goes: I was hit by Gunner"}) {
		t.Errorf("got %q", heard)
	}
}

func TestAFloodOfCallsFitsTheLink(t *testing.T) {
	m := newRange(t, 1, 0, link.Conditions{}, nil)
	c, line := joinTapped(m)
	var heard []string
	listen(t, &heard, "", c.Avatar(), toClients)
	for range 300 {
		noError(t, toClients.Send(m.Original(c.Avatar()), Order{Text: strings.Repeat("a", 16_000)}))
	}
	if m.Step(20); len(heard) != 300 || slices.ContainsFunc(line.received, func(message []byte) bool { return len(message) > link.MaxFromServer }) {
		t.Errorf("%d calls came, or a message was too long for a socket", len(heard))
	}
}

func TestAnOwnersFieldIsInNoCallToAll(t *testing.T) {
	type report struct{ Gunners []Gunner }
	w := newWorld(t, rangeOptions(1, nil))
	e := w.Spawn("Radio")
	if err := multiplayer.NewRPC[report]("Report", multiplayer.AuthorityToClients).Send(e, report{}); !strings.Contains(fmt.Sprint(err), "Gunners.Ammo") {
		t.Errorf("got %v", err)
	}
	noError(t, multiplayer.NewRPC[report]("Whisper", multiplayer.AuthorityToOwner).Send(e, report{}))
}

func TestAnEventThatCannotBeSentStopsEvenAGameForOne(t *testing.T) {
	type alarm struct {
		Source *int `net:"event"`
	}
	alarms := gem.Declare("Alarms", func() *gem.Module {
		return &gem.Module{Buses: []entity.AnyBus{entity.NewWorldBus[func(alarm)]("Alarm")}}
	})
	a, err := app.Start(app.Config{Host: gem.Host{Assets: rangeFiles}, Modules: []gem.Source{input.Gem.Source(), multiplayer.Gem.Source(), alarms.Source()}})
	noError(t, err)
	if err := errors.Join(a.Run(t.Context(), app.Pace{Frames: 1}), a.Stop()); !strings.Contains(fmt.Sprint(err), "bus Alarm: Source: *int cannot be sent") {
		t.Errorf("got %v", err)
	}
}
