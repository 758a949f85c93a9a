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
	host, ok := debug.ReadBuildInfo()
	if !ok {
		return nil
	}
	var differing []string
	ours := hostHashes()
	for name, hash := range packageHashes(path) {
		if other, shared := ours[name]; shared && !bytes.Equal(hash, other) {
			differing = append(differing, name)
		}
	}
	slices.Sort(differing)
	cause, fixes := compareBuilds(host, plugin, differing)
	if cause == "" {
		return nil
	}
	return fmt.Errorf("%s; build the Gem and the launcher together, with facet run or facet build, or run this in the plugin's module: %s",
		cause, strings.Join(append(fixes, buildCommand(host, plugin, path)), " && "))
}

// compareBuilds says how a plugin differs from its host, given the packages whose
// code differs, or returns "". Fixes are commands that give it the host's modules.
func compareBuilds(host, plugin *buildinfo.BuildInfo, differing []string) (cause string, fixes []string) {
	var causes []string
	if host.GoVersion != plugin.GoVersion {
		causes, differing = append(causes, fmt.Sprintf("it was built by %s, and this program by %s", plugin.GoVersion, host.GoVersion)), nil
	}
	for _, key := range []string{"GOOS", "GOARCH", "-trimpath", "-race"} {
		if ours, theirs := libfile.Setting(host, key), libfile.Setting(plugin, key); ours != theirs {
			causes = append(causes, fmt.Sprintf("it was built with %s=%s, and this program with %s=%s", key, cmp.Or(theirs, "false"), key, cmp.Or(ours, "false")))
			differing = nil // nearly all do
		}
	}
	edited := func(m *debug.Module) bool {
		return slices.ContainsFunc(differing, func(name string) bool { return moduleOf(host, name) == m })
	}
	for _, ours := range modulesOf(host) {
		theirs := moduleOf(plugin, ours.Path)
		if theirs == nil || theirs.Path != ours.Path || describe(ours) == describe(theirs) {
			continue
		}
		// Two folders may well hold the same code, and a main module has no version to compare.
		otherVersion := ours.Version != theirs.Version && ours != &host.Main && theirs != &plugin.Main
		if otherVersion || published(ours) && published(theirs) || edited(ours) {
			causes = append(causes, fmt.Sprintf("it was built with %s %s, and this program with %s", ours.Path, describe(theirs), describe(ours)))
			if theirs != &plugin.Main {
				fixes = append(fixes, requireCommands(ours, theirs)...)
			}
		}
	}
	if causes == nil && differing != nil {
		causes = append(causes, describeEdited(host, differing))
	}
	return strings.Join(causes, ", and "), fixes
}

// describeEdited is for packages that differ although their modules' versions do not.
func describeEdited(host *buildinfo.BuildInfo, differing []string) string {
	const most = 3
	names := strings.Join(differing[:min(most, len(differing))], ", ")
	if len(differing) > most {
		names += fmt.Sprintf(" and %d more packages", len(differing)-most)
	}
	cause := fmt.Sprintf("it was built with another version of %s, or with other compiler flags", names)
	if m := moduleOf(host, differing[0]); m != nil {
		cause += fmt.Sprintf(", although both name %s %s", m.Path, describe(m))
	}
	return cause
}

func modulesOf(build *buildinfo.BuildInfo) []*debug.Module {
	return append([]*debug.Module{&build.Main}, build.Deps...)
}

// moduleOf returns the module that holds a package, or nil.
func moduleOf(build *buildinfo.BuildInfo, pkg string) (found *debug.Module) {
	for _, m := range modulesOf(build) {
		if m.Path != "" && strings.HasPrefix(pkg+"/", m.Path+"/") && (found == nil || len(m.Path) > len(found.Path)) {
			found = m
		}
	}
	return found
}

// published reports whether a module's code came from a version and not a folder.
func published(m *debug.Module) bool { return cmp.Or(m.Replace, m).Sum != "" }

// describe returns a module's version, with its replacement as go.mod writes that.
func describe(m *debug.Module) string {
	switch r := m.Replace; {
	case r == nil:
		return m.Version
	case strings.HasPrefix(r.Version, "v"):
		return fmt.Sprintf("%s => %s %s", m.Version, r.Path, r.Version)
	default:
		return fmt.Sprintf("%s => %s", m.Version, r.Path)
	}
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
