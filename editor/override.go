package editor

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/internal/format/prefabdoc"
	"github.com/facet-engine/facet/internal/format/propjson"
	"github.com/facet-engine/facet/property"
	"github.com/facet-engine/facet/transform"
)

// Overrides lists the overrides of an entity within an instance. For the
// container of an instance that the document places, it lists all of that
// instance's. Where that container stands is not an override.
func (d *Document) Overrides(key Key) (list []Override) {
	n := d.level.find(key)
	if n == nil {
		return nil
	}
	for _, o := range d.level.overridesOf(n.record) {
		if o.Entity == key || n.isPlaced() {
			list = append(list, o)
		}
	}
	return list
}

// Revert removes overrides by their [Override.Path]. The key is that of any
// entity of their instance.
func (d *Document) Revert(key Key, paths ...string) (Change, error) {
	return d.editEntity("Revert override", key, func(l *level, n *node) error {
		var chosen []prefabdoc.Override
		for _, p := range paths {
			count := len(chosen)
			for _, o := range n.record.part.Overrides {
				if described := l.describeOverride(n.record, o); o.Path() == p || described.twin == p && p != "" {
					chosen = append(chosen, o)
				}
			}
			if len(chosen) == count {
				return fmt.Errorf("entity %q: override %q: %w", n.data.Name, p, ErrNotFound)
			}
		}
		json := n.record.json.Clone()
		prefabdoc.Revert(jsondoc.NewObject().Set(prefabdoc.InstancesMember, jsondoc.NewObject().Set(n.record.alias, json)), chosen)
		l.write(n.record.recordID, json)
		return nil
	})
}

// isPlaced reports whether n is the container of an instance of the document's own.
func (n *node) isPlaced() bool {
	return n.inInstance() && n.data.Container && n.data.Instance.Parent.Parent == nil
}

func (l *level) overridesOf(r *record) (list []Override) {
	for _, o := range r.part.Overrides {
		described := l.describeOverride(r, o)
		repeats := described.drawn && slices.ContainsFunc(r.part.Overrides, func(other prefabdoc.Override) bool { return other.Path() == described.twin })
		if !described.placement && !repeats && o.Status != prefabdoc.Superseded {
			described.Value = raw(o.Entry.Get("value"))
			list = append(list, described.Override)
		}
	}
	return list
}

// A patch is an [Override], and what decides whether it is listed.
type patch struct {
	Override
	placement bool   // it only says where its instance stands
	twin      string // the path of the other place of its value, if that has two
	drawn     bool   // of two places, it has the one that O3DE's inspector does not show
}

func (l *level) describeOverride(r *record, o prefabdoc.Override) patch {
	described := patch{Override: Override{Path: o.Path(), Op: o.Entry.Get("op").Text()}}
	if o.Problem != nil {
		described.Problem = o.Problem.Message
	} else if o.Status != prefabdoc.Applied {
		described.Problem = "it is " + string(o.Status)
	}
	p, _ := jsondoc.ParsePointer(o.Path())
	in := r.part.Root
	for p = append(jsondoc.Pointer{prefabdoc.InstancesMember, r.alias}, p...); len(p) > 2 && p[0] == prefabdoc.InstancesMember; p = p[2:] {
		i := slices.IndexFunc(in.Instances, func(nested *prefabdoc.Instance) bool { return nested.Alias == p[1] })
		if i < 0 {
			return described
		}
		in = in.Instances[i]
	}
	switch {
	case p[0] == prefabdoc.EntitiesMember && len(p) > 1:
		described.Entity, p = Key(path.Join(in.Path, p[1])), p[2:]
	case in.Container != nil:
		described.Entity, p = Key(in.Container.Path), p[1:]
	}
	n := l.find(described.Entity)
	if n == nil || len(p) < 2 || p[0] != prefabdoc.ComponentsMember {
		return described
	}
	described.Component = p[1]
	for _, it := range n.items { // those held by another come later, and so win
		if !hasPrefix(p, it.Pointer()) || it.Type == nil {
			continue
		}
		described.Component, described.placement = it.key, n.isPlaced() && it.Type == transform.Type
		if !hasPrefix(p, it.FieldsPointer()) {
			continue
		}
		inner := p[len(it.FieldsPointer()):]
		for f := range it.Type.Struct().Properties() {
			if slices.ContainsFunc(propjson.Places(it.Type, f), func(place *property.Field) bool { return hasPrefix(inner, propjson.Pointer(place)) }) {
				described.Property = f.Name
			}
		}
		if other, otherIsDrawn := propjson.Twin(it.Type, inner); other != nil {
			described.twin, described.drawn = strings.TrimSuffix(o.Path(), inner.String())+other.String(), !otherIsDrawn
		}
	}
	return described
}

