package propjson

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/internal/nearest"
	"github.com/facet-engine/facet/property"
)

func (d *Decoder) scalar(t *property.Type, v reflect.Value, n *jsondoc.Node) {
	switch t.Kind {
	case property.Bool:
		if value, ok := n.Bool(); ok {
			v.SetBool(value)
		} else {
			d.mismatch(n, "true or false")
		}
	case property.Int, property.Uint:
		if !setInteger(v, n) {
			d.mismatch(n, "a whole number "+integerRange(v))
		}
	case property.Float:
		if value, ok := n.Float(); ok && !v.OverflowFloat(value) {
			v.SetFloat(value)
		} else if n.Kind() == jsondoc.Number {
			d.mismatch(n, "a number that fits a "+v.Kind().String())
		} else {
			d.mismatch(n, "a number")
		}
	case property.Enum:
		d.enum(t, v, n)
	case property.Duration:
		d.duration(v, n)
	case property.EntityRef:
		d.reference(v, n)
	default:
		if value, ok := n.Str(); ok {
			v.SetString(strings.Clone(value)) // or it would keep the whole file in memory
		} else {
			d.mismatch(n, "a string")
		}
	}
}

// setInteger also takes 3.0 and 1e3, as far as a float64 is exact.
func setInteger(v reflect.Value, n *jsondoc.Node) bool {
	if u, ok := n.Uint(); ok && v.CanUint() && !v.OverflowUint(u) {
		v.SetUint(u)
		return true
	}
	i, ok := n.Int()
	if f, isNumber := n.Float(); !ok && isNumber && f == math.Trunc(f) && math.Abs(f) < 1<<53 {
		i, ok = int64(f), true
	}
	switch {
	case ok && v.CanInt() && !v.OverflowInt(i):
		v.SetInt(i)
	case ok && v.CanUint() && i >= 0 && !v.OverflowUint(uint64(i)):
		v.SetUint(uint64(i))
	default:
		return false
	}
	return true
}

func integerRange(v reflect.Value) string {
	spare := 64 - v.Type().Bits()
	if v.CanUint() {
		return fmt.Sprintf("from 0 to %d", uint64(math.MaxUint64)>>spare)
	}
	return fmt.Sprintf("from %d to %d", int64(math.MinInt64)>>spare, int64(math.MaxInt64)>>spare)
}

// enum reads a name, or the index that O3DE stores for an integer enum.
func (d *Decoder) enum(t *property.Type, v reflect.Value, n *jsondoc.Node) {
	index := -1
	if name, ok := n.Str(); ok {
		if index = slices.Index(t.Names, name); index < 0 {
			index = slices.IndexFunc(t.Names, func(choice string) bool { return strings.EqualFold(choice, name) })
		}
	} else if i, ok := n.Uint(); ok && i < uint64(len(t.Names)) && v.Kind() != reflect.String {
		index = int(i)
	}
	switch {
	case index < 0:
		if near := nearest.Name(n.Text(), t.Names); near != "" && n.Kind() == jsondoc.String {
			d.fail(n, fmt.Sprintf("%q is not a choice", n.Text()), fmt.Sprintf("did you mean %q?", near))
		} else {
			d.mismatch(n, "one of "+strings.Join(t.Names, ", "))
		}
	case v.CanInt():
		v.SetInt(int64(index))
	case v.CanUint():
		v.SetUint(uint64(index))
	default:
		v.SetString(t.Names[index])
	}
}

func (d *Decoder) duration(v reflect.Value, n *jsondoc.Node) {
	_, fraction, _ := strings.Cut(n.Text(), ".")
	if exact, err := time.ParseDuration(n.Text() + "s"); err == nil && n.Kind() == jsondoc.Number && len(fraction) <= 9 {
		v.SetInt(int64(exact)) // a float64 loses nanoseconds after some days
	} else if seconds, ok := n.Float(); ok && math.Abs(seconds*1e9) < math.MaxInt64 {
		v.SetInt(int64(math.Round(seconds * 1e9)))
	} else if parsed, err := time.ParseDuration(n.Text()); err == nil {
		v.SetInt(int64(parsed))
	} else {
		d.mismatch(n, `a number of seconds, or a string such as "250ms"`)
	}
}

func (d *Decoder) reference(v reflect.Value, n *jsondoc.Node) {
	switch path, ok := n.Str(); {
	case !ok:
		d.mismatch(n, `an entity's alias, such as "Entity_[1]", or "" for none`)
	case path == "" || d.Entity == nil:
		v.SetZero()
	default:
		v.SetUint(uint64(d.Entity(n)))
	}
}

// vector reads an array, or an object whose members are named for the parts.
// A colour with no alpha is opaque.
func (d *Decoder) vector(t *property.Type, v reflect.Value, n *jsondoc.Node) {
	size := v.NumField()
	switch {
	case n.Kind() == jsondoc.Array && n.Len() == 3 && t.Kind == property.Color:
		if t != drawColor {
			v.Field(3).SetFloat(1)
		}
	case n.Kind() == jsondoc.Array && n.Len() != size:
		d.fail(n, fmt.Sprintf("the array has %d items", n.Len()), "write "+vectorForm(t))
		return
	case n.Kind() != jsondoc.Array && n.Kind() != jsondoc.Object:
		d.mismatch(n, vectorForm(t))
		return
	}
	for i, part := range n.Children() {
		if n.Kind() == jsondoc.Object {
			if i = partIndex(t, part.Name()); i < 0 {
				d.fail(part, fmt.Sprintf("there is no part %q", part.Name()), "write "+vectorForm(t))
				continue
			}
		}
		if value, ok := part.Float(); ok {
			v.Field(i).SetFloat(value)
		} else if !isDefault(part) {
			d.mismatch(part, "a number")
		}
	}
}

func partIndex(t *property.Type, name string) int {
	if f, ok := t.Go.FieldByName(strings.ToUpper(name)); ok {
		return f.Index[0]
	}
	return -1
}

func vectorForm(t *property.Type) string {
	var parts []string
	for f := range t.Go.Fields() {
		parts = append(parts, strings.ToLower(f.Name))
	}
	return "the numbers [" + strings.Join(parts, ", ") + "]"
}
