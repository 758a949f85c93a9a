package schema

import (
	"errors"
	"fmt"
	"math"
	"math/bits"
	"reflect"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/multiplayer/internal/wire"
	"github.com/facet-engine/facet/property"
)

// A Codec writes whole values: lists, maps, and the arguments of calls.
type Codec struct {
	// World is where a value of type entity.Entity belongs.
	World *entity.World
	// Out turns an id of this world into the server's, and In does the reverse.
	// Nil leaves ids as they are.
	Out, In func(entity.ID) entity.ID
	// Strict refuses a number that is not finite, and text that is not UTF-8.
	Strict bool
}

// ErrBadValue reports what a strict [Codec] refuses.
var ErrBadValue = errors.New("it holds a number that is not finite, or text that is not UTF-8")

const referenceForm = "<entity>"

// Form spells out how values of t are written, or says why they cannot be.
func Form(t reflect.Type) (string, error) {
	var b strings.Builder
	err := writeForm(&b, t, 0)
	return b.String(), err
}

func writeForm(b *strings.Builder, t reflect.Type, depth int) error {
	if t == idType || t == entityType {
		b.WriteString(referenceForm)
		return nil
	}
	switch zero, kind := reflect.Zero(t), t.Kind(); {
	case depth > property.MaxDepth:
		return errors.New("it contains itself; send a flat list with indexes")
	case kind == reflect.Struct && t.NumField() > 0 && len(sentFields(t)) == 0:
		return fmt.Errorf("%v has no exported fields to send", t)
	case kind == reflect.Map && !isKey(t.Key()):
		return fmt.Errorf("the keys of %v have no order; use strings or integers", t)
	case zero.CanComplex() || kind == reflect.Uintptr || slices.Contains(indirect, kind):
		return fmt.Errorf("%v cannot be sent; hold the value, or an entity.ID", t)
	}
	switch b.WriteString(t.Kind().String()); t.Kind() {
	case reflect.Array:
		fmt.Fprint(b, t.Len())
		return writeForm(b, t.Elem(), depth+1)
	case reflect.Slice:
		return writeForm(b, t.Elem(), depth+1)
	case reflect.Map:
		return errors.Join(writeForm(b, t.Key(), depth+1), writeForm(b, t.Elem(), depth+1))
	case reflect.Struct:
		for _, i := range sentFields(t) {
			fmt.Fprintf(b, "(%s ", t.Field(i).Name)
			if err := writeForm(b, t.Field(i).Type, depth+1); err != nil {
				return fmt.Errorf("%s: %w", t.Field(i).Name, err)
			}
			b.WriteByte(')')
		}
	}
	return nil
}

// CheckPublic refuses a type with a [Form] if that has a field which is for an owner alone.
func CheckPublic(t reflect.Type) error {
	if path := ownersField(t); path != nil {
		return fmt.Errorf("the field %s is for an owner alone, and every client would be sent it; send a struct without it", strings.Join(path, "."))
	}
	return nil
}

func ownersField(t reflect.Type) (path []string) {
	switch t.Kind() {
	case reflect.Array, reflect.Slice, reflect.Map:
		return ownersField(t.Elem())
	case reflect.Struct:
		for _, i := range sentFields(t) {
			sf := t.Field(i)
			flags, _ := parseFlags(sf.Tag.Get("net")) // no tag, or an event's, has none
			if inner := ownersField(sf.Type); inner != nil || flags&Owner != 0 {
				return append([]string{sf.Name}, inner...)
			}
		}
	}
	return nil
}

var indirect = []reflect.Kind{reflect.Pointer, reflect.Interface, reflect.Func, reflect.Chan, reflect.UnsafePointer}

func isKey(t reflect.Type) bool {
	return t.Kind() == reflect.String || reflect.Zero(t).CanInt() || reflect.Zero(t).CanUint()
}

// fieldLists holds what sentFields has worked out, since reading tags is slow.
var fieldLists sync.Map

// sentFields lists the fields of a struct that is sent whole. If some have a net tag, it is those.
func sentFields(t reflect.Type) []int {
	if list, ok := fieldLists.Load(t); ok {
		return list.([]int)
	}
	var all, marked []int
	for sf := range t.Fields() {
		if isSent(sf) {
			if all = append(all, sf.Index[0]); sf.Tag.Get("net") != "" {
				marked = append(marked, sf.Index[0])
			}
		}
	}
	if marked != nil {
		all = marked
	}
	fieldLists.Store(t, all)
	return all
}

func translate(f func(entity.ID) entity.ID, id entity.ID) entity.ID {
	if f == nil || id == 0 {
		return id
	}
	return f(id)
}

