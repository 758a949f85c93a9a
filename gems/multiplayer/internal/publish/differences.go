package publish

import (
	"math"
	"math/bits"

	"github.com/facet-engine/facet/gems/multiplayer/internal/wire"
	"github.com/facet-engine/facet/gems/multiplayer/link"
)

const (
	// maxBody is the longest difference. An entity with more to say is described again.
	maxBody = link.MaxDatagram - wire.MaxUpdateHead - wire.MaxEntry
	// maxPackets is the most in one update, which one [wire.Ack] covers twice.
	maxPackets = 32
	// usualEntry is the bytes that an entity is expected to take, until a view knows better.
	usualEntry = 8
)

// wish returns about how many bytes the entities that have changed would take.
func (v *View) wish() int {
	count := 0
	for _, word := range v.dirty {
		count += bits.OnesCount64(word)
	}
	return int(float64(count) * v.entrySize)
}

// sendDifferences sends the player's own entities, and then as many others as fit.
func (v *View) sendDifferences(t Turn, whole bool) {
	s := v.source
	p := packer{view: v, head: wire.Update{Frame: s.frame, LastInput: t.LastInput, RoundTrip: t.RoundTrip}}
	p.begin()
	copy(v.chosen, v.dirty)
	for _, r := range s.owned[v.player] {
		if own, base := r.trackFor(v.player), v.peers[r.index].base; v.known.has(r.index) && (v.dirty.has(r.index) || own.changed > base) {
			v.dirty.add(r.index)
			v.chosen.remove(r.index)
			b := s.difference(r, own, s.back(own, base))
			p.add(r.index, &b)
		}
	}
	if v.excuse(p.bytes()); !p.leftOut {
		p.head.Owned = p.packets + 1
	}

	room := min(v.credit, maxPackets*maxBody) - p.size
	if v.wish() > room {
		v.ration(int(math.Ceil(float64(room) / v.entrySize)))
		whole = false
	}
	start, count, limit := p.bytes(), 0, p.bytes()+2*room
	for i, word := range v.chosen {
		for ; word != 0 && p.bytes() < limit; word &= word - 1 {
			index := uint32(i*64 + bits.TrailingZeros64(word))
			p.add(index, s.shared(index, v.peers[index].base))
			count++
		}
		whole = whole && word == 0
	}
	if count > 0 {
		v.entrySize += (max(float64(p.bytes()-start)/float64(count), 2) - v.entrySize) / 4
	}
	p.head.Whole = whole && p.sent == 0 && !p.leftOut
	p.flush()
}

// ranks is how many levels of urgency there are: four for each doubling.
const ranks = 256

// ration leaves in chosen the most urgent few. Urgency grows with the time that an
// entity has waited, with its priority, and as it comes near.
func (v *View) ration(few int) {
	s := v.source
	var counts [ranks]int32
	listed := v.ranks[:0]
	for i, word := range v.chosen {
		for ; word != 0; word &= word - 1 {
			index := uint32(i*64 + bits.TrailingZeros64(word))
			v.peers[index].waited++
			urgency := v.peers[index].waited * s.summaries[index].priority
			if s.Radius > 0 && !s.everywhere.has(index) {
				urgency *= float32(2 - min(s.cells.places[index].Distance(v.eye)/s.Radius, 1.5))
			}
			const lowest = (127 - 12) << 2 // the top bits of a float32 of 2^-12, which is less than any
			rank := uint8(math.Float32bits(urgency)>>21 - lowest)
			listed = append(listed, rank)
			counts[rank]++
		}
	}
	v.ranks = listed
	cut := ranks - 1
	for ; cut > 0 && int(counts[cut]) < few; cut-- {
		few -= int(counts[cut])
	}
	for i, word := range v.chosen {
		var kept uint64
		for ; word != 0; word, listed = word&(word-1), listed[1:] {
			if rank := int(listed[0]); rank > cut {
				kept |= word & -word
			} else if rank == cut && few > 0 {
				kept, few = kept|word&-word, few-1
			}
		}
		v.chosen[i] = kept
	}
}
