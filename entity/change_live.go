package entity

import (
	"errors"
	"slices"
)

// take moves an entity that is at rest along an edge.
func (e Entity) take(r *record, step *edge, values []pointer) error {
	w, from := e.world, r.composition
	if err := e.refusal(step, r.state != Constructed); err != nil {
		return err
	}
	if step.silent || r.state == Constructed {
		w.recompose(e.id, r, step.to, values)
		return nil
	}
	if w.transitions >= maxNesting {
		return w.tooDeep(e.id)
	}
	before := noValues[:]
	if len(step.restarted) > 0 || slices.ContainsFunc(values[:len(step.to.parts)], func(v pointer) bool { return v != nil }) {
		before = w.valuesThatGo(e.id, from, step.to) // a component may fail
	}
	w.mark(e.id)
	postponed := r.pending() // until a loop ends
	w.begin(r)
	r.setPending(postponed)
	w.revise(&r.links)
	err := w.exchange(e.id, r, step.to, values, step.restarted, false)
	if err != nil {
		if again := w.exchange(e.id, r, from, before, step.restarted, true); again != nil {
			err = errors.Join(err, again)
			r.setPending(toDestroyed) // neither set can be started
		}
	}
	w.finish(e.id, r)
	return err
}

func (w *World) valuesThatGo(id ID, from, to *composition) []pointer {
	values := noValues[:]
	for i := range from.parts {
		if p := &from.parts[i]; to.indexOfSerial(p.serial) < 0 {
			if &values[0] == &noValues[0] {
				values = make([]pointer, len(from.parts))
			}
			values[i] = p.info.stored.Clone(w.cell(id, p))
		}
	}
	return values
}

// exchange gives an initialised entity another composition. It stops the parts
// that go and those to be restarted, and then starts those and the ones that come.
// To undo a change, it puts back the values that Init overwrites.
func (w *World) exchange(id ID, r *record, to *composition, values []pointer, restarted []uint32, undo bool) error {
	from, active := r.composition, r.state == Active
	differs := func(p *part, other *composition) bool { return !p.info.inert() && other.indexOfSerial(p.serial) < 0 }
	restarts := func(p *part) bool { return !p.info.inert() && slices.Contains(restarted, p.serial) }
	for i := len(from.parts) - 1; i >= 0 && active; i-- {
		if p := &from.parts[i]; differs(p, to) || restarts(p) {
			w.deactivatePart(id, r, p)
		}
	}
	for i := len(from.parts) - 1; i >= 0; i-- {
		if p := &from.parts[i]; differs(p, to) {
			w.endContext(id, r, initOwner(p.serial))
		}
	}
	w.recompose(id, r, to, values)
	for i := range to.parts {
		if p := &to.parts[i]; differs(p, from) {
			w.endContext(id, r, activeOwner(p.serial)) // it is not active yet
		}
	}
	for i := range to.parts {
		if p := &to.parts[i]; differs(p, from) {
			if err := w.startPart(id, r, p, initOwner(p.serial)); err != nil {
				return err
			}
			if undo {
				p.info.stored.Plan.Copy(w.cell(id, p), values[i])
			}
		}
	}
	for i := 0; i < len(to.parts) && active; i++ {
		if p := &to.parts[i]; differs(p, from) || restarts(p) {
			if err := w.startPart(id, r, p, activeOwner(p.serial)); err != nil {
				return err
			}
		}
	}
	return nil
}

// A restart is a context that was started or ended apart from the rest of its entity's.
type restart struct {
	owner    owner
	stamp    uint32
	ended    bool
	starting bool // its Init or Activate is running
}

// restartOf returns nil for a context that shares its entity's transitions.
func (w *World) restartOf(id ID, r *record, o owner) *restart {
	if r.flags&restarted != 0 {
		restarts := w.restarts[id]
		if i := slices.IndexFunc(restarts, func(s restart) bool { return s.owner == o }); i >= 0 {
			return &restarts[i]
		}
	}
	return nil
}

func (w *World) setRestart(id ID, r *record, to restart) {
	if s := w.restartOf(id, r, to.owner); s != nil {
		*s = to
		return
	}
	r.flags |= restarted
	w.restarts[id] = append(w.restarts[id], to)
}

// forgetRestarts lets the contexts of Activate, or all, share the entity's transitions again.
func (w *World) forgetRestarts(id ID, r *record, all bool) {
	if w.restarts[id] = slices.DeleteFunc(w.restarts[id], func(s restart) bool { return all || s.owner.fromActivate() }); len(w.restarts[id]) == 0 {
		delete(w.restarts, id)
		r.flags &^= restarted
	}
}

// startPart calls one component's Init or Activate, with a new context.
func (w *World) startPart(id ID, r *record, p *part, o owner) (err error) {
	method, name := p.info.init, "Init"
	if o.fromActivate() {
		method, name = p.info.activate, "Activate"
	}
	w.activations++
	w.setRestart(id, r, restart{owner: o, stamp: uint32(w.activations), starting: true})
	if method != nil {
		depth := w.depth
		if panicked := Catch(func() { err = method(w.cell(id, p), w.contextOf(id, r, o)) }); panicked != nil {
			err, w.depth = panicked, depth
		}
	}
	if w.restartOf(id, r, o).starting = false; err == nil {
		return nil
	}
	err = w.blame(id, Component{Type: p.info.self, ID: p.id}, name, err)
	w.endContext(id, r, o)
	return err
}

// deactivatePart stops one component, if it is running.
func (w *World) deactivatePart(id ID, r *record, p *part) {
	o := activeOwner(p.serial)
	if s := w.restartOf(id, r, o); s != nil && s.ended {
		return
	}
	if depth := w.depth; p.info.deactivate != nil {
		if err := Catch(func() { p.info.deactivate(w.cell(id, p), w.contextOf(id, r, o)) }); err != nil {
			w.depth = depth
			w.fail(w.blame(id, Component{Type: p.info.self, ID: p.id}, "Deactivate", err))
		}
	}
	w.endContext(id, r, o)
}

func (w *World) endContext(id ID, r *record, o owner) {
	w.setRestart(id, r, restart{owner: o, ended: true})
	w.endLinks(&r.links, o)
}
