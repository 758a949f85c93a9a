package publish

import (
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/multiplayer/internal/schema"
	"github.com/facet-engine/facet/gems/multiplayer/internal/wire"
	"github.com/facet-engine/facet/gems/multiplayer/link"
	"github.com/facet-engine/facet/geom"
)

// A View is what one client knows of a [Source].
type View struct {
	source *Source
	conn   link.Conn
	player uint32
	eye    geom.Vec3
	hasEye bool

	peers     []peer // by index, for those that are known
	shown     []shown
	known     bitset // it has been sent a Show
	wanted    bitset
	stale     bitset // it must be sent another
	dirty     bitset // it has not acknowledged the latest state
	chosen    bitset // it is to be in this update
	undecided bitset
	chain     []uint32
	cursor    int // the word of the sets at which to look for entities to show

	prefabs map[*schema.Prefab]uint32
	types   map[entity.Type]uint32
	calls   []call
	changes []byte
	credit  int // bytes that may be sent

	entrySize  float64 // what an entity has lately taken in an update
	ranks      []uint8
	spare      [][]uint32
	buffer     []byte
	packets    [keptPackets]sentPacket
	lastPacket uint32
}

// A peer is one entity's state as a client has it.
type peer struct {
	base      uint32  // the latest update of it that the client has acknowledged
	baseFrame uint32  // when that was sent
	waited    float32 // the updates in which it has been passed over
}

// A shown is the latest Show of an entity.
type shown struct {
	id    entity.ID
	frame uint32
}

type call struct {
	wire.Call
	reliable bool
}

// NewView returns a view that knows nothing yet.
func (s *Source) NewView(player uint32, conn link.Conn) *View {
	return &View{source: s, conn: conn, player: player, entrySize: usualEntry, prefabs: map[*schema.Prefab]uint32{}, types: map[entity.Type]uint32{}}
}

// Look says where the player is.
func (v *View) Look(from geom.Vec3) { v.eye, v.hasEye = from, true }

// Knows reports whether the client has been sent an entity, and has not seen it go.
func (v *View) Knows(id entity.ID) bool {
	return v.known.has(uint32(id.Index())) && v.shown[id.Index()].id == id
}

// Call queues a call for the next update. It is dropped if it is about an entity that
// the player does not see then, unless that has just been destroyed.
func (v *View) Call(c wire.Call, reliable bool) { v.calls = append(v.calls, call{c, reliable}) }

// A Turn is what a view needs to know of its client for one update.
type Turn struct {
	LastInput, RoundTrip uint32
	// Budget is the bytes for each update.
	Budget int
	// Rule, if set, reports whether the player may see an entity.
	Rule func(entity.Entity) bool
	// Extra holds changes to send after those of the entities.
	Extra []wire.Change
}

const (
	// maxBacklog is how far a link may fall behind before new entities wait.
	maxBacklog = 256 << 10
	// maxDebt is how many updates may go to pay for one large message.
	maxDebt = 15
)

// Send sends the client its update.
func (v *View) Send(t Turn) {
	s := v.source
	grow(len(s.records), &v.known, &v.wanted, &v.stale, &v.dirty, &v.chosen, &v.undecided)
	v.peers, v.shown = lengthen(v.peers, len(s.records)), lengthen(v.shown, len(s.records))
	v.credit = min(max(v.credit, -maxDebt*t.Budget)+t.Budget, 2*t.Budget)
	v.changes = wire.AppendChanges(v.changes[:0], s.frame, t.LastInput)
	head := len(v.changes)

	v.choose(t.Rule)
	v.hide(t.LastInput)
	for _, r := range s.owned[v.player] {
		v.show(r)
	}
	for _, c := range v.calls {
		if r := s.find(c.Entity); r != nil && c.reliable {
			v.show(r)
		}
	}
	// New entities may have half of the budget, or what the others leave if that is more.
	whole := v.showWaiting(v.credit - min(v.wish(), v.credit/2))
	for _, change := range t.Extra {
		v.changes = change.Append(v.changes)
	}
	v.sendCalls(t.LastInput, func(id entity.ID) bool { return id == 0 || v.Knows(id) })
	if v.calls = v.calls[:0]; len(v.changes) > head {
		v.conn.Send(v.changes)
		v.credit -= len(v.changes)
	}
	v.sendDifferences(t, whole)
}

// hide tells of the entities that have gone or left, and takes in what the source has found.
func (v *View) hide(lastInput uint32) {
	s := v.source
	v.sendCalls(lastInput, func(id entity.ID) bool { return v.Knows(id) && s.gone.has(uint32(id.Index())) })
	for i := range v.known {
		leaving := v.known[i] & (s.gone[i] | ^v.wanted[i])
		for index := range members(i, leaving) {
			v.changes = wire.Hide{ID: v.shown[index].id, Destroyed: s.gone.has(index)}.Append(v.changes)
		}
		v.known[i] &^= leaving
		v.stale[i] = (v.stale[i] | s.redescribed[i]) & v.known[i]
		v.dirty[i] = (v.dirty[i] | s.changed[i]) & v.known[i] &^ v.stale[i]
	}
}

// sendCalls sends the calls about some entities, and keeps the others.
func (v *View) sendCalls(lastInput uint32, about func(entity.ID) bool) {
	kept := v.calls[:0]
	for _, c := range v.calls {
		if !about(c.Entity) {
			kept = append(kept, c)
			continue
		}
		v.buffer = c.Append(wire.AppendChanges(v.buffer[:0], v.source.frame, lastInput))
		if c.reliable || len(v.buffer) > link.MaxDatagram {
			v.changes = c.Append(v.changes)
		} else if v.credit > 0 {
			v.conn.SendDatagram(v.buffer)
			v.credit -= len(v.buffer)
		}
	}
	v.calls = kept
}
