// Package propjson converts component properties to and from the JSON that
// prefabs store them as.
//
// A struct is an object of its properties, nested as their `in` tags say. A
// member that is left out, or is {}, keeps its default. Vectors, quaternions and
// colours are arrays, enums are names, durations are seconds, and entity
// references are alias paths.
package propjson

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/internal/nearest"
	"github.com/facet-engine/facet/problem"
	"github.com/facet-engine/facet/property"
)

// The problems of a stored value.
const (
	WrongValue      problem.Code = "wrong_value"
	UnknownProperty problem.Code = "unknown_property"
	WrongVersion    problem.Code = "wrong_version"
)

// A Decoder sets values from JSON. It goes on past a mistake, so as to find all
// of them; the value is fit for use only if none of its problems is an error.
type Decoder struct {
	// Entity returns the entity that a non-empty string names. If it is nil,
	// every reference is zero.
	Entity func(path *jsondoc.Node) entity.ID
	// Partial says that files may hold members that the type lacks, so only one
	// that looks like a misspelt property is reported.
	Partial bool
	// MaxUnknown, if set, is the number of problems past which unknown members go unreported.
	MaxUnknown int
	Problems   problem.List

	path []string // to the value being read, for messages
}

// Component returns a component of type t with the properties in the object n,
// which it upgrades first if that is of an older version.
func (d *Decoder) Component(t entity.Type, n *jsondoc.Node) entity.Component {
	c := t.New()
	current, err := Upgrade(t, n)
	if err != nil {
		d.Problems = append(d.Problems, err)
		return c
	}
	first := len(d.Problems)
	form, v := formOf(t), reflect.ValueOf(c.Value).Elem()
	d.members(form.stored, v, current, nil, true)
	form.preferDrawn(t, v, current)
	for _, p := range d.Problems[first:] {
		if p.Position.File == "" { // a value that an upgrade made
			p.Position = n.Position()
		}
	}
	return c
}

// Field sets v, the value of the field f, from n, and checks its bounds.
func (d *Decoder) Field(f *property.Field, v reflect.Value, n *jsondoc.Node) {
	d.path = append(d.path, f.Name)
	before := len(d.Problems)
	d.Value(f.Type, v, n)
	if len(d.Problems) == before && !isDefault(n) && f.Type.Kind < property.List {
		if bad, ok := errors.AsType[*property.ValueError](f.Check(v)); ok {
			d.fail(n, bad.Message, bad.Cure)
		}
	}
	d.path = d.path[:len(d.path)-1]
}

func isDefault(n *jsondoc.Node) bool { return n.Kind() == jsondoc.Object && n.Len() == 0 }

// Value sets v, of type t, from n. It checks no bounds but those of fields inside v.
func (d *Decoder) Value(t *property.Type, v reflect.Value, n *jsondoc.Node) {
	if isDefault(n) {
		return
	}
	switch t.Kind {
	case property.Struct:
		if t.Verbatim {
			d.verbatim(v, n)
		} else {
			d.members(t, v, n, nil, false)
		}
	case property.List:
		d.list(t, v, n)
	case property.Map:
		d.mapping(t, v, n)
	case property.Vec2, property.Vec3, property.Quat, property.Color:
		d.vector(t, v, n)
	default:
		d.scalar(t, v, n)
	}
}

func (d *Decoder) child(step string, t *property.Type, v reflect.Value, n *jsondoc.Node) {
	const longest = 200 // of a map's key, which each problem under it repeats
	d.path = append(d.path, step[:min(len(step), longest)])
	d.Value(t, v, n)
	d.path = d.path[:len(d.path)-1]
}

// members reads the object that holds the properties of t nested in group.
func (d *Decoder) members(t *property.Type, v reflect.Value, n *jsondoc.Node, group []string, top bool) {
	if n.Kind() != jsondoc.Object {
		d.mismatch(n, "an object")
		return
	}
	for _, member := range n.Children() {
		switch f, inner := Member(t, group, member.Name()); {
		case f != nil:
			d.Field(f, v.FieldByIndex(f.Index), member)
		case inner != nil:
			d.path = append(d.path, member.Name())
			d.members(t, v, member, inner, false)
			d.path = d.path[:len(d.path)-1]
		case member.Name() != "$type" && (!top || !isHeader(member.Name())):
			d.unknown(t, group, member)
		}
	}
}

// Member looks up a member of the object that holds the properties of t nested
// in group. It is a property, or a group nested further, or neither.
func Member(t *property.Type, group []string, name string) (f *property.Field, inner []string) {
	for i := range t.Fields {
		switch f := &t.Fields[i]; {
		case f.State || !within(f, group):
		case len(f.In) == len(group) && f.Name == name:
			return f, nil
		case len(f.In) > len(group) && f.In[len(group)] == name:
			return nil, f.In[:len(group)+1]
		}
	}
	return nil, nil
}

func within(f *property.Field, group []string) bool {
	return len(f.In) >= len(group) && slices.Equal(f.In[:len(group)], group)
}

