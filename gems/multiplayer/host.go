package multiplayer

import (
	"errors"

	"github.com/facet-engine/facet/entity"
)

// Host lets players join w at an address, as --host does, until w ends or
// [Leave] is called. With no address, or only a port, just this machine can
// reach it. It returns the address with the port that it got. A browser cannot host.
func Host(w *entity.World, address string) (string, error) {
	o, ok := sharedOnline.Get(w)
	if !ok {
		return "", ErrNotEnabled
	}
	if IsClient(w) {
		return "", errors.New("a client cannot host; call Leave, and wait until it is offline")
	}
	return o.host(w, address)
}

// HostStatus describes a server.
type HostStatus struct {
	// Address is where players reach it. That is empty if it listens on every
	// interface, and has no setting /Multiplayer/PublicAddress.
	Address string
	// Matches names its matches. It is empty where the world itself is the one match.
	Matches []string
	// Seats is the number of players that each of those holds.
	Seats int
	// FreeSeats counts those in the matches that are open to anyone, and FreeMatches the
	// matches that can still be made. Neither is more than its connections allow.
	FreeSeats, FreeMatches int
}

// Hosting describes the server that listens in w. For a server of many matches,
// that is the main world.
func Hosting(w *entity.World) (status HostStatus, ok bool) { return hosting(w) }

// PlaceBus lets a directory send players to other servers. It is dispatched in the main
// world of a server of many matches, for a player whom none of those suits. The match is
// "" for any. A handler returns the address of a better server, or "" for this one.
var PlaceBus = entity.NewWorldBus[func(match string) (address string)]("PlacePlayer")
