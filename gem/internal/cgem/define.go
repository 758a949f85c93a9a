package cgem

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/facet-engine/facet/behavior"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/property"
)

const maxComponentSize = 64 << 10

// A class is a component type written in C.
//
// Its Go struct begins with the C struct, byte for byte, so both languages work
// on the same memory and nothing is copied for a call. Only a string has two
// forms: a pointer in the C part, and a Go field after it. A FACET_SAVED has only the latter.
type class struct {
	library *library
	c       cComponent
	initial []byte // the C struct's defaults
	private []span // the parts of it that Go knows nothing of
	strings []stringField
	saved   []savedField
}

type span struct{ from, to uintptr }

// A stringField holds the offsets of a string's two forms.
type stringField struct{ inC, inGo uintptr }

// A savedField is a FACET_SAVED.
type savedField struct {
	name   string
	offset uintptr
}

func (f savedField) value(base unsafe.Pointer) behavior.Stored {
	return *(*behavior.Stored)(unsafe.Add(base, f.offset))
}

// define must be called inside [reading].
func (l *library) define(c cComponent) (entity.Type, error) {
	uses := []entity.Kind{entity.Standard, entity.System, entity.WorldSystem}
	d := entity.Descriptor{
		Name: text(c.name), UUID: text(c.uuid), Category: text(c.category), Description: text(c.description),
		Provides: names[entity.Service](c.provided), Requires: names[entity.Service](c.required),
		Dependent: names[entity.Service](c.dependent), Incompatible: names[entity.Service](c.incompatible),
		Tags: names[string](c.tags), Version: int(c.version),
	}
	switch {
	case d.Name == "":
		return nil, errors.New("it has no name; set one")
	case c.kind >= uint32(len(uses)):
		return nil, fmt.Errorf("%s: its kind is %d; use FACET_STANDARD, FACET_SYSTEM or FACET_WORLD_SYSTEM", d.Name, c.kind)
	case c.size > maxComponentSize:
		return nil, fmt.Errorf("%s: its size is %d bytes, and the limit is %d; keep the rest behind a pointer", d.Name, c.size, maxComponentSize)
	case l.version == 1: // which took the next two
	case c.fields != 0 && c.fieldCount == 0:
		return nil, fmt.Errorf("%s: it has fields, but its field_count is zero; set that to their FACET_COUNT", d.Name)
	case c.defaults != 0 && c.size == 0:
		return nil, fmt.Errorf("%s: it has defaults, but its size is zero; set that to the sizeof its struct", d.Name)
	}
	d.Kind = uses[c.kind]
	for _, method := range []uintptr{c.init, c.activate, c.deactivate, c.destroy, c.timer, c.load} {
		if method != 0 {
			callable(method, "a method")
		}
	}
	t := &class{library: l, c: c, initial: make([]byte, c.size)}
	if c.defaults != 0 {
		t.initial = bytes.Clone(items[byte](c.defaults, c.size, "its defaults"))
	}
	properties, err := t.layOut(slices.Clone(items[cField](c.fields, c.fieldCount, "its list of fields")))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", d.Name, err)
	}
	var methods entity.Behavior
	if c.init|c.activate|c.deactivate|c.destroy != 0 {
		methods = entity.Behavior{Init: t.init, Activate: t.activate, Deactivate: t.deactivate}
	}
	defined, err := behavior.Define(d, properties, methods)
	if err == nil {
		t.locate(defined.Struct().Go)
	}
	return defined, err
}

func names[S ~string](address uintptr) (list []S) {
	for name := range strings.SplitSeq(text(address), ",") {
		if name = strings.TrimSpace(name); name != "" {
			list = append(list, S(name))
		}
	}
	return list
}

