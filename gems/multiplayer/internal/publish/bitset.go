package publish

import (
	"iter"
	"math/bits"
)

// A bitset is a set of entities, by the indexes of their ids. All those of a source
// and its views are grown to one length before an update.
type bitset []uint64

func (s bitset) has(i uint32) bool { return int(i/64) < len(s) && s[i/64]&(1<<(i%64)) != 0 }
func (s bitset) add(i uint32)      { s[i/64] |= 1 << (i % 64) }
func (s bitset) remove(i uint32)   { s[i/64] &^= 1 << (i % 64) }

func (s bitset) set(i uint32, member bool) {
	if s.remove(i); member {
		s.add(i)
	}
}

// grow makes room for n entities in each set.
func grow(n int, sets ...*bitset) {
	for _, s := range sets {
		*s = lengthen(*s, (n+63)/64)
	}
}

func lengthen[S ~[]E, E any](s S, n int) S {
	if n <= len(s) {
		return s
	}
	return append(s, make(S, n-len(s))...)
}

// members yields the bits of a word, which is number i of its set.
func members(i int, word uint64) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for ; word != 0 && yield(uint32(i*64+bits.TrailingZeros64(word))); word &= word - 1 {
		}
	}
}
