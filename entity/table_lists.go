package entity

import (
	"fmt"

	"github.com/facet-engine/facet/ebus"
)

// tableLists is the part of a [table] that does not depend on its handlers' type.
type tableLists struct {
	*tableHead
	slots   untypedSlots
	lists   *ebus.Keyed[ID, *member[ID]]
	members members[ID]
}

//go:noinline
func (h *tableHead) start(w *World, b busDeclaration, slots untypedSlots) {
	spec := &b.def.spec
	t := &tableLists{tableHead: h, slots: slots, lists: ebus.NewKeyed[ID, *member[ID]](spec.name, spec.options...)}
	*h = tableHead{name: spec.name, bus: b, world: w, slotHolder: w.addHolder(slots), serial: &t.members.serial}
	t.members.setUp(w, spec, func(m *member[ID], order int) (ebus.Connection, error) {
		connection, err := t.lists.ConnectOrdered(m.key.address, m, order)
		if err == nil {
			slots.set(m.key.address, nil, slotState{link: inList})
			w.flag(m.key.address, listed)
		}
		return connection, err
	})
	t.members.removed = func(id ID) {
		if t.lists.LenAt(id) == 0 {
			slots.set(id, nil, slotState{})
		}
	}
	w.addBus(b.local+1, t, t)
}

// connectTo is [Bus.ConnectTo].
//
//go:noinline
func (b busDeclaration) connectTo(ctx Context, id ID, handler any) error {
	t, head, err := startMembers[tableLists](ctx, b)
	if err != nil {
		return err
	}
	w, spec := t.world, &b.def.spec
	own := id == ctx.id && id != 0
	if !own && !w.Entity(id).Alive() {
		return spec.refuse(noAddress(ctx, id))
	}
	switch s := t.slots.state(id, true); {
	case own && t.fitsAlone(s, b.order):
		w.revise(head)
		t.slots.set(id, handler, slotState{id.generation(), w.addLink(head, ctx.owner, t.slotHolder, id.index())})
		t.alone++
		spec.didConnect(w, id, handler)
		return nil
	case t.ownsSlot(ctx, id, s):
		return spec.repeated(t.slots.handler(id), handler)
	case s.holdsAlone(id) && spec.single():
		return spec.refuse(ebus.ErrOccupied)
	case s.holdsAlone(id):
		t.startList(id, s.link)
	}
	return t.members.connect(ctx, head, id, handler, b.order)
}

// startList moves the handler out of a slot, to make room for others.
func (t *tableLists) startList(id ID, link uint32) {
	l := &t.world.links[link]
	token, m, _ := t.members.add(memberKey[ID]{id, l.owner, id}, &t.world.record(id).links, t.slots.handler(id), 0) // the first is never refused
	m.link, l.holder, l.token = link, t.members.holder, token
	t.alone--
}

func (t *tableLists) ownsSlot(ctx Context, id ID, s *slotState) bool {
	return s != nil && ctx.id == id && s.holdsAlone(id) && t.world.links[s.link].owner == ctx.owner
}

// disconnectFrom is [Bus.DisconnectFrom] and then, if asked, the same for every other address.
//
//go:noinline
func (b busDeclaration) disconnectFrom(ctx Context, id ID, others bool) {
	if ctx.Ended() {
		return
	}
	t := membersOf[tableLists](ctx.world, b)
	if t == nil {
		return
	}
	if s := t.slots.state(id, false); t.ownsSlot(ctx, id, s) {
		t.world.cut(ctx.links(), s.link)
	} else {
		t.members.disconnect(ctx, id)
	}
	if others && !ctx.Ended() {
		t.members.disconnectAll(ctx)
	}
}

// lenAt is [Bus.LenAt].
//
//go:noinline
func (b busDeclaration) lenAt(w *World, id ID) int {
	t := membersOf[tableLists](w, b)
	if t == nil {
		return 0
	}
	switch s := t.slots.state(id, false); {
	case s == nil || s.link == 0:
		return 0
	case s.holdsAlone(id):
		return 1
	default:
		return t.lists.LenAt(id)
	}
}

// lenOfTable is [Bus.Len].
//
//go:noinline
func (b busDeclaration) lenOfTable(w *World) int {
	if t := membersOf[tableLists](w, b); t != nil {
		return t.info().Handlers
	}
	return 0
}

func (t *tableLists) reconnect(order []int) { t.members.reconnect(order) }
func (t *tableLists) changed() uint64       { return t.members.changed() }

func (t *tableLists) owned() int {
	w, n := t.world, t.alone+t.members.owned()
	for index := uint32(1); w.transients && int(index) < len(w.store.Slots); index++ {
		id := ID(w.store.ID(index))
		if r := w.record(id); r != nil {
			for i := r.links.first; i != 0; i = w.links[i].next {
				if w.links[i].holder == t.slotHolder && !w.saves(id, w.links[i].owner) {
					n--
				}
			}
		}
	}
	return n
}

func (t *tableLists) info() BusInfo { return BusInfo{t.name, t.alone + t.lists.Len()} }

func (t *tableLists) unwind() {
	t.broadcasts = 0
	t.lists.Unwind()
}

// visitList is [visitAddress] for an address that has a list.
//
//go:noinline
func (h *tableHead) visitList(id ID, serial uint64, reverse bool, yield func(handler any) bool) bool {
	t, more := membersOf[tableLists](h.world, h.bus), true
	each := func(m *member[ID]) bool {
		more = m.serial > serial || yield(m.handler)
		return more
	}
	if reverse {
		t.lists.ReverseAt(id)(each)
	} else {
		t.lists.At(id)(each)
	}
	return more
}

// evict disconnects the list at an address, last first.
func (t *tableLists) evict(id ID) {
	for t.lists.LenAt(id) > 0 { // again if the dispatch was nested too deep
		_ = t.world.protect(func() { // the world keeps the error
			for m := range t.lists.ReverseAt(id) {
				t.world.cut(m.head, m.link)
			}
		})
	}
}

// noAddress says why ctx cannot connect to an id that names no entity.
func noAddress(ctx Context, id ID) error {
	if id == 0 && ctx.id == 0 {
		return fmt.Errorf("%w; a context that is not a component's has no entity, so give ConnectTo the id of one", ErrDestroyed)
	}
	return onEntity(id.String(), ErrDestroyed)
}
