// Package wire holds the messages between a server and a client, and their bytes.
// Numbers are varints, and a message's first byte is its [Kind]. Decoding trusts nothing.
package wire

import (
	"encoding/binary"
	"errors"
	"math"
)

// ErrMalformed reports bytes that the other side cannot have meant.
var ErrMalformed = errors.New("a message is malformed")

// A Reader takes values from the front of a message. After the first failure it
// yields zeros, so a decoder checks once, at the end.
type Reader struct {
	data   []byte
	failed bool
}

// NewReader reads from data, which it shares.
func NewReader(data []byte) Reader { return Reader{data: data} }

// Fail marks the message as malformed.
func (r *Reader) Fail() { r.data, r.failed = nil, true }

// Failed reports whether anything read so far was malformed.
func (r *Reader) Failed() bool { return r.failed }

// Len returns the number of bytes left.
func (r *Reader) Len() int { return len(r.data) }

// End returns [ErrMalformed] unless the message was read exactly to its end.
func (r *Reader) End() error {
	if r.failed || len(r.data) > 0 {
		return ErrMalformed
	}
	return nil
}

// Take reads n bytes, which are part of the message.
func (r *Reader) Take(n int) []byte {
	if n > len(r.data) {
		r.Fail()
		return nil
	}
	taken := r.data[:n:n]
	r.data = r.data[n:]
	return taken
}

// Byte reads one byte.
func (r *Reader) Byte() byte {
	if b := r.Take(1); b != nil {
		return b[0]
	}
	return 0
}

// Bool reads what [AppendBool] wrote.
func (r *Reader) Bool() bool { return r.UintUpTo(1) == 1 }

// Fixed64 reads eight bytes, lowest first.
func (r *Reader) Fixed64() uint64 {
	if b := r.Take(8); b != nil {
		return binary.LittleEndian.Uint64(b)
	}
	return 0
}

// Uint reads what [AppendUint] wrote.
func (r *Reader) Uint() uint64 {
	v, n := binary.Uvarint(r.data)
	if n <= 0 {
		r.Fail()
		return 0
	}
	r.data = r.data[n:]
	return v
}

// UintUpTo is Uint for a number with a bound.
func (r *Reader) UintUpTo(most uint64) uint64 {
	v := r.Uint()
	if v > most {
		r.Fail()
		return 0
	}
	return v
}

// Uint32 is Uint for a number of 32 bits.
func (r *Reader) Uint32() uint32 { return uint32(r.UintUpTo(math.MaxUint32)) }

// Int reads what [AppendInt] wrote.
func (r *Reader) Int() int64 {
	v := r.Uint()
	return int64(v>>1) ^ -int64(v&1)
}

// Count reads the number of items that follow, each of a byte or more. So what is
// allocated for them is bounded by the message.
func (r *Reader) Count() int { return int(r.UintUpTo(uint64(max(len(r.data)-1, 0)))) }

// Bytes reads what [AppendBytes] wrote. The result is part of the message.
func (r *Reader) Bytes() []byte { return r.Take(r.Count()) }

// Text is Bytes for a string.
func (r *Reader) Text() string { return string(r.Bytes()) }

// AppendUint appends a number in as few bytes as it needs.
func AppendUint[T ~uint64 | ~uint32 | ~int](b []byte, v T) []byte {
	return binary.AppendUvarint(b, uint64(v))
}

// AppendInt is [AppendUint] for a number that may be negative.
func AppendInt(b []byte, v int64) []byte { return binary.AppendVarint(b, v) }

// AppendFixed64 appends eight bytes, lowest first.
func AppendFixed64(b []byte, v uint64) []byte { return binary.LittleEndian.AppendUint64(b, v) }

// AppendBool appends 1 or 0.
func AppendBool(b []byte, v bool) []byte {
	if v {
		return append(b, 1)
	}
	return append(b, 0)
}

// AppendBytes appends a length, and that many bytes.
func AppendBytes[T ~string | ~[]byte](b []byte, v T) []byte {
	return append(AppendUint(b, len(v)), v...)
}
