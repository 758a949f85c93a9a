package editor

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/internal/format/prefabdoc"
	"github.com/facet-engine/facet/transform"
)

// CreateEntity adds an entity as the last child of parent, at the parent's pose.
// Here and in other edits, an empty parent is the document's container. The
// entity is the document's own, even under one of an instance.
func (d *Document) CreateEntity(parent Key, name string) (Change, error) {
	return d.edit("Create entity", func(l *level) error {
		if err := checkName(name); err != nil {
			return err
		}
		under, err := l.parentNamed(parent)
		if err != nil {
			return err
		}
		alias := l.newAlias(prefabdoc.EntitiesMember)
		l.write(recordID{prefabdoc.EntitiesMember, alias}, l.newEntity(alias, name, under.key))
		d.created = append(d.created, Key(alias))
		return nil
	})
}

// Rename gives an entity a name, which need not be unique.
func (d *Document) Rename(key Key, name string) (Change, error) {
	return d.editEntity("Rename", key, func(l *level, n *node) error {
		if name != n.data.Name {
			l.put(n, jsondoc.Pointer{"Name"}, jsondoc.NewString(name), true)
		}
		return checkName(name)
	})
}

func checkName(name string) error {
	const maxLength = 1024
	if strings.TrimSpace(name) == "" || len(name) > maxLength || !utf8.ValidString(name) {
		return fmt.Errorf("%w: a name must be text of 1 to %d bytes", ErrInvalid, maxLength)
	}
	return nil
}

// SetStart sets an entity's start status.
func (d *Document) SetStart(key Key, start Start) (Change, error) {
	return d.editEntity("Start "+string(start), key, func(l *level, n *node) error {
		switch {
		case start != StartActive && start != StartInactive && start != EditorOnly:
			return fmt.Errorf("%w: start status %q; use %q, %q or %q", ErrInvalid, start, StartActive, StartInactive, EditorOnly)
		case start == EditorOnly && n.key == l.containerKey():
			return containerError(n)
		}
		draft := n.draft()
		if start == EditorOnly {
			draft.bookkeeping(prefabdoc.EditorOnlyType, l.newID()).Set("IsEditorOnly", jsondoc.NewBool(true))
		} else if n.data.EditorOnly {
			draft.bookkeeping(prefabdoc.EditorOnlyType, 0).Delete("IsEditorOnly")
		}
		if start == StartInactive {
			draft.json.Set(prefabdoc.ActiveMember, jsondoc.NewBool(false))
		} else if start == StartActive && !n.data.Active {
			draft.json.Delete(prefabdoc.ActiveMember)
		}
		l.update(n, draft.json)
		return nil
	})
}

// Reparent moves entities under parent, keeping their world poses. They go before
// its child with the key before, or last if that is empty. A parent among their
// descendants is [transform.ErrCycle]. An entity cannot leave its instance.
func (d *Document) Reparent(keys []Key, parent, before Key) (Change, error) {
	return d.edit("Reparent", func(l *level) error {
		under, err := l.parentNamed(parent)
		if err != nil {
			return err
		}
		tops, err := l.topmost(keys)
		if err != nil {
			return err
		}
		next := l.find(before)
		if before != "" && (next == nil || next.Parent != under) {
			return fmt.Errorf("child %q of %q: %w", before, under.label(), ErrNotFound)
		}
		for next != nil && slices.Contains(tops, next) {
			next = next.Next
		}
		for _, n := range tops {
			if err := l.reparent(n, under, next); err != nil {
				return err
			}
		}
		return nil
	})
}

func (l *level) reparent(n, parent, next *node) error {
	switch {
	case n.key == l.containerKey():
		return containerError(n)
	case l.isBelow(parent, n):
		return cycleError(n, parent)
	case parent == n.Parent:
		l.link(n, parent, next)
		return nil
	}
	home := n.data.Instance
	if n.data.Container {
		home = home.Parent
	}
	if home.Path != "" && !strings.HasPrefix(string(parent.key), home.Path+"/") {
		return fmt.Errorf("entity %q belongs to an instance of %s, and that %w; duplicate it, or edit that prefab", n.label(), home.Source, ErrFixed)
	}
	if err := l.setPose(n, parent, n.world); err != nil {
		return err
	}
	l.setParent(n, parent.key)
	l.link(n, parent, next)
	return l.read()
}

// Delete removes entities with their descendants, and clears the references to
// them. Deleting an instance's container removes the instance. A key may be that
// of a [MissingInstance].
func (d *Document) Delete(keys ...Key) (Change, error) {
	return d.edit("Delete", func(l *level) error {
		s, missing, err := l.selectForDeletion(keys)
		if err != nil {
			return err
		}
		if s.keys[l.containerKey()] {
			return containerError(l.find(l.containerKey()))
		}
		if len(missing) > 0 {
			if err := l.removeMissing(missing); err != nil {
				return err
			}
		}
		l.remove(s.nodes)
		return nil
	})
}

