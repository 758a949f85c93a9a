package directory

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"hash/crc32"
	"maps"
	"slices"
	"time"
)

const (
	maxServers = 10_000
	// maxCount is above any real figure, and keeps products of them from overflowing.
	maxCount = 1 << 24
)

// An entry is what a server says of itself.
type entry struct {
	Address                       string
	Seats, FreeSeats, FreeMatches int
	// Matches has four bytes for each match, so that 10,000 fit in a message. A name
	// that shares them with another is only made on the same server.
	Matches []byte

	heard time.Time
}

func fingerprints(names []string) (all []byte) {
	for _, name := range names {
		all = binary.BigEndian.AppendUint32(all, crc32.ChecksumIEEE([]byte(name)))
	}
	return all
}

func (e *entry) valid() bool {
	return e.Address != "" && e.Seats > 0 && min(e.FreeSeats, e.FreeMatches) >= 0 && max(e.Seats, e.FreeSeats, e.FreeMatches) <= maxCount
}

func (e *entry) has(fingerprint []byte) bool {
	for each := range slices.Chunk(e.Matches, len(fingerprint)) {
		if slices.Equal(each, fingerprint) {
			return true
		}
	}
	return false
}

// A table holds the other servers by their address.
type table map[string]*entry

// forget drops the entries that were last heard before a time.
func (t table) forget(before time.Time, dropped func(address string)) {
	for address, e := range t {
		if e.heard.Before(before) {
			delete(t, address)
			dropped(address)
		}
	}
}

// choose returns the server for a player whom no match of this one suits.
func (t table) choose(own *entry, match string) *entry {
	servers := []*entry{own} // the first wins a tie
	for _, address := range slices.Sorted(maps.Keys(t)) {
		if address != own.Address { // as before a restart
			servers = append(servers, t[address])
		}
	}
	if match != "" {
		return cmp.Or(chooseByName(servers, match), own)
	}
	// Matches are filled before more are made. Until a server is next heard from, its
	// entry counts the players who are sent there.
	best := slices.MaxFunc(servers, func(a, b *entry) int {
		return cmp.Or(cmp.Compare(a.FreeSeats, b.FreeSeats), cmp.Compare(a.FreeMatches, b.FreeMatches))
	})
	if best.FreeSeats == 0 && best.FreeMatches > 0 {
		best.FreeSeats, best.FreeMatches = best.Seats, best.FreeMatches-1
	}
	best.FreeSeats = max(best.FreeSeats-1, 0)
	return best
}

// chooseByName returns the server that has a match. If none does, it goes by
// rendezvous hashing, so that friends who ask different servers at once still meet.
func chooseByName(servers []*entry, match string) (best *entry) {
	fingerprint, highest := fingerprints([]string{match}), ""
	for _, e := range servers {
		if e.has(fingerprint) {
			return e
		}
		if score := sha256.Sum256([]byte(match + " " + e.Address)); e.FreeMatches > 0 && string(score[:]) > highest {
			best, highest = e, string(score[:])
		}
	}
	return best
}
