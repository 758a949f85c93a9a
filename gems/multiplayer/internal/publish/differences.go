package publish

import (
	"math"

	"github.com/facet-engine/facet/gems/multiplayer/internal/wire"
	"github.com/facet-engine/facet/gems/multiplayer/link"
)

const (
	// maxBody is the longest difference. An entity with more to say is described again.
	maxBody = link.MaxDatagram - 64
	// maxPackets is the most in one update, which one [wire.Ack] covers twice.
	maxPackets = 32
	// keptPackets is how many wait for an answer.
	keptPackets = 512
	// entrySize is what a usual [wire.Entry] takes.
	entrySize = 2
)

// A candidate is an entity that the client has an old version of.
type candidate struct {
	index, version uint32
	start, end     uint32 // of its body
	blobs          bool
	fromZero       bool
}

func (c *candidate) size() int { return int(c.end-c.start) + entrySize }

// A sentPacket remembers which versions a packet held.
type sentPacket struct {
	number, frame uint32
	entries       []sentEntry
}

type sentEntry struct{ index, version uint32 }

// gather lists the entities of others that have changed.
func (v *View) gather() {
	s := v.source
	for _, r := range s.owned[v.player] {
		if v.known.has(r.index) && !v.stale.has(r.index) && r.trackFor(v.player).history.Version != v.peers[r.index].base {
			v.dirty.add(r.index)
		}
	}
	list, size := v.candidates[:0], 0
	for i, word := range v.dirty {
		for index := range members(i, word) {
			r := s.records[index]
			if c := v.candidate(r); c.end-c.start > maxBody {
				v.dirty.remove(index)
				v.stale.add(index)
			} else if r.owner != v.player {
				list, size = append(list, c), size+c.size()
			}
		}
	}
	v.candidates, v.wished = list, size
}

func (v *View) candidate(r *record) candidate {
	t := r.trackFor(v.player)
	back := min(t.history.Version-v.peers[r.index].base, fromZero)
	b := v.source.body(t, back)
	return candidate{r.index, t.history.Version, b.start, b.end, b.blobs, back == fromZero}
}

// ranks is how many levels of urgency there are: four for each doubling.
const ranks = 256

// rank grows with the time that an entity has waited, with its priority, and as it comes near.
func (v *View) rank(index uint32) uint8 {
	s, p := v.source, &v.peers[index]
	if p.due == 0 {
		p.due = s.updates
	}
	urgency := float32(s.updates-p.due+1) * s.records[index].priority
	if s.Radius > 0 && !s.everywhere.has(index) {
		urgency *= float32(2 - min(s.cells.places[index].Distance(v.eye)/s.Radius, 1.5))
	}
	const lowest = (127 - 12) << 2 // the top bits of a float32 of 2^-12
	return uint8(min(max(int(math.Float32bits(urgency)>>21)-lowest, 0), ranks-1))
}

// ration keeps the most urgent candidates that fit, in the order that they had. The
// last may overdraw, so that a large one is not passed over for ever.
func (v *View) ration(room int) {
	var sizes [ranks]int
	v.ranks = v.ranks[:0]
	for i := range v.candidates {
		rank := v.rank(v.candidates[i].index)
		v.ranks = append(v.ranks, rank)
		sizes[rank] += v.candidates[i].size()
	}
	cut := ranks - 1
	for ; cut > 0 && sizes[cut] < room; cut-- {
		room -= sizes[cut]
	}
	kept := v.candidates[:0]
	for i, c := range v.candidates {
		if rank := int(v.ranks[i]); rank > cut {
			kept = append(kept, c)
		} else if rank == cut && room > 0 {
			kept, room = append(kept, c), room-c.size()
		}
	}
	v.candidates = kept
}

// sendDifferences sends the player's own entities, and then as many others as fit.
func (v *View) sendDifferences(t Turn, whole bool) {
	s := v.source
	p := packer{view: v, head: wire.Update{Frame: s.frame, LastInput: t.LastInput, RoundTrip: t.RoundTrip, Owned: true}}
	p.begin()
	for _, r := range s.owned[v.player] {
		if v.dirty.has(r.index) {
			c := v.candidate(r)
			p.add(&c)
		}
	}
	p.pastOwned = true
	if room := min(v.credit, maxPackets*maxBody) - len(v.packet); v.wished > room {
		v.ration(room)
		whole = false
	}
	for i := range v.candidates {
		p.add(&v.candidates[i])
	}
	p.head.Whole = whole && p.sent == 0
	p.flush()
}

// A packer fills the packets of one update. The head is put in front last.
type packer struct {
	view      *View
	head      wire.Update
	record    *sentPacket
	before    wire.Entry
	sent      int
	pastOwned bool
}

func (p *packer) begin() {
	v := p.view
	v.lastPacket++
	p.record = &v.packets[v.lastPacket%keptPackets]
	*p.record = sentPacket{v.lastPacket, p.head.Frame, p.record.entries[:0]}
	if n := len(v.spare); n > 0 && cap(p.record.entries) == 0 {
		p.record.entries, v.spare = v.spare[n-1], v.spare[:n-1]
	}
	p.head.Packet, p.before = v.lastPacket, wire.Entry{}
	v.packet = lengthen(v.packet[:0], wire.MaxUpdateHead)
}

func (p *packer) add(c *candidate) {
	v := p.view
	if len(v.packet)+wire.MaxEntry+int(c.end-c.start) > link.MaxDatagram {
		p.head.Owned = p.head.Owned && p.pastOwned
		p.flush()
		p.head.Owned = false
		p.begin()
	}
	known := &v.peers[c.index]
	e := wire.Entry{Index: c.index, Age: p.head.Frame - known.baseFrame, FromZero: c.fromZero, Blobs: c.blobs}
	if known.due = 0; c.fromZero {
		e.Age = p.head.Frame - known.shown
	}
	v.packet = append(e.Append(v.packet, p.before), v.source.bodies[c.start:c.end]...)
	p.before, p.record.entries = e, append(p.record.entries, sentEntry{c.index, c.version})
}

func (p *packer) flush() {
	v := p.view
	var room [wire.MaxUpdateHead]byte
	head := p.head.Append(room[:0])
	packet := v.packet[wire.MaxUpdateHead-len(head):]
	copy(packet, head)
	v.conn.SendDatagram(packet)
	v.credit -= len(packet)
	p.sent++
}

// Acknowledge takes in what the client has received. It returns the frame in which the
// latest of that was sent, if that is news, and an error for a packet that never was.
func (v *View) Acknowledge(a wire.Ack) (frame uint32, news bool, err error) {
	if a.Latest > v.lastPacket {
		return 0, false, wire.ErrMalformed
	}
	frame, news = v.acknowledge(a.Latest)
	for before := range members(0, a.Before) {
		v.acknowledge(a.Latest - 1 - before)
	}
	return frame, news, nil
}

func (v *View) acknowledge(number uint32) (frame uint32, news bool) {
	p := &v.packets[number%keptPackets]
	if p.number != number || number == 0 {
		return 0, false
	}
	for _, e := range p.entries {
		// A Show since then has moved baseFrame on.
		if known := &v.peers[e.index]; p.frame >= known.baseFrame && v.known.has(e.index) && !v.stale.has(e.index) {
			known.base, known.baseFrame = e.version, p.frame
			if v.source.records[e.index].trackFor(v.player).history.Version == e.version {
				v.dirty.remove(e.index)
			}
		}
	}
	if cap(p.entries) > 0 {
		v.spare = append(v.spare, p.entries[:0])
	}
	p.number, p.entries = 0, nil
	return p.frame, true
}
