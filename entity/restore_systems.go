package entity

import (
	"fmt"
	"slices"

	"github.com/facet-engine/facet/entity/image"
	"github.com/facet-engine/facet/internal/values"
	"github.com/facet-engine/facet/property"
)

// A restoredSystem is a system component that runs once a restore is done.
type restoredSystem struct {
	restored   // with no Entity if it is not in the image
	part       part
	running    pointer // if set, has the properties that it was running with
	keepsGoing bool    // it is running, with the id that it was saved with
}

// planSystems works out which system components run afterwards: those that were
// saved, and those that are running now.
//
// A System component may hold a listener or a pool, so it is left running if it
// can be. It cannot if it has another id than the saved one, which its contexts
// carry, or if its saved state stands for other connections than it has. Then it
// is restarted, with all that came after it and so may need it.
func (x *restore) planSystems(saved []restored) error {
	w := x.w
	for _, e := range saved {
		parts := x.compositions[e.Composition].parts
		switch {
		case len(parts) == 0:
		case parts[0].info.descriptor.Kind == System && !w.main:
			x.outcome.Foreign = append(x.outcome.Foreign, x.image.Compositions[e.Composition].Parts[0].Type)
		case x.system(parts[0].info) != nil:
			return fmt.Errorf("%w: the system component %s was saved twice", ErrDuplicateType, parts[0].info.Name())
		default:
			x.systems = append(x.systems, restoredSystem{restored: e, part: parts[0]})
		}
	}
	undisturbed := true
	for _, e := range w.Systems() {
		r := e.record()
		running := r.composition.parts[0]
		s := x.system(running.info)
		if s == nil {
			x.systems = append(x.systems, restoredSystem{part: running})
			s = &x.systems[len(x.systems)-1]
		}
		if running.info.descriptor.Kind == System {
			undisturbed = undisturbed && s.id == e.id && s.part.serial == running.serial && !x.connectionsDiffer(e.id, running.info)
			if s.keepsGoing = undisturbed; undisturbed {
				x.kept = append(x.kept, e.id)
			}
		}
		if running.info.descriptor.Kind == System || s.Entity == nil {
			s.running = running.info.withPropertiesOf(w.cell(e.id, &running))
		}
	}
	return x.sortSystems()
}

func (x *restore) system(t *typeInfo) *restoredSystem {
	if i := slices.IndexFunc(x.systems, func(s restoredSystem) bool { return s.part.info == t }); i >= 0 {
		return &x.systems[i]
	}
	return nil
}

// withPropertiesOf returns a new component with the properties of another.
func (t *typeInfo) withPropertiesOf(other pointer) pointer {
	fresh := t.stored.Clone(t.defaults)
	values.CompileSome(t.described, func(_ string, f *property.Field) bool { return !f.State }).Copy(fresh, other)
	return fresh
}

// connectionsDiffer reports whether a running system component with state has
// another number of connections than it was saved with.
func (x *restore) connectionsDiffer(id ID, t *typeInfo) bool {
	if !slices.ContainsFunc(t.described.Fields, func(f property.Field) bool { return f.State }) {
		return false
	}
	count := func(buses []image.Bus) (n int) {
		for _, b := range buses {
			for _, c := range b.Connections {
				if c.Owner.Entity == uint64(id) {
					n++
				}
			}
		}
		return n
	}
	return count(x.image.Buses) != count(x.w.captureBuses())
}

// sortSystems checks the services, and keeps the saved order if it meets them.
func (x *restore) sortSystems() error {
	var outside []*typeInfo
	if family := x.w.family; !x.w.main {
		family.mu.RLock()
		outside = slices.Clone(family.systems)
		family.mu.RUnlock()
	}
	parts, ordered := make([]part, len(x.systems)), true
	for i, s := range x.systems {
		parts[i] = s.part
		for _, later := range x.systems[i+1:] {
			ordered = ordered && s.part.info.awaits(later.part.info) == ""
		}
	}
	if err := sortParts(parts, outside); err != nil {
		err.system = true
		return x.w.registry.Advise(err)
	}
	if !ordered {
		sorted := make([]restoredSystem, len(parts))
		for i, p := range parts {
			sorted[i] = *x.system(p.info)
		}
		x.systems = sorted
	}
	return nil
}

func (x *restore) constructSystems() {
	w := x.w
	w.systems = nil
	for i := range x.systems {
		s := &x.systems[i]
		value := s.running
		if value == nil {
			value = s.values[0]
		}
		switch t := systemTemplate(s.part, value); {
		case s.keepsGoing:
		case s.Entity == nil:
			s.id, _ = w.construct(t, false)
		default:
			c := w.forBirth(t.composition)
			w.store.Insert(c.layout, w.store.LowestFree(c.layout), uint64(s.id))
			w.settle(s.id, c, t.name, t.values)
		}
		w.systems = append(w.systems, s.id)
	}
}

func (x *restore) startSystems() error {
	w := x.w
	defer w.publishSystems()
	for _, wanted := range []transition{toInitialized, toActive} {
		for _, s := range x.systems {
			if s.Entity != nil && wanted == toActive {
				x.apply(s.restored, s.running != nil)
			}
			if w.phase = restoring; s.Entity == nil {
				w.phase = running // one that was not saved starts as usual
			}
			if err := w.requestOfSystem(s.id, wanted); err != nil {
				return err
			}
		}
	}
	w.phase = restoring
	return nil
}
