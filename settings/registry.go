// Package settings is the settings registry: one JSON document, merged from
// .setreg files and the command line, and addressed by JSON Pointer.
//
// A Gem reads it with [Registry.Decode]. An application fills it with
// [Registry.MergeFolder] for each layer, weakest first, and then applies the
// command line's [Overrides]. Every value remembers the file that set it.
package settings

import (
	"fmt"
	"slices"
	"strconv"
	"sync"

	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/problem"
)

// The kinds of problem with settings, beside files that are not JSON.
const (
	BadFile        problem.Code = "bad_settings_file"
	BadImport      problem.Code = "bad_import"
	FailedPatch    problem.Code = "failed_settings_patch"
	AmbiguousOrder problem.Code = "ambiguous_settings_order"
	OverLimit      problem.Code = "settings_limit"
	BadPointer     problem.Code = "bad_pointer"
	NoSuchSetting  problem.Code = "no_such_setting"
	WrongType      problem.Code = "wrong_setting_type"
)

// A Registry holds settings. The zero value is empty and ready to use, and a nil
// one reads as empty. It is safe for use by many goroutines.
type Registry struct {
	mu   sync.RWMutex
	root *jsondoc.Node
	// weight is at least what files have brought to root; see [weigh].
	weight int
}

func parsePointer(text string) (jsondoc.Pointer, error) {
	pointer, err := jsondoc.ParsePointer(text)
	if err != nil {
		return nil, &problem.Problem{Code: BadPointer, Message: err.Error(), Cure: "write it like /Weather/Rain", Err: err}
	}
	return pointer, nil
}

// copyOf returns the value at a pointer, or nil. Readers work on a copy, so that
// no lock is held while a caller's own decoding methods run.
func (r *Registry) copyOf(pointer string) (*jsondoc.Node, error) {
	path, err := parsePointer(pointer)
	if err != nil {
		return nil, err
	}
	var value *jsondoc.Node
	if r != nil {
		r.mu.RLock()
		defer r.mu.RUnlock()
		value = r.root.Find(path).Clone()
	}
	if value == nil && len(path) == 0 {
		value = jsondoc.NewObject()
	}
	return value, nil
}

// change calls edit with the document, which it has to itself.
func (r *Registry) change(edit func(root *jsondoc.Node) error) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.root == nil {
		r.root = jsondoc.NewObject()
	}
	return edit(r.root)
}

// JSON returns the value at pointer, indented, and whether there is one.
func (r *Registry) JSON(pointer string) ([]byte, bool) {
	value, _ := r.copyOf(pointer)
	if value == nil {
		return nil, false
	}
	return value.Format(), true
}

// Keys returns the names in the object at pointer, in the order first set.
func (r *Registry) Keys(pointer string) []string {
	value, _ := r.copyOf(pointer)
	if value.Kind() != jsondoc.Object {
		return nil
	}
	keys := make([]string, value.Len())
	for i, member := range value.Children() {
		keys[i] = member.Name()
	}
	return keys
}

// An Origin says where one value was set.
type Origin struct {
	Pointer string
	Value   string // as JSON on one line
	// Position is a place in a file, or has a flag such as "--regset" as its File.
	// It is zero for a value set by code.
	Position problem.Position
}

// Origins returns where each value at or under pointer was set, in the document's
// order. An array that comes from one file counts as one value.
func (r *Registry) Origins(pointer string) []Origin {
	value, _ := r.copyOf(pointer)
	if value == nil || pointer == "" && value.Len() == 0 {
		return nil
	}
	return appendOrigins(nil, pointer, value)
}

func appendOrigins(list []Origin, pointer string, value *jsondoc.Node) []Origin {
	if hasOneOrigin(value) {
		return append(list, Origin{pointer, value.String(), value.Position()})
	}
	for i, child := range value.Children() {
		step := child.Name()
		if value.Kind() == jsondoc.Array {
			step = strconv.Itoa(i)
		}
		list = appendOrigins(list, pointer+jsondoc.Pointer{step}.String(), child)
	}
	return list
}

func hasOneOrigin(value *jsondoc.Node) bool {
	return value.Len() == 0 || value.Kind() == jsondoc.Array && allFrom(value.Position().File, value)
}

func allFrom(file string, value *jsondoc.Node) bool {
	return value.Position().File == file &&
		!slices.ContainsFunc(value.Children(), func(child *jsondoc.Node) bool { return !allFrom(file, child) })
}

// Remove deletes the value at pointer. The error is [NoSuchSetting] if there is none.
func (r *Registry) Remove(pointer string) error {
	path, err := parsePointer(pointer)
	if err != nil {
		return err
	}
	return r.change(func(root *jsondoc.Node) error {
		if len(path) == 0 {
			root.Replace(jsondoc.NewObject())
		} else if _, err := root.Remove(path); err != nil {
			return &problem.Problem{Code: NoSuchSetting, Message: err.Error(), Cure: "check its spelling and case", Err: err}
		}
		return nil
	})
}

// put sets a value. A plain value that stands where a parent is needed gives way.
func put(root *jsondoc.Node, path jsondoc.Pointer, value *jsondoc.Node) error {
	if len(path) == 0 && value.Kind() != jsondoc.Object {
		return &problem.Problem{Code: BadPointer, Message: "the whole registry must be an object", Cure: "name a setting, like /Weather/Rain"}
	}
	if value.DeeperThan(jsondoc.MaxDepth - len(path)) {
		return tooDeep(value.Position())
	}
	for i := range path {
		if parent := root.Find(path[:i]); parent != nil && parent.Kind() != jsondoc.Object && parent.Kind() != jsondoc.Array {
			parent.Replace(jsondoc.NewObject())
		}
	}
	if err := root.Put(path, value); err != nil {
		return &problem.Problem{Code: BadPointer, Message: err.Error(), Cure: "in an array, give the position of an element, or - to add one", Err: err}
	}
	return nil
}

// tooDeep refuses what would keep the registry from being read back as JSON.
func tooDeep(at problem.Position) error {
	return &problem.Problem{
		Position: at, Code: OverLimit, Cure: "flatten them",
		Message: fmt.Sprintf("the settings would be nested over the limit of %d deep", jsondoc.MaxDepth),
	}
}

// MarshalJSON returns the whole document, with numbers as they were written.
func (r *Registry) MarshalJSON() ([]byte, error) {
	data, _ := r.JSON("")
	return data, nil
}

// UnmarshalJSON replaces the document with one from [Registry.MarshalJSON].
// Unlike in a settings file, null and "$import" have no special meaning in it.
func (r *Registry) UnmarshalJSON(data []byte) error {
	const origin = "built-in settings"
	document, err := jsondoc.Parse(origin, data, jsondoc.Options{})
	if err != nil {
		return err
	}
	return r.change(func(root *jsondoc.Node) error { return put(root, nil, document.SetOrigin(origin)) })
}
