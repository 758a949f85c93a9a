package editor

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/internal/format/prefabdoc"
)

// An instance whose source is missing has a record but no entities. Another machine
// has the source, or O3DE generates it, so edits keep the instance true: its patches
// say what it refers to, and which entity is its parent. An entity whose parent is
// within such an instance is an orphan, and stands under the container meanwhile.

// head returns the alias of the record that holds the entity with a key.
func head(key Key) string {
	alias, _, _ := strings.Cut(string(key), "/")
	return alias
}

// instance returns the instance that r places, or nil.
func (r *record) instance() *prefabdoc.Instance {
	if r == nil || r.json == nil || r.part == nil || len(r.part.Root.Instances) == 0 {
		return nil
	}
	return r.part.Root.Instances[0]
}

// missingAt returns the instance with a missing source that a key leads into, or nil.
func (l *level) missingAt(key Key) *prefabdoc.Instance {
	in := l.records[recordID{prefabdoc.InstancesMember, head(key)}].instance()
	for in != nil && !in.Absent {
		i := slices.IndexFunc(in.Instances, func(nested *prefabdoc.Instance) bool { return strings.HasPrefix(string(key), nested.Path+"/") })
		if i < 0 {
			return nil
		}
		in = in.Instances[i]
	}
	return in
}

func (l *level) isOrphan(n *node) bool {
	return n.data != nil && l.missingAt(storedParent(n.data)) != nil
}

// parentKey returns the key of n's parent, even if that is missing.
func (l *level) parentKey(n *node) Key {
	if l.isOrphan(n) {
		return storedParent(n.data)
	}
	return n.Parent.key
}

// isBelow is [node.within] by way of missing parents too.
func (l *level) isBelow(n, ancestor *node) bool {
	seen := map[Key]bool{} // a file can have a cycle through what is missing
	for key := n.key; key != "" && !seen[key]; {
		if key == ancestor.key {
			return true
		}
		seen[key] = true
		switch at, in := l.find(key), l.missingAt(key); {
		case at != nil:
			key = l.parentKey(at)
		case in == nil:
			return false
		case in.Parent.Parent != nil && in.Parent.Container != nil:
			key = Key(in.Parent.Container.Path)
		default:
			key = l.records[recordID{prefabdoc.InstancesMember, head(key)}].parent
		}
	}
	return false
}

// A patchLink is a reference out of an instance, in a patch that could not be applied.
type patchLink struct {
	patch  int             // its index
	inside jsondoc.Pointer // the place in the patch's value
	from   string          // the path, within the record, of the instance that holds it
	to     Key
}

// indexPatchLinks finds the links of a record that has just been read.
func (l *level) indexPatchLinks(r *record) {
	for _, link := range r.links {
		delete(l.patchReferrers[head(link.to)], r)
	}
	r.links, r.parent = nil, ""
	for _, o := range r.part.Overrides {
		if o.Status != prefabdoc.Unchecked {
			continue
		}
		p, _ := jsondoc.ParsePointer(o.Path())
		from := ""
		for ; len(p) > 2 && p[0] == prefabdoc.InstancesMember; p = p[2:] {
			from = path.Join(from, p[1])
		}
		eachString(o.Entry.Get("value"), nil, func(inside jsondoc.Pointer, text string) {
			to := Key(path.Join(r.alias, from, text))
			if !strings.HasPrefix(text, "../") || head(to) == r.alias {
				return
			}
			r.links = append(r.links, patchLink{o.Index, inside, from, to})
			if at := slices.Concat(p, inside); from == "" && len(at) == 4 && at[0] == prefabdoc.ContainerMember && at[3] == prefabdoc.ParentMember {
				r.parent = to
			}
			if l.patchReferrers[head(to)] == nil {
				l.patchReferrers[head(to)] = map[*record]bool{}
			}
			l.patchReferrers[head(to)][r] = true
		})
	}
}

