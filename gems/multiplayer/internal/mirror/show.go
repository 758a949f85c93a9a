package mirror

import (
	"fmt"
	"slices"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/multiplayer/internal/schema"
	"github.com/facet-engine/facet/gems/multiplayer/internal/wire"
	"github.com/facet-engine/facet/transform"
)

// A copied is the entity here that stands for one of the server's.
type copied struct {
	entity      entity.Entity
	replica     *replica
	composition entity.Composition // that the binding is of
	binding     schema.Binding
	transform   *transform.Component
	instance    *instance // nil if it was made in code
	place       int       // in Mirror.all
	isLost      bool
	failed      bool        // to start, which is logged once
	opened      bool        // its transient children have been started, and are this side's from then on
	referred    []entity.ID // the server's ids that its fields hold
	guesses     *guesswork  // if it is predicted
}

// show makes entities as their replicas describe them. All have their values before
// any is initialised, and again after each step, which may have overwritten them.
func (m *Mirror) show(batch []*replica) {
	var copies []*copied
	for _, r := range batch {
		if c, err := m.adopt(r); err != nil {
			m.report(err)
		} else {
			copies = append(copies, c)
		}
	}
	for _, c := range copies {
		m.conform(c)
	}
	for _, c := range copies {
		if c.replica.Level && c.instance != nil {
			c.instance.announce(m.world)
		}
	}
	for _, c := range copies {
		m.fail(c, c.entity.Init())
	}
	for _, c := range copies {
		if m.conform(c); c.replica.System || c.failed {
			continue
		}
		if c.replica.Active {
			m.fail(c, c.entity.Activate())
		} else {
			c.entity.Deactivate()
		}
	}
	for _, c := range copies {
		m.conform(c)
		m.startMoving(c.replica)
		if c.instance != nil && !c.opened && c.entity.State() == entity.Active {
			c.opened = true
			m.report(c.instance.startTransients(m.world, int(c.replica.Place)))
		}
		c.failed = c.failed || !c.entity.Alive()
		m.cameOrWent = append(m.cameOrWent, c.replica.ID)
	}
	m.lost = slices.DeleteFunc(m.lost, func(c *copied) bool {
		c.isLost = !c.failed // else it waits for its turn to be checked, and is not tried in every frame
		return c.failed
	})
}

func (m *Mirror) fail(c *copied, err error) {
	if err != nil && !c.failed {
		c.failed = true
		if c.entity.Alive() { // else it destroyed itself, as the server's will have
			m.report(err)
		}
	}
}

// adopt finds or creates the entity for a replica.
func (m *Mirror) adopt(r *replica) (c *copied, err error) {
	if c = m.copies[r.ID]; c == nil {
		c = &copied{place: len(m.all)}
	} else {
		c.replica.copy = nil
	}
	if !c.entity.Alive() {
		delete(m.byLocal, c.entity.ID())
		c.opened = false
		if c.entity, err = m.create(c, r); err != nil {
			return nil, err
		}
	}
	if c.replica == nil {
		m.all = append(m.all, c)
	}
	c.replica, c.composition, c.failed, r.copy = r, entity.Composition{}, false, c
	m.copies[r.ID], m.byLocal[c.entity.ID()] = c, c
	m.track(c)
	return c, nil
}

func (m *Mirror) create(c *copied, r *replica) (entity.Entity, error) {
	switch {
	case r.prefab != nil:
		return m.member(c, r)
	case !r.System:
		return m.world.Create(r.Name)
	case len(r.parts) == 1 && m.world.System(r.parts[0].Type).Alive():
		return m.world.System(r.parts[0].Type), nil
	default:
		return entity.Entity{}, fmt.Errorf("the system component %s does not run here; load the same Gems on both sides", r.Name)
	}
}

// conform gives a copy the components, name, parent and values of its replica.
func (m *Mirror) conform(c *copied) {
	r, e := c.replica, c.entity
	if !e.Alive() {
		return
	}
	to := m.blend(r)
	if e.Composition() != c.composition {
		m.fail(c, m.bind(c, to))
	}
	if r.isRenamed(e) {
		e.SetName(r.Name)
	}
	if parent := m.LocalID(r.Parent); c.transform != nil && c.transform.Parent() != parent {
		m.fail(c, c.transform.PlaceUnder(parent))
	}
	m.writePose(c, to)
	m.writeFields(c, to, schema.Choice{})
	r.written = to.Version
}

func (r *replica) isRenamed(e entity.Entity) bool {
	return r.Name != "" && r.Name != e.Name() && !r.System
}

// bind adds and removes components. One that is added has its values before it starts.
func (m *Mirror) bind(c *copied, to schema.Blend) error {
	r, e := c.replica, c.entity
	held := schema.Parts(e.Components())
	parts, added := slices.Clone(r.parts), []entity.Component(nil)
	for i, part := range parts {
		if at := slices.IndexFunc(held, func(h entity.Component) bool { return schema.SamePart(h, part) || r.System }); at >= 0 {
			parts[i] = held[at]
			held = slices.Delete(held, at, at+1)
		} else {
			parts[i].Value = part.Type.New().Value
			added = append(added, parts[i])
		}
	}
	var err error
	if c.binding, err = m.Catalog.Bind(parts, r.Owner == m.Player); err != nil {
		return err
	}
	if len(added)+len(held) > 0 {
		m.writeFields(c, to, schema.Choice{})
		var removed []entity.ComponentID
		for _, part := range held {
			removed = append(removed, part.ID)
		}
		if err = e.Change(removed, added); err == nil {
			for i, part := range parts {
				if now, _ := e.Component(part.ID); now.Type == part.Type {
					parts[i] = now
				}
			}
			c.binding, err = m.Catalog.Bind(parts, r.Owner == m.Player)
		}
	}
	c.composition, c.transform = e.Composition(), transform.Type.Get(e)
	return err
}

func (m *Mirror) hide(h wire.Hide) {
	c := m.copies[h.ID]
	if c == nil {
		return
	}
	last := m.all[len(m.all)-1]
	m.all[c.place], last.place, m.all = last, c.place, m.all[:len(m.all)-1]
	m.setReferred(c, nil)
	c.replica.copy, m.cameOrWent = nil, append(m.cameOrWent, h.ID)
	m.track(c)
	switch {
	case c.replica.System:
	case c.instance != nil:
		m.leave(c, h.Destroyed)
	default:
		c.entity.Destroy()
	}
	// Until now its Deactivate could ask whose it is.
	delete(m.copies, h.ID)
	delete(m.byLocal, c.entity.ID())
}
