package snapshot

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/entity/image"
	"github.com/facet-engine/facet/problem"
	"github.com/facet-engine/facet/tick"
)

// What a restore reports, once for each type, field, timer or bus. The first four
// are losses.
const (
	MissingType  problem.Code = "missing_type"  // its components have no place
	RemovedField problem.Code = "removed_field" // its values have no place
	ChangedField problem.Code = "changed_field" // a saved value does not fit
	LostTimer                 = tick.LostTimer  // no component gave it a callback
	ChangedBus   problem.Code = "changed_bus"   // components made fewer connections, or more
	ChangedOrder problem.Code = "changed_order" // queries may visit entities in another order
)

// Restore replaces what w holds with the snapshot, finding component types by
// UUID in w's registry. Call it on w's goroutine, between ticks.
//
// It destroys w's entities, makes the saved ones with their values, calls Init,
// sets the values again, calls Activate in the saved order, and sets the random
// state last. Meanwhile [entity.Context.Restoring] is true and nothing can be
// spawned.
//
// System components come first. Those of kind [entity.WorldSystem] are made anew
// like the rest. One of kind [entity.System] that w is running keeps its
// properties and gets only its saved state. It goes on running, unless it
// must be restarted under another id, or to make the connections that it had.
// A system component that w has and the snapshot lacks starts again as usual.
//
// A restore that would drop saved components, fields or timers is refused with
// [ErrLoss], unless [AllowLoss] is given. The list holds warnings and notes on
// what else differs from the saved world.
//
// After an error w is untouched, unless a component failed: that stops w, as in
// a tick. A lost timer shows only once the components have activated, so w is
// then restored to the state that it had.
func (s *Snapshot) Restore(w *entity.World, options ...Option) (problem.List, error) {
	x := newRestorer(s, w.Registry(), options)
	err := x.run(w)
	return x.problems, s.locate(err)
}

// locate names the snapshot's file in an error whose problems do not.
func (s *Snapshot) locate(err error) error {
	if err == nil || s.file == "" || errors.Is(err, ErrLoss) {
		return err
	}
	return fmt.Errorf("%s: %w", s.file, err)
}

// A restorer is the state of one restore.
type restorer struct {
	snapshot  *Snapshot
	registry  *entity.Registry
	allowLoss bool
	checkOnly bool // the values will not be used

	types    []entity.Type
	columns  []image.Column
	problems problem.List
}

func newRestorer(s *Snapshot, registry *entity.Registry, options []Option) *restorer {
	x := &restorer{snapshot: s, registry: registry}
	for _, apply := range options {
		apply(x)
	}
	return x
}

func (x *restorer) run(w *entity.World) error {
	if err := x.decode(&x.snapshot.content); err != nil {
		return err
	}
	if x.snapshot.amend != nil {
		x.snapshot.amend(x)
	}
	if x.allowLoss {
		return x.replace(w)
	}
	before, err := capture(w)
	if err != nil { // then it cannot be restored into either, or cannot be put back
		return x.replace(w)
	}
	if err = x.replace(w); errors.Is(err, ErrLoss) {
		return x.putBack(w, before, err)
	}
	return err
}

// replace puts the decoded snapshot in w.
func (x *restorer) replace(w *entity.World) error {
	outcome, err := w.Restore(&x.snapshot.content.World, x.types, x.columns)
	if err != nil {
		return err
	}
	x.reportOutcome(outcome)
	return x.refusal()
}

func (x *restorer) decode(c *content) (err error) {
	counts := x.snapshot.counts
	if counts == nil {
		if counts, err = c.check(); err != nil {
			return corrupt(err)
		}
	}
	x.types, x.columns = make([]entity.Type, len(c.Types)), make([]image.Column, len(c.Types))
	for i := range c.Types {
		saved, t := &c.Types[i], findType(x.registry, c.Types[i].UUID)
		switch x.types[i] = t; {
		case counts[i] == 0:
		case t == nil:
			x.lose(MissingType, "to keep them, enable or register what defines it",
				"the component type %s %s is not registered, so its components (%d) have no place", saved.Name, saved.UUID, counts[i])
		case x.checkOnly && saved.Version == t.Descriptor().Version && reflect.DeepEqual(saved.Shape, shapeOf(t.Struct())):
		default:
			var m *migration
			if x.columns[i], m, err = decodeColumn(saved, t, counts[i]); err != nil {
				return err
			}
			x.reportMigration(t, m)
		}
	}
	return x.refusal()
}

func (x *restorer) report(code problem.Code, severity problem.Severity, cure, format string, args ...any) {
	x.problems = append(x.problems, &problem.Problem{
		Position: problem.Position{File: x.snapshot.file},
		Code:     code, Severity: severity, Message: fmt.Sprintf(format, args...), Cure: cure,
	})
}

func (x *restorer) reportMigration(t entity.Type, m *migration) {
	if m == nil {
		return
	}
	const cure = "raise the type's Version and convert it in Upgrade"
	for _, path := range slices.Sorted(maps.Keys(m.removed)) {
		x.lose(RemovedField, "if it was renamed, "+cure, "%s%s no longer exists, so its saved values have no place", t.Name(), path)
	}
	for _, path := range slices.Sorted(maps.Keys(m.misfits)) {
		x.lose(ChangedField, cure, "%s%s cannot hold a saved value", t.Name(), path)
	}
}

func (x *restorer) reportOutcome(o image.Outcome) {
	for _, p := range o.Lost {
		x.lose(p.Code, p.Cure, "%s", p.Message)
	}
	for _, i := range o.Foreign {
		x.lose(MissingType, "restore a main world's snapshot into a main world",
			"%s is one for the application, so its saved state has no place", x.types[i].Name())
	}
	for _, b := range o.Buses {
		severity := problem.Warning
		if b.Restored > b.Saved {
			severity = problem.Note
		}
		x.report(ChangedBus, severity, "a component that connects or disconnects after Activate must note that in a state field, and act on it in Activate",
			"components had %d handlers on the bus %q, and now have %d", b.Saved, b.Name, b.Restored)
	}
	if o.Repacked {
		x.report(ChangedOrder, problem.Note, "", "the entities could not be stored as they were, so queries may visit them in another order")
	}
}
