package editor

import (
	"cmp"
	"math/rand/v2"
	"path"
	"slices"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/internal/format/prefabdoc"
	"github.com/facet-engine/facet/internal/tree"
	"github.com/facet-engine/facet/problem"
	"github.com/facet-engine/facet/transform"
)

// A level is a prefab file taken apart for editing. Its state is its records and
// the links of its hierarchy, and changes only by [op]s. All else is derived.
//
// The child order is in the links, and is written into the records only on
// saving. Otherwise, each new child would copy the list of its siblings.
type level struct {
	source  string
	loader  *prefabdoc.Loader
	sources *sources // of the loader, if the level is a document's
	random  *rand.Rand
	file    *jsondoc.Document // as it was opened
	records map[recordID]*record
	nodes   map[Key]*node // with those that no longer exist, which ops may name
	top     node          // the parent of the entities that have none
	// referrers holds, for each key, the entities whose components refer to it.
	referrers map[Key]map[*node]bool
	// patchReferrers holds, for each record's alias, the records with links into it.
	patchReferrers map[string]map[*record]bool
	// lacking holds the instances in which a source is missing.
	lacking map[*record]bool
	// drifted says that the sources have changed, so that older ops may not fit.
	drifted bool

	log      []op      // of the edit under way
	stale    []*record // changed since they were last read
	reread   []reading // what the edit under way has yet to follow up
	touched  []*node   // since the last change was reported
	unplaced []*node   // altered since world poses were last worked out
}

// A recordID names the container, or an entry of Entities or Instances.
type recordID struct{ section, alias string }

// A record is the unit in which a level is stored, read and undone.
type record struct {
	recordID
	json  *jsondoc.Node // immutable; nil if the record does not exist
	stale bool
	part  *prefabdoc.Prefab
	plain *prefabdoc.Prefab // an instance with no overrides
	nodes []*node

	links  []patchLink
	parent Key // of an instance whose source is missing, if a patch gives one
}

// A node is an entity.
type node struct {
	key    Key
	record *record
	data   *prefabdoc.Entity // nil if the entity does not exist
	items  []*item

	tree.Links[node]
	// reordered counts the changes to its children that have not been undone.
	reordered int
	// irregular is what hasIrregularOrder found when data was orderChecked.
	irregular    bool
	orderChecked *prefabdoc.Entity
	world        geom.Transform

	overridden       bool
	touched, altered bool // altered: in more than its place among its siblings
	staged           entity.Entity
	failures         map[string]string // in edit mode, by component key
	flawed           bool              // a live component has a mistake in its stored values
}

// A reading is an entity whose record was read again, and what it was before.
type reading struct {
	node *node
	was  *prefabdoc.Entity
}

func newLevel(loader *prefabdoc.Loader, source string, data []byte) (*level, problem.List, error) {
	whole, err := loader.LoadBytes(source, data)
	if err != nil {
		return nil, nil, err
	}
	file, err := jsondoc.ParseDocument(whole.File, data, prefabdoc.Syntax())
	if err != nil {
		return nil, nil, err
	}
	l := &level{
		source: source, loader: loader, file: file, random: rand.New(rand.NewPCG(rand.Uint64(), rand.Uint64())),
		records: map[recordID]*record{}, nodes: map[Key]*node{}, referrers: map[Key]map[*node]bool{},
		patchReferrers: map[string]map[*record]bool{}, lacking: map[*record]bool{},
	}
	l.top.world = geom.Identity()
	l.store(recordID{section: prefabdoc.ContainerMember}, file.Root.Get(prefabdoc.ContainerMember))
	for _, section := range []string{prefabdoc.EntitiesMember, prefabdoc.InstancesMember} {
		members := file.Root.Get(section)
		if members.Kind() != jsondoc.Object {
			continue
		}
		for _, member := range members.Children() {
			if section == prefabdoc.InstancesMember || member.Name() != string(l.containerKey()) {
				l.store(recordID{section, member.Name()}, member)
			}
		}
	}
	if err := l.read(); err != nil {
		return nil, nil, err
	}
	for _, e := range whole.Entities {
		parent := &l.top
		if e.Parent != nil {
			parent = l.node(Key(e.Parent.Path))
		}
		l.attach(l.node(Key(e.Path)), parent, nil)
	}
	for _, n := range slices.Concat([]*node{&l.top}, l.touched) {
		for _, child := range l.storedOrder(n) {
			l.attach(child, n, nil)
		}
	}
	l.placeInWorld(l.top.children())
	return l, whole.Problems, nil
}

func (l *level) containerKey() Key {
	r := l.records[recordID{section: prefabdoc.ContainerMember}]
	if r == nil || r.json.Kind() != jsondoc.Object {
		return ""
	}
	alias, _ := r.json.Get("Id").Str()
	return Key(cmp.Or(alias, prefabdoc.ContainerMember))
}

// node returns the node for a key, whether or not its entity exists.
func (l *level) node(key Key) *node {
	if l.nodes[key] == nil {
		l.nodes[key] = &node{key: key}
	}
	return l.nodes[key]
}

// find returns the entity with a key, or nil.
func (l *level) find(key Key) *node {
	if n := l.nodes[key]; n != nil && n.data != nil {
		return n
	}
	return nil
}

func (l *level) touch(n *node, altered bool) {
	if n == nil || n == &l.top {
		return
	}
	if !n.touched {
		l.touched = append(l.touched, n)
	}
	if altered {
		l.unplaced = append(l.unplaced, n)
	}
	n.touched, n.altered = true, n.altered || altered
}

// store replaces a record, and returns what it held.
func (l *level) store(id recordID, json *jsondoc.Node) (old *jsondoc.Node) {
	r := l.records[id]
	if r == nil {
		r = &record{recordID: id}
		l.records[id] = r
	}
	if !r.stale {
		l.stale = append(l.stale, r)
	}
	old, r.json, r.stale = r.json, json, true
	return old
}

