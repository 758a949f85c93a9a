package entity

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/facet-engine/facet/ebus"
)

// A busSpec is what a bus's declaration says, for addresses of type K.
type busSpec[K comparable] struct {
	name         string
	options      []ebus.Option
	connected    func(*World, K, any)
	disconnected func(*World, K, any)
}

// handlerOf undoes the conversion to any, which loses a nil interface's type.
func handlerOf[H any](held any) H {
	handler, _ := held.(H)
	return handler
}

//go:noinline
func untypedHook[K comparable, H any](hook func(*World, K, H)) func(*World, K, any) {
	if hook == nil {
		return nil
	}
	return func(w *World, address K, handler any) { hook(w, address, handlerOf[H](handler)) }
}

func (s *busSpec[K]) single() bool { return slices.Contains(s.options, ebus.SingleHandler) }

func (s *busSpec[K]) refuse(reason error) error { return fmt.Errorf("bus %q: %w", s.name, reason) }

// repeated is the outcome of connecting where the context has a handler already.
func (s *busSpec[K]) repeated(present, handler any) error {
	if reflect.ValueOf(present).Comparable() && present == handler {
		return nil
	}
	return s.refuse(ErrConnected)
}

func (s *busSpec[K]) didConnect(w *World, address K, handler any) {
	if s.connected != nil {
		s.connected(w, address, handler)
	}
}

func (s *busSpec[K]) didDisconnect(w *World, address K, handler any) {
	if s.disconnected != nil {
		_ = w.protect(func() { s.disconnected(w, address, handler) })
	}
}

// busStates is the part of a world that holds its buses and Locals.
type busStates struct {
	locals []any // by declaration
	depth  int   // of dispatches to lone handlers
	buses  []busState
}

// A busState is one bus in one world.
type busState interface {
	info() BusInfo
	unwind()
	// evict disconnects the handlers at the address of a destroyed entity.
	evict(ID)
	ordering
}

// BusInfo describes a bus as it is in one world.
type BusInfo struct {
	Name     string
	Handlers int
}

// Buses lists the buses that have had a handler in w, in order of first use.
func (w *World) Buses() []BusInfo {
	infos := make([]BusInfo, len(w.buses))
	for i, b := range w.buses {
		infos[i] = b.info()
	}
	return infos
}

// A memberKey is one context at one address.
type memberKey[K comparable] struct {
	entity  ID
	owner   owner
	address K
}

// A member is a handler that sits in an ebus list, and the context that owns it.
type member[K comparable] struct {
	key        memberKey[K]
	handler    any
	connection ebus.Connection
	head       *chain
	sibling    *member[K] // in a memberIndex
	link       uint32
	order      int
	rank       int    // of its address, while the bus is listed
	label      string // its address, as an image has it
	serial     uint64 // counts the bus's connections
}

// members ties the connections of one bus in one world to their contexts.
type members[K comparable] struct {
	spec    *busSpec[K]
	holder  uint32
	byKey   memberIndex[K]
	byToken pool[*member[K]] // entries outlive their use, to be used again
	unused  []member[K]      // allocated together, for later entries
	serial  uint64
	changes uint64       // to the lists
	sorted  []*member[K] // kept for its memory
	world   *World

	insert  func(m *member[K], order int) (ebus.Connection, error)
	removed func(address K) // may be nil
}

func (ms *members[K]) setUp(w *World, spec *busSpec[K], insert func(*member[K], int) (ebus.Connection, error)) {
	ms.world, ms.spec, ms.insert = w, spec, insert
	ms.holder = w.addHolder(ms)
}

// connect adds a handler for a context whose links are at head.
func (ms *members[K]) connect(ctx Context, head *chain, address K, handler any, order int) error {
	s := memberKey[K]{ctx.id, ctx.owner, address}
	if present := ms.byKey.find(s); present != nil {
		return ms.spec.repeated(present.handler, handler)
	}
	token, m, err := ms.add(s, head, handler, order)
	if err != nil {
		return err
	}
	ctx.world.revise(head)
	ms.serial++
	m.serial, m.link = ms.serial, ctx.world.addLink(head, ctx.owner, ms.holder, token)
	ms.spec.didConnect(ctx.world, address, handler)
	return nil
}

// add puts a handler in its list. The caller gives it a link.
func (ms *members[K]) add(s memberKey[K], head *chain, handler any, order int) (token uint32, m *member[K], err error) {
	token, entry := ms.byToken.take()
	if *entry == nil {
		if len(ms.unused) == 0 {
			ms.unused = make([]member[K], min(token, pageSize))
		}
		*entry, ms.unused = &ms.unused[0], ms.unused[1:]
	}
	m = *entry
	*m = member[K]{key: s, handler: handler, head: head, order: order}
	if m.connection, err = ms.insert(m, order); err != nil {
		*m = member[K]{}
		ms.byToken.give(token)
		return 0, nil, err
	}
	ms.byKey.put(m)
	ms.changes++
	return token, m, nil
}

func (ms *members[K]) disconnect(ctx Context, address K) {
	if m := ms.byKey.find(memberKey[K]{ctx.id, ctx.owner, address}); m != nil {
		ctx.world.cut(m.head, m.link)
	}
}

// disconnectAll removes the context's handlers from every address.
func (ms *members[K]) disconnectAll(ctx Context) {
	w := ctx.world
	var addresses []K // gathered first, because hooks can change the list
	for i := ctx.links().first; i != 0; i = w.links[i].next {
		if l := &w.links[i]; l.owner == ctx.owner && l.holder == ms.holder {
			addresses = append(addresses, (*ms.byToken.at(l.token)).key.address)
		}
	}
	for _, address := range addresses {
		ms.disconnect(ctx, address)
	}
}

func (ms *members[K]) release(w *World, token uint32) {
	m := *ms.byToken.at(token)
	address, handler := m.key.address, m.handler
	m.connection.Disconnect()
	ms.byKey.drop(m)
	ms.changes++
	*m = member[K]{}
	ms.byToken.give(token)
	if ms.removed != nil {
		ms.removed(address)
	}
	ms.spec.didDisconnect(w, address, handler)
}

type handlerList interface {
	Len() int
	Unwind()
}

// A listState is the part of a [WorldBus] or a [KeyedBus] in one world that does not
// depend on its handlers' type.
type listState[K comparable] struct {
	members[K]
	handlers  handlerList
	addresses func(yield func(K)) // in the order of a dispatch; nil if there is only one
	ranks     map[K]int           // kept for its memory
}

func (s *listState[K]) info() BusInfo { return BusInfo{s.spec.name, s.handlers.Len()} }
func (s *listState[K]) unwind()       { s.handlers.Unwind() }
func (s *listState[K]) evict(ID)      {}
