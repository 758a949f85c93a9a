package cgem

import (
	"errors"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/facet-engine/facet/gem"
)

// A Bridge is one way of calling C, and of being called by it.
type Bridge struct {
	// Call calls a C function that takes up to five integers or pointers.
	Call func(function, a, b, c, d, e uintptr) uintptr
	// Thread returns a number, not zero, that only the calling thread has.
	Thread func() uintptr
	// Functions holds, at each index, a C function that calls [Serve] with it.
	Functions [Functions]uintptr
}

// Symbols are the addresses of a module's entry points. A missing one is zero.
type Symbols struct {
	Initialize, Create, Destroy, Uninitialize uintptr
}

// C can hold only numbers, so these say what the numbers stand for.
var (
	libraries  sync.Map // the address of an environment to its *library
	scopes     sync.Map // a context's handle to its *scope
	singletons sync.Map // the CreateModuleClass of each singleton that has an instance
	lastNumber atomic.Uint64
)

// A library is one load of a C module, from InitializeDynamicModule on.
type library struct {
	bridge  *Bridge
	symbols Symbols
	host    *gem.Environment

	env     uintptr
	pins    runtime.Pinner
	heap    heap
	main    *scope
	guard   uintptr
	version uint32                  // of the ABI that it was built for
	started bool                    // InitializeDynamicModule has returned
	modules map[*gem.Module]uintptr // to its FacetModule

	instances atomic.Int64 // initialised components, in all worlds
	closed    atomic.Bool
	logged    logFilter
}

// Bind returns a C module as a Go one. Its Close calls unload, which removes the
// module's code from the process. After Close it can be initialised again.
func Bind(bridge *Bridge, symbols Symbols, unload func() error) *gem.Library {
	var current atomic.Pointer[library]
	var entries gem.EntryPoints
	if symbols.Initialize != 0 {
		entries.InitializeDynamicModule = func(host *gem.Environment) error {
			l := &library{bridge: bridge, symbols: symbols, host: host, modules: map[*gem.Module]uintptr{}}
			if !current.CompareAndSwap(nil, l) {
				return ErrLoaded
			}
			return l.initialize()
		}
	}
	if symbols.Create != 0 {
		entries.CreateModuleClass = func() (*gem.Module, error) { return current.Load().create() }
	}
	if symbols.Destroy != 0 {
		entries.DestroyModuleClass = func(m *gem.Module) { current.Load().destroy(m) }
	}
	if symbols.Uninitialize != 0 {
		entries.UninitializeDynamicModule = func() { _, _ = current.Load().enter(symbols.Uninitialize, 0) } // it has no result
	}
	return &gem.Library{EntryPoints: entries, Close: func() error {
		if l := current.Swap(nil); l != nil {
			return l.close(unload)
		}
		return unload()
	}}
}

// ErrLoaded reports one [Bind] in use by two managers, which it cannot tell apart.
var ErrLoaded = errors.New("another manager has this declaration loaded; make one for each")

func (l *library) initialize() error {
	if unsafe.Sizeof(l.env) != 8 {
		return fmt.Errorf("%w: C Gems need a 64-bit platform; build for one", gem.ErrIncompatible)
	}
	env := &cEnvironment{
		size: uint32(unsafe.Sizeof(cEnvironment{})), version: abiVersion, functions: l.bridge.Functions,
		project: lendText(&l.pins, l.host.Project), application: uint32(l.host.Kind),
	}
	l.env = lend(&l.pins, env)
	l.main = l.newScope(l.host.Context, nil)
	env.context = l.main.address
	libraries.Store(l.env, l)

	tag, reason := l.enter(l.symbols.Initialize, 0)
	l.started, l.version = true, uint32(tag)
	switch magic, version := uint64(tag)>>32, l.version; {
	case tag == 0:
		return entryFailure(reason)
	case magic != abiMagic || version == 0:
		return fmt.Errorf("%w: it did not return FACET_ABI_TAG, as a library for another engine would not; build it against facet.h, with FACET_DECLARE_MODULE_CLASS", gem.ErrNotAGem)
	case version > abiVersion:
		return fmt.Errorf("%w: it was built for version %d of the C ABI, and this program has version %d; upgrade Facet, or build the Gem against this Facet's facet.h", gem.ErrIncompatible, version, abiVersion)
	}
	return nil
}

var errNoReason = errors.New("it failed without saying why; have it return facet_fail(ctx, why)")

func entryFailure(reason error) error {
	if reason == nil {
		return errNoReason
	}
	return fmt.Errorf("%w; correct that, or disable the Gem", reason)
}

// enter calls an entry point. The reason means something only if that failed.
func (l *library) enter(function, argument uintptr) (result uintptr, reason error) {
	return l.main.run(function, l.env, argument, 0, 0, 0)
}

func (l *library) create() (*gem.Module, error) {
	if _, taken := singletons.Load(l.symbols.Create); taken {
		return nil, gem.ErrSingleton
	}
	address, reason := l.enter(l.symbols.Create, 0)
	if address == 0 {
		return nil, entryFailure(reason)
	}
	m := new(gem.Module)
	err := reading(func() error { return l.readModule(address, m) })
	if err == nil && m.Singleton {
		if _, taken := singletons.LoadOrStore(l.symbols.Create, true); taken {
			err = gem.ErrSingleton
		}
	}
	if err != nil {
		_, _ = l.enter(l.symbols.Destroy, address) // it has no result
		return nil, err
	}
	l.modules[m] = address
	return m, nil
}

func (l *library) destroy(m *gem.Module) {
	address, ok := l.modules[m]
	if !ok {
		return
	}
	delete(l.modules, m)
	_, _ = l.enter(l.symbols.Destroy, address) // it has no result
	if m.Singleton {
		singletons.Delete(l.symbols.Create)
	}
}

func (l *library) close(unload func() error) error {
	l.closed.Store(true)
	if n := l.instances.Load(); n > 0 {
		return fmt.Errorf("%w: %d of its components remain in other worlds, so its code stays in memory; close those worlds first", gem.ErrInUse, n)
	}
	err := unload() // first, because a library's destructors can still release memory
	libraries.Delete(l.env)
	if l.main != nil {
		l.main.close()
	}
	if blocks, bytes := l.heap.clear(); blocks > 0 {
		l.host.Logger.Warn("the module did not release all of its memory", "blocks", blocks, "bytes", bytes)
	}
	l.pins.Unpin()
	return err
}
