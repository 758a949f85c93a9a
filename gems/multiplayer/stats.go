package multiplayer

import (
	"time"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/multiplayer/link"
)

// LinkStats are the figures of a link between a server and a client, since it began.
type LinkStats struct {
	Player PlayerID
	// RoundTrip is smoothed, and zero until it has been measured. It includes the
	// wait for a frame at each end.
	RoundTrip time.Duration
	// BytesIn and BytesOut count messages, without what the transport adds.
	BytesIn, BytesOut int64
	// Corrections counts the predictions that were wrong.
	Corrections int64
}

// Links returns the figures of w's open links: a server's to each player, or a client's one.
func Links(w *entity.World) (links []LinkStats) {
	n := nodeOf(w)
	if n != nil && n.server != nil {
		for _, s := range n.server.sessions {
			if s.conn.Player != 0 && !s.ended {
				links = append(links, s.conn.LinkStats)
			}
		}
	}
	if n != nil && n.client != nil && n.client.welcomed {
		links = append(links, n.client.conn.LinkStats)
	}
	return links
}

// Totals sums the bytes and the corrections of every link that w has had.
func Totals(w *entity.World) (sum LinkStats) {
	if n := nodeOf(w); n != nil {
		sum = n.closed
	}
	for _, l := range Links(w) {
		sum.add(l)
	}
	return sum
}

func (s *LinkStats) add(more LinkStats) {
	s.BytesIn, s.BytesOut, s.Corrections = s.BytesIn+more.BytesIn, s.BytesOut+more.BytesOut, s.Corrections+more.Corrections
}

// A countedConn keeps the figures of a link.
type countedConn struct {
	link.Conn
	LinkStats
}

func (c *countedConn) Send(message []byte) {
	c.BytesOut += int64(len(message))
	c.Conn.Send(message)
}

func (c *countedConn) SendDatagram(message []byte) {
	c.BytesOut += int64(len(message))
	c.Conn.SendDatagram(message)
}

func (c *countedConn) Receive() []byte {
	message := c.Conn.Receive()
	c.BytesIn += int64(len(message))
	return message
}
