package mirror

import (
	"cmp"
	"slices"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/multiplayer/internal/schema"
)

// references is the part of a [Mirror] that keeps the ids in fields right as entities come and go.
type references struct {
	referrers  map[entity.ID]map[*copied]bool // by the server's id that their fields hold
	cameOrWent []entity.ID                    // since references were written
}

// setReferred notes the server's ids that a copy's fields hold.
func (m *Mirror) setReferred(c *copied, ids []entity.ID) {
	if slices.Equal(c.referred, ids) {
		return
	}
	for _, id := range c.referred {
		if delete(m.referrers[id], c); len(m.referrers[id]) == 0 {
			delete(m.referrers, id)
		}
	}
	c.referred = append(c.referred[:0], ids...)
	for _, id := range ids {
		if m.referrers[id] == nil {
			m.referrers[id] = map[*copied]bool{}
		}
		m.referrers[id][c] = true
	}
}

// writeReferences points fields at the entities that have come, and away from those that have gone.
func (m *Mirror) writeReferences() {
	if len(m.cameOrWent) == 0 {
		return
	}
	stale := slices.Clone(m.own) // whose references are not kept track of
	for _, id := range m.cameOrWent {
		for c := range m.referrers[id] {
			stale = append(stale, c)
		}
	}
	m.cameOrWent = m.cameOrWent[:0]
	slices.SortFunc(stale, func(a, b *copied) int { return cmp.Compare(a.place, b.place) })
	for _, c := range slices.Compact(stale) {
		if c.binding.Has(schema.Refers) && m.isIntact(c) {
			chosen := schema.Choice{With: schema.Refers}
			if c.replica.predicted {
				chosen.Without = schema.Predict
			}
			m.writeFields(c, m.blend(c.replica), chosen)
		}
	}
}
