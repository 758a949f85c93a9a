package entity

import (
	"encoding/binary"
	"hash/fnv"
	"iter"
	"math/rand/v2"

	"github.com/facet-engine/facet/entity/image"
	"github.com/facet-engine/facet/entity/internal/store"
)

// A Checkpoint is a world's state at one moment, in memory, for [World.Rewind]. It
// holds what a snapshot would. The zero value is empty.
//
// It keeps its memory when it is filled again, so a ring of them allocates only as
// the world grows, for a list that has changed, and for a map.
type Checkpoint struct {
	world    *World
	restores int
	removals uint64 // the registry's

	rows     store.Copy
	records  []record // by index
	systems  []ID
	random   rand.PCG
	sections []savedSection
	buses    []savedBus // as in the world
}

type savedBus struct {
	changed     uint64
	connections []image.Connection
}

// Checkpoint replaces what c holds with the world's state. Call it between ticks,
// or from a job. It begins with [World.Settle], and after an error c is as it was.
func (w *World) Checkpoint(c *Checkpoint) error {
	if err := w.Settle(); err != nil {
		return err
	}
	if c.world != w {
		*c = Checkpoint{world: w}
	}
	w.store.Save(&c.rows)
	c.records = c.records[:0]
	for left, page := int(w.store.Last)+1, 0; left > 0 && page < len(w.records.pages); left, page = left-pageSize, page+1 {
		c.records = append(c.records, w.records.pages[page][:min(left, pageSize)]...)
	}
	c.restores, c.removals = w.restores, w.registry.removalCount()
	c.systems, c.random = w.appendSavedSystems(c.systems[:0]), *w.source
	c.buses = append(c.buses, make([]savedBus, len(w.buses)-len(c.buses))...)
	for i, bus := range w.buses {
		if saved := &c.buses[i]; saved.changed != bus.changed() {
			saved.changed, saved.connections = bus.changed(), bus.connections(saved.connections[:0])
		}
	}
	if err := w.protect(func() { c.sections = w.saveSections(c.sections) }); err != nil {
		*c = Checkpoint{}
		return err
	}
	return nil
}

func (w *World) appendSavedSystems(to []ID) []ID {
	for _, id := range w.systems {
		if r := w.record(id); r != nil && !r.composition.transient {
			to = append(to, id)
		}
	}
	return to
}

// record returns nil unless the checkpoint has an entity with the given index.
func (c *Checkpoint) record(index uint32) *record {
	if int(index) >= len(c.records) || c.rows.IDs.Slots[index].Place == 0 || c.records[index].composition.transient {
		return nil
	}
	return &c.records[index]
}

func (c *Checkpoint) id(index uint32) ID { return ID(c.rows.IDs.ID(index)) }

func (c *Checkpoint) cell(index uint32, p *part) pointer {
	return c.rows.Cell(c.rows.IDs.Slots[index].Place, &p.info.stored, int(p.nth))
}

// saved yields the parts that are not transient.
func (c *composition) saved() iter.Seq[*part] {
	return func(yield func(*part) bool) {
		for i := range c.parts {
			if !c.parts[i].info.descriptor.Transient && !yield(&c.parts[i]) {
				return
			}
		}
	}
}

// Hash sums up the entities with their names, states and values, the sections and
// the random state. Equal worlds have equal hashes, in any process.
func (c *Checkpoint) Hash() uint64 {
	hash := fnv.New64a()
	data, _ := c.random.MarshalBinary() // never fails
	for index := range uint32(len(c.records)) {
		r := c.record(index)
		if r == nil {
			continue
		}
		hash.Write(data)
		data = binary.LittleEndian.AppendUint64(data[:0], uint64(c.id(index)))
		data = append(binary.AppendUvarint(append(data, byte(r.state)), uint64(len(*r.name))), *r.name...)
		for p := range r.composition.saved() {
			data = p.info.stored.Plan.AppendForHash(append(data, p.info.uuid[:]...), c.cell(index, p))
		}
	}
	for _, s := range c.sections {
		if !s.blank() {
			data = s.info.stored.Plan.AppendForHash(append(data, s.info.uuid[:]...), s.value)
		}
	}
	hash.Write(data)
	return hash.Sum64()
}

// Hash is [Checkpoint.Hash] of the world as it is now.
func (w *World) Hash() (uint64, error) {
	var c Checkpoint
	if err := w.Checkpoint(&c); err != nil {
		return 0, err
	}
	return c.Hash(), nil
}
