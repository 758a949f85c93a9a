package cgem

import (
	"fmt"
	"math"
	"reflect"
	"runtime"
	"time"
	"unsafe"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/geom"
)

// maxNesting bounds lists of lists, which can contain themselves.
const maxNesting = 32

func (k kind) String() string {
	names := [...]string{"NONE", "BOOL", "INT", "UINT", "FLOAT", "STRING", "DURATION", "VEC2", "VEC3", "QUAT", "COLOR", "ENTITY", "ASSET", "TRANSFORM", "LIST"}
	if k >= kind(len(names)) {
		return fmt.Sprintf("kind %d", uint32(k))
	}
	return "FACET_" + names[k]
}

var naturalTypes = [...]reflect.Type{
	kindBool: reflect.TypeFor[bool](), kindInt: reflect.TypeFor[int64](), kindUint: reflect.TypeFor[uint64](),
	kindFloat: reflect.TypeFor[float64](), kindString: reflect.TypeFor[string](), kindDuration: reflect.TypeFor[time.Duration](),
	kindVec2: reflect.TypeFor[geom.Vec2](), kindVec3: reflect.TypeFor[geom.Vec3](), kindQuat: reflect.TypeFor[geom.Quat](),
	kindColor: reflect.TypeFor[geom.Color](), kindEntity: reflect.TypeFor[entity.ID](), kindTransform: reflect.TypeFor[geom.Transform](),
}

// natural returns the Go type that a value of this kind holds, or nil. For all
// but a string, the two are laid out alike.
func (k kind) natural() reflect.Type {
	if k >= kind(len(naturalTypes)) {
		return nil
	}
	return naturalTypes[k]
}

var (
	entityType = reflect.TypeFor[entity.Entity]()
	errorType  = reflect.TypeFor[error]()
)

// kindOf returns kindNone for a type that C cannot have.
func kindOf(t reflect.Type) kind {
	for k, natural := range naturalTypes {
		if t == natural {
			return kind(k)
		}
	}
	switch k := t.Kind(); {
	case t == entityType:
		return kindEntity
	case k == reflect.Bool:
		return kindBool
	case k >= reflect.Int && k <= reflect.Int64:
		return kindInt
	case k >= reflect.Uint && k <= reflect.Uint64:
		return kindUint
	case k == reflect.Float32 || k == reflect.Float64:
		return kindFloat
	case k == reflect.String:
		return kindString
	case k == reflect.Slice || k == reflect.Array || (k == reflect.Struct && (t.NumField() == 0 || len(exported(t)) > 0)):
		return kindList
	default:
		return kindNone
	}
}

