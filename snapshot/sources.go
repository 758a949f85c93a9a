package snapshot

import (
	"errors"
	"maps"
	"reflect"
	"slices"
	"sync"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/internal/values"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/property"
)

// sourcesLabel is the label that holds a snapshot's list of sources.
const sourcesLabel = "facet.sources"

// Sources are what entities are made from: the defaults of component types, and
// prefabs. They let a reload tell a value that has been edited there from one that
// the game has changed. The old program calls [Sources.Note] before it writes a
// snapshot, and the new one restores what [Sources.Follow] returns.
type Sources struct {
	types   *entity.Registry
	library *prefab.Library

	mu      sync.Mutex
	prefabs map[prefab.Ref]*source // as the live entities have them, whatever the files hold by now
}

// NewSources returns the sources of the worlds that use these types and prefabs.
func NewSources(types *entity.Registry, library *prefab.Library) *Sources {
	return &Sources{types: types, library: library, prefabs: map[prefab.Ref]*source{}}
}

// Note adds to the labels of s the sources of its entities, unless it has them
// from an earlier note. That has no effect on an ordinary restore.
func (x *Sources) Note(s *Snapshot) {
	var defaults source
	var prefabs []prefab.Ref
	counts, _ := s.content.check() // a restore reports a fault
	for i, n := range counts {
		saved := &s.content.Types[i]
		t := x.types.ByUUID(saved.UUID)
		if n == 0 || t == nil || t.Descriptor().Kind == entity.Section {
			continue
		}
		if defaults.add(0, t.New()); t == prefab.MemberType {
			prefabs = prefabsOf(saved, n)
		}
	}
	all := []source{defaults}
	for _, ref := range prefabs {
		if loaded, err := x.load(ref); err == nil { // else its entities are left as they are
			all = append(all, *loaded)
		}
	}
	if s.Labels[sourcesLabel] == "" {
		labels := map[string]string{sourcesLabel: string(sourcesPlan().Append(nil, values.Pointer(&all)))}
		maps.Copy(labels, s.Labels)
		s.Labels = labels
	}
}

// Follow returns a snapshot like s, whose restore applies the edits that have been
// made to the sources since s was noted. Each value that is still as its source had
// it becomes what the source has now. The restore reports them as [AppliedEdit].
func (x *Sources) Follow(s *Snapshot) *Snapshot {
	following := *s
	following.amend, following.file = x.applyEdits, "" // a reload's file means nothing to the user
	return &following
}

// prefabsOf returns those that a column of members names, sorted.
func prefabsOf(members *savedType, count int) []prefab.Ref {
	column, _, err := decodeColumn(members, prefab.MemberType, count)
	if err != nil {
		return nil
	}
	refs := map[prefab.Ref]bool{}
	for _, m := range column.Values.Interface().([]prefab.Member) {
		refs[m.Prefab] = true
	}
	delete(refs, "")
	return slices.Sorted(maps.Keys(refs))
}

func (x *Sources) load(ref prefab.Ref) (*source, error) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if known := x.prefabs[ref]; known != nil {
		return known, nil
	}
	spawnable, err := x.library.Load(ref)
	if err != nil {
		return nil, err
	}
	x.prefabs[ref] = sourceOf(ref, spawnable)
	return x.prefabs[ref], nil
}

// keep stands in for a prefab that cannot be loaded, so that an edit which is made
// along with a mistake is applied once that is corrected.
func (x *Sources) keep(old *source) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.prefabs[old.Prefab] = old
}

// A source is a prefab, or with no name the defaults. Its values are stored as a
// snapshot's are, so they go through the same migrations. A reference in them
// holds the key of its target.
type source struct {
	Prefab prefab.Ref
	Keys   []uint64 // of the entities, in order
	Parts  []sourcePart
	Types  []savedType

	plans []*values.Plan // of the types, while it is being made
}

