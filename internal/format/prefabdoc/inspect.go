package prefabdoc

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/internal/format/propjson"
	"github.com/facet-engine/facet/internal/nearest"
	"github.com/facet-engine/facet/problem"
	"github.com/facet-engine/facet/transform"
)

// An inspector checks the form and the references of what one file adds to its
// expansion: its own entities, and those that its patches touch.
type inspector struct {
	*tree
	instances []*jsondoc.Node // from the root down to the one being inspected
	path      jsondoc.Pointer // to that one
	entity    *jsondoc.Node
	dangling  map[*jsondoc.Node]bool // in that entity
	advised   int

	keepMissing bool
}

// inspect reports what is malformed, and clears the references to no entity.
func (t *tree) inspect(keepMissing bool) {
	in := &inspector{tree: t, keepMissing: keepMissing, dangling: map[*jsondoc.Node]bool{}}
	in.spelling(t.root, ContainerMember, EntitiesMember, InstancesMember)
	for _, declared := range t.expansion.file.root.Get(InstancesMember).Children() {
		in.spelling(declared, SourceMember, PatchesMember)
	}
	in.instance(t.root, false)
}

// spelling reports the members of n that look like typos of the known ones.
func (in *inspector) spelling(n *jsondoc.Node, known ...string) {
	for _, member := range n.Children() {
		if slices.Contains(known, member.Name()) {
			continue
		}
		if near := nearest.Name(member.Name(), known); near != "" {
			in.report(warningAt(member, propjson.UnknownProperty,
				fmt.Sprintf("%q means nothing here, so it is ignored", member.Name()), fmt.Sprintf("did you mean %q?", near)))
		}
	}
}

// is reports whether n is present and of the given kind. Another kind is an error.
func (in *inspector) is(n *jsondoc.Node, kind jsondoc.Kind) bool {
	if n != nil && n.Kind() != kind {
		in.report(errorAt(n, BadEntity, fmt.Sprintf("%s is %v", cmp.Or(n.Name(), "the item"), n.Kind()), fmt.Sprintf("write %v", kind)))
	}
	return n.Kind() == kind
}

func (in *inspector) instance(n *jsondoc.Node, all bool) {
	in.instances = append(in.instances, n)
	depth := len(in.path)
	all = all || in.reshaped[n]
	isNew := func(child *jsondoc.Node) bool { return all || n == in.root || in.owned[child] }

	if container := n.Get(ContainerMember); isNew(container) && in.is(container, jsondoc.Object) {
		in.check(container, ContainerMember)
	}
	if entities := n.Get(EntitiesMember); isNew(entities) && in.is(entities, jsondoc.Object) {
		for _, e := range entities.Children() {
			if isNew(e) && in.is(e, jsondoc.Object) && in.alias(e, ContainerAlias(n)) {
				in.check(e, EntitiesMember, e.Name())
			}
		}
	}
	if instances := n.Get(InstancesMember); isNew(instances) && in.is(instances, jsondoc.Object) {
		for _, nested := range instances.Children() {
			if isNew(nested) && in.is(nested, jsondoc.Object) && in.alias(nested, "") {
				in.path = append(in.path, InstancesMember, nested.Name())
				in.instance(nested, all)
				in.path = in.path[:depth]
			}
		}
	}
	in.instances = in.instances[:len(in.instances)-1]
}

// ContainerAlias returns the alias of a stored prefab's container, or "" if it has none.
func ContainerAlias(instance *jsondoc.Node) string {
	container := instance.Get(ContainerMember)
	if container.Kind() != jsondoc.Object {
		return ""
	}
	alias, _ := container.Get("Id").Str()
	return cmp.Or(alias, ContainerMember)
}

// usable reports whether a path can tell an alias from all others.
func usable(alias, taken string) bool {
	return alias != "" && alias != ".." && alias != taken && !strings.Contains(alias, "/")
}

func (in *inspector) alias(n *jsondoc.Node, taken string) bool {
	ok := usable(n.Name(), taken)
	if !ok {
		in.report(errorAt(n, BadEntity, fmt.Sprintf("%q cannot be an alias", n.Name()), `use one without "/" that the container does not have`))
	}
	return ok
}

func (in *inspector) check(e *jsondoc.Node, steps ...string) {
	if len(in.expansion.problems) > MaxProblems {
		return
	}
	in.entity = e
	in.spelling(e, "Id", "Name", ComponentsMember, ActiveMember)
	in.is(e.Get("Name"), jsondoc.String)
	in.is(e.Get(ActiveMember), jsondoc.Bool)
	if components := e.Get(ComponentsMember); components.Kind() == jsondoc.Array || in.is(components, jsondoc.Object) {
		in.components(components)
	}
	if len(in.dangling) > 0 {
		in.ownPath(in.root, slices.Concat(in.path, steps)).Replace(in.cleared(e))
		in.dangling = map[*jsondoc.Node]bool{}
	}
}

