package entity

import (
	"log/slog"
	"slices"

	"github.com/facet-engine/facet/entity/image"
)

// A Context names a component and a lifetime. It owns what is started with it:
// connections, timers and goroutines. They end when it does, newest first.
//
// The context given to Init lasts until the component is removed or its entity
// destroyed. The one given to Activate lasts until just after Deactivate. A
// component may keep either for later use. Code outside a component gets one
// from [World.NewContext].
type Context struct {
	reference // with no id for a context from World.NewContext
	owner     owner
	stamp     uint32 // tells apart the contexts that one owner has had
}

// An owner tells apart the contexts of one entity, or those of no entity.
type owner uint32

func initOwner(serial uint32) owner   { return owner(serial << 1) }
func activeOwner(serial uint32) owner { return initOwner(serial) | 1 }
func (o owner) serial() uint32        { return uint32(o >> 1) }
func (o owner) fromActivate() bool    { return o&1 != 0 }

// contextOf returns the latest context of an owner. The record is nil for one of no entity.
func (w *World) contextOf(id ID, r *record, o owner) Context {
	ctx := Context{reference: reference{world: w, id: id}, owner: o}
	if r == nil {
		return ctx
	}
	ctx.epoch = r.epoch
	if s := w.restartOf(id, r, o); s != nil {
		ctx.stamp = s.stamp
	} else if o.fromActivate() {
		ctx.stamp = uint32(r.activation)
	}
	return ctx
}

// A scope is the state of a context that belongs to no entity.
type scope struct {
	links chain
	ended bool
}

// NewContext returns a context for code that is not a component. It lasts until
// end is called or the world is closed.
func (w *World) NewContext() (ctx Context, end func()) {
	w.lastScope++
	o := w.lastScope
	if w.phase != closed {
		w.scopes[o] = new(scope)
	}
	return w.contextOf(0, nil, o), func() { w.endScope(o) }
}

func (w *World) endScope(o owner) {
	if s := w.scopes[o]; s != nil && !s.ended {
		s.ended = true
		w.endLinks(&s.links, o)
		delete(w.scopes, o)
	}
}

// World returns the world that the context is in.
func (c Context) World() *World { return c.world }

// Entity returns the entity that holds the component.
func (c Context) Entity() Entity { return Entity(c.reference) }

// ID returns the id of the entity that holds the component.
func (c Context) ID() ID { return c.id }

// Component returns the component that the context was made for, if it is
// still on its entity.
func (c Context) Component() (component Component, ok bool) {
	if r := c.Entity().record(); r != nil {
		if i := r.composition.indexOfSerial(c.owner.serial()); i >= 0 {
			return c.world.component(c.id, &r.composition.parts[i]), true
		}
	}
	return component, false
}

// Logger returns the world's logger, with the entity and the component named.
func (c Context) Logger() *slog.Logger {
	component, ok := c.Component()
	if !ok {
		return c.world.log
	}
	return c.world.log.With("entity", c.Entity().Name(), "component", component.Type.Name())
}

// Restoring reports whether the component is being brought back from a
// snapshot or a checkpoint. Its state is then already set, so Activate should only
// reconnect. A transient one has no saved state, and so starts as usual.
func (c Context) Restoring() bool {
	return c.world.phase == restoring && (c.world.saves(c.id, c.owner) || !c.Starting())
}

// Starting reports whether the component is being initialised or activated, and
// so whether a restore would do again what it is doing now.
func (c Context) Starting() bool {
	r := c.Entity().record()
	if r == nil {
		return false
	}
	return r.state == Initializing || r.state == Activating ||
		r.flags&restarted != 0 && slices.ContainsFunc(c.world.restarts[c.id], func(s restart) bool { return s.starting })
}

// Owner names the context in a way that holds across a restore, for a section that
// keeps something for it. It returns false for one that is not saved.
func (c Context) Owner() (image.Owner, bool) {
	return image.Owner{Entity: uint64(c.id), Context: uint32(c.owner)}, c.id != 0 && c.world.saves(c.id, c.owner)
}

// saves reports whether a context of an entity is that of a saved component.
func (t *entities) saves(id ID, o owner) bool {
	if !t.transients {
		return true
	}
	r := t.record(id)
	if r == nil || r.composition.transient {
		return false
	}
	i := r.composition.indexOfSerial(o.serial())
	return i >= 0 && !r.composition.parts[i].info.descriptor.Transient
}

// Ended reports whether the context's lifetime is over. The zero Context has ended.
func (c Context) Ended() bool { return c.links() == nil }

// links returns the list that holds the context's links, or nil if
// it has ended.
func (c Context) links() *chain {
	if c.id == 0 {
		if c.world == nil {
			return nil
		}
		if s := c.world.scopes[c.owner]; s != nil && !s.ended {
			return &s.links
		}
		return nil
	}
	r := c.Entity().record()
	if r == nil || !c.lastsIn(r) {
		return nil
	}
	return &r.links
}

// activating returns the entity's record if c is a context of the activation
// that is under way, and so has not ended.
func (c Context) activating() *record {
	if c.id != 0 && c.world.activating.id == c.id && c.world.activating.stamp == c.stamp && c.owner.fromActivate() {
		return c.world.activating.record
	}
	return nil
}

func (c Context) lastsIn(r *record) bool {
	stamp := uint32(0)
	if c.owner.fromActivate() {
		stamp = uint32(r.activation)
	}
	if s := c.world.restartOf(c.id, r, c.owner); s != nil && s.ended {
		return false
	} else if s != nil {
		stamp = s.stamp
	}
	switch {
	case c.stamp != stamp:
		return false
	case !c.owner.fromActivate():
		return r.state >= Initializing && r.composition.indexOfSerial(c.owner.serial()) >= 0
	case r.state == Deactivating:
		return r.composition.indexOfSerial(c.owner.serial()) < int(r.running)
	default:
		return r.state == Activating || r.state == Active
	}
}

// OnEnd arranges for f to be called when the context ends, or calls it now if
// it has. Calling stop before then prevents it. A panic in f stops the world.
func (c Context) OnEnd(f func()) (stop func()) {
	head := c.links()
	if head == nil {
		f()
		return func() {}
	}
	w := c.world
	token, entry := w.cleanups.take()
	pending := &cleanup{f}
	*entry = pending
	link := w.addLink(head, c.owner, cleanupHolder, token)
	return func() {
		if pending.f != nil {
			pending.f = nil
			w.cut(head, link)
		}
	}
}

// A cleanup is a func given to OnEnd. It is nil once it has run or been stopped.
type cleanup struct{ f func() }

type cleanups struct{ pool[*cleanup] }

func (c *cleanups) release(w *World, token uint32) {
	pending := *c.at(token)
	*c.at(token) = nil
	c.give(token)
	if f := pending.f; f != nil {
		pending.f = nil
		_ = w.protect(f)
	}
}
