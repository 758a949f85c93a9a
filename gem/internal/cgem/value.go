package cgem

import (
	"bytes"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"unsafe"

	"github.com/facet-engine/facet/behavior"
)

// kinds holds the name of each kind, and what it is to package behavior.
var kinds = [...]struct {
	name string
	kind behavior.Kind
}{
	{"NONE", behavior.None}, {"BOOL", behavior.Bool}, {"INT", behavior.Int}, {"UINT", behavior.Uint},
	{"FLOAT", behavior.Float}, {"STRING", behavior.String}, {"DURATION", behavior.Duration}, {"VEC2", behavior.Vec2},
	{"VEC3", behavior.Vec3}, {"QUAT", behavior.Quat}, {"COLOR", behavior.Color}, {"ENTITY", behavior.Entity},
	{"ASSET", behavior.Opaque}, {"TRANSFORM", behavior.Transform}, {"LIST", behavior.List}, {"BYTES", behavior.Bytes},
	{"TABLE", behavior.Map}, {"ANY", behavior.Any},
}

func (k kind) String() string {
	if k >= kind(len(kinds)) {
		return fmt.Sprintf("kind %d", uint32(k))
	}
	return "FACET_" + kinds[k].name
}

func (k kind) inBehavior() behavior.Kind {
	if k >= kind(len(kinds)) {
		return behavior.Opaque
	}
	return kinds[k].kind
}

// natural returns the Go type that a value of this kind holds, or nil if it has
// parts or is none. For all but a string, the two are laid out alike.
func (k kind) natural() reflect.Type {
	if b := k.inBehavior(); b != behavior.None && b <= behavior.Transform {
		return b.Type().Go
	}
	return nil
}

// checkMessage says why a message cannot pass to and from C.
func checkMessage(m *behavior.Message) error {
	for _, types := range [...][]*behavior.Type{m.Args, m.Results} {
		if i := slices.IndexFunc(types, func(t *behavior.Type) bool { return !t.Plain() }); i >= 0 {
			return failf(statusInvalid, "%v: Go's %v cannot pass to or from C; give the bus a method that uses numbers, strings, vectors, entities, and slices, maps and structs of those", m, types[i].Go)
		}
	}
	return nil
}

// checkValues finds what [checkMessage] cannot: a value with no C form in one of Go's type any.
func checkValues(m *behavior.Message, values ...any) error {
	for _, value := range values {
		var err error
		switch v := value.(type) {
		case []any:
			err = checkValues(m, v...)
		case behavior.Table:
			for i := 0; i < len(v) && err == nil; i++ {
				err = checkValues(m, v[i].Key, v[i].Value)
			}
		default:
			if behavior.KindOf(v) == behavior.Opaque {
				err = failf(statusInvalid, "%v: Go's %T cannot pass to C, which gets FACET_NONE for it; pass only numbers, strings, vectors, entities, and lists and tables of those", m, v)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// encode returns the C form of a value. Where t says that it is a struct on a bus, it
// is a list, whose positions the ABI fixes. T may be nil. What has no C form, as in an
// argument of Go's type any, is FACET_NONE.
func encode(value any, t *behavior.Type, pins *runtime.Pinner) cValue {
	if t == nil {
		t = new(behavior.Type)
	}
	switch v := value.(type) {
	case string:
		return pointing(kindString, lendText(pins, v), len(v))
	case []byte:
		return pointing(kindBytes, lendText(pins, string(v)), len(v))
	case []any:
		list := make([]cValue, len(v))
		for i := range v {
			list[i] = encode(v[i], t.Elem, pins)
		}
		return pointing(kindList, lendItems(pins, list), len(v))
	case behavior.Table:
		return encodeTable(v, t, pins)
	}
	for k, wanted := kindBool, behavior.KindOf(value); k <= kindTransform; k++ {
		if kinds[k].kind == wanted && k.natural() == reflect.TypeOf(value) {
			c := cValue{kind: k}
			reflect.NewAt(k.natural(), unsafe.Pointer(&c.as)).Elem().Set(reflect.ValueOf(value))
			return c
		}
	}
	return cValue{}
}

func encodeTable(table behavior.Table, t *behavior.Type, pins *runtime.Pinner) cValue {
	if t.Kind == behavior.Struct {
		list := make([]cValue, len(table))
		for i, e := range table {
			list[i] = encode(e.Value, t.Fields[i].Type, pins)
		}
		return pointing(kindList, lendItems(pins, list), len(list))
	}
	entries := make([]cEntry, len(table))
	for i, e := range table {
		entries[i] = cEntry{key: encode(e.Key, nil, pins), value: encode(e.Value, t.Elem, pins)}
	}
	return pointing(kindTable, lendItems(pins, entries), len(entries))
}

func pointing(k kind, address uintptr, count int) cValue {
	return cValue{kind: k, as: [8]uint64{uint64(address), uint64(count)}}
}

// encodeAll takes a type for each value, or none.
func encodeAll(values []any, types []*behavior.Type, pins *runtime.Pinner) []cValue {
	list := make([]cValue, len(values))
	for i, v := range values {
		var t *behavior.Type
		if types != nil {
			t = types[i]
		}
		list[i] = encode(v, t, pins)
	}
	return list
}

// decode copies a value from C, inside [reading].
func decode(c cValue) any { return new(decoder).value(c, 0) }

func decodeAll(list []cValue) []any { return new(decoder).list(list, 0) }

// A decoder counts values, since lists that share their items can make very many.
type decoder struct{ count int }

func (d *decoder) value(c cValue, depth int) any {
	if d.count++; depth > behavior.MaxNesting || d.count > maxValues {
		panic(failf(statusInvalid, "a value nests more than %d deep, or has more than %d parts; check that no list contains itself", behavior.MaxNesting, maxValues))
	}
	switch address, count := uintptr(c.as[0]), uintptr(c.as[1]); c.kind {
	case kindNone:
		return nil
	case kindBool:
		return *(*byte)(unsafe.Pointer(&c.as)) != 0
	case kindString:
		return text(address)
	case kindBytes:
		if count > behavior.MaxStored {
			panic(failf(statusInvalid, "a value has %d bytes; the limit is %d", count, behavior.MaxStored))
		}
		if count == 0 {
			return []byte{}
		}
		return bytes.Clone(unsafe.Slice(at[byte](address, "the data"), count))
	case kindList:
		return d.list(items[cValue](address, count, "a list"), depth+1)
	case kindTable:
		return d.table(items[cEntry](address, count, "a table"), depth+1)
	}
	t := c.kind.natural()
	if t == nil {
		panic(failf(statusInvalid, "a value is a %v, which none can be; make it with facet_zero or its kin", c.kind))
	}
	as := c.as // so that only this case puts it on the heap
	return reflect.NewAt(t, unsafe.Pointer(&as)).Elem().Interface()
}

func (d *decoder) list(list []cValue, depth int) []any {
	values := make([]any, len(list))
	for i, c := range list {
		values[i] = d.value(c, depth)
	}
	return values
}

func (d *decoder) table(entries []cEntry, depth int) behavior.Table {
	table := make(behavior.Table, len(entries))
	for i, e := range entries {
		table[i] = behavior.Entry{Key: d.value(e.key, depth), Value: d.value(e.value, depth)}
	}
	return table
}