func (l *level) remove(nodes []*node) {
	gone := map[*prefabdoc.Instance]bool{}
	for _, n := range nodes {
		if n.data.Container {
			gone[n.data.Instance] = true
		}
	}
	for _, n := range nodes {
		in, p := n.data.Instance, n.data.Pointer()
		if n.data.Container {
			in, p = in.Parent, in.Pointer
		}
		for in != nil && !gone[in] {
			in = in.Parent
		}
		switch {
		case in != nil: // it goes with its instance
		case len(p) == 2:
			l.write(n.record.recordID, nil)
		default:
			l.override(n.record, p[2:], nil, n.original().JSON, false)
		}
	}
}

func containerError(n *node) error {
	return fmt.Errorf("entity %q is the document's container, which %w in that way", n.label(), ErrFixed)
}

// topmost returns the entities with these keys, less the descendants of others.
func (l *level) topmost(keys []Key) (tops []*node, _ error) {
	chosen := map[*node]bool{}
	for _, key := range keys {
		n := l.find(key)
		if n == nil {
			return nil, l.notFound(key)
		}
		if !chosen[n] {
			chosen[n], tops = true, append(tops, n)
		}
	}
	return slices.DeleteFunc(tops, func(n *node) bool {
		for n = n.Parent; n != nil && !chosen[n]; n = n.Parent {
		}
		return n != nil
	}), nil
}

func entityNotFound(key Key) error { return fmt.Errorf("entity %q: %w", key, ErrNotFound) }

// parentNamed returns the entity with a key or, for none, the container. It adds
// a container to a file that has none.
func (l *level) parentNamed(key Key) (*node, error) {
	if key == "" && l.containerKey() == "" {
		alias := prefabdoc.ContainerMember
		if l.find(Key(alias)) != nil {
			alias = l.newAlias(prefabdoc.EntitiesMember)
		}
		l.write(recordID{section: prefabdoc.ContainerMember}, l.newContainer(alias))
		if err := l.settle(); err != nil {
			return nil, err
		}
		for _, n := range l.top.children() {
			l.link(n, l.parentFor(n), nil)
		}
		l.sortChildren(&l.top)
		l.placeInWorld([]*node{l.find(Key(alias))})
	}
	if key == "" {
		key = l.containerKey()
	}
	if n := l.find(key); n != nil {
		return n, nil
	}
	return nil, l.notFound(key)
}

// newAlias returns an alias that the level has never had. Like O3DE's, it is
// random, so that two people's additions to one file can be merged.
func (l *level) newAlias(section string) string {
	prefix := "Entity"
	if section == prefabdoc.InstancesMember {
		prefix = "Instance"
	}
	for {
		alias := fmt.Sprintf("%s_[%d]", prefix, 1e14+l.random.Uint64N(9e14))
		if l.records[recordID{section, alias}] == nil && l.nodes[Key(alias)] == nil {
			return alias
		}
	}
}

func (l *level) newID() uint64 { return max(l.random.Uint64(), 1) }

func (l *level) newTransform(parent Key) *jsondoc.Node {
	stored := prefabdoc.Encode(entity.Component{Type: transform.Type, ID: entity.ComponentID(l.newID())}, nil)
	return stored.Set(prefabdoc.ParentMember, jsondoc.NewString(string(parent)))
}

// newEntity returns an entity with the components that O3DE gives to each.
func (l *level) newEntity(alias, name string, parent Key) *jsondoc.Node {
	components := jsondoc.NewObject()
	for _, typeName := range []string{
		prefabdoc.DisabledType.Name(), "EditorEntityIconComponent", prefabdoc.SortType.Name(), "EditorInspectorComponent",
		prefabdoc.LockType.Name(), prefabdoc.EditorOnlyType.Name(), prefabdoc.PendingType.Name(), prefabdoc.VisibilityType.Name(),
	} {
		components.Set(typeName, newBookkeeping(typeName, l.newID()))
	}
	components.Set(transform.Type.Name(), l.newTransform(parent))
	return jsondoc.NewObject().Set("Id", jsondoc.NewString(alias)).Set("Name", jsondoc.NewString(name)).Set(prefabdoc.ComponentsMember, components)
}

func (l *level) newContainer(alias string) *jsondoc.Node {
	name := l.source[strings.LastIndex(l.source, "/")+1:]
	stored := l.newEntity(alias, strings.TrimSuffix(name, prefabExtension), "")
	marker := prefabdoc.ContainerType.Name()
	stored.Get(prefabdoc.ComponentsMember).SetSorted(marker, newBookkeeping(marker, l.newID()))
	return stored
}
