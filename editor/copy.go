package editor

import (
	"fmt"
	"slices"
	"strings"

	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/internal/format/prefabdoc"
	"github.com/facet-engine/facet/transform"
)

// Duplicate copies entities with their descendants, each just after its original.
// References among them lead to the copies. The copy of an entity within an
// instance is the document's own, unless the whole instance is copied.
func (d *Document) Duplicate(keys ...Key) (Change, error) {
	return d.edit("Duplicate", func(l *level) error {
		s, err := l.selectTrees(keys)
		if err != nil {
			return err
		}
		c, err := l.copyIn(l, s, func(outside Key) Key { return outside })
		if err != nil {
			return err
		}
		for _, top := range s.tops {
			if copied := c.nodes[top.key]; copied.Parent == top.Parent {
				l.link(copied, top.Parent, top.Next)
			}
			d.created = append(d.created, c.nodes[top.key].key)
		}
		return nil
	})
}

// copies says what a selection became.
type copies struct {
	originals []*node       // with all of each instance whose container was selected
	nodes     map[Key]*node // by the keys of their originals
	instances []*record     // the originals of those copied whole
	aliases   map[string]string
}

// of returns the key of an entity's copy, even one that is missing, or "".
func (c *copies) of(key Key) Key {
	if alias, ok := c.aliases[head(key)]; ok {
		return Key(alias + strings.TrimPrefix(string(key), head(key)))
	}
	return c.nodes[key].keyOrNone()
}

// orderOf returns the child order for the copy of n, an entity of from.
func (c *copies) orderOf(from *level, n *node) (order []*jsondoc.Node) {
	for _, reference := range from.childOrder(n, nil) {
		if twin := c.of(resolve(n.data, reference.Text())); twin != "" {
			order = append(order, c.nodes[n.key].referTo(twin))
		}
	}
	return order
}

// copyIn copies a selection of a level, which may be l. Outside says what becomes
// of references to all else.
func (l *level) copyIn(from *level, s *selection, outside func(Key) Key) (*copies, error) {
	c, err := l.copyRecords(from, s)
	if err != nil {
		return nil, err
	}
	move := func(key Key) Key {
		if copied := c.of(key); copied != "" {
			return copied
		}
		return outside(key)
	}
	for _, r := range c.instances {
		if alias := c.aliases[r.alias]; len(r.links) > 0 {
			l.write(recordID{prefabdoc.InstancesMember, alias}, r.relinked(alias, move))
		}
	}
	for _, n := range c.originals {
		copied := c.nodes[n.key]
		json := remapped(n, copied, move)
		if it := n.stored(transform.Type); it != nil && (!copied.inInstance() || storedParent(n.data) != "") {
			putIn(json, append(it.FieldsPointer(), prefabdoc.ParentMember), copied.referTo(move(from.parentKey(n))))
		}
		if it := n.stored(prefabdoc.SortType); it != nil && (!copied.inInstance() || listsOutsiders(n)) {
			prefabdoc.SetOrder(json.Find(it.FieldsPointer()), c.orderOf(from, n))
		}
		if !copied.inInstance() {
			json.Set("Id", jsondoc.NewString(string(copied.key)))
		}
		l.update(copied, json)
	}
	if err := l.settle(); err != nil {
		return nil, err
	}
	for _, n := range c.originals {
		for _, child := range n.children() {
			if twin := c.nodes[child.key]; twin != nil && twin.Parent == c.nodes[n.key] {
				l.link(twin, twin.Parent, nil)
			}
		}
	}
	return c, nil
}

// listsOutsiders reports whether the child order of n names an entity of another record.
func listsOutsiders(n *node) bool {
	return slices.ContainsFunc(n.data.Order(), func(reference *jsondoc.Node) bool {
		return reference.Text() != "" && head(resolve(n.data, reference.Text())) != n.record.alias
	})
}

// copyRecords stores a selection again under new aliases, with its references as
// they were.
func (l *level) copyRecords(from *level, s *selection) (*copies, error) {
	c := &copies{nodes: map[Key]*node{}, aliases: map[string]string{}, instances: slices.Clone(s.missing)}
	for _, n := range s.nodes {
		if n.isPlaced() {
			c.instances = append(c.instances, n.record)
		}
	}
	for _, r := range c.instances {
		c.aliases[r.alias] = l.newAlias(prefabdoc.InstancesMember)
		l.write(recordID{prefabdoc.InstancesMember, c.aliases[r.alias]}, r.json)
		for _, member := range r.nodes {
			c.originals, c.nodes[member.key] = append(c.originals, member), l.node(c.of(member.key))
		}
	}
	for _, n := range s.nodes {
		switch {
		case c.nodes[n.key] != nil:
			continue
		case n.key == from.containerKey():
			return nil, containerError(n)
		case n.data.Container:
			return nil, fmt.Errorf("entity %q is an instance within an instance, which %w in that way; place %s instead", n.label(), ErrFixed, n.data.Instance.Source)
		}
		alias := l.newAlias(prefabdoc.EntitiesMember)
		l.write(recordID{prefabdoc.EntitiesMember, alias}, n.data.JSON)
		c.originals, c.nodes[n.key] = append(c.originals, n), l.node(Key(alias))
	}
	return c, l.read()
}
