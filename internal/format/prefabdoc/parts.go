package prefabdoc

import (
	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/internal/format/propjson"
	"github.com/facet-engine/facet/problem"
	"github.com/facet-engine/facet/transform"
)

// LoadPart flattens root, which holds only some of the entities and instances of
// the prefab at source, at a cost that does not depend on the rest. References
// may lead to the rest, so none is cleared, and no entity has a parent.
func (l *Loader) LoadPart(source string, root *jsondoc.Node) (*Prefab, error) {
	name := source
	if root.Get(InstancesMember) != nil {
		name, _ = l.locate(source) // a cycle is found by this name
	}
	top := &expansion{file: &file{name: name, root: root}}
	x := &expander{
		loader: l, loading: []*placement{{source, top.file}},
		failed: map[string]*problem.Problem{}, clear: map[*expansion]bool{},
	}
	t, instances := newTree(&l.types, root, top), jsondoc.NewObject()
	for _, declared := range root.Get(InstancesMember).Children() {
		placed := x.source(top, declared)
		if top.include(placed); x.overLimit(top, declared) {
			return nil, problem.List{x.refused}
		}
		instances.Set(declared.Name(), t.place(declared, placed))
	}
	p := &Prefab{
		Source: source, File: name, Overrides: top.overrides, Root: &Instance{Source: source},
		types: &l.types, byPath: map[string]*Entity{}, repeats: map[*problem.Problem]int{},
	}
	p.gather(top)
	f := &flattener{Prefab: p, read: map[*jsondoc.Node]*Entity{}}
	f.instance(p.Root, t.root.Set(InstancesMember, instances))
	p.Entities = f.found
	return p, nil
}

// Links calls found with each string by which c refers to an entity, other than
// a transform's parent and the child order. Where the type is unknown or has
// changed, it takes each string shaped like O3DE's alias paths for one.
func (c *Component) Links(found func(*jsondoc.Node)) {
	switch {
	case c.Bookkeeping || c.Type == transform.Type:
	case c.Type == nil || propjson.Outdated(c.Type, c.Fields):
		guessLinks(c.Fields, found)
	default:
		propjson.References(c.Type.Struct(), c.Fields, found)
	}
}

func guessLinks(n *jsondoc.Node, found func(*jsondoc.Node)) {
	if text, ok := n.Str(); ok && isAliasPath(text) {
		found(n)
	}
	for _, child := range n.Children() {
		guessLinks(child, found)
	}
}

// Partial reports whether O3DE stores more members for c than its type has.
func (c *Component) Partial() bool { return c.partial }

// Order returns the references that e's sort component lists, in display order.
func (e *Entity) Order() []*jsondoc.Node {
	if c := e.Find(SortType); c != nil {
		return orderOf(c.Fields)
	}
	return nil
}

// SetOrder makes a stored sort component list references, in the newer form.
func SetOrder(sort *jsondoc.Node, references []*jsondoc.Node) {
	sort.Delete(oldOrderMember)
	if sort.Set(OrderMember, jsondoc.NewArray(references...)); len(references) == 0 {
		sort.Delete(OrderMember)
	}
}
