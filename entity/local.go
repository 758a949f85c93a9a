package entity

import (
	"fmt"
	"sync"
	"sync/atomic"
)

// localCount numbers the declarations that have state in each world. The
// numbers never decide an order, so they need not be the same in every run.
var localCount atomic.Int64

func newLocalIndex() int { return int(localCount.Add(1)) }

func (w *World) local(index int) any {
	if uint(index) < uint(len(w.locals)) {
		return w.locals[index]
	}
	return nil
}

func (w *World) setLocal(index int, state any) {
	if missing := index + 1 - len(w.locals); missing > 0 {
		w.locals = append(w.locals, make([]any, missing)...)
	}
	w.locals[index] = state
}

func (w *World) addBus(index int, handlers any, state busState) {
	w.setLocal(index, handlers)
	w.buses = append(w.buses, state)
}

// A Local declares a value that each world has a copy of, in place of a global
// variable. It suits a package's own bookkeeping, such as an index. State with
// a lifecycle or properties belongs in a [WorldSystem] component.
type Local[T any] struct {
	index  int
	create func(*World) *T
}

// NewLocal declares a value that create makes on first use in each world.
func NewLocal[T any](create func(*World) *T) Local[T] {
	return Local[T]{newLocalIndex(), create}
}

// Get returns w's value.
func (l Local[T]) Get(w *World) *T {
	value, ok := w.local(l.index).(*T)
	if !ok {
		value = l.create(w)
		w.setLocal(l.index, value)
	}
	return value
}

// A family is what a main world and the worlds made from it have in common.
type family struct {
	mu      sync.RWMutex
	values  map[int]any
	systems []*typeInfo // the System components running in the main world
}

// A Shared declares a value that all the worlds of an application can fetch,
// such as a database pool. Worlds run on many goroutines, so the value must be
// safe for concurrent use.
type Shared[T any] struct {
	index int
	name  string
}

// NewShared declares a shared value. Its name appears in errors.
func NewShared[T any](name string) Shared[T] { return Shared[T]{newLocalIndex(), name} }

// Publish makes value available until ctx ends. It fails if there is one already.
func (s Shared[T]) Publish(ctx Context, value T) error {
	if ctx.Ended() {
		return fmt.Errorf("shared value %q: %w", s.name, ErrContextEnded)
	}
	f := ctx.world.family
	f.mu.Lock()
	defer f.mu.Unlock()
	if _, taken := f.values[s.index]; taken {
		return fmt.Errorf("shared value %q is already published; publish it from one system component only", s.name)
	}
	f.values[s.index] = &value
	ctx.world.revise(ctx.links())
	ctx.OnEnd(func() {
		f.mu.Lock()
		defer f.mu.Unlock()
		delete(f.values, s.index)
	})
	return nil
}

// Get returns the value published in w's application, if there is one.
func (s Shared[T]) Get(w *World) (value T, ok bool) {
	w.family.mu.RLock()
	defer w.family.mu.RUnlock()
	if published, ok := w.family.values[s.index].(*T); ok {
		return *published, true
	}
	return value, false
}
