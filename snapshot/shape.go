package snapshot

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/facet-engine/facet/internal/values"
	"github.com/facet-engine/facet/property"
)

// A shapeNode describes one saved value, so that it can be read by a program
// whose type has changed. A type's nodes are listed depth first.
type shapeNode struct {
	Name     string   // of a field
	In       []string // of a field
	Kind     string   // as package property has it
	Go       string   // the kind of Go type
	Length   int      // of an array, or the number of floats in a vector
	Choices  []string // of an enum
	Children int      // a list's element; a map's key and element; a struct's fields
}

func shapeOf(t *property.Type) []shapeNode { return appendShape(nil, &property.Field{Type: t}) }

func appendShape(nodes []shapeNode, f *property.Field) []shapeNode {
	t, children := f.Type, f.Type.Fields
	node := shapeNode{Name: f.Name, In: f.In, Kind: t.Kind.String(), Go: t.Go.Kind().String(), Choices: t.Names}
	switch t.Kind {
	case property.Map:
		children = []property.Field{{Type: t.Key}, {Type: t.Elem}}
	case property.List:
		children = []property.Field{{Type: t.Elem}}
		if t.Go.Kind() == reflect.Array {
			node.Length = t.Go.Len()
		}
	case property.Vec2, property.Vec3, property.Quat, property.Color:
		node.Length = t.Go.NumField()
	}
	node.Children = len(children)
	nodes = append(nodes, node)
	for i := range children {
		nodes = appendShape(nodes, &children[i])
	}
	return nodes
}

// A shape is a node with its children.
type shape struct {
	*shapeNode
	children []shape
}

// parseShape reads one node and its descendants, and returns the nodes after them.
func parseShape(nodes []shapeNode, depth int) (s shape, rest []shapeNode, ok bool) {
	if len(nodes) == 0 || depth > property.MaxDepth {
		return s, nil, false
	}
	s.shapeNode, rest = &nodes[0], nodes[1:]
	for range s.Children {
		var child shape
		if child, rest, ok = parseShape(rest, depth+1); !ok {
			return s, nil, false
		}
		s.children = append(s.children, child)
	}
	switch s.Go {
	case "slice", "array":
		return s, rest, s.Children == 1
	case "map":
		return s, rest, s.Children == 2
	default:
		return s, rest, s.Length >= 0 && s.Length <= 4 && len(s.In) <= property.MaxDepth
	}
}

// A decoder reads values whose Go type is not known.
type decoder struct{ values.Decoder }

// generic reads a value of any shape in the form that a prefab stores it, which
// is what a type's Upgrade expects. An entity is its id as a decimal string.
// With grouped set, fields are nested as their `in` tags say.
func (d *decoder) generic(s shape, grouped bool) any {
	switch s.Go {
	case "bool":
		return d.Byte() != 0
	case "string":
		return d.Text()
	case "float32", "float64":
		return d.number()
	case "uint8":
		return s.integer(strconv.Itoa(int(d.Byte())))
	case "uint", "uint16", "uint32", "uint64":
		return s.integer(strconv.FormatUint(d.Uint(), 10))
	case "slice", "array", "map":
		return d.genericCollection(s, grouped)
	case "struct":
		return d.genericStruct(s, grouped)
	}
	n := d.Int()
	if s.Kind == property.Duration.String() {
		return seconds(time.Duration(n))
	}
	return s.integer(strconv.FormatInt(n, 10))
}

func (d *decoder) number() json.Number {
	return json.Number(strconv.FormatFloat(d.Float(), 'g', -1, 64))
}

func (s shape) integer(digits string) any {
	switch i, err := strconv.Atoi(digits); {
	case s.Kind == property.EntityRef.String() && digits == "0":
		return ""
	case s.Kind == property.EntityRef.String():
		return digits
	case err == nil && i >= 0 && i < len(s.Choices):
		return s.Choices[i]
	default:
		return json.Number(digits)
	}
}

// seconds is exact, as a float64 would not be.
func seconds(d time.Duration) json.Number {
	sign := ""
	if d < 0 {
		sign = "-"
	}
	text := fmt.Sprintf("%s%d.%09d", sign, (d / time.Second).Abs(), (d % time.Second).Abs())
	return json.Number(strings.TrimSuffix(strings.TrimRight(text, "0"), "."))
}

func (d *decoder) genericCollection(s shape, grouped bool) any {
	n := d.Length()
	if n < 0 {
		return nil
	}
	if s.Go == "map" {
		entries := map[string]any{}
		for ; n > 0 && !d.Failed; n-- {
			key := fmt.Sprint(d.generic(s.children[0], grouped))
			entries[key] = d.generic(s.children[1], grouped)
		}
		return entries
	}
	items := []any{}
	for ; n > 0 && !d.Failed; n-- {
		items = append(items, d.generic(s.children[0], grouped))
	}
	return items
}

func (d *decoder) genericStruct(s shape, grouped bool) any {
	if s.Length > 0 {
		parts := make([]any, s.Length)
		for i := range parts {
			parts[i] = d.number()
		}
		return parts
	}
	if len(s.children) == 0 {
		d.Byte()
	}
	fields := make(map[string]any, len(s.children))
	for _, field := range s.children {
		into := fields
		if grouped {
			into = group(fields, field.In)
		}
		into[field.Name] = d.generic(field, grouped)
	}
	return fields
}

// group returns the object at a path, which it makes if need be.
func group(object map[string]any, path []string) map[string]any {
	for _, name := range path {
		inner, ok := object[name].(map[string]any)
		if !ok {
			inner = map[string]any{}
			object[name] = inner
		}
		object = inner
	}
	return object
}
