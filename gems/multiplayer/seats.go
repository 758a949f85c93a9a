package multiplayer

import (
	"slices"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/multiplayer/internal/wire"
)

// unseat has some players leave a client's list.
func (c *client) unseat(seats []wire.Seat) {
	for _, s := range slices.Clone(seats) {
		c.seat(wire.Seat{Player: s.Player, Left: true})
	}
}

// seat takes in what the server tells of a player.
func (c *client) seat(s wire.Seat) {
	c.unheardOf = slices.DeleteFunc(c.unheardOf, func(old wire.Seat) bool { return old.Player == s.Player })
	i, known := slices.BinarySearchFunc(c.seats, s.Player, compareTold)
	switch {
	case s.Left && known:
		s = c.seats[i]
		c.seats = slices.Delete(c.seats, i, i+1)
		c.announce(c.player(s), PlayerLeft)
	case s.Left:
	case !known:
		c.seats = slices.Insert(c.seats, i, s)
		c.announce(c.player(s), PlayerJoined)
	default:
		wasAway := c.seats[i].Away
		if c.seats[i] = s; s.Away && !wasAway {
			c.announce(c.player(s), PlayerDropped)
		} else if wasAway && !s.Away {
			c.announce(c.player(s), PlayerReturned)
		}
	}
}

func (c *client) player(s wire.Seat) Player {
	return Player{ID: PlayerID(s.Player), Name: s.Name, Away: s.Away, Avatar: Find(c.world, s.Avatar)}
}

func (c *client) tagAvatar() {
	var avatar entity.Entity
	if i, known := slices.BinarySearchFunc(c.seats, uint32(c.id), compareTold); known {
		avatar = c.player(c.seats[i]).Avatar
	}
	if avatar != c.tagged {
		untagLocal(c.tagged)
	}
	c.tagged = avatar
	tagLocal(avatar)
}
