package schema

import (
	"encoding/binary"
	"slices"

	"github.com/facet-engine/facet/gems/multiplayer/internal/wire"
)

// A State is all that is sent of an entity at one moment. Slots are its numbers, the
// pose first. Blobs are its strings, and the bytes of its lists and maps.
type State struct {
	Slots []int64
	Blobs []string
}

// Equal compares two states of one entity.
func (s State) Equal(t State) bool {
	return slices.Equal(s.Slots, t.Slots) && slices.Equal(s.Blobs, t.Blobs)
}

// Clone returns a copy.
func (s State) Clone() State { return State{slices.Clone(s.Slots), slices.Clone(s.Blobs)} }

// Set makes s a copy of t, in the memory that it has.
func (s *State) Set(t State) {
	s.Slots, s.Blobs = append(s.Slots[:0], t.Slots...), append(s.Blobs[:0], t.Blobs...)
}

// SetZero makes s a state as large as t with nothing in it.
func (s *State) SetZero(t State) {
	s.Set(t)
	clear(s.Slots)
	clear(s.Blobs)
}

// The slots go in groups. Each has a byte that says which of them have changed, and
// whether another group follows, and then by how much each has.
const (
	groupSize = 7
	moreBit   = 1 << groupSize
)

// AppendSlots appends the difference between two states' slots.
func AppendSlots(b []byte, from, to []int64) []byte {
	from, b = from[:len(to)], slices.Grow(b, len(to)*(binary.MaxVarintLen64+1))
	room, lastMask := b[:cap(b)], len(b)
	at, end := lastMask, lastMask+1
	for start := 0; start < len(to); start += groupSize {
		maskAt, mask, bit := at, byte(moreBit), byte(1)
		at++
		for i, stop := start, min(start+groupSize, len(to)); i < stop; i, bit = i+1, bit<<1 {
			if by := to[i] - from[i]; by != 0 {
				mask |= bit
				at += binary.PutUvarint(room[at:], uint64(by<<1^by>>63))
			}
		}
		if room[maskAt] = mask; mask != moreBit {
			lastMask, end = maskAt, at
		}
	}
	room[lastMask] &^= moreBit
	return room[:end]
}

// AppendPose is [AppendSlots] for two states that differ only by their poses. It is most of
// an update's work, so it writes the usual short steps with no branch on their lengths.
func AppendPose(b []byte, from, to *Pose) []byte {
	b = slices.Grow(b, 16)
	room, at, mask, all := (*[16]byte)(b[len(b):cap(b)]), uint64(1), uint64(0), uint64(0)
	slots := groupSize
	if (to[3]-from[3])|(to[4]-from[4])|(to[5]-from[5])|(to[scaleSlot]-from[scaleSlot]) == 0 {
		slots = rotationSlot
	}
	for i := range slots {
		by := to[i&7] - from[i&7]
		v := uint64(by<<1 ^ by>>63)
		changed, long := -v>>63, (0x7f-v)>>63
		room[at&15], room[(at+1)&15] = byte(v&0x7f|long<<7), byte(v>>7)
		at, mask, all = at+changed+long, mask|changed<<(i&7), all|v
	}
	if all >= 1<<14 || to[jumpSlot] != from[jumpSlot] {
		return AppendSlots(b, from[:], to[:])
	}
	room[0] = byte(mask)
	return b[:len(b)+int(at)]
}

// AppendBlobs appends the blobs that differ between two states.
func AppendBlobs(b []byte, from, to []string) []byte {
	for i, blob := range to {
		if blob != from[i] {
			b = wire.AppendBytes(wire.AppendUint(b, i+1), blob)
		}
	}
	return append(b, 0)
}

// ReadDifference applies to s what [AppendSlots] wrote, and if blobs is set, what
// [AppendBlobs] wrote after it. With a nil s it passes over them.
func ReadDifference(r *wire.Reader, s *State, blobs bool) {
	for start, mask := 0, byte(moreBit); mask&moreBit != 0; start += groupSize {
		mask = r.Byte()
		for i := range groupSize {
			if mask&(1<<i) == 0 {
				continue
			}
			switch by := r.Int(); {
			case s == nil:
			case start+i < len(s.Slots):
				s.Slots[start+i] += by
			default:
				r.Fail()
			}
		}
	}
	for blobs {
		number := r.Uint()
		if number == 0 {
			return
		}
		switch blob := r.Bytes(); {
		case s == nil:
		case number <= uint64(len(s.Blobs)):
			s.Blobs[number-1] = string(blob)
		default:
			r.Fail()
		}
	}
}
