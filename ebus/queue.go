package ebus

import (
	"errors"
	"math"
	"reflect"
	"sync"
)

// Why [Post] can refuse a job.
var (
	ErrQueueFull     = errors.New("the queue is full; post less often, or run it sooner")
	ErrQueueDisabled = errors.New("the queue is switched off")
)

// A Job is work that waits in a [Queue]. Make it a struct of the arguments:
// the queue stores a copy, so posting allocates nothing in steady state.
type Job interface {
	Run()
}

// Func is a plain function as a [Job].
type Func func()

// Run calls f.
func (f Func) Run() { f() }

// A Queue carries jobs from any goroutine to the one that calls [Queue.Run],
// in the order that they were posted.
type Queue struct {
	limit int
	ready chan struct{}

	mu       sync.Mutex
	waiting  batch
	disabled bool

	// These belong to the goroutine that calls Run.
	taken   batch
	running bool
}

// NewQueue returns a queue in which at most limit jobs can wait.
func NewQueue(limit int) *Queue {
	return &Queue{limit: limit, ready: make(chan struct{}, 1)}
}

// Post adds a job to q, or returns [ErrQueueFull] or [ErrQueueDisabled]. It
// never blocks, and any goroutine may call it.
func Post[J Job](q *Queue, job J) error {
	q.mu.Lock()
	b := &q.waiting
	if q.disabled || b.size >= q.limit {
		return q.refuse()
	}
	l, ok := b.latest.(*buffer[J])
	if !ok {
		l = beginSegment[J](b)
	}
	l.jobs = append(l.jobs, job)
	if b.size++; b.size == 1 {
		select {
		case q.ready <- struct{}{}:
		default:
		}
	}
	q.mu.Unlock()
	return nil
}

// refuse unlocks q and says why it takes no job.
func (q *Queue) refuse() error {
	defer q.mu.Unlock()
	if q.disabled {
		return ErrQueueDisabled
	}
	return ErrQueueFull
}

// Run runs the jobs that were waiting when it was called. Those posted
// meanwhile wait for the next call, and a call from inside a job does nothing.
// If a job panics, the next call begins with the jobs after it.
func (q *Queue) Run() {
	if q.running {
		return
	}
	q.running = true
	defer func() { q.running = false }()

	q.taken.run()
	q.mu.Lock()
	q.waiting, q.taken = q.taken, q.waiting
	q.mu.Unlock()
	q.taken.run()
}

// Ready receives a value when an empty queue gets a job, so that an idle loop
// can sleep. The job may have run by the time that the value is received.
func (q *Queue) Ready() <-chan struct{} { return q.ready }

// Len returns the number of waiting jobs. Any goroutine may call it.
func (q *Queue) Len() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.waiting.size
}

// Taken returns the number of jobs that [Queue.Run] has taken and not yet begun.
// Only the goroutine that calls Run may call it.
func (q *Queue) Taken() int {
	n := q.taken.size
	for _, l := range q.taken.buffers {
		n -= l.begun()
	}
	return n
}

// Clear discards the waiting jobs, but not those that Run has taken. Any
// goroutine may call it.
func (q *Queue) Clear() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.waiting.reset()
}

// SetEnabled switches posting on or off. A queue starts on. Switching it off
// keeps the waiting jobs, for Run or Clear. Any goroutine may call it.
func (q *Queue) SetEnabled(enabled bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.disabled = !enabled
}

// A batch stores jobs by value, in a buffer for each job type. Its segments
// record how the buffers interleave.
type batch struct {
	buffers  map[reflect.Type]anyBuffer
	segments []segment
	latest   anyBuffer // of the last segment, if there is one
	next     int       // the segment that is running
	size     int
}

// A segment is jobs of one type that were posted one after the other.
type segment struct {
	buffer anyBuffer
	end    int // in the buffer; the last segment has none, and takes all that is left
}

type anyBuffer interface {
	len() int
	begun() int
	run(end int)
	reset()
}

type buffer[J Job] struct {
	jobs []J
	next int
}

func (l *buffer[J]) len() int   { return len(l.jobs) }
func (l *buffer[J]) begun() int { return l.next }

func (l *buffer[J]) run(end int) {
	jobs := l.jobs[:min(end, len(l.jobs))]
	for i := l.next; i < len(jobs); i++ {
		l.next = i + 1 // first, in case the job panics
		jobs[i].Run()
	}
}

func (l *buffer[J]) reset() {
	clear(l.jobs)
	l.jobs, l.next = l.jobs[:0], 0
}

// beginSegment ends the last segment, and returns the buffer of the new one.
func beginSegment[J Job](b *batch) *buffer[J] {
	if b.latest != nil {
		b.segments[len(b.segments)-1].end = b.latest.len()
	}
	l, ok := b.buffers[reflect.TypeFor[J]()].(*buffer[J])
	if !ok {
		if b.buffers == nil {
			b.buffers = make(map[reflect.Type]anyBuffer)
		}
		l = new(buffer[J])
		b.buffers[reflect.TypeFor[J]()] = l
	}
	b.segments, b.latest = append(b.segments, segment{l, math.MaxInt}), l
	return l
}

func (b *batch) run() {
	for ; b.next < len(b.segments); b.next++ {
		s := b.segments[b.next]
		s.buffer.run(s.end)
	}
	b.reset()
}

func (b *batch) reset() {
	for _, s := range b.segments {
		s.buffer.reset()
	}
	b.segments, b.latest, b.next, b.size = b.segments[:0], nil, 0, 0
}
