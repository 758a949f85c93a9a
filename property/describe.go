package property

import (
	"encoding"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/facet-engine/facet/geom"
)

// MaxDepth is how deeply lists, maps and structs may nest.
const MaxDepth = 100

// Describe works out the description of t. An error names the field that
// cannot be described.
func Describe(t reflect.Type) (*Type, error) {
	return describer{}.describe(t)
}

// A describer holds what a type inherits from the types around it.
type describer struct {
	enclosing []reflect.Type
	state     bool
	inValue   bool // it is in a field or an item, and not the component itself
}

var exactKinds = map[reflect.Type]Kind{
	reflect.TypeFor[time.Duration](): Duration,
	reflect.TypeFor[geom.Vec2]():     Vec2,
	reflect.TypeFor[geom.Vec3]():     Vec3,
	reflect.TypeFor[geom.Quat]():     Quat,
	reflect.TypeFor[geom.Color]():    Color,
}

const leaveOut = "unexport the field or tag it `facet:\"-\"`"

func (d describer) describe(t reflect.Type) (*Type, error) {
	if kind, ok := exactKinds[t]; ok {
		return &Type{Kind: kind, Go: t}, nil
	}
	if kind := scalarKind(t); kind != 0 {
		return describeScalar(t, kind)
	}
	if slices.Contains(d.enclosing, t) {
		return nil, fmt.Errorf("%v contains itself; store a flat list with indexes, or %s", t, leaveOut)
	}
	if d.enclosing = append(slices.Clip(d.enclosing), t); len(d.enclosing) > MaxDepth {
		return nil, fmt.Errorf("lists, maps and structs nest more than %d deep; flatten them", MaxDepth)
	}
	switch t.Kind() {
	case reflect.Slice, reflect.Array:
		elem, err := d.describeValue(t.Elem())
		if err != nil {
			return nil, err
		}
		return &Type{Kind: List, Go: t, Elem: elem}, nil
	case reflect.Map:
		return d.describeMap(t)
	case reflect.Struct:
		described, err := d.describeStruct(t)
		if err == nil && t.NumField() == 2 && t.Implements(reflect.TypeFor[verbatim]()) {
			described.Verbatim = !t.Field(0).Anonymous && !t.Field(1).Anonymous
		}
		return described, err
	case reflect.Pointer:
		return nil, fmt.Errorf("%v is a pointer, which cannot be stored; hold the value or an entity.ID, or %s", t, leaveOut)
	default:
		return nil, fmt.Errorf("%v cannot be stored; %s", t, leaveOut)
	}
}

// describeValue describes the type of a field or of an item. It refuses a
// time.Time or the like, which would be saved as nothing, in silence.
func (d describer) describeValue(t reflect.Type) (*Type, error) {
	if t.Kind() == reflect.Struct && t.NumField() > 0 && !slices.ContainsFunc(reflect.VisibleFields(t), reflect.StructField.IsExported) {
		return nil, fmt.Errorf("%v has no exported fields to store; %s", t, leaveOut)
	}
	d.inValue = true
	return d.describe(t)
}

// isValue tells an embedded time.Time or big.Int, which is data, from a mutex or a helper.
func isValue(t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextMarshaler]())
}

// holdsState reports whether a value of type t has a field that is tagged as state.
func holdsState(t reflect.Type, seen map[reflect.Type]bool) bool {
	if seen[t] {
		return false
	}
	seen[t] = true
	switch t.Kind() {
	case reflect.Slice, reflect.Array, reflect.Map:
		return holdsState(t.Elem(), seen)
	case reflect.Struct:
		for f := range t.Fields() {
			if tag := f.Tag.Get("facet"); tag == "state" || tag != "-" && holdsState(f.Type, seen) {
				return true
			}
		}
	}
	return false
}

func scalarKind(t reflect.Type) Kind {
	switch zero := reflect.Zero(t); {
	case t.Kind() == reflect.Bool:
		return Bool
	case t.Kind() == reflect.String:
		return String
	case zero.CanInt():
		return Int
	case zero.CanUint() && t.Kind() != reflect.Uintptr:
		return Uint
	case zero.CanFloat():
		return Float
	default:
		return 0
	}
}

func describeScalar(t reflect.Type, kind Kind) (*Type, error) {
	switch value := reflect.New(t).Interface().(type) {
	case Reference:
		refers := value.ReferenceKind()
		isPath := kind == String && (refers == PrefabRef || refers == AssetRef)
		if isID := refers == EntityRef && t.Kind() == reflect.Uint64; !isID && !isPath {
			return nil, fmt.Errorf("%v cannot be a reference of kind %v; use entity.ID, prefab.Ref or property.Asset", t, refers)
		}
		return &Type{Kind: refers, Go: t}, nil
	case Enumerated:
		return describeEnum(t, value.EnumNames())
	default:
		return &Type{Kind: kind, Go: t}, nil
	}
}

