package publish

import (
	"slices"

	"github.com/facet-engine/facet/gems/multiplayer/internal/schema"
	"github.com/facet-engine/facet/gems/multiplayer/internal/wire"
	"github.com/facet-engine/facet/gems/multiplayer/link"
)

// A body is a difference, in [Source.bodies].
type body struct {
	update   uint32 // that made it
	start    uint32
	size     uint16 // at most that of a packet, which is too long
	blobs    bool
	fromZero bool
}

// fromZero stands for how far back a difference from nothing starts.
const fromZero = wire.History

// back returns how many updates ago an entity was as in an earlier one, or fromZero if
// that is not known any more.
func (s *Source) back(t *track, base uint32) uint32 {
	if base >= t.restFrom && base < t.restUntil {
		base = t.restUntil - 1
	}
	return min(s.updates-base, fromZero)
}

// shared returns the difference from an entity's public state in an earlier update. Clients
// with a like delay need the same, so it is made once.
func (s *Source) shared(index, base uint32) *body {
	back := s.updates - base
	if back >= wire.History {
		back = s.back(&s.records[index].public, base)
	}
	if int(index) >= len(s.made[back]) {
		s.made[back] = lengthen(s.made[back], len(s.records))
	}
	b := &s.made[back][index]
	if b.update == s.updates {
		return b
	}
	if sum := &s.summaries[index]; back != fromZero && sum.fieldsChanged <= s.updates-back && sum.trail != 0 {
		start := len(s.bodies)
		s.bodies = schema.AppendPose(s.bodies, s.trails.at(s.updates-back, sum.trail), s.trails.at(s.updates, sum.trail))
		b.update, b.start, b.size, b.blobs = s.updates, uint32(start), uint16(len(s.bodies)-start), false
	} else {
		*b = s.difference(s.records[index], &s.records[index].public, back)
	}
	return b
}

func (s *Source) difference(r *record, t *track, back uint32) body {
	b := body{update: s.updates, start: uint32(len(s.bodies)), fromZero: back == fromZero}
	if s.stateAt(&s.to, s.updates, r, t); b.fromZero {
		s.from.SetZero(s.to)
	} else {
		s.stateAt(&s.from, s.updates-back, r, t)
	}
	s.bodies, b.blobs = schema.AppendSlots(s.bodies, s.from.Slots, s.to.Slots), !slices.Equal(s.from.Blobs, s.to.Blobs)
	if b.blobs {
		s.bodies = schema.AppendBlobs(s.bodies, s.from.Blobs, s.to.Blobs)
	}
	b.size = uint16(min(len(s.bodies)-int(b.start), link.MaxDatagram))
	return b
}