// exported returns the indexes of a struct's exported fields. A message is not a
// property: the ABI fixes these positions, whatever is tagged or embedded.
func exported(t reflect.Type) (indexes []int) {
	for i := range t.NumField() {
		if t.Field(i).IsExported() {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// checkType says why values of type t cannot pass to and from C.
func checkType(t reflect.Type, depth int) error {
	switch k := kindOf(t); {
	case k == kindNone || depth > maxNesting:
		return failf(statusInvalid, "Go's %v cannot pass to or from C; give the bus a method that uses numbers, strings, vectors, entities, and slices and structs of those", t)
	case k != kindList:
	case t.Kind() != reflect.Struct:
		return checkType(t.Elem(), depth+1)
	default:
		for _, i := range exported(t) {
			if err := checkType(t.Field(i).Type, depth+1); err != nil {
				return err
			}
		}
	}
	return nil
}

// parts returns the items of a list, or the exported fields of a struct.
func parts(v reflect.Value) (list []reflect.Value) {
	if v.Kind() == reflect.Struct {
		for _, i := range exported(v.Type()) {
			list = append(list, v.Field(i))
		}
		return list
	}
	for i := range v.Len() {
		list = append(list, v.Index(i))
	}
	return list
}

// encode returns the C form of v, whose type has passed checkType.
func encode(v reflect.Value, pins *runtime.Pinner) cValue {
	c := cValue{kind: kindOf(v.Type())}
	switch {
	case v.Type() == entityType:
		c.as[0] = uint64(v.Interface().(entity.Entity).ID())
	case c.kind == kindString:
		c.as[0] = uint64(lendText(pins, v.String()))
	case c.kind == kindList:
		list := encodeAll(parts(v), pins)
		c.as[0], c.as[1] = uint64(lendItems(pins, list)), uint64(len(list))
	default:
		natural := c.kind.natural()
		reflect.NewAt(natural, unsafe.Pointer(&c.as)).Elem().Set(v.Convert(natural))
	}
	return c
}

func encodeAll(values []reflect.Value, pins *runtime.Pinner) []cValue {
	list := make([]cValue, len(values))
	for i, v := range values {
		list[i] = encode(v, pins)
	}
	return list
}

// decode sets to, whose type has passed checkType, inside [reading]. An integer
// serves for any number that can hold it.
func decode(c cValue, to reflect.Value, w *entity.World) error {
	wanted, word := kindOf(to.Type()), c.as[0]
	integer := c.kind == kindInt || c.kind == kindUint
	switch {
	case integer && (wanted == kindInt || wanted == kindUint || wanted == kindFloat):
		return decodeInteger(c, to)
	case c.kind != wanted:
		return failf(statusInvalid, "it is a %v; make it a %v, for Go's %v", c.kind, wanted, to.Type())
	case to.Type() == entityType:
		to.Set(reflect.ValueOf(w.Entity(entity.ID(word))))
	case wanted == kindBool:
		to.SetBool(*(*byte)(unsafe.Pointer(&c.as)) != 0)
	case wanted == kindFloat:
		to.SetFloat(math.Float64frombits(word))
	case wanted == kindString:
		to.SetString(text(uintptr(word)))
	case wanted == kindList:
		return decodeList(items[cValue](uintptr(word), uintptr(c.as[1]), "a list"), to, w)
	default:
		to.Set(reflect.NewAt(wanted.natural(), unsafe.Pointer(&c.as)).Elem())
	}
	return nil
}

func decodeInteger(c cValue, to reflect.Value) error {
	word := c.as[0]
	negative, huge := c.kind == kindInt && int64(word) < 0, c.kind == kindUint && int64(word) < 0
	switch {
	case to.CanFloat() && huge:
		to.SetFloat(float64(word))
	case to.CanFloat():
		to.SetFloat(float64(int64(word)))
	case to.CanInt() && !huge && !to.OverflowInt(int64(word)):
		to.SetInt(int64(word))
	case to.CanUint() && !negative && !to.OverflowUint(word):
		to.SetUint(word)
	default:
		return failf(statusInvalid, "it is out of range; pass a number that fits Go's %v", to.Type())
	}
	return nil
}

func decodeList(list []cValue, to reflect.Value, w *entity.World) error {
	if to.Kind() == reflect.Slice {
		to.Set(reflect.MakeSlice(to.Type(), len(list), len(list)))
	}
	places := parts(to)
	if len(places) != len(list) {
		return failf(statusInvalid, "it has %d items; give it %d, for Go's %v", len(list), len(places), to.Type())
	}
	for i, place := range places {
		if err := decode(list[i], place, w); err != nil {
			return fmt.Errorf("item %d: %w", i+1, err)
		}
	}
	return nil
}

// decodeAll returns a value for each type. What names one of them in errors.
func decodeAll(list []cValue, types []reflect.Type, w *entity.World, what string) ([]reflect.Value, error) {
	values := make([]reflect.Value, len(types))
	for i, t := range types {
		values[i] = reflect.New(t).Elem()
		if err := decode(list[i], values[i], w); err != nil {
			return nil, fmt.Errorf("%s %d: %w", what, i+1, err)
		}
	}
	return values, nil
}
