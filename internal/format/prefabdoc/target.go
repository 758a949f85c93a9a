package prefabdoc

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/internal/format/propjson"
)

// errNoEffect ends a patch of a member that means nothing outside O3DE's editor.
var errNoEffect = errors.New("the patch has no effect")

// A propertyError is a patch of a property that its component lacks.
type propertyError struct{ component, name, cure string }

func (e *propertyError) Error() string {
	return fmt.Sprintf("%s has no property %q", e.component, e.name)
}

// prepare readies the instance being patched for an operation at p. It copies
// what is shared along p, and fills in the defaults that files leave out. If the
// operation needs its target to exist, the last step counts as the others do.
func (t *tree) prepare(p jsondoc.Pointer, needed bool) error {
	n := t.patcher.Root
	for len(p) > 2 && p[0] == InstancesMember {
		alias := p[1]
		if n, p = t.ownPath(n, p[:2]), p[2:]; n == nil {
			return &staleError{what: "instance", name: alias}
		}
		if n.Get(absentMember) != nil {
			return errUnchecked
		}
	}
	var what string
	var depth int
	switch {
	case len(p) == 0:
		return errors.New("it names the whole prefab")
	case p[0] == "LinkId":
		return errNoEffect
	case p[0] == ContainerMember:
		what, depth = "entity", 1
	case p[0] == EntitiesMember:
		what, depth = "entity", 2
	case p[0] == InstancesMember:
		what, depth = "instance", 2
	default:
		t.ownPath(n, p)
		return nil
	}
	if depth == 2 && n.Get(p[0]) == nil && n.Kind() == jsondoc.Object {
		t.put(n, p[0], jsondoc.NewObject())
	}
	target := t.ownPath(n, p[:min(depth, len(p))])
	switch {
	case target == nil && len(p) >= depth && (needed || len(p) > depth):
		return &staleError{what: what, name: p[depth-1]}
	case len(p) <= depth || p[depth] == "Id":
		t.reshaped[t.patcher.Root] = true
	}
	if len(p) <= depth {
		return nil
	}
	return t.prepareEntity(target, p[depth:], needed)
}

func (t *tree) prepareEntity(e *jsondoc.Node, p jsondoc.Pointer, needed bool) error {
	if e.Get(p[0]) == nil && e.Kind() == jsondoc.Object {
		switch p[0] {
		case ComponentsMember:
			t.put(e, p[0], jsondoc.NewObject())
		case ActiveMember:
			t.put(e, p[0], jsondoc.NewBool(true))
		case "Name", "Id":
			t.put(e, p[0], jsondoc.NewString(e.Name()))
		case "IsDependencyReady":
			return errNoEffect
		}
	}
	if p[0] != ComponentsMember || len(p) == 1 {
		t.ownPath(e, p)
		return nil
	}
	return t.prepareMember(e, p, needed)
}

// prepareMember is prepare where p starts with a list of components and a key.
func (t *tree) prepareMember(holder *jsondoc.Node, p jsondoc.Pointer, needed bool) error {
	component := t.ownPath(holder, p[:2])
	switch {
	case component == nil && (needed || len(p) > 2):
		return &staleError{what: "component", name: p[1], entity: holder.Get("Name").Text()}
	case len(p) == 2:
		return nil
	}
	return t.prepareComponent(component, p[2:], needed)
}

func (t *tree) prepareComponent(component *jsondoc.Node, p jsondoc.Pointer, needed bool) error {
	st, inner := t.types.of(component)
	if inner != component {
		if p[0] != TemplateMember || len(p) == 1 {
			return t.prepareUnknown(component, p, needed)
		}
		component, p = t.own(component, TemplateMember), p[1:]
	}
	if st.t == nil || p[0] == "Id" || p[0] == "$type" || p[0] == propjson.VersionMember {
		return t.prepareUnknown(component, p, needed)
	}
	if name, _ := held(st.t); name == p[0] && name != "" && len(p) > 1 {
		if component.Get(name) == nil && isIndex(p[1]) {
			t.put(component, name, jsondoc.NewArray())
		} else if component.Get(name) == nil {
			t.put(component, name, jsondoc.NewObject())
		}
		return t.prepareMember(component, p, needed)
	}
	cursor := propjson.NewCursor(st.t)
	if propjson.Outdated(st.t, component) {
		// A patch as old as its source applies before the upgrade, and any other after.
		upgraded, err := propjson.Upgrade(st.t, component)
		if _, current := cursor.Step(p[0]); !current || err != nil {
			return t.prepareUnknown(component, p, needed)
		}
		component.Replace(upgraded)
	}
	if st.t == SortType && p[0] == OrderMember && component.Get(oldOrderMember) != nil {
		t.put(component, OrderMember, jsondoc.NewArray(orderOf(component)...).Clone())
		component.Delete(oldOrderMember)
	}
	t.noteTwin(st.t, component, p)
	return t.prepareProperty(st, cursor, component, p, needed)
}

// orderOf returns the references of a sort component, in either of its forms.
func orderOf(component *jsondoc.Node) []*jsondoc.Node {
	if order := component.Get(OrderMember); order.Len() > 0 {
		return order.Children()
	}
	entries := slices.DeleteFunc(slices.Clone(component.Get(oldOrderMember).Children()), func(entry *jsondoc.Node) bool {
		return entry.Get("EntityId") == nil
	})
	slices.SortStableFunc(entries, func(a, b *jsondoc.Node) int {
		i, _ := a.Get("SortIndex").Uint()
		j, _ := b.Get("SortIndex").Uint()
		return cmp.Compare(i, j)
	})
	for i, entry := range entries {
		entries[i] = entry.Get("EntityId")
	}
	return entries
}

func (t *tree) prepareProperty(st *storedType, cursor propjson.Cursor, n *jsondoc.Node, p jsondoc.Pointer, needed bool) error {
	for i, step := range p {
		next, known := cursor.Step(step)
		child := t.own(n, step)
		switch {
		case !known && cursor.IsStruct():
			if cure, likely := cursor.Advise(step); child == nil && (likely || !st.partial) {
				return &propertyError{st.name, step, cure}
			}
			return t.prepareUnknown(n, p[i:], needed)
		case !known || child == nil && (!cursor.IsStruct() || n.Kind() != jsondoc.Object):
			t.ownPath(n, p[i:])
			return nil
		}
		following := ""
		if i+1 < len(p) {
			following = p[i+1]
		}
		if complete := next.Complete(child, following); complete != child {
			child = t.put(n, step, complete)
		}
		cursor, n = next, child
	}
	return nil
}

// prepareUnknown is prepare where the defaults are unknown. A member that is
// absent is taken for one of them.
func (t *tree) prepareUnknown(n *jsondoc.Node, p jsondoc.Pointer, needed bool) error {
	for i, step := range p {
		child := t.own(n, step)
		if child == nil {
			switch {
			case n.Kind() != jsondoc.Object:
				return nil
			case isIndex(step) && n.Len() == 0 || slices.ContainsFunc(p[i+1:], isIndex):
				return errUnchecked // the rest of that array is unknown
			case i == len(p)-1 && !needed:
				return nil
			}
			child = t.put(n, step, jsondoc.NewObject())
		}
		n = child
	}
	return nil
}

func isIndex(step string) bool {
	_, err := strconv.ParseUint(step, 10, 31)
	return err == nil || step == "-"
}
