package prefabdoc

import (
	"errors"
	"fmt"
	"slices"

	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/internal/format/propjson"
)

// Set changes one value of a stored prefab, whose root is doc.Root. The pointer
// may lead through defaults that the file leaves out. One that leads into an
// instance's content is stored as an override of that instance.
//
// A property of a built-in component is stored in the form and the places that O3DE
// reads. After an error, doc is as it was.
func (l *Loader) Set(source string, doc *jsondoc.Document, p jsondoc.Pointer, value *jsondoc.Node) error {
	before := doc.Root
	value, places := l.restate(source, doc, p, value)
	for _, place := range places {
		if err := l.set(source, doc, place, value.Clone()); err != nil {
			doc.Root = before
			return err
		}
	}
	return nil
}

// restate is [propjson.Restate] for a pointer into a whole prefab.
func (l *Loader) restate(source string, doc *jsondoc.Document, p jsondoc.Pointer, value *jsondoc.Node) (*jsondoc.Node, []jsondoc.Pointer) {
	loaded, err := l.LoadBytes(source, doc.Bytes())
	if err != nil { // the change may be what mends it
		return value, []jsondoc.Pointer{p}
	}
	for _, e := range loaded.Entities {
		for _, c := range e.Components {
			at := slices.Concat(e.Pointer(), c.FieldsPointer())
			if c.Type == nil || len(p) <= len(at) || !slices.Equal(p[:len(at)], at) {
				continue
			}
			if whole, places := propjson.Restate(c.Type, c.Fields, p[len(at):], value); places != nil {
				for i := range places {
					places[i] = slices.Concat(at, places[i])
				}
				return whole, places
			}
		}
	}
	return value, []jsondoc.Pointer{p}
}

func (l *Loader) set(source string, doc *jsondoc.Document, p jsondoc.Pointer, value *jsondoc.Node) error {
	if len(p) > 2 && p[0] == InstancesMember && slices.Contains([]string{ContainerMember, EntitiesMember, InstancesMember}, p[2]) {
		return l.setOverride(source, doc, p[1], p[2:], value)
	}
	t := newTree(&l.types, doc.Root, &expansion{})
	t.patcher.Root = t.root
	isNew := doc.Root.Find(p) == nil
	if err := t.prepare(p, false); errors.Is(err, errUnchecked) {
		return errors.New("the file leaves that array out, and its default is unknown; set the whole array")
	} else if err != nil && !errors.Is(err, errNoEffect) {
		return withCure(err)
	}
	if old := t.root.Find(p); old != nil {
		old.Replace(value)
	} else if err := t.root.Add(p, value); err != nil {
		return err
	}
	parent := t.root.Find(p[:len(p)-1])
	if isNew && parent.Kind() == jsondoc.Object && slices.Contains([]string{EntitiesMember, InstancesMember, ComponentsMember}, parent.Name()) {
		parent.SetSorted(p[len(p)-1], parent.Delete(p[len(p)-1]))
	}
	doc.Root = t.root
	return nil
}

func withCure(err error) error {
	if advised, ok := errors.AsType[*propertyError](err); ok {
		return fmt.Errorf("%w; %s", advised, advised.cure)
	}
	if stale, ok := errors.AsType[*staleError](err); ok {
		return fmt.Errorf("%w; `facet prefab tree FILE --keys` lists them", stale)
	}
	return err
}

func (l *Loader) setOverride(source string, doc *jsondoc.Document, alias string, p jsondoc.Pointer, value *jsondoc.Node) error {
	before := doc.Root
	if before.Get(InstancesMember).Get(alias).Kind() != jsondoc.Object {
		return withCure(&staleError{what: "instance", name: alias})
	}
	// Only patching tells whether the source has the value, or it must be added.
	var failure error
	for _, op := range []string{"replace", "add"} {
		doc.Root = before.Clone()
		index := putPatch(doc.Root.Get(InstancesMember).Get(alias), op, p.String(), value.Clone())
		loaded, err := l.LoadBytes(source, doc.Bytes())
		if err != nil {
			failure = err
			break
		}
		o := loaded.Overrides[slices.IndexFunc(loaded.Overrides, func(o Override) bool { return o.Instance == alias && o.Index == index })]
		switch {
		case o.Status == Ignored:
			failure = errors.New("a malformed patch of that instance keeps the later ones from applying; correct or revert it first")
		case o.Problem != nil:
			failure = withCure(o.Problem.Err)
		default:
			return nil
		}
	}
	doc.Root = before
	return failure
}

// putPatch changes the patch that an instance has for a path, or adds one, and
// returns its index.
func putPatch(instance *jsondoc.Node, op, path string, value *jsondoc.Node) int {
	if instance.Get(PatchesMember).Kind() != jsondoc.Array {
		instance.Set(PatchesMember, jsondoc.NewArray())
	}
	patches := instance.Get(PatchesMember)
	for i, entry := range slices.Backward(patches.Children()) {
		if entry.Get("path").Text() == path {
			if entry.Get("op").Text() != "add" { // an element that it inserts must still be inserted
				entry.Set("op", jsondoc.NewString(op))
			}
			entry.Set("value", value)
			return i
		}
	}
	patches.Append(jsondoc.NewObject().Set("op", jsondoc.NewString(op)).Set("path", jsondoc.NewString(path)).Set("value", value))
	return patches.Len() - 1
}

// Path returns the text of the override's path.
func (o Override) Path() string { return o.Entry.Get("path").Text() }

// Revert removes overrides from the stored prefab that they were loaded from,
// along with the earlier ones that they supersede. It returns how many went.
func Revert(root *jsondoc.Node, overrides []Override) (removed int) {
	byInstance := map[string][]Override{}
	for _, o := range overrides {
		byInstance[o.Instance] = append(byInstance[o.Instance], o)
	}
	for alias, list := range byInstance {
		instance := root.Get(InstancesMember).Get(alias)
		patches, dropped, paths := instance.Get(PatchesMember), map[*jsondoc.Node]bool{}, map[string]bool{}
		for _, o := range list {
			dropped[patches.At(o.Index)] = true
			if o.Status != Superseded && o.Path() != "" {
				paths[o.Path()] = true
			}
		}
		count := patches.Len()
		patches.DeleteFunc(func(entry *jsondoc.Node) bool { return dropped[entry] || paths[entry.Get("path").Text()] })
		if removed += count - patches.Len(); patches.Len() == 0 {
			instance.Delete(PatchesMember)
		}
	}
	return removed
}
