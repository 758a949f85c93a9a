package entity

import "math"

// A slot is one entity's address on one bus. Nearly every address has just one
// handler, a component of that entity, and it sits in the slot itself. Any
// other address has a list, found through a map.
type slot[H any] struct {
	handler H
	state   slotState
}

type slotState struct {
	generation uint32 // of the entity, if the slot holds its handler; else 0
	link       uint32 // of that handler; or inList; or 0 if the address is empty
}

const inList = math.MaxUint32

func (s *slotState) holdsAlone(id ID) bool {
	return s.generation == id.generation() && s.generation != 0
}

// A table is a [Bus] in one world. It is paged, so that a bus takes memory only
// near the entities that use it. It has functions in place of methods, which Go
// would compile twice.
type table[H any] struct {
	pages []*[pageSize]slot[H]
	head  tableHead
}

// A tableHead is what a table's fast paths need besides its slots.
type tableHead struct {
	name       string
	bus        busDeclaration
	world      *World
	slotHolder uint32
	alone      int     // handlers in slots
	broadcasts int     // under way
	serial     *uint64 // counts the connections to lists
}

// fitsAlone reports whether a handler of the slot's own entity can sit in it.
func (t *tableHead) fitsAlone(s *slotState, order int) bool {
	return s.link == 0 && order == 0 && t.broadcasts == 0 // only a list can tell a broadcast who is new
}

// findSlot returns the slot for id's index, or nil.
func findSlot[H any](t *table[H], id ID) *slot[H] {
	page := int(id.index() >> pageBits)
	if page >= len(t.pages) || t.pages[page] == nil {
		return nil
	}
	return &t.pages[page][id.index()%pageSize]
}

// visitAddress dispatches to the handlers at id that were connected no later than
// the given serial number. It returns false if yield did.
//
//go:noinline
func visitAddress[H any](t *table[H], id ID, serial uint64, reverse bool, yield func(H) bool) bool {
	s := findSlot(t, id)
	if s == nil || !s.state.holdsAlone(id) {
		return t.head.visitList(id, serial, reverse, func(handler any) bool { return yield(handlerOf[H](handler)) })
	}
	outer := t.head.world.enter(&t.head.name)
	more := yield(s.handler)
	t.head.world.depth = outer
	return more
}

// broadcast dispatches to every address.
func broadcast[H any](w *World, local int, reverse bool, yield func(ID, H) bool) {
	t, ok := w.local(local).(*table[H])
	if !ok {
		return
	}
	outer, serial, count := t.head.broadcasts, *t.head.serial, len(t.pages)*pageSize
	t.head.broadcasts++
	for step, more := 0, true; more && step < count; step++ {
		index := step
		if reverse {
			index = count - 1 - step
		}
		if page := t.pages[index>>pageBits]; page == nil {
			step += pageSize - 1
		} else if page[index%pageSize].state.link != 0 {
			id := ID(w.store.ID(uint32(index)))
			more = visitAddress(t, id, serial, reverse, func(handler H) bool { return yield(id, handler) })
		}
	}
	t.head.broadcasts = outer
}

// untypedSlots is a table's slots, for the code that does not know their type.
type untypedSlots interface {
	holder
	// state returns nil if the slot has no page, unless it is to add one.
	state(id ID, add bool) *slotState
	handler(ID) any
	// set takes a slot that has a page.
	set(ID, any, slotState)
}

// slotsOf is a table as [untypedSlots]. Only a bus's declaration names this type.
type slotsOf[H any] table[H]

func startTable[H any](w *World, b busDeclaration) {
	t := new(table[H])
	w.setLocal(b.local, t)
	t.head.start(w, b, (*slotsOf[H])(t))
}

//go:noinline
func (t *slotsOf[H]) state(id ID, add bool) *slotState {
	if s := findSlot((*table[H])(t), id); s != nil {
		return &s.state
	} else if !add {
		return nil
	}
	page := int(id.index() >> pageBits)
	for len(t.pages) <= page {
		t.pages = append(t.pages, nil)
	}
	t.pages[page] = new([pageSize]slot[H])
	return &t.pages[page][id.index()%pageSize].state
}

func (t *slotsOf[H]) handler(id ID) any {
	return t.pages[id.index()>>pageBits][id.index()%pageSize].handler
}

func (t *slotsOf[H]) set(id ID, handler any, state slotState) {
	t.pages[id.index()>>pageBits][id.index()%pageSize] = slot[H]{handlerOf[H](handler), state}
}

func (t *slotsOf[H]) release(w *World, index uint32) {
	s := &t.pages[index>>pageBits][index%pageSize]
	id, handler := makeID(index, s.state.generation), s.handler
	*s = slot[H]{}
	t.head.alone--
	if spec := &t.head.bus.def.spec; spec.disconnected != nil {
		spec.didDisconnect(w, id, handler)
	}
}
