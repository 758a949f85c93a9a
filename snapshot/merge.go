package snapshot

import (
	"bytes"
	"reflect"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/internal/values"
	"github.com/facet-engine/facet/property"
)

// A merger does three-way merges of a saved value, its old source and its new one.
type merger struct {
	plans   map[*property.Type]*values.Plan
	tallies map[string]tally // by the path of a field
	a, b    []byte           // scratch
}

// A tally counts the values that have followed an edit, and those that have not.
type tally struct{ applied, kept int }

func newMerger() merger {
	return merger{plans: map[*property.Type]*values.Plan{}, tallies: map[string]tally{}}
}

// merge gives each part of saved that equals the old one the new one. Structs go
// field by field, maps key by key, and lists of one length item by item. Anything
// else is one value, a vector included. All three must have addresses.
func (m *merger) merge(path string, t *property.Type, saved, old, now reflect.Value) {
	switch {
	case m.same(t, old, now):
	case t.Kind == property.Struct:
		for _, f := range t.Fields {
			m.merge(path+"."+f.Name, f.Type, saved.FieldByIndex(f.Index), old.FieldByIndex(f.Index), now.FieldByIndex(f.Index))
		}
	case m.same(t, saved, now):
	case m.same(t, saved, old) && m.usable(t, now):
		m.plan(t).Copy(values.Address(saved), values.Address(now))
		m.count(path, true)
	case t.Kind == property.List && saved.Len() == old.Len() && old.Len() == now.Len():
		for i := range saved.Len() {
			m.merge(path, t.Elem, saved.Index(i), old.Index(i), now.Index(i))
		}
	case t.Kind == property.Map:
		m.mergeMap(path, t, saved, old, now)
	default:
		m.count(path, false)
	}
}

func (m *merger) mergeMap(path string, t *property.Type, saved, old, now reflect.Value) {
	for key, before := range old.Seq2() {
		mine, after := saved.MapIndex(key), now.MapIndex(key)
		switch before = m.clone(t.Elem, before); {
		case mine.IsValid() && after.IsValid():
			mine = m.clone(t.Elem, mine)
			m.merge(path, t.Elem, mine, before, m.clone(t.Elem, after))
			saved.SetMapIndex(key, mine)
		case mine.IsValid():
			untouched := m.same(t.Elem, m.clone(t.Elem, mine), before)
			if m.count(path, untouched); untouched {
				saved.SetMapIndex(key, reflect.Value{})
			}
		}
	}
	for key, after := range now.Seq2() {
		if old.MapIndex(key).IsValid() || saved.MapIndex(key).IsValid() {
			continue
		}
		if saved.IsNil() {
			saved.Set(reflect.MakeMap(t.Go))
		}
		if after = m.clone(t.Elem, after); m.usable(t.Elem, after) {
			saved.SetMapIndex(key, after)
			m.count(path, true)
		}
	}
}

func (m *merger) count(path string, applied bool) {
	t := m.tallies[path]
	if applied {
		t.applied++
	} else {
		t.kept++
	}
	m.tallies[path] = t
}

// same takes an empty list or map for a nil one.
func (m *merger) same(t *property.Type, a, b reflect.Value) bool {
	plan := m.plan(t)
	m.a, m.b = plan.AppendForHash(m.a[:0], values.Address(a)), plan.AppendForHash(m.b[:0], values.Address(b))
	return bytes.Equal(m.a, m.b)
}

// usable reports whether all the entities that v refers to have been spawned.
func (m *merger) usable(t *property.Type, v reflect.Value) bool {
	ok := true
	values.Visit(m.plan(t), values.Address(v), property.EntityRef, func(id *entity.ID) { ok = ok && *id != absent })
	return ok
}

// clone returns a deep copy that has an address.
func (m *merger) clone(t *property.Type, v reflect.Value) reflect.Value {
	c := reflect.New(t.Go).Elem()
	c.Set(v)
	m.plan(t).Unshare(values.Address(c))
	return c
}

func (m *merger) plan(t *property.Type) *values.Plan {
	if m.plans[t] == nil {
		m.plans[t] = values.Compile(t)
	}
	return m.plans[t]
}
