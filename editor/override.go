package editor

import (
	"bytes"
	"cmp"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/internal/format/prefabdoc"
	"github.com/facet-engine/facet/internal/format/propjson"
	"github.com/facet-engine/facet/transform"
)

// An Override is one way in which an instance differs from its source, as its
// author would count them. The file may take several patches to say it.
type Override struct {
	// Path identifies it, for [Document.Revert] and [Document.Push].
	Path string
	Op   string // add, remove, replace, disable or enable
	// Entity is the entity that it changes, which may no longer exist, and Name
	// what that is or was called.
	Entity Key
	Name   string
	// Component is the key of the one that it changes, and TypeName its type's name.
	// Both are empty for a change to the entity itself.
	Component, TypeName string
	// Property is the one that it changes. For a value that is no property, such as
	// the entity's name, Member holds its path in the component or entity instead.
	Property, Member string
	// Old and New are that value in the source and in the instance: a property's in
	// the form of [Component.Values], and a member's as it is stored.
	Old, New json.RawMessage
	// Local says that it refers to something outside the instance, which its source cannot.
	Local bool
	// Problem says why it has no effect, if it has none.
	Problem string
}

// Overrides lists the overrides of an entity within an instance. For the
// container of an instance that the document places, it lists all of that
// instance's. Where that container stands is not an override, and nor is what
// only follows from another, such as a component that is pending.
func (d *Document) Overrides(key Key) (list []Override) {
	n := d.level.find(key)
	if n == nil {
		return nil
	}
	for _, o := range d.level.overridesOf(n.record).listed {
		if o.Entity == key || n.isPlaced() {
			list = append(list, d.level.withValues(n.record, o))
		}
	}
	return list
}

// isPlaced reports whether n is the container of an instance of the document's own.
func (n *node) isPlaced() bool {
	return n.inInstance() && n.data.Container && n.data.Instance.Parent.Parent == nil
}

// A difference is an [Override] without its values.
type difference struct {
	Override
	// patches are those that make it and nothing else. It has none if it was found
	// by comparing an entity's components with the source's.
	patches []prefabdoc.Override
}

// differences sorts the patches of an instance.
type differences struct {
	listed []*difference
	// structural holds, by entity, the patches of whole components and of their lists.
	structural map[Key][]prefabdoc.Override
	// trims holds the patches that only take removed entities out of a child order.
	trims []prefabdoc.Override
}

// A patchTarget is what a patch is aimed at.
type patchTarget struct {
	Override
	within     jsondoc.Pointer // the rest of its path, from the entity
	placement  bool            // it only says where its instance stands
	structural bool
}

func (l *level) overridesOf(r *record) (all differences) {
	all.structural = map[Key][]prefabdoc.Override{}
	groups := map[[3]string]*difference{}
	var recomposed []Key
	for _, o := range r.part.Overrides {
		t := l.targetOf(r, o)
		group := [3]string{string(t.Entity), t.Component, t.Property}
		if t.Problem != "" || t.Property == "" {
			group = [3]string{2: t.Path}
		}
		switch {
		case t.placement || o.Status == prefabdoc.Superseded:
			continue
		case t.Problem != "":
		case t.structural:
			if all.structural[t.Entity] == nil {
				recomposed = append(recomposed, t.Entity)
			}
			all.structural[t.Entity] = append(all.structural[t.Entity], o)
			continue
		case t.TypeName == prefabdoc.SortType.Name() && l.isTrimmed(l.find(t.Entity)):
			all.trims = append(all.trims, o)
			continue
		case t.Op == "remove" && len(t.within) == 0:
			group = [3]string{string(l.topRemoved(r, t.Entity))}
		}
		if groups[group] == nil {
			groups[group] = &difference{Override: t.Override}
			all.listed = append(all.listed, groups[group])
		} else if group == [3]string{string(t.Entity)} {
			groups[group].Override = t.Override
		}
		groups[group].patches = append(groups[group].patches, o)
	}
	for _, key := range recomposed {
		for _, o := range compareComponents(l.find(key)) {
			if groups[[3]string{string(key), o.Component, o.Property}] == nil {
				all.listed = append(all.listed, &difference{Override: o})
			}
		}
	}
	return all
}

// topRemoved returns the highest of an entity's ancestors in the source that went with it.
func (l *level) topRemoved(r *record, key Key) Key {
	for range r.plain.Entities { // a file can have a cycle
		e := r.plain.Entity(string(key))
		if e == nil || l.find(storedParent(e)) != nil || r.plain.Entity(string(storedParent(e))) == nil {
			break
		}
		key = storedParent(e)
	}
	return key
}

