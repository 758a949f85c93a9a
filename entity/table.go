package entity

import (
	"math"

	"github.com/facet-engine/facet/ebus"
)

// A slot is one entity's address on one bus. Nearly every address has just one
// handler, a component of that entity, and it sits in the slot itself. Any
// other address has a list, found through a map.
type slot[H any] struct {
	handler    H
	generation uint32 // of the entity, if the slot holds its handler; else 0
	link       uint32 // of that handler; or inList; or 0 if the address is empty
}

const inList = math.MaxUint32

func (s *slot[H]) holdsAlone(id ID) bool {
	return s.generation == id.generation() && s.generation != 0
}

// A table is a [Bus] in one world. It is paged, so that a bus takes memory only
// near the entities that use it.
type table[H any] struct {
	pages []*[pageSize]slot[H]
	base  tableLists // not embedded, or Go would compile its methods again for each H
}

func newTable[H any](w *World, spec *busSpec[ID]) *table[H] {
	t := new(table[H])
	t.base.start(w, spec, t, func(id ID, link uint32) { *t.find(id) = slot[H]{link: link} })
	return t
}

// find returns the slot for id's index, or nil. The table may be nil.
func (t *table[H]) find(id ID) *slot[H] {
	page := int(id.index() >> pageBits)
	if t == nil || page >= len(t.pages) || t.pages[page] == nil {
		return nil
	}
	return &t.pages[page][id.index()%pageSize]
}

func (t *table[H]) addPage(id ID) *slot[H] {
	page := int(id.index() >> pageBits)
	for len(t.pages) <= page {
		t.pages = append(t.pages, nil)
	}
	t.pages[page] = new([pageSize]slot[H])
	return t.find(id)
}

func (t *table[H]) connect(ctx Context, head *chain, id ID, handler H, order int) error {
	w, spec := t.base.world, t.base.spec
	own := id == ctx.id && id != 0
	if !own && !w.Entity(id).Alive() {
		return spec.refuse(noAddress(ctx, id))
	}
	s := t.find(id)
	if s == nil {
		s = t.addPage(id)
	}
	switch {
	case own && t.fitsAlone(s, order):
		w.revise(head)
		s.link = w.addLink(head, ctx.owner, t.base.holder, id.index())
		t.fill(s, id, handler)
		return nil
	case t.ownsSlot(ctx, id):
		return spec.repeated(s.handler, handler)
	case s.holdsAlone(id) && spec.single():
		return spec.refuse(ebus.ErrOccupied)
	case s.holdsAlone(id):
		t.startList(id, *s)
	}
	return t.base.connect(ctx, head, id, handler, order)
}

// fitsAlone reports whether a handler of the slot's own entity can sit in it.
func (t *table[H]) fitsAlone(s *slot[H], order int) bool {
	return s.link == 0 && order == 0 && t.base.broadcasts == 0 // only a list can tell a broadcast who is new
}

// fill puts a handler in a slot that has just been given its link.
func (t *table[H]) fill(s *slot[H], id ID, handler H) {
	s.handler, s.generation = handler, id.generation()
	t.base.alone++
	if spec := t.base.spec; spec.connected != nil {
		spec.connected(t.base.world, id, handler)
	}
}

// startList moves the handler out of a slot, to make room for others.
func (t *table[H]) startList(id ID, s slot[H]) {
	l := &t.base.world.links[s.link]
	token, m, _ := t.base.add(memberKey[ID]{id, l.owner, id}, &t.base.world.record(id).links, s.handler, 0) // the first is never refused
	m.link, l.holder, l.token = s.link, t.base.members.holder, token
	t.base.alone--
}

func (t *table[H]) ownsSlot(ctx Context, id ID) bool {
	s := t.find(id)
	return s != nil && ctx.id == id && s.holdsAlone(id) && t.base.world.links[s.link].owner == ctx.owner
}

func (t *table[H]) disconnect(ctx Context, id ID) {
	if t.ownsSlot(ctx, id) {
		t.base.world.cut(ctx.links(), t.find(id).link)
	} else {
		t.base.disconnect(ctx, id)
	}
}

func (t *table[H]) release(w *World, index uint32) {
	s := &t.pages[index>>pageBits][index%pageSize]
	id, handler := makeID(index, s.generation), s.handler
	*s = slot[H]{}
	t.base.alone--
	if spec := t.base.spec; spec.disconnected != nil {
		spec.didDisconnect(w, id, handler)
	}
}

// visit dispatches to the handlers at id that were connected no later than the
// given serial number. It returns false if yield did.
func (t *table[H]) visit(id ID, serial uint64, reverse bool, yield func(H) bool) bool {
	s := t.find(id)
	if s == nil || !s.holdsAlone(id) {
		return t.visitList(id, serial, reverse, yield)
	}
	outer := t.base.world.enter(&t.base.name)
	more := yield(s.handler)
	t.base.world.depth = outer
	return more
}

func (t *table[H]) visitList(id ID, serial uint64, reverse bool, yield func(H) bool) bool {
	return t.base.visitMembers(id, serial, reverse, func(handler any) bool { return yield(handlerOf[H](handler)) })
}

// broadcast dispatches to every address. The table may be nil.
func (t *table[H]) broadcast(reverse bool, yield func(ID, H) bool) {
	if t == nil {
		return
	}
	outer, serial, count := t.base.broadcasts, t.base.serial, len(t.pages)*pageSize
	t.base.broadcasts++
	for step, more := 0, true; more && step < count; step++ {
		index := step
		if reverse {
			index = count - 1 - step
		}
		if page := t.pages[index>>pageBits]; page == nil {
			step += pageSize - 1
		} else if page[index%pageSize].link != 0 {
			id := ID(t.base.world.store.ID(uint32(index)))
			more = t.visit(id, serial, reverse, func(handler H) bool { return yield(id, handler) })
		}
	}
	t.base.broadcasts = outer
}