func hasPrefix(p, prefix jsondoc.Pointer) bool {
	return len(p) >= len(prefix) && slices.Equal(p[:len(prefix)], prefix)
}

func (l *level) markOverridden(r *record) {
	if r.section != prefabdoc.InstancesMember {
		return
	}
	changed := map[Key]bool{}
	for _, o := range r.part.Overrides {
		if described := l.describeOverride(r, o); !described.placement {
			changed[described.Entity] = true
		}
	}
	for _, n := range r.nodes {
		if overridden := changed[n.key] || n.isPlaced() && len(changed) > 0; overridden != n.overridden {
			n.overridden = overridden
			l.touch(n, false)
		}
	}
	if len(r.nodes) > 0 {
		plain := r.json.ShallowClone()
		plain.Delete(prefabdoc.PatchesMember)
		r.plain, _ = l.loadPart(r.recordID, plain) // the same source has just loaded
	}
}

// original returns n as its instance's source has it, or an empty entity.
func (n *node) original() *prefabdoc.Entity {
	if n.record.plain != nil {
		if e := n.record.plain.Entity(string(n.key)); e != nil {
			return e
		}
	}
	return &prefabdoc.Entity{}
}

// override makes an instance have value at p, where its source has original.
// It leaves the patches of other places as they are.
func (l *level) override(r *record, p jsondoc.Pointer, value, original *jsondoc.Node, implied bool) {
	json, text := r.json.Clone(), p.String()
	if json.Get(prefabdoc.PatchesMember).Kind() != jsondoc.Array {
		json.Set(prefabdoc.PatchesMember, jsondoc.NewArray())
	}
	patches := json.Get(prefabdoc.PatchesMember)
	var enclosing *jsondoc.Node
	place := -1
	for i, entry := range patches.Children() {
		at := entry.Get("path").Text()
		if op := entry.Get("op").Text(); at != "" && strings.HasPrefix(text, at+"/") && (op == "add" || op == "replace" || op == "remove") {
			enclosing, place = entry, -1
		} else if place < 0 && strings.HasPrefix(at+"/", text+"/") {
			place = i
		}
	}
	var following *jsondoc.Node // what stands after the patch that this one replaces
	kept := jsondoc.NewArray()
	for i, entry := range patches.Children() {
		if !strings.HasPrefix(entry.Get("path").Text()+"/", text+"/") {
			if kept.Append(entry); place >= 0 && i > place && following == nil {
				following = entry
			}
		}
	}
	if place = slices.Index(kept.Children(), following); place < 0 {
		place = kept.Len()
	}
	if enclosing.Get("value") != nil {
		putIn(enclosing.Get("value"), p[strings.Count(enclosing.Get("path").Text(), "/"):], value.Clone())
	} else {
		if enclosing != nil { // it removes what the source has here
			original = nil
		}
		diff(original, value, p, func(at jsondoc.Pointer, value *jsondoc.Node) {
			kept.Insert(place, newPatch(at, value, implied || original.Find(at[len(p):]) != nil))
			place++
		})
	}
	if json.Set(prefabdoc.PatchesMember, kept); kept.Len() == 0 {
		json.Delete(prefabdoc.PatchesMember)
	}
	l.write(r.recordID, json)
}

func newPatch(p jsondoc.Pointer, value *jsondoc.Node, exists bool) *jsondoc.Node {
	op := "add"
	if value == nil {
		op = "remove"
	} else if exists {
		op = "replace"
	}
	patch := jsondoc.NewObject().Set("op", jsondoc.NewString(op)).Set("path", jsondoc.NewString(p.String()))
	if value != nil {
		patch.Set("value", value.Clone())
	}
	return patch
}
