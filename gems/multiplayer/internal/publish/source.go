// Package publish is the server's side of replication. A [Source] finds what has
// changed in a world, once for all clients. A [View] sends one client its share.
package publish

import (
	"slices"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/multiplayer/internal/schema"
	"github.com/facet-engine/facet/gems/multiplayer/internal/wire"
	"github.com/facet-engine/facet/gems/multiplayer/link"
	"github.com/facet-engine/facet/geom"
)

// A Scope says who is sent an entity.
type Scope uint8

// The scopes.
const (
	Near Scope = iota
	Everyone
	OwnerOnly
	Nobody
)

// A Policy is how one entity is sent.
type Policy struct {
	Scope    Scope
	Priority float64
}

// Options tell a [Source] about its game.
type Options struct {
	Catalog *schema.Catalog
	Grid    schema.Grid
	// JumpDistance is the longest move in one update that is not a teleport.
	JumpDistance float64
	// Radius is how far a player sees what is [Near]. Zero is no limit.
	Radius float64
	// Owner returns the player who owns an entity, or zero.
	Owner func(entity.ID) uint32
	// IsLevel reports whether an entity is the root of a level.
	IsLevel func(entity.ID) bool
	// Policy returns a func that reads an entity's policy, or nil if it has none.
	Policy func(entity.Entity) func() Policy
}

// A Source follows one world.
type Source struct {
	Options
	world       *entity.World
	sampler     schema.Sampler
	from, to    schema.State // scratch
	frame       uint32       // of the latest update
	frameBefore uint32
	updates     uint32
	jumpSteps   int64

	records []*record // by the index of the entity's id
	noticed []entity.Entity
	owned   map[uint32][]*record
	policed []*record // those that have a policy
	cells   cells

	summaries []summary // by index
	trails    trails
	made      [wire.History + 1][]body // by how far back they start
	bodies    []byte                   // the differences that this update has made
	packet    [link.MaxDatagram + short]byte

	everywhere bitset // the entities that are in view at any distance
	present    bitset
	children   bitset

	// What the latest update has found:
	changed, redescribed, gone bitset
}

// NewSource follows the world of ctx until that ends.
func NewSource(ctx entity.Context, o Options) (*Source, error) {
	s := &Source{Options: o, world: ctx.World(), sampler: schema.Sampler{Grid: o.Grid}, owned: map[uint32][]*record{}}
	s.jumpSteps = int64(o.JumpDistance * float64(o.Grid))
	s.Reset()
	return s, entity.WorldLifecycleBus.Connect(ctx, func(e entity.Entity, event entity.Event) {
		if event == entity.EventInitialized || event == entity.EventActivated || event == entity.EventDeactivating || event == entity.EventRenamed {
			s.Notice(e)
		}
	})
}

// Reset starts again from the world as it is, after a restore or a rewind. Clients
// see every entity go, and come anew.
func (s *Source) Reset() {
	for _, r := range s.records {
		if r != nil {
			r.entity = entity.Entity{}
		}
	}
	s.noticed = append(s.noticed[:0], s.world.Systems()...)
	for e := range s.world.Entities() {
		s.noticed = append(s.noticed, e)
	}
}

// Notice has the next update look at what describes an entity, such as its owner.
func (s *Source) Notice(e entity.Entity) { s.noticed = append(s.noticed, e) }

// Teleport keeps clients from smoothing an entity's next move.
func (s *Source) Teleport(e entity.Entity) {
	if r := s.find(e.ID()); r != nil {
		r.teleported = true
	}
}

func (s *Source) find(id entity.ID) *record {
	if i := id.Index(); i < len(s.records) && s.records[i] != nil && s.records[i].id == id {
		return s.records[i]
	}
	return nil
}

// Update looks at the world. Every view must then [View.Send], before the next.
func (s *Source) Update(frame uint32) error {
	s.frameBefore, s.frame, s.bodies = s.frame, frame, s.bodies[:0]
	s.updates++
	s.trails.begin(s.updates)
	clear(s.changed)
	clear(s.redescribed)
	clear(s.gone)
	if err := s.takeNoticed(); err != nil {
		return err
	}
	for _, r := range s.records {
		switch {
		case r == nil:
		case r.entity.Composition() == r.composition && r.parentID() == r.namedParent:
			s.sample(r)
		case !r.entity.Alive():
			s.remove(r)
		default:
			if err := s.describe(r.entity); err != nil {
				return err
			}
		}
	}
	if err := s.adoptOrphans(); err != nil {
		return err
	}
	s.unlistOld()
	s.locate()
	return nil
}

// unlistOld takes out of the lists the records that have been removed or replaced.
func (s *Source) unlistOld() {
	isOld := func(r *record) bool { return s.records[r.index] != r }
	s.policed = slices.DeleteFunc(s.policed, isOld)
	for owner, list := range s.owned {
		if s.owned[owner] = slices.DeleteFunc(list, isOld); len(s.owned[owner]) == 0 {
			delete(s.owned, owner)
		}
	}
}

func (s *Source) takeNoticed() error {
	for _, e := range s.noticed {
		r := s.find(e.ID())
		if !isSent(e) || r != nil && r.entity == e && r.active == (e.State() == entity.Active) && r.name == e.Name() && r.owner == s.Owner(r.id) {
			continue
		}
		if err := s.describe(e); err != nil {
			return err
		}
	}
	clear(s.noticed)
	s.noticed = s.noticed[:0]
	return nil
}

func isSent(e entity.Entity) bool {
	return e.State() >= entity.Initialized && !e.Has(entity.TransientType)
}

// adoptOrphans makes roots of the entities whose parents have gone.
func (s *Source) adoptOrphans() error {
	var anyGone uint64
	for _, word := range s.gone {
		anyGone |= word
	}
	for i := 0; anyGone != 0 && i < len(s.children); i++ {
		for index := range members(i, s.children[i]) {
			if r := s.records[index]; s.find(r.parent) == nil {
				if err := s.describe(r.entity); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// isRelative reports whether clients know of the entity's parent, and that has an effect.
func (r *record) isRelative() bool {
	return r.parent != 0 && (!r.active || r.entity.World().Entity(r.parent).State() == entity.Active)
}

// pose returns the one that is sent.
func (r *record) pose() geom.Transform {
	switch {
	case r.transform == nil:
		return geom.Identity()
	case r.isRelative():
		return r.transform.Local()
	default:
		return r.transform.World()
	}
}

func (r *record) parentID() entity.ID {
	if r.transform == nil {
		return 0
	}
	return r.transform.Parent()
}
