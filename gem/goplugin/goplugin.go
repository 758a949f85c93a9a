// Package goplugin loads Gems that were built as Go plugins.
//
// A plugin must be built by the same Go, with the same flags and the same
// version of every package that it shares with its host. The facet command sees
// to that, by building a launcher for each project.
//
// Go cannot close a plugin. An unloaded one is destroyed and uninitialised, but
// stays mapped. Plugins need cgo, and do not exist on Windows.
package goplugin

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"plugin"
	"sync"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gem/internal/libfile"
)

// Loader is the [gem.Loader] for Go plugins.
type Loader struct{}

// process mirrors the state that Go's runtime keeps about plugins.
var process struct {
	sync.Mutex
	// After a plugin fails to open, opening it again hangs and opening another
	// can be fatal.
	failed string
	opened map[string]os.FileInfo
}

// Open checks that the plugin suits this executable, and then opens it.
func (Loader) Open(path string) (*gem.Library, error) {
	info, err := libfile.Inspect(path)
	if err != nil {
		return nil, err
	}
	if info == nil {
		return nil, errors.ErrUnsupported
	}
	if err := libfile.CheckPlugin(info); err != nil {
		return nil, err
	}
	if err := checkCompatible(path, info); err != nil {
		return nil, fmt.Errorf("%w: %w", gem.ErrIncompatible, err)
	}
	p, err := open(path)
	if err != nil {
		return nil, err
	}
	library := new(gem.Library)
	return library, errors.Join(
		lookUp(p, "InitializeDynamicModule", &library.InitializeDynamicModule),
		lookUp(p, "CreateModuleClass", &library.CreateModuleClass),
		lookUp(p, "DestroyModuleClass", &library.DestroyModuleClass),
		lookUp(p, "UninitializeDynamicModule", &library.UninitializeDynamicModule),
	)
}

func open(path string) (p *plugin.Plugin, err error) {
	process.Lock()
	defer process.Unlock()
	if path, err = filepath.Abs(path); err != nil {
		return nil, err
	}
	file, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	switch earlier := process.opened[path]; {
	case earlier != nil && !libfile.Unchanged(earlier, file):
		return nil, fmt.Errorf("%w: it has changed since it was loaded, and Go would go on running the old code; restart the program", gem.ErrIncompatible)
	case earlier == nil && process.failed != "":
		return nil, fmt.Errorf("Go can open no more plugins after %s failed to open; restart the program", process.failed) //nolint:staticcheck // Go is a name
	}
	if panicked := entity.Catch(func() { p, err = plugin.Open(path) }); panicked != nil {
		process.failed = path
		return nil, fmt.Errorf("while its packages were initialised: %w; correct the Gem's code and restart the program", panicked)
	}
	if err != nil {
		process.failed = path
		return nil, fmt.Errorf("%w: %w; build it again and restart the program", gem.ErrIncompatible, err)
	}
	if process.opened == nil {
		process.opened = map[string]os.FileInfo{}
	}
	process.opened[path] = file
	return p, nil
}

// lookUp sets an entry point, or leaves a missing one for the manager to report.
func lookUp[F any](p *plugin.Plugin, name string, entry *F) error {
	symbol, _ := p.Lookup(name) // fails only if there is none
	f, ok := symbol.(F)
	if symbol != nil && !ok {
		return fmt.Errorf("%w: its %s is a %T; it must be a %T", gem.ErrNotAGem, name, symbol, *entry)
	}
	*entry = f
	return nil
}
