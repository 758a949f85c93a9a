// Package profile measures where an application's frames go. A world that is not
// attached pays nothing.
package profile

import (
	"sync"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/tick"
)

// A Profiler gathers the frames of any number of worlds.
type Profiler struct {
	// Stats and Trace are each filled if set.
	Stats *Stats
	Trace *Trace

	mu     sync.Mutex
	worlds int
}

// A span is consecutive calls to components of one type.
type span struct {
	tick.Sample
	calls int
}

func (s span) name() string {
	if s.Type == nil {
		return "(no component)"
	}
	return s.Type.Name()
}

// Attach measures a world for the rest of its life. Call it on that world's goroutine.
func (p *Profiler) Attach(name string, w *entity.World) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.worlds++
	thread := p.worlds
	if p.Trace != nil {
		p.Trace.nameThread(thread, name)
	}

	var spans []span // of the frame under way
	tick.Observe(w, func(s tick.Sample) {
		if last := len(spans) - 1; last >= 0 && spans[last].Type == s.Type {
			spans[last].Duration += s.Duration
			spans[last].calls++
		} else {
			spans = append(spans, span{s, 1})
		}
	})
	ctx, _ := w.NewContext() // it lasts as long as the world
	// Connecting a new context fails only in a closed world, which has no frames.
	_ = app.FrameBus.Connect(ctx, func(f app.Frame) {
		p.record(thread, f, spans)
		spans = spans[:0]
	})
}

func (p *Profiler) record(thread int, f app.Frame, spans []span) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.Stats != nil {
		p.Stats.add(f, spans)
	}
	if p.Trace != nil {
		p.Trace.add(thread, f, spans)
	}
}
