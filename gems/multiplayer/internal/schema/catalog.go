package schema

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/multiplayer/internal/wire"
	"github.com/facet-engine/facet/prefab"
)

// A Catalog holds the plans of an application's component types, and what it has
// worked out about its prefabs. It is safe for concurrent use. The zero value is empty.
type Catalog struct {
	plans   sync.Map // of *Plan, by entity.Type
	prefabs sync.Map // of *Prefab, by *prefab.Spawnable
}

// Plan returns the plan of a component type. An error names the type and the field.
func (c *Catalog) Plan(t entity.Type) (*Plan, error) {
	if p, ok := c.plans.Load(t); ok {
		return p.(*Plan), nil
	}
	p, err := NewPlan(t.Struct().Go)
	if err != nil {
		return nil, fmt.Errorf("component %s: %w", t.Name(), err)
	}
	c.plans.Store(t, p)
	return p, nil
}

// Parts returns those of some components that both sides must have, by ascending id.
func Parts(components []entity.Component) []entity.Component {
	components = slices.DeleteFunc(slices.Clone(components), func(c entity.Component) bool { return !IsShared(c.Type) })
	slices.SortFunc(components, func(a, b entity.Component) int { return cmp.Compare(a.ID, b.ID) })
	return components
}

// IsShared reports whether the components of a type come and go as the server's do.
func IsShared(t entity.Type) bool { return !t.Descriptor().Transient && t != prefab.MemberType }

// SamePart reports whether two components have one type and one id.
func SamePart(a, b entity.Component) bool { return a.Type == b.Type && a.ID == b.ID }

// Bind returns the binding of some [Parts], as their owner sees them or as others do.
func (c *Catalog) Bind(parts []entity.Component, forOwner bool) (Binding, error) {
	var b Binding
	for _, part := range parts {
		p, err := c.Plan(part.Type)
		if err != nil {
			return Binding{}, err
		}
		if p.flags == 0 {
			continue
		}
		b.parts = append(b.parts, part.Value)
		b.slots, b.blobs = b.bind(b.slots, p.slots, forOwner), b.bind(b.blobs, p.blobs, forOwner)
	}
	return b, nil
}

// bind adds fields of the latest part to a list.
func (b *Binding) bind(list []bound, fields []field, forOwner bool) []bound {
	part := len(b.parts) - 1
	value := reflect.ValueOf(b.parts[part]).Elem()
	for i := range fields {
		if f := &fields[i]; forOwner || f.flags&Owner == 0 {
			list = append(list, bound{value.FieldByIndex(f.index), f, part})
			b.flags |= f.flags
		}
	}
	return list
}

// Base returns the state that a [wire.Show] of some parts is a difference from. It has
// no pose, and the values that an entity of a prefab is made with, or else the defaults.
func (c *Catalog) Base(parts, authored []entity.Component, forOwner bool) (State, error) {
	parts = slices.Clone(parts)
	for i, part := range parts {
		if at := slices.IndexFunc(authored, func(a entity.Component) bool { return SamePart(a, part) }); at >= 0 {
			parts[i] = authored[at]
		} else {
			parts[i] = part.Type.New()
		}
	}
	b, err := c.Bind(parts, forOwner)
	s := b.NewState()
	new(Sampler).SampleFields(s, &b, 0)
	return s, err
}

// A Prefab is what both sides know of a prefab without sending it. Treat it as read-only.
type Prefab struct {
	Ref       prefab.Ref
	Spawnable *prefab.Spawnable
	Entities  []Authored
	// Hash sums up the entities' names and bases.
	Hash uint64
}

// Holds reports whether an entity's place in the prefab is still the one that it names.
func (p *Prefab) Holds(o prefab.Origin) bool {
	return o.Index < len(p.Entities) && p.Entities[o.Index].Key == o.Key
}

// An Authored is one entity of a [Prefab].
type Authored struct {
	Key   uint64 // as in a [prefab.Origin]
	Name  string
	Parts []entity.Component
	// Base is [Catalog.Base] of the parts, for others than the owner.
	Base State
}

// Prefab loads a prefab of w's application.
func (c *Catalog) Prefab(w *entity.World, ref prefab.Ref) (*Prefab, error) {
	library, ok := prefab.SharedLibrary.Get(w)
	if !ok {
		return nil, prefab.ErrNoLibrary
	}
	s, err := library.Load(ref)
	if err != nil {
		return nil, err
	}
	if p, ok := c.prefabs.Load(s); ok {
		return p.(*Prefab), nil
	}
	p := &Prefab{Ref: ref, Spawnable: s}
	var summary strings.Builder
	for i := range s.Len() {
		components := s.Components(i)
		a := Authored{Name: s.Name(i), Parts: Parts(components)}
		for _, c := range components {
			if member, ok := c.Value.(*prefab.Member); ok {
				a.Key = member.Key
			}
		}
		base, err := c.Base(a.Parts, a.Parts, true)
		if err != nil {
			return nil, err
		}
		fmt.Fprintf(&summary, "%q %v %q\n", a.Name, base.Slots, base.Blobs)
		a.Base, _ = c.Base(a.Parts, a.Parts, false) // the same plans
		p.Entities = append(p.Entities, a)
	}
	p.Hash = Hash(summary.String())
	kept, _ := c.prefabs.LoadOrStore(s, p)
	return kept.(*Prefab), nil
}

// Versions lists the hashes of the registered types that have fields to send.
func (c *Catalog) Versions(types *entity.Registry) (versions []wire.Version, err error) {
	for _, t := range types.Types() {
		if kind := t.Descriptor().Kind; kind != entity.Standard && kind != entity.WorldSystem {
			continue
		}
		p, err := c.Plan(t)
		if err != nil {
			return nil, err
		}
		if p.flags != 0 {
			versions = append(versions, wire.Version{Name: "component " + t.Name(), Hash: p.Hash ^ Hash(t.Descriptor().UUID)})
		}
	}
	return versions, nil
}
