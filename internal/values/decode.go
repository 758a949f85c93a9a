package values

import (
	"encoding/binary"
	"math"
	"reflect"
	"slices"
)

// A Decoder reads what [Plan.Append] wrote. Once it has met bad data it reads zeros.
type Decoder struct {
	Data   []byte
	Failed bool
	// Borrow lets the lists of bytes that it reads share the memory of Data.
	Borrow bool
}

// Done reports whether all the data was read, and was good.
func (d *Decoder) Done() bool { return !d.Failed && len(d.Data) == 0 }

// Require fails the decoder unless good is true, and returns good.
func (d *Decoder) Require(good bool) bool {
	if !good {
		d.Data, d.Failed = nil, true
	}
	return good
}

func (d *Decoder) bytes(n uint64) (taken []byte) {
	if d.Require(n <= uint64(len(d.Data))) {
		taken, d.Data = d.Data[:n], d.Data[n:]
	}
	return taken
}

func (d *Decoder) bytesToKeep(n int) []byte {
	taken := d.bytes(uint64(n))
	if d.Borrow {
		return slices.Clip(taken)
	}
	return append([]byte{}, taken...)
}

// Byte reads a bool or a uint8.
func (d *Decoder) Byte() byte {
	if b := d.bytes(1); len(b) == 1 {
		return b[0]
	}
	return 0
}

// Uint reads any other unsigned integer.
func (d *Decoder) Uint() uint64 {
	n, size := binary.Uvarint(d.Data)
	if d.Require(size > 0) {
		d.Data = d.Data[size:]
	}
	return n
}

// Int reads a signed integer.
func (d *Decoder) Int() int64 {
	n, size := binary.Varint(d.Data)
	if d.Require(size > 0) {
		d.Data = d.Data[size:]
	}
	return n
}

// Float reads a float of either size.
func (d *Decoder) Float() float64 {
	if len(d.Data) < 8 {
		d.Data, d.Failed = nil, true
		return 0
	}
	bits := binary.LittleEndian.Uint64(d.Data)
	d.Data = d.Data[8:]
	return math.Float64frombits(bits)
}

// Text reads a string.
func (d *Decoder) Text() string { return string(d.bytes(d.Uint())) }

// Length reads the number of items in a list or a map, or -1 if it is nil.
func (d *Decoder) Length() int {
	if n := d.Uint(); d.Require(n <= uint64(len(d.Data))+1) {
		return int(n) - 1
	}
	return -1
}

// Read sets the planned parts of a value. Its lists and maps are made anew.
func (d *Decoder) Read(p *Plan, value Pointer) {
	for i := range p.steps {
		s := &p.steps[i]
		switch at := s.in(value); s.kind {
		case reflect.Float64:
			*(*float64)(at) = d.Float()
		case reflect.Float32:
			*(*float32)(at) = float32(d.Float())
		case reflect.Bool:
			*(*bool)(at) = d.Byte() != 0
		case reflect.Uint8:
			*(*byte)(at) = d.Byte()
		case reflect.Struct:
			d.Byte()
		case reflect.String:
			*(*string)(at) = d.Text()
		case reflect.Slice:
			d.readSlice(s, s.value(value))
		case reflect.Array:
			d.Require(d.Length() == s.length)
			for i := range s.length {
				d.Read(s.elem, s.elem.At(at, i))
			}
		case reflect.Map:
			d.readMap(s, s.value(value))
		case reflect.Uint, reflect.Uint16, reflect.Uint32, reflect.Uint64:
			n, spare := d.Uint(), s.spareBits()
			d.Require(n<<spare>>spare == n)
			s.store(at, n)
		default:
			n, spare := d.Int(), s.spareBits()
			d.Require(n<<spare>>spare == n)
			s.store(at, uint64(n))
		}
	}
}

func (s *step) store(at Pointer, n uint64) {
	switch s.size {
	case 8:
		*(*uint64)(at) = n
	case 4:
		*(*uint32)(at) = uint32(n)
	case 2:
		*(*uint16)(at) = uint16(n)
	default:
		*(*uint8)(at) = uint8(n)
	}
}

func (d *Decoder) readSlice(s *step, v reflect.Value) {
	switch n := d.Length(); {
	case n < 0:
		v.SetZero()
	case s.isBytes():
		v.SetBytes(d.bytesToKeep(n))
	default:
		// Memory is taken as items arrive, not as the length promises them.
		const trusted = 8 << 20
		v.Set(reflect.MakeSlice(v.Type(), 0, min(n, trusted/max(int(s.elem.Size), 1))))
		for i := 0; i < n && !d.Failed; {
			v.Grow(min(n-i, i+1))
			v.SetLen(min(n, v.Cap()))
			for first, end := v.UnsafePointer(), v.Len(); i < end && !d.Failed; i++ {
				d.Read(s.elem, s.elem.At(first, i))
			}
		}
	}
}

func (d *Decoder) readMap(s *step, v reflect.Value) {
	n := d.Length()
	if v.SetZero(); n < 0 {
		return
	}
	v.Set(reflect.MakeMap(v.Type()))
	key, keyAt := s.key.new()
	elem, elemAt := s.elem.new()
	for ; n > 0 && !d.Failed; n-- {
		d.Read(s.key, keyAt)
		d.Read(s.elem, elemAt)
		v.SetMapIndex(key, elem)
	}
}
