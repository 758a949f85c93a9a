package prefabdoc

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/internal/format/propjson"
	"github.com/facet-engine/facet/problem"
	"github.com/facet-engine/facet/transform"
)

// A flattener lists the entities of an expanded tree.
type flattener struct {
	*Prefab
	found []*Entity                 // in the files' order
	read  map[*jsondoc.Node]*Entity // placements share what no patch touched
}

func newPrefab(l *Loader, source string, top *expansion) *Prefab {
	p := &Prefab{
		Source: source, File: top.file.name, Overrides: top.overrides, Root: &Instance{Source: source},
		types: &l.types, byPath: make(map[string]*Entity, top.size), repeats: map[*problem.Problem]int{},
	}
	p.gather(top)
	f := &flattener{Prefab: p, read: map[*jsondoc.Node]*Entity{}}
	f.instance(p.Root, top.root)
	for _, e := range f.found {
		e.Parent = f.parentOf(e)
	}
	f.order()
	return p
}

// gather lists the problems of each file once, and counts its placements.
func (p *Prefab) gather(top *expansion) {
	var files []*expansion
	placements := map[*expansion]int{}
	var visit func(*expansion)
	visit = func(e *expansion) {
		if _, seen := placements[e]; !seen {
			placements[e] = 0
			for _, source := range slices.Backward(e.placed) {
				visit(source)
			}
			files = append(files, e)
		}
	}
	visit(top)
	placements[top] = 1
	for _, e := range slices.Backward(files) { // each before those that it places
		for _, source := range e.placed {
			placements[source] = min(placements[source]+placements[e], MaxEntities)
		}
		for _, shared := range e.problems {
			own := *shared
			p.Problems, p.repeats[&own] = append(p.Problems, &own), placements[e]
		}
	}
}

func (f *flattener) instance(in *Instance, n *jsondoc.Node) {
	alias := ContainerAlias(n)
	if alias != "" {
		in.Container = f.entity(in, alias, n.Get(ContainerMember))
		in.Container.Container = true
	}
	for _, e := range n.Get(EntitiesMember).Children() {
		if e.Kind() == jsondoc.Object && usable(e.Name(), alias) {
			in.Entities = append(in.Entities, f.entity(in, e.Name(), e))
		}
	}
	for _, child := range n.Get(InstancesMember).Children() {
		if child.Kind() != jsondoc.Object || !usable(child.Name(), "") {
			continue
		}
		source := child.Get(SourceMember)
		nested := &Instance{
			Alias: child.Name(), Path: in.pathTo(child.Name()), Parent: in,
			Source: Clean(source.Text()), Position: source.Position(), Absent: child.Get(absentMember) != nil,
			Pointer: append(slices.Clip(in.Pointer), InstancesMember, child.Name()),
		}
		in.Instances = append(in.Instances, nested)
		f.instance(nested, child)
	}
}

func (in *Instance) pathTo(alias string) string {
	if in.Path == "" {
		return alias
	}
	return in.Path + "/" + alias
}

func (f *flattener) entity(in *Instance, alias string, n *jsondoc.Node) *Entity {
	e := new(Entity)
	if twin := f.read[n]; twin != nil {
		*e = *twin
	} else {
		f.describe(e, n)
		if in != f.Root {
			f.read[n] = e
		}
	}
	for _, c := range e.Components {
		if c.Type != nil && !c.Bookkeeping {
			f.decodable++
		}
	}
	e.Alias, e.Path, e.Instance = alias, in.pathTo(alias), in
	f.found, f.byPath[e.Path] = append(f.found, e), e
	return e
}

// describe fills in what does not depend on where the entity is placed.
func (f *flattener) describe(e *Entity, n *jsondoc.Node) {
	active, given := n.Get(ActiveMember).Bool()
	*e = Entity{Name: nameOf(n), Position: n.NamePosition(), Active: active || !given, Local: geom.Identity(), JSON: n}
	e.Components = f.components(n.Get(ComponentsMember), Live, nil)
	for _, c := range e.Components {
		if member, state := held(c.Type); state != Live {
			e.Components = append(e.Components, f.components(c.Fields.Get(member), state, c)...)
		}
	}
	if c := e.Find(EditorOnlyType); c != nil {
		e.EditorOnly, _ = c.Fields.Get("IsEditorOnly").Bool()
	}
	if c := e.Find(transform.Type); c != nil {
		d := propjson.Decoder{Partial: true, MaxUnknown: 1} // its problems are for Decode to report
		e.Local = d.Component(transform.Type, c.Fields).Value.(*transform.Component).Local()
	}
}

func (f *flattener) components(list *jsondoc.Node, state State, holder *Component) []*Component {
	if list.Len() == 0 {
		return nil
	}
	room, components := make([]Component, list.Len()), make([]*Component, 0, list.Len())
	for i, stored := range list.Children() {
		st, fields := f.types.of(stored)
		if st.name == "" || st.t == WrapperType {
			continue
		}
		id, err := strconv.ParseUint(stored.Get("Id").Text(), 10, 64)
		if err != nil {
			id = 0
		}
		room[i] = Component{
			Key: stepTo(list, i), State: state, Holder: holder, ID: entity.ComponentID(id), Stored: stored, Fields: fields,
			TypeName: st.name, Type: st.t, Bookkeeping: st.bookkeeping, partial: st.partial,
		}
		components = append(components, &room[i])
	}
	return components
}

func (f *flattener) parentOf(e *Entity) *Entity {
	if c := e.Find(transform.Type); c != nil {
		if reference, _ := c.Fields.Get(ParentMember).Str(); reference != "" {
			if parent := f.Resolve(e, reference); parent != nil {
				return parent
			}
		}
	}
	if e.Container {
		return nil
	}
	return e.Instance.Container
}

// order lists each entity after its ancestors, and works out the world poses.
func (f *flattener) order() {
	const waiting, climbing = -1, -2
	for _, e := range f.found {
		e.Index = waiting
	}
	f.Entities = make([]*Entity, 0, len(f.found))
	var line []*Entity
	for _, start := range f.found {
		line = line[:0]
		e := start
		for ; e != nil && e.Index == waiting; e = e.Parent {
			e.Index, line = climbing, append(line, e)
		}
		if e != nil && e.Index == climbing {
			f.breakCycle(line[slices.Index(line, e):])
		}
		for _, e := range slices.Backward(line) {
			e.Index, e.World, f.Entities = len(f.Entities), e.Local, append(f.Entities, e)
			if e.Parent != nil {
				e.World = e.Parent.World.Mul(e.Local)
			}
		}
	}
}

// breakCycle reports entities that are their own ancestors, and makes each a root.
func (f *flattener) breakCycle(cycle []*Entity) {
	const shown = 8
	var names []string
	for _, e := range cycle[:min(len(cycle), shown)] {
		names = append(names, strconv.Quote(Brief(e.Name)))
	}
	if len(cycle) > shown {
		names = append(names, "...")
	}
	found := &problem.Problem{
		Position: cycle[0].Position, Code: ParentCycle, Cure: `change the "Parent Entity" of one of them`,
		Message: fmt.Sprintf("entity %s is its own ancestor: %s, under %s", names[0], strings.Join(names, ", under "), names[0]),
	}
	if c := cycle[0].Find(transform.Type); c != nil && c.Fields.Get(ParentMember).Position().Line > 0 {
		found.Position = c.Fields.Get(ParentMember).Position()
	}
	f.Problems, f.repeats[found] = append(f.Problems, found), len(cycle)
	for _, e := range cycle {
		e.Parent = nil
	}
}
