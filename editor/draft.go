package editor

import (
	"fmt"
	"slices"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/internal/format/prefabdoc"
)

// A draft is a copy of an entity's stored form, to be changed freely.
type draft struct {
	of   *node
	json *jsondoc.Node
}

func (n *node) draft() draft { return draft{n, n.data.JSON.Clone()} }

// holders are the bookkeeping types whose lists keep components off an entity.
var holders = map[prefabdoc.State]struct {
	t    entity.Type
	list string
}{
	prefabdoc.Pending:  {prefabdoc.PendingType, "PendingComponents"},
	prefabdoc.Disabled: {prefabdoc.DisabledType, "DisabledComponents"},
}

// list returns the object that holds the components in a state. It makes one
// that is absent, and converts one in the older form of an array.
func (d draft) list(state prefabdoc.State, id uint64) *jsondoc.Node {
	parent, name := d.json, prefabdoc.ComponentsMember
	if state != prefabdoc.Live {
		parent, name = d.bookkeeping(holders[state].t, id), holders[state].list
	}
	old := parent.Get(name)
	if old.Kind() == jsondoc.Object {
		return old
	}
	list := jsondoc.NewObject()
	for _, it := range d.of.items {
		if stored := old.Find(jsondoc.Pointer{it.Key}); it.State == state && stored != nil {
			list.Set(it.key, stored)
		}
	}
	parent.Set(name, list)
	return list
}

// bookkeeping returns the entity's component of type t, which it adds if need be.
func (d draft) bookkeeping(t entity.Type, id uint64) *jsondoc.Node {
	components := d.list(prefabdoc.Live, 0)
	if it := d.of.stored(t); it != nil {
		return components.Get(it.key)
	}
	key := d.of.freeKey(t.Name())
	if components.Get(key) == nil {
		components.SetSorted(key, newBookkeeping(t.Name(), id))
	}
	return components.Get(key)
}

func newBookkeeping(typeName string, id uint64) *jsondoc.Node {
	return jsondoc.NewObject().Set("$type", jsondoc.NewString(typeName)).Set("Id", jsondoc.NewUint(id))
}

// take removes a component from the list that holds it, and returns it.
func (d draft) take(it *item) *jsondoc.Node {
	list := d.list(it.State, 0)
	stored := list.Delete(it.key)
	if it.State != prefabdoc.Live && list.Len() == 0 {
		d.bookkeeping(holders[it.State].t, 0).Delete(holders[it.State].list)
	}
	return stored
}

// put adds a component to a list. Pending ones keep the order in which they came.
func (d draft) put(state prefabdoc.State, key string, stored *jsondoc.Node, holderID uint64) {
	if list := d.list(state, holderID); state == prefabdoc.Pending {
		list.Set(key, stored)
	} else {
		list.SetSorted(key, stored)
	}
}

// freeKey returns the first of name, name_2, name_3... that no component has.
func (n *node) freeKey(name string) string { return freeKey(n.items, name) }

func freeKey(items []*item, name string) string {
	key := name
	for i := 2; slices.ContainsFunc(items, func(it *item) bool { return it.key == key }); i++ {
		key = fmt.Sprintf("%s_%d", name, i)
	}
	return key
}

// remapped returns the stored form of n with its references passed through
// move, and written as the entity at must write them.
func remapped(n, at *node, move func(Key) Key) *jsondoc.Node {
	changed := map[*jsondoc.Node]*jsondoc.Node{}
	n.links(func(reference *jsondoc.Node, to Key) { changed[reference] = at.referTo(move(to)) })
	copied := n.data.JSON.Clone()
	var walk func(original, twin *jsondoc.Node)
	walk = func(original, twin *jsondoc.Node) {
		if value := changed[original]; value != nil && !value.Equal(original) {
			twin.Replace(value)
		}
		for i, child := range original.Children() {
			walk(child, twin.At(i))
		}
	}
	walk(n.data.JSON, copied)
	return copied
}

// update makes json the stored form of n, which must have been read since it
// last changed.
func (l *level) update(n *node, json *jsondoc.Node) {
	if !n.inInstance() {
		l.write(n.record.recordID, json)
		return
	}
	l.updateMember(n, json)
}

// diff calls found with each place where now differs from was, and the value
// there. It takes arrays, and components of different types, as wholes.
func diff(was, now *jsondoc.Node, at jsondoc.Pointer, found func(jsondoc.Pointer, *jsondoc.Node)) {
	if was.Equal(now) {
		return
	}
	if was.Kind() != jsondoc.Object || now.Kind() != jsondoc.Object || !was.Get("$type").Equal(now.Get("$type")) {
		found(at, now)
		return
	}
	for _, member := range was.Children() {
		if now.Get(member.Name()) == nil {
			found(append(slices.Clip(at), member.Name()), nil)
		}
	}
	for _, member := range now.Children() {
		diff(was.Get(member.Name()), member, append(slices.Clip(at), member.Name()), found)
	}
}

// put sets or, with nil, removes one value of an entity. Implied says that the
// value has a default, and so exists even where the file leaves it out.
func (l *level) put(n *node, p jsondoc.Pointer, value *jsondoc.Node, implied bool) {
	if n.inInstance() {
		l.override(n.record, slices.Concat(n.data.Pointer()[2:], p), value, n.original().JSON.Find(p), implied)
		return
	}
	json := n.record.json.Clone()
	putIn(json, p, value.Clone())
	l.write(n.record.recordID, json)
}

// putIn sets a value in a tree, in place of anything that is in its way. Nil
// removes it.
func putIn(root *jsondoc.Node, p jsondoc.Pointer, value *jsondoc.Node) {
	if value == nil {
		_, _ = root.Remove(p) // absent is what was asked for
		return
	}
	for i := range p {
		if at := root.Find(p[:i]); at != nil && at.Kind() != jsondoc.Object && at.Find(p[i:i+1]) == nil {
			at.Replace(jsondoc.NewObject())
		}
	}
	_ = root.Put(p, value) // the way has just been cleared
}
