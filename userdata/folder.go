package userdata

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/facet-engine/facet/internal/atomicfile"
)

// InFolder returns the store in a folder, which the first write creates.
func InFolder(dir string) *Store { return &Store{backend: folder{dir: dir}} }

type folder struct {
	dir string
	err error // why there is no folder, which matters only to a game that writes
}

func (f folder) locate(name string) string { return filepath.Join(f.dir, name) }

func (f folder) read(name string) ([]byte, error) {
	if f.err != nil {
		return memory{}.read(name)
	}
	return os.ReadFile(f.locate(name))
}

func (f folder) write(name string, data []byte) error {
	if f.err != nil {
		return f.err
	}
	if err := os.MkdirAll(f.dir, 0o700); err != nil {
		return err
	}
	return atomicfile.Write(f.locate(name), data)
}

func (f folder) remove(name string) error {
	if f.err != nil {
		return memory{}.remove(name)
	}
	return os.Remove(f.locate(name))
}

func (f folder) names() (names []string, err error) {
	entries, err := os.ReadDir(f.dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names, err
}
