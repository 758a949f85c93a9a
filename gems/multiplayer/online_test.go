package multiplayer_test

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/internal/netgame"
	"github.com/facet-engine/facet/gems/multiplayer"
	"github.com/facet-engine/facet/gems/multiplayer/internal/testcert"
	"github.com/facet-engine/facet/transform"
	"github.com/facet-engine/facet/userdata"
)

type online = netgame.Settings

func serve(t *testing.T, s online, more ...gem.Declaration) *netgame.Process {
	t.Helper()
	if s["Host"] == nil {
		s["Host"] = "0"
	}
	return netgame.Options{Kind: gem.Server, Multiplayer: s, More: more}.Start(t)
}

func joinAs(t *testing.T, address, name string) *netgame.Process {
	t.Helper()
	return netgame.Options{Multiplayer: online{"Join": address, "Name": name}}.Start(t)
}

func awaitPresent(t *testing.T, server *netgame.Process, n int) {
	t.Helper()
	netgame.Await(t, fmt.Sprint(n, " players"), func() bool { return server.Present() == n })
}

// awaitAvatars waits until n players of the main world are where they should be.
func awaitAvatars(t *testing.T, server *netgame.Process, n int, there func(x float64) bool) {
	t.Helper()
	netgame.Await(t, "the players to move", func() bool {
		count := 0
		server.Do(func(w *entity.World) {
			for _, p := range multiplayer.Players(w) {
				if p.Avatar.Alive() && there(transform.Position(p.Avatar).X) {
					count++
				}
			}
		})
		return count == n
	})
}

func TestAPlayerPlaysOverEachTransport(t *testing.T) {
	t.Parallel()
	cert, key := testcert.New(t, time.Now().Add(time.Hour))
	server := serve(t, online{"CertFile": cert, "KeyFile": key})
	line := online{"Delay": "150ms", "Jitter": "30ms", "Loss": 0.05}
	var clients []*netgame.Process
	for _, scheme := range []string{"quic://", "wss://", ""} {
		client := netgame.Options{Multiplayer: online{"Join": scheme + server.Address(), "CAFile": cert, "Line": line}}.Start(t)
		client.Do(func(w *entity.World) { netgame.Move.Steer(w, 1, 0) })
		clients = append(clients, client)
	}
	awaitAvatars(t, server, len(clients), func(x float64) bool { return x > 3 })
	for _, client := range clients {
		netgame.Await(t, "the delay to show in the round trip", func() (ok bool) {
			client.Do(func(w *entity.World) {
				links := multiplayer.Links(w)
				ok = len(links) == 1 && links[0].RoundTrip >= 140*time.Millisecond
			})
			return ok
		})
	}
}

func TestAFailedJoinSaysWhy(t *testing.T) {
	t.Parallel()
	reason := strings.Repeat("the list has no such name; ", 10) + "ask the host"
	server := serve(t, online{})
	server.Do(func(w *entity.World) {
		ctx, _ := w.NewContext()
		_ = multiplayer.JoinBus.Connect(ctx, func(multiplayer.JoinRequest) error { return errors.New(reason) })
	})
	address := server.Address()
	expect := func(s online, want string) {
		t.Helper()
		if err := (netgame.Options{Multiplayer: s}).Start(t).Failure(); !strings.Contains(err.Error(), want) {
			t.Errorf("%v gives %v, want %q", s, err, want)
		}
	}
	expect(online{"Join": address}, reason)
	expect(online{"Join": address, "Bots": 1}, reason)
	expect(online{"Join": address + "/friday"}, "this server has one match")
	expect(online{"Host": address}, "choose another")
	server.Do(multiplayer.Leave)
	netgame.Await(t, "the port to close", func() (closed bool) {
		server.Do(func(w *entity.World) { _, open := multiplayer.Hosting(w); closed = !open })
		return closed
	})
	expect(online{"Join": address}, address+" cannot be reached: nothing listens there")
}

func TestBotsPlayBesideAHost(t *testing.T) {
	t.Parallel()
	awaitAvatars(t, serve(t, online{"Bots": 3}), 3, func(x float64) bool { return x != 0 })

	clever := gem.Declare("Brain", func() *gem.Module { return &gem.Module{SystemComponents: []entity.Type{BrainType}} })
	server := serve(t, online{"Bots": 2}, clever)
	awaitAvatars(t, server, 2, func(x float64) bool { return x > 5 })
	server.Pause()
	if saved, err := server.App().Snapshot(); err != nil || len(saved) != 1 {
		t.Errorf("%d worlds are saved: %v", len(saved), err)
	}
}