// floatSlot puts a float's exponent lowest, so that a round number takes few bytes.
func floatSlot(f float64) int64 { return int64(bits.ReverseBytes64(math.Float64bits(f))) }
func slotFloat(s int64) float64 { return math.Float64frombits(bits.ReverseBytes64(uint64(s))) }

// Append appends a value whose type has a [Form]. Equal values give equal bytes.
func (c *Codec) Append(b []byte, v reflect.Value) []byte {
	switch kind := v.Kind(); {
	case v.CanFloat():
		return wire.AppendUint(b, uint64(floatSlot(v.Float())))
	case v.CanInt():
		return wire.AppendInt(b, v.Int())
	case kind == reflect.Bool:
		return wire.AppendBool(b, v.Bool())
	case kind == reflect.String:
		return wire.AppendBytes(b, v.String())
	case v.Type() == idType:
		return wire.AppendID(b, translate(c.Out, entity.ID(v.Uint())))
	case v.CanUint():
		return wire.AppendUint(b, v.Uint())
	case v.Type() == entityType:
		return wire.AppendID(b, translate(c.Out, v.Interface().(entity.Entity).ID()))
	case kind == reflect.Struct:
		for _, i := range sentFields(v.Type()) {
			b = c.Append(b, v.Field(i))
		}
	case kind == reflect.Map:
		b = wire.AppendUint(b, v.Len())
		for _, key := range property.SortedKeys(v) {
			b = c.Append(c.Append(b, key), v.MapIndex(key))
		}
	default:
		if kind == reflect.Slice {
			b = wire.AppendUint(b, v.Len())
		}
		for i := range v.Len() {
			b = c.appendItem(b, v.Index(i))
		}
	}
	return b
}

// appendItem takes a byte even for an empty struct, as a list's length is checked against its bytes.
func (c *Codec) appendItem(b []byte, v reflect.Value) []byte {
	before := len(b)
	if b = c.Append(b, v); len(b) == before {
		return append(b, 0)
	}
	return b
}

// Decode sets v from all of data. Lists and maps get new memory.
func (c *Codec) Decode(data []byte, v reflect.Value) error {
	d := decoder{Codec: c, Reader: wire.NewReader(data)}
	if d.read(v); d.bad {
		return ErrBadValue
	}
	return d.End()
}

type decoder struct {
	*Codec
	wire.Reader
	bad bool
}

func (d *decoder) read(v reflect.Value) {
	switch kind := v.Kind(); {
	case v.CanFloat():
		v.SetFloat(slotFloat(int64(d.Uint())))
		d.bad = d.bad || d.Strict && (math.IsNaN(v.Float()) || math.IsInf(v.Float(), 0))
	case v.CanInt():
		n := d.Int()
		if v.SetInt(n); v.OverflowInt(n) {
			d.Fail()
		}
	case kind == reflect.Bool:
		v.SetBool(d.Bool())
	case kind == reflect.String:
		v.SetString(d.Text())
		d.bad = d.bad || d.Strict && !utf8.ValidString(v.String())
	case v.Type() == idType:
		v.SetUint(uint64(translate(d.In, d.ID())))
	case v.CanUint():
		v.SetUint(d.UintUpTo(math.MaxUint64 >> (64 - v.Type().Bits())))
	case v.Type() == entityType:
		v.Set(reflect.ValueOf(d.World.Entity(translate(d.In, d.ID()))))
	case kind == reflect.Struct:
		for _, i := range sentFields(v.Type()) {
			d.read(v.Field(i))
		}
	case kind == reflect.Map:
		d.readMap(v)
	default:
		d.readList(v)
	}
}

func (d *decoder) readMap(v reflect.Value) {
	v.SetZero()
	for n := d.Count(); n > 0 && !d.Failed(); n-- {
		if v.IsNil() {
			v.Set(reflect.MakeMap(v.Type()))
		}
		key, value := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
		d.read(key)
		d.read(value)
		v.SetMapIndex(key, value)
	}
}

// readList grows a slice as items come, since one may be far larger than its first byte.
func (d *decoder) readList(v reflect.Value) {
	n, isSlice := v.Len(), v.Kind() == reflect.Slice
	if isSlice {
		n = d.Count()
		v.SetZero()
	}
	for i := 0; i < n && !d.Failed(); i++ {
		if isSlice {
			v.Grow(1)
			v.SetLen(i + 1)
		}
		before := d.Len()
		if d.read(v.Index(i)); d.Len() == before {
			d.Byte()
		}
	}
}
