// Package userdata keeps a player's own files, such as saves and key bindings:
// in a folder, in a browser's storage, or in memory.
//
// A Gem gets its application's store from gem.Host. Only a launcher gives one
// that lasts, so no test touches a real player's files.
package userdata

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A Store is a flat set of named files. The zero value is empty, and keeps them
// in memory. It is safe for concurrent use.
type Store struct {
	mu      sync.Mutex
	backend backend
	observe func(name string, data []byte)
	seen    map[string]bool // since Observe
}

// A backend is where the files are.
type backend interface {
	read(name string) ([]byte, error)
	write(name string, data []byte) error
	remove(name string) error
	names() ([]string, error)
	locate(name string) string
}

// Names are in lower case so that they mean the same on every file system.
var (
	validName  = regexp.MustCompile(`^[a-z0-9][a-z0-9._-]{0,126}[a-z0-9]$`)
	deviceName = regexp.MustCompile(`^(con|prn|aux|nul|com\d|lpt\d)(\.|$)`) // on Windows
)

// with calls f with the store locked.
func (s *Store) with(f func(backend) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.backend == nil {
		s.backend = memory{}
	}
	return f(s.backend)
}

func (s *Store) withFile(name string, f func(backend) error) error {
	if !validName.MatchString(name) || deviceName.MatchString(name) {
		return fmt.Errorf("the file name %q: %w; use 2 to 128 lower-case letters, digits, dots, dashes and underscores", name, fs.ErrInvalid)
	}
	return s.with(f)
}

// Read returns a file's content. The error is [fs.ErrNotExist] if there is none.
func (s *Store) Read(name string) (data []byte, err error) {
	err = s.withFile(name, func(b backend) error {
		if data, err = b.read(name); err == nil && s.firstUse(name) {
			s.observe(name, data)
		}
		return err
	})
	return data, err
}

// Write replaces a file atomically: a crash or a full disk leaves the old one whole.
func (s *Store) Write(name string, data []byte) error {
	return s.withFile(name, func(b backend) error {
		s.firstUse(name)
		return b.write(name, data)
	})
}

// Remove deletes a file. The error is [fs.ErrNotExist] if there is none.
func (s *Store) Remove(name string) error {
	return s.withFile(name, func(b backend) error { return b.remove(name) })
}

// Backup copies a file that cannot be used, before it is replaced, and returns
// the copy's name. Other content gets another name, so no backup is overwritten.
func (s *Store) Backup(name string) (string, error) {
	data, err := s.Read(name)
	if err != nil {
		return "", err
	}
	backup := fmt.Sprintf("%s.kept-%.6x", name, sha256.Sum256(data))
	return backup, s.Write(backup, data)
}

// Names returns the names of the files that end in suffix, sorted.
func (s *Store) Names(suffix string) (names []string, err error) {
	err = s.with(func(b backend) error {
		names, err = b.names()
		return err
	})
	names = slices.DeleteFunc(names, func(name string) bool { return !validName.MatchString(name) || !strings.HasSuffix(name, suffix) })
	slices.Sort(names)
	return names, err
}

// Locate says where a file is, for a message.
func (s *Store) Locate(name string) (place string) {
	_ = s.with(func(b backend) error { place = b.locate(name); return nil })
	return place
}

// Observe calls f with each file that is read from now on, once, unless it was
// written first. Those are the files that a run depends on. f must not use the store.
func (s *Store) Observe(f func(name string, data []byte)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.observe, s.seen = f, map[string]bool{}
}

func (s *Store) firstUse(name string) bool {
	if s.observe == nil || s.seen[name] {
		return false
	}
	s.seen[name] = true
	return true
}

// Isolate makes the store hold only the given files, in memory. Those that it
// had are left as they are, and nothing reaches them any more.
func (s *Store) Isolate(files map[string][]byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	m := memory{}
	maps.Copy(m, files)
	s.backend = m
}

type memory map[string][]byte

func (m memory) read(name string) ([]byte, error) {
	data, ok := m[name]
	if !ok {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	return slices.Clone(data), nil
}

func (m memory) write(name string, data []byte) error {
	m[name] = slices.Clone(data)
	return nil
}

func (m memory) remove(name string) error {
	_, err := m.read(name)
	delete(m, name)
	return err
}

func (m memory) names() ([]string, error) { return slices.Collect(maps.Keys(m)), nil }
func (memory) locate(name string) string  { return name }
