package gem

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// Errors to test for with errors.Is.
var (
	ErrNotFound     = errors.New("not found")
	ErrNotAGem      = errors.New("not a Gem")
	ErrDamaged      = errors.New("damaged library")
	ErrIncompatible = errors.New("incompatible library")
	ErrCycle        = errors.New("dependency cycle")
	ErrInUse        = errors.New("still in use")
)

// A Source says where a module comes from. Set either Static or Path.
type Source struct {
	// Name identifies the module to its manager. A project's modules are named
	// Combat, Combat.Client, Combat.Server and Combat.Editor, after their Gem.
	Name string
	// Gem names the module's Gem in messages. By default it is Name.
	Gem string
	// Needs names the modules to load before this one, and to keep while it is loaded.
	Needs []string
	// Manual keeps the module from being loaded unless it is asked for by name,
	// even when another needs it.
	Manual bool
	// Editor marks an editor module. In an application of kind [Editor], the
	// other modules are registered but not activated unless asked for by name.
	Editor bool

	// Static holds the entry points of a module that is linked into the executable.
	Static *EntryPoints
	// Path is the file of a dynamic library.
	Path string
}

// A Library is an open dynamic library.
type Library struct {
	EntryPoints
	// Close, if set, is called last.
	Close func() error
}

// A Loader opens one kind of dynamic library. The packages goplugin and cabi
// each have one; a program links only those that it uses.
type Loader interface {
	// Open returns [errors.ErrUnsupported] for a library of another kind. Its
	// errors need not name the file.
	Open(path string) (*Library, error)
}

func (s Source) gem() string { return cmp.Or(s.Gem, s.Name) }

func (s Source) open(loaders []Loader) (*Library, error) {
	if s.Static != nil {
		return &Library{EntryPoints: *s.Static}, nil
	}
	if _, err := os.Stat(s.Path); err != nil {
		return nil, fmt.Errorf("%w: %w; build the Gem, or correct the path", ErrNotFound, errors.Unwrap(err))
	}
	for _, loader := range loaders {
		if library, err := loader.Open(s.Path); !errors.Is(err, errors.ErrUnsupported) {
			return library, err
		}
	}
	return nil, fmt.Errorf("%w: this program has no loader for it; give the manager goplugin.Loader for a Go plugin or cabi.Loader for a C library", ErrNotAGem)
}

// findLibrary returns the first file that a name can mean, with or without the
// platform's prefix and suffix, in the working directory or one of dirs.
func findLibrary(name string, dirs []string) (path string, ok bool) {
	dir, base := filepath.Split(name)
	suffix := cmp.Or(map[string]string{"windows": ".dll", "darwin": ".dylib"}[runtime.GOOS], ".so")
	places := []string{dir}
	if !filepath.IsAbs(name) {
		for _, d := range dirs {
			places = append(places, filepath.Join(d, dir))
		}
	}
	for _, place := range places {
		for _, file := range []string{base, base + suffix, "lib" + base + suffix, "lib" + base} {
			path, err := filepath.Abs(filepath.Join(place, file))
			if info, statErr := os.Stat(path); err == nil && statErr == nil && !info.IsDir() {
				return path, true
			}
		}
	}
	return "", false
}

// nameOfLibrary returns "weather" for dir/libweather.so.
func nameOfLibrary(path string) string {
	base := filepath.Base(path)
	return strings.TrimPrefix(strings.TrimSuffix(base, filepath.Ext(base)), "lib")
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
