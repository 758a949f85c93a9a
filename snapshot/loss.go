package snapshot

import (
	"errors"
	"fmt"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/problem"
)

// ErrLoss is a restore that was refused because it would drop saved components,
// fields or timers. The error also holds a [problem.List] that names each.
var ErrLoss = errors.New("restoring would lose saved state")

// An Option changes how a snapshot is restored.
type Option func(*restorer)

// AllowLoss lets a restore drop what the code no longer has a place for, and
// report it in warnings.
func AllowLoss() Option { return func(x *restorer) { x.allowLoss = true } }

// Check returns the error that [Snapshot.Restore] would find in the saved
// components and fields, given the types in a registry. It lets a caller refuse
// several snapshots before it has restored any.
func (s *Snapshot) Check(types *entity.Registry, options ...Option) error {
	x := newRestorer(s, types, options)
	x.checkOnly = true
	return s.locate(x.decode(&s.content))
}

// lose reports saved state that has no place.
func (x *restorer) lose(code problem.Code, cure, format string, args ...any) {
	severity := problem.Error
	if x.allowLoss {
		severity = problem.Warning
	}
	x.report(code, severity, cure, format, args...)
}

// refusal returns an error if anything has been lost without leave.
func (x *restorer) refusal() error {
	if lost := x.problems.Err(); lost != nil {
		return fmt.Errorf("%w:\n%w", ErrLoss, lost)
	}
	return nil
}

// putBack undoes a restore that was refused late. A world that cannot have all
// of its own state back is stopped, so that nothing takes it for whole.
func (x *restorer) putBack(w *entity.World, before *Snapshot, refusal error) error {
	back := newRestorer(before, x.registry, nil)
	err := back.decode(&before.content)
	if err == nil {
		err = back.replace(w)
	}
	if err != nil {
		refusal = fmt.Errorf("%w\nthe world was stopped, because its own state could not be put back: %w", refusal, err)
		w.Handle().Stop(refusal)
	}
	return refusal
}
