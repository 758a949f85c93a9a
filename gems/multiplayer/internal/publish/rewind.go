package publish

import (
	"slices"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/multiplayer/internal/schema"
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
	for _, r := range s.records {
		if r == nil || !r.active || r.entity.Composition() != r.composition || r.parentID() != r.namedParent {
			continue
		}
		if h := &r.public.history; s.differs(r, moment) && !predicted(r.entity) {
			undo = append(undo, s.rewind(r, h.Blend(moment)))
		}
	}
	f()
}

// differs reports whether an entity may have been otherwise at a moment. It may have
// moved since the latest update, too.
func (s *Source) differs(r *record, moment float64) bool {
	h := &r.public.history
	return float64(h.Span(h.Version).From) > moment || r.public.binding.Has(schema.Rewind) || r.pose() != r.lastPose
}

func (s *Source) rewind(r *record, to schema.Blend) (restore func()) {
	chosen := schema.Choice{With: schema.Rewind}
	restoreFields := r.public.binding.Keep(chosen)
	_ = s.sampler.Write(entity.Entity{}, &r.public.binding, to, chosen) // the bytes are its own
	if r.transform == nil || r.parent != r.namedParent {
		return restoreFields
	}
	now := r.transform.Local()
	s.sampler.WritePose(r.transform, to)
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
