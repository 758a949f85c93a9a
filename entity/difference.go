package entity

import (
	"iter"
	"slices"

	"github.com/facet-engine/facet/internal/values"
	"github.com/facet-engine/facet/property"
)

// A Difference is one thing that two checkpoints disagree on.
type Difference struct {
	Kind DifferenceKind
	// Entity is zero for a section.
	Entity ID
	// Name and State are the entity's, in the later checkpoint if it is there.
	Name  string
	State State
	// Before and After are the component or the section, where there is one. Their
	// values belong to the checkpoints: read only their exported fields, and do not keep them.
	Before, After Component
}

// A DifferenceKind says what has happened between two checkpoints.
type DifferenceKind uint8

// The kinds. A new entity gives EntitySpawned and then a ComponentAdded for each of
// its components. One that has gone gives only EntityDestroyed.
const (
	EntitySpawned DifferenceKind = iota + 1
	EntityDestroyed
	EntityChanged // its name or its state
	ComponentAdded
	ComponentRemoved
	ValueChanged
)

func (k DifferenceKind) String() string {
	return nameOf(k, "invalid", "spawned", "destroyed", "changed", "added", "removed", "value changed")
}

// Fields returns the fields that differ in a [ValueChanged].
func (d Difference) Fields() (fields []*property.Field) {
	if d.Kind != ValueChanged {
		return nil
	}
	t := d.After.Type.info()
	for i, plan := range t.fieldPlans() {
		if !plan.Equal(t.stored.Unbox(d.Before.Value), t.stored.Unbox(d.After.Value)) {
			fields = append(fields, &t.described.Fields[i])
		}
	}
	return fields
}

// compileFields returns a plan for each field alone.
func (t *typeInfo) compileFields() (plans []*values.Plan) {
	for i := range t.described.Fields {
		only := *t.described
		only.Fields = only.Fields[i : i+1]
		plans = append(plans, values.Compile(&only))
	}
	return plans
}

// Differences yields what has changed from one checkpoint to another, by ascending
// [ID.Index], and then the sections. They may be of different worlds, whose
// entities are matched by id. Do not fill either during the loop.
func Differences(from, to *Checkpoint) iter.Seq[Difference] {
	return func(yield func(Difference) bool) {
		for index := range uint32(max(len(from.records), len(to.records))) {
			if !compareEntities(from, to, index, yield) {
				return
			}
		}
		for i, s := range slices.Concat(to.sections, from.sections) {
			before, after := valueOfSection(from.sections, s.info, s.initial), valueOfSection(to.sections, s.info, s.initial)
			repeat := i >= len(to.sections) && slices.ContainsFunc(to.sections, func(o savedSection) bool { return o.info == s.info })
			p := part{info: s.info}
			if !repeat && !(savedSection{info: s.info, value: before}).same(after) && !yield(Difference{Kind: ValueChanged, Before: p.component(before), After: p.component(after)}) {
				return
			}
		}
	}
}

// compareEntities returns false if yield did.
func compareEntities(from, to *Checkpoint, index uint32, yield func(Difference) bool) bool {
	before, after := from.record(index), to.record(index)
	if before != nil && (after == nil || from.id(index) != to.id(index)) {
		if !yield(Difference{Kind: EntityDestroyed, Entity: from.id(index), Name: *before.name}) {
			return false
		}
		before = nil
	}
	if after == nil {
		return true
	}
	tell := func(kind DifferenceKind, was, is Component) bool {
		return yield(Difference{kind, to.id(index), *after.name, after.state, was, is})
	}
	had, more := &noComponents, true
	if before == nil {
		more = tell(EntitySpawned, Component{}, Component{})
	} else if had = before.composition; before.state != after.state || *before.name != *after.name {
		more = tell(EntityChanged, Component{}, Component{})
	}
	for p := range had.saved() {
		if more && after.composition.twinOf(p) == nil {
			more = tell(ComponentRemoved, p.component(from.cell(index, p)), Component{})
		}
	}
	for p := range after.composition.saved() {
		switch old := had.twinOf(p); {
		case !more:
		case old == nil:
			more = tell(ComponentAdded, Component{}, p.component(to.cell(index, p)))
		case !p.info.stored.Plan.Equal(from.cell(index, old), to.cell(index, p)):
			more = tell(ValueChanged, old.component(from.cell(index, old)), p.component(to.cell(index, p)))
		}
	}
	return more
}

// twinOf returns the part with the same type and id as p, or nil.
func (c *composition) twinOf(p *part) *part {
	if i := c.indexOfID(p.id); i >= 0 && c.parts[i].info == p.info {
		return &c.parts[i]
	}
	return nil
}
