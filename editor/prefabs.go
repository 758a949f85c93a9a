package editor

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"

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

// MakePrefab saves entities, with their descendants, as a new prefab in the
// project's folder, and puts an instance of it in their place. References into
// the selection follow it, and those out of it become overrides. Undoing it
// brings back the entities, and leaves the file. The path is completed as [Create]
// does it. For what this breaks in other files, see [Document.Dependents].
func (d *Document) MakePrefab(keys []Key, ref prefab.Ref) (Change, error) {
	var written string
	change, err := d.edit("Make prefab", func(l *level) error {
		s, err := l.selectTrees(keys)
		if err != nil {
			return err
		}
		made, c, pose, err := l.extract(s, d.files.newName(ref))
		if err != nil {
			return err
		}
		if written, err = d.files.create(made.source, made.bytes()); err != nil {
			return err
		}
		delete(l.sources.seen, made.source) // it was missing then
		container, err := l.substitute(s, made.source, c, pose)
		d.created = append(d.created, container.keyOrNone())
		return err
	})
	if err != nil && written != "" {
		fresh := d.newSources() // the old loader remembers the file
		d.level.sources, d.level.loader = fresh, fresh.loader
		err = errors.Join(err, os.Remove(written))
	}
	return change, err
}

// extract returns a new prefab that holds a copy of a selection, and the world pose
// at which an instance of it leaves them where they are.
func (l *level) extract(s *selection, source string) (made *level, c *copies, pose geom.Transform, err error) {
	tops := s.tops
	if len(tops) == 0 {
		return nil, nil, pose, fmt.Errorf("%w: select the entities to make a prefab of", ErrInvalid)
	}
	for _, n := range s.nodes {
		if n.inInstance() && !s.whole[n.record.alias] {
			return nil, nil, pose, fmt.Errorf("entity %q belongs to an instance, and that %w; select the whole instance", n.label(), ErrFixed)
		}
	}
	var centre geom.Vec3
	for _, top := range tops {
		if (l.isOrphan(top) || l.isOrphan(tops[0])) && l.parentKey(top) != l.parentKey(tops[0]) {
			return nil, nil, pose, fmt.Errorf("%q and %q %w together, as one has a parent whose prefab is missing; select entities with the same parent",
				tops[0].label(), top.label(), ErrFixed)
		}
		centre = centre.Add(top.world.Translation.Scale(1 / float64(len(tops))))
	}
	pose = geom.At(centre)
	if made, err = emptyLevel(l.loader, source); err != nil {
		return nil, nil, pose, err
	}
	made.random = l.random
	container := made.find(made.containerKey())
	c, err = made.copyIn(l, s, func(Key) Key { return "" })
	for i := 0; i < len(tops) && err == nil; i++ {
		copied := c.nodes[tops[i].key]
		err = made.setPose(copied, container, pose.Inverse().Mul(tops[i].world))
		made.setParent(copied, container.key)
		made.link(copied, container, nil)
	}
	if err == nil {
		err = made.finish(0)
	}
	return made, c, pose, err
}

// substitute replaces a selection with an instance of the prefab extracted from it.
func (l *level) substitute(s *selection, source string, c *copies, pose geom.Transform) (*node, error) {
	container, err := l.placeInsteadOf(s.tops[0], source, pose)
	if err != nil {
		return nil, err
	}
	move := func(key Key) Key {
		if copied := c.of(key); copied != "" {
			return Key(container.record.alias) + "/" + copied
		}
		return key
	}
	// What referred out of the selection was cleared in the prefab, and is overridden.
	for _, n := range s.nodes {
		twin := l.find(move(n.key))
		json, linked := twin.data.JSON.Clone(), remapped(n, twin, move)
		for _, it := range n.items {
			if same := twin.item(it.key); same != nil && !it.Bookkeeping && it.Type != transform.Type {
				json.Find(same.Pointer()).Replace(linked.Find(it.Pointer()))
			}
		}
		l.update(twin, json)
	}
	for _, r := range c.instances {
		for _, link := range r.links {
			if alias := c.aliases[r.alias]; !s.has(link.to) {
				p, _ := jsondoc.ParsePointer(r.json.Get(prefabdoc.PatchesMember).At(link.patch).Get("path").Text())
				l.override(container.record, slices.Concat(jsondoc.Pointer{prefabdoc.InstancesMember, alias}, p, link.inside),
					link.reference(path.Join(container.record.alias, alias), link.to), nil, true)
			}
		}
	}
	l.redirect(s, move)
	l.remove(s.nodes)
	for _, r := range s.missing {
		l.write(r.recordID, nil)
	}
	return container, nil
}

// placeInsteadOf adds an instance, at a world pose, just before n.
func (l *level) placeInsteadOf(n *node, source string, pose geom.Transform) (container *node, err error) {
	parent := n.Parent
	if parent == &l.top {
		if parent, err = l.parentNamed(""); err != nil {
			return nil, err
		}
	}
	if container, err = l.place(source, parent); err != nil {
		return nil, err
	}
	if n.Parent == parent {
		l.link(container, parent, n)
	}
	if !l.isOrphan(n) {
		return container, l.setPose(container, parent, pose)
	}
	if err := l.setPose(container, n.Parent, pose); err != nil {
		return nil, err
	}
	l.setParent(container, l.parentKey(n))
	return container, l.read()
}

// redirect passes the references into a selection, from outside it, through move.
func (l *level) redirect(s *selection, move func(Key) Key) {
	var referrers []*node
	aliases := maps.Clone(s.whole)
	for _, n := range s.nodes {
		referrers, aliases[n.record.alias] = append(referrers, l.referrersOf(n)...), true
	}
	if len(s.whole) > 0 { // what is missing within an instance has no node
		for key, from := range l.referrers {
			if s.whole[head(key)] {
				referrers = slices.AppendSeq(referrers, maps.Keys(from))
			}
		}
	}
	done := maps.Clone(s.whole)
	for _, alias := range slices.Sorted(maps.Keys(aliases)) {
		for _, r := range l.patchReferrersOf(alias) {
			if !done[r.alias] && !r.stale {
				done[r.alias] = true
				l.write(r.recordID, r.relinked(r.alias, move))
			}
		}
	}
	slices.SortFunc(referrers, byKey)
	for _, n := range slices.Compact(referrers) {
		if !s.has(n.key) {
			l.update(n, remapped(n, n, move))
		}
	}
}
