package editor

import (
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/internal/format/prefabdoc"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/transform"
)

// Place adds an instance of a prefab as the last child of parent.
func (d *Document) Place(ref prefab.Ref, parent Key) (Change, error) {
	return d.edit("Place "+path.Base(string(ref)), func(l *level) error {
		under, err := l.parentNamed(parent)
		if err != nil {
			return err
		}
		container, err := l.place(prefabdoc.Clean(string(ref)), under)
		d.created = append(d.created, container.keyOrNone())
		return err
	})
}

func (l *level) place(source string, parent *node) (*node, error) {
	id := recordID{prefabdoc.InstancesMember, l.newAlias(prefabdoc.InstancesMember)}
	l.write(id, jsondoc.NewObject().Set(prefabdoc.SourceMember, jsondoc.NewString(source)))
	if err := l.read(); err != nil {
		return nil, err
	}
	part := l.records[id].part
	in := part.Root.Instances[0]
	for _, p := range part.Problems {
		if p.Code == prefabdoc.SourceCycle {
			return nil, fmt.Errorf("%w: %s cannot be placed in %s, as a prefab would then contain itself", ErrInvalid, source, l.source)
		}
	}
	if in.Absent {
		_, err := l.loader.Load(source)
		return nil, fmt.Errorf("%w: %s cannot be placed: %w", ErrInvalid, source, err)
	}
	if in.Container == nil {
		return nil, fmt.Errorf("%w: %s has no ContainerEntity; open it and add an entity first", ErrInvalid, source)
	}
	container := l.find(Key(in.Container.Path))
	if err := l.needTransform(container); err != nil {
		return nil, err
	}
	l.setParent(container, parent.key)
	return container, l.settle()
}

// Duplicate copies entities with their descendants, each just after its original.
// References among them lead to the copies. The copy of an entity within an
// instance is the document's own, unless the whole instance is copied.
func (d *Document) Duplicate(keys ...Key) (Change, error) {
	return d.edit("Duplicate", func(l *level) error {
		tops, err := l.topmost(keys)
		if err != nil {
			return err
		}
		copies, err := l.copyIn(l, tops, func(outside Key) Key { return outside })
		if err != nil {
			return err
		}
		for _, top := range tops {
			if copied := copies[top.key]; copied.parent == top.parent {
				l.link(copied, top.parent, top.next)
			}
			d.created = append(d.created, copies[top.key].key)
		}
		return nil
	})
}

// copyIn copies subtrees of a level, which may be l. It returns the copies by the
// keys of their originals. Outside says what becomes of references to all else.
func (l *level) copyIn(from *level, tops []*node, outside func(Key) Key) (map[Key]*node, error) {
	originals, copies, err := l.copyRecords(from, trees(tops))
	if err != nil {
		return nil, err
	}
	move := func(key Key) Key {
		if copied := copies[key]; copied != nil {
			return copied.key
		}
		return outside(key)
	}
	for _, n := range originals {
		copied := copies[n.key]
		json := remapped(n, copied, move)
		if it := n.stored(transform.Type); it != nil && (!copied.inInstance() || storedParent(n.data) != "") {
			putIn(json, append(it.fields(), prefabdoc.ParentMember), copied.referTo(move(n.parent.key)))
		}
		if it := n.stored(prefabdoc.SortType); it != nil && (!copied.inInstance() || len(n.data.Order()) > 0) {
			var order []*jsondoc.Node
			for _, child := range n.children() {
				if twin := copies[child.key]; twin != nil {
					order = append(order, copied.referTo(twin.key))
				}
			}
			prefabdoc.SetOrder(json.Find(it.fields()), order)
		}
		if !copied.inInstance() {
			json.Set("Id", jsondoc.NewString(string(copied.key)))
		}
		l.update(copied, json)
	}
	if err := l.settle(); err != nil {
		return nil, err
	}
	for _, n := range originals {
		for _, child := range n.children() {
			if twin := copies[child.key]; twin != nil && twin.parent == copies[n.key] {
				l.link(twin, twin.parent, nil)
			}
		}
	}
	return copies, nil
}

// copyRecords stores nodes again under new aliases, with their references as
// they were. The originals include all of each instance whose container is given.
func (l *level) copyRecords(from *level, nodes []*node) (originals []*node, copies map[Key]*node, _ error) {
	copies = map[Key]*node{}
	for _, n := range nodes {
		if !n.isPlaced() {
			continue
		}
		alias := l.newAlias(prefabdoc.InstancesMember)
		l.write(recordID{prefabdoc.InstancesMember, alias}, n.record.json)
		for _, member := range n.record.nodes {
			originals = append(originals, member)
			copies[member.key] = l.node(Key(alias + strings.TrimPrefix(string(member.key), n.record.alias)))
		}
	}
	for _, n := range nodes {
		switch {
		case copies[n.key] != nil:
			continue
		case n.key == from.containerKey():
			return nil, nil, containerError(n)
		case n.data.Container:
			return nil, nil, fmt.Errorf("entity %q is an instance within an instance, which %w in that way; place %s instead", n.data.Name, ErrFixed, n.data.Instance.Source)
		}
		alias := l.newAlias(prefabdoc.EntitiesMember)
		l.write(recordID{prefabdoc.EntitiesMember, alias}, n.data.JSON)
		originals, copies[n.key] = append(originals, n), l.node(Key(alias))
	}
	return originals, copies, l.read()
}

