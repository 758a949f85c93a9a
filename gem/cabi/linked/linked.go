package linked

/*
#include <stdint.h>

uintptr_t facet_linked_call(uintptr_t function, uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d, uintptr_t e);
uintptr_t facet_linked_function(int op);
uintptr_t facet_linked_thread(void);
*/
import "C"

import (
	"errors"
	"sync"
	"unsafe"

	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gem/internal/cgem"
)

var bridge = sync.OnceValue(func() *cgem.Bridge {
	b := &cgem.Bridge{Call: func(function, a, b, c, d, e uintptr) uintptr {
		return uintptr(C.facet_linked_call(C.uintptr_t(function), C.uintptr_t(a), C.uintptr_t(b), C.uintptr_t(c), C.uintptr_t(d), C.uintptr_t(e)))
	}}
	b.Thread = func() uintptr { return uintptr(C.facet_linked_thread()) }
	for op := range b.Functions {
		b.Functions[op] = uintptr(C.facet_linked_function(C.int(op)))
	}
	return b
})

//export facet_linked_serve
func facet_linked_serve(op C.int, a, b, c, d, e C.uintptr_t) C.uintptr_t {
	return C.uintptr_t(cgem.Serve(int(op), uintptr(a), uintptr(b), uintptr(c), uintptr(d), uintptr(e)))
}

// Declare is [gem.Declare] for a C module, given the addresses of its four entry
// points. One manager at a time can load the result; declare it again for another.
func Declare(name string, initialize, create, destroy, uninitialize unsafe.Pointer) gem.Declaration {
	library := cgem.Bind(bridge(), cgem.Symbols{
		Initialize: uintptr(initialize), Create: uintptr(create), Destroy: uintptr(destroy), Uninitialize: uintptr(uninitialize),
	}, func() error { return nil })
	d := gem.Declaration{Name: name, EntryPoints: library.EntryPoints}
	if initialize == nil || uninitialize == nil {
		return d // which a manager refuses
	}
	// Nothing closes a static module, so its entry points do.
	var env *gem.Environment
	d.InitializeDynamicModule = func(e *gem.Environment) error {
		switch err := library.InitializeDynamicModule(e); {
		case errors.Is(err, cgem.ErrLoaded):
			return err
		case err != nil:
			return errors.Join(err, library.Close())
		}
		env = e
		return nil
	}
	d.UninitializeDynamicModule = func() {
		logger := env.Logger
		env = nil
		library.UninitializeDynamicModule()
		if err := library.Close(); err != nil {
			logger.Error("the module was unloaded too early", "error", err)
		}
	}
	return d
}
