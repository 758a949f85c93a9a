package tick

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/entity/image"
	"github.com/facet-engine/facet/problem"
)

// LostTimer is the problem of a saved timer that no component gave a callback.
const LostTimer problem.Code = "lost_timer"

// Section is the clock and its timers, as they are saved. Package snapshot knows it,
// so it need not be registered.
var Section entity.Type = tickers

// A savedClock is a clock as plain data.
type savedClock struct {
	Now, Delta time.Duration
	Frame      uint64
	HadTimers  bool
	Timers     []savedTimer
	Paused     bool

	clock   *clock // in a checkpoint
	changes uint64
}

// A savedTimer is a component's timer. Only a checkpoint has its callback.
type savedTimer struct {
	Owner image.Owner
	Name  string
	schedule
	Remembered bool

	timer  *timer
	ctx    entity.Context
	f      func()
	serial uint64 // as it was in the clock
}

type savedKey struct {
	owner image.Owner
	name  string
}

func (k key) saved() savedKey {
	owner, _ := k.ctx.Owner()
	return savedKey{owner, k.name}
}

// Check returns an error unless s could have been saved.
func (s *savedClock) Check() error {
	invalid := func(t savedTimer) bool {
		return min(t.Due, t.Delay, t.Interval) < 0 || t.Serial > uint64(len(s.Timers))
	}
	if min(s.Now, s.Delta) < 0 || slices.ContainsFunc(s.Timers, invalid) {
		return errors.New("its times are invalid; use another copy, or an earlier snapshot")
	}
	return nil
}

// Save copies the time, and the timers of saved components.
func (t *ticker) Save(s *savedClock) {
	c := &t.clock
	s.Now, s.Delta, s.Frame, s.HadTimers = c.now, c.delta, c.frame, t.hadTimers
	s.Paused = t.paused
	if s.clock == c && s.changes == c.changes {
		return
	}
	s.clock, s.changes, s.Timers = c, c.changes, s.Timers[:0]
	for _, t := range c.inOrder() {
		if owner, saved := t.ctx.Owner(); saved {
			s.Timers = slices.Grow(s.Timers, 1)[:len(s.Timers)+1]
			to := &s.Timers[len(s.Timers)-1]
			to.Owner, to.Name, to.schedule, to.Remembered = owner, t.name, t.schedule, t.remembered
			if to.timer, to.ctx, to.f, to.serial = t, t.ctx, t.f, t.Serial; t.Serial != 0 {
				to.Serial = uint64(len(s.Timers)) // only their order matters
			}
		}
	}
}

// inOrder returns the timers, oldest schedule first. The list is valid until the next
// call. Few change from one frame to the next, so only those are sorted and merged in.
func (c *clock) inOrder() []*timer {
	kept, moved := c.sorted[:0], c.moved[:0]
	for _, t := range c.sorted {
		switch {
		case t.owner == nil:
			t.listed = false
		case t.sortedAs == t.Serial+1:
			kept = append(kept, t)
		default:
			t.sortedAs, moved = t.Serial+1, append(moved, t)
		}
	}
	slices.SortFunc(moved, compareTimers)
	c.sorted, c.moved = c.sorted[:len(kept)+len(moved)], moved
	for i, t := range slices.Backward(moved) {
		at, _ := slices.BinarySearchFunc(kept, t, compareTimers)
		copy(c.sorted[at+i+1:], kept[at:])
		c.sorted[at+i], kept = t, kept[:at]
	}
	return c.sorted
}

func compareTimers(a, b *timer) int {
	if a.Serial != b.Serial {
		return cmp.Compare(a.Serial, b.Serial)
	}
	p, q := a.saved(), b.saved()
	return cmp.Or(cmp.Compare(p.owner.Entity, q.owner.Entity), cmp.Compare(p.owner.Context, q.owner.Context), cmp.Compare(p.name, q.name))
}

