package store

import (
	"math/bits"
	"slices"
)

type bitmap []uint64

func (b bitmap) set(i int)      { b[uint(i)/64] |= 1 << (uint(i) % 64) }
func (b bitmap) has(i int) bool { return b[uint(i)/64]&(1<<(uint(i)%64)) != 0 }
func (b bitmap) unset(i int)    { b[uint(i)/64] &^= 1 << (uint(i) % 64) }

// setRange sets or clears the bits from from up to to, and returns how many it changed.
func (b bitmap) setRange(from, to int, on bool) (changed int) {
	for ; from < to; from = wordEnd(from) {
		flip := ^uint64(0) >> (64 - (min(to, wordEnd(from)) - from)) << (from % 64)
		if on {
			flip &^= b[from/64]
		} else {
			flip &= b[from/64]
		}
		b[from/64] ^= flip
		changed += bits.OnesCount64(flip)
	}
	return changed
}

// next returns the first i from from up to limit whose bit is as wanted, or limit.
func (b bitmap) next(from, limit int, wanted bool) int {
	if from >= limit {
		return limit
	}
	var other uint64 // a word with no bit as wanted
	if !wanted {
		other = ^other
	}
	i, words := uint(from)/64, b[:uint(limit+63)/64]
	word := (words[i] ^ other) >> (uint(from) % 64) << (uint(from) % 64)
	for word == 0 {
		if i++; i >= uint(len(words)) {
			return limit
		}
		word = words[i] ^ other
	}
	return min(limit, int(i)*64+bits.TrailingZeros64(word))
}

// end returns one past the last bit that is set.
func (b bitmap) end() int {
	for i, word := range slices.Backward(b) {
		if word != 0 {
			return i*64 + bits.Len64(word)
		}
	}
	return 0
}

// wordEnd returns the first bit of the word after that of bit i.
func wordEnd(i int) int { return (i + 64) &^ 63 }
