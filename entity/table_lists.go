package entity

import (
	"fmt"

	"github.com/facet-engine/facet/ebus"
)

// tableLists is the part of a [table] that does not depend on its handlers' type.
type tableLists struct {
	name       string
	holder     uint32
	alone      int // handlers in slots
	broadcasts int // under way
	lists      *ebus.Keyed[ID, *member[ID]]
	members[ID]
}

// start takes the table, and a func that empties a slot or marks it as having a list.
func (t *tableLists) start(w *World, spec *busSpec[ID], slots holder, setLink func(ID, uint32)) {
	t.name, t.holder, t.lists = spec.name, w.addHolder(slots), ebus.NewKeyed[ID, *member[ID]](spec.name, spec.options...)
	t.setUp(w, spec, func(m *member[ID], order int) (ebus.Connection, error) {
		connection, err := t.lists.ConnectOrdered(m.key.address, m, order)
		if err == nil {
			setLink(m.key.address, inList)
			w.flag(m.key.address, listed)
		}
		return connection, err
	})
	t.removed = func(id ID) {
		if t.lists.LenAt(id) == 0 {
			setLink(id, 0)
		}
	}
}

func (t *tableLists) owned() int {
	w, n := t.world, t.alone+t.members.owned()
	for index := uint32(1); w.transients && int(index) < len(w.store.Slots); index++ {
		id := ID(w.store.ID(index))
		if r := w.record(id); r != nil {
			for i := r.links.first; i != 0; i = w.links[i].next {
				if w.links[i].holder == t.holder && !w.saves(id, w.links[i].owner) {
					n--
				}
			}
		}
	}
	return n
}

func (t *tableLists) info() BusInfo { return BusInfo{t.spec.name, t.alone + t.lists.Len()} }

func (t *tableLists) unwind() {
	t.broadcasts = 0
	t.lists.Unwind()
}

// visitMembers is [table.visit] for an address that has a list.
func (t *tableLists) visitMembers(id ID, serial uint64, reverse bool, yield func(handler any) bool) bool {
	more := true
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
