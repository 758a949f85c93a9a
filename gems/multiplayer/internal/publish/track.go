package publish

import (
	"slices"

	"github.com/facet-engine/facet/gems/multiplayer/internal/schema"
	"github.com/facet-engine/facet/gems/multiplayer/internal/wire"
	"github.com/facet-engine/facet/gems/multiplayer/link"
)

// A track is the states of an entity, as one kind of client sees them.
type track struct {
	watch   schema.Watch
	history schema.History
	// fieldsChanged is the latest version that differs from the one before by more than its pose.
	fieldsChanged uint32
	binding       schema.Binding
}

func (s *Source) start(r *record, t *track, forOwner bool) (err error) {
	if t.binding, err = s.Catalog.Bind(r.parts, forOwner); err != nil {
		return err
	}
	state := t.binding.NewState()
	s.sampler.SampleFields(state, &t.binding, 0)
	*state.Pose() = r.sampled
	t.history, t.watch = schema.NewHistory(state, s.frame), schema.NewWatch(&t.binding)
	return nil
}

// rareInterval is the number of updates from one look at a rare field to the next.
const rareInterval = 32

func (s *Source) sample(r *record) {
	moved := r.transform != nil && s.samplePose(r)
	rare := (s.updates+r.index)%rareInterval == 0 && r.hasRare
	if s.follow(r, &r.public, moved, rare) {
		s.changed.add(r.index)
		s.versions[r.index] = r.public.history.Version
	}
	if r.private != nil {
		s.follow(r, r.private, moved, rare)
	}
}

// samplePose reports whether the pose has changed, as it rounds.
func (s *Source) samplePose(r *record) (moved bool) {
	pose, p := r.pose(), &r.sampled
	if pose.Translation != r.lastPose.Translation {
		var steps int64
		r.lastPose.Translation, steps = pose.Translation, p.SetPosition(pose.Translation, s.Grid)
		moved, r.teleported = steps > 0, r.teleported || steps > s.jumpSteps
	}
	if pose.Rotation != r.lastPose.Rotation || pose.Scale != r.lastPose.Scale {
		before := *p
		r.lastPose = pose
		p.SetRotationAndScale(pose.Rotation, pose.Scale)
		moved = moved || *p != before
	}
	if r.teleported {
		p.Jump()
		r.teleported, moved = false, true
	}
	return moved
}

// follow reports whether a track has a new version.
func (s *Source) follow(r *record, t *track, moved, rare bool) bool {
	if t.watch.Changed() || rare {
		except := schema.Rare
		if rare {
			except = 0
		}
		latest := t.history.Latest()
		s.scratch.Set(latest)
		if s.sampler.SampleFields(s.scratch, &t.binding, except); !s.scratch.Equal(latest) {
			*s.scratch.Pose() = r.sampled
			t.history.Push(s.scratch, s.frame, s.frameBefore)
			t.fieldsChanged = t.history.Version
			return true
		}
	}
	if moved {
		t.history.PushPose(&r.sampled, s.frame, s.frameBefore)
	}
	return moved
}

// A body is a difference, in [Source.bodies].
type body struct {
	update uint32 // that made it
	start  uint32
	size   uint16 // at most that of a packet, which is too long
	blobs  bool
}

// fromZero is how far back a difference from nothing starts.
const fromZero = wire.History

// shared returns the difference that leads to an entity's latest version from the one that
// is back versions before. Clients with a like delay need the same, so it is made once.
func (s *Source) shared(index, back uint32) body {
	if made := s.made[back]; int(index) < len(made) && made[index].update == s.updates {
		return made[index]
	}
	return s.share(index, back)
}

func (s *Source) share(index, back uint32) body {
	s.made[back] = lengthen(s.made[back], len(s.records))
	s.made[back][index] = s.difference(&s.records[index].public, back)
	return s.made[back][index]
}

func (s *Source) difference(t *track, back uint32) body {
	h, b := &t.history, body{update: s.updates, start: uint32(len(s.bodies))}
	if base := h.Version - back; back != fromZero && base >= t.fieldsChanged {
		s.bodies = schema.AppendSlots(s.bodies, h.PoseAt(base)[:], h.PoseAt(h.Version)[:])
	} else {
		from, to := s.scratch, h.Latest()
		if back == fromZero {
			from.SetZero(to)
		} else {
			from = h.At(base)
		}
		s.bodies, b.blobs = schema.AppendSlots(s.bodies, from.Slots, to.Slots), !slices.Equal(from.Blobs, to.Blobs)
		if b.blobs {
			s.bodies = schema.AppendBlobs(s.bodies, from.Blobs, to.Blobs)
		}
	}
	b.size = uint16(min(len(s.bodies)-int(b.start), link.MaxDatagram))
	return b
}
