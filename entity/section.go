package entity

import (
	"bytes"
	"slices"

	"github.com/facet-engine/facet/entity/internal/store"
	"github.com/facet-engine/facet/problem"
)

// A Saver is state that is not a component and that is saved with its world, such
// as a Gem's own tables. T is the form that it is saved in. As with a component, a
// file holds only T's exported fields; a checkpoint holds all of it.
//
// A Saver may also have this method, which is called once the components are
// running again, and returns what could not be brought back:
//
//	Restored(from *T) problem.List
//
// If *T has the method Check() error, a restore calls it before it changes anything.
// If it has Unsaved() error, that says what Save had to leave out, and a snapshot is refused.
type Saver[T any] interface {
	// Save fills a T, which holds what an earlier call left or else is zero.
	Save(into *T)
	// Load is called when the saved entities have their values, before any of them
	// is initialised. If none was saved, it gets what Save gave when the section was
	// new. It must not change the T, or share memory with it.
	Load(from *T)
}

// A SectionOf declares a [Local] that is saved. It is also a [Type], which a
// module lists among its Components so that a restore can find it.
type SectionOf[S any] struct {
	declared
	local  int
	create func(*World) S
}

// DefineSection declares a section, which create makes on first use in each world.
// Of the descriptor, only Name, UUID, Version and Upgrade count.
func DefineSection[T any, S Saver[T]](d Descriptor, create func(*World) S) *SectionOf[S] {
	t := &SectionOf[S]{declared: declared{typeInfo{stored: store.TypeOf[T](), defaults: pointer(new(T))}}, local: newLocalIndex()}
	t.create = func(w *World) S {
		saver := create(w)
		s := &section{
			info: &t.core, initial: pointer(new(T)),
			save: func(into pointer) { saver.Save((*T)(into)) },
			load: func(from pointer) { saver.Load((*T)(from)) },
		}
		if hook, ok := any(saver).(interface{ Restored(*T) problem.List }); ok {
			s.restored = func(from pointer) problem.List { return hook.Restored((*T)(from)) }
		}
		w.setLocal(t.local, saver)
		s.save(s.initial)
		at, _ := slices.BinarySearchFunc(w.sections, s, func(a, b *section) int { return store.Compare(&a.info.stored, &b.info.stored) })
		w.sections = slices.Insert(slices.Clip(w.sections), at, s) // a loop over the list may have caused this
		return saver
	}
	t.core.attach = func(w *World) { t.Get(w) }
	d.Kind, d.Transient = Section, false
	t.core.describe(t, d, nil)
	return t
}

// Get returns w's value.
func (t *SectionOf[S]) Get(w *World) S {
	if saver, ok := w.local(t.local).(S); ok {
		return saver
	}
	return t.create(w)
}

// A section is a Saver in one world, with its types erased.
type section struct {
	info       *typeInfo
	initial    pointer // what it saved when it was new
	save, load func(pointer)
	restored   func(pointer) problem.List // may be nil
}

// A savedSection is what a section's Save gave.
type savedSection struct {
	info           *typeInfo
	value, initial pointer
}

// blank reports whether it says no more than a section that was never used.
func (s savedSection) blank() bool { return s.same(s.initial) }

func (s savedSection) same(other pointer) bool {
	plan := s.info.stored.Plan
	return bytes.Equal(plan.AppendForHash(nil, s.value), plan.AppendForHash(nil, other))
}

// saveSections reuses the values that the list holds.
func (w *World) saveSections(list []savedSection) []savedSection {
	sections := w.sections
	list = append(list, make([]savedSection, max(0, len(sections)-len(list)))...)[:len(sections)]
	for i, s := range sections {
		if list[i].info != s.info {
			list[i] = savedSection{s.info, s.info.stored.Clone(s.info.defaults), s.initial}
		}
		s.save(list[i].value)
	}
	return list
}

// valueOfSection returns the initial value if the list has none of that type.
func valueOfSection(list []savedSection, t *typeInfo, initial pointer) pointer {
	if i := slices.IndexFunc(list, func(s savedSection) bool { return s.info == t }); i >= 0 {
		return list[i].value
	}
	return initial
}

func (w *World) loadSections(list []savedSection) {
	for _, s := range list {
		s.info.attach(w)
	}
	for _, s := range w.sections {
		s.load(valueOfSection(list, s.info, s.initial))
	}
}

// finishSections includes those that the components have made since loadSections.
func (w *World) finishSections(list []savedSection) (lost problem.List) {
	for _, s := range w.sections {
		if s.restored != nil {
			lost = append(lost, s.restored(valueOfSection(list, s.info, s.initial))...)
		}
	}
	return lost
}
