package store

import "math"

// An id is a generation in the high 32 bits and an index in the low ones.

// A Slot is all that finding an entity needs. Its place is zero while it has none.
type Slot struct {
	Generation uint32
	Place      Place
}

// IDs hands out ids. Index 0 is never used.
//
// An index that is reserved stays so, and is given only to reserved ids. Those
// are left out of a [Copy], so they never take an index that one of its entities needs.
type IDs struct {
	Slots []Slot
	Free  []uint32 // the last is used next
	Last  uint32   // the highest index that has been in use, but for reserved ones

	reserved     bitmap
	freeReserved []uint32
}

// Find returns the place of an entity, or zero.
func (t *IDs) Find(id uint64) Place {
	if i := uint(uint32(id)); i < uint(len(t.Slots)) && t.Slots[i].Generation == uint32(id>>32) {
		return t.Slots[i].Place
	}
	return 0
}

// ID returns the latest id with the given index.
func (t *IDs) ID(index uint32) uint64 { return uint64(t.Slots[index].Generation)<<32 | uint64(index) }

// Give returns a new id for the entity at a place.
func (t *IDs) Give(p Place) uint64 {
	n := len(t.Free) - 1
	if n < 0 {
		return t.occupy(t.fresh(), p)
	}
	index := t.Free[n]
	t.Free = t.Free[:n]
	return t.occupy(index, p)
}

func (t *IDs) fresh() uint32 {
	for t.Last++; t.Reserved(t.Last); {
		t.Last++
	}
	if int(t.Last) == len(t.Slots) {
		t.Slots = append(t.Slots, Slot{})
	}
	return t.Last
}

func (t *IDs) occupy(index uint32, p Place) uint64 {
	slot := &t.Slots[index]
	*slot = Slot{slot.Generation + 1, p}
	return uint64(slot.Generation)<<32 | uint64(index)
}

// GiveReserved is [IDs.Give] for a reserved id.
func (t *IDs) GiveReserved(p Place) uint64 {
	if len(t.freeReserved) == 0 {
		t.Slots = append(t.Slots, Slot{})
		t.Reserve(uint32(len(t.Slots) - 1))
	}
	n := len(t.freeReserved) - 1
	index := t.freeReserved[n]
	t.freeReserved = t.freeReserved[:n]
	return t.occupy(index, p)
}

// Reserve sets aside an index that is not in use and not free.
func (t *IDs) Reserve(index uint32) {
	t.reserved = extend(t.reserved, int(index/64)+1)
	t.reserved.set(int(index))
	t.Recycle(t.ID(index))
}

// Reserved reports whether an index is reserved.
func (t *IDs) Reserved(index uint32) bool {
	return int(index/64) < len(t.reserved) && t.reserved.has(int(index))
}

// Recycle lets a new entity have the index of one that has been removed, unless
// that would bring back an old id.
func (t *IDs) Recycle(id uint64) {
	switch {
	case id>>32 == math.MaxUint32:
	case t.Reserved(uint32(id)):
		t.freeReserved = append(t.freeReserved, uint32(id))
	default:
		t.Free = append(t.Free, uint32(id))
	}
}
