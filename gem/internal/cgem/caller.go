package cgem

import (
	"runtime"
	"sync"
	"sync/atomic"
	"weak"

	"github.com/facet-engine/facet/entity"
)

// A caller is one world's state as a caller of C.
type caller struct {
	number uint64
	// thread is the one on which the world's C code is running, or zero while none
	// is. Threads that have no right to the world read it.
	thread    atomic.Uintptr
	running   *instance // whose code that is
	depth     int       // of calls under way
	reason    error     // for the latest failure in the innermost call
	endings   []ending
	lent      runtime.Pinner // until the outermost call returns
	instances map[any]*instance
}

// An ending is a destruction that waits for the outermost call to return.
type ending struct {
	entity entity.Entity
	end    func(entity.Entity)
}

var callers = entity.NewLocal(func(*entity.World) *caller {
	w := &caller{number: lastNumber.Add(1), instances: map[any]*instance{}}
	allCallers.Store(w.number, weak.Make(w))
	runtime.AddCleanup(w, func(number uint64) { allCallers.Delete(number) }, w.number)
	return w
})

// allCallers holds a weak pointer to each caller, by its number.
var allCallers sync.Map

// callerOn returns the world whose C code is running on a thread, or nil. It is slow,
// and serves a call whose context cannot tell.
func callerOn(thread uintptr) *caller {
	for _, pointer := range allCallers.Range {
		if w := pointer.(weak.Pointer[caller]).Value(); w != nil && w.thread.Load() == thread {
			return w
		}
	}
	return nil
}

// enter keeps what is lent to C, and puts off destruction, until leave.
func (w *caller) enter() { w.depth++ }

func (w *caller) leave() {
	if w.depth--; w.depth > 0 {
		return
	}
	w.lent.Unpin()
	endings := w.endings
	w.endings = nil
	for _, e := range endings {
		e.end(e.entity)
	}
}

func (w *caller) later(e entity.Entity, end func(entity.Entity)) {
	w.endings = append(w.endings, ending{e, end})
}

// away runs f for the C code that is running. It is for anything that can run other
// components' code, or reach their memory. F must not follow pointers from C.
func (w *caller) away(f func()) {
	i, thread := w.running, w.thread.Swap(0)
	i.swap()
	defer func() {
		i.swap()
		w.thread.Store(thread)
	}()
	f()
}
