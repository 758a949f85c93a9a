package entity

import (
	"errors"
	"fmt"
	"slices"
)

// StartSystems starts system components as one batch: it sorts them together,
// initialises all, and then activates all. They may require the services of
// those already running in w, and of the [System] components of its main world.
// A type that is running, or is given twice, is started once. After an error
// none of the batch is left.
//
// Each runs on an entity of its own, which [World.Entities] leaves out and
// which cannot be switched, changed or destroyed by hand.
func (w *World) StartSystems(components ...Component) error {
	parts, values, err := w.planSystems(components)
	if err != nil {
		return err
	}
	before := slices.Clone(w.systems)
	if err := w.startSystems(parts, values); err != nil {
		w.endSystems(slices.DeleteFunc(slices.Clone(w.systems), func(id ID) bool { return slices.Contains(before, id) }))
		return err
	}
	w.publishSystems()
	return nil
}

func (w *World) planSystems(components []Component) ([]part, map[*typeInfo]pointer, error) {
	running := w.systemTypes()
	if !w.main {
		w.family.mu.RLock()
		running = append(running, w.family.systems...)
		w.family.mu.RUnlock()
	}
	var parts []part
	values := map[*typeInfo]pointer{}
	for _, c := range components {
		p, value, err := newPart(c)
		if err != nil {
			return nil, nil, err
		}
		switch kind := p.info.descriptor.Kind; {
		case !kind.singleton():
			return nil, nil, wrongKind(p.info.Name()+" is not a system component", "set Kind in its descriptor to entity.System or entity.WorldSystem")
		case slices.Contains(running, p.info) || slices.ContainsFunc(parts, func(other part) bool { return other.info == p.info }):
			continue
		case kind == System && !w.main:
			return nil, nil, wrongKind(p.info.Name()+" is one for the application", "start it in the main world")
		}
		p.id, p.serial = 1, 1
		parts, values[p.info] = append(parts, p), value
	}
	if err := sortParts(parts, running); err != nil {
		err.system = true
		return nil, nil, w.registry.Advise(err)
	}
	return parts, values, nil
}

func (w *World) startSystems(parts []part, values map[*typeInfo]pointer) error {
	var batch []ID
	for _, p := range parts {
		e, err := systemTemplate(p, values[p.info]).Create(w)
		if err != nil {
			return err
		}
		batch, w.systems = append(batch, e.id), append(w.systems, e.id)
	}
	for _, wanted := range []transition{toInitialized, toActive} {
		for _, id := range batch {
			if err := w.requestOfSystem(id, wanted); err != nil {
				return err
			}
		}
	}
	return nil
}

func systemTemplate(p part, value pointer) *Template {
	return newTemplate(p.info.Name(), newComposition([]part{p}, true, nil), []pointer{value})
}

func (w *World) requestOfSystem(id ID, wanted transition) error {
	r := w.record(id)
	if r == nil {
		return onEntity(id.String(), ErrDestroyed) // another system component stopped it
	}
	return w.request(id, r, wanted)
}

// StopSystems deactivates the running system components of these types, in the
// reverse of their activation order, and then destroys them. It is refused if
// another system component of w requires a service that only they provide.
func (w *World) StopSystems(types ...Type) error {
	if w.loops > 0 {
		return errors.New("system components cannot be stopped inside a loop over a query's slices; stop them after it")
	}
	var leaving []ID
	var staying []*typeInfo
	for i, t := range w.systemTypes() {
		if slices.Contains(types, t.self) {
			leaving = append(leaving, w.systems[i])
		} else {
			staying = append(staying, t)
		}
	}
	for _, t := range staying {
		outside := t.missing(w.systemTypes()) // the main world provides those
		for _, key := range t.missing(staying) {
			if !slices.Contains(outside, key) {
				return fmt.Errorf("%w: system component %s still requires %s; stop it first", ErrMissingService, withGem(t.self, w.registry.Gem(t.self)), t.spelling(key))
			}
		}
	}
	w.endSystems(leaving)
	return nil
}

func (w *World) endSystems(ids []ID) {
	for _, wanted := range []transition{toInactive, toDestroyed} {
		for _, id := range slices.Backward(ids) {
			_ = w.requestOfSystem(id, wanted) // fails only if it has already ended
		}
	}
	w.forgetEndedSystems()
	w.publishSystems()
}

// publishSystems lets the other worlds of the family see the main world's services.
func (w *World) publishSystems() {
	if !w.main {
		return
	}
	w.family.mu.Lock()
	defer w.family.mu.Unlock()
	w.family.systems = slices.DeleteFunc(w.systemTypes(), func(t *typeInfo) bool { return t.descriptor.Kind != System })
}

func (w *World) forgetEndedSystems() {
	w.systems = slices.DeleteFunc(w.systems, func(id ID) bool { return w.record(id) == nil })
}

// systemTypes returns the type of each of w.systems.
func (w *World) systemTypes() []*typeInfo {
	w.forgetEndedSystems()
	types := make([]*typeInfo, len(w.systems))
	for i, id := range w.systems {
		types[i] = w.record(id).composition.parts[0].info
	}
	return types
}

// Systems returns the entities of w's system components, in activation order.
func (w *World) Systems() []Entity {
	entities := make([]Entity, 0, len(w.systems))
	for _, id := range w.systems {
		if w.record(id) != nil {
			entities = append(entities, w.Entity(id))
		}
	}
	return entities
}

// System returns the entity of the system component of type t, for
// [TypeOf.Get]. If none is running in w, it returns the zero Entity.
func (w *World) System(t Type) Entity {
	for _, id := range w.systems {
		if e := w.Entity(id); e.Has(t) {
			return e
		}
	}
	return Entity{}
}
