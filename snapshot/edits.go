package snapshot

import (
	"maps"
	"reflect"
	"slices"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/entity/image"
	"github.com/facet-engine/facet/internal/values"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/problem"
	"github.com/facet-engine/facet/property"
	"github.com/facet-engine/facet/transform"
)

// What the restore of a snapshot from [Sources.Follow] also reports.
const (
	AppliedEdit problem.Code = "applied_edit" // a field has a new value in its source
	SkippedEdit problem.Code = "skipped_edit" // a prefab cannot be loaded, or has changed in more than its values
)

// absent stands for an entity of a prefab that a spawn of it never had.
const absent = ^entity.ID(0)

// A reviser applies the edits of the sources to a restore's decoded values.
type reviser struct {
	*restorer
	merger
	sources  *Sources
	entities []savedEntity
	alive    map[entity.ID]bool
	spawned  map[place]*savedEntity
	edits    map[prefab.Ref]*edit
	defaults []entity.Component // as they were
	now      map[entity.Type]any
}

type savedEntity struct {
	id         entity.ID
	active     bool
	components []entity.Component // in the restore's columns
	member     *prefab.Member     // nil if it was made in code
}

// A place is one entity of one spawn.
type place struct {
	root entity.ID
	key  uint64
}

// An edit is a prefab before and after, by the keys of its entities.
type edit struct {
	old, new           map[uint64][]entity.Component
	oldIndex, newIndex map[uint64]int
	rootKey            uint64
}

func (x *Sources) applyEdits(r *restorer) {
	sources, err := readSources(r.snapshot)
	if err != nil {
		r.report(SkippedEdit, problem.Warning, "start again to see them", "edits to defaults and prefabs are not applied, because %v", err)
	}
	if len(sources) == 0 {
		return
	}
	rev := &reviser{
		restorer: r, sources: x, merger: newMerger(), defaults: sources[0].decode(r.registry)[0], now: map[entity.Type]any{},
		alive: map[entity.ID]bool{}, spawned: map[place]*savedEntity{}, edits: map[prefab.Ref]*edit{},
	}
	for i := range sources[1:] {
		rev.compare(&sources[i+1])
	}
	rev.listEntities()
	var transforms []transform.Revision
	for i := range rev.entities {
		if revision := rev.revise(&rev.entities[i]); revision.Saved != nil {
			transforms = append(transforms, revision)
		}
	}
	transform.Revise(transforms, func(field string, applied bool) { rev.count(transform.Type.Name()+"."+field, applied) })
	for _, field := range slices.Sorted(maps.Keys(rev.tallies)) {
		if t := rev.tallies[field]; t.kept == 0 {
			r.report(AppliedEdit, problem.Note, "", "%s: the new value is applied (%d)", field, t.applied)
		} else {
			r.report(AppliedEdit, problem.Note, "", "%s: the new value is applied (%d), except where the game has another (%d)", field, t.applied, t.kept)
		}
	}
}

// compare loads a prefab as it is now.
func (x *reviser) compare(old *source) {
	now, err := x.sources.load(old.Prefab)
	if err != nil {
		x.sources.keep(old)
		x.report(SkippedEdit, problem.Warning, "", "the entities of %s are left as they are: %v", old.Prefab, err)
		now = old
	}
	e := &edit{old: old.decode(x.registry), new: now.decode(x.registry), oldIndex: indexes(old.Keys), newIndex: indexes(now.Keys)}
	x.edits[old.Prefab], e.rootKey = e, old.Keys[0]
	alike := func(a, b []entity.Component) bool {
		return len(a) == len(b) && !slices.ContainsFunc(a, func(c entity.Component) bool { return counterpart(c, a, b) == nil })
	}
	if !maps.EqualFunc(e.old, e.new, alike) {
		x.report(SkippedEdit, problem.Warning, "only later spawns will show that, so start the level again", "%s, or a prefab in it, has gained or lost entities or components", old.Prefab)
	}
}

func indexes(keys []uint64) map[uint64]int {
	index := make(map[uint64]int, len(keys))
	for i, key := range keys {
		index[key] = i
	}
	return index
}

func (x *reviser) listEntities() {
	world := &x.snapshot.content.World
	x.entities = make([]savedEntity, len(world.Entities))
	next := make([]int, len(x.types))
	for i, saved := range world.Entities {
		e := &x.entities[i]
		e.id, e.active = entity.ID(world.ID(saved)), saved.State == image.Active
		for _, p := range world.Compositions[saved.Composition].Parts {
			if t := x.types[p.Type]; t != nil {
				value := x.columns[p.Type].Values.Index(next[p.Type]).Addr().Interface()
				e.components = append(e.components, entity.Component{Type: t, ID: entity.ComponentID(p.ID), Value: value})
				next[p.Type]++
			}
		}
		x.alive[e.id] = true
		if m := valueIn[prefab.Member](e.components); m != nil && m.Prefab != "" {
			e.member, x.spawned[place{m.Root, m.Key}] = m, e
		}
	}
}

