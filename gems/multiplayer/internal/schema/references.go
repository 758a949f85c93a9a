package schema

import (
	"bytes"
	"cmp"
	"math"
	"reflect"

	"github.com/facet-engine/facet/entity"
)

// A client's value with ids in it does not always give the server's bytes again: an entity
// that it cannot see is zero there, and a map's keys may be in another order.

// refer is [Codec.In], and adds to [Sampler.Referred].
func (s *Sampler) refer(id entity.ID) entity.ID {
	s.Referred = append(s.Referred, id)
	return translate(s.In, id)
}

// writeReferring is writeBlob for a value with ids in it.
func (s *Sampler) writeReferring(f *bound, blob string) (changed bool, err error) {
	const gone = math.MaxUint32 // is in no blob, so an id that is of nothing now is never taken for a zero
	referred := len(s.Referred)
	out := Codec{Out: func(local entity.ID) entity.ID {
		id := cmp.Or(translate(s.Out, local), gone)
		s.Referred = append(s.Referred, id)
		return id
	}}
	if s.buffer = out.Append(s.buffer[:0], f.Value); string(s.buffer) == blob {
		return false, nil
	}
	s.Referred = s.Referred[:referred]
	in, wanted := Codec{World: s.World, In: s.refer}, reflect.New(f.Type()).Elem()
	wanted.Set(f.Value) // for the fields of a struct that are not sent
	if err := in.Decode([]byte(blob), wanted); err != nil {
		return false, err
	}
	var local Codec
	if bytes.Equal(local.Append(nil, wanted), local.Append(nil, f.Value)) {
		return false, nil
	}
	f.Set(wanted)
	return true, nil
}

// Localize makes the predicted references in a state of the server's what this world's
// fields would give, if they held that state.
func (s *Sampler) Localize(state State, b *Binding) {
	for i := range b.slots {
		if slot := &state.Slots[poseSlots+i]; b.slots[i].kind == reference {
			*slot = int64(translate(s.Out, translate(s.In, entity.ID(*slot))))
		}
	}
	for i := range b.blobs {
		if f := &b.blobs[i]; f.flags&(Refers|Predict) == Refers|Predict {
			if v := reflect.New(f.Type()).Elem(); s.Decode([]byte(state.Blobs[i]), v) == nil {
				state.Blobs[i] = string(s.Append(nil, v))
			}
		}
	}
}
