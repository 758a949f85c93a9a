package clock

import (
	"cmp"
	"container/heap"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/internal/image"
)

// Saved is a clock as plain data. Like package image, it is part of the layout
// of a snapshot file.
type Saved struct {
	Now, Delta time.Duration
	Frame      uint64
	HadTimers  bool
	Timers     []SavedTimer
}

// A SavedTimer is a component's timer without its callback.
type SavedTimer struct {
	Owner image.Owner
	Name  string
	Schedule
	Remembered bool
}

type savedKey struct {
	owner image.Owner
	name  string
}

// Check returns an error unless s could have come from [Clock.Save].
func (s *Saved) Check() error {
	invalid := func(t SavedTimer) bool {
		return min(t.Due, t.Delay, t.Interval) < 0 || t.Serial > uint64(len(s.Timers))
	}
	if min(s.Now, s.Delta) < 0 || slices.ContainsFunc(s.Timers, invalid) {
		return errors.New("the clock is invalid")
	}
	return nil
}

// Save returns the time, and the timers of components.
func (c *Clock) Save() Saved {
	s := Saved{Now: c.Now, Delta: c.Delta, Frame: c.Frame, HadTimers: c.serial > 0}
	for _, t := range c.sorted() {
		if t.ctx.ID() == 0 {
			continue
		}
		saved := SavedTimer{savedKeyOf(t.key).owner, t.name, t.Schedule, t.remembered}
		if t.Serial != 0 {
			saved.Serial = uint64(len(s.Timers) + 1) // only their order matters
		}
		s.Timers = append(s.Timers, saved)
	}
	return s
}

func savedKeyOf(k key) savedKey {
	return savedKey{image.Of[entity.Type, entity.Context](k.ctx.World()).Owner(k.ctx), k.name}
}

func (c *Clock) sorted() []*timer {
	return slices.SortedFunc(maps.Values(c.timers), func(a, b *timer) int {
		if a.Serial != b.Serial {
			return cmp.Compare(a.Serial, b.Serial)
		}
		p, q := savedKeyOf(a.key), savedKeyOf(b.key)
		return cmp.Or(cmp.Compare(p.owner.Entity, q.owner.Entity), cmp.Compare(p.owner.Context, q.owner.Context), cmp.Compare(p.name, q.name))
	})
}

// BeginRestore sets the time, and offers the saved timers to [Clock.Resume]. A
// component that goes on running gets its saved timers, and loses those that it
// has set since. Any other timer keeps the time that it had left.
func (c *Clock) BeginRestore(s *Saved) {
	before := c.Now
	c.Now, c.Delta, c.Frame = s.Now, s.Delta, s.Frame
	c.serial = max(c.serial, uint64(len(s.Timers)))
	c.expected = make(map[savedKey]expectation, len(s.Timers))
	for i, t := range s.Timers {
		c.expected[savedKey{t.Owner, t.Name}] = expectation{timer: &s.Timers[i]}
	}
	for k, f := range c.callbacks { // each has its saved place in the order
		c.Resume(k.ctx, k.name, f)
	}
	for _, t := range c.sorted() {
		switch {
		case t.Serial == 0 || c.expected[savedKeyOf(t.key)].claimed:
		case t.ctx.ID() != 0 && !t.remembered:
			c.stop(t)
		default:
			c.serial++
			t.Due, t.Serial = add(c.Now, max(t.Due-before, 0)), c.serial
			heap.Fix(&c.waiting, t.inQueue)
		}
	}
}

// keepCallback notes f if its component would not be activated again by a restore.
func (c *Clock) keepCallback(k key, f func()) {
	if _, known := c.callbacks[k]; !known {
		if component, ok := k.ctx.Component(); !ok || component.Type.Descriptor().Kind != entity.System {
			return
		}
		k.ctx.OnEnd(func() { delete(c.callbacks, k) })
	}
	c.callbacks[k] = f
}

type expectation struct {
	timer   *SavedTimer
	claimed bool
}

// Resume gives a saved timer its callback, and reports whether there is one by
// that name. One that had run out stays so.
func (c *Clock) Resume(ctx entity.Context, name string, f func()) bool {
	k := key{ctx, name}
	if c.keepCallback(k, f); c.expected == nil {
		return false
	}
	e, ok := c.expected[savedKeyOf(k)]
	if !ok {
		return false
	}
	c.expected[savedKeyOf(k)] = expectation{e.timer, true}
	t := c.timer(k)
	t.Schedule, t.remembered, t.f = e.timer.Schedule, e.timer.Remembered, f
	if t.Serial == 0 {
		c.stop(t)
	} else {
		c.enqueue(t)
	}
	return true
}

// EndRestore returns the timers that were set and that nothing resumed.
func (c *Clock) EndRestore(s *Saved) (lost []SavedTimer) {
	for _, t := range s.Timers {
		if t.Serial != 0 && !c.expected[savedKey{t.Owner, t.Name}].claimed {
			lost = append(lost, t)
		}
	}
	c.expected = nil
	return lost
}