// isTrimmed reports whether n's child order is the source's, less what has left it.
func (l *level) isTrimmed(n *node) bool {
	if n == nil {
		return false
	}
	listed := n.original().Order()
	kept := slices.DeleteFunc(slices.Clone(listed), func(reference *jsondoc.Node) bool {
		key := resolve(n.data, reference.Text())
		return n.record.plain.Entity(string(key)) != nil && l.find(key) == nil
	})
	return len(kept) < len(listed) && slices.EqualFunc(kept, n.data.Order(), (*jsondoc.Node).Equal)
}

func (l *level) targetOf(r *record, o prefabdoc.Override) patchTarget {
	t := patchTarget{Override: Override{Path: o.Path(), Op: o.Entry.Get("op").Text()}}
	switch {
	case o.Problem != nil:
		t.Problem = o.Problem.Message
	case o.Status == prefabdoc.Unchecked:
		t.Problem = "it needs a prefab or a Gem that is missing"
	case o.Status != prefabdoc.Applied:
		t.Problem = "it is " + string(o.Status)
	}
	p, _ := jsondoc.ParsePointer(o.Path())
	in := r.instance()
	for ; in != nil && len(p) > 2 && p[0] == prefabdoc.InstancesMember; p = p[2:] {
		in = nestedIn(in, p[1])
	}
	switch {
	case in == nil || len(p) == 0:
		return t
	case p[0] == prefabdoc.InstancesMember && len(p) == 2:
		t.Entity = cmp.Or(containerAt(r.part, path.Join(in.Path, p[1])), containerAt(r.plain, path.Join(in.Path, p[1])))
		t.Name = p[1]
	case p[0] == prefabdoc.EntitiesMember && len(p) > 1:
		t.Entity, t.Name, t.within = Key(path.Join(in.Path, p[1])), p[1], p[2:]
	case in.Container != nil:
		t.Entity, t.within = Key(in.Container.Path), p[1:]
	}
	if e := cmp.Or(r.part.Entity(string(t.Entity)), r.plain.Entity(string(t.Entity))); e != nil {
		t.Name = e.Name
	}
	t.Member = strings.Join(t.within, "/")
	if n := l.find(t.Entity); n != nil && len(t.within) > 0 && t.within[0] == prefabdoc.ComponentsMember {
		t.findComponent(n)
	}
	return t
}

func nestedIn(in *prefabdoc.Instance, alias string) *prefabdoc.Instance {
	if i := slices.IndexFunc(in.Instances, func(nested *prefabdoc.Instance) bool { return nested.Alias == alias }); i >= 0 {
		return in.Instances[i]
	}
	return nil
}

// containerAt returns the key of the container of the instance at a path, if it has one.
func containerAt(part *prefabdoc.Prefab, instance string) Key {
	in := part.Root
	for alias := range strings.SplitSeq(instance, "/") {
		if in = nestedIn(in, alias); in == nil {
			return ""
		}
	}
	if in.Container == nil {
		return ""
	}
	return Key(in.Container.Path)
}

// findComponent narrows a target within the components of n.
func (t *patchTarget) findComponent(n *node) {
	p := t.within
	if t.structural = len(p) == 1; t.structural {
		return
	}
	var found *item
	for _, it := range slices.Concat(itemsOf(n.original()), n.items) {
		if hasPrefix(p, it.Pointer()) && (found == nil || it.Holder != nil || found.Holder == nil) {
			found = it
		}
	}
	if found == nil {
		t.Component, t.Member = p[1], strings.Join(p[2:], "/")
		return
	}
	t.Component, t.TypeName, t.placement = found.key, found.TypeName, n.isPlaced() && found.Type == transform.Type
	if found.Type == prefabdoc.PendingType || found.Type == prefabdoc.DisabledType {
		t.structural = true
		return
	}
	inner := p[min(len(p), len(found.FieldsPointer())):]
	t.Member, t.structural = strings.Join(inner, "/"), len(inner) == 0 && !found.Bookkeeping
	if found.Type == nil || found.Bookkeeping || !hasPrefix(p, found.FieldsPointer()) {
		return
	}
	for f := range found.Type.Struct().Properties() {
		for _, place := range propjson.Places(found.Type, f) {
			if at := propjson.Pointer(place); hasPrefix(inner, at) && n.originalOf(found) != nil {
				t.Property, t.Member, t.Op = f.Name, "", "replace"
			} else if hasPrefix(at, inner) || n.originalOf(found) == nil {
				t.structural = true
			}
		}
	}
}

