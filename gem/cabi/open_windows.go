package cabi

import "golang.org/x/sys/windows"

// openLibrary looks for the library's own dependencies beside it.
func openLibrary(path string) (uintptr, error) {
	handle, err := windows.LoadLibraryEx(path, 0, windows.LOAD_WITH_ALTERED_SEARCH_PATH)
	return uintptr(handle), err
}

func lookUp(handle uintptr, name string) uintptr {
	address, _ := windows.GetProcAddress(windows.Handle(handle), name) // fails only if there is none
	return address
}

func closeLibrary(handle uintptr) error { return windows.FreeLibrary(windows.Handle(handle)) }

func isOpen(path string) bool {
	var handle windows.Handle
	name, err := windows.UTF16PtrFromString(path)
	return err == nil && windows.GetModuleHandleEx(windows.GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT, name, &handle) == nil
}

func thread() uintptr { return uintptr(windows.GetCurrentThreadId()) }
