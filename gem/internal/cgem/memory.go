package cgem

import (
	"errors"
	"fmt"
	"math/bits"
	"runtime"
	"runtime/debug"
	"sync"
	"unsafe"

	"github.com/facet-engine/facet/behavior"
	"github.com/facet-engine/facet/entity"
)

// Limits on what C hands over. They turn a wild length into an error.
const (
	maxText       = 1 << 24
	maxItems      = 1 << 20
	maxValues     = 1 << 22 // in all the lists and tables of one value
	maxAllocation = 1 << 31
	maxAlignment  = 1 << 16
	// No system maps its first page, and Go dies if a stack points into it.
	firstPage = 4096
)

// A failure is an error with the status that C gets for it.
type failure struct {
	status status
	error
}

func (f failure) Unwrap() error { return f.error }

func failf(s status, format string, args ...any) error {
	return failure{s, fmt.Errorf(format, args...)}
}

func statusOf(err error) status {
	if err == nil {
		return statusOK
	}
	// The mistake of other code that the call ran is no mistake of the caller's.
	_, inHandler := errors.AsType[*behavior.HandlerError](err)
	_, inComponent := errors.AsType[*entity.ComponentError](err)
	switch f, ok := errors.AsType[failure](err); {
	case inHandler || inComponent:
		return statusFailed
	case ok:
		return f.status
	case errors.Is(err, behavior.ErrInvalid):
		return statusInvalid
	case errors.Is(err, behavior.ErrNotFound) || errors.Is(err, entity.ErrNoComponent):
		return statusNotFound
	default:
		return statusFailed
	}
}

// reading runs f, which follows pointers from C, and returns a bad one as an
// error. The functions below may be used only inside it.
func reading(f func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	panicked, ok := errors.AsType[*entity.PanicError](entity.Catch(func() { err = f() }))
	if !ok {
		return err
	}
	switch value := panicked.Value.(type) {
	case failure:
		return value
	case interface{ Addr() uintptr }:
		return failf(statusInvalid, "a pointer leads outside the program's memory; pass a valid one")
	default:
		return panicked
	}
}

// at returns the T at an address. What names it in errors.
func at[T any](address uintptr, what string) *T {
	if address < firstPage {
		panic(failf(statusInvalid, "%s is NULL; pass a valid pointer", what))
	}
	return *(**T)(unsafe.Pointer(&address))
}

func items[T any](address, count uintptr, what string) []T {
	if count > maxItems {
		panic(failf(statusInvalid, "%s has %d items; the limit is %d", what, count, maxItems))
	}
	if count == 0 {
		return nil
	}
	return unsafe.Slice(at[T](address, what), count)
}

// prefix copies a struct of which the Gem has only so many bytes.
func prefix[T any](address, size uintptr, what string) (c T) {
	copy(unsafe.Slice((*byte)(unsafe.Pointer(&c)), size), items[byte](address, size, what))
	return c
}

// writable returns the T at an address, once it has shown that it can be written.
func writable[T any](address uintptr, what string) *T {
	p := at[T](address, what)
	*p = *new(T)
	return p
}

// text copies a C string. NULL is the empty one.
func text(address uintptr) string {
	if address == 0 {
		return ""
	}
	first := at[byte](address, "a string")
	for n := range maxText {
		if *(*byte)(unsafe.Add(unsafe.Pointer(first), n)) == 0 {
			return string(unsafe.Slice(first, n))
		}
	}
	panic(failf(statusInvalid, "a string is longer than %d bytes; end it with a zero", maxText))
}

// callable checks a function pointer as far as that is possible.
func callable(address uintptr, what string) uintptr {
	runtime.KeepAlive(*at[byte](address, what) + 1)
	return address
}

// lend pins memory that holds no Go pointers, and returns its address.
func lend[T any](pins *runtime.Pinner, p *T) uintptr {
	pins.Pin(p)
	return uintptr(unsafe.Pointer(p))
}

func lendItems[T any](pins *runtime.Pinner, list []T) uintptr {
	if len(list) == 0 {
		return 0
	}
	return lend(pins, &list[0])
}

func lendText(pins *runtime.Pinner, s string) uintptr { return lendItems(pins, terminated(s)) }

func terminated(s string) []byte { return append(append(make([]byte, 0, len(s)+1), s...), 0) }

// A heap is the host's allocator for one library. Its blocks are pinned Go
// memory, so they need no C runtime and show in Go's own profiles.
type heap struct {
	mu     sync.Mutex
	blocks map[uintptr]*block
	texts  map[string]uintptr
	pins   runtime.Pinner // of the texts
}

type block struct {
	size uintptr
	pins runtime.Pinner
}

func (h *heap) allocate(size, alignment uintptr) (uintptr, error) {
	if alignment == 0 {
		alignment = 16
	}
	if bits.OnesCount(uint(alignment)) != 1 || alignment > maxAlignment || size > maxAllocation {
		return 0, failf(statusInvalid, "%d bytes aligned to %d; ask for at most %d, aligned to a power of two up to %d", size, alignment, uint64(maxAllocation), maxAlignment)
	}
	b := &block{size: size}
	address := (lendItems(&b.pins, make([]byte, size+alignment)) + alignment - 1) &^ (alignment - 1)
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.blocks == nil {
		h.blocks = map[uintptr]*block{}
	}
	h.blocks[address] = b
	return address, nil
}

func (h *heap) release(address uintptr) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if b := h.blocks[address]; b != nil {
		b.pins.Unpin()
		delete(h.blocks, address)
	} else if address != 0 {
		return failf(statusInvalid, "the memory is not from this module's allocate, or was released before; release each block once")
	}
	return nil
}

// intern returns a copy of s that lasts as long as the heap.
func (h *heap) intern(s string) uintptr {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.texts == nil {
		h.texts = map[string]uintptr{}
	}
	if h.texts[s] == 0 {
		h.texts[s] = lendText(&h.pins, s)
	}
	return h.texts[s]
}

// clear frees everything, and returns what the library had not released.
func (h *heap) clear() (blocks int, bytes uintptr) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, b := range h.blocks {
		b.pins.Unpin()
		blocks, bytes = blocks+1, bytes+b.size
	}
	h.pins.Unpin()
	h.blocks, h.texts = nil, nil
	return blocks, bytes
}
