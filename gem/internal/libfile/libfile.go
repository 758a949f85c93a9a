// Package libfile inspects a dynamic library without loading it. The system's
// loader kills the process on a truncated file, and Go's on a C library.
package libfile

import (
	"debug/buildinfo"
	"debug/elf"
	"debug/macho"
	"debug/pe"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"

	"github.com/facet-engine/facet/gem"
)

// Inspect checks that path is a whole library for this platform. It returns how
// the Go toolchain built it, or nil if another did.
func Inspect(path string) (*buildinfo.BuildInfo, error) {
	if file, err := os.Stat(path); err == nil && !file.Mode().IsRegular() { // opening a pipe would hang
		return nil, fmt.Errorf("%w: it is not a file; name the Gem's built library", gem.ErrNotAGem)
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("%w; check that the file exists and can be read", err)
	}
	defer f.Close()
	if err := checkWhole(f); err != nil {
		return nil, err
	}
	info, _ := buildinfo.Read(f) // fails for every file that Go did not build
	return info, nil
}

// CheckPlugin refuses what Go has built in any other mode. A c-shared library
// brings a second runtime, which hangs the host's garbage collector.
func CheckPlugin(info *buildinfo.BuildInfo) error {
	if mode := Setting(info, "-buildmode"); mode != "plugin" {
		return fmt.Errorf("%w: Go built it with -buildmode=%s, which cannot run inside a Go program; build it with -buildmode=plugin", gem.ErrNotAGem, mode)
	}
	return nil
}

// Setting returns one of a Go binary's build settings, or "".
func Setting(info *buildinfo.BuildInfo, key string) string {
	for _, s := range info.Settings {
		if s.Key == key {
			return s.Value
		}
	}
	return ""
}

// Unchanged reports whether a file is as it was earlier, which may be nil.
func Unchanged(earlier, now os.FileInfo) bool {
	return earlier != nil && os.SameFile(earlier, now) && earlier.ModTime().Equal(now.ModTime()) && earlier.Size() == now.Size()
}

// A format is a platform's kind of library.
type format struct {
	magics []string
	// end returns the offset up to which the system's loader maps the file.
	end func(io.ReaderAt) (int64, error)
}

func platformFormat() format {
	switch runtime.GOOS {
	case "windows":
		return format{[]string{"MZ"}, peEnd}
	case "darwin":
		return format{[]string{"\xcf\xfa\xed\xfe", "\xca\xfe\xba\xbe"}, machOEnd}
	default:
		return format{[]string{elf.ELFMAG}, elfEnd}
	}
}

// begins reports whether a file starts as the format does, as far as it goes.
func (f format) begins(r io.ReaderAt) bool {
	for _, magic := range f.magics {
		start := make([]byte, len(magic))
		if n, _ := r.ReadAt(start, 0); strings.HasPrefix(magic, string(start[:n])) {
			return true
		}
	}
	return false
}

func checkWhole(f *os.File) error {
	format := platformFormat()
	if !format.begins(f) {
		return fmt.Errorf("%w: the file is not a dynamic library for %s; name the Gem's built library", gem.ErrNotAGem, runtime.GOOS)
	}
	end, err := format.end(f)
	if err == nil && end > 0 {
		_, err = f.ReadAt(make([]byte, 1), end-1)
	}
	if err == nil || errors.Is(err, gem.ErrNotAGem) || errors.Is(err, gem.ErrIncompatible) {
		return err
	}
	return fmt.Errorf("%w: the file is truncated or corrupt (%w); build or copy it again", gem.ErrDamaged, err)
}

var elfMachines = map[string]elf.Machine{"amd64": elf.EM_X86_64, "arm64": elf.EM_AARCH64, "riscv64": elf.EM_RISCV}

func elfEnd(r io.ReaderAt) (end int64, err error) {
	f, err := elf.NewFile(r)
	if err != nil {
		return 0, err
	}
	// The system's loader would say that there is no such file.
	if machine, known := elfMachines[runtime.GOARCH]; known && f.Machine != machine {
		return 0, fmt.Errorf("%w: it was built for the processor %v; build it for %s", gem.ErrIncompatible, f.Machine, runtime.GOARCH)
	}
	if f.Type != elf.ET_DYN {
		return 0, fmt.Errorf("%w: it is a program or an object file, not a dynamic library; link it with -shared, or in Go with -buildmode=plugin", gem.ErrNotAGem)
	}
	for _, p := range f.Progs {
		end = max(end, int64(p.Off+p.Filesz))
	}
	return end, nil
}

func machOEnd(r io.ReaderAt) (end int64, err error) {
	if fat, err := macho.NewFatFile(r); err == nil {
		for _, arch := range fat.Arches {
			end = max(end, int64(arch.Offset)+int64(arch.Size))
		}
		return end, nil
	}
	f, err := macho.NewFile(r)
	if err != nil {
		return 0, err
	}
	for _, load := range f.Loads {
		if s, ok := load.(*macho.Segment); ok {
			end = max(end, int64(s.Offset+s.Filesz))
		}
	}
	return end, nil
}

func peEnd(r io.ReaderAt) (end int64, err error) {
	f, err := pe.NewFile(r)
	if err != nil {
		return 0, err
	}
	for _, s := range f.Sections {
		end = max(end, int64(s.Offset)+int64(s.Size))
	}
	return end, nil
}
