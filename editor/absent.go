package editor

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/internal/format/prefabdoc"
	"github.com/facet-engine/facet/prefab"
)

// A MissingInstance is an instance whose prefab cannot be loaded. It has no entities,
// and is saved as it was. Its key can be given to [Document.Delete].
type MissingInstance struct {
	Key    Key
	Source prefab.Ref
}

// Missing lists the instances whose prefabs cannot be loaded. For an outline that
// shows them, it gives all the children of each entity whose list they change.
// That may be one of them, or have one, or hold an entity whose real parent is
// in one.
func (d *Document) Missing() (instances []MissingInstance, children map[Key][]Key) {
	return d.level.missing()
}

func (l *level) missing() (instances []MissingInstance, children map[Key][]Key) {
	if len(l.lacking) == 0 {
		return nil, nil
	}
	children = map[Key][]Key{}
	parents := map[Key]Key{}
	for _, r := range slices.SortedFunc(maps.Keys(l.lacking), byAlias) {
		for _, in := range absentIn(r.instance()) {
			key := keyOfMissing(in)
			instances, parents[key] = append(instances, MissingInstance{key, prefab.Ref(in.Source)}), l.parentOfMissing(in)
		}
	}
	for _, orphans := range l.orphans() {
		for _, n := range orphans {
			parents[n.key], children[n.Parent.key] = keyOfMissing(l.missingAt(storedParent(n.data))), nil
		}
	}
	for _, key := range slices.Sorted(maps.Keys(parents)) {
		if l.leadsBack(key, parents) {
			parents[key] = l.containerKey()
		}
		children[parents[key]] = append(children[parents[key]], key)
	}
	for parent, added := range children {
		children[parent] = l.outline(parent, added, parents)
	}
	return instances, children
}

// leadsBack reports whether a key is its own ancestor, given some parents.
func (l *level) leadsBack(key Key, parents map[Key]Key) bool {
	seen := map[Key]bool{}
	for at := parents[key]; at != "" && !seen[at]; {
		if seen[at] = true; parents[at] != "" {
			at = parents[at]
		} else if n := l.find(at); n != nil {
			at = n.Parent.key
		}
	}
	return seen[key]
}

// outline returns the children of parent, with those added where its order has them.
func (l *level) outline(parent Key, added []Key, parents map[Key]Key) (keys []Key) {
	placed := map[Key]bool{}
	place := func(key Key) {
		if given, ok := parents[key]; !placed[key] && (given == parent || !ok && l.find(key) != nil) {
			keys, placed[key] = append(keys, key), true
		}
	}
	if n := l.find(parent); n != nil {
		for _, reference := range l.childOrder(n, nil) {
			key := resolve(n.data, reference.Text())
			if in := l.missingAt(key); in != nil {
				key = keyOfMissing(in)
			}
			place(key)
		}
	} else if parent == "" {
		for _, n := range l.top.children() {
			place(n.key)
		}
	}
	for _, key := range added {
		place(key)
	}
	return keys
}

func absentIn(in *prefabdoc.Instance) (found []*prefabdoc.Instance) {
	if in.Absent {
		return []*prefabdoc.Instance{in}
	}
	for _, nested := range in.Instances {
		found = append(found, absentIn(nested)...)
	}
	return found
}

func keyOfMissing(in *prefabdoc.Instance) Key { return Key(in.Path + "/" + prefabdoc.ContainerMember) }

// parentOfMissing returns the entity or missing instance that in is listed under.
func (l *level) parentOfMissing(in *prefabdoc.Instance) Key {
	r := l.records[recordID{prefabdoc.InstancesMember, head(Key(in.Path))}]
	if in != r.instance() { // only a child order tells of what its source gives it
		for _, n := range r.nodes {
			if slices.ContainsFunc(n.data.Order(), func(reference *jsondoc.Node) bool { return l.missingAt(resolve(n.data, reference.Text())) == in }) {
				return n.key
			}
		}
		if in.Parent.Container != nil {
			return Key(in.Parent.Container.Path)
		}
	}
	if outer := l.missingAt(r.parent); outer != nil {
		return keyOfMissing(outer)
	}
	if l.find(r.parent) != nil {
		return r.parent
	}
	return l.containerKey()
}

// notFound is the error for a key that names no entity.
func (l *level) notFound(key Key) error {
	if in := l.missingAt(key); in != nil {
		return fmt.Errorf("the instance of %s %w in that way while that prefab is missing; add the prefab, or enable its Gem", in.Source, ErrFixed)
	}
	return entityNotFound(key)
}

// selectForDeletion is [level.selectTrees] for keys that may be of missing instances.
// It also returns those that go.
func (l *level) selectForDeletion(keys []Key) (_ *selection, missing []*prefabdoc.Instance, _ error) {
	if len(l.lacking) == 0 {
		s, err := l.selectTrees(keys)
		return s, nil, err
	}
	_, outline := l.missing()
	var entities []Key
	seen := map[Key]bool{}
	for queue := slices.Clone(keys); len(queue) > 0; queue = queue[1:] {
		key := queue[0]
		if seen[key] {
			continue
		}
		seen[key] = true
		if in := l.missingAt(key); in != nil {
			missing = append(missing, in)
		} else {
			entities = append(entities, key)
		}
		children, ok := outline[key]
		if n := l.find(key); !ok && n != nil {
			for _, child := range n.children() {
				children = append(children, child.key)
			}
		}
		queue = append(queue, children...)
	}
	s, err := l.selectTrees(entities)
	return s, missing, err
}

// removeMissing deletes missing instances, and all that names their entities.
func (l *level) removeMissing(missing []*prefabdoc.Instance) error {
	gone := func(key Key) bool { return slices.Contains(missing, l.missingAt(key)) }
	aliases := map[string]bool{}
	for _, in := range missing {
		aliases[head(Key(in.Path))] = true
	}
	var touched []*node
	for key, from := range l.referrers {
		if aliases[head(key)] && gone(key) {
			touched = slices.AppendSeq(touched, maps.Keys(from))
		}
	}
	for _, in := range missing {
		if parent := l.find(l.parentOfMissing(in)); parent != nil {
			touched = append(touched, parent)
		}
	}
	unlessGone := func(key Key) Key {
		if gone(key) {
			return ""
		}
		return key
	}
	for _, alias := range slices.Sorted(maps.Keys(aliases)) {
		for _, r := range l.patchReferrersOf(alias) {
			if !r.stale {
				l.write(r.recordID, r.relinked(r.alias, unlessGone))
			}
		}
	}
	slices.SortFunc(touched, byKey)
	for _, n := range slices.Compact(touched) {
		json, listed := remapped(n, n, unlessGone), n.data.Order()
		order := slices.DeleteFunc(slices.Clone(listed), func(reference *jsondoc.Node) bool { return gone(resolve(n.data, reference.Text())) })
		if len(order) < len(listed) {
			prefabdoc.SetOrder(json.Find(n.stored(prefabdoc.SortType).FieldsPointer()), jsondoc.NewArray(order...).Clone().Children())
		}
		l.update(n, json)
	}
	for _, in := range missing {
		if r := l.records[recordID{prefabdoc.InstancesMember, head(Key(in.Path))}]; !strings.Contains(in.Path, "/") {
			l.write(r.recordID, nil)
		} else {
			l.override(r, in.Pointer[2:], nil, jsondoc.NewObject(), false)
		}
	}
	return l.read()
}
