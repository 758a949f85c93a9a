package entity

import (
	"fmt"

	"github.com/facet-engine/facet/ebus"
)

// tableLists is the part of a [table] that does not depend on its handlers' type.
type tableLists struct {
	world      *World
	name       string
	holder     uint32
	alone      int // handlers in slots
	broadcasts int // under way
	lists      *ebus.Keyed[ID, *member[ID]]
	members[ID]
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

// disconnectList disconnects the list at an address, last first.
func (t *tableLists) disconnectList(id ID) {
	_ = t.world.protect(func() { // the world keeps the error
		for m := range t.lists.ReverseAt(id) {
			t.world.cut(m.head, m.link)
		}
	})
}

// noAddress says why ctx cannot connect to an id that names no entity.
func noAddress(ctx Context, id ID) error {
	if id == 0 && ctx.id == 0 {
		return fmt.Errorf("%w; a context that is not a component's has no entity, so give ConnectTo the id of one", ErrDestroyed)
	}
	return onEntity(id.String(), ErrDestroyed)
}
