package editor

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/internal/format/prefabdoc"
	"github.com/facet-engine/facet/prefab"
)

// A Dependent is something in another file that names one of a document's entities
// through an instance: an override of it, a reference to it, or a child of it.
type Dependent struct {
	File prefab.Ref
	// Name is that of the entity which is overridden, or which refers.
	Name string
	// Override is set for an override, and otherwise Target, to the named entity's name.
	Override *Override
	Target   string
}

// Dependents lists what would break in other files if entities and their descendants
// got new keys, as [Document.MakePrefab] and [Document.Detach] give them. It reads
// the project's prefabs, but takes the open documents as they are now.
func (d *Document) Dependents(keys []Key, open ...*Document) (found []Dependent, _ error) {
	s, err := d.level.selectTrees(keys)
	if err != nil {
		return nil, err
	}
	aliases := map[string]bool{}
	for _, n := range s.nodes {
		aliases[n.record.alias] = true
	}
	for _, name := range Assets(gem.HostOf(d.app.World()), d.files.dir) {
		if !strings.EqualFold(path.Ext(name), prefabExtension) || strings.EqualFold(name, d.source) {
			continue
		}
		var other *level
		if i := slices.IndexFunc(open, func(o *Document) bool { return strings.EqualFold(o.source, name) }); i >= 0 {
			other = open[i].level
		} else if data, err := d.files.read(name); err == nil && bytes.Contains(data, []byte(prefabdoc.InstancesMember)) && mentions(data, aliases) {
			other, _, _ = newLevel(d.newSources().loader, name, data) // what cannot be read is broken already
		}
		if other != nil {
			found = append(found, other.dependentsOn(d.source, s)...)
		}
	}
	return found, nil
}

func mentions(data []byte, aliases map[string]bool) bool {
	const most = 50 // past this, loading the file is quicker than searching it
	for alias := range aliases {
		if len(aliases) > most || bytes.Contains(data, []byte(alias)) {
			return true
		}
	}
	return false
}

// dependentsOn lists what l itself says of a selection of the prefab at source.
func (l *level) dependentsOn(source string, s *selection) (found []Dependent) {
	selected := func(e *prefabdoc.Entity) bool {
		if e == nil {
			return false
		}
		for in := e.Instance; in.Parent != nil; in = in.Parent {
			if strings.EqualFold(in.Source, source) && s.has(Key(strings.TrimPrefix(e.Path, in.Path+"/"))) {
				return true
			}
		}
		return false
	}
	for _, n := range l.top.tree()[1:] {
		if n.isPlaced() {
			for _, o := range l.overridesOf(n.record).listed {
				if o.Problem == "" && selected(n.record.plain.Entity(string(o.Entity))) {
					found = append(found, Dependent{File: prefab.Ref(l.source), Name: o.Name, Override: new(l.withValues(n.record, o))})
				}
			}
		}
		inherited := map[Key]bool{} // which are for the file that they come from to tell of
		if e := n.original(); n.inInstance() && e.JSON != nil {
			(&node{data: e, items: itemsOf(e)}).links(func(_ *jsondoc.Node, to Key) { inherited[to] = true })
			inherited[storedParent(e)] = true
		}
		note := func(_ *jsondoc.Node, to Key) {
			if target := l.find(to); target != nil && !inherited[to] && selected(target.data) && !selected(n.data) {
				inherited[to], found = true, append(found, Dependent{File: prefab.Ref(l.source), Name: n.data.Name, Target: target.data.Name})
			}
		}
		n.links(note)
		note(nil, storedParent(n.data))
	}
	return found
}