func (d *Decoder) unknown(t *property.Type, group []string, member *jsondoc.Node) {
	if d.MaxUnknown > 0 && len(d.Problems) >= d.MaxUnknown {
		return
	}
	cure, likely := advise(t, group, member.Name())
	if d.Partial && !likely {
		return
	}
	d.Problems = append(d.Problems, &problem.Problem{
		Position: member.NamePosition(), Code: UnknownProperty, Severity: problem.Warning,
		Message: fmt.Sprintf("%q is not a property, so it is ignored", strings.Join(append(d.path, member.Name()), "/")),
		Cure:    cure,
	})
}

// advise says what to do about a member that t lacks, and whether it is likely
// that a property was meant.
func advise(t *property.Type, group []string, name string) (cure string, likely bool) {
	var names []string
	for f := range t.Properties() {
		if within(f, group) {
			names = append(names, append(slices.Clip(f.In), f.Name)[len(group)])
		}
	}
	switch f, near := t.Field(name), nearest.Name(name, names); {
	case f != nil && f.State:
		return "remove it: it is run-time state, which prefabs do not hold", false
	case f != nil && len(f.In) == 0:
		return "move it to the top of the component", true
	case f != nil:
		return fmt.Sprintf("move it into %q", strings.Join(f.In, "/")), true
	case near != "":
		return fmt.Sprintf("did you mean %q?", near), true
	case len(names) == 0:
		return "remove it", false
	}
	slices.Sort(names)
	return "remove it, or use one of " + strings.Join(slices.Compact(names), ", "), false
}

func (d *Decoder) list(t *property.Type, v reflect.Value, n *jsondoc.Node) {
	switch {
	case n.Kind() != jsondoc.Array:
		d.mismatch(n, "an array")
		return
	case v.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(t.Go, n.Len(), n.Len()))
	case n.Len() != v.Len():
		d.fail(n, fmt.Sprintf("the array has %d items", n.Len()), fmt.Sprintf("give exactly %d", v.Len()))
		return
	default:
		v.SetZero()
	}
	for i, element := range n.Children() {
		d.child(strconv.Itoa(i), t.Elem, v.Index(i), element)
	}
}

// mapping reads an object, or O3DE's other form, an array of {Key, Value}.
func (d *Decoder) mapping(t *property.Type, v reflect.Value, n *jsondoc.Node) {
	if n.Kind() != jsondoc.Object && n.Kind() != jsondoc.Array {
		d.mismatch(n, "an object")
		return
	}
	v.Set(reflect.MakeMapWithSize(t.Go, n.Len()))
	for _, entry := range n.Children() {
		key, elem := reflect.New(t.Key.Go).Elem(), reflect.New(t.Elem.Go).Elem()
		keyNode, elemNode := keyOf(t.Key, entry.Name()), entry
		if n.Kind() == jsondoc.Array {
			if keyNode, elemNode = entry.Get("Key"), entry.Get("Value"); keyNode == nil || elemNode == nil {
				d.mismatch(entry, `an object with "Key" and "Value"`)
				continue
			}
		}
		before := len(d.Problems)
		d.child(keyNode.Text(), t.Key, key, keyNode)
		for _, p := range d.Problems[before:] {
			p.Position = entry.NamePosition()
		}
		d.child(keyNode.Text(), t.Elem, elem, elemNode)
		v.SetMapIndex(key, elem)
	}
}

// keyOf returns the value that a member's name stands for.
func keyOf(t *property.Type, name string) *jsondoc.Node {
	if t.Kind == property.Int || t.Kind == property.Uint {
		if i, err := strconv.ParseInt(name, 10, 64); err == nil {
			return jsondoc.NewInt(i)
		}
		if u, err := strconv.ParseUint(name, 10, 64); err == nil {
			return jsondoc.NewUint(u)
		}
	}
	return jsondoc.NewString(name)
}

func (d *Decoder) mismatch(n *jsondoc.Node, want string) {
	found := n.Kind().String()
	switch n.Kind() {
	case jsondoc.String:
		found = fmt.Sprintf("the string %.40q", n.Text())
	case jsondoc.Number, jsondoc.Bool:
		found = fmt.Sprintf("%.40s", n.Text())
	}
	d.fail(n, "found "+found, "write "+want)
}

func (d *Decoder) fail(n *jsondoc.Node, message, cure string) {
	if len(d.path) > 0 {
		message = strings.Join(d.path, "/") + ": " + message
	}
	d.Problems = append(d.Problems, &problem.Problem{Position: n.Position(), Code: WrongValue, Message: message, Cure: cure})
}

// References calls found with each non-empty string that n, a stored value of
// type t, holds as an entity reference.
func References(t *property.Type, n *jsondoc.Node, found func(*jsondoc.Node)) {
	switch t.Kind {
	case property.EntityRef:
		if path, _ := n.Str(); path != "" {
			found(n)
		}
	case property.List, property.Map:
		for _, child := range n.Children() {
			if t.Kind == property.Map && n.Kind() == jsondoc.Array {
				child = child.Get("Value")
			}
			References(t.Elem, child, found)
		}
	case property.Struct:
		if t.Verbatim {
			verbatimReferences(n, func(path *jsondoc.Node) { References(entityType, path, found) })
			return
		}
		for i := range t.Fields {
			if f := &t.Fields[i]; !f.State && f.Type.Kind >= property.EntityRef {
				References(f.Type, n.Find(f.In).Get(f.Name), found)
			}
		}
	}
}
