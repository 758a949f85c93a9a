package behavior

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"time"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/property"
)

// MaxNesting is how deeply lists and tables may nest. It stops one that contains itself.
const MaxNesting = 64

// Value returns a copy of v, which has this type, as a value.
func (t *Type) Value(v reflect.Value) any {
	switch t.Kind {
	case Bool:
		return v.Bool()
	case Int:
		return v.Int()
	case Uint:
		return v.Uint()
	case Float:
		return v.Float()
	case String:
		return v.String()
	case Entity:
		if v.CanUint() {
			return entity.ID(v.Uint())
		}
		return v.Interface().(entity.Entity).ID()
	case List:
		list := make([]any, v.Len())
		for i := range list {
			list[i] = t.Elem.Value(v.Index(i))
		}
		return list
	case Bytes:
		return append([]byte{}, v.Bytes()...)
	case Map:
		if v.Kind() != reflect.Map {
			return plain(v.Interface())
		}
		table := make(Table, 0, v.Len())
		for _, key := range property.SortedKeys(v) {
			table = append(table, Entry{t.Key.Value(key), t.Elem.Value(v.MapIndex(key))})
		}
		return table
	case Struct:
		table := make(Table, len(t.Fields))
		for i, f := range t.Fields {
			table[i] = Entry{f.Name, f.Type.Value(v.FieldByIndex(f.index))}
		}
		return table
	case Any:
		return plain(v.Interface())
	default:
		return v.Interface()
	}
}

// plain is valueOf for a list's or a table's parts too, which it copies.
func plain(x any) any {
	switch v := x.(type) {
	case []any:
		list := make([]any, len(v))
		for i := range v {
			list[i] = plain(v[i])
		}
		return list
	case Table:
		table := make(Table, len(v))
		for i, e := range v {
			table[i] = Entry{plain(e.Key), plain(e.Value)}
		}
		return table
	default:
		return valueOf(x)
	}
}

// valueOf returns any Go value as a value, such as an int as an int64. It does not look
// inside an []any or a Table.
func valueOf(x any) any {
	switch x.(type) {
	case nil, bool, int64, float64, string, entity.ID, []byte, []any, Table:
		return x
	default:
		return TypeOf(reflect.TypeOf(x)).Value(reflect.ValueOf(x))
	}
}

// Set stores a value in to, which has this type. It takes what loses nothing:
//
//   - for a number, any number that it can hold; for an enum, also a name;
//   - for a duration, also a float64 of seconds; for an entity, also nil;
//   - for a string, bytes or a list of bytes, either of the first two;
//   - for a struct, a list of all its fields, or a [Table] of those to change;
//   - for a map by integers, also a list, whose keys count from 1;
//   - for a list or a map, also nil or an empty one of either.
//
// After an error, to may be partly set. W is the world of any [entity.Entity] in it.
func (t *Type) Set(to reflect.Value, value any, w *entity.World) error {
	if t.Kind == Opaque || t.Kind == Any {
		return t.setAsItIs(to, value)
	}
	switch value = valueOf(value); t.Kind {
	case Int, Uint, Float:
		return t.setNumber(to, value)
	case List:
		return t.setList(to, value, w)
	case Map:
		return t.setMap(to, value, w)
	case Struct:
		return t.setStruct(to, value, w)
	case Duration:
		if seconds, ok := value.(float64); ok {
			return t.setNumber(to, math.Round(seconds*float64(time.Second)))
		}
	case Entity:
		id, ok := value.(entity.ID)
		if !ok && value != nil {
			return t.mismatch(value)
		}
		if value = id; !to.CanUint() {
			value = w.Entity(id)
		}
	case String:
		if data, ok := value.([]byte); ok {
			value = string(data)
		}
	case Bytes:
		if text, ok := value.(string); ok {
			value = []byte(text)
		}
	}
	if KindOf(value) != t.Kind {
		return t.mismatch(value)
	}
	to.Set(reflect.ValueOf(value).Convert(t.Go))
	return nil
}

func (t *Type) mismatch(value any) error {
	return invalid("it is %s; make it %s, for Go's %v", article(KindOf(value)), article(t.Kind), t.Go)
}

func article(k Kind) string {
	switch k {
	case None, Bytes, Opaque, Any:
		return k.String()
	case Int, Entity:
		return "an " + k.String()
	default:
		return "a " + k.String()
	}
}

func (t *Type) setAsItIs(to reflect.Value, value any) error {
	if t.Kind == Any {
		value = valueOf(value)
	}
	switch v := reflect.ValueOf(value); {
	case value == nil:
		to.SetZero()
	case v.Type().AssignableTo(t.Go):
		to.Set(v)
	default:
		return invalid("it is %s; pass Go's %v", article(KindOf(value)), t.Go)
	}
	return nil
}

