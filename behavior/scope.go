package behavior

import (
	"time"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/tick"
)

// A Scope is a context, with what another language may do in it. The connections,
// ticks and timers that it starts end with the context.
type Scope struct{ entity.Context }

// A Culprit remembers a scope's component, which may be gone by the time that its code fails.
type Culprit struct {
	scope     Scope
	component entity.Component
}

// Blame returns the scope's component as it is now.
func (s Scope) Blame() Culprit {
	component, _ := s.Component()
	return Culprit{s, component}
}

// Fail stops the world with an error that nobody can be handed, and names the
// component and the method in it. A nil error is none.
func (c Culprit) Fail(method string, err error) {
	if err == nil {
		return
	}
	w := c.scope.World()
	if t := c.component.Type; t != nil {
		blamed := &entity.ComponentError{Type: t, Component: c.component.ID, Gem: w.Registry().Gem(t), Method: method, Err: err}
		if t.Descriptor().Kind == entity.Standard {
			blamed.Entity = c.scope.Entity().Name()
		}
		err = blamed
	}
	w.Handle().Stop(err)
}

// Tick calls f once a tick, in place of the scope's earlier func. Nil stops it.
// Its error stops the world, as does that of a timer's func.
func (s Scope) Tick(order int, f func(tick.Time) error) error {
	tick.Bus.Disconnect(s.Context)
	if f == nil {
		return nil
	}
	return tick.Bus.WithOrder(order).Connect(s.Context, &ticker{s.Blame(), f})
}

type ticker struct {
	culprit Culprit
	f       func(tick.Time) error
}

func (t *ticker) OnTick(now tick.Time) {
	if err := t.f(now); err != nil {
		t.culprit.Fail("OnTick", err)
	}
}

// After is [tick.After].
func (s Scope) After(name string, delay time.Duration, f func() error) {
	tick.After(s.Context, name, delay, s.timer(name, f))
}

// Every is [tick.Every].
func (s Scope) Every(name string, interval time.Duration, f func() error) {
	tick.Every(s.Context, name, interval, s.timer(name, f))
}

// Resume is [tick.Resume].
func (s Scope) Resume(name string, f func() error) { tick.Resume(s.Context, name, s.timer(name, f)) }

// ResumeAll is [tick.ResumeAll]. A binding whose timers call a function by its name
// calls it at each activation, and they then survive snapshots and rewinds.
func (s Scope) ResumeAll(f func(name string) error) {
	culprit := s.Blame()
	tick.ResumeAll(s.Context, func(name string) { culprit.failTimer(name, f(name)) })
}

// Cancel is [tick.Cancel].
func (s Scope) Cancel(name string) { tick.Cancel(s.Context, name) }

// Remaining is [tick.Remaining].
func (s Scope) Remaining(name string) (left time.Duration, ok bool) {
	return tick.Remaining(s.Context, name)
}

func (s Scope) timer(name string, f func() error) func() {
	culprit := s.Blame()
	return func() { culprit.failTimer(name, f()) }
}

func (c Culprit) failTimer(name string, err error) {
	if err != nil {
		c.Fail("its timer "+name, err)
	}
}

// Random draws from the world's seeded source: at least 0 and less than 1.
func (s Scope) Random() float64 { return s.World().Rand().Float64() }