type sourcePart struct {
	Key  uint64
	Type int
	ID   entity.ComponentID
}

var sourcesPlan = sync.OnceValue(func() *values.Plan { return values.Compile(describe[[]source]()) })

func sourceOf(ref prefab.Ref, spawnable *prefab.Spawnable) *source {
	s := &source{Prefab: ref}
	entities := make([][]entity.Component, spawnable.Len())
	for i := range entities {
		entities[i] = spawnable.Components(i)
		s.Keys = append(s.Keys, valueIn[prefab.Member](entities[i]).Key)
	}
	for i, components := range entities {
		for _, c := range components {
			if c.Type == prefab.MemberType || c.Type.Descriptor().Transient {
				continue
			}
			values.Visit(s.plans[s.typeOf(c.Type)], addressOf(c), property.EntityRef, func(id *uint64) {
				if *id > 0 {
					*id = s.Keys[*id-1]
				}
			})
			s.add(s.Keys[i], c)
		}
	}
	return s
}

func (s *source) typeOf(t entity.Type) int {
	uuid := t.Descriptor().UUID
	i := slices.IndexFunc(s.Types, func(saved savedType) bool { return saved.UUID == uuid })
	if i < 0 {
		i, s.Types, s.plans = len(s.Types), append(s.Types, savedTypeOf(t)), append(s.plans, values.Compile(t.Struct()))
	}
	return i
}

func (s *source) add(key uint64, c entity.Component) {
	i := s.typeOf(c.Type)
	s.Types[i].Values = s.plans[i].Append(s.Types[i].Values, addressOf(c))
	s.Parts = append(s.Parts, sourcePart{key, i, c.ID})
}

// readSources returns nothing for a snapshot that was not noted.
func readSources(s *Snapshot) (all []source, err error) {
	d := values.Decoder{Data: []byte(s.Labels[sourcesLabel])}
	if len(d.Data) == 0 {
		return nil, nil
	}
	d.Read(sourcesPlan(), values.Pointer(&all))
	for i, each := range all {
		d.Require(i == 0 || len(each.Keys) > 0)
		for _, p := range each.Parts {
			d.Require(uint(p.Type) < uint(len(each.Types)))
		}
	}
	if !d.Done() {
		return nil, errors.New("the snapshot's note of them cannot be read")
	}
	return all, nil
}

// decode returns each entity's components, by its key. One whose type has gone is
// left out, and one that cannot be upgraded has no value.
func (s *source) decode(registry *entity.Registry) map[uint64][]entity.Component {
	counts := make([]int, len(s.Types))
	for _, p := range s.Parts {
		counts[p.Type]++
	}
	types, columns := make([]entity.Type, len(s.Types)), make([]reflect.Value, len(s.Types))
	for i := range s.Types {
		if types[i] = registry.ByUUID(s.Types[i].UUID); types[i] == nil {
			continue
		}
		if column, _, err := decodeColumn(&s.Types[i], types[i], counts[i]); err == nil {
			columns[i] = column.Values
		}
	}
	entities := make(map[uint64][]entity.Component, len(s.Keys))
	for _, key := range s.Keys {
		entities[key] = []entity.Component{}
	}
	clear(counts)
	for _, p := range s.Parts {
		c := entity.Component{Type: types[p.Type], ID: p.ID}
		if column := columns[p.Type]; column.IsValid() {
			c.Value = column.Index(counts[p.Type]).Addr().Interface()
		}
		if counts[p.Type]++; c.Type != nil {
			entities[p.Key] = append(entities[p.Key], c)
		}
	}
	return entities
}

// valueIn returns the first of the components that is a T, or nil.
func valueIn[T any](components []entity.Component) *T {
	for _, c := range components {
		if value, ok := c.Value.(*T); ok {
			return value
		}
	}
	return nil
}

func addressOf(c entity.Component) values.Pointer { return reflect.ValueOf(c.Value).UnsafePointer() }