// layOut returns the fields of the Go struct.
func (t *class) layOut(fields []cField) ([]behavior.Property, error) {
	members := []behavior.Property{{Type: reflect.TypeFor[[0]uint64]()}} // for its alignment
	var after []behavior.Property
	var described, end uintptr // how far the members, and the fields, reach
	var previous string
	padTo := func(offset uintptr) {
		if offset > described { // left zero: its defaults may point into the library, which the type can outlive
			members = append(members, behavior.Property{Type: reflect.ArrayOf(int(offset-described), reflect.TypeFor[byte]())})
			t.private = append(t.private, span{described, min(offset, t.c.size)})
		}
	}
	slices.SortStableFunc(fields, func(a, b cField) int { return cmp.Compare(a.offset, b.offset) })
	for _, f := range fields {
		p, err := f.property(t.c.size)
		if err == nil && f.kind != kindAny && f.offset < end {
			err = fmt.Errorf("it overlaps %q; list each member once", previous)
		}
		switch {
		case err != nil:
			return nil, fmt.Errorf("field %q: %w", p.Name, err)
		case f.kind == kindAny:
			after = append(after, p)
			continue
		case p.Type.Kind() == reflect.String:
			p.Default = text(uintptr(binary.NativeEndian.Uint64(t.initial[f.offset:])))
			after, t.strings = append(after, p), append(t.strings, stringField{inC: f.offset})
		default:
			value := reflect.New(p.Type)
			copy(unsafe.Slice((*byte)(value.UnsafePointer()), f.size), t.initial[f.offset:])
			p.Default = value.Elem().Interface()
			padTo(f.offset)
			members, described = append(members, p), f.offset+f.size
		}
		previous, end = p.Name, f.offset+f.size
	}
	padTo(max(t.c.size, 1)) // so that each component has an address of its own
	return append(members, after...), nil
}

// locate finds the fields that follow the C struct.
func (t *class) locate(goType reflect.Type) {
	n := 0
	for f := range goType.Fields() {
		if f.Type == reflect.TypeFor[behavior.Stored]() {
			t.saved = append(t.saved, savedField{f.Tag.Get("name"), f.Offset})
		} else if f.Type.Kind() == reflect.String {
			t.strings[n].inGo = f.Offset
			n++
		}
	}
}

func (f stringField) cForm(base unsafe.Pointer) *uintptr { return (*uintptr)(unsafe.Add(base, f.inC)) }
func (f stringField) goForm(base unsafe.Pointer) *string { return (*string)(unsafe.Add(base, f.inGo)) }

// property returns the Go form of a field in a C struct of the given size.
func (f cField) property(structSize uintptr) (behavior.Property, error) {
	count := max(f.count, 1)
	p := behavior.Property{
		Name: text(f.name), Doc: text(f.doc), Type: fieldType(f.kind, f.size/count),
		Min: f.min, Max: f.max, Choices: text(f.choices), State: f.flags == fieldState,
	}
	switch {
	case p.Name == "":
		return p, errors.New("it has no name; set one, and check field_count")
	case f.flags&^fieldState != 0:
		return p, fmt.Errorf("its flags are %#x; use 0 or FACET_FIELD_STATE", f.flags)
	case f.kind == kindAny && (f.size != 0 || f.count != 0 || !p.State):
		return p, errors.New("a FACET_ANY is state, and no member of the struct; describe it with FACET_SAVED")
	case f.kind == kindAny:
		p.Type = reflect.TypeFor[behavior.Stored]()
	case f.size > structSize || f.offset > structSize-f.size:
		return p, fmt.Errorf("it lies outside the component's %d bytes; set size to the sizeof its struct", structSize)
	case p.Type == nil || f.size%count != 0:
		return p, fmt.Errorf("a member of %d bytes cannot be a %v; give it the kind of its C type, and for an array a count", f.size, f.kind)
	case f.offset%uintptr(p.Type.Align()) != 0:
		return p, errors.New("it is not aligned; compile the struct without packing, such as -fpack-struct")
	case f.count > 0 && p.Type.Kind() == reflect.String:
		return p, errors.New("an array cannot hold strings; use a field for each, or FACET_SAVED")
	case f.count > 0:
		p.Type = reflect.ArrayOf(int(f.count), p.Type)
	}
	return p, nil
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
	case kindTransform:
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