func (in *inspector) components(list *jsondoc.Node) {
	for _, component := range list.Children() {
		if !in.is(component, jsondoc.Object) {
			continue
		}
		st, fields := in.types.of(component)
		code := DanglingRef
		switch {
		case st.name == "" || st.t == WrapperType:
			in.report(errorAt(component, BadEntity, fmt.Sprintf("entity %q: a component has no type", Brief(nameOf(in.entity))),
				`give it a "$type", or in a wrapper an "m_template" that has one`))
			continue
		case st.t == nil || propjson.Outdated(st.t, fields):
			in.guessReferences(fields)
			continue
		case st.t == transform.Type:
			code = DanglingParent
		case st.t == SortType:
			code = DanglingOrder
		case st.t == EditorOnlyType:
			in.is(fields.Get("IsEditorOnly"), jsondoc.Bool)
		}
		if member, state := held(st.t); state != Live {
			in.components(fields.Get(member))
		}
		propjson.References(st.t.Struct(), fields, func(n *jsondoc.Node) { in.reference(n, code) })
	}
}

// guessReferences takes each string shaped like O3DE's alias paths for one.
func (in *inspector) guessReferences(n *jsondoc.Node) {
	if text, ok := n.Str(); ok && isAliasPath(text) {
		in.reference(n, DanglingRef)
	}
	for _, child := range n.Children() {
		in.guessReferences(child)
	}
}

func isAliasPath(text string) bool {
	numbered := func(step, prefix string) bool {
		return strings.HasPrefix(step, prefix) && strings.HasSuffix(step, "]")
	}
	for {
		step, rest, nested := strings.Cut(text, "/")
		if !nested {
			return step == ContainerMember || numbered(step, "Entity_[")
		}
		if step != ".." && !numbered(step, "Instance_[") {
			return false
		}
		text = rest
	}
}

func (in *inspector) reference(n *jsondoc.Node, code problem.Code) {
	instance, alias, absent := follow(in.instances, n.Text())
	if alias != "" && (alias == ContainerAlias(instance) || instance.Get(EntitiesMember).Get(alias) != nil) {
		return
	}
	if !absent || !in.keepMissing {
		in.dangling[n] = true
	}
	if absent {
		return
	}
	what, cure := "a reference", `name an entity by its alias, or write ""`
	switch code {
	case DanglingParent:
		what = "the parent"
	case DanglingOrder:
		what, cure = "a child in its order", "remove it from the list"
	}
	if near := in.nearestAlias(instance, alias); near != "" {
		cure = fmt.Sprintf("did you mean %q?", strings.TrimSuffix(n.Text(), alias)+near)
	}
	in.report(warningAt(n, code, fmt.Sprintf("entity %q: %s, %q, names no entity, so it is cleared", Brief(nameOf(in.entity)), what, n.Text()), cure))
}

// nearestAlias finds the entity meant by a name, or by a misspelt alias. Nobody
// types numbered aliases, so one like another is no likely typo.
func (in *inspector) nearestAlias(instance *jsondoc.Node, alias string) string {
	const maxAdvised = 100 // each search reads the whole instance
	if alias == ContainerMember {
		return ContainerAlias(instance)
	}
	if in.advised++; isAliasPath(alias) || in.advised > maxAdvised {
		return ""
	}
	aliases := []string{ContainerAlias(instance)}
	for _, e := range instance.Get(EntitiesMember).Children() {
		if nameOf(e) == alias {
			return e.Name()
		}
		aliases = append(aliases, e.Name())
	}
	return nearest.Name(alias, aliases)
}

// follow returns the instance that a path leads to from the last of instances,
// or nil, and the alias that it names there. Absent says that it leads into an
// instance whose source could not be loaded.
func follow(instances []*jsondoc.Node, path string) (instance *jsondoc.Node, alias string, absent bool) {
	for {
		instance = instances[len(instances)-1]
		step, rest, nested := strings.Cut(path, "/")
		switch next := instance.Get(InstancesMember).Get(step); {
		case instance.Get(absentMember) != nil:
			return nil, "", true
		case !nested:
			return instance, step, false
		case step == ".." && len(instances) > 1:
			instances = instances[:len(instances)-1]
		case next != nil:
			instances = append(slices.Clip(instances), next)
		default:
			return nil, "", false
		}
		path = rest
	}
}

// cleared returns a copy of n with "" for each dangling reference.
func (in *inspector) cleared(n *jsondoc.Node) *jsondoc.Node {
	copied := n.Clone()
	var walk func(original, twin *jsondoc.Node)
	walk = func(original, twin *jsondoc.Node) {
		if in.dangling[original] {
			twin.Replace(jsondoc.NewString(""))
		}
		for i, child := range original.Children() {
			walk(child, twin.At(i))
		}
	}
	walk(n, copied)
	return copied
}

// nameOf returns an entity's name, which is its alias by default.
func nameOf(e *jsondoc.Node) string {
	if name, ok := e.Get("Name").Str(); ok {
		return name
	}
	return e.Name()
}
