package publish

import (
	"github.com/facet-engine/facet/gems/multiplayer/internal/schema"
	"github.com/facet-engine/facet/gems/multiplayer/internal/wire"
)

// A track is an entity's fields, as one kind of client sees them. Its times count updates.
type track struct {
	watch   schema.Watch
	changed uint32 // when its fields or the pose last did
	// The latest rest that outlasted the trails, from its last change before to its first after:
	restFrom, restUntil uint32

	history schema.History // whose poses are not kept up
	binding schema.Binding
}

// A summary is what a view needs of an entity that has only moved. They are kept
// side by side, apart from the records, as every view reads them all.
type summary struct {
	changed, fieldsChanged uint32 // of the public track
	trail                  trail
	priority               float32
}

func (s *Source) start(r *record, t *track, forOwner bool) (err error) {
	if t.binding, err = s.Catalog.Bind(r.parts, forOwner); err != nil {
		return err
	}
	state := t.binding.NewState()
	s.sampler.SampleFields(state, &t.binding, 0)
	t.history, t.watch, t.changed = schema.NewHistory(state, s.updates), schema.NewWatch(&t.binding), s.updates
	return nil
}

// rareInterval is the number of updates from one look at a rare field to the next.
const rareInterval = 32

func (s *Source) sample(r *record) {
	var moved bool
	if r.transform != nil && r.isRelative() {
		moved = s.samplePose(r, r.transform.Local())
	} else if r.transform != nil {
		moved = s.samplePose(r, r.transform.World())
	}
	rare := r.hasRare && (s.updates+r.index)%rareInterval == 0
	fields := (r.public.watch.Changed() || rare) && s.sampleFields(&r.public, rare)
	if fields {
		s.summaries[r.index].fieldsChanged = s.updates
	}
	if fields || moved {
		r.public.change(s.updates)
		s.summaries[r.index].changed = s.updates
		s.changed.add(r.index)
	}
	if t := r.private; t != nil && ((t.watch.Changed() || rare) && s.sampleFields(t, rare) || moved) {
		t.change(s.updates)
	}
}

func (t *track) change(update uint32) {
	if update-t.changed >= wire.History {
		t.restFrom, t.restUntil = t.changed, update
	}
	t.changed = update
}

// sampleFields reports whether any has changed, as it rounds.
func (s *Source) sampleFields(t *track, rare bool) bool {
	except := schema.Rare
	if rare {
		except = 0
	}
	s.from.Set(t.history.Latest())
	s.sampler.SampleFields(s.from, &t.binding, except)
	return t.history.Push(s.from, s.updates, s.updates-1)
}

// stateAt sets a state to that of an entity in one of the latest updates.
func (s *Source) stateAt(into *schema.State, update uint32, r *record, t *track) {
	into.Set(t.history.Blend(float64(update)).From)
	*into.Pose() = *s.poseAt(update, r)
}
