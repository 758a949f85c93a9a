package prefab

import (
	"cmp"
	"errors"
	"io/fs"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/internal/format/prefabdoc"
	"github.com/facet-engine/facet/problem"
)

// Options configure a library. The zero value is a good start.
type Options struct {
	// Logger hears of what a load skips. It is slog's default if nil.
	Logger *slog.Logger
}

// A Library loads prefabs and keeps them. It loads them again when the types
// change, but does not notice a change to the files; call [Library.Forget] then.
type Library struct {
	fsys    fs.FS
	types   *entity.Registry
	logger  *slog.Logger
	loader  *prefabdoc.Loader
	loaded  sync.Map      // Ref to func() (*Spawnable, error)
	changes atomic.Uint64 // of the registry, when loaded was last emptied
	skipped sync.Map      // the names of the unknown types that have been logged

	catchingUp sync.Mutex
}

// NewLibrary returns a library that reads from fsys, and finds component types
// in types. If fsys has a method Locate(name string) string, messages name a
// file by what that returns.
func NewLibrary(fsys fs.FS, types *entity.Registry, o Options) *Library {
	return &Library{
		fsys:   fsys,
		types:  types,
		logger: cmp.Or(o.Logger, slog.Default()),
		loader: prefabdoc.NewLoader(fsys, types, MemberType),
	}
}

// Load returns the spawnable of a prefab, which it compiles on first use. The
// error is a [problem.List], and is not kept: the next call tries again.
//
// What can be left out is logged and skipped: a component of unknown type, once
// for each type; an unknown property; a patch that fails; a reference to no
// entity; an instance whose source cannot be loaded. Repeats within a
// prefab are logged once, with their number.
func (l *Library) Load(ref Ref) (*Spawnable, error) {
	if l.types.Changes() != l.changes.Load() {
		l.catchUp()
	}
	load, ok := l.loaded.Load(ref)
	if !ok {
		load, _ = l.loaded.LoadOrStore(ref, sync.OnceValues(func() (*Spawnable, error) {
			s, err := l.spawnable(l.export(l.loader.Load(string(ref))))
			if err != nil {
				l.loaded.Delete(ref)
			}
			return s, err
		}))
	}
	return load.(func() (*Spawnable, error))()
}

// catchUp forgets, once for all goroutines, after a module has come or gone.
func (l *Library) catchUp() {
	l.catchingUp.Lock()
	defer l.catchingUp.Unlock()
	if changes := l.types.Changes(); changes != l.changes.Load() {
		l.Forget()
		l.changes.Store(changes)
	}
}

// Forget drops what the library has loaded, so that files are read again.
// Spawnables that it has returned stay usable.
func (l *Library) Forget() {
	l.loader.Forget()
	l.loaded.Clear()
}

// Compile is [Library.Load] with data in place of the file's content, such as a
// level that has not been saved. The result is not kept.
func (l *Library) Compile(ref Ref, data []byte) (*Spawnable, error) {
	return l.spawnable(l.export(l.loader.LoadBytes(string(ref), data)))
}

// Export returns a prefab as a file with no instances, editor components or
// editor-only entities. A library that has only the standard types loads it to
// the same spawnable. It skips and fails as [Library.Load] does.
func (l *Library) Export(ref Ref) ([]byte, error) {
	s, err := l.Load(ref)
	if err != nil {
		return nil, err
	}
	return s.marshal()
}

// Check returns all that is wrong with a prefab, and logs nothing. Beyond what
// [Library.Load] finds, it checks the services of the components as the editor
// holds them, looks for the files that properties name, and rates a source that
// cannot be loaded as an error.
//
// Each of more is called with the components that the prefab exports. Its error is
// a problem at that component, whose cure is that of a [problem.Problem] in it.
func (l *Library) Check(ref Ref, more ...func(fs.FS, entity.Component) error) problem.List {
	return l.check(l.export(l.loader.Load(string(ref))), more)
}

// CheckBytes is [Library.Check] with data in place of the file's content.
func (l *Library) CheckBytes(ref Ref, data []byte, more ...func(fs.FS, entity.Component) error) problem.List {
	return l.check(l.export(l.loader.LoadBytes(string(ref), data)), more)
}

func (l *Library) check(x *export, more []func(fs.FS, entity.Component) error) problem.List {
	x.checkAuthored()
	x.checkFiles(l.fsys)
	for _, check := range more {
		x.checkWith(l.fsys, check)
	}
	return slices.Concat(x.skipped, x.problems)
}

// spawnable logs what an export skipped, and returns its result.
func (l *Library) spawnable(x *export) (*Spawnable, error) {
	if err := x.problems.Err(); err != nil {
		return nil, err
	}
	// A level may have one stale patch, or place one missing source, a thousand times.
	var firsts problem.List
	places := map[string]int{} // by message
	for _, p := range slices.Concat(x.skipped, x.problems) {
		if unknown, ok := errors.AsType[*prefabdoc.UnknownTypeError](p); ok {
			if _, logged := l.skipped.LoadOrStore(unknown.Name, true); logged {
				continue
			}
		}
		if places[p.Message]++; places[p.Message] == 1 {
			firsts = append(firsts, p)
		}
	}
	for _, p := range firsts {
		attributes := []any{"code", string(p.Code)}
		if n := places[p.Message]; n > 1 {
			attributes = append(attributes, "places", n)
		}
		l.logger.Warn(p.Error(), attributes...)
	}
	return x.result, nil
}