func TestABurstOfJoinsFillsMatchesWhichEndWhenEmpty(t *testing.T) {
	t.Parallel()
	server := serve(t, online{"MatchLevel": netgame.Level, "MaxPlayers": 3, "MaxMatches": 5, "Grace": "300ms"})
	address := server.Address()
	clients := []*netgame.Process{joinAs(t, address+"/Friday", "Ann"), joinAs(t, address+"/friday", "Bob")}
	awaitPresent(t, server, 2)
	clients = append(clients, netgame.Options{Multiplayer: online{"Join": address, "Bots": 10}}.Start(t))
	awaitPresent(t, server, 12)
	var sizes []int
	matches := server.Players()
	for _, name := range slices.Sorted(maps.Keys(matches)) {
		sizes = append(sizes, len(matches[name]))
	}
	if slices.Sort(sizes[1:]); !slices.Equal(sizes, []int{2, 1, 3, 3, 3}) {
		t.Errorf("friday and the open matches have %v players", sizes)
	}
	for match, want := range map[string]string{"monday": "the server is full", "open-gone": "no match called"} {
		if err := joinAs(t, address+"/"+match, "Cy").Failure(); !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v", match, err)
		}
	}
	for _, client := range clients {
		if err := client.Stop(); err != nil {
			t.Error(err)
		}
	}
	netgame.Await(t, "the matches to end", func() bool { return len(server.App().Worlds()) == 1 })
}

// seats describes who is where, in a way that holds across a restore.
func seats(server *netgame.Process) (all []string) {
	for match, players := range server.Players() {
		for _, p := range players {
			all = append(all, fmt.Sprint(match, " ", p.ID, " ", p.Name, " ", p.Avatar.ID(), " ", p.Away))
		}
	}
	return slices.Sorted(slices.Values(all))
}

func TestPlayersComeBackToTheirMatches(t *testing.T) {
	t.Parallel()
	s := online{"MatchLevel": netgame.Level, "MaxPlayers": 1, "Grace": "1m"}
	server := serve(t, s)
	s["Host"] = server.Address()
	ann := netgame.Options{Multiplayer: online{"Join": s["Host"], "Name": "Ann"}, UserData: userdata.InFolder(t.TempDir())}
	first := ann.Start(t)
	joinAs(t, server.Address(), "Bob")
	joinAs(t, server.Address()+"/friday", "Cy")
	awaitPresent(t, server, 3)
	want := seats(server)

	// As a hot reload does it.
	server.Pause()
	saved, err := server.App().FinalSnapshot()
	if err := errors.Join(err, server.Stop()); err != nil {
		t.Fatal(err)
	}
	server = netgame.Options{Kind: gem.Server, Multiplayer: s, Restore: saved}.Start(t)
	awaitPresent(t, server, 3)
	if got := seats(server); !slices.Equal(got, want) {
		t.Errorf("after a reload the seats are %q, want %q", got, want)
	}

	if err := first.Stop(); err != nil {
		t.Fatal(err)
	}
	awaitPresent(t, server, 2)
	ann.Start(t)
	awaitPresent(t, server, 3)
	if got := seats(server); !slices.Equal(got, want) {
		t.Errorf("after a client's restart the seats are %q, want %q", got, want)
	}
}

func TestAWorldThatCodeStartsIsJoinedByNameAndStays(t *testing.T) {
	t.Parallel()
	server := serve(t, online{"MatchLevel": netgame.Level, "Grace": "1ms"})
	server.Do(func(w *entity.World) {
		if _, err := app.Of(w).StartWorld(app.WorldConfig{Name: "Town", Level: netgame.Level}); err != nil {
			t.Error(err)
		}
	})
	for range 2 {
		client := joinAs(t, server.Address()+"/town", "Ann")
		netgame.Await(t, "a player in town", func() bool { return len(server.Players()["Town"]) == 1 })
		_ = client.Stop()
		netgame.Await(t, "the player to go", func() bool { return len(server.Players()) == 0 })
	}
}

func TestAServerThatStopsUnsavedSaysSo(t *testing.T) {
	t.Parallel()
	for _, s := range []online{{}, {"MatchLevel": netgame.Level}} {
		server := serve(t, s)
		client := joinAs(t, server.Address(), "Ann")
		awaitPresent(t, server, 1)
		noError(t, server.Stop())
		if err := client.Failure(); !strings.Contains(err.Error(), "the server has shut down") {
			t.Errorf("%v gives %v", s, err)
		}
	}
}
