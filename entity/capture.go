package entity

import (
	"errors"
	"fmt"
	"slices"

	"github.com/facet-engine/facet/entity/image"
	"github.com/facet-engine/facet/entity/internal/store"
)

// Settle readies the world to be saved or rewound. Between ticks it runs the jobs
// that wait in the queue, which the next tick would have begun with. It fails with
// [ErrJobsWaiting] if any waits after that. It does not flush, which would change
// the rows of the next entities, and so the order of queries.
func (w *World) Settle() error {
	if err := w.savable(); err != nil {
		return err
	}
	queue := w.handle.queue
	if queue.Len() > 0 {
		_ = w.step(w.RunQueue) // the world keeps the error
	}
	waiting := queue.Len() + queue.Taken()
	if err := w.savable(); err != nil || waiting == 0 {
		return err
	}
	return fmt.Errorf("%w (%d); try again after the next tick, and keep work that goes on in a state field or a timer", ErrJobsWaiting, waiting)
}

func (w *World) savable() error {
	switch failure := w.handle.Err(); {
	case w.phase >= closing:
		return ErrWorldEnded
	case w.phase != running || w.transitions > 0 || w.loops > 0 || (w.steps > 0 && w.queueRuns == 0):
		return errors.New("a world can be saved only between ticks, or by a job in its queue; post the call to its handle")
	case failure != nil:
		return fmt.Errorf("a world that has failed may be half way through a tick, and is not saved: %w", failure)
	default:
		return nil
	}
}

// A capture is an image being made.
type capture struct {
	*image.World
	world        *World
	types        []Type
	typeIndex    map[*typeInfo]int
	nameIndex    map[string]int
	groupIndex   map[*store.Layout]int
	compositions map[string]int
}

// Capture describes the world and lists its types, for package snapshot. It calls
// each with a pointer to every saved component, in the order of the entities and
// then of their parts, and last to every section. It leaves the queue alone.
func (w *World) Capture(each func(typeIndex int, t Type, value any)) (*image.World, []Type, error) {
	if err := w.savable(); err != nil {
		return nil, nil, err
	}
	c := capture{
		World: &image.World{Buses: w.captureBuses(), Entities: make([]image.Entity, 0, w.count)}, world: w,
		typeIndex: map[*typeInfo]int{}, nameIndex: map[string]int{}, groupIndex: map[*store.Layout]int{}, compositions: map[string]int{},
	}
	c.Random, _ = w.source.MarshalBinary() // never fails
	c.ids()

	var previous *composition
	var parts []part
	var composed int
	for _, e := range append(w.Systems(), w.byActivation()...) {
		r := e.record()
		if r.composition.transient {
			continue
		}
		if r.composition != previous {
			previous, parts = r.composition, r.composition.savedParts()
			if composed = c.composition(parts, previous.system); len(parts) < len(previous.parts) && r.state != Constructed {
				if err := newComposition(slices.Clone(parts), false, nil).check(e.Name()); err != nil {
					return nil, nil, fmt.Errorf("%w; the provider that it has is transient, so it could not be restored", err)
				}
			}
		}
		c.Entities = append(c.Entities, c.entity(e.id, r, composed))
		for i, p := range c.Compositions[composed].Parts {
			each(p.Type, parts[i].info.self, parts[i].info.stored.Box(w.cell(e.id, &parts[i])))
		}
	}
	for layout, row := range w.store.Vacated() {
		c.Vacated = append(c.Vacated, c.place(layout, row))
	}
	for _, s := range w.saveSections(nil) {
		if s.info.err != nil {
			return nil, nil, s.info.err
		}
		if !s.blank() {
			c.Sections = append(c.Sections, c.typeOf(s.info))
			each(c.typeOf(s.info), s.info.self, s.info.stored.Box(s.value))
		}
	}
	return c.World, c.types, nil
}

func (c *composition) savedParts() []part {
	return slices.DeleteFunc(slices.Clone(c.parts), func(p part) bool { return p.info.descriptor.Transient })
}

func (c *capture) ids() {
	ids := &c.world.store.IDs
	c.Free = append([]uint32(nil), ids.Free...)
	for i, slot := range ids.Slots[1:] {
		index := uint32(i + 1)
		if ids.Reserved(index) {
			c.Transient = append(c.Transient, index)
		}
		if ids.Reserved(index) || index <= ids.Last { // the others are left from an abandoned future
			c.Generations = append(append(c.Generations, make([]uint32, i-len(c.Generations))...), slot.Generation)
		}
	}
}

// indexIn returns the index of a key, and whether it is new.
func indexIn[K comparable](indexes map[K]int, key K) (int, bool) {
	i, known := indexes[key]
	if !known {
		i = len(indexes)
		indexes[key] = i
	}
	return i, !known
}

func (c *capture) typeOf(t *typeInfo) int {
	i, added := indexIn(c.typeIndex, t)
	if added {
		c.types = append(c.types, t.self)
	}
	return i
}

func (c *capture) place(layout *store.Layout, row int) image.Place {
	i, added := indexIn(c.groupIndex, layout)
	if added {
		types := make([]int, len(layout.Types))
		for i, t := range layout.Types {
			types[i] = c.typeOf(t.Owner.(Type).info())
		}
		c.Groups = append(c.Groups, types)
	}
	return image.Place{Group: i, Row: row}
}

func (c *capture) composition(parts []part, system bool) int {
	key := make([]byte, 0, 64)
	for _, p := range parts {
		key = p.appendKey(key)
	}
	i, added := indexIn(c.compositions, string(key))
	if added {
		saved := image.Composition{System: system}
		for _, p := range parts {
			saved.Parts = append(saved.Parts, image.Part{Type: c.typeOf(p.info), ID: uint64(p.id), Serial: p.serial, Nth: p.nth})
		}
		c.Compositions = append(c.Compositions, saved)
	}
	return i
}

func (c *capture) entity(id ID, r *record, composition int) image.Entity {
	name, added := indexIn(c.nameIndex, *r.name)
	if added {
		c.Names = append(c.Names, *r.name)
	}
	saved := image.Entity{Index: id.index(), Name: name, Composition: composition}
	switch {
	case r.state == Active:
		saved.State = image.Active
	case r.state == Constructed:
	case r.activation != 0:
		saved.State = image.Deactivated
	default:
		saved.State = image.Initialized
	}
	if stored := &c.world.store; !r.composition.system {
		saved.Place = c.place(stored.Position(stored.Find(uint64(id))))
	}
	return saved
}
