package mirror

import (
	"slices"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/multiplayer/internal/schema"
	"github.com/facet-engine/facet/gems/multiplayer/internal/wire"
	"github.com/facet-engine/facet/transform"
)

// Present makes the world as the server's was at a moment, counted in its frames.
func (m *Mirror) Present(moment float64) {
	m.moment = moment
	m.carryOut(moment)
	m.moving = slices.DeleteFunc(m.moving, m.move)
	m.check()
	m.destroyStrays()
}

// carryOut makes the changes that are due, in the order that they came.
func (m *Mirror) carryOut(moment float64) {
	for len(m.queue) > 0 && float64(m.queue[0].frame) <= moment {
		// Entities that come together are started together, as a prefab's are.
		var batch []*replica
		for first := m.queue[0]; len(m.queue) > 0 && m.queue[0].replica != nil && m.queue[0].frame == first.frame; m.queue = m.queue[1:] {
			batch = append(batch, m.queue[0].replica)
		}
		if batch != nil {
			m.show(batch)
			continue
		}
		p := m.queue[0]
		m.queue = m.queue[1:]
		if hide, ok := p.change.(wire.Hide); ok {
			m.hide(hide)
		} else {
			m.writeReferences()
			m.Handle(p.frame, p.change)
		}
	}
	m.writeReferences()
}

func (m *Mirror) startMoving(r *replica) {
	if !r.isMoving && r.copy != nil && !r.predicted {
		r.isMoving, m.moving = true, append(m.moving, r)
	}
}

// move reports whether a replica has come to rest.
func (m *Mirror) move(r *replica) (atRest bool) {
	c := r.copy
	if c == nil || !m.isIntact(c) {
		r.isMoving = false
		return true
	}
	to := r.history.Blend(m.moment)
	m.writePose(c, to)
	if to.Version != r.written {
		m.writeFields(c, to, schema.Choice{})
	} else if c.binding.Has(schema.Smooth) {
		m.writeFields(c, to, schema.Choice{With: schema.Smooth})
	}
	r.written, r.isMoving = to.Version, to.Version != r.history.Version
	return !r.isMoving
}

func (m *Mirror) blend(r *replica) schema.Blend {
	if r.predicted {
		return schema.Still(r.history.Latest())
	}
	return r.history.Blend(m.moment)
}

func (m *Mirror) writePose(c *copied, to schema.Blend) {
	if c.transform != nil {
		m.sampler.WritePose(c.transform, to)
	}
}

func (m *Mirror) writeFields(c *copied, to schema.Blend, chosen schema.Choice) {
	m.report(m.sampler.Write(c.entity, &c.binding, to, chosen))
	if chosen.With&^schema.Refers == 0 && chosen.Without == 0 { // so none of its references was left out
		m.setReferred(c, m.sampler.Referred)
	}
}

// report logs what is wrong with one entity, which does not end the game.
func (m *Mirror) report(err error) {
	if err != nil {
		m.world.Logger().Error("an entity of the server's cannot be shown as it is there", "error", err)
	}
}

// isIntact reports whether a copy's binding holds. If not, the copy will be shown anew.
func (m *Mirror) isIntact(c *copied) bool {
	if c.entity.Composition() == c.composition {
		return true
	}
	m.lose(c)
	return false
}

func (m *Mirror) lose(c *copied) {
	if !c.isLost {
		c.isLost, m.lost = true, append(m.lost, c)
	}
}

// checkInterval is the number of frames in which check visits every copy.
const checkInterval = 64

// check undoes what code on this side has done to the server's entities.
func (m *Mirror) check() {
	for range (len(m.all) + checkInterval - 1) / checkInterval {
		m.checked = (m.checked + 1) % len(m.all)
		c := m.all[m.checked]
		switch r := c.replica; {
		case !m.isIntact(c) || c.failed:
		case r.Active != (c.entity.State() == entity.Active) || r.isRenamed(c.entity) || c.transform != nil && c.transform.Parent() != m.LocalID(r.Parent):
			m.lose(c)
		case !r.predicted:
			to := m.blend(r)
			m.writePose(c, to)
			m.writeFields(c, to, schema.Choice{})
		}
	}
	var batch []*replica
	for _, c := range m.lost {
		if c.isLost = false; c.replica.copy == c {
			batch = append(batch, c.replica)
		}
	}
	if m.lost = m.lost[:0]; batch != nil {
		m.show(batch)
	}
}

func (m *Mirror) notice(e entity.Entity, event entity.Event) {
	switch c := m.byLocal[e.ID()]; {
	case c == nil && event == entity.EventInitialized && !e.Has(entity.TransientType):
		m.strays = append(m.strays, e)
	case c != nil && event == entity.EventDestroying:
		m.lose(c)
	}
}

func (m *Mirror) destroyStrays() {
	strays := m.strays
	m.strays = nil
	for _, e := range slices.Backward(strays) {
		if m.byLocal[e.ID()] == nil && !isSystem(e) {
			e.Destroy()
		}
	}
}

func isSystem(e entity.Entity) bool {
	return !e.Has(transform.Type) && slices.Contains(e.World().Systems(), e)
}

// Clear destroys the server's entities.
func (m *Mirror) Clear() {
	for len(m.all) > 0 {
		m.hide(wire.Hide{ID: m.all[len(m.all)-1].replica.ID, Destroyed: true})
	}
	m.destroyStrays()
}
