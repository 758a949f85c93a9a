package cgem

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/property"
)

const maxComponentSize = 64 << 10

// A class is a component type written in C.
//
// Its Go struct begins with the C struct, byte for byte, so both languages work
// on the same memory and nothing is copied for a call. Only a string has two
// forms: a pointer in the C part, and a Go field after it.
type class struct {
	library *library
	c       cComponent
	defined entity.Type
	initial []byte // the C struct's defaults
	private []span // the parts of it that Go knows nothing of
	strings []stringField
}

type span struct{ from, to uintptr }

// A stringField holds the offsets of a string's two forms.
type stringField struct{ inC, inGo uintptr }

// define must be called inside [reading].
func (l *library) define(c cComponent) (entity.Type, error) {
	kinds := []entity.Kind{entity.Standard, entity.System, entity.WorldSystem}
	d := entity.Descriptor{
		Name: text(c.name), UUID: text(c.uuid), Category: text(c.category), Description: text(c.description),
		Provides: names[entity.Service](c.provided), Requires: names[entity.Service](c.required),
		Dependent: names[entity.Service](c.dependent), Incompatible: names[entity.Service](c.incompatible),
		Tags: names[string](c.tags), Version: int(c.version),
	}
	switch {
	case d.Name == "":
		return nil, errors.New("it has no name; set one")
	case c.kind >= uint32(len(kinds)):
		return nil, fmt.Errorf("%s: its kind is %d; use FACET_STANDARD, FACET_SYSTEM or FACET_WORLD_SYSTEM", d.Name, c.kind)
	case c.size > maxComponentSize:
		return nil, fmt.Errorf("%s: its size is %d bytes, and the limit is %d; keep the rest behind a pointer", d.Name, c.size, maxComponentSize)
	}
	d.Kind = kinds[c.kind]
	for _, method := range []uintptr{c.init, c.activate, c.deactivate, c.destroy} {
		if method != 0 {
			callable(method, "a method")
		}
	}
	t := &class{library: l, c: c, initial: make([]byte, c.size)}
	if c.defaults != 0 {
		t.initial = bytes.Clone(items[byte](c.defaults, c.size, "its defaults"))
	}
	goType, err := t.layOut(slices.Clone(items[cField](c.fields, c.fieldCount, "its list of fields")))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", d.Name, err)
	}
	var behavior entity.Behavior
	if c.init|c.activate|c.deactivate|c.destroy != 0 {
		behavior = entity.Behavior{Init: t.init, Activate: t.activate, Deactivate: t.deactivate}
	}
	t.defined = entity.DefineDynamic(t.defaults(goType), d, behavior)
	return t.defined, t.defined.Err()
}

func names[S ~string](address uintptr) (list []S) {
	for name := range strings.SplitSeq(text(address), ",") {
		if name = strings.TrimSpace(name); name != "" {
			list = append(list, S(name))
		}
	}
	return list
}

// layOut returns the Go struct.
func (t *class) layOut(fields []cField) (reflect.Type, error) {
	var members, after []reflect.StructField
	hide := func(of reflect.Type) {
		members = append(members, reflect.StructField{Name: "c" + strconv.Itoa(len(members)), PkgPath: "c", Type: of})
	}
	var described, end uintptr // how far the members, and the fields, reach
	padTo := func(offset uintptr) {
		if offset > described {
			hide(reflect.ArrayOf(int(offset-described), reflect.TypeFor[byte]()))
			t.private = append(t.private, span{described, min(offset, t.c.size)})
		}
	}
	hide(reflect.TypeFor[[0]uint64]()) // for its alignment
	slices.SortStableFunc(fields, func(a, b cField) int { return cmp.Compare(a.offset, b.offset) })
	for i, f := range fields {
		member, err := f.member(t.c.size)
		if err == nil && f.offset < end {
			err = fmt.Errorf("it overlaps %q; list each member once", text(fields[i-1].name))
		}
		if err != nil {
			return nil, fmt.Errorf("field %q: %w", text(f.name), err)
		}
		member.Name, end = "Field"+strconv.Itoa(i), f.offset+f.size
		if member.Type.Kind() == reflect.String {
			after, t.strings = append(after, member), append(t.strings, stringField{inC: f.offset})
			continue
		}
		padTo(f.offset)
		members, described = append(members, member), end
	}
	padTo(max(t.c.size, 1)) // so that each component has an address of its own
	goType := reflect.StructOf(append(members, after...))
	for i := range t.strings {
		t.strings[i].inGo = goType.Field(len(members) + i).Offset
	}
	return goType, nil
}

