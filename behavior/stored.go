package behavior

import (
	"encoding/binary"
	"errors"
	"reflect"
)

// Stored is a field for state that has no fixed shape. It holds any value, encoded so
// that equal values give equal text: a checkpoint copies it for the price of a pointer.
// Tag it `facet:"state"`. [Get] and [Set] see the value, not the text.
//
// A value is its [Kind] in one byte, and then a length as a uvarint followed by the
// bytes, items or keys and values; or else its numbers, little-endian. Snapshots hold
// this, so it cannot change.
type Stored string

// MaxStored is how many bytes a [Stored] can hold.
const MaxStored = 64 << 20

// Set replaces the value with a copy of another. After an error it is as it was.
func (s *Stored) Set(value any) error {
	if value == nil {
		*s = ""
		return nil
	}
	data, err := appendValue(nil, value, 0)
	if err == nil {
		*s = Stored(data)
	}
	return err
}

func appendValue(data []byte, value any, depth int) (_ []byte, err error) {
	if depth > MaxNesting {
		return nil, invalid("it nests more than %d deep; leave out the part that contains itself", MaxNesting)
	}
	value = valueOf(value)
	k := KindOf(value)
	if k > Map {
		return nil, invalid("Go's %T cannot be saved; keep only numbers, strings, vectors, entities, and lists and tables of those", value)
	}
	data = append(data, byte(k))
	switch v := value.(type) {
	case nil:
	case string:
		data = append(binary.AppendUvarint(data, uint64(len(v))), v...)
	case []byte:
		data = append(binary.AppendUvarint(data, uint64(len(v))), v...)
	case []any:
		data = binary.AppendUvarint(data, uint64(len(v)))
		for i := 0; i < len(v) && err == nil; i++ {
			data, err = appendValue(data, v[i], depth+1)
		}
	case Table:
		data = binary.AppendUvarint(data, uint64(len(v)))
		for i := 0; i < len(v) && err == nil; i++ {
			if data, err = appendValue(data, v[i].Key, depth+1); err == nil {
				data, err = appendValue(data, v[i].Value, depth+1)
			}
		}
	default:
		data, err = binary.Append(data, binary.LittleEndian, v)
	}
	if len(data) > MaxStored {
		return nil, invalid("it takes more than %d bytes; save less, or spread it over several entities", MaxStored)
	}
	return data, err
}

var errDamaged = errors.New("its saved state is damaged; use another copy, or an earlier snapshot")

// Value returns a copy of the value, which at first is nil.
func (s Stored) Value() (any, error) {
	if s == "" {
		return nil, nil
	}
	r := reader{rest: []byte(s)}
	value := r.value(0)
	if r.damaged || len(r.rest) > 0 {
		return nil, errDamaged
	}
	return value, nil
}

// A reader decodes a Stored. Once it is damaged it has nothing left.
type reader struct {
	rest    []byte
	damaged bool
}

func (r *reader) fail() { r.rest, r.damaged = nil, true }

func (r *reader) take(n int) (taken []byte) {
	if n > len(r.rest) {
		r.fail()
		return make([]byte, n)
	}
	taken, r.rest = r.rest[:n:n], r.rest[n:]
	return taken
}

// length is never more than the bytes that are left, since each item takes one.
func (r *reader) length() int {
	n, size := binary.Uvarint(r.rest)
	if size <= 0 || n > uint64(len(r.rest)-size) {
		r.fail()
		return 0
	}
	r.take(size)
	return int(n)
}

func (r *reader) value(depth int) any {
	switch k := Kind(r.take(1)[0]); {
	case depth > MaxNesting || k > Map:
		r.fail()
		return nil
	case k == None:
		return nil
	case k == String:
		return string(r.take(r.length()))
	case k == Bytes:
		return r.take(r.length())
	case k == List:
		list := []any{}
		for n := r.length(); n > 0 && !r.damaged; n-- {
			list = append(list, r.value(depth+1))
		}
		return list
	case k == Map:
		table := Table{}
		for n := r.length(); n > 0 && !r.damaged; n-- {
			table = append(table, Entry{r.value(depth + 1), r.value(depth + 1)})
		}
		return table
	default:
		v := reflect.New(plainType(k))
		_, _ = binary.Decode(r.take(int(v.Type().Elem().Size())), binary.LittleEndian, v.Interface()) // take gives enough
		return v.Elem().Interface()
	}
}
