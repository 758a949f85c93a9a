package editor

import (
	"slices"
	"strings"

	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/internal/format/prefabdoc"
)

// original returns n as its instance's source has it, or an empty entity.
func (n *node) original() *prefabdoc.Entity {
	if n.inInstance() && n.record.plain != nil {
		if e := n.record.plain.Entity(string(n.key)); e != nil {
			return e
		}
	}
	return &prefabdoc.Entity{}
}

// override makes an instance have value at p, where its source has original.
// It leaves the patches of other places as they are.
func (l *level) override(r *record, p jsondoc.Pointer, value, original *jsondoc.Node, implied bool) {
	json, patches := r.editPatches()
	text := p.String()
	// A move of a component is no patch of a place within its entity.
	replaced := func(entry *jsondoc.Node) bool {
		if _, moves := asRelocation(entry); moves && slices.Contains(p, prefabdoc.ComponentsMember) {
			return false
		}
		return strings.HasPrefix(entry.Get("path").Text()+"/", text+"/")
	}
	var enclosing *jsondoc.Node
	place := -1
	for i, entry := range patches.Children() {
		at := entry.Get("path").Text()
		if op := entry.Get("op").Text(); at != "" && strings.HasPrefix(text, at+"/") && (op == "add" || op == "replace" || op == "remove") {
			enclosing, place = entry, -1
		} else if place < 0 && replaced(entry) {
			place = i
		}
	}
	var following *jsondoc.Node // what stands after the patch that this one replaces
	kept := jsondoc.NewArray()
	for i, entry := range patches.Children() {
		if !replaced(entry) {
			if kept.Append(entry); place >= 0 && i > place && following == nil {
				following = entry
			}
		}
	}
	if place = slices.Index(kept.Children(), following); place < 0 {
		place = kept.Len()
	}
	if i := slices.IndexFunc(kept.Children(), func(entry *jsondoc.Node) bool {
		m, ok := asRelocation(entry)
		return ok && (hasPrefix(p, m.from) || hasPrefix(m.from, p) || hasPrefix(m.to, p))
	}); i >= 0 {
		place = min(place, i)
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
	l.writePatches(r, json, kept)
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