func eachString(n *jsondoc.Node, at jsondoc.Pointer, found func(jsondoc.Pointer, string)) {
	if text, ok := n.Str(); ok {
		found(at, text)
	}
	for i, child := range n.Children() {
		step := child.Name()
		if n.Kind() == jsondoc.Array {
			step = fmt.Sprint(i)
		}
		eachString(child, append(slices.Clip(at), step), found)
	}
}

// patchReferrersOf returns the records with links into the one with an alias.
func (l *level) patchReferrersOf(alias string) []*record {
	return slices.SortedFunc(maps.Keys(l.patchReferrers[alias]), byAlias)
}

// reference returns how the link names an entity, once its instance is at a path.
func (link patchLink) reference(instance string, to Key) *jsondoc.Node {
	if to == "" {
		return jsondoc.NewString("")
	}
	return jsondoc.NewString(prefabdoc.Reference(path.Join(instance, link.from), string(to)))
}

// relinked returns the stored form of r, which must have been read since it last
// changed, with its links passed through move and written for an alias.
func (r *record) relinked(alias string, move func(Key) Key) *jsondoc.Node {
	json := r.json
	for _, link := range r.links {
		if to := move(link.to); to != link.to {
			if json == r.json {
				json = json.Clone()
			}
			json.Get(prefabdoc.PatchesMember).At(link.patch).Get("value").Find(link.inside).Replace(link.reference(alias, to))
		}
	}
	return json
}

// A selection is some entities with all that is below them.
type selection struct {
	tops, nodes []*node
	missing     []*record // the instances among them whose source is missing
	keys        map[Key]bool
	whole       map[string]bool // the aliases of the instances among them
}

func (s *selection) has(key Key) bool { return s.keys[key] || s.whole[head(key)] }

// selectTrees returns the selection of the entities with these keys.
func (l *level) selectTrees(keys []Key) (*selection, error) {
	tops, err := l.topmost(keys)
	if err != nil {
		return nil, err
	}
	s := &selection{keys: map[Key]bool{}, whole: map[string]bool{}}
	var unsearched []string
	add := func(top *node) {
		for _, n := range top.tree() {
			if s.keys[n.key] {
				continue
			}
			s.nodes, s.keys[n.key], unsearched = append(s.nodes, n), true, append(unsearched, n.record.alias)
			if n.isPlaced() {
				s.whole[n.record.alias] = true
			}
		}
		unsearched = slices.Compact(unsearched)
	}
	for _, top := range tops {
		add(top)
	}
	var orphans map[string][]*node
	for len(unsearched) > 0 {
		alias := unsearched[0]
		unsearched = unsearched[1:]
		for _, r := range l.patchReferrersOf(alias) {
			if r.instance().Absent && !s.whole[r.alias] && s.has(r.parent) {
				s.missing, s.whole[r.alias], unsearched = append(s.missing, r), true, append(unsearched, r.alias)
			}
		}
		if !s.whole[alias] || !lacksSource(l.records[recordID{prefabdoc.InstancesMember, alias}].instance()) {
			continue
		}
		if orphans == nil {
			orphans = l.orphans()
		}
		for _, n := range orphans[alias] {
			add(n)
		}
		delete(orphans, alias)
	}
	s.tops = slices.DeleteFunc(tops, func(n *node) bool { return l.isOrphan(n) && s.has(l.parentKey(n)) })
	return s, nil
}

// lacksSource reports whether the source of in, or of one within it, is missing.
func lacksSource(in *prefabdoc.Instance) bool {
	return in.Absent || slices.ContainsFunc(in.Instances, lacksSource)
}

// orphans returns them by the alias of the record that their parents are in.
func (l *level) orphans() map[string][]*node {
	found, candidates := map[string][]*node{}, l.top.children()
	if container := l.find(l.containerKey()); container != nil {
		candidates = append(candidates, container.children()...)
	}
	for _, n := range candidates {
		if alias := head(storedParent(n.data)); l.isOrphan(n) {
			found[alias] = append(found[alias], n)
		}
	}
	return found
}
