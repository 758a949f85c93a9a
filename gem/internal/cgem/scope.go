package cgem

import (
	"cmp"
	"errors"
	"runtime"

	"github.com/facet-engine/facet/behavior"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/tick"
)

// A scope is an [entity.Context] as C has it.
type scope struct {
	library  *library
	caller   *caller
	ctx      behavior.Scope
	culprit  behavior.Culprit
	instance *instance // nil for the module's context

	c       *cContext
	address uintptr
	handle  uint64
	pins    runtime.Pinner
}

func (l *library) newScope(ctx entity.Context, owner *instance) *scope {
	s := &scope{library: l, caller: callers.Get(ctx.World()), ctx: behavior.Scope{Context: ctx}, instance: owner, handle: lastNumber.Add(1)}
	s.culprit = s.ctx.Blame()
	s.c = &cContext{env: l.env, handle: s.handle, world: s.caller.number, entity: uint64(ctx.ID())}
	s.address = lend(&s.pins, s.c)
	scopes.Store(s.handle, s)
	return s
}

func (s *scope) close() {
	scopes.Delete(s.handle)
	if s.caller.depth > 0 {
		s.caller.lent.Pin(s.c) // a function that is running may have it
	}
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
	w, bridge := s.caller, s.library.bridge
	w.enter()
	defer w.leave()
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	outerReason, outer, outerThread := w.reason, w.running, w.thread.Swap(bridge.Thread())
	w.reason, w.running = nil, s.instance
	result = bridge.Call(function, a, b, c, d, e)
	reason, w.reason, w.running = w.reason, outerReason, outer
	w.thread.Store(outerThread)
	return result, reason
}

var errUnloaded = errors.New("its library has been unloaded; load the module again, and use the types that it then defines")

// invoke calls a FacetMethod, or with a message a FacetHandler.
func (s *scope) invoke(function, message uintptr) error { return s.invokeThen(function, message, nil) }

// invokeThen is invoke, and after a success runs read, if it is not nil, inside [reading].
func (s *scope) invokeThen(function, message uintptr, read func() error) error {
	if function == 0 {
		return nil
	}
	if s.library.closed.Load() {
		return errUnloaded
	}
	s.caller.enter()
	defer s.caller.leave()
	i, self := s.instance, uintptr(0)
	if i != nil {
		i.calls++
		defer i.leave()
		removed := i.removed
		if err := i.load(); err != nil {
			return err
		}
		if i.removed && !removed && s.ctx.Ended() { // by load, so it has been deactivated
			if read != nil {
				return behavior.ErrUnhandled
			}
			return nil
		}
		i.lendStrings()
		i.swap()
		defer i.swap()
		self = i.address
	}
	result, reason := s.guarded(function, self, message)
	var err error
	if i != nil {
		err = i.readStrings()
	}
	switch {
	case result == statusUnhandled && read != nil:
		return cmp.Or(err, behavior.ErrUnhandled)
	case result != statusOK:
		return cmp.Or(reason, errNoReason)
	case err == nil && read != nil:
		return reading(read)
	default:
		return err
	}
}

// guarded runs a function through the library's guard, if it has one.
func (s *scope) guarded(function, self, message uintptr) (status, error) {
	var result uintptr
	var reason error
	switch guard := s.library.guard; {
	case guard == 0:
		result, reason = s.run(function, self, s.address, message, 0, 0)
	case message == 0:
		result, reason = s.run(guard, function, 0, self, s.address, 0)
	default:
		result, reason = s.run(guard, 0, function, self, s.address, message)
	}
	return status(result), reason
}

// logFailure returns an error that will stop the world. That names a component but
// not a module, so the module's own is also logged.
func (s *scope) logFailure(err error) error {
	if err != nil && s.instance == nil {
		s.library.host.Logger.Error("the module failed", "error", err)
	}
	return err
}
