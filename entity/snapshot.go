package entity

import (
	"cmp"
	"encoding/binary"
	"errors"
	"slices"

	"github.com/facet-engine/facet/internal/image"
)

// Package snapshot reaches a world's structure through package image, which keeps
// that out of the API.
func init() { image.Provide(func(w *World) image.Access[Type, Context] { return imager{w} }) }

type imager struct{ *World }

func (imager) Owner(ctx Context) image.Owner {
	return image.Owner{Entity: uint64(ctx.id), Context: uint32(ctx.owner)}
}

// A capture is an image being made.
type capture struct {
	*image.World
	types        []Type
	typeIndex    map[*typeInfo]int
	nameIndex    map[string]int
	chunkIndex   map[*chunk]int
	compositions map[string]int
	key          []byte
}

func (w imager) CanCapture() error {
	switch {
	case w.closing:
		return ErrWorldEnded
	case w.nesting > 0 || w.held > 0 || w.restoring || w.parallel || (w.steps > 0 && w.queueRuns == 0):
		return errors.New("a world can be saved only between ticks, or by a job in its queue; post the call to its handle")
	default:
		return nil
	}
}

func (w imager) Jobs() int { return w.handle.queue.Len() + w.handle.queue.Taken() }

func (w imager) Capture(each func(int, Type, any)) (*image.World, []Type) {
	c := capture{
		World:     &image.World{Free: slices.Clone(w.records.free), Generations: make([]uint32, w.records.last), Buses: w.captureBuses()},
		typeIndex: map[*typeInfo]int{}, nameIndex: map[string]int{}, chunkIndex: map[*chunk]int{}, compositions: map[string]int{},
	}
	c.Random, _ = w.source.MarshalBinary() // never fails
	for i := range c.Generations {
		c.Generations[i] = w.records.at(uint32(i + 1)).generation
	}
	c.storage(w.World)

	c.Entities = make([]image.Entity, 0, w.count)
	var previous *composition
	var composed int
	for _, e := range append(w.Systems(), w.byActivation()...) {
		r := e.record()
		if r.composition != previous {
			previous, composed = r.composition, c.composition(r.composition)
		}
		c.Entities = append(c.Entities, c.entity(e, r, composed))
		for i, p := range c.Compositions[composed].Parts {
			part := &r.composition.parts[i]
			each(p.Type, part.info.self, part.info.box(part.in(r, i)))
		}
	}
	return c.World, c.types
}

// byActivation returns the entities, those never activated first.
func (w *World) byActivation() []Entity {
	entities := slices.AppendSeq(make([]Entity, 0, w.count), w.Entities())
	slices.SortFunc(entities, func(a, b Entity) int {
		i, j := a.id.index(), b.id.index()
		return cmp.Or(cmp.Compare(w.records.at(i).activation, w.records.at(j).activation), cmp.Compare(i, j))
	})
	return entities
}

func (c *capture) storage(w *World) {
	for _, l := range w.layouts {
		if l.holdsSystem() {
			continue
		}
		types := make([]int, len(l.types))
		for i, t := range l.types {
			types[i] = c.typeOf(t)
		}
		for _, ch := range l.chunks {
			if ch.left {
				continue
			}
			saved := image.Chunk{Layout: len(c.Layouts)}
			if !ch.loose() {
				saved.Rows = len(ch.ids)
			}
			c.chunkIndex[ch] = len(c.Chunks)
			c.Chunks = append(c.Chunks, saved)
		}
		for _, ch := range l.open {
			c.Open = append(c.Open, c.chunkIndex[ch])
		}
		c.Layouts = append(c.Layouts, types)
	}
	for _, p := range w.vacated {
		if !p.chunk.layout.holdsSystem() {
			c.Vacated = append(c.Vacated, c.place(p))
		}
	}
}

func (l *layout) holdsSystem() bool {
	return len(l.types) == 1 && l.types[0].descriptor.Kind.singleton()
}

func (c *capture) place(p place) image.Place {
	return image.Place{Chunk: c.chunkIndex[p.chunk], Row: p.row}
}

func (c *capture) typeOf(t *typeInfo) int {
	i, ok := c.typeIndex[t]
	if !ok {
		i = len(c.types)
		c.typeIndex[t], c.types = i, append(c.types, t.self)
	}
	return i
}

// composition returns the index of one with the same parts, whatever its name.
func (c *capture) composition(from *composition) int {
	c.key = binary.AppendUvarint(c.key[:0], uint64(from.lastSerial))
	for _, p := range from.parts {
		for _, n := range [...]uint64{uint64(p.info.number), uint64(p.id), uint64(p.serial)} {
			c.key = binary.AppendUvarint(c.key, n)
		}
	}
	if i, ok := c.compositions[string(c.key)]; ok {
		return i
	}
	saved := image.Composition{LastSerial: from.lastSerial, System: from.system}
	for _, p := range from.parts {
		saved.Parts = append(saved.Parts, image.Part{Type: c.typeOf(p.info), ID: uint64(p.id), Serial: p.serial})
	}
	c.compositions[string(c.key)] = len(c.Compositions)
	c.Compositions = append(c.Compositions, saved)
	return len(c.Compositions) - 1
}

func (c *capture) entity(e Entity, r *record, composition int) image.Entity {
	name := r.composition.name
	if r.flags&renamed != 0 {
		name = e.world.names[e.id]
	}
	nameIndex, ok := c.nameIndex[name]
	if !ok {
		nameIndex = len(c.Names)
		c.nameIndex[name], c.Names = nameIndex, append(c.Names, name)
	}
	saved := image.Entity{Index: e.id.index(), Name: nameIndex, Composition: composition}
	switch {
	case r.state == Active:
		saved.State = image.Active
	case r.activation != 0:
		saved.State = image.Deactivated
	case r.state == Initialized:
		saved.State = image.Initialized
	}
	switch {
	case r.composition.system:
	case r.chunk.loose():
		saved.Home, saved.Loose = c.place(r.chunk.home), c.chunkIndex[r.chunk]+1
	default:
		saved.Home = c.place(place{r.chunk, int(r.row)})
	}
	return saved
}