// compareComponents lists how the components of n differ from the source's.
func compareComponents(n *node) (list []Override) {
	add := func(op string, it *item, property string) {
		p := slices.Concat(n.data.Pointer()[2:], jsondoc.Pointer{prefabdoc.ComponentsMember, it.key})
		list = append(list, Override{
			Path: p.String() + "#" + cmp.Or(property, op), Op: op,
			Entity: n.key, Name: n.data.Name, Component: it.key, TypeName: it.TypeName, Property: property,
		})
	}
	for _, it := range itemsOf(n.original()) {
		if now := n.item(it.key); !it.Bookkeeping && (now == nil || now.Type != it.Type) {
			add("remove", it, "")
		}
	}
	for _, it := range n.items {
		original := n.originalOf(it)
		switch {
		case it.Bookkeeping || n.isPlaced() && it.Type == transform.Type:
			continue
		case original == nil:
			add("add", it, "")
			continue
		case it.State == prefabdoc.Disabled && original.State != prefabdoc.Disabled:
			add("disable", it, "")
		case it.State != prefabdoc.Disabled && original.State == prefabdoc.Disabled:
			add("enable", it, "")
		}
		if it.Type == nil {
			if !it.Stored.Equal(original.Stored) && !slices.Equal(n.home(it.Pointer()), original.Pointer()) {
				add("replace", it, "")
			}
			continue
		}
		was, now := storedValues(n.data, original), storedValues(n.data, it.Component)
		for f := range it.Type.Struct().Properties() {
			if !bytes.Equal(was[f.Name], now[f.Name]) {
				add("replace", it, f.Name)
			}
		}
	}
	return list
}

// storedValues is [level.valuesOf], but keeps the references to what is gone.
func storedValues(e *prefabdoc.Entity, c *prefabdoc.Component) map[string]json.RawMessage {
	var keys keyTable
	v, _ := decode(e, c, keys.id)
	return shownValues(c.Type.Struct(), v, keys.key)
}

// withValues completes the description of a difference in r.
func (l *level) withValues(r *record, d *difference) Override {
	o, n := d.Override, l.find(d.Entity)
	var stored []*jsondoc.Node // what may refer to something
	for _, patch := range d.patches {
		stored = append(stored, patch.Entry.Get("value"))
	}
	if n == nil {
		return o
	}
	switch it := n.item(o.Component); {
	case it != nil && o.Property != "" && o.Problem == "" && n.originalOf(it) != nil:
		o.Old, o.New = storedValues(n.data, n.originalOf(it))[o.Property], storedValues(n.data, it.Component)[o.Property]
		stored = []*jsondoc.Node{it.Fields.Find(propjson.Pointer(it.Type.Struct().Field(o.Property)))}
	case len(d.patches) > 0 && o.Member != "":
		o.Old, o.New = raw(n.original().JSON.Find(l.targetOf(r, d.patches[0]).within)), raw(stored[0])
	case it != nil && (o.Op == "add" || o.Op == "replace"):
		stored = []*jsondoc.Node{it.Stored}
	}
	references := map[string]bool{storedParentText(n.data): true}
	n.links(func(reference *jsondoc.Node, _ Key) { references[reference.Text()] = true })
	for _, reference := range n.data.Order() {
		references[reference.Text()] = true
	}
	for _, value := range stored {
		eachString(value, nil, func(_ jsondoc.Pointer, text string) {
			o.Local = o.Local || text != "" && references[text] && head(resolve(n.data, text)) != r.alias
		})
	}
	return o
}

func hasPrefix(p, prefix jsondoc.Pointer) bool {
	return len(p) >= len(prefix) && slices.Equal(p[:len(prefix)], prefix)
}

// markOverridden follows up the reading of a record.
func (l *level) markOverridden(r *record) {
	was := r.plain
	if r.plain = r.part; r.section != prefabdoc.InstancesMember || len(r.nodes) == 0 {
		return
	}
	plain := r.json.ShallowClone()
	plain.Delete(prefabdoc.PatchesMember)
	r.plain, _ = l.loadPart(r.recordID, plain) // the same source has just loaded
	for _, e := range r.plain.Entities {
		l.node(Key(e.Path)).record = r // one that a patch removes is gone, not unseen
		if n := l.find(Key(e.Path)); n != nil && was != nil && !sameEntity(was.Entity(e.Path), e) {
			l.touch(n, false) // what counts as overridden has changed
		}
	}
	changed := map[Key]bool{}
	for _, o := range l.overridesOf(r).listed {
		changed[o.Entity] = true
	}
	for _, n := range r.nodes {
		if overridden := changed[n.key] || n.isPlaced() && len(changed) > 0; overridden != n.overridden {
			n.overridden = overridden
			l.touch(n, false)
		}
	}
}

func sameEntity(a, b *prefabdoc.Entity) bool {
	return a != nil && (a.JSON == b.JSON || a.JSON.Equal(b.JSON))
}
