package cgem

import (
	"cmp"
	"errors"
	"runtime"
	"runtime/debug"
	"sync/atomic"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/tick"
)

// A caller is one world's state as a caller of C.
type caller struct {
	number    uint64
	depth     atomic.Int32 // calls under way; read by threads that may have no right to the world
	reason    error        // for the latest failure in the innermost call
	toDestroy []entity.Entity
	lent      runtime.Pinner // until the outermost call returns
	instances map[any]*instance
}

var callers = entity.NewLocal(func(*entity.World) *caller {
	return &caller{number: lastNumber.Add(1), instances: map[any]*instance{}}
})

// A scope is an [entity.Context] as C has it.
type scope struct {
	library  *library
	caller   *caller
	ctx      entity.Context
	instance *instance // nil for the module's context

	c       *cContext
	address uintptr
	handle  uint64
	pins    runtime.Pinner
}

func (l *library) newScope(ctx entity.Context, owner *instance) *scope {
	s := &scope{library: l, caller: callers.Get(ctx.World()), ctx: ctx, instance: owner, handle: lastNumber.Add(1)}
	s.c = &cContext{env: l.env, handle: s.handle, world: s.caller.number, entity: uint64(ctx.ID())}
	s.address = lend(&s.pins, s.c)
	scopes.Store(s.handle, s)
	return s
}

func (s *scope) close() {
	scopes.Delete(s.handle)
	s.pins.Unpin()
}

// run calls C on behalf of the scope's world, and returns the reason that C or
// the host gave for the latest failure meanwhile.
func (s *scope) run(function, a, b, c, d, e uintptr) (result uintptr, reason error) {
	now := tick.Now(s.ctx.World())
	s.c.frame, s.c.now, s.c.delta, s.c.restoring = now.Frame, now.Elapsed.Seconds(), now.Delta, 0
	if s.ctx.Restoring() {
		s.c.restoring = 1
	}
	w := s.caller
	outer := w.reason
	w.reason = nil
	w.enter()
	defer w.leave()
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true)) // see insideCall
	result = s.library.bridge.Call(function, a, b, c, d, e)
	reason, w.reason = w.reason, outer
	return result, reason
}

// insideCall reports whether this goroutine is waiting in [scope.run]. Go has no
// goroutine-local values except this flag, and a thread that C started gets a
// goroutine on which it is off.
func insideCall() bool {
	inside := debug.SetPanicOnFault(true)
	debug.SetPanicOnFault(inside)
	return inside
}

// enter keeps what is lent to C, and puts off destruction, until leave.
func (w *caller) enter() { w.depth.Add(1) }

func (w *caller) leave() {
	if w.depth.Add(-1) > 0 {
		return
	}
	w.lent.Unpin()
	toDestroy := w.toDestroy
	w.toDestroy = nil
	for _, e := range toDestroy {
		e.Destroy()
	}
}

var errUnloaded = errors.New("its library has been unloaded; load the module again, and use the types that it then defines")

// invoke calls a FacetMethod, or with a message a FacetHandler.
func (s *scope) invoke(function, message uintptr) error {
	l, self := s.library, uintptr(0)
	if function == 0 {
		return nil
	}
	if l.closed.Load() {
		return errUnloaded
	}
	s.caller.enter()
	defer s.caller.leave()
	if i := s.instance; i != nil {
		self = i.address
		i.enter()
		defer i.leave()
	}
	var result uintptr
	var reason error
	switch {
	case l.guard == 0:
		result, reason = s.run(function, self, s.address, message, 0, 0)
	case message == 0:
		result, reason = s.run(l.guard, function, 0, self, s.address, 0)
	default:
		result, reason = s.run(l.guard, 0, function, self, s.address, message)
	}
	var err error
	if s.instance != nil {
		err = s.instance.readStrings()
	}
	if status(result) != statusOK {
		return cmp.Or(reason, errNoReason)
	}
	return err
}

// stopWorld reports a failure that nobody can be handed. Nil is none.
func (s *scope) stopWorld(method string, err error) {
	if err == nil {
		return
	}
	w := s.ctx.World()
	if i := s.instance; i != nil {
		blamed := &entity.ComponentError{Type: i.class.defined, Gem: w.Registry().Gem(i.class.defined), Method: method, Err: err}
		if blamed.Type.Descriptor().Kind == entity.Standard {
			blamed.Entity = s.ctx.Entity().Name()
		}
		if component, ok := s.ctx.Component(); ok {
			blamed.Component = component.ID
		}
		err = blamed
	} else {
		s.library.host.Logger.Error("the module failed in "+method, "error", err)
	}
	w.Handle().Stop(err)
}
