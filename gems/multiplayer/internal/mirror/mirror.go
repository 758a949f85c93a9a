// Package mirror is the client's side of replication. What a server sends is noted at
// once, and shown a little later, so that there are two states to move between. The
// player's own entities are predicted instead.
package mirror

import (
	"fmt"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/multiplayer/internal/schema"
	"github.com/facet-engine/facet/gems/multiplayer/internal/wire"
	"github.com/facet-engine/facet/prefab"
)

// Options tell a [Mirror] about its game.
type Options struct {
	Catalog *schema.Catalog
	Grid    schema.Grid
	Player  uint32
	// JumpDistance is the longest correction that is smoothed.
	JumpDistance float64
	// TakesInput reports whether the components of a type are predicted.
	TakesInput func(entity.Type) bool
	// Handle is given each change that is not about entities, when its moment is shown.
	Handle func(frame uint32, c wire.Change)
}

// A Mirror keeps one world like a server's.
type Mirror struct {
	Options
	world   *entity.World
	sampler schema.Sampler
	scratch schema.State

	// What has arrived:
	prefabs   []*schema.Prefab
	types     []entity.Type // nil for one that this side lacks
	replicas  map[uint32]*replica
	ack       wire.Ack
	frame     uint32 // the latest of any packet
	lastWhole uint32 // the latest in which all that was not sent stood still
	queue     []pending

	// What is shown:
	moment    float64
	copies    map[entity.ID]*copied // by the server's id
	byLocal   map[entity.ID]*copied
	all       []*copied
	moving    []*replica
	instances map[instanceKey]*instance
	strays    []entity.Entity
	lost      []*copied
	checked   int // the place in all that check has reached

	references
	prediction
}

// A replica is an entity as the server last described it, with its states since.
type replica struct {
	wire.Show
	frame     uint32
	prefab    *schema.Prefab
	parts     []entity.Component // with no values
	predicted bool
	// superseded is set once a later Show or a Hide has come, after which it gets no states.
	superseded bool
	history    schema.History
	copy       *copied // while it is shown
	isMoving   bool
	written    uint32 // the version that its fields hold
}

// A pending is a change that waits for its moment.
type pending struct {
	frame   uint32
	change  wire.Change
	replica *replica // for a Show
}

// New makes the world of ctx a mirror until [Mirror.Clear]. From then on an entity that
// is neither the server's nor transient is destroyed, since the server sends its own.
func New(ctx entity.Context, o Options) (*Mirror, error) {
	m := &Mirror{
		Options: o, world: ctx.World(), replicas: map[uint32]*replica{}, instances: map[instanceKey]*instance{},
		copies: map[entity.ID]*copied{}, byLocal: map[entity.ID]*copied{},
		references: references{referrers: map[entity.ID]map[*copied]bool{}},
	}
	m.sampler = schema.Sampler{Grid: o.Grid, Codec: schema.Codec{World: m.world, Out: m.ServerID, In: m.LocalID}}
	for e := range m.world.Entities() {
		if _, fromPrefab := prefab.OriginOf(e); !e.Has(entity.TransientType) || fromPrefab && isPlaced(e) {
			m.strays = append(m.strays, e)
		}
	}
	m.destroyStrays()
	return m, entity.WorldLifecycleBus.Connect(ctx, m.notice)
}

// isPlaced reports whether a transient entity came with a prefab that is not, such as a level.
func isPlaced(e entity.Entity) bool {
	origin, _ := prefab.OriginOf(e)
	return !e.World().Entity(origin.Root).Has(entity.TransientType)
}

// LocalID returns the id that a server's entity has here, or zero if it is not shown.
func (m *Mirror) LocalID(id entity.ID) entity.ID {
	if c := m.copies[id]; c != nil {
		return c.entity.ID()
	}
	return 0
}

// ServerID is the reverse of [Mirror.LocalID].
func (m *Mirror) ServerID(local entity.ID) entity.ID {
	if c := m.byLocal[local]; c != nil {
		return c.replica.ID
	}
	return 0
}

// Owner returns the player who owns an entity, or zero.
func (m *Mirror) Owner(local entity.ID) uint32 {
	if c := m.byLocal[local]; c != nil {
		return c.replica.Owner
	}
	return 0
}

// Ack says which packets have been taken in.
func (m *Mirror) Ack() wire.Ack { return m.ack }

// ReceiveChanges takes in a [wire.Changes].
func (m *Mirror) ReceiveChanges(data []byte) error {
	changes, err := wire.DecodeChanges(data)
	if err != nil {
		return err
	}
	for _, change := range changes.List {
		p := pending{frame: changes.Frame, change: change}
		switch c := change.(type) {
		case wire.Prefab:
			if err := m.addPrefab(c); err != nil {
				return err
			}
			continue
		case wire.Type:
			m.types = append(m.types, m.world.Registry().ByUUID(c.UUID))
			continue
		case wire.Show:
			if p.replica, err = m.newReplica(c, changes.Frame); err != nil {
				return err
			}
			m.supersede(c.ID)
			if m.replicas[uint32(c.ID.Index())] = p.replica; p.replica.predicted {
				m.confirm(changes.Frame, changes.LastInput)
			}
			if p.replica.predicted || c.Level { // the player is in a new level at once
				m.urgent = changes.Frame
			}
		case wire.Hide:
			m.supersede(c.ID)
		}
		m.queue = append(m.queue, p)
	}
	return nil
}

