package entity

import (
	"context"
	"errors"
	"sync"

	"github.com/facet-engine/facet/ebus"
)

// A Handle is how other goroutines reach a world. It is safe for concurrent use.
type Handle struct {
	world    *World
	queue    *ebus.Queue
	stopping chan struct{}
	done     chan struct{}

	mu      sync.Mutex
	stopped bool
	err     error
}

// Post queues f to run on the world's goroutine. It never blocks, and returns
// [ebus.ErrQueueFull] or [ErrWorldEnded] if f will not run. The func [Post]
// sends an event without allocating.
func (h *Handle) Post(f func(*World)) error { return posted(ebus.Post(h.queue, worldFunc{h.world, f})) }

// Call is [Handle.Post], but waits for f and returns its error. If ctx ends
// first, f may be running, but will not be started. A panic in f is returned,
// and stops the world. On the world's own goroutine, Call would wait for ever.
func (h *Handle) Call(ctx context.Context, f func(*World) error) error {
	result := make(chan error, 1)
	err := h.Post(func(w *World) {
		err := ctx.Err()
		if err == nil {
			if panicked := w.protect(func() { err = f(w) }); panicked != nil {
				err = panicked
			}
		}
		result <- err
	})
	if err != nil {
		return err
	}
	select {
	case err := <-result: // a closing world runs all that it has accepted
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Pending returns the number of jobs that wait in the world's queue.
func (h *Handle) Pending() int { return h.queue.Len() }

// Posted receives a value when an empty queue gets a job. It lets the world's
// owner sleep while it is not ticking, and has no other reader.
func (h *Handle) Posted() <-chan struct{} { return h.queue.Ready() }

// Stop asks the world's owner to finish the frame and close the world. The
// cause is nil for an orderly end.
func (h *Handle) Stop(cause error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.err == nil {
		h.err = cause
	}
	if !h.stopped {
		h.stopped = true
		close(h.stopping)
	}
}

// Stopping is closed once the world has been asked to stop, has failed, or has
// begun to close.
func (h *Handle) Stopping() <-chan struct{} { return h.stopping }

// Done is closed once the world has been closed.
func (h *Handle) Done() <-chan struct{} { return h.done }

// Err returns the first error that stopped the world, or nil.
func (h *Handle) Err() error {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.err
}

// Post queues an event for an entity's address, from any goroutine:
//
//	entity.Post(handle, HealthBus, target, HealthRequests.Damage, 10)
//
// The argument is copied now, and the handlers are looked up when the queue
// runs. It allocates nothing, and fails as [Handle.Post] does.
func Post[H, A any](h *Handle, bus Bus[H], id ID, method func(H, A), argument A) error {
	return posted(ebus.Post(h.queue, entityEvent[H, A]{h.world, bus.bus.local, id, method, argument}))
}

// PostKeyed is [Post] for a [KeyedBus].
func PostKeyed[K comparable, H, A any](h *Handle, bus KeyedBus[K, H], key K, method func(H, A), argument A) error {
	return posted(ebus.Post(h.queue, keyedEvent[K, H, A]{h.world, bus, key, method, argument}))
}

// PostAll is [Post] for a [WorldBus].
func PostAll[H, A any](h *Handle, bus WorldBus[H], method func(H, A), argument A) error {
	return posted(ebus.Post(h.queue, worldEvent[H, A]{h.world, bus, method, argument}))
}

// posted puts the outcome of a post in a world's terms.
func posted(err error) error {
	if err != nil && errors.Is(err, ebus.ErrQueueDisabled) {
		return ErrWorldEnded
	}
	return err
}

type worldFunc struct {
	world *World
	f     func(*World)
}

func (j worldFunc) Run() { j.f(j.world) }

type entityEvent[H, A any] struct {
	world    *World
	bus      int // only its index, because a smaller job is a faster post
	id       ID
	method   func(H, A)
	argument A
}

func (j entityEvent[H, A]) Run() {
	method, argument := j.method, j.argument // or the loop would capture a copy of j
	for handler := range (Bus[H]{busDeclaration{local: j.bus}}).At(j.world, j.id) {
		method(handler, argument)
	}
}

type keyedEvent[K comparable, H, A any] struct {
	world    *World
	bus      KeyedBus[K, H]
	key      K
	method   func(H, A)
	argument A
}

func (j keyedEvent[K, H, A]) Run() {
	for handler := range j.bus.At(j.world, j.key) {
		j.method(handler, j.argument)
	}
}

type worldEvent[H, A any] struct {
	world    *World
	bus      WorldBus[H]
	method   func(H, A)
	argument A
}

func (j worldEvent[H, A]) Run() {
	for handler := range j.bus.All(j.world) {
		j.method(handler, j.argument)
	}
}