func (t *class) defaults(goType reflect.Type) reflect.Value {
	value := reflect.New(goType)
	base := value.UnsafePointer()
	memory := unsafe.Slice((*byte)(base), t.c.size)
	copy(memory, t.initial)
	for _, f := range t.strings {
		*f.goForm(base) = text(*f.cForm(base))
	}
	for _, s := range t.private {
		clear(memory[s.from:s.to]) // they may point into the library, which the value can outlive
	}
	return value.Elem()
}

func (f stringField) cForm(base unsafe.Pointer) *uintptr { return (*uintptr)(unsafe.Add(base, f.inC)) }
func (f stringField) goForm(base unsafe.Pointer) *string { return (*string)(unsafe.Add(base, f.inGo)) }

// member returns the Go form of a field in a C struct of the given size.
func (f cField) member(structSize uintptr) (member reflect.StructField, err error) {
	count := max(f.count, 1)
	member.Type = fieldType(f.kind, f.size/count)
	switch {
	case text(f.name) == "":
		return member, errors.New("it has no name; set one, and check field_count")
	case f.flags&^fieldState != 0:
		return member, fmt.Errorf("its flags are %#x; use 0 or FACET_FIELD_STATE", f.flags)
	case f.size > structSize || f.offset > structSize-f.size:
		return member, fmt.Errorf("it lies outside the component's %d bytes; set size to the sizeof its struct", structSize)
	case member.Type == nil || f.size%count != 0:
		return member, fmt.Errorf("a member of %d bytes cannot be a %v; give it the kind of its C type, and for an array a count", f.size, f.kind)
	case f.offset%uintptr(member.Type.Align()) != 0:
		return member, errors.New("it is not aligned; compile the struct without packing, such as -fpack-struct")
	case f.count > 0 && member.Type.Kind() == reflect.String:
		return member, errors.New("an array cannot hold strings; use a field for each")
	case f.count > 0:
		member.Type = reflect.ArrayOf(int(f.count), member.Type)
	}
	tags := fmt.Sprintf("name:%q doc:%q", text(f.name), text(f.doc))
	if f.flags == fieldState {
		tags += ` facet:"state"`
	}
	if f.choices != 0 {
		tags += fmt.Sprintf(" enum:%q", text(f.choices))
	}
	if f.min != 0 || f.max != 0 {
		if !math.IsInf(f.min, -1) {
			tags += fmt.Sprintf(` min:"%v"`, f.min)
		}
		if !math.IsInf(f.max, 1) {
			tags += fmt.Sprintf(` max:"%v"`, f.max)
		}
	}
	member.Tag = reflect.StructTag(tags)
	return member, nil
}

// fieldType returns nil if a member of that size cannot be of that kind.
func fieldType(k kind, size uintptr) reflect.Type {
	var samples []any
	switch k {
	case kindInt:
		samples = []any{int8(0), int16(0), int32(0), int64(0)}
	case kindUint:
		samples = []any{uint8(0), uint16(0), uint32(0), uint64(0)}
	case kindFloat:
		samples = []any{float32(0), float64(0)}
	case kindString:
		samples, size = []any{""}, 2*size // Go's form is twice a pointer
	case kindAsset:
		samples, size = []any{property.Asset("")}, 2*size
	case kindNone, kindTransform, kindList:
	default:
		if t := k.natural(); t != nil && t.Size() == size {
			return t
		}
	}
	for _, sample := range samples {
		if t := reflect.TypeOf(sample); t.Size() == size {
			return t
		}
	}
	return nil
}
