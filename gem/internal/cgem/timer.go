package cgem

import (
	"errors"
	"time"

	"github.com/facet-engine/facet/behavior"
	"github.com/facet-engine/facet/tick"
)

func (s *scope) tick(order int32, function uintptr) error {
	if function == 0 {
		return s.ctx.Tick(0, nil)
	}
	callable(function, "the method")
	return s.ctx.Tick(orderOr(order, tick.OrderDefault), func(tick.Time) error { return s.logFailure(s.invoke(function, 0)) })
}

func (s *scope) timer(name string, action uint32, delay time.Duration, function uintptr) error {
	fire := func() error { return s.logFailure(s.invoke(function, 0)) }
	switch {
	case function == 0 && s.hasTimerFunction():
		fire = func() error { return s.ring(name) }
	case function == 0 && action < timerCancel:
		return failf(statusInvalid, "the method is NULL, and the context has no component with a timer function; pass a method, or set timer in the FacetComponent")
	case action < timerCancel:
		callable(function, "the method")
	}
	switch action {
	case timerAfter:
		s.ctx.After(name, delay, fire)
	case timerEvery:
		s.ctx.Every(name, delay, fire)
	case timerResume:
		s.ctx.Resume(name, fire)
	case timerCancel:
		s.ctx.Cancel(name)
	default:
		return failf(statusInvalid, "the action is %d; use a FACET_TIMER constant", action)
	}
	return nil
}

func (s *scope) hasTimerFunction() bool { return s.instance != nil && s.instance.class.c.timer != 0 }

func (s *scope) resumeTimers() {
	if s.hasTimerFunction() {
		s.ctx.ResumeAll(s.ring)
	}
}

// ring calls the component's timer function.
func (s *scope) ring(name string) error {
	w := s.caller
	w.enter()
	defer w.leave()
	m := &cMessage{bus: noText(), method: lendText(&w.lent, name)}
	err := s.invokeThen(s.instance.class.c.timer, lend(&w.lent, m), func() error { return nil })
	if errors.Is(err, behavior.ErrUnhandled) { // as any FacetHandler may
		return nil
	}
	return err
}

func (s *scope) remaining(name string, to *time.Duration) error {
	left, ok := s.ctx.Remaining(name)
	if !ok {
		return failf(statusNotFound, "the timer %q is not set; set it with this context", name)
	}
	*to = left
	return nil
}
