package editor

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/internal/format/prefabdoc"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/transform"
)

// A MenuEntry is a type that can be added to an entity.
type MenuEntry struct {
	Category string // "Miscellaneous" if the type names none
	Label    string // its name, without O3DE's "Editor" and "Component"
	Type     entity.Type
}

// Menu lists the types that can be added, by category and then by label. Given
// services, it lists only the types that provide one of them. A standard type X
// is left out in favour of its editor form, EditorX.
func (d *Document) Menu(providing ...entity.Service) (menu []MenuEntry) {
	registry := d.app.World().Registry()
	for _, t := range registry.Types() {
		form := registry.ByName("Editor" + t.Name())
		if !addable(t) || t == transform.Type || t == prefab.MemberType || form != nil && form.Descriptor().Kind == entity.Editor {
			continue
		}
		label := t.Name()
		if t.Descriptor().Kind == entity.Editor {
			label = strings.TrimSuffix(strings.TrimPrefix(label, "Editor"), "EditorComponent")
		}
		if len(providing) == 0 || slices.ContainsFunc(providing, func(s entity.Service) bool { return s.ProvidedBy(t) }) {
			label = cmp.Or(strings.TrimSuffix(label, "Component"), t.Name())
			menu = append(menu, MenuEntry{cmp.Or(t.Descriptor().Category, "Miscellaneous"), label, t})
		}
	}
	slices.SortStableFunc(menu, func(a, b MenuEntry) int {
		return cmp.Or(cmp.Compare(a.Category, b.Category), cmp.Compare(a.Label, b.Label))
	})
	return menu
}

// AddComponent adds a component of the named type, with its defaults, and
// returns its key. Unmet services are no error: the component is then pending.
func (d *Document) AddComponent(key Key, typeName string) (component string, _ Change, _ error) {
	change, err := d.editEntity("Add "+typeName, key, func(l *level, n *node) error {
		t := d.app.World().Registry().ByName(typeName)
		switch {
		case t == nil:
			return fmt.Errorf("component type %q: %w; enable the Gem that defines it", typeName, ErrNotFound)
		case !addable(t) || t == prefab.MemberType:
			return fmt.Errorf("%s cannot be added to an entity: %w", t.Name(), entity.ErrWrongKind)
		case t == transform.Type && n.stored(t) != nil:
			return fmt.Errorf("entity %q has a transform, which %w for another", n.label(), ErrFixed)
		case len(n.items) >= entity.MaxComponents:
			return fmt.Errorf("entity %q has %d components: %w", n.label(), len(n.items), entity.ErrLimit)
		}
		component = n.freeKey(t.Name())
		added := &item{Component: &prefabdoc.Component{Type: t, State: prefabdoc.Pending}, key: component}
		added.Stored = prefabdoc.Encode(entity.Component{Type: t, ID: entity.ComponentID(l.newID())}, nil)
		l.recompose(n, nil, added)
		return nil
	})
	if err != nil {
		return "", change, err
	}
	return component, change, nil
}

// RemoveComponent removes a component, whatever its status. Those that need it
// become pending, and those that it kept out become live.
func (d *Document) RemoveComponent(key Key, component string) (Change, error) {
	return d.editComponent("Remove "+component, key, component, func(l *level, n *node, it *item) error {
		if it.isFixed() {
			return fixedError(n, it)
		}
		l.recompose(n, it, nil)
		return nil
	})
}

// SetEnabled disables a component, or enables it. An enabled one is pending if
// it cannot be live: it never displaces a rival.
func (d *Document) SetEnabled(key Key, component string, enabled bool) (Change, error) {
	label, state := "Disable ", prefabdoc.Disabled
	if enabled {
		label, state = "Enable ", prefabdoc.Pending
	}
	return d.editComponent(label+component, key, component, func(l *level, n *node, it *item) error {
		switch {
		case enabled && it.state == prefabdoc.Pending && it.hasServices() && fits(it.Type, n.live()):
			// Only a component of unknown type may have kept it out.
		case enabled == (it.State != prefabdoc.Disabled):
			return nil
		case it.isFixed() || it.Type == nil:
			return fixedError(n, it)
		}
		l.recompose(n, it, &item{Component: &prefabdoc.Component{Type: it.Type, State: state, Stored: it.Stored.Clone()}, key: it.key})
		return nil
	})
}

func fixedError(n *node, it *item) error {
	if it.Type == nil {
		return fmt.Errorf("entity %q: %s %w, as its type is unknown; enable the Gem that defines it", n.label(), it.key, ErrFixed)
	}
	return fmt.Errorf("entity %q: %s %w: every entity has one", n.label(), it.key, ErrFixed)
}

// recompose takes one component off n and puts one on, either of which may be
// nil, and moves the others to where they then belong.
func (l *level) recompose(n *node, removed, added *item) {
	d := n.draft()
	var items []*item
	for _, it := range n.items {
		if it != removed {
			items = append(items, &item{Component: it.Component, key: it.key, state: it.State})
		}
	}
	if removed != nil {
		d.take(removed)
	}
	if added != nil {
		added.state, items = added.State, append(items, added)
	}
	assignStates(items, true)
	for _, it := range items {
		if it == added {
			d.put(it.state, it.key, it.Stored, l.newID())
		} else if it.state != it.State {
			d.put(it.state, it.key, d.take(it), l.newID())
		}
	}
	l.update(n, d.json)
}

func (d *Document) editComponent(label string, key Key, component string, edit func(*level, *node, *item) error) (Change, error) {
	return d.editEntity(label, key, func(l *level, n *node) error {
		if it := n.item(component); it != nil && !it.Bookkeeping {
			return edit(l, n, it)
		}
		return fmt.Errorf("entity %q: component %q: %w", n.label(), component, ErrNotFound)
	})
}

func (n *node) item(key string) *item {
	if i := slices.IndexFunc(n.items, func(it *item) bool { return it.key == key }); i >= 0 {
		return n.items[i]
	}
	return nil
}
