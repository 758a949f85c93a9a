package publish

import (
	"slices"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/multiplayer/internal/schema"
	"github.com/facet-engine/facet/gems/multiplayer/internal/wire"
)

// showWaiting describes entities until the changes have reached a size, and reports
// whether none is left. It starts at another place each time, so none waits for ever.
func (v *View) showWaiting(size int) (all bool) {
	s, congested := v.source, v.conn.Backlog() > maxBacklog
	for range v.wanted {
		i := v.cursor % len(v.wanted)
		for index := range members(i, v.wanted[i]&(^v.known[i]|v.stale[i])) {
			if congested || len(v.changes) >= size {
				v.cursor++
				return false
			}
			v.show(s.records[index])
		}
		v.cursor = i + 1
	}
	return true
}

func (v *View) needsShow(r *record) bool {
	return r != nil && v.wanted.has(r.index) && (!v.known.has(r.index) || v.stale.has(r.index))
}

// show describes an entity after its ancestors, unless the client has it or may not.
func (v *View) show(r *record) {
	chain := v.chain[:0]
	for ; v.needsShow(r); r = v.source.find(r.parent) {
		v.known.add(r.index)
		v.stale.remove(r.index)
		chain = append(chain, r.index)
	}
	for _, index := range slices.Backward(chain) {
		v.appendShow(v.source.records[index])
		v.spill()
	}
	v.chain = chain
}

func (v *View) appendShow(r *record) {
	s, t := v.source, r.trackFor(v.player)
	show := wire.Show{ID: r.id, Parent: r.parent, Owner: r.owner, Active: r.active, System: r.system, Level: s.IsLevel(r.id), Name: r.name}
	var authored schema.Authored
	if r.prefab != nil {
		authored = r.prefab.Entities[r.origin.Index]
		show.Prefab, show.Root, show.Place = v.prefabNumber(r.prefab), r.origin.Root, uint32(r.origin.Index)
	}
	if r.name == authored.Name || r.name == r.id.String() {
		show.Name = ""
	}
	base := authored.Base
	if r.prefab == nil || !slices.EqualFunc(r.parts, authored.Parts, schema.SamePart) {
		show.Parts = make([]wire.Part, len(r.parts))
		for i, part := range r.parts {
			show.Parts[i] = wire.Part{Type: v.typeNumber(part.Type), ID: part.ID}
		}
	}
	if show.Parts != nil || r.owner == v.player {
		base, _ = s.Catalog.Base(r.parts, authored.Parts, r.owner == v.player) // the record has the same plans
	}
	s.stateAt(&s.to, s.updates, r, t)
	state := s.to
	show.State = schema.AppendBlobs(schema.AppendSlots(v.buffer[:0], base.Slots, state.Slots), base.Blobs, state.Blobs)
	v.changes, v.buffer = show.Append(v.changes), show.State
	v.peers[r.index], v.shown[r.index] = peer{base: s.updates, baseFrame: s.frame}, shown{r.id, s.frame}
	// Until the client has its own entity, it must not take a packet for all that has changed.
	v.dirty.set(r.index, r.owner == v.player)
}

func (v *View) prefabNumber(p *schema.Prefab) uint32 {
	if v.prefabs[p] == 0 {
		v.prefabs[p] = uint32(len(v.prefabs)) + 1
		v.changes = wire.Prefab{Ref: string(p.Ref), Hash: p.Hash}.Append(v.changes)
	}
	return v.prefabs[p]
}

func (v *View) typeNumber(t entity.Type) uint32 {
	number, ok := v.types[t]
	if !ok {
		number = uint32(len(v.types))
		v.types[t] = number
		v.changes = wire.Type{UUID: t.Descriptor().UUID}.Append(v.changes)
	}
	return number
}
