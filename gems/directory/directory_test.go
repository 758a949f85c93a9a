package directory_test

import (
	"path/filepath"
	"testing"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/directory"
	"github.com/facet-engine/facet/gems/internal/netgame"
	"github.com/facet-engine/facet/gems/multiplayer"
	"github.com/facet-engine/facet/gems/relay"
)

func TestPlayersAreSentToALiveServerWithRoom(t *testing.T) {
	t.Parallel()
	nats := netgame.Settings{"Address": netgame.FreeAddress(t), "IdentityFile": filepath.Join(t.TempDir(), "relay.pem"), "ReconnectWait": "50ms"}
	server := func(maxMatches int) *netgame.Process {
		return netgame.Options{
			Kind: gem.Server, More: []gem.Declaration{relay.Gem, directory.Gem}, Relay: nats,
			Multiplayer: netgame.Settings{"Host": "0", "MatchLevel": netgame.Level, "MaxPlayers": 2, "MaxMatches": maxMatches},
		}.Start(t)
	}
	join := func(address string) { netgame.Options{Multiplayer: netgame.Settings{"Join": address}}.Start(t) }
	knows := func(p *netgame.Process, match, address string) func() bool {
		return func() (yes bool) {
			p.Do(func(w *entity.World) {
				for place := range multiplayer.PlaceBus.All(w) {
					yes = place(match) == address
				}
			})
			return yes
		}
	}
	small := server(1)
	join(small.Address() + "/friday")
	netgame.Await(t, "the first player", func() bool { return small.Present() == 1 })
	large := server(50)
	netgame.Await(t, "the servers to meet", func() bool {
		return knows(large, "friday", small.Address())() && knows(small, "monday", large.Address())()
	})

	join(large.Address() + "/friday")
	join(small.Address())
	netgame.Await(t, "a friend to find the match", func() bool { return len(small.Players()["match:friday"]) == 2 })
	netgame.Await(t, "a full server to send a player on", func() bool { return large.Present() == 1 })

	// The server with the most room goes down, and is still in the directory when a player asks.
	largest := server(100)
	dead := largest.Address()
	join(small.Address())
	netgame.Await(t, "the open match to fill", func() bool { return large.Present()+largest.Present() == 2 })
	netgame.Await(t, "the third server to be heard of", knows(small, "", dead))
	largest.Pause()
	before := large.Present()
	must(t, largest.Stop())
	join(small.Address())
	netgame.Await(t, "a new player to reach the live server", func() bool { return large.Present() == before+1 })
}
