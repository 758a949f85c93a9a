package prefab

import (
	"fmt"
	"slices"

	"github.com/facet-engine/facet/entity"
)

// A Spawnable is a compiled prefab. It is immutable, so worlds on any goroutine
// can share it.
type Spawnable struct {
	ref      Ref
	level    bool
	entities []compiled // the root, then parents before children
	prefabs  []Ref
}

// A compiled is one entity of a spawnable. In its template, a reference holds
// the place of its target in the spawnable, counted from 1.
type compiled struct {
	template *entity.Template
	path     string
	inactive bool
	remaps   []remap
}

// Len returns the number of entities that each spawn makes.
func (s *Spawnable) Len() int { return len(s.entities) }

// Name returns the name that [Instance.Entities][i] is made with.
func (s *Spawnable) Name(i int) string { return s.entities[i].template.Name() }

// StartsActive reports whether a spawn activates [Instance.Entities][i].
func (s *Spawnable) StartsActive(i int) bool { return !s.entities[i].inactive }

// Components returns copies of the components that [Instance.Entities][i] is made
// with. A reference in them holds the index of its target, plus 1.
func (s *Spawnable) Components(i int) []entity.Component { return s.entities[i].template.Components() }

// Prefabs returns the prefabs that the spawnable's properties name, sorted.
func (s *Spawnable) Prefabs() []Ref { return slices.Clone(s.prefabs) }

// Spawn creates the prefab's entities in w, points their references at each
// other and applies the options in order. It then initialises all of them, and
// activates those that start active, parents first. A failure leaves nothing.
func (s *Spawnable) Spawn(w *entity.World, options ...Option) (Instance, error) {
	ids, spawned := make([]entity.ID, len(s.entities)), false
	defer func() {
		if !spawned { // deferred, as an option's func may panic
			Instance{Entities: ids}.Despawn(w)
		}
	}()
	if err := s.spawn(w, ids, options); err != nil {
		return Instance{}, fmt.Errorf("spawning %s: %w", s.ref, err)
	}
	spawned = true
	return Instance{Root: ids[0], Entities: ids}, nil
}

func (s *Spawnable) spawn(w *entity.World, ids []entity.ID, options []Option) error {
	if err := s.Create(w, ids); err != nil {
		return err
	}
	if s.level {
		loosen(w, ids)
	}
	for i := range options {
		if err := options[i].apply(w, ids); err != nil {
			return err
		}
	}
	asLevel := slices.ContainsFunc(options, func(o Option) bool { return o.kind == setLevel })
	if asLevel {
		for handler := range LevelBus.All(w) {
			handler(s.ref, Instance{Root: ids[0], Entities: ids})
		}
	}
	// One entity may destroy another as it starts, which is no failure.
	for _, id := range ids {
		if e := w.Entity(id); e.Alive() {
			if err := e.Init(); err != nil {
				return err
			}
		}
	}
	for i, id := range ids {
		if e := w.Entity(id); !s.entities[i].inactive && e.Alive() {
			if err := e.Activate(); err != nil {
				return err
			}
		}
	}
	if asLevel {
		for handler := range LevelStartedBus.All(w) {
			handler(s.ref)
		}
	}
	return nil
}

// Create is the first step of a spawn, for a program that starts the entities itself. It
// takes an id for each entity. For each that is not alive it puts in that of a new
// [entity.Constructed] one, whose references point at the others.
func (s *Spawnable) Create(w *entity.World, ids []entity.ID) error {
	var few [8]int
	made := few[:0]
	for i := range s.entities {
		if ids[i] != 0 && w.Entity(ids[i]).Alive() {
			continue
		}
		e, err := s.entities[i].template.Create(w)
		if err != nil {
			return err
		}
		if ids[i] = e.ID(); len(s.entities[i].remaps) > 0 {
			made = append(made, i)
		}
		memberType.Get(e).Root = ids[0]
	}
	for _, i := range made {
		for _, r := range s.entities[i].remaps {
			c, _ := w.Entity(ids[i]).Component(r.component)
			r.apply(c, ids)
		}
	}
	return nil
}
