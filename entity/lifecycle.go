package entity

import "fmt"

const (
	// maxNesting bounds transitions started from inside other transitions.
	maxNesting = 512
	// maxSwitches bounds an entity that keeps switching itself from its own code.
	maxSwitches = 64
)

// A transition is what can be asked of an entity.
type transition uint8

const (
	noTransition transition = iota
	toInitialized
	toInactive
	toActive
	toDestroyed
)

func (t transition) ends() bool { return t == toInactive || t == toDestroyed }

// Init sorts the components and calls Init on each, in activation order. It
// does nothing to an entity that is already initialised. After an error the
// entity is [Constructed] again, and its Init contexts have ended.
func (e Entity) Init() error {
	if e.State() > Constructed {
		return nil
	}
	return e.request(toInitialized)
}

// Activate initialises the entity if need be, and calls Activate on each
// component, providers first. It does nothing to an active entity. If a
// component fails, those before it are deactivated in reverse, and the entity
// is left [Initialized].
//
// Activate, Deactivate and Destroy may be called at any time. During one of the
// entity's own transitions, notifications included, they take effect when it
// ends: the last call wins, except that Destroy is final. An activation put off
// like this logs its error.
func (e Entity) Activate() error { return e.request(toActive) }

// Deactivate calls Deactivate on each component, in the reverse of activation
// order, and leaves the entity [Initialized]. It does nothing to an entity that
// is not active. In a loop over a query's slices, it waits for the loop to end.
// See also [Entity.Activate].
func (e Entity) Deactivate() { _ = e.request(toInactive) } // an ending cannot fail

// Destroy deactivates the entity and ends it. Its components' memory is left
// alone until the world is next flushed, so code that is running can finish.
// Destroying it again does nothing. See also [Entity.Deactivate].
func (e Entity) Destroy() {
	w, r := e.world, e.record()
	if r == nil {
		return
	}
	if r.state != Active || r.flags != 0 || w.loops > 0 || !w.silent(r.composition) {
		_ = e.request(toDestroyed) // an ending cannot fail
		return
	}
	w.refuseWorkers()
	w.vacate(e.id, r)
	w.store.Recycle(uint64(e.id))
}

func (e Entity) request(wanted transition) error {
	r := e.record()
	if r == nil || r.state == Destroying || r.pending() == toDestroyed {
		if wanted.ends() {
			return nil
		}
		return onEntity(e.Name(), ErrDestroyed)
	}
	if r.composition.system {
		e.world.log.Warn("a system component is switched only with its module; the call was ignored", "component", e.Name())
		return nil
	}
	return e.world.request(e.id, r, wanted)
}

func (w *World) request(id ID, r *record, wanted transition) error {
	w.refuseWorkers()
	w.mark(id)
	tooDeep := w.transitions >= maxNesting
	switch {
	case r.flags&busy != 0:
		if wanted != toInitialized || r.pending() != toActive { // activating includes it
			r.setPending(wanted)
		}
		return nil
	case wanted.ends() && (tooDeep || (w.loops > 0 && r.state == Active)):
		r.setPending(wanted)
		w.postponed = append(w.postponed, id)
		return nil
	case tooDeep:
		return w.tooDeep(id)
	}
	w.begin(r)
	err := w.perform(id, r, wanted)
	w.finish(id, r)
	return err
}

func (w *World) tooDeep(id ID) error {
	return onEntity(w.Entity(id).Name(), fmt.Errorf("%w: entities are activating each other more than %d deep; spawn from a tick or a queue instead", ErrLimit, maxNesting))
}

// begin and finish bracket all work on an entity. Between them, every call to
// a user's code recovers its panics, so they always pair up.
func (w *World) begin(r *record) {
	r.flags = r.flags&^pendingBits | busy
	w.transitions++
}

func (w *World) finish(id ID, r *record) {
	switch {
	case r.pending() == noTransition || r.state == Destroyed:
	case r.pending().ends() && w.loops > 0 && r.state == Active:
		w.postponed = append(w.postponed, id)
	default:
		w.runPending(id, r)
	}
	r.flags &^= busy
	waiting := r.flags&changeWaiting != 0
	if r.state == Destroyed {
		w.store.Recycle(uint64(id))
	}
	if waiting {
		w.runChanges(id, r)
	}
	w.transitions--
	if len(w.postponed) > 0 && w.transitions == 0 {
		w.runPostponed(0)
	}
}

// runPending does what was asked of an entity during its own transitions.
func (w *World) runPending(id ID, r *record) {
	for switches := 0; r.pending() != noTransition && r.state != Destroyed; switches++ {
		wanted := r.pending()
		if wanted != toDestroyed {
			r.setPending(noTransition)
		}
		var err error
		if switches < maxSwitches || wanted.ends() {
			err = w.perform(id, r, wanted)
		} else {
			err = fmt.Errorf("%w: it switched itself on and off %d times in a row, and was left off", ErrLimit, maxSwitches)
		}
		if err != nil {
			w.log.Error("an entity could not be activated", "entity", w.Entity(id).Name(), "error", err)
		}
	}
}

// runPostponed performs the transitions that had to wait, from the given one on, if
// nothing is in their way.
func (w *World) runPostponed(from int) {
	if w.loops > 0 || w.transitions+1 >= maxNesting {
		return
	}
	w.transitions++
	for i := from; i < len(w.postponed); i++ { // the list can grow meanwhile
		id := w.postponed[i]
		if r := w.record(id); r != nil && r.pending() != noTransition {
			_ = w.request(id, r, r.pending()) // only endings are postponed, and they cannot fail
		}
	}
	w.postponed = w.postponed[:from]
	w.transitions--
}

func (w *World) perform(id ID, r *record, wanted transition) error {
	switch wanted {
	case toInitialized:
		return w.initialize(id, r)
	case toActive:
		if err := w.initialize(id, r); err != nil {
			return err
		}
		return w.activate(id, r)
	case toInactive:
		w.deactivate(id, r)
	default:
		r.setPending(toDestroyed)
		w.deactivate(id, r)
		w.destroy(id, r)
	}
	return nil
}
