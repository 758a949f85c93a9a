package schema

import (
	"math"
	"reflect"
	"slices"
	"time"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/transform"
)

// A Binding ties the fields of one entity's components to its [State]. A component
// never moves, so it holds until the entity gains or loses one.
type Binding struct {
	slots, blobs []bound
	parts        []any
	flags        Flags
}

type bound struct {
	reflect.Value
	*field
	part int
}

// Has reports whether any of the fields has one of these flags.
func (b *Binding) Has(flags Flags) bool { return b.flags&flags != 0 }

// NewState returns an empty state of the right size.
func (b *Binding) NewState() State {
	return State{make([]int64, poseSlots+len(b.slots)), make([]string, len(b.blobs))}
}

// A Sampler reads and writes the fields of one world's bindings.
type Sampler struct {
	Codec
	Grid Grid
	// Referred holds the server's ids in the fields that the latest Write has chosen.
	Referred []entity.ID
	buffer   []byte
}

// SampleFields fills a state with the fields, but for those with a flag in except. A blob
// that the state holds already costs no allocation.
func (s *Sampler) SampleFields(into State, b *Binding, except Flags) {
	slots := into.Slots[poseSlots:][:len(b.slots)]
	for i := range b.slots {
		slots[i] = s.slot(&b.slots[i])
	}
	for i := range b.blobs {
		if f := &b.blobs[i]; f.flags&except == 0 {
			into.Blobs[i] = s.blob(f, into.Blobs[i])
		}
	}
}

func (s *Sampler) slot(f *bound) int64 {
	switch f.kind {
	case stepped:
		return quantise(f.Float(), f.scale)
	case exactFloat:
		return floatSlot(f.Float())
	case signed:
		return f.Int()
	case steppedDuration:
		return quantise(time.Duration(f.Int()).Seconds(), f.scale)
	case unsigned:
		return int64(f.Uint())
	case reference:
		return int64(translate(s.Out, entity.ID(f.Uint())))
	}
	if f.Bool() {
		return 1
	}
	return 0
}

// blob returns old itself if the field equals it.
func (s *Sampler) blob(f *bound, old string) string {
	if f.kind == text {
		return f.String()
	}
	if s.buffer = s.Append(s.buffer[:0], f.Value); string(s.buffer) == old {
		return old
	}
	return string(s.buffer)
}

// A Choice picks fields by their flags.
type Choice struct{ With, Without Flags }

func (c Choice) takes(f *bound) bool { return f.flags&c.With == c.With && f.flags&c.Without == 0 }

// A Listener is a component that hears when a server has changed its fields.
type Listener interface{ OnReplicated(entity.Entity) }

// Write sets the chosen fields to a blend, where they differ from it. If e is active,
// it then tells the components that have changed.
func (s *Sampler) Write(e entity.Entity, b *Binding, to Blend, c Choice) (err error) {
	var few [8]int
	changed := few[:0]
	s.Referred = s.Referred[:0]
	for i := range b.slots {
		if f := &b.slots[i]; c.takes(f) && s.writeSlot(f, to, poseSlots+i) {
			changed = appendNew(changed, f.part)
		}
	}
	for i := range b.blobs {
		f, blob := &b.blobs[i], to.From.Blobs[i]
		if !c.takes(f) {
			continue
		}
		if wrote, err := s.writeBlob(f, blob); err != nil {
			return err
		} else if wrote {
			changed = appendNew(changed, f.part)
		}
	}
	for _, part := range changed {
		if l, ok := b.parts[part].(Listener); ok && e.State() == entity.Active {
			l.OnReplicated(e)
		}
	}
	return nil
}

func (s *Sampler) writeBlob(f *bound, blob string) (changed bool, err error) {
	switch {
	case f.flags&Refers != 0:
		return s.writeReferring(f, blob)
	case s.blob(f, blob) == blob:
		return false, nil
	case f.kind == text:
		f.SetString(blob)
		return true, nil
	default:
		return true, s.Decode([]byte(blob), f.Value)
	}
}

func appendNew(list []int, n int) []int {
	if slices.Contains(list, n) {
		return list
	}
	return append(list, n)
}

func (f *field) float(slot int64) float64 {
	if f.kind == stepped {
		return float64(slot) / f.scale
	}
	return slotFloat(slot)
}

func (s *Sampler) writeSlot(f *bound, to Blend, i int) (changed bool) {
	slot, next := to.From.Slots[i], to.To.Slots[i]
	switch {
	case f.flags&Smooth != 0 && slot != next:
		f.SetFloat(lerp(f.float(slot), f.float(next), to.Fraction))
	case f.kind == reference: // compared as this world's id, as the entity may not have come yet
		id := uint64(translate(s.refer, entity.ID(slot)))
		changed = f.Uint() != id
		f.SetUint(id)
		return changed
	case s.slot(f) == slot:
		return false
	case f.kind <= exactFloat:
		f.SetFloat(f.float(slot))
	case f.kind == boolean:
		f.SetBool(slot != 0)
	case f.kind == signed:
		f.SetInt(slot)
	case f.kind == steppedDuration:
		f.SetInt(int64(math.Round(float64(slot) / f.scale * float64(time.Second))))
	default:
		f.SetUint(uint64(slot))
	}
	return true
}

// WritePose moves an entity to a blend, if it is not there.
func (s *Sampler) WritePose(t *transform.Component, to Blend) {
	now := t.Local()
	if pose := s.Grid.pose(to, now); pose != now {
		Place(t, pose)
	}
}

// Place sets a local pose, even that of a static transform.
func Place(t *transform.Component, pose geom.Transform) {
	static := t.IsStatic()
	t.SetStatic(false)
	t.Place(pose)
	t.SetStatic(static)
}

// Keep returns a func that gives the chosen fields the very values that they have now.
func (b *Binding) Keep(c Choice) (restore func()) {
	var fields, copies []reflect.Value
	for _, list := range [][]bound{b.slots, b.blobs} {
		for i := range list {
			if f := &list[i]; c.takes(f) {
				kept := reflect.New(f.Type()).Elem()
				kept.Set(f.Value)
				fields, copies = append(fields, f.Value), append(copies, kept)
			}
		}
	}
	return func() {
		for i, f := range fields {
			f.Set(copies[i])
		}
	}
}

// Agree reports whether a prediction is as good as the server's state. Floats may be
// a step apart, because processors round differently.
func (b *Binding) Agree(predicted, actual State) bool {
	for i := range jumpSlot {
		if apart(predicted.Slots[i], actual.Slots[i], 1) {
			return false
		}
	}
	compared := Choice{With: Predict, Without: Loose}
	for i := range b.slots {
		if f := &b.slots[i]; compared.takes(f) && !f.near(predicted.Slots[poseSlots+i], actual.Slots[poseSlots+i]) {
			return false
		}
	}
	for i := range b.blobs {
		if compared.takes(&b.blobs[i]) && predicted.Blobs[i] != actual.Blobs[i] {
			return false
		}
	}
	return true
}

func (f *field) near(a, b int64) bool {
	const tolerance = 1e-9
	switch {
	case a == b:
		return true
	case f.kind == exactFloat:
		x, y := slotFloat(a), slotFloat(b)
		return math.Abs(x-y) <= tolerance*max(1, math.Abs(x))
	default:
		return (f.kind == stepped || f.kind == steppedDuration) && !apart(a, b, 1)
	}
}
