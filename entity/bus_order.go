package entity

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/facet-engine/facet/entity/image"
)

// An ordering is a bus whose order of connections can be read and set.
type ordering interface {
	// connections appends those that are in lists, in the order of a dispatch.
	connections(to []image.Connection) []image.Connection
	// reconnect makes again those that connections has just given, the one at
	// order[0] first. No hook is called.
	reconnect(order []int)
	// owned counts the handlers of saved components.
	owned() int
	// changed counts the changes to the lists.
	changed() uint64
}

func (w *World) captureBuses() []image.Bus {
	byName := map[string]image.Bus{}
	for _, state := range w.buses {
		if name := state.info().Name; state.info().Handlers > 0 {
			byName[name] = image.Bus{Name: name, Handlers: byName[name].Handlers + state.owned(), Connections: state.connections(byName[name].Connections)}
		}
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b image.Bus) int { return cmp.Compare(a.Name, b.Name) })
}

// restoreBuses puts the connections that components have made again in their saved order.
func (w *World) restoreBuses(buses []image.Bus) (changes []image.BusChange) {
	saved, restored := map[string][]image.Connection{}, map[string]int{}
	for _, b := range buses {
		saved[b.Name] = b.Connections
	}
	for _, state := range w.buses {
		name := state.info().Name
		restored[name] += state.owned()
		reorder(state, saved[name])
	}
	for _, b := range buses {
		if restored[b.Name] != b.Handlers {
			changes = append(changes, image.BusChange{Name: b.Name, Saved: b.Handlers, Restored: restored[b.Name]})
		}
	}
	return changes
}

// reorder puts a bus's connections in a saved order. New ones go last.
func reorder(bus ordering, saved []image.Connection) {
	present := bus.connections(make([]image.Connection, 0, len(saved)))
	if slices.Equal(present, saved) {
		return
	}
	unplaced := make(map[image.Connection]int, len(present))
	for i, c := range present {
		unplaced[c] = i
	}
	order, placed := make([]int, 0, len(present)), make([]bool, len(present))
	for _, c := range saved {
		if i, ok := unplaced[c]; ok && !placed[i] {
			order, placed[i] = append(order, i), true
		}
	}
	for i := range present {
		if !placed[i] {
			order = append(order, i)
		}
	}
	bus.reconnect(order)
}

// list is [ordering.connections] by the rank of each address. It leaves out the
// addresses whose rank is negative.
func (ms *members[K]) list(to []image.Connection, rank func(K) int) []image.Connection {
	ms.sorted = slices.Grow(ms.sorted[:0], int(ms.byToken.last))
	for token := range ms.byToken.last {
		if m := *ms.byToken.at(token + 1); m != nil && m.head != nil {
			if m.rank = rank(m.key.address); m.rank >= 0 {
				ms.sorted = append(ms.sorted, m)
			}
		}
	}
	slices.SortFunc(ms.sorted, func(a, b *member[K]) int {
		return cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(a.order, b.order), cmp.Compare(a.serial, b.serial))
	})
	// The contexts that are not saved are numbered afresh in each process, so they
	// go by their turn among those with the same address and order value.
	var none K
	turn := uint32(0)
	for i, m := range ms.sorted {
		if i > 0 && (m.key.address != ms.sorted[i-1].key.address || m.order != ms.sorted[i-1].order) {
			turn = 0
		}
		if _, isID := any(none).(ID); m.label == "" && (!isID || m.key.address != none) {
			m.label = fmt.Sprintf("%#v", m.key.address)
		}
		c := image.Connection{Owner: image.Owner{Entity: uint64(m.key.entity), Context: uint32(m.key.owner)}, Address: m.label, Order: m.order}
		if !ms.saves(m) {
			turn++
			c.Owner = image.Owner{Context: turn}
		}
		to = append(to, c)
	}
	return to
}

func (ms *members[K]) saves(m *member[K]) bool {
	return m.key.entity != 0 && ms.world.saves(m.key.entity, m.key.owner)
}

func (ms *members[K]) changed() uint64 { return ms.changes }

func (ms *members[K]) owned() (n int) {
	for token := range ms.byToken.last {
		if m := *ms.byToken.at(token + 1); m != nil && m.head != nil && ms.saves(m) {
			n++
		}
	}
	return n
}

func (ms *members[K]) reconnect(order []int) {
	for _, m := range ms.sorted {
		m.connection.Disconnect()
	}
	for _, i := range order {
		m := ms.sorted[i]
		ms.serial++
		m.serial = ms.serial
		m.connection, _ = ms.insert(m, m.order) // each had room before
	}
	ms.changes++
}

func (s *listState[K]) connections(to []image.Connection) []image.Connection {
	if s.addresses == nil {
		return s.list(to, func(K) int { return 0 })
	}
	defer clear(s.ranks)
	s.addresses(func(key K) { s.ranks[key] = cmp.Or(s.ranks[key], len(s.ranks)+1) })
	return s.list(to, func(key K) int { return cmp.Or(s.ranks[key], math.MaxInt) })
}

// connections leaves out a handler that is alone at its address. It has no order to
// keep, and whether it sits in a slot or in a list is a matter of history.
func (t *tableLists) connections(to []image.Connection) []image.Connection {
	return t.members.list(to, func(id ID) int {
		if t.lists.LenAt(id) == 1 {
			return -1
		}
		return id.Index()
	})
}