// read brings the entities up to date with the records.
func (l *level) read() error {
	for ; len(l.stale) > 0; l.stale = l.stale[1:] {
		r := l.stale[0]
		part, err := l.loadPart(r.recordID, r.json)
		if err != nil {
			return err
		}
		for _, n := range r.nodes {
			if part.Entity(string(n.key)) == nil {
				l.describe(n, nil)
			}
		}
		r.part, r.nodes, r.stale = part, nil, false
		for _, e := range part.Entities {
			n := l.node(Key(e.Path))
			n.record, r.nodes = r, append(r.nodes, n)
			l.describe(n, e)
		}
		l.markOverridden(r)
		if delete(l.lacking, r); r.instance() != nil && lacksSource(r.instance()) {
			l.lacking[r] = true
		}
		l.indexPatchLinks(r)
	}
	return nil
}

func (l *level) loadPart(id recordID, json *jsondoc.Node) (*prefabdoc.Prefab, error) {
	root := jsondoc.NewObject()
	switch {
	case json == nil:
	case id.section == prefabdoc.ContainerMember:
		root.Set(id.section, json.ShallowClone())
	default:
		root.Set(id.section, jsondoc.NewObject().Set(id.alias, json.ShallowClone()))
	}
	return l.loader.LoadPart(l.source, root)
}

// describe gives a node its entity's new content, or nil.
func (l *level) describe(n *node, e *prefabdoc.Entity) {
	was := n.data
	if e == nil || !n.inInstance() || was == nil || was.JSON != e.JSON && !was.JSON.Equal(e.JSON) {
		l.reread = append(l.reread, reading{n, was})
		l.touch(n, true)
	}
	n.links(func(_ *jsondoc.Node, to Key) { delete(l.referrers[to], n) })
	n.data, n.items = e, itemsOf(e)
	n.links(func(_ *jsondoc.Node, to Key) {
		if l.referrers[to] == nil {
			l.referrers[to] = map[*node]bool{}
		}
		l.referrers[to][n] = true
	})
}

// referrersOf returns the entities that refer to n, by key.
func (l *level) referrersOf(n *node) (found []*node) {
	for from := range l.referrers[n.key] {
		found = append(found, from)
	}
	slices.SortFunc(found, byKey)
	return found
}

func (n *node) inInstance() bool {
	return n.record != nil && n.record.section == prefabdoc.InstancesMember
}

// links calls found with each reference of n's components, and its target.
func (n *node) links(found func(reference *jsondoc.Node, to Key)) {
	for _, it := range n.items {
		it.Links(func(reference *jsondoc.Node) { found(reference, resolve(n.data, reference.Text())) })
	}
}

// resolve returns the key that a reference in one of e's components stands for.
func resolve(e *prefabdoc.Entity, reference string) Key {
	if reference == "" {
		return ""
	}
	return Key(path.Join(e.Instance.Path, reference))
}

// referTo is the inverse of resolve.
func (n *node) referTo(to Key) *jsondoc.Node {
	if to == "" {
		return jsondoc.NewString("")
	}
	return jsondoc.NewString(prefabdoc.Reference(n.data.Instance.Path, string(to)))
}

// storedParent returns the key that e's transform gives as its parent.
func storedParent(e *prefabdoc.Entity) Key { return resolve(e, storedParentText(e)) }

func storedParentText(e *prefabdoc.Entity) (reference string) {
	if c := e.Find(transform.Type); c != nil {
		reference, _ = c.Fields.Get(prefabdoc.ParentMember).Str()
	}
	return reference
}

// bytes returns the level as a file.
func (l *level) bytes() []byte {
	file := *l.file
	file.Root = file.Root.ShallowClone()
	for i, section := range []string{prefabdoc.ContainerMember, prefabdoc.EntitiesMember, prefabdoc.InstancesMember} {
		was, now := file.Root.Get(section), l.section(section)
		switch {
		case now.Len() > 0:
			file.Root.SetAt(min(i, file.Root.Len()), section, now)
		case was.Kind() == jsondoc.Object && was.Len() > 0:
			file.Root.Delete(section)
		}
	}
	return file.Bytes()
}

// section returns a member of the file. Entries keep their places, and new ones
// go where byte order has them.
func (l *level) section(name string) *jsondoc.Node {
	if name == prefabdoc.ContainerMember {
		return l.saved(l.records[recordID{section: name}])
	}
	was, now := l.file.Root.Get(name), jsondoc.NewObject()
	var added []*record
	for id, r := range l.records {
		if id.section == name && r.json != nil && was.Get(id.alias) == nil {
			added = append(added, r)
		}
	}
	slices.SortFunc(added, byAlias)
	if was.Kind() != jsondoc.Object {
		was = nil
	}
	for _, member := range was.Children() {
		for ; len(added) > 0 && added[0].alias < member.Name(); added = added[1:] {
			now.Set(added[0].alias, l.saved(added[0]))
		}
		if r := l.records[recordID{name, member.Name()}]; r == nil {
			now.Set(member.Name(), member.ShallowClone())
		} else if r.json != nil {
			now.Set(r.alias, l.saved(r))
		}
	}
	for _, r := range added {
		now.Set(r.alias, l.saved(r))
	}
	return now
}

// saved returns a record as the file is to hold it.
func (l *level) saved(r *record) *jsondoc.Node {
	if r.section != prefabdoc.InstancesMember && len(r.nodes) == 1 && r.nodes[0].reordered > 0 {
		return l.withOrder(r.nodes[0], nil).ShallowClone()
	}
	return r.json.ShallowClone()
}
