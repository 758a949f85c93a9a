package tick

import (
	"cmp"
	"container/heap"
	"math"
	"slices"
	"time"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/entity/image"
)

// A clock is the time in one world, and its timers.
type clock struct {
	now   time.Duration
	delta time.Duration // of the latest tick
	frame uint64

	timers  map[key]*timer
	owners  map[entity.Context]*owner
	waiting queue
	serial  uint64 // of the latest schedule
	changes uint64 // to the timers
	loads   uint64
	due     []firing
	sorted  []*timer // all timers once, and some that have been freed; see inOrder
	moved   []*timer
	spare   []*timer

	callbacks map[key]func()           // the latest of each timer of a System component, which a restore leaves running
	expected  map[savedKey]*savedTimer // while components are restored
	awaited   map[image.Owner][]string // the names among the expected
	resumed   map[*savedTimer]bool
}

type key struct {
	ctx  entity.Context
	name string
}

// A schedule says when a timer fires.
type schedule struct {
	Due      time.Duration
	Delay    time.Duration // that led to Due
	Interval time.Duration
	Repeats  bool
	Serial   uint64 // orders ties; zero if the timer is not set
}

type timer struct {
	key
	schedule
	f        func()
	owner    *owner
	inOwner  int
	sortedAs uint64 // its serial plus 1 when the timers were last put in order, or 0
	listed   bool   // it is in clock.sorted
	inQueue  int    // or -1
	loaded   uint64 // the count of loads, at the latest that set it

	// A timer set by Init or Activate is remembered after it has run out, so
	// that a restore can tell it from one that new code sets for the first time.
	remembered bool
}

type owner struct{ timers []*timer }

// A firing is a timer that was due when the tick reached the timers.
type firing struct {
	timer  *timer
	serial uint64
}

// advance begins a tick.
func (c *clock) advance(dt time.Duration) {
	c.now, c.delta = add(c.now, dt), dt
	c.frame++
}

// add sums two times that are not negative, stopping at the end of time.
func add(a, b time.Duration) time.Duration { return a + min(b, math.MaxInt64-a) }

// set starts a timer, in place of any that ctx has by that name.
func (c *clock) set(ctx entity.Context, name string, delay time.Duration, repeats bool, f func()) {
	t := c.timer(key{ctx, name})
	if ctx.Starting() {
		t.remembered = true
	}
	delay = max(delay, 0)
	t.f, t.Interval, t.Repeats = f, delay, repeats
	c.start(t, delay)
}

// cancel stops a timer, if it is set.
func (c *clock) cancel(ctx entity.Context, name string) {
	if t := c.timers[key{ctx, name}]; t != nil {
		c.stop(t)
	}
}

// remaining returns the time until a timer is due, if it is set.
func (c *clock) remaining(ctx entity.Context, name string) (time.Duration, bool) {
	if t := c.timers[key{ctx, name}]; t != nil && t.Serial != 0 {
		return max(t.Due-c.now, 0), true
	}
	return 0, false
}

// fire calls run with each timer that is due.
func (c *clock) fire(run func(ctx entity.Context, f func())) {
	due := c.due[:0]
	for len(c.waiting) > 0 && c.waiting[0].Due <= c.now {
		t := heap.Pop(&c.waiting).(*timer)
		due = append(due, firing{t, t.Serial})
	}
	slices.SortFunc(due, func(a, b firing) int {
		return cmp.Or(cmp.Compare(add(a.timer.Due, a.timer.Delay), add(b.timer.Due, b.timer.Delay)), cmp.Compare(a.serial, b.serial))
	})
	c.due = due
	for _, d := range due {
		t := d.timer
		if t.Serial != d.serial {
			continue // an earlier callback cancelled or replaced it
		}
		ctx, f := t.ctx, t.f
		if t.Repeats {
			c.start(t, max(t.Interval-(c.now-t.Due), 0))
		} else {
			c.stop(t)
		}
		run(ctx, f)
	}
}

// timer finds or adds a timer, for a context that has not ended.
func (c *clock) timer(k key) *timer {
	if t := c.timers[k]; t != nil {
		return t
	}
	o := c.owners[k.ctx]
	if o == nil {
		o = c.addOwner(k.ctx)
	}
	var t *timer
	if n := len(c.spare); n > 0 {
		t, c.spare = c.spare[n-1], c.spare[:n-1]
	} else {
		t = new(timer)
	}
	if !t.listed {
		c.sorted = append(c.sorted, t)
	}
	*t = timer{key: k, owner: o, inOwner: len(o.timers), inQueue: -1, listed: true}
	o.timers, c.timers[k] = append(o.timers, t), t
	return t
}

func (c *clock) addOwner(ctx entity.Context) *owner {
	o := new(owner)
	c.owners[ctx] = o
	ctx.OnEnd(func() {
		for _, t := range slices.Backward(o.timers) {
			t.remembered = false
			c.stop(t)
		}
		delete(c.owners, ctx)
	})
	return o
}

func (c *clock) start(t *timer, delay time.Duration) {
	c.serial++
	t.Due, t.Delay, t.Serial = add(c.now, delay), delay, c.serial
	c.enqueue(t)
}

func (c *clock) enqueue(t *timer) {
	c.changes++
	if t.inQueue < 0 {
		heap.Push(&c.waiting, t)
	} else {
		heap.Fix(&c.waiting, t.inQueue)
	}
}

func (c *clock) stop(t *timer) {
	c.changes++
	if t.inQueue >= 0 {
		heap.Remove(&c.waiting, t.inQueue)
	}
	t.schedule, t.f = schedule{}, nil
	if t.remembered {
		return
	}
	siblings := t.owner.timers
	last := siblings[len(siblings)-1]
	siblings[t.inOwner], last.inOwner = last, t.inOwner
	t.owner.timers = siblings[:len(siblings)-1]
	delete(c.timers, t.key)
	*t = timer{listed: t.listed}
	c.spare = append(c.spare, t)
}

// A queue is a heap of timers, soonest first.
type queue []*timer

func (q *queue) Len() int           { return len(*q) }
func (q *queue) Less(i, j int) bool { return (*q)[i].Due < (*q)[j].Due }

func (q *queue) Swap(i, j int) {
	timers := *q
	timers[i], timers[j] = timers[j], timers[i]
	timers[i].inQueue, timers[j].inQueue = i, j
}

func (q *queue) Push(x any) {
	t := x.(*timer)
	t.inQueue = len(*q)
	*q = append(*q, t)
}

func (q *queue) Pop() any {
	t := (*q)[len(*q)-1]
	t.inQueue, *q = -1, (*q)[:len(*q)-1]
	return t
}
