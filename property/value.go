package property

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A ValueError is a value that a property cannot hold.
type ValueError struct {
	Message string // what is wrong
	Cure    string // what to do
}

func (e *ValueError) Error() string { return e.Message + "; " + e.Cure }

// Check returns a [*ValueError], wrapped in its path, for the first property in v
// that is out of bounds, not a finite number, or not one of its enum's choices.
// State is not checked.
func (t *Type) Check(v reflect.Value) error {
	switch t.Kind {
	case Float:
		return checkFinite(v.Float())
	case Vec2, Vec3, Quat, Color:
		for _, part := range v.Fields() {
			if err := checkFinite(part.Float()); err != nil {
				return err
			}
		}
	case Enum:
		if _, ok := t.EnumName(v); !ok {
			return &ValueError{literal(v) + " is not a choice", "use one of " + strings.Join(t.Names, ", ")}
		}
	case List:
		for i := range v.Len() {
			if err := t.Elem.Check(v.Index(i)); err != nil {
				return fmt.Errorf("item %d: %w", i, err)
			}
		}
	case Map:
		for _, key := range SortedKeys(v) {
			if err := cmp.Or(t.Key.Check(key), t.Elem.Check(v.MapIndex(key))); err != nil {
				return fmt.Errorf("key %v: %w", key, err)
			}
		}
	default:
		for f := range t.Properties() {
			if err := f.Check(v.FieldByIndex(f.Index)); err != nil {
				return fmt.Errorf("%s: %w", f.Name, err)
			}
		}
	}
	return nil
}

// Check is [Type.Check] for the value of this field, with its bounds.
func (f *Field) Check(v reflect.Value) error {
	if err := f.Type.Check(v); err != nil {
		return err
	}
	number, low, high, unit := 0.0, f.Min, f.Max, ""
	switch f.Type.Kind {
	case Int:
		number = float64(v.Int())
	case Uint:
		number = float64(v.Uint())
	case Duration:
		number, unit = time.Duration(v.Int()).Seconds(), "s"
	case Float:
		number = v.Float()
		if v.Kind() == reflect.Float32 { // or a value equal to its bound could round past it
			low, high = float64(float32(low)), float64(float32(high))
		}
	default:
		return nil
	}
	if number < low {
		return &ValueError{fmt.Sprintf("%v is too small", v), fmt.Sprintf("use at least %v%s", f.Min, unit)}
	}
	if number > high {
		return &ValueError{fmt.Sprintf("%v is too large", v), fmt.Sprintf("use at most %v%s", f.Max, unit)}
	}
	return nil
}

// literal prints a string or an integer without calling its String method,
// which may index a table of names.
func literal(v reflect.Value) string {
	switch {
	case v.CanInt():
		return strconv.FormatInt(v.Int(), 10)
	case v.CanUint():
		return strconv.FormatUint(v.Uint(), 10)
	default:
		return strconv.Quote(v.String())
	}
}

func checkFinite(number float64) error {
	if math.IsNaN(number) || math.IsInf(number, 0) {
		return &ValueError{fmt.Sprintf("%v cannot be stored", number), "use a finite number"}
	}
	return nil
}

// EnumName returns the choice that v, a value of this [Enum], stands for.
func (t *Type) EnumName(v reflect.Value) (name string, ok bool) {
	switch {
	case v.Kind() == reflect.String:
		return v.String(), slices.Contains(t.Names, v.String())
	case v.CanInt() && v.Int() >= 0 && v.Int() < int64(len(t.Names)):
		return t.Names[v.Int()], true
	case v.CanUint() && v.Uint() < uint64(len(t.Names)):
		return t.Names[v.Uint()], true
	default:
		return "", false
	}
}

// SortedKeys returns the keys of v, a described [Map], in ascending order.
func SortedKeys(v reflect.Value) []reflect.Value {
	keys := v.MapKeys()
	slices.SortFunc(keys, func(a, b reflect.Value) int {
		switch {
		case a.CanInt():
			return cmp.Compare(a.Int(), b.Int())
		case a.CanUint():
			return cmp.Compare(a.Uint(), b.Uint())
		default:
			return cmp.Compare(a.String(), b.String())
		}
	})
	return keys
}
