//go:build unix

package cabi

import (
	"runtime"
	"sync"

	"github.com/ebitengine/purego"
)

// openLibrary binds every symbol now, so that a missing one is an error rather
// than a crash later, and keeps the library's names from other libraries.
func openLibrary(path string) (uintptr, error) {
	runtime.LockOSThread() // dlerror's text belongs to the thread
	defer runtime.UnlockOSThread()
	return purego.Dlopen(path, purego.RTLD_NOW|purego.RTLD_LOCAL)
}

func lookUp(handle uintptr, name string) uintptr {
	address, _ := purego.Dlsym(handle, name) // fails only if there is none
	return address
}

func closeLibrary(handle uintptr) error { return purego.Dlclose(handle) }

func isOpen(path string) bool {
	noLoad := 0x2000 // RTLD_NOLOAD, which purego does not define
	switch runtime.GOOS {
	case "linux":
		noLoad = 0x4
	case "darwin":
		noLoad = 0x10
	}
	handle, err := purego.Dlopen(path, purego.RTLD_NOW|purego.RTLD_LOCAL|noLoad)
	return err == nil && purego.Dlclose(handle) == nil
}

var pthreadSelf = sync.OnceValue(func() uintptr { return lookUp(purego.RTLD_DEFAULT, "pthread_self") })

func thread() uintptr {
	id, _, _ := purego.SyscallN(pthreadSelf())
	return id
}
