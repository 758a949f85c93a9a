// Package asset reads and decodes each of a game's files once.
package asset

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"time"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/problem"
	"github.com/facet-engine/facet/property"
)

// A Format is a kind of file.
type Format[T any] struct {
	// Noun names the kind in errors, and Cure says what to do about a damaged file.
	Noun, Cure string
	Decode     func([]byte) (T, error)
}

// A Cache holds the decoded files of one format.
type Cache[T any] struct {
	format Format[T]
	files  fs.FS
	loaded map[property.Asset]*entry[T]
}

type entry[T any] struct {
	value    T
	modified time.Time
}

// In returns an empty cache of the files in an application's assets.
func (f Format[T]) In(files fs.FS) *Cache[T] {
	return &Cache[T]{format: f, files: files, loaded: map[property.Asset]*entry[T]{}}
}

// Get returns a file's content. The error is a [problem.Problem] that names the file.
func (c *Cache[T]) Get(name property.Asset) (value T, err error) {
	e := c.loaded[name]
	if e == nil {
		e = &entry[T]{modified: c.modified(name)}
		if e.value, err = c.load(name); err != nil {
			return value, err
		}
		c.loaded[name] = e
	}
	return e.value, nil
}

// Refresh reads the files again that have changed. One that has become unusable
// keeps its old content, since it may be half written.
func (c *Cache[T]) Refresh() (failures error) {
	for name, e := range c.loaded {
		if modified := c.modified(name); !modified.Equal(e.modified) {
			value, err := c.load(name)
			if e.modified, failures = modified, errors.Join(failures, err); err == nil {
				e.value = value
			}
		}
	}
	return failures
}

func (c *Cache[T]) modified(name property.Asset) time.Time {
	info, err := fs.Stat(c.files, Clean(name))
	if err != nil {
		return time.Time{} // reading it says why
	}
	return info.ModTime()
}

func (c *Cache[T]) load(name property.Asset) (value T, err error) {
	data, err := fs.ReadFile(c.files, Clean(name))
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrInvalid) {
		return value, &problem.Problem{
			Message: fmt.Sprintf("the %s %q is not found", c.format.Noun, name), Err: fs.ErrNotExist,
			Cure: "give its path from the project's folder or a Gem's Assets",
		}
	}
	if err == nil {
		// Some decoders panic at a damaged file.
		if panicked := entity.Catch(func() { value, err = c.format.Decode(data) }); panicked != nil {
			err = errors.New("it is damaged")
		}
	}
	if err != nil {
		return value, &problem.Problem{Message: fmt.Sprintf("the %s %q cannot be read: %v", c.format.Noun, name, err), Cure: c.format.Cure, Err: err}
	}
	return value, nil
}

// Clean returns the name of an asset in its file system. It accepts a path as it is typed on Windows.
func Clean(name property.Asset) string { return path.Clean(strings.ReplaceAll(string(name), `\`, "/")) }

// UsedBy adds to an error which entity wanted the file, and for what.
func UsedBy(e entity.Entity, use string, err error) error {
	if err == nil {
		return nil
	}
	if !e.Alive() {
		return fmt.Errorf("%s: %w", use, err)
	}
	return fmt.Errorf("entity %q: %s: %w", e.Name(), use, err)
}
