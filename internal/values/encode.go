package values

import (
	"encoding/binary"
	"math"
	"reflect"

	"github.com/facet-engine/facet/property"
)

// Append adds a value to data, in a form that is the same on every machine.
// Snapshots store this form, so it must never change.
//
// The parts come without names, as declared. A bool or a uint8 is a byte, another
// integer a varint, a float 8 bytes. A string has its length in front, and a list
// or a map its length plus 1, or 0 if it is nil. A struct with no fields is a zero
// byte, so that no length can promise more items than there are bytes.
func (p *Plan) Append(data []byte, value Pointer) []byte { return p.encode(data, value, false) }

// AppendForHash is [Plan.Append], but takes an empty list or map for a nil one.
func (p *Plan) AppendForHash(data []byte, value Pointer) []byte { return p.encode(data, value, true) }

func (p *Plan) encode(data []byte, value Pointer, loose bool) []byte {
	for i := range p.steps {
		s := &p.steps[i]
		switch at := s.in(value); s.kind {
		case reflect.Float64:
			data = binary.LittleEndian.AppendUint64(data, *(*uint64)(at))
		case reflect.Float32:
			data = binary.LittleEndian.AppendUint64(data, math.Float64bits(float64(*(*float32)(at))))
		case reflect.Bool, reflect.Uint8:
			data = append(data, *(*byte)(at))
		case reflect.Struct:
			data = append(data, 0)
		case reflect.String:
			data = append(binary.AppendUvarint(data, uint64(len(*(*string)(at)))), *(*string)(at)...)
		case reflect.Slice, reflect.Array:
			data = s.appendList(data, value, loose)
		case reflect.Map:
			data = s.appendMap(data, s.value(value), loose)
		case reflect.Uint, reflect.Uint16, reflect.Uint32, reflect.Uint64:
			data = binary.AppendUvarint(data, s.load(at))
		default:
			spare := s.spareBits()
			data = binary.AppendVarint(data, int64(s.load(at)<<spare)>>spare)
		}
	}
	return data
}

// spareBits is how much narrower than 64 bits an integer is.
func (s *step) spareBits() uintptr { return 64 - 8*s.size }

func (s *step) load(at Pointer) uint64 {
	switch s.size {
	case 8:
		return *(*uint64)(at)
	case 4:
		return uint64(*(*uint32)(at))
	case 2:
		return uint64(*(*uint16)(at))
	default:
		return uint64(*(*uint8)(at))
	}
}

func (s *step) appendList(data []byte, in Pointer, loose bool) []byte {
	first, n := s.items(in)
	if first == nil || loose && n == 0 {
		return append(data, 0)
	}
	data = binary.AppendUvarint(data, uint64(n)+1)
	if s.isBytes() {
		return append(data, *(*[]byte)(s.in(in))...)
	}
	for i := range n {
		data = s.elem.encode(data, s.elem.At(first, i), loose)
	}
	return data
}

func (s *step) isBytes() bool {
	return s.kind == reflect.Slice && s.elem.goType.Kind() == reflect.Uint8
}

func (s *step) appendMap(data []byte, v reflect.Value, loose bool) []byte {
	if v.IsNil() || loose && v.Len() == 0 {
		return append(data, 0)
	}
	data = binary.AppendUvarint(data, uint64(v.Len())+1)
	key, keyAt := s.key.new()
	elem, elemAt := s.elem.new()
	for _, k := range property.SortedKeys(v) {
		key.Set(k)
		elem.Set(v.MapIndex(k))
		data = s.elem.encode(s.key.Append(data, keyAt), elemAt, loose)
	}
	return data
}
