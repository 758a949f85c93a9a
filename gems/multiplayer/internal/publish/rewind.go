package publish

import (
	"math"
	"slices"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/multiplayer/internal/schema"
	"github.com/facet-engine/facet/gems/multiplayer/internal/wire"
	"github.com/facet-engine/facet/transform"
)

// Rewind calls f with the entities where a client showed them at a moment, counted in
// frames. It leaves alone those that the client predicts.
func (s *Source) Rewind(moment float64, predicted func(entity.Entity) bool, f func()) {
	var undo []func()
	defer func() {
		for _, restore := range slices.Backward(undo) {
			restore()
		}
	}()
	ago := (float64(s.frame) - moment) / float64(max(s.frame-s.frameBefore, 1))
	update := max(float64(s.updates)-min(max(ago, 0), wire.History-1), 0)
	for _, r := range s.records {
		if r == nil || !r.active || r.entity.Composition() != r.composition || r.parentID() != r.namedParent {
			continue
		}
		// It may have changed since the latest update, too.
		differs := float64(r.public.changed) > update || r.public.binding.Has(schema.Rewind) || r.pose() != r.lastPose
		if differs && !predicted(r.entity) {
			undo = append(undo, s.rewind(r, update))
		}
	}
	f()
}

func (s *Source) rewind(r *record, update float64) (restore func()) {
	chosen := schema.Choice{With: schema.Rewind}
	restoreFields := r.public.binding.Keep(chosen)
	_ = s.sampler.Write(entity.Entity{}, &r.public.binding, r.public.history.Blend(update), chosen) // the bytes are its own
	if r.transform == nil || r.parent != r.namedParent {
		return restoreFields
	}
	whole, fraction := math.Modf(update)
	from, to := s.poseAt(uint32(whole), r), s.poseAt(uint32(math.Ceil(update)), r)
	if from.Jumps() != to.Jumps() {
		to = from
	}
	now := r.transform.Local()
	s.sampler.WritePose(r.transform, schema.Blend{From: schema.State{Slots: from[:]}, To: schema.State{Slots: to[:]}, Fraction: fraction})
	then := r.transform.Local()
	return func() {
		restoreFields()
		if t := transform.Type.Get(r.entity); t != nil {
			// What f did to it, such as a push, counts from where it really is.
			now.Translation = now.Translation.Add(t.Local().Translation.Sub(then.Translation))
			schema.Place(t, now)
		}
	}
}
