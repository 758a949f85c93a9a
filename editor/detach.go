package editor

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/internal/format/prefabdoc"
	"github.com/facet-engine/facet/transform"
)

// Detach turns instances, given by their containers, into entities of the document's
// own, with their overrides. The instances within them stay instances. References
// follow, and the prefabs do not change.
func (d *Document) Detach(keys ...Key) (Change, error) {
	return d.edit("Detach", func(l *level) error {
		for _, key := range keys {
			n := l.find(key)
			switch {
			case n == nil:
				return l.notFound(key)
			case !n.isPlaced():
				return fmt.Errorf("entity %q is not an instance that %s places, so it %w in that way; select the outermost instance", n.label(), l.source, ErrFixed)
			}
			data, err := d.files.read(n.data.Instance.Source)
			if err != nil {
				return err
			}
			source, err := jsondoc.Parse(n.data.Instance.Source, data, prefabdoc.Syntax())
			if err != nil {
				return err
			}
			made, err := l.detach(n, source.Get(prefabdoc.InstancesMember))
			if err != nil {
				return err
			}
			d.created = append(d.created, made)
		}
		return nil
	})
}

// detach takes the container of an instance, and the instances that its source declares.
func (l *level) detach(container *node, declared *jsondoc.Node) (Key, error) {
	r := container.record
	for _, o := range r.part.Overrides {
		if o.Status == prefabdoc.Unchecked && !strings.HasPrefix(o.Path(), "/"+prefabdoc.InstancesMember+"/") {
			return "", fmt.Errorf("entity %q %w in that way, as its override %s would be lost; enable the Gem of that component, or revert the override", container.label(), ErrFixed, o.Path())
		}
	}
	if err := l.needTransform(container); err != nil {
		return "", err
	}
	move, err := l.storeDetached(r, declared)
	if err != nil {
		return "", err
	}
	members, children := r.nodes, map[*node][]*node{}
	for _, n := range members {
		twin := l.find(move(n.key))
		if twin == nil {
			return "", fmt.Errorf("entity %q %w in that way, as only an override adds %q; revert that first", container.label(), ErrFixed, n.label())
		}
		children[n] = n.children()
		l.update(twin, l.detached(n, twin, move))
	}
	if err := l.settle(); err != nil {
		return "", err
	}
	top := l.find(move(container.key))
	if top.Parent == container.Parent {
		l.link(top, container.Parent, container)
	}
	l.redirect(&selection{nodes: members, whole: map[string]bool{r.alias: true}}, move)
	if err := l.read(); err != nil {
		return "", err
	}
	outsiders := l.orphans()[r.alias]
	for _, n := range members {
		outsiders = append(outsiders, children[n]...)
	}
	for _, n := range outsiders {
		if n.record != r {
			l.setParent(n, move(storedParent(n.data)))
		}
	}
	l.write(r.recordID, nil)
	if err := l.settle(); err != nil {
		return "", err
	}
	for _, n := range members {
		for _, child := range children[n] {
			if parent, twin := l.find(move(n.key)), l.find(move(child.key)); twin.Parent == parent {
				l.link(twin, parent, nil)
			}
		}
	}
	return top.key, nil
}

// storeDetached gives each entity and instance directly in r a record of its own,
// and returns what becomes of any key.
func (l *level) storeDetached(r *record, declared *jsondoc.Node) (move func(Key) Key, _ error) {
	in := r.instance()
	entities, instances := map[string]string{}, map[string]string{}
	move = func(key Key) Key {
		rest, inside := strings.CutPrefix(string(key), r.alias+"/")
		alias, below, nested := strings.Cut(rest, "/")
		switch {
		case !inside:
			return key
		case !nested:
			return Key(entities[alias])
		case instances[alias] == "":
			return ""
		}
		return Key(instances[alias] + "/" + below)
	}
	for _, e := range slices.Concat([]*prefabdoc.Entity{in.Container}, in.Entities) {
		entities[e.Alias] = l.newAlias(prefabdoc.EntitiesMember)
		l.write(recordID{prefabdoc.EntitiesMember, entities[e.Alias]}, e.JSON)
	}
	for _, nested := range in.Instances {
		instances[nested.Alias] = l.newAlias(prefabdoc.InstancesMember)
	}
	for _, nested := range in.Instances {
		patches := jsondoc.NewArray()
		for _, entry := range declared.Get(nested.Alias).Get(prefabdoc.PatchesMember).Children() {
			patches.Append(entry.Clone())
		}
		for _, o := range r.part.Overrides {
			entry, prefix := o.Entry.Clone(), nested.Pointer[2:].String()
			if !strings.HasPrefix(o.Path(), prefix+"/") {
				continue
			}
			for _, member := range []string{"path", "from"} {
				if text, ok := entry.Get(member).Str(); ok {
					entry.Set(member, jsondoc.NewString(strings.TrimPrefix(text, prefix)))
				}
			}
			patches.Append(entry)
		}
		for _, entry := range patches.Children() {
			repoint(entry, nested.Path, instances[nested.Alias], move)
		}
		stored := jsondoc.NewObject().Set(prefabdoc.SourceMember, jsondoc.NewString(nested.Source))
		if patches.Len() > 0 {
			stored.Set(prefabdoc.PatchesMember, patches)
		}
		l.write(recordID{prefabdoc.InstancesMember, instances[nested.Alias]}, stored)
	}
	return move, l.read()
}

// repoint rewrites the references out of an instance, in one of its patches, for
// that instance's new path.
func repoint(entry *jsondoc.Node, was, now string, move func(Key) Key) {
	p, _ := jsondoc.ParsePointer(entry.Get("path").Text())
	from := ""
	for ; len(p) > 2 && p[0] == prefabdoc.InstancesMember; p = p[2:] {
		from = path.Join(from, p[1])
	}
	eachString(entry.Get("value"), nil, func(inside jsondoc.Pointer, text string) {
		if strings.HasPrefix(text, "../") && path.Ext(text) == "" { // as a file's path has
			entry.Get("value").Find(inside).Replace(patchLink{from: from}.reference(now, move(Key(path.Join(was, from, text)))))
		}
	})
}

// detached returns the stored form for twin, which takes the place of n.
func (l *level) detached(n, twin *node, move func(Key) Key) *jsondoc.Node {
	json := remapped(n, twin, move)
	if it := n.stored(transform.Type); it != nil && (!twin.inInstance() || storedParent(n.data) != "" || n.data.Container) {
		putIn(json, append(it.FieldsPointer(), prefabdoc.ParentMember), twin.referTo(move(l.parentKey(n))))
	}
	if it := n.stored(prefabdoc.SortType); it != nil && len(n.data.Order()) > 0 {
		var order []*jsondoc.Node
		for _, reference := range n.data.Order() {
			if key := move(resolve(n.data, reference.Text())); key != "" {
				order = append(order, twin.referTo(key))
			}
		}
		if !slices.EqualFunc(order, n.data.Order(), (*jsondoc.Node).Equal) {
			prefabdoc.SetOrder(json.Find(it.FieldsPointer()), order)
		}
	}
	if twin.inInstance() {
		return json
	}
	if it := n.stored(prefabdoc.ContainerType); it != nil {
		putIn(json, it.Pointer(), nil)
	}
	if it := n.stored(transform.Type); it == nil && n.Parent.key != l.containerKey() {
		draft{n, json}.put(prefabdoc.Live, n.freeKey(transform.Type.Name()), l.newTransform(move(n.Parent.key)), 0)
	}
	return json.Set("Id", jsondoc.NewString(string(twin.key))).Set("Name", jsondoc.NewString(n.data.Name))
}