// revise merges an entity's components, and returns what is to become of its transform.
func (x *reviser) revise(e *savedEntity) (r transform.Revision) {
	if m := e.member; m != nil && x.edits[m.Prefab] != nil {
		if index, ok := x.edits[m.Prefab].newIndex[m.Key]; ok {
			m.Index = index
		} else {
			m.Index = -1
		}
	}
	for _, c := range e.components {
		if c.Type == prefab.MemberType {
			continue
		}
		old, now := x.versions(e, c)
		edited := old != nil && now != nil && !x.same(c.Type.Struct(), reflect.ValueOf(old).Elem(), reflect.ValueOf(now).Elem())
		if edited {
			old, now = x.resolve(e, c.Type, old), x.resolve(e, c.Type, now)
		}
		if saved, ok := c.Value.(*transform.Component); ok {
			if r = (transform.Revision{ID: e.id, Active: e.active, Saved: saved}); edited {
				r.Old, r.New = old.(*transform.Component), now.(*transform.Component)
			}
		} else if edited {
			x.merge(c.Type.Name(), c.Type.Struct(), reflect.ValueOf(c.Value).Elem(), reflect.ValueOf(old).Elem(), reflect.ValueOf(now).Elem())
		}
	}
	return r
}

// versions returns what a component was made from, and what it would be made from
// now. Either is nil if that is not known.
func (x *reviser) versions(e *savedEntity, c entity.Component) (old, now any) {
	if m := e.member; m != nil {
		edit := x.edits[m.Prefab]
		if edit == nil || edit.old[m.Key] == nil {
			return nil, nil
		}
		if before := counterpart(c, e.components, edit.old[m.Key]); before != nil {
			if after := counterpart(*before, edit.old[m.Key], edit.new[m.Key]); after != nil {
				now = after.Value
			}
			return before.Value, now
		}
	}
	if x.now[c.Type] == nil {
		x.now[c.Type] = c.Type.New().Value
	}
	if i := slices.IndexFunc(x.defaults, func(d entity.Component) bool { return d.Type == c.Type }); i >= 0 {
		old = x.defaults[i].Value
	}
	return old, x.now[c.Type]
}

// counterpart finds c, one of own, among the components of another version of its
// entity. A file need not give ids, and then they shift as it is edited. So where
// both have as many of the type, but under other ids, their order decides.
func counterpart(c entity.Component, own, others []entity.Component) *entity.Component {
	ids := func(components []entity.Component) (ids []entity.ComponentID) {
		for _, other := range components {
			if other.Type == c.Type {
				ids = append(ids, other.ID)
			}
		}
		slices.Sort(ids)
		return ids
	}
	id := c.ID
	if mine, theirs := ids(own), ids(others); len(mine) == len(theirs) {
		id = theirs[slices.Index(mine, id)]
	}
	if i := slices.IndexFunc(others, func(other entity.Component) bool { return other.Type == c.Type && other.ID == id }); i >= 0 {
		return &others[i]
	}
	return nil
}

// resolve returns a copy of a source's value that refers to the entities of e's spawn.
func (x *reviser) resolve(e *savedEntity, t entity.Type, value any) any {
	plan := x.plan(t.Struct())
	if e.member == nil || !plan.Holds(property.EntityRef) {
		return value
	}
	resolved := x.clone(t.Struct(), reflect.ValueOf(value).Elem())
	values.Visit(plan, values.Address(resolved), property.EntityRef, func(id *entity.ID) {
		if *id != 0 {
			*id = x.find(e.member, uint64(*id))
		}
	})
	return resolved.Addr().Interface()
}

// find returns the id that an entity has in a spawn, or had until it was destroyed.
func (x *reviser) find(in *prefab.Member, key uint64) entity.ID {
	if e := x.spawned[place{in.Root, key}]; e != nil {
		return e.id
	}
	edit := x.edits[in.Prefab]
	index, known := edit.oldIndex[key]
	if root := x.spawned[place{in.Root, edit.rootKey}]; known && root != nil && index < len(root.member.Instance) && !x.alive[root.member.Instance[index]] {
		return root.member.Instance[index]
	}
	return absent
}
