package goplugin

import (
	"bytes"
	"cmp"
	"debug/buildinfo"
	"debug/elf"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"github.com/facet-engine/facet/gem/internal/libfile"
)

// checkCompatible finds out beforehand why Go would refuse a plugin, because a
// refusal names no cause and lasts until the process ends.
func checkCompatible(path string, plugin *buildinfo.BuildInfo) error {
	if host, ok := debug.ReadBuildInfo(); ok {
		if err := compareBuilds(host, plugin); err != nil {
			return err
		}
	}
	var differing []string
	host := hostHashes()
	for name, hash := range packageHashes(path) {
		if other, shared := host[name]; shared && !bytes.Equal(hash, other) {
			differing = append(differing, name)
		}
	}
	if differing == nil {
		return nil
	}
	slices.Sort(differing)
	const most = 3
	if len(differing) > most {
		differing = append(differing[:most], fmt.Sprintf("%d more packages", len(differing)-most))
	}
	return fmt.Errorf("it was built with another version of %s, or with other compiler flags", strings.Join(differing, ", "))
}

func compareBuilds(host, plugin *buildinfo.BuildInfo) error {
	if host.GoVersion != plugin.GoVersion {
		return fmt.Errorf("it was built by %s, and this program by %s", plugin.GoVersion, host.GoVersion)
	}
	for _, key := range []string{"GOOS", "GOARCH", "-trimpath", "-race"} {
		if ours, theirs := libfile.Setting(host, key), libfile.Setting(plugin, key); ours != theirs {
			return fmt.Errorf("it was built with %s=%s, and this program with %s=%s", key, cmp.Or(theirs, "false"), key, cmp.Or(ours, "false"))
		}
	}
	for _, theirs := range plugin.Deps {
		for _, ours := range host.Deps {
			if ours.Path == theirs.Path && ours.Version != theirs.Version {
				return fmt.Errorf("it was built with %s %s, and this program with %s", ours.Path, theirs.Version, ours.Version)
			}
		}
	}
	return nil
}

var hostHashes = sync.OnceValue(func() map[string][]byte {
	path, _ := os.Executable() // without it there is nothing to compare
	return packageHashes(path)
})

// hashPrefix starts the symbols in which Go's linker records a fingerprint of
// each package. That is not documented, so a test pins it.
const hashPrefix = "go:link.pkghashbytes."

// packageHashes returns nothing for a file that is not ELF, which leaves the
// check to Go.
func packageHashes(path string) map[string][]byte {
	f, err := elf.Open(path)
	if err != nil {
		return nil
	}
	defer f.Close()
	symbols, _ := f.DynamicSymbols() // a static executable has none
	hashes := map[string][]byte{}
	for _, s := range symbols {
		name, ok := strings.CutPrefix(s.Name, hashPrefix)
		if !ok || s.Section == elf.SHN_UNDEF || int(s.Section) >= len(f.Sections) {
			continue
		}
		section, hash := f.Sections[s.Section], make([]byte, min(s.Size, 64))
		if _, err := section.ReadAt(hash, int64(s.Value-section.Addr)); err == nil {
			hashes[name] = hash
		}
	}
	return hashes
}
