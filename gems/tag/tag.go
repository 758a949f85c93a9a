// Package tag labels entities, so that others can find them with no reference.
// Tags are compared without case, as in O3DE.
package tag

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/facet-engine/facet/entity"
)

// Service is what the component provides.
const Service entity.Service = "TagService"

// Type is the component's type.
var Type = entity.Define(Component{}, entity.Descriptor{
	Name: "TagComponent", UUID: "{0F16A377-EAA0-47D2-8472-9EAAA680B169}", Category: "Gameplay",
	Description: "Labels by which other entities can find this one",
	Provides:    []entity.Service{Service}, Incompatible: []entity.Service{Service},
})

// tagged has an address for each tag, and there the active entities that have it.
var tagged = entity.NewKeyedBus[string, entity.ID]("Tag")

// A Handler hears that an active entity has gained a tag, or lost it.
type Handler func(id entity.ID, tag string, added bool)

var (
	// Bus has an address for each tag, in lower case. Activating counts as gaining each
	// tag, and deactivating as losing it. A handler that connects is told at once of the
	// entities that have the tag.
	Bus = entity.NewKeyedBus[string, Handler]("TagChanged").WithHooks(func(w *entity.World, tag string, h Handler) {
		for id := range tagged.At(w, tag) {
			h(id, tag, true)
		}
	}, nil)
	// EntityBus tells of what [Add] and [Remove] do to one entity.
	EntityBus = entity.NewBus[Handler]("EntityTagChanged")
)

func (c *Component) tell(tag string, added, alone bool) {
	w, id := c.ctx.World(), c.ctx.ID()
	if alone {
		for h := range EntityBus.At(w, id) {
			h(id, tag, added)
		}
	}
	for h := range Bus.At(w, strings.ToLower(tag)) {
		h(id, tag, added)
	}
}

// A Component is an entity's tags.
type Component struct {
	// Change the tags of an active entity with [Add] and [Remove].
	Tags []string `doc:"Labels, compared without case"`

	ctx entity.Context
}

// New returns a component with the given tags.
func New(tags ...string) entity.Component { return Type.With(Component{Tags: tags}) }

// Activate lets [Find] find the entity.
func (c *Component) Activate(ctx entity.Context) error {
	c.ctx = ctx
	for _, tag := range c.Tags {
		if err := tagged.ConnectTo(ctx, strings.ToLower(tag), ctx.ID()); err != nil {
			return err
		}
	}
	c.tellAll(true)
	return nil
}

// Deactivate tells [Bus] that the entity has lost its tags.
func (c *Component) Deactivate(ctx entity.Context) {
	tagged.Disconnect(ctx)
	c.tellAll(false)
}

func (c *Component) tellAll(added bool) {
	if Bus.Len(c.ctx.World()) > 0 && !c.ctx.Restoring() {
		for _, tag := range slices.Clone(c.Tags) { // a handler may change them
			c.tell(tag, added, false)
		}
	}
}

// Find yields the active entities that have a tag, in the order that they
// activated or were given it. The loop may change tags and destroy entities.
func Find(w *entity.World, tag string) iter.Seq[entity.Entity] {
	return func(yield func(entity.Entity) bool) {
		for id := range tagged.At(w, strings.ToLower(tag)) {
			if !yield(w.Entity(id)) {
				return
			}
		}
	}
}

// First returns the entity that [Find] would yield first, if there is one.
func First(w *entity.World, tag string) (e entity.Entity, ok bool) {
	id, ok := tagged.FirstAt(w, strings.ToLower(tag))
	return w.Entity(id), ok
}

// Has reports whether an entity, active or not, has a tag.
func Has(e entity.Entity, tag string) bool {
	c := Type.Get(e)
	return c != nil && slices.ContainsFunc(c.Tags, matching(tag))
}

// Add gives an entity a tag, unless it has it. The entity needs a [Component].
func Add(e entity.Entity, tag string) error {
	c := Type.Get(e)
	if c == nil {
		return fmt.Errorf("entity %q: %w: it cannot be tagged %q; give it a %s", e.Name(), entity.ErrNoComponent, tag, Type.Name())
	}
	added := !Has(e, tag)
	if added {
		c.Tags = append(c.Tags, tag)
	}
	if c.ctx.Ended() {
		return nil
	}
	err := tagged.ConnectTo(c.ctx, strings.ToLower(tag), e.ID())
	if added && err == nil {
		c.tell(tag, true, true)
	}
	return err
}

// Remove takes a tag from an entity, if it has it.
func Remove(e entity.Entity, tag string) {
	if c := Type.Get(e); c != nil {
		had := Has(e, tag)
		c.Tags = slices.DeleteFunc(c.Tags, matching(tag))
		if tagged.DisconnectFrom(c.ctx, strings.ToLower(tag)); had && !c.ctx.Ended() {
			c.tell(tag, false, true)
		}
	}
}

func matching(tag string) func(string) bool {
	key := strings.ToLower(tag)
	return func(other string) bool { return strings.ToLower(other) == key }
}
