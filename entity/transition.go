package entity

// The transitions run between World.begin and World.finish, or where no code of
// a user can notice them.

func (w *World) initialize(id ID, r *record) error {
	if r.state != Constructed {
		return nil
	}
	if r.composition.invalid != nil {
		return w.registry.Advise(r.composition.check(w.Entity(id).Name()))
	}
	if r.flags&restarted != 0 {
		w.forgetRestarts(id, r, true)
	}
	w.revise(&r.links)
	w.setState(id, r, Initializing)
	if i, err := w.callInit(id, r); err != nil {
		err = w.blamePart(id, r, i, "Init", err)
		w.uninitialize(id, r, Constructed)
		return err
	}
	w.setState(id, r, Initialized)
	w.notify(id, r, EventInitialized)
	return nil
}

// uninitialize ends the Init contexts, in a state that says that they have ended.
func (w *World) uninitialize(id ID, r *record, to State) {
	w.setState(id, r, to)
	for i := len(r.composition.parts) - 1; i >= 0 && r.links.first != 0; i-- {
		w.endLinks(&r.links, initOwner(r.composition.parts[i].serial))
	}
}

func (w *World) activate(id ID, r *record) error {
	if r.state != Initialized || r.pending() == toDestroyed {
		return nil
	}
	if w.phase != restoring || r.activation == 0 { // one that is brought back has been given its turn
		w.activations++
		r.activation = w.activations
	}
	if r.flags&restarted != 0 {
		w.forgetRestarts(id, r, false)
	}
	w.revise(&r.links)
	w.setState(id, r, Activating)
	outer := w.activating
	w.activating = activation{id, uint32(r.activation), r}
	i, err := w.callActivate(id, r)
	if w.activating = outer; err != nil {
		err = w.blamePart(id, r, i, "Activate", err)
		r.running = uint16(i)
		w.setState(id, r, Deactivating)
		w.endLinks(&r.links, activeOwner(r.composition.parts[i].serial))
		w.deactivateComponents(id, r)
		return err
	}
	at := w.store.Slots[id.index()].Place
	w.store.Chunk(at).Enable(at, r.activation)
	w.setState(id, r, Active)
	w.notify(id, r, EventActivated)
	return nil
}

func (w *World) deactivate(id ID, r *record) {
	if r.state != Active {
		return
	}
	w.notify(id, r, EventDeactivating)
	w.store.Disable(w.store.Slots[id.index()].Place)
	r.running = uint16(len(r.composition.parts))
	w.setState(id, r, Deactivating)
	w.deactivateComponents(id, r)
}

func (w *World) deactivateComponents(id ID, r *record) {
	for r.running > 0 {
		if err := w.callDeactivate(id, r); err != nil {
			w.fail(w.blamePart(id, r, int(r.running-1), "Deactivate", err))
			r.running--
			w.endLinks(&r.links, activeOwner(r.composition.parts[r.running].serial))
		}
	}
	w.setState(id, r, Initialized)
}

func (w *World) destroy(id ID, r *record) {
	announced := r.state != Constructed
	if announced {
		w.notify(id, r, EventDestroying)
		w.uninitialize(id, r, Destroying)
	}
	if w.vacate(id, r); announced {
		r.state = Destroying
		w.setState(id, r, Destroyed)
		w.notify(id, r, EventDestroyed)
	}
	if r.flags&listed != 0 {
		for _, b := range w.buses {
			b.evict(id)
		}
	}
	if r.flags&restarted != 0 {
		delete(w.restarts, id)
	}
}

// vacate takes an entity out of the store. Its index is not yet free.
func (w *World) vacate(id ID, r *record) {
	w.store.Remove(uint64(id))
	r.composition, r.name, r.state = nil, nil, Destroyed
	w.count--
}

// silent reports whether an entity of composition c, with no listener of its
// own, can go through its transitions without calling anyone.
func (w *World) silent(c *composition) bool { return c.inert && w.listeners == 0 && !w.verbose }

// The next three each call a method of many components under one recover,
// because a recover costs more than a call.

// callInit initialises the components, until one fails.
func (w *World) callInit(id ID, r *record) (i int, err error) {
	defer w.recoverInto(&err, w.depth)
	parts, at := r.composition.parts, w.store.Slots[id.index()].Place
	for ; i < len(parts); i++ {
		if p := &parts[i]; p.info.init != nil {
			ctx := Context{reference{w, id, r.epoch}, initOwner(p.serial), 0}
			if err := p.info.init(w.store.Cell(at, &p.info.stored, int(p.nth)), ctx); err != nil {
				return i, err
			}
		}
	}
	return i, nil
}

// callActivate activates the components, until one fails.
func (w *World) callActivate(id ID, r *record) (i int, err error) {
	defer w.recoverInto(&err, w.depth)
	parts, at := r.composition.parts, w.store.Slots[id.index()].Place
	for ; i < len(parts); i++ {
		p := &parts[i]
		if w.verbose {
			w.logStep("activating", id, p)
		}
		if p.info.activate != nil {
			ctx := Context{reference{w, id, r.epoch}, activeOwner(p.serial), uint32(r.activation)}
			if err := p.info.activate(w.store.Cell(at, &p.info.stored, int(p.nth)), ctx); err != nil {
				return i, err
			}
		}
	}
	return i, nil
}

// callDeactivate deactivates the running components and ends their contexts,
// until one panics. That one still counts as running.
func (w *World) callDeactivate(id ID, r *record) (err error) {
	defer w.recoverInto(&err, w.depth)
	parts, at := r.composition.parts, w.store.Slots[id.index()].Place
	for i := int(r.running) - 1; i >= 0; i-- {
		p := &parts[i]
		if w.verbose {
			w.logStep("deactivating", id, p)
		}
		switch {
		case p.info.deactivate == nil:
		case r.flags&restarted != 0:
			w.deactivatePart(id, r, p)
		default:
			p.info.deactivate(w.store.Cell(at, &p.info.stored, int(p.nth)), Context{reference{w, id, r.epoch}, activeOwner(p.serial), uint32(r.activation)})
		}
		r.running = uint16(i)
		w.endLinks(&r.links, activeOwner(p.serial))
	}
	return nil
}

// recoverInto, when deferred, turns a panic into an error and restores the
// depth of dispatches.
func (w *World) recoverInto(err *error, depth int) {
	if value := recover(); value != nil {
		*err, w.depth = recovered(value), depth
	}
}

func (w *World) logStep(step string, id ID, p *part) {
	w.log.Debug(step, "entity", w.Entity(id).Name(), "component", p.info.Name())
}

func (w *World) blamePart(id ID, r *record, i int, method string, err error) *ComponentError {
	p := r.composition.parts[i]
	return w.blame(id, Component{Type: p.info.self, ID: p.id}, method, err)
}