// Load sets the time. A component that goes on running gets its saved timers, and
// loses those that it has set since. The other saved timers wait for resume. A timer
// that is not saved keeps the time that it had left.
func (t *ticker) Load(s *savedClock) {
	c := &t.clock
	before := c.now
	c.now, c.delta, c.frame, t.paused = s.Now, s.Delta, s.Frame, s.Paused
	if s.clock != c || s.changes != c.changes || len(s.Timers) < len(c.timers) {
		c.loadTimers(s.Timers, before)
	}
	// The timers' place on the tick bus must be there for the saved order of that bus to apply.
	if s.HadTimers {
		t.connect(true)
	} else if t.hadTimers = false; len(c.timers) == 0 && t.unschedule != nil {
		t.unschedule()
		t.unschedule = nil
	}
}

func (c *clock) loadTimers(timers []savedTimer, before time.Duration) {
	c.loads++
	c.serial = max(c.serial, uint64(len(timers)))
	for i := range timers {
		switch saved := &timers[i]; {
		case saved.serial != 0 && saved.timer.Serial == saved.serial && saved.timer.ctx == saved.ctx:
			saved.timer.loaded = c.loads // it has not been touched
		case saved.ctx.Ended():
			c.expected[savedKey{saved.Owner, saved.Name}] = saved
			if c.awaited == nil {
				c.awaited = map[image.Owner][]string{}
			}
			c.awaited[saved.Owner] = append(c.awaited[saved.Owner], saved.Name)
		default:
			c.put(key{saved.ctx, saved.Name}, saved, saved.f)
		}
	}
	for k, f := range c.callbacks { // each has its saved place in the order
		c.resume(k.ctx, k.name, f)
	}
	for _, t := range c.inOrder() {
		if t.Serial == 0 || t.loaded == c.loads {
			continue
		}
		if _, saved := t.ctx.Owner(); saved && !t.remembered {
			c.stop(t)
		} else {
			c.serial++
			t.Due, t.Serial = add(c.now, max(t.Due-before, 0)), c.serial
			c.enqueue(t)
		}
	}
}

func (c *clock) put(k key, saved *savedTimer, f func()) {
	t := c.timer(k)
	t.schedule, t.remembered, t.f, t.loaded = saved.schedule, saved.Remembered, f, c.loads
	if t.Serial = cmp.Or(saved.serial, t.Serial); t.Serial == 0 {
		c.stop(t)
	} else {
		c.enqueue(t)
	}
}

// resume gives a saved timer its callback, and reports whether there is one by
// that name. One that had run out stays so.
func (c *clock) resume(ctx entity.Context, name string, f func()) bool {
	k := key{ctx, name}
	if c.keepCallback(k, f); len(c.expected) == 0 {
		return false
	}
	saved := c.expected[k.saved()]
	if saved != nil {
		c.put(k, saved, f)
		c.resumed[saved] = true
	}
	return saved != nil
}

// keepCallback notes f if its component would not be activated again by a restore.
func (c *clock) keepCallback(k key, f func()) {
	if _, known := c.callbacks[k]; !known {
		if component, ok := k.ctx.Component(); !ok || component.Type.Descriptor().Kind != entity.System {
			return
		}
		k.ctx.OnEnd(func() { delete(c.callbacks, k) })
	}
	c.callbacks[k] = f
}

// Restored reports the timers that were set and that nothing resumed, once for each name.
func (t *ticker) Restored(s *savedClock) (problems problem.List) {
	c := &t.clock
	if len(c.expected) == 0 {
		return nil
	}
	var first []*savedTimer
	counts := map[string]int{}
	for i := range s.Timers {
		if lost := &s.Timers[i]; lost.Serial != 0 && c.expected[savedKey{lost.Owner, lost.Name}] == lost && !c.resumed[lost] {
			if counts[lost.Name]++; counts[lost.Name] == 1 {
				first = append(first, lost)
			}
		}
	}
	c.expected, c.resumed, c.awaited = map[savedKey]*savedTimer{}, map[*savedTimer]bool{}, nil
	for _, lost := range first {
		problems = append(problems, &problem.Problem{
			Code: LostTimer, Cure: "call tick.Resume with that name in the component's Activate",
			Message: fmt.Sprintf("the timer %q of entity %q (%d in all) got no callback, so it cannot fire",
				lost.Name, t.world.Entity(entity.ID(lost.Owner.Entity)).Name(), counts[lost.Name]),
		})
	}
	return problems
}
