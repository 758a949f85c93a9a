package entity

import "github.com/facet-engine/facet/entity/internal/store"

// A pointer is the address of a component whose type is known from elsewhere.
type pointer = store.Pointer

// entities is the part of a world that says which entities it has, and what each holds.
type entities struct {
	store   store.Store
	records pool[record] // by the index of the id
	count   int

	epoch       uint32 // counts the rewinds and restores that could give an id again
	restores    int    // a checkpoint from before one no longer fits
	activations uint64
	listeners   int // on WorldLifecycleBus

	compositions map[string]*composition // by key; only a cache
	recent       struct{ template, own *composition }
	largest      int  // the most components that any has had
	transients   bool // it has had a transient component
}

// A record is what a world knows of an entity besides its row. It means nothing
// while its slot is empty. It has no padding, so that records can be compared as bytes.
type record struct {
	composition *composition
	name        *string
	activation  uint64 // the world's count of activations at this entity's latest
	links       chain  // what its contexts own
	epoch       uint32
	running     uint16 // while it is deactivating: how many components are still active
	state       State
	flags       recordFlags
}

type recordFlags uint8

const (
	pendingBits recordFlags = 7 // hold a transition

	busy          recordFlags = 4 << iota // a transition is under way, so others must wait
	listed                                // some bus keeps a list of handlers at its address
	watched                               // it has had a handler on LifecycleBus or StateBus
	restarted                             // it is in World.restarts
	changeWaiting                         // it is in World.changes
)

// pending returns the transition that was asked for and has not begun.
func (r *record) pending() transition     { return transition(r.flags & pendingBits) }
func (r *record) setPending(t transition) { r.flags = r.flags&^pendingBits | recordFlags(t) }

// record returns nil unless the id names an entity.
func (t *entities) record(id ID) *record {
	if t.store.Find(uint64(id)) == 0 {
		return nil
	}
	return t.records.at(id.index())
}

// mark says that an entity may need more than to be taken out of the store when it
// is destroyed. One that was only spawned silently and given plain data does not.
func (t *entities) mark(id ID) { t.store.Chunk(t.store.Slots[id.index()].Place).Marked = true }

// flag sets flags of an entity's record.
func (t *entities) flag(id ID, flags recordFlags) {
	t.record(id).flags |= flags
	t.mark(id)
}

// newRecord returns the record of a new entity, which is [Constructed].
func (t *entities) newRecord(id ID, c *composition, name *string) *record {
	if t.records.last < id.index() {
		t.records.reach(id.index())
	}
	r := t.records.at(id.index())
	*r = record{} // a literal with these fields would be built aside and copied, which is slow
	r.composition, r.name, r.epoch, r.state = c, name, t.epoch, Constructed
	t.count++
	return r
}

// stamp returns when an entity last activated, for the store's cursors.
func (t *entities) stamp(id uint64) uint64 { return t.records.at(uint32(id)).activation }

// cell returns the address of one of an entity's components.
func (t *entities) cell(id ID, p *part) pointer {
	return t.store.Cell(t.store.Slots[id.index()].Place, &p.info.stored, int(p.nth))
}

func (t *entities) component(id ID, p *part) Component { return p.component(t.cell(id, p)) }

// recompose gives an entity other components, and calls nobody. Each value that is
// not nil is copied to the part with the same index.
func (t *entities) recompose(id ID, r *record, to *composition, values []pointer) {
	at := t.store.Find(uint64(id))
	for i := range r.composition.parts {
		t.store.Hide(at, &r.composition.parts[i].info.stored)
	}
	for i := range to.parts {
		p := &to.parts[i]
		if cell := t.store.Make(at, &p.info.stored, int(p.nth), p.first); values[i] != nil {
			p.info.stored.Copy(cell, values[i])
		}
	}
	r.composition = to
}

// settle makes the record of an entity that has been put back in a row.
func (t *entities) settle(id ID, c *composition, name *string, values []pointer) *record {
	at := t.store.Find(uint64(id))
	layout, _ := t.store.Position(at)
	for _, born := range layout.Types {
		t.store.Hide(at, born)
	}
	r := t.newRecord(id, &noComponents, name)
	t.recompose(id, r, c, values)
	return r
}

var noComponents composition
