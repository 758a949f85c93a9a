package editor

import (
	"bytes"
	"slices"
	"strings"

	"github.com/facet-engine/facet/debugdraw"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/internal/format/prefabdoc"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/transform"
)

// Root returns the key of the document's container, if it has one.
func (d *Document) Root() Key { return d.level.containerKey() }

// Entities lists all the entities depth first, with siblings in their order.
func (d *Document) Entities() []Entity {
	nodes := d.level.top.tree()[1:]
	entities := make([]Entity, len(nodes))
	for i, n := range nodes {
		entities[i] = n.describe()
	}
	return entities
}

// Entity describes the entity with a key, if there is one.
func (d *Document) Entity(key Key) (Entity, bool) {
	if n := d.level.find(key); n != nil {
		return n.describe(), true
	}
	return Entity{}, false
}

// Children lists an entity's children in order. For the empty key, it lists the
// entities that have no parent.
func (d *Document) Children(key Key) (keys []Key) {
	n := d.level.find(key)
	if key == "" {
		n = &d.level.top
	}
	if n != nil {
		for _, child := range n.children() {
			keys = append(keys, child.key)
		}
	}
	return keys
}

// Key returns the key of an entity of the edit world, or none.
func (d *Document) Key(id entity.ID) Key { return d.stage.keys[id] }

func (n *node) describe() Entity {
	e := Entity{
		Key: n.key, Name: n.data.Name, Parent: n.Parent.key, Next: n.Next.keyOrNone(), Start: StartActive,
		ID: n.staged.ID(), Local: n.data.Local, World: n.world, Container: n.data.Container, Overridden: n.overridden,
		Troubled: n.flawed || len(n.failures) > 0 || slices.ContainsFunc(n.items, func(it *item) bool {
			return it.Type != nil && it.state == prefabdoc.Pending
		}),
	}
	if n.data.EditorOnly {
		e.Start = EditorOnly
	} else if !n.data.Active {
		e.Start = StartInactive
	}
	if in := n.data.Instance; n.inInstance() {
		if e.Source = prefab.Ref(in.Source); in.Container != nil {
			e.Instance = Key(in.Container.Path)
		}
	}
	return e
}

// Components describes an entity's components: the transform, and then the
// others by key, whatever their status. O3DE's bookkeeping ones are left out.
func (d *Document) Components(key Key) (components []Component) {
	n := d.level.find(key)
	if n == nil {
		return nil
	}
	for _, it := range n.items {
		if !it.Bookkeeping {
			components = append(components, d.describeComponent(n, it))
		}
	}
	slices.SortFunc(components, func(a, b Component) int {
		switch {
		case a.Fixed == b.Fixed:
			return strings.Compare(a.Key, b.Key)
		case a.Fixed:
			return -1
		}
		return 1
	})
	return components
}

func (d *Document) describeComponent(n *node, it *item) Component {
	original := n.originalOf(it)
	c := Component{Key: it.key, TypeName: it.TypeName, Type: it.Type, Fixed: it.isFixed(), Added: n.inInstance() && original == nil}
	if it.Type == nil {
		c.Status, c.Raw = Unknown, it.Stored.Format()
		return c
	}
	c.Status = [...]Status{prefabdoc.Live: Live, prefabdoc.Pending: Pending, prefabdoc.Disabled: Disabled}[it.state]
	values, problems := d.level.valuesOf(n.data, it.Component)
	c.Values = values
	for _, p := range problems {
		c.Problems = append(c.Problems, p.Error())
	}
	if failure := n.failures[it.key]; failure != "" {
		c.Problems = append(c.Problems, failure)
	}
	if !addable(it.Type) {
		c.Problems = append(c.Problems, "it is a system component, which no entity can hold; remove it")
	}
	if original != nil && (!n.isPlaced() || it.Type != transform.Type) {
		was, now := storedValues(n.data, original), storedValues(n.data, it.Component)
		for f := range it.Type.Struct().Properties() {
			if !bytes.Equal(was[f.Name], now[f.Name]) {
				c.Overridden = append(c.Overridden, f.Name)
			}
		}
	}
	d.describeForm(&c, n, it)
	if c.Status == Pending {
		if fits(it.Type, n.live()) && addable(it.Type) {
			c.Problems = append(c.Problems, "it may conflict with a component of unknown type; enable it to make it live")
		}
		conflicts, missing := obstacles(it.Type, n.live())
		c.Conflicts = conflicts
		for _, s := range missing {
			c.Missing = append(c.Missing, d.describeNeed(n, it, s))
		}
	}
	return c
}

func (d *Document) describeNeed(n *node, of *item, s entity.Service) Need {
	need := Need{Service: s}
	agrees := func(t entity.Type) bool {
		conflicts, _ := obstacles(t, append(n.live(), of))
		return len(conflicts) == 0
	}
	for _, it := range n.items {
		if it != of && it.hasServices() && s.ProvidedBy(it.Type) && agrees(it.Type) {
			need.Waiting = append(need.Waiting, it.key)
		}
	}
	slices.Sort(need.Waiting)
	for _, entry := range d.Menu(s) {
		if entry.Type != of.Type && agrees(entry.Type) {
			need.Providers = append(need.Providers, entry.Type)
		}
	}
	if s.Is(transform.Service) && agrees(transform.Type) {
		need.Providers = append(need.Providers, transform.Type)
	}
	return need
}

// Draw adds what all the entities draw in edit mode. During play that is nothing.
func (d *Document) Draw(c *debugdraw.Canvas) {
	for _, n := range d.level.top.tree()[1:] {
		d.stage.draw(c, n)
	}
}

// DrawEntities is [Document.Draw] for some entities, without their descendants.
func (d *Document) DrawEntities(c *debugdraw.Canvas, keys ...Key) {
	for _, key := range keys {
		if n := d.level.find(key); n != nil {
			d.stage.draw(c, n)
		}
	}
}
