package settings

import (
	"encoding"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/problem"
)

// Decode stores the setting at pointer in the Go value that into points to. What
// the registry lacks is left as it is, so fill the value with its defaults first.
//
// A struct's fields match members by name or json tag, ignoring case, dashes and
// underscores; other members are ignored. A [time.Duration] is a number of seconds,
// or a string such as "1m30s". A value that does not fit is a [WrongType] problem
// that names the file and line that set it, and leaves into unchanged.
func (r *Registry) Decode(pointer string, into any) error {
	target := reflect.ValueOf(into)
	if target.Kind() != reflect.Pointer || target.IsNil() {
		return fmt.Errorf("settings: Decode needs a pointer to fill, not %T", into)
	}
	value, err := r.copyOf(pointer)
	if value == nil || value.Kind() == jsondoc.Null {
		return err
	}
	data := []byte(value.String())
	options := json.JoinOptions(
		json.MatchCaseInsensitiveNames(true),
		jsontext.AllowDuplicateNames(true), // "rain" and "Rain": the one added later wins
		json.WithUnmarshalers(json.UnmarshalFunc(decodeDuration)),
	)
	// A trial on a spare value keeps a failure from leaving into half filled.
	for _, destination := range []any{reflect.New(target.Type().Elem()).Interface(), into} {
		if err := json.Unmarshal(data, destination, options); err != nil {
			return mismatch(pointer, value, err)
		}
	}
	return nil
}

func decodeDuration(data []byte, into *time.Duration) (err error) {
	if seconds, err := strconv.ParseFloat(string(data), 64); err == nil { // as in a prefab
		data = []byte(strconv.FormatFloat(seconds, 'f', -1, 64) + "s")
	}
	*into, err = time.ParseDuration(strings.Trim(string(data), `"`))
	return err
}

// mismatch turns a decoding error into a problem at the value that caused it.
func mismatch(pointer string, value *jsondoc.Node, err error) error {
	cure := "correct it"
	if semantic, ok := errors.AsType[*json.SemanticError](err); ok {
		path, _ := jsondoc.ParsePointer(string(semantic.JSONPointer))
		pointer, value = pointer+path.String(), value.Find(path)
		if cure = "make it " + wanted(semantic.GoType); cure == "make it " {
			cure = fmt.Sprintf("make it a valid %v", semantic.GoType)
			if semantic.Err != nil {
				cure += fmt.Sprintf(" (%v)", semantic.Err)
			}
		}
	}
	found := value.String()
	if value.Len() > 0 {
		found = value.Kind().String()
	}
	return &problem.Problem{
		Position: value.Position(), Code: WrongType, Err: err,
		Message: fmt.Sprintf("the setting %s is %s", pointer, found), Cure: cure,
	}
}

// wanted describes the JSON that fits t, or returns "" if t has its own rules.
func wanted(t reflect.Type) string {
	if t == nil {
		return ""
	}
	if t.Kind() == reflect.Pointer {
		return wanted(t.Elem())
	}
	methods := reflect.PointerTo(t)
	switch zero := reflect.Zero(t); {
	case t == reflect.TypeFor[time.Duration]():
		return `a duration such as "1.5s"`
	case methods.Implements(reflect.TypeFor[encoding.TextUnmarshaler]()), methods.Implements(reflect.TypeFor[json.Unmarshaler]()):
		return ""
	case zero.CanInt():
		most := int64(math.MaxInt64) >> (64 - t.Bits())
		return fmt.Sprintf("a whole number from %d to %d", -most-1, most)
	case zero.CanUint():
		return fmt.Sprintf("a whole number from 0 to %d", uint64(math.MaxUint64)>>(64-t.Bits()))
	case zero.CanFloat():
		return "a number"
	}
	switch t.Kind() {
	case reflect.Bool:
		return "true or false"
	case reflect.String:
		return "a string"
	case reflect.Slice:
		return "an array"
	case reflect.Array:
		return fmt.Sprintf("an array of %d", t.Len())
	case reflect.Struct, reflect.Map:
		return "an object"
	default:
		return ""
	}
}

// Set stores a Go value at pointer, in the form that [Registry.Decode] reads. It
// replaces what is there and creates missing parents.
func (r *Registry) Set(pointer string, value any) error {
	path, err := parsePointer(pointer)
	if err != nil {
		return err
	}
	data, err := json.Marshal(value, json.Deterministic(true), json.WithMarshalers(json.MarshalFunc(
		func(d time.Duration) ([]byte, error) { return json.Marshal(d.String()) })))
	if err != nil {
		return fmt.Errorf("setting %s: %w", pointer, err)
	}
	node, err := jsondoc.Parse(pointer, data, jsondoc.Options{})
	if err != nil {
		return err
	}
	return r.change(func(root *jsondoc.Node) error { return put(root, path, node.SetOrigin("")) })
}
