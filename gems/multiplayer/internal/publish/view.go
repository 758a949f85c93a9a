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
	head    int // the length of changes when it holds none
	credit  int // bytes that may be sent
	duty    int // what is left of the credit that this update's compulsory bytes may take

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
	// fullMessage is the length at which a message of changes is sent, and another begun.
	fullMessage = link.MaxFromServer / 2
)

// Send sends the client its update.
func (v *View) Send(t Turn) {
	s := v.source
	grow(len(s.records), &v.known, &v.wanted, &v.stale, &v.dirty, &v.chosen, &v.undecided)
	v.peers, v.shown = lengthen(v.peers, len(s.records)), lengthen(v.shown, len(s.records))
	v.credit = min(max(v.credit, -maxDebt*t.Budget)+t.Budget, 2*t.Budget)
	v.changes = wire.AppendChanges(v.changes[:0], s.frame, t.LastInput)
	v.head, v.duty = len(v.changes), t.Budget*3/4

	v.choose(t.Rule)
	v.sendLastCalls(t.LastInput)
	v.hide()
	for _, r := range s.owned[v.player] {
		v.show(r)
	}
	for _, c := range v.calls {
		if r := s.find(c.Entity); r != nil && c.reliable {
			v.show(r)
		}
	}
	v.excuse(len(v.changes) - v.head)
	// New entities may have half of the budget, or what the others leave if that is more.
	whole := v.showWaiting(min(v.credit-min(v.wish(), v.credit/2), fullMessage/2))
	shown := len(v.changes)
	for _, change := range t.Extra {
		v.changes = change.Append(v.changes)
	}
	for _, c := range v.calls {
		if c.Entity == 0 || v.Knows(c.Entity) {
			v.sendCall(c, t.LastInput)
		}
	}
	v.excuse(max(len(v.changes)-shown, 0))
	if v.calls = v.calls[:0]; len(v.changes) > v.head {
		v.conn.Send(v.changes)
		v.credit -= len(v.changes)
	}
	v.sendDifferences(t, whole)
}

// excuse is told of bytes that go whatever the budget. They are charged only up to three
// quarters of it, so that they cannot starve the rest.
func (v *View) excuse(bytes int) {
	charged := min(bytes, v.duty)
	v.duty, v.credit = v.duty-charged, v.credit+bytes-charged
}

// spill sends the changes so far, if more might not fit a message. Only compulsory ones come to so many.
func (v *View) spill() {
	if len(v.changes) >= fullMessage {
		v.conn.Send(v.changes)
		v.changes = v.changes[:v.head]
	}
}

// hide tells of the entities that have gone or left, and takes in what the source has found.
func (v *View) hide() {
	s := v.source
	for i := range v.known {
		leaving := v.known[i] & (s.gone[i] | ^v.wanted[i])
		for index := range members(i, leaving) {
			v.changes = wire.Hide{ID: v.shown[index].id, Destroyed: s.gone.has(index)}.Append(v.changes)
		}
		v.spill()
		v.known[i] &^= leaving
		v.stale[i] = (v.stale[i] | s.redescribed[i]) & v.known[i]
		v.dirty[i] = (v.dirty[i] | s.changed[i]) & v.known[i] &^ v.stale[i]
	}
}
