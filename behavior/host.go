package behavior

import (
	"errors"
	"io/fs"
	"reflect"

	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/settings"
)

// Asset returns the content of a file of the project or of one of its Gems.
func (s Scope) Asset(path string) ([]byte, error) {
	if !fs.ValidPath(path) {
		return nil, invalid("%q is not an asset's path; start it from the project's folder, with slashes and no dots between them", path)
	}
	data, err := fs.ReadFile(gem.HostOf(s.World()).Assets, path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, notFound("%w; add that asset to the project or to one of its Gems", err)
	}
	return data, err
}

// Setting is the func [Setting] for the scope's application.
func (s Scope) Setting(pointer string, like any) (any, error) {
	return Setting(gem.HostOf(s.World()).Settings, pointer, like)
}

// Setting returns the setting at a JSON pointer, as a value of the same kind as like.
// A vector is an object with members such as "x"; those that it lacks are like's. If
// like is nil, the kind is JSON's own. Any goroutine may call it.
func Setting(from *settings.Registry, pointer string, like any) (any, error) {
	if pointer != "" && pointer[0] != '/' {
		return nil, invalid("%q is not a JSON pointer; start it with a slash, and put one between its names", pointer)
	}
	if _, ok := from.JSON(pointer); !ok {
		return nil, notFound("%s is not set; set it in a .setreg file", pointer)
	}
	t := Any.Type()
	if k := KindOf(like); k != None && k <= Transform {
		t = TypeOf(reflect.TypeOf(like))
	}
	value := reflect.New(t.Go)
	if t.Kind != Any {
		value.Elem().Set(reflect.ValueOf(like))
	}
	if err := from.Decode(pointer, value.Interface()); err != nil {
		return nil, err
	}
	return t.Value(value.Elem()), nil
}
