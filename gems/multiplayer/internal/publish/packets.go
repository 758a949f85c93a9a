package publish

import (
	"github.com/facet-engine/facet/gems/multiplayer/internal/wire"
	"github.com/facet-engine/facet/gems/multiplayer/link"
)

// keptPackets is how many wait for an answer.
const keptPackets = 512

// A sentPacket remembers which entities a packet held.
type sentPacket struct {
	number, frame, update uint32
	entries               []uint32
}

// A packer fills the packets of one update. The head is put in front last.
type packer struct {
	view    *View
	head    wire.Update
	size    int // of the packet, with the room for its head
	entries []uint32
	before  wire.Entry
	sent    int    // bytes, in the packets before
	packets uint32 // before this one
	leftOut bool
}

func (p *packer) bytes() int { return p.sent + p.size }

func (p *packer) begin() {
	v := p.view
	p.size, p.before, p.entries = wire.MaxUpdateHead, wire.Entry{}, nil
	if n := len(v.spare); n > 0 {
		p.entries, v.spare = v.spare[n-1], v.spare[:n-1]
	}
}

func (p *packer) add(index uint32, b *body) {
	v, size := p.view, int(b.size)
	if p.size+wire.MaxEntry+size > link.MaxDatagram && !p.makeRoom(index, size) {
		return
	}
	known := &v.peers[index]
	e := wire.Entry{Index: index, Age: p.head.Frame - known.baseFrame, FromZero: b.fromZero, Blobs: b.blobs}
	if known.waited = 0; e.FromZero {
		e.Age = p.head.Frame - v.shown[index].frame
	}
	packet, from := &v.source.packet, v.source.bodies[b.start:]
	at := p.size + 1
	if head, ok := e.Short(p.before); ok {
		packet[p.size] = head
	} else {
		at = len(e.Append(packet[:p.size], p.before))
	}
	if size <= short && cap(from) >= short { // a move of fixed size takes no call
		*(*[short]byte)(packet[at:]) = [short]byte(from[:short])
	} else {
		copy(packet[at:], from[:size])
	}
	p.size, p.before, p.entries = at+size, e, append(p.entries, index)
}

// short is longer than most differences.
const short = 16

// makeRoom begins another packet, unless the difference would not fit that either.
func (p *packer) makeRoom(index uint32, size int) bool {
	if size > maxBody {
		p.view.dirty.remove(index)
		p.view.stale.add(index)
		p.leftOut = true
		return false
	}
	p.flush()
	p.head.Owned = 0
	p.packets++
	p.begin()
	return true
}

func (p *packer) flush() {
	v := p.view
	v.lastPacket++
	p.head.Packet = v.lastPacket
	var room [wire.MaxUpdateHead]byte
	head := p.head.Append(room[:0])
	packet := v.source.packet[wire.MaxUpdateHead-len(head) : p.size]
	copy(packet, head)
	v.conn.SendDatagram(packet)
	v.credit, p.sent = v.credit-len(packet), p.sent+len(packet)
	v.packets[v.lastPacket%keptPackets] = sentPacket{v.lastPacket, p.head.Frame, v.source.updates, p.entries}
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
	peers, summaries := v.peers, v.source.summaries
	for _, index := range p.entries {
		// A Show since then has moved the base on. One that is still to come will set all anew.
		if known := &peers[index]; p.update >= known.base {
			if known.base, known.baseFrame = p.update, p.frame; summaries[index].changed <= p.update {
				v.dirty.remove(index)
			}
		}
	}
	if cap(p.entries) > 0 {
		v.spare = append(v.spare, p.entries[:0])
	}
	p.number, p.entries = 0, nil
	return p.frame, true
}
