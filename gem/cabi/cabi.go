// Package cabi loads Gems that are C libraries: written in C, C++, Rust or any
// language that can export the entry points of include/facet.h.
//
// It needs no cgo, but it does make an executable depend on the system's C
// library. A monolithic build uses package linked instead.
//
// A library's own start-up code, such as a C++ constructor, can end the process
// that opens it. So before a file is first opened, the program starts a copy of
// itself to try it; that copy exits while this package is initialised.
package cabi

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/ebitengine/purego"

	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gem/internal/cgem"
	"github.com/facet-engine/facet/gem/internal/libfile"
)

// Loader is the [gem.Loader] for C libraries.
type Loader struct{}

// bridge is made once, because callbacks are limited in number and never freed.
var bridge = sync.OnceValue(func() *cgem.Bridge {
	b := &cgem.Bridge{Thread: thread, Call: func(function, a, b, c, d, e uintptr) uintptr {
		result, _, _ := purego.SyscallN(function, a, b, c, d, e)
		return result
	}}
	for op := range b.Functions {
		b.Functions[op] = purego.NewCallback(func(a, b, c, d, e uintptr) uintptr { return cgem.Serve(op, a, b, c, d, e) })
	}
	return b
})

// process mirrors the state that the system's loader keeps.
var process struct {
	sync.Mutex
	opened map[string]os.FileInfo // each file as it was when last opened
}

// Open checks the library and then opens it. Closing it removes it from the
// process, unless it is open elsewhere or has asked the system to keep it.
func (Loader) Open(path string) (*gem.Library, error) {
	info, err := libfile.Inspect(path)
	if err != nil {
		return nil, err
	}
	if info != nil {
		if err := libfile.CheckPlugin(info); err != nil {
			return nil, err
		}
		return nil, errors.ErrUnsupported
	}
	handle, err := open(path)
	if err != nil {
		return nil, err
	}
	return cgem.Bind(bridge(), cgem.Symbols{
		Initialize:   lookUp(handle, "InitializeDynamicModule"),
		Create:       lookUp(handle, "CreateModuleClass"),
		Destroy:      lookUp(handle, "DestroyModuleClass"),
		Uninitialize: lookUp(handle, "UninitializeDynamicModule"),
	}, sync.OnceValue(func() error { return closeLibrary(handle) })), nil
}

func open(path string) (handle uintptr, err error) {
	process.Lock()
	defer process.Unlock()
	if path, err = filepath.Abs(path); err != nil {
		return 0, err
	}
	file, err := os.Stat(path)
	if err != nil {
		return 0, err
	}
	if earlier := process.opened[path]; !libfile.Unchanged(earlier, file) {
		if earlier != nil && isOpen(path) {
			return 0, fmt.Errorf("%w: it has changed since it was loaded, and the system still holds the old code; restart the program", gem.ErrIncompatible)
		}
		if err := try(path); err != nil {
			return 0, err
		}
	}
	if handle, err = openLibrary(path); err != nil {
		return 0, fmt.Errorf("%w: the system cannot open it (%w); build it for this system, and link it with every library that it uses", gem.ErrIncompatible, err)
	}
	if process.opened == nil {
		process.opened = map[string]os.FileInfo{}
	}
	process.opened[path] = file
	return handle, nil
}
