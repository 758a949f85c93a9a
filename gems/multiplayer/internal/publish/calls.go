package publish

import (
	"slices"

	"github.com/facet-engine/facet/gems/multiplayer/internal/wire"
	"github.com/facet-engine/facet/gems/multiplayer/link"
)

type call struct {
	wire.Call
	reliable bool
}

// Call queues a call for the next update. It is dropped if it is about an entity that
// the player does not see then, unless that has just been destroyed.
func (v *View) Call(c wire.Call, reliable bool) { v.calls = append(v.calls, call{c, reliable}) }

// sendLastCalls sends the calls about entities that have been destroyed, before the client
// hears of that. Earlier calls go too, to keep the order, unless they need a Show first.
func (v *View) sendLastCalls(lastInput uint32) {
	s := v.source
	isLast := func(c call) bool { return v.Knows(c.Entity) && s.find(c.Entity) == nil }
	isReady := func(c call) bool {
		i := uint32(c.Entity.Index())
		return c.Entity == 0 || v.Knows(c.Entity) && v.wanted.has(i) && !v.stale.has(i) && !s.redescribed.has(i)
	}
	due := len(v.calls)
	for due > 0 && !isLast(v.calls[due-1]) {
		due--
	}
	kept := 0
	for _, c := range v.calls[:due] {
		if isLast(c) || isReady(c) {
			v.sendCall(c, lastInput)
		} else {
			v.calls[kept] = c
			kept++
		}
	}
	v.calls = slices.Delete(v.calls, kept, due)
}

func (v *View) sendCall(c call, lastInput uint32) {
	v.buffer = c.Append(wire.AppendChanges(v.buffer[:0], v.source.frame, lastInput))
	if c.reliable || len(v.buffer) > link.MaxDatagram {
		v.changes = c.Append(v.changes)
		v.spill()
	} else if v.credit > 0 {
		v.conn.SendDatagram(v.buffer)
		v.credit -= len(v.buffer)
	}
}
