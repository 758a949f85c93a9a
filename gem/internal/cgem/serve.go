package cgem

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"sync"
	"time"

	"github.com/facet-engine/facet/behavior"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/prefab"
)

var functionNames = [Functions]string{
	"log", "print", "setting", "allocate", "release", "fail", "error", "set_guard",
	"send", "connect", "disconnect", "tick", "timer", "random", "destroy",
	"remaining", "get", "set", "spawn", "despawn", "query", "has", "change", "asset",
}

// noText is what the environment's error function returns when it has no other.
var noText = sync.OnceValue(func() uintptr { return permanent.intern("") })

var permanent heap

// A request is one call from C of a function of the environment.
type request struct {
	op         int
	b, c, d, e uintptr // the arguments after the context
	library    *library
	scope      *scope // nil unless its world is calling on this thread
	unusable   error  // why scope is nil
	result     uintptr
}

// Serve runs the environment's function at index op, on any thread. Arguments
// past the function's own are ignored. It never panics.
func Serve(op int, ctx, b, c, d, e uintptr) uintptr {
	r := request{op: op, b: b, c: c, d: d, e: e}
	err := reading(func() error {
		if err := r.identify(at[cContext](ctx, "the context")); err != nil {
			return err
		}
		return r.serve()
	})
	if err != nil {
		r.report(err)
	}
	switch {
	case op == opError && r.result == 0:
		return noText()
	case op == opError || op == opAllocate:
		return r.result
	default:
		return uintptr(statusOf(err))
	}
}

var errEnded error = failure{statusEnded, entity.ErrContextEnded}

// caller returns the world whose C code has made the request, or nil if that is on a thread of its own.
func (r *request) caller() *caller {
	switch {
	case r.scope != nil:
		return r.scope.caller
	case r.library != nil:
		return callerOn(r.library.bridge.Thread())
	default:
		return nil
	}
}

func (r *request) identify(c *cContext) error {
	l, ok := libraries.Load(c.env)
	if !ok {
		return failf(statusInvalid, "the context is not the host's")
	}
	r.library = l.(*library)
	found, _ := scopes.Load(c.handle)
	switch s, _ := found.(*scope); {
	case s == nil || s.library != r.library:
		r.unusable = errEnded
	case s.caller.thread.Load() != s.library.bridge.Thread():
		r.unusable = failf(statusWrongThread, "the context's world is not calling the Gem on this thread; use the context of the running method, and hand other threads' results to a tick")
	default:
		r.scope = s
	}
	return nil
}

func (r *request) serve() (err error) {
	l, s := r.library, r.scope
	switch r.op {
	case opLog:
		r.logger().Log(context.Background(), slog.Level(int32(r.b)), text(r.c))
		return nil
	case opPrint:
		_, err = io.WriteString(l.host.Output, text(r.b))
		return err
	case opSetting:
		return l.setting(text(r.b), at[cValue](r.c, "the value"))
	case opAllocate:
		r.result, err = l.heap.allocate(r.b, r.c)
		return err
	case opRelease:
		return l.heap.release(r.b)
	}
	switch {
	case r.op == opError:
		if w := r.caller(); w != nil && w.reason != nil {
			r.result = lendText(&w.lent, w.reason.Error())
		}
		return nil
	case r.op == opFail && r.caller() != nil:
		return failf(statusFailed, "%s", text(r.b))
	case s == nil:
		return r.unusable
	case s.ctx.Ended():
		return errEnded
	default:
		return r.serveWorld(s)
	}
}

func (r *request) serveWorld(s *scope) error {
	switch r.op {
	case opSetGuard:
		if s.library.started {
			return failf(statusInvalid, "the module is running; call it from InitializeDynamicModule")
		}
		if r.b != 0 {
			s.library.guard = callable(r.b, "the guard")
		}
	case opSend:
		return s.send(at[cMessage](r.b, "the message"))
	case opConnect:
		return s.connect(text(r.b), optional(r.c), int32(r.d), callable(r.e, "the handler"))
	case opDisconnect:
		return s.disconnect(text(r.b), optional(r.c))
	case opTick:
		return s.tick(int32(r.b), r.c)
	case opTimer:
		return s.timer(text(r.b), uint32(r.c), time.Duration(r.d), r.e)
	case opRemaining:
		return s.remaining(text(r.b), at[time.Duration](r.c, "the time left"))
	case opRandom:
		*at[float64](r.b, "the number") = s.ctx.Random()
	case opAsset:
		return s.asset(text(r.b), at[cValue](r.c, "the content"))
	default:
		return r.serveEntities(s, entity.ID(r.b))
	}
	return nil
}

// serveEntities runs the functions of which most take an entity first.
func (r *request) serveEntities(s *scope, id entity.ID) (err error) {
	switch r.op {
	case opDestroy:
		s.caller.later(s.ctx.World().Entity(id), entity.Entity.Destroy)
	case opDespawn:
		s.caller.later(s.ctx.World().Entity(id), prefab.Despawn)
	case opGet:
		return s.get(id, text(r.c), text(r.d), at[cValue](r.e, "the value"))
	case opSet:
		return s.set(id, text(r.c), text(r.d), decode(*at[cValue](r.e, "the value")))
	case opSpawn:
		return s.spawn(*at[cSpawn](r.b, "what to spawn"), r.c)
	case opQuery:
		return s.query(names[string](r.b), names[string](r.c), at[cEntities](r.d, "the list of entities"))
	case opHas:
		*at[bool](r.d, "the answer"), err = s.ctx.Has(id, text(r.c))
	case opChange:
		remove, add := names[string](r.c), decodeParts(r.d, r.e)
		s.caller.away(func() { err = s.ctx.Change(id, remove, add...) })
	}
	return err
}

// optional returns nil for NULL.
func optional(address uintptr) any {
	if address == 0 {
		return nil
	}
	return decode(*at[cValue](address, "the address"))
}

func (r *request) logger() *slog.Logger {
	if s := r.scope; s != nil && s.instance != nil {
		return s.ctx.Logger()
	}
	return r.library.host.Logger
}

// report keeps an error for C to ask about. It also logs a mistake, because C
// code so easily ignores a status.
func (r *request) report(err error) {
	if r.op != opFail {
		err = fmt.Errorf("%s: %w", functionNames[r.op], err)
	}
	w := r.caller()
	if w != nil {
		w.reason = err
	}
	s := statusOf(err)
	asking := r.op == opSetting || r.op == opRemaining || r.op == opAsset || errors.Is(err, entity.ErrNoComponent)
	cutShort := w != nil && w.running != nil && w.running.removed // it could not have known
	mistake := s == statusInvalid || s == statusWrongThread || s == statusEnded && !cutShort ||
		s == statusNotFound && (!asking || errors.Is(err, behavior.ErrInvalid))
	if mistake && r.library != nil && r.library.logged.isNew(err.Error()) {
		r.logger().Warn("a call from C was refused", "error", err)
	}
}

// A logFilter keeps a mistake made on every tick from filling the log.
type logFilter struct {
	mu   sync.Mutex
	seen map[string]bool
}

func (c *logFilter) isNew(message string) bool {
	const most = 100
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.seen[message] || len(c.seen) == most {
		return false
	}
	if c.seen == nil {
		c.seen = map[string]bool{}
	}
	c.seen[message] = true
	return true
}