func (m *Mirror) supersede(id entity.ID) {
	if r := m.replicas[uint32(id.Index())]; r != nil && r.ID == id {
		r.superseded = true
		delete(m.replicas, uint32(id.Index()))
	}
}

func (m *Mirror) addPrefab(c wire.Prefab) error {
	p, err := m.Catalog.Prefab(m.world, prefab.Ref(c.Ref))
	if err != nil {
		return fmt.Errorf("the server uses the prefab %s, which cannot be loaded here; update the game on both sides: %w", c.Ref, err)
	}
	if p.Hash != c.Hash {
		return fmt.Errorf("the prefab %s is not the same as the server's; update the game on both sides", c.Ref)
	}
	m.prefabs = append(m.prefabs, p)
	return nil
}

func (m *Mirror) newReplica(show wire.Show, frame uint32) (*replica, error) {
	r := &replica{Show: show, frame: frame}
	var authored schema.Authored
	if show.Prefab != 0 {
		if int(show.Prefab) > len(m.prefabs) || int(show.Place) >= len(m.prefabs[show.Prefab-1].Entities) {
			return nil, wire.ErrMalformed
		}
		r.prefab = m.prefabs[show.Prefab-1]
		authored = r.prefab.Entities[show.Place]
	}
	if r.Name == "" {
		r.Name = authored.Name
	}
	if show.Parts == nil {
		r.parts = authored.Parts
	}
	for _, part := range show.Parts {
		if int(part.Type) >= len(m.types) {
			return nil, wire.ErrMalformed
		}
		if t := m.types[part.Type]; t != nil { // else it is a server module's, and has nothing to send
			r.parts = append(r.parts, entity.Component{Type: t, ID: part.ID})
		}
	}
	own := show.Owner == m.Player
	for _, part := range r.parts {
		r.predicted = r.predicted || own && m.TakesInput(part.Type)
	}
	base, err := authored.Base, error(nil)
	if show.Parts != nil || own || r.prefab == nil {
		if base, err = m.Catalog.Base(r.parts, authored.Parts, own); err != nil {
			return nil, err
		}
	}
	m.scratch.Set(base)
	reader := wire.NewReader(show.State)
	schema.ReadDifference(&reader, &m.scratch, true)
	r.history, r.State = schema.NewHistory(m.scratch, frame), nil
	return r, reader.End()
}

// ReceiveUpdate takes in a packet of differences, and returns its head. One that has been
// overtaken is passed over.
func (m *Mirror) ReceiveUpdate(data []byte) (head wire.Update, err error) {
	reader := wire.NewReader(data)
	if head = wire.ReadUpdate(&reader); reader.Failed() {
		return head, wire.ErrMalformed
	} else if head.Frame < m.frame {
		return head, nil
	}
	if head.Frame > m.frame {
		m.frame, m.packets, m.ownedHead = head.Frame, m.packets[:0], wire.Update{}
	}
	understood := true
	for entry := (wire.Entry{}); reader.Len() > 0; {
		entry = wire.ReadEntry(&reader, entry)
		r := m.replicas[entry.Index]
		if r == nil || !m.loadBase(r, entry, head.Frame) {
			// Its Show is still on its way. With no answer, the server will send this again.
			schema.ReadDifference(&reader, nil, entry.Blobs)
			understood = false
			continue
		}
		if schema.ReadDifference(&reader, &m.scratch, entry.Blobs); r.history.Push(m.scratch, head.Frame, m.lastWhole) {
			m.startMoving(r)
		}
	}
	if err := reader.End(); err != nil || !understood {
		return head, err
	}
	m.acknowledge(head.Packet)
	if head.Whole {
		m.lastWhole = head.Frame
	}
	m.confirmWhenComplete(head)
	return head, nil
}

// loadBase puts the state that a difference starts from in scratch, if that is kept.
func (m *Mirror) loadBase(r *replica, e wire.Entry, frame uint32) bool {
	if e.FromZero {
		m.scratch.SetZero(r.history.Latest())
		return frame-e.Age == r.frame
	}
	version, ok := r.history.Find(frame - e.Age)
	m.scratch.Set(r.history.At(version))
	return ok && frame >= r.frame
}

func (m *Mirror) acknowledge(packet uint32) {
	a := &m.ack
	if packet < a.Latest {
		a.Before |= 1 << (a.Latest - 1 - packet)
	} else if ahead := packet - a.Latest; ahead > 0 {
		a.Latest, a.Before = packet, (a.Before<<1|1)<<(ahead-1)
	}
}