// MakePrefab saves entities, with their descendants, as a new prefab in the
// project's folder, and puts an instance of it in their place. References into
// the selection follow it, and those out of it become overrides. Undoing it
// brings back the entities, and leaves the file.
func (d *Document) MakePrefab(keys []Key, ref prefab.Ref) (Change, error) {
	var written string
	change, err := d.edit("Make prefab", func(l *level) error {
		tops, err := l.topmost(keys)
		if err != nil {
			return err
		}
		made, copies, pose, err := l.extract(tops, prefabdoc.Clean(string(ref)))
		if err != nil {
			return err
		}
		if written, err = d.files.create(made.source, made.bytes()); err != nil {
			return err
		}
		container, err := l.substitute(tops, made.source, copies, pose)
		d.created = append(d.created, container.keyOrNone())
		return err
	})
	if err != nil && written != "" {
		d.level.loader = d.newLoader() // the old one remembers the file
		err = errors.Join(err, os.Remove(written))
	}
	return change, err
}

// extract returns a new prefab that holds copies of subtrees, and the world pose
// at which an instance of it leaves them where they are.
func (l *level) extract(tops []*node, source string) (made *level, copies map[Key]*node, pose geom.Transform, err error) {
	if len(tops) == 0 {
		return nil, nil, pose, fmt.Errorf("%w: select the entities to make a prefab of", ErrInvalid)
	}
	chosen, centre := map[*node]bool{}, geom.Vec3{}
	for _, n := range trees(tops) {
		chosen[n] = true
	}
	for _, n := range trees(tops) {
		if n.inInstance() && (!chosen[n.record.nodes[0]] || !n.record.nodes[0].isPlaced()) {
			return nil, nil, pose, fmt.Errorf("entity %q belongs to an instance, and that %w; select the whole instance", n.data.Name, ErrFixed)
		}
	}
	for _, top := range tops {
		centre = centre.Add(top.world.Translation.Scale(1 / float64(len(tops))))
	}
	pose = geom.At(centre)
	if made, err = emptyLevel(l.loader, source); err != nil {
		return nil, nil, pose, err
	}
	made.random = l.random
	container := made.find(made.containerKey())
	copies, err = made.copyIn(l, tops, func(Key) Key { return "" })
	for i := 0; i < len(tops) && err == nil; i++ {
		copied := copies[tops[i].key]
		err = made.setPose(copied, container, pose.Inverse().Mul(tops[i].world))
		made.setParent(copied, container.key)
		made.link(copied, container, nil)
	}
	if err == nil {
		err = made.finish(0)
	}
	return made, copies, pose, err
}

// substitute replaces subtrees with an instance of the prefab extracted from them.
func (l *level) substitute(tops []*node, source string, copies map[Key]*node, pose geom.Transform) (*node, error) {
	parent, originals := tops[0].parent, trees(tops)
	if parent == &l.top {
		var err error
		if parent, err = l.parentNamed(""); err != nil {
			return nil, err
		}
	}
	container, err := l.place(source, parent)
	if err != nil {
		return nil, err
	}
	if tops[0].parent == parent {
		l.link(container, parent, tops[0])
	}
	if err := l.setPose(container, parent, pose); err != nil {
		return nil, err
	}
	move := func(key Key) Key {
		if copied := copies[key]; copied != nil {
			return Key(container.record.alias) + "/" + copied.key
		}
		return key
	}
	var referrers []*node
	for _, n := range originals {
		referrers = append(referrers, l.referrersOf(n)...)
		twin := l.find(move(n.key))
		json, linked := twin.data.JSON.Clone(), remapped(n, twin, move)
		for _, it := range n.items {
			if same := twin.item(it.key); same != nil && !it.Bookkeeping && it.Type != transform.Type {
				json.Find(same.Pointer()).Replace(linked.Find(it.Pointer()))
			}
		}
		l.update(twin, json)
	}
	slices.SortFunc(referrers, byKey)
	for _, n := range slices.Compact(referrers) {
		if copies[n.key] == nil {
			l.update(n, remapped(n, n, move))
		}
	}
	l.remove(originals)
	return container, nil
}
