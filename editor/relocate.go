package editor

import (
	"slices"
	"strings"

	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/internal/format/prefabdoc"
)

// An instance disables a component of its source, or makes it pending, with a
// patch that moves it to another list. A copy would freeze all of its values. The
// patches of those values name the place that the source has it in, its home, and
// come before the move.

// A relocation is such a move. Its pointers are from the entity.
type relocation struct{ from, to jsondoc.Pointer }

// asRelocation reads a patch that moves a component between one entity's lists.
// The pointers are from the instance.
func asRelocation(entry *jsondoc.Node) (_ relocation, ok bool) {
	if entry.Get("op").Text() != "move" {
		return relocation{}, false
	}
	from, _ := jsondoc.ParsePointer(entry.Get("from").Text())
	to, _ := jsondoc.ParsePointer(entry.Get("path").Text())
	depth := slices.Index(from, prefabdoc.ComponentsMember) + 1
	return relocation{from, to}, depth > 0 && hasPrefix(to, from[:depth]) && from[len(from)-1] == to[len(to)-1]
}

// relocationBy returns the move that a patch makes in n, if it makes one.
func (n *node) relocationBy(entry *jsondoc.Node) (relocation, bool) {
	m, ok := asRelocation(entry)
	if !ok {
		return m, false
	}
	at := n.data.Pointer()[2:]
	if !hasPrefix(m.from, at) {
		return m, false
	}
	return relocation{m.from[len(at):], m.to[len(at):]}, true
}

// relocations returns the moves that have taken effect in n.
func (n *node) relocations() (moves []relocation) {
	for _, entry := range n.record.json.Get(prefabdoc.PatchesMember).Children() {
		if m, ok := n.relocationBy(entry); ok && n.data.JSON.Find(m.to) != nil && n.original().JSON.Find(m.from) != nil {
			moves = append(moves, m)
		}
	}
	return moves
}

// home returns how a patch names a place in n.
func (n *node) home(p jsondoc.Pointer) jsondoc.Pointer {
	for _, m := range n.relocations() {
		if hasPrefix(p, m.to) {
			return slices.Concat(m.from, p[len(m.to):])
		}
	}
	return p
}

// updateMember is [level.update] for an entity within an instance.
func (l *level) updateMember(n *node, json *jsondoc.Node) {
	had := n.relocations()
	wanted := n.relocationsTo(json, had)
	diff(n.atHome(n.data.JSON, had, true), n.atHome(json, wanted, false), nil, func(p jsondoc.Pointer, value *jsondoc.Node) {
		l.put(n, p, value, false)
	})
	if len(had)+len(wanted) == 0 {
		return
	}
	among := func(moves []relocation, m relocation) bool {
		return slices.ContainsFunc(moves, func(other relocation) bool { return slices.Equal(m.from, other.from) && slices.Equal(m.to, other.to) })
	}
	stored, patches := n.record.editPatches()
	patches.DeleteFunc(func(entry *jsondoc.Node) bool {
		m, ok := n.relocationBy(entry)
		return ok && among(had, m) && !among(wanted, m)
	})
	text := func(p jsondoc.Pointer) *jsondoc.Node {
		return jsondoc.NewString(slices.Concat(n.data.Pointer()[2:], p).String())
	}
	for _, m := range wanted {
		if !among(had, m) {
			patches.Append(jsondoc.NewObject().Set("op", jsondoc.NewString("move")).Set("from", text(m.from)).Set("path", text(m.to)))
		}
	}
	l.writePatches(n.record, stored, patches)
}

// relocationsTo returns the moves that would give n the lists of json. A component
// that the file holds as a copy stays one until it changes lists.
func (n *node) relocationsTo(json *jsondoc.Node, had []relocation) (moves []relocation) {
	source := n.original()
	for _, c := range source.Components {
		from, to := c.Pointer(), placeOf(json, c)
		if to == nil || c.Bookkeeping || slices.Equal(from, to) || source.JSON.Find(to[:len(to)-1]).Kind() == jsondoc.Array {
			continue
		}
		if !slices.Equal(placeOf(n.data.JSON, c), to) || slices.ContainsFunc(had, func(m relocation) bool { return slices.Equal(m.from, from) }) {
			moves = append(moves, relocation{from, to})
		}
	}
	return moves
}

// placeOf returns where an entity holds its version of a component, or nil.
func placeOf(entity *jsondoc.Node, c *prefabdoc.Component) jsondoc.Pointer {
	if c.Stored.Name() == "" { // it has no key but its place in an array
		return nil
	}
	places := []jsondoc.Pointer{{prefabdoc.ComponentsMember, c.Key}}
	for _, holder := range entity.Get(prefabdoc.ComponentsMember).Children() {
		for _, h := range holders {
			if holder.Get(h.list).Kind() == jsondoc.Object {
				places = append(places, jsondoc.Pointer{prefabdoc.ComponentsMember, holder.Name(), h.list, c.Key})
			}
		}
	}
	for _, p := range places {
		if found := entity.Find(p); found != nil && found.Get("Id").Equal(c.Stored.Get("Id")) && found.Get("$type").Equal(c.Stored.Get("$type")) {
			return p
		}
	}
	return nil
}

// atHome returns a form of n as it is before some moves. Unless asked to keep
// them, it leaves out the holders that the instance added and no longer needs.
func (n *node) atHome(json *jsondoc.Node, moves []relocation, keepHolders bool) *jsondoc.Node {
	json = json.Clone()
	source, needed := n.original().JSON, map[string]bool{}
	for _, m := range moves {
		list := m.to[:len(m.to)-1]
		putIn(json, m.from, json.Find(list).Delete(m.to[len(list)]))
		if needed[m.to[1]] = true; json.Find(list).Len() == 0 && source.Find(list) == nil {
			putIn(json, list, nil)
		}
	}
	for _, h := range holders {
		it := n.stored(h.t)
		if it == nil || keepHolders || needed[it.key] || source == nil || source.Find(it.Pointer()) != nil {
			continue
		}
		if it.Fields.Get(h.list).Len() > 0 && json.Find(it.Pointer()).Get(h.list).Len() == 0 {
			putIn(json, it.Pointer(), nil)
		}
	}
	return json
}

// editPatches returns a copy of an instance's stored form, and its patches. Those
// that another tool aimed at a component after its move are aimed at its home.
func (r *record) editPatches() (stored, patches *jsondoc.Node) {
	stored = r.json.Clone()
	if stored.Get(prefabdoc.PatchesMember).Kind() != jsondoc.Array {
		stored.Set(prefabdoc.PatchesMember, jsondoc.NewArray())
	}
	patches = stored.Get(prefabdoc.PatchesMember)
	for i := 0; i < patches.Len(); i++ {
		m, ok := asRelocation(patches.At(i))
		for later := i + 1; ok && later < patches.Len(); later++ {
			if inside, found := strings.CutPrefix(patches.At(later).Get("path").Text(), m.to.String()+"/"); found {
				patches.Insert(i, patches.RemoveAt(later).Set("path", jsondoc.NewString(m.from.String()+"/"+inside)))
				i++
			}
		}
	}
	return stored, patches
}

func (l *level) writePatches(r *record, stored, patches *jsondoc.Node) {
	if stored.Set(prefabdoc.PatchesMember, patches); patches.Len() == 0 {
		stored.Delete(prefabdoc.PatchesMember)
	}
	l.write(r.recordID, stored)
}