func describeEnum(t reflect.Type, names []string) (*Type, error) {
	if kind := scalarKind(t); kind != String && kind != Int && kind != Uint {
		return nil, fmt.Errorf("%v cannot be an enum; use a string or an integer", t)
	}
	distinct := slices.Compact(slices.Sorted(slices.Values(names)))
	if len(names) == 0 || len(distinct) != len(names) {
		return nil, fmt.Errorf("the enum names are %q; give at least one, and none twice", names)
	}
	return &Type{Kind: Enum, Go: t, Names: slices.Clone(names)}, nil
}

func (d describer) describeMap(t reflect.Type) (*Type, error) {
	key, err := d.describe(t.Key())
	if err != nil {
		return nil, err
	}
	if !slices.Contains([]Kind{String, Int, Uint, Enum}, key.Kind) && (key.Kind != EntityRef || !d.state) {
		return nil, fmt.Errorf("%v has keys of kind %v; use string, integer or enum keys, or a list of structs", t, key.Kind)
	}
	elem, err := d.describeValue(t.Elem())
	if err != nil {
		return nil, err
	}
	return &Type{Kind: Map, Go: t, Key: key, Elem: elem}, nil
}

func (d describer) describeStruct(t reflect.Type) (*Type, error) {
	described := &Type{Kind: Struct, Go: t}
	for f := range t.Fields() {
		fields, err := d.describeField(f)
		if err != nil {
			return nil, fmt.Errorf("field %s: %w", f.Name, err)
		}
		for _, field := range fields {
			if described.Field(field.Name) != nil {
				return nil, fmt.Errorf("two fields are named %q; give one another name with a `name` tag", field.Name)
			}
			described.Fields = append(described.Fields, field)
		}
	}
	return described, nil
}

// describeField returns one field, none, or those of an embedded struct.
func (d describer) describeField(f reflect.StructField) ([]Field, error) {
	embedded := f.Anonymous && f.Type.Kind() == reflect.Struct && exactKinds[f.Type] == 0 && f.Tag.Get("name") == ""
	switch tag := f.Tag.Get("facet"); {
	case tag == "-":
		return nil, nil
	case tag != "" && tag != "state":
		return nil, fmt.Errorf("unknown tag `facet:%q`; write \"state\" or \"-\"", tag)
	case !f.IsExported() && !embedded:
		if tag == "state" || d.state && f.Name != "_" || holdsState(f.Type, map[reflect.Type]bool{}) {
			return nil, errors.New("state cannot be saved from an unexported field; export it, or tag it `facet:\"-\"` if it need not be saved")
		}
		return nil, nil
	case tag == "state":
		d.state = true
	}
	if embedded {
		describe := describer.describe
		if d.state || f.IsExported() && (d.inValue || isValue(f.Type)) {
			describe = describer.describeValue
		}
		t, err := describe(d, f.Type)
		if err != nil {
			return nil, err
		}
		for i := range t.Fields {
			t.Fields[i].Index = slices.Concat(f.Index, t.Fields[i].Index)
		}
		return t.Fields, nil
	}
	t, err := d.describeValue(f.Type)
	if err != nil {
		return nil, err
	}
	field := Field{Name: f.Name, Type: t, Index: f.Index, State: d.state, Min: math.Inf(-1), Max: math.Inf(1)}
	if err := field.readTags(f.Tag); err != nil {
		return nil, err
	}
	return []Field{field}, nil
}

func (f *Field) readTags(tags reflect.StructTag) (err error) {
	if name := tags.Get("name"); name != "" {
		f.Name = name
	}
	if path := tags.Get("in"); path != "" {
		f.In = strings.Split(path, "/")
	}
	f.Doc = tags.Get("doc")
	if list, ok := tags.Lookup("enum"); ok {
		names := strings.Split(list, ",")
		for i := range names {
			names[i] = strings.TrimSpace(names[i])
		}
		if f.Type, err = describeEnum(f.Type.Go, names); err != nil {
			return err
		}
	}
	if err := errors.Join(f.readBound(tags, "min", &f.Min), f.readBound(tags, "max", &f.Max)); err != nil {
		return err
	}
	if f.Min > f.Max {
		return fmt.Errorf("min %v is above max %v; swap them", f.Min, f.Max)
	}
	return nil
}

func (f *Field) readBound(tags reflect.StructTag, key string, bound *float64) error {
	text, ok := tags.Lookup(key)
	if !ok {
		return nil
	}
	if !slices.Contains([]Kind{Int, Uint, Float, Duration}, f.Type.Kind) {
		return fmt.Errorf("a %v has no %s; remove the tag", f.Type.Kind, key)
	}
	value, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(value) {
		return fmt.Errorf("the tag `%s:%q` needs a number", key, text)
	}
	*bound = value
	return nil
}