func (t *Type) setNumber(to reflect.Value, value any) error {
	if name, ok := value.(string); ok && t.Names != nil {
		i := slices.Index(t.Names, name)
		if i < 0 {
			return invalid("%q is not a choice; %s", name, suggest(name, t.Names))
		}
		value = int64(i)
	}
	var number float64
	var word uint64
	fits := true
	switch n := value.(type) {
	case int64:
		number, word = float64(n), uint64(n)
	case uint64:
		number, word = float64(n), n
	case float64:
		if number, word = n, uint64(int64(n)); n >= 1<<63 {
			word = uint64(n)
		}
		if !to.CanFloat() && n != math.Trunc(n) {
			return invalid("it is %v; make it a whole number, for Go's %v", n, t.Go)
		}
		fits = n >= -1<<63 && n < 1<<64
	default:
		return t.mismatch(value)
	}
	switch {
	case to.CanFloat() && !to.OverflowFloat(number):
		to.SetFloat(number)
	case to.CanInt() && fits && (number < 0) == (int64(word) < 0) && !to.OverflowInt(int64(word)):
		to.SetInt(int64(word))
	case to.CanUint() && fits && number >= 0 && !to.OverflowUint(word):
		to.SetUint(word)
	default:
		return invalid("it is out of range; pass a number that fits Go's %v", t.Go)
	}
	return nil
}

// itemsOf returns a value as a list, if it can stand for one.
func itemsOf(value any) (list []any, ok bool) {
	switch v := value.(type) {
	case []byte:
		for _, b := range v {
			list = append(list, uint64(b))
		}
		return list, true
	case Table:
		return nil, len(v) == 0
	default:
		list, ok = v.([]any)
		return list, ok || v == nil
	}
}

func (t *Type) setList(to reflect.Value, value any, w *entity.World) error {
	if text, ok := value.(string); ok && t.Elem.Go.Kind() == reflect.Uint8 && t.Elem.Names == nil {
		value = []byte(text)
	}
	list, ok := itemsOf(value)
	if !ok {
		return t.mismatch(value)
	}
	if to.Kind() == reflect.Slice {
		to.Set(reflect.MakeSlice(t.Go, len(list), len(list)))
	} else if to.Len() != len(list) {
		return t.miscount(len(list), to.Len())
	}
	for i, item := range list {
		if err := t.Elem.Set(to.Index(i), item, w); err != nil {
			return fmt.Errorf("item %d: %w", i+1, err)
		}
	}
	return nil
}

func (t *Type) miscount(got, want int) error {
	return invalid("it has %d items; give it %d, for Go's %v", got, want, t.Go)
}

func (t *Type) setMap(to reflect.Value, value any, w *entity.World) error {
	table, ok := value.(Table)
	if !ok {
		list, ok := itemsOf(value)
		if !ok || len(list) > 0 && !slices.Contains([]Kind{Int, Uint, Any}, t.Key.Kind) {
			return t.mismatch(value)
		}
		for i, item := range list {
			table = append(table, Entry{int64(i + 1), item})
		}
	}
	if to.Kind() != reflect.Map {
		to.Set(reflect.ValueOf(table))
		return nil
	}
	to.Set(reflect.MakeMapWithSize(t.Go, len(table)))
	for _, e := range table {
		key, item := reflect.New(t.Key.Go).Elem(), reflect.New(t.Elem.Go).Elem()
		if err := t.Key.Set(key, e.Key, w); err != nil {
			return fmt.Errorf("a key: %w", err)
		}
		if err := t.Elem.Set(item, e.Value, w); err != nil {
			return fmt.Errorf("key %v: %w", e.Key, err)
		}
		to.SetMapIndex(key, item)
	}
	return nil
}

func (t *Type) setStruct(to reflect.Value, value any, w *entity.World) error {
	switch v := value.(type) {
	case []any:
		if len(v) != len(t.Fields) {
			return t.miscount(len(v), len(t.Fields))
		}
		for i, f := range t.Fields {
			if err := f.Type.Set(to.FieldByIndex(f.index), v[i], w); err != nil {
				return fmt.Errorf("item %d: %w", i+1, err)
			}
		}
	case Table:
		for _, e := range v {
			f, err := t.field(fmt.Sprint(e.Key))
			if err != nil {
				return err
			}
			if err := f.Type.Set(to.FieldByIndex(f.index), e.Value, w); err != nil {
				return fmt.Errorf("%s: %w", f.Name, err)
			}
		}
	default:
		return t.mismatch(value)
	}
	return nil
}

func (t *Type) field(name string) (*Field, error) {
	for i := range t.Fields {
		if t.Fields[i].Name == name {
			return &t.Fields[i], nil
		}
	}
	var known []string
	for _, f := range t.Fields {
		known = append(known, f.Name)
	}
	return nil, notFound("it has no field %q; %s", name, suggest(name, known))
}

// Zero returns the value of the type's zero.
func (t *Type) Zero() any { return t.Value(reflect.Zero(t.Go)) }

// goValue returns a new Go value of this type.
func (t *Type) goValue(value any, w *entity.World) (reflect.Value, error) {
	if reflect.TypeOf(value) == t.Go {
		return reflect.ValueOf(value), nil
	}
	to := reflect.New(t.Go).Elem()
	return to, t.Set(to, value, w)
}

// goValues returns a Go value for each type. What names one of them in errors.
func goValues(values []any, types []*Type, w *entity.World, what string) ([]reflect.Value, error) {
	converted := make([]reflect.Value, len(types), len(types)+1) // with room for an error
	for i, t := range types {
		var err error
		if converted[i], err = t.goValue(values[i], w); err != nil {
			return nil, fmt.Errorf("%s %d: %w", what, i+1, err)
		}
	}
	return converted, nil
}

func valuesOf(list []reflect.Value, types []*Type) []any {
	values := make([]any, len(types))
	for i, t := range types {
		values[i] = t.Value(list[i])
	}
	return values
}
