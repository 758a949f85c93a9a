package entity

import (
	"fmt"

	"github.com/facet-engine/facet/entity/internal/store"
)

// MaxEntities is how many entities one world can hold.
const MaxEntities = 1 << 26

// A Template is a checked and sorted set of components, from which entities
// are made at little cost. It is immutable, so worlds on any goroutine can share it.
type Template struct {
	composition *composition
	name        *string
	values      []pointer // one for each part
	born        []pointer // those of composition.born
}

func newTemplate(name string, c *composition, values []pointer) *Template {
	t := &Template{composition: c, name: &name, values: values}
	for _, i := range c.born() {
		t.born = append(t.born, values[i])
	}
	return t
}

// NewTemplate makes a template for entities with the given name. Unmet services
// give a [*ServiceError].
func NewTemplate(name string, components ...Component) (*Template, error) {
	c, values, err := (*composition)(nil).compose(nil, components)
	if err != nil {
		return nil, onEntity(name, err)
	}
	if err := c.check(name); err != nil {
		return nil, err
	}
	for i, p := range c.parts {
		values[i] = p.info.stored.Clone(values[i])
	}
	return newTemplate(name, c, values), nil
}

// Name returns the name that the template's entities get.
func (t *Template) Name() string { return *t.name }

// Components returns copies of the template's components, in activation order.
func (t *Template) Components() []Component {
	components := make([]Component, len(t.values))
	for i, p := range t.composition.parts {
		components[i] = p.component(p.info.stored.Clone(t.values[i]))
	}
	return components
}

// Create adds a [Constructed] entity to w. None of its code has run, so the
// caller can set its values before activating it.
func (t *Template) Create(w *World) (Entity, error) {
	if err := w.refusal(t.composition, 1); err != nil {
		return Entity{}, onEntity(*t.name, err)
	}
	id, _ := w.construct(t, false)
	return Entity{w, id, w.epoch}, nil
}

// Spawn creates an entity in w and activates it. A failure leaves no entity.
func (t *Template) Spawn(w *World) (Entity, error) {
	c := t.composition
	if !w.admits(c, 1) {
		return activated(t.Create(w))
	}
	id, r := w.construct(t, w.silent(c))
	e := Entity{w, id, w.epoch}
	if r.state == Active {
		return e, nil
	}
	if err := w.request(id, r, toActive); err != nil {
		return activated(e, err)
	}
	return e, nil
}

// Create adds a [Constructed] entity. Its services are not checked until it is
// initialised, so more components can be added one by one.
func (w *World) Create(name string, components ...Component) (Entity, error) {
	c, values, err := (*composition)(nil).compose(nil, components)
	if err != nil {
		return Entity{}, onEntity(name, err)
	}
	return newTemplate(name, c, values).Create(w)
}

// Spawn creates an entity and activates it. A failure leaves no entity. To
// spawn many alike, a [Template] is much faster.
func (w *World) Spawn(name string, components ...Component) (Entity, error) {
	return activated(w.Create(name, components...))
}

func activated(e Entity, err error) (Entity, error) {
	if err == nil {
		err = e.Activate()
	}
	if err != nil {
		e.Destroy()
		return Entity{}, err
	}
	return e, nil
}

// admits reports whether n entities can be made with no further check.
func (w *World) admits(c *composition, n int) bool {
	return w.phase == running && c.editor == nil && n <= MaxEntities-w.count && !w.store.Full(n)
}

// refusal says why n entities of composition c cannot be created now, if so.
func (w *World) refusal(c *composition, n int) error {
	w.refuseWorkers()
	switch {
	case w.phase >= closing:
		return ErrWorldEnded
	case w.phase == clearing, w.phase == restoring && !c.transient:
		return ErrRestoring
	case n > MaxEntities-w.count:
		return fmt.Errorf("%w: a world holds at most %d entities; destroy those that are done", ErrLimit, MaxEntities)
	case w.store.Full(n):
		return fmt.Errorf("%w: a world holds at most %d chunks of entities; spawn fewer different sets of components", ErrLimit, store.MaxChunks)
	default:
		return w.checkEditing(c)
	}
}

// construct makes an entity, which is active at once if asked.
func (w *World) construct(t *Template, active bool) (ID, *record) {
	c := w.forBirth(t.composition)
	stored, at, chunk := w.store.Add(c.layout, t.born)
	id := ID(stored)
	r := w.newRecord(id, c, t.name)
	if len(t.born) != len(t.values) {
		w.recompose(id, r, c, t.values)
	}
	if active {
		w.activations++
		r.activation, r.state = w.activations, Active
		chunk.Enable(at, w.activations)
		chunk.Marked = chunk.Marked || c.transient
	}
	return id, r
}

func (w *World) checkEditing(c *composition) error {
	if c.editor == nil || w.editing {
		return nil
	}
	return fmt.Errorf("%w: %s is an editor component, and this world is not being edited; export the prefab first", ErrWrongKind, c.editor.Name())
}

func onEntity(name string, err error) error {
	if name == "" {
		return err
	}
	return fmt.Errorf("entity %q: %w", name, err)
}
