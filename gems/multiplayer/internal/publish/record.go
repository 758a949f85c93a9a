package publish

import (
	"fmt"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/multiplayer/internal/schema"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/transform"
)

// A record is an entity as it was last described. When that changes it gets a new one.
type record struct {
	entity      entity.Entity
	composition entity.Composition
	transform   *transform.Component // nil if it has none
	namedParent entity.ID            // by the transform
	parent      entity.ID            // zero unless that is sent too
	index       uint32
	active      bool
	teleported  bool
	hasRare     bool
	private     *track // for the owner, if there are fields for that alone
	lastPose    geom.Transform
	trail       trail
	public      track

	resting schema.Pose // until it has a trail
	id      entity.ID
	name    string
	system  bool
	owner   uint32
	parts   []entity.Component
	policy  func() Policy
	scope   Scope
	prefab  *schema.Prefab // nil if it was made in code
	origin  prefab.Origin
}

func (r *record) trackFor(player uint32) *track {
	if r.private != nil && r.owner == player {
		return r.private
	}
	return &r.public
}

// describe gives an entity a new record, which the clients that see it will be sent.
func (s *Source) describe(e entity.Entity) error {
	r := s.newRecord(e)
	if err := s.checkRegistered(r); err != nil {
		return err
	}
	s.records = lengthen(s.records, int(r.index)+1)
	s.summaries = lengthen(s.summaries, len(s.records))
	grow(len(s.records), &s.everywhere, &s.present, &s.children, &s.changed, &s.redescribed, &s.gone)
	if old := s.records[r.index]; old != nil && old.entity == e {
		s.inherit(r, old)
	} else if old != nil {
		s.remove(old)
	}
	if err := s.start(r, &r.public, false); err != nil {
		return err
	}
	if r.owner != 0 {
		s.owned[r.owner] = append(s.owned[r.owner], r)
		if r.private = new(track); s.start(r, r.private, true) != nil || !r.private.binding.Has(schema.Owner) {
			r.private = nil
		}
	}
	if r.policy != nil {
		s.policed = append(s.policed, r)
	}
	r.hasRare = r.trackFor(r.owner).binding.Has(schema.Rare)
	s.records[r.index], s.summaries[r.index] = r, summary{s.updates, s.updates, r.trail, 1}
	s.present.add(r.index)
	s.redescribed.add(r.index)
	s.children.set(r.index, r.parent != 0)
	s.everywhere.set(r.index, s.isEverywhere(r))
	return nil
}

// inherit keeps where an entity has been, for rewinds, unless that was under another parent.
func (s *Source) inherit(r, old *record) {
	r.resting.KeepJumps(s.poseAt(s.updates, old), old.teleported)
	if old.trail != 0 && old.parent == r.parent {
		r.trail = old.trail
		*s.trails.at(s.updates, r.trail) = r.resting
	} else {
		s.trails.remove(old.trail)
	}
}

func (s *Source) newRecord(e entity.Entity) *record {
	components := e.Components()
	r := &record{
		entity: e, id: e.ID(), index: uint32(e.ID().Index()), composition: e.Composition(), transform: transform.Type.Get(e),
		name: e.Name(), active: e.State() == entity.Active, owner: s.Owner(e.ID()),
		parts: schema.Parts(components), policy: s.Policy(e),
	}
	if r.namedParent = r.parentID(); isSent(s.world.Entity(r.namedParent)) {
		r.parent = r.namedParent
	}
	r.lastPose = r.pose()
	r.resting = s.Grid.Round(r.lastPose)
	if len(components) == 1 && components[0].Type.Descriptor().Kind != entity.Standard {
		r.system, r.scope = true, Nobody
		if t := components[0].Type; t.Descriptor().Kind == entity.WorldSystem && len(r.parts) == 1 {
			if plan, err := s.Catalog.Plan(t); err != nil || plan.Has(schema.All) {
				r.scope = Everyone
			}
		}
		scope := r.scope
		r.policy = func() Policy { return Policy{scope, 1} }
	}
	if origin, ok := prefab.OriginOf(e); ok && origin.Index >= 0 {
		// One from a saved game may be of a prefab that has changed since, or that was never a file.
		if p, err := s.Catalog.Prefab(s.world, origin.Prefab); err == nil && p.Holds(origin) {
			r.prefab, r.origin = p, origin
		}
	}
	return r
}

// checkRegistered refuses fields that no client could know the form of.
func (s *Source) checkRegistered(r *record) error {
	for _, part := range r.parts {
		plan, err := s.Catalog.Plan(part.Type)
		if err != nil {
			return err
		}
		if plan.Has(schema.All|schema.Owner) && s.world.Registry().Gem(part.Type) == "" {
			return fmt.Errorf("entity %q: %s has net tags, but is not registered; list it in its module's Components", r.name, part.Type.Name())
		}
	}
	return nil
}

func (s *Source) remove(r *record) {
	s.trails.remove(r.trail)
	s.records[r.index] = nil
	s.gone.add(r.index)
	for _, set := range []bitset{s.everywhere, s.present, s.children, s.changed, s.redescribed} {
		set.remove(r.index)
	}
}
