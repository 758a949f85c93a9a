package build

import (
	"cmp"
	"go/version"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"
)

// useFolder has the module take another from a folder.
func (m *GoModule) useFolder(path, dir string) error {
	if !m.Requires(path) {
		_, major, _ := module.SplitPathVersion(path)
		m.file.AddNewRequire(path, cmp.Or(module.PathMajorPrefix(major), "v0")+".0.0", false)
	}
	return m.replace(module.Version{Path: path}, module.Version{Path: dir}, "")
}

// replace adds a replace directive that was written in the folder from.
func (m *GoModule) replace(old, with module.Version, from string) error {
	if with.Version == "" {
		with.Path = absolute(from, with.Path)
		if inside, err := filepath.Rel(m.Dir, with.Path); err == nil {
			if with.Path = filepath.ToSlash(inside); !modfile.IsDirectoryPath(with.Path) {
				with.Path = "./" + with.Path
			}
		}
	}
	for _, r := range m.file.Replace {
		if r.Old.Path == old.Path && (old.Version == "" || old.Version == r.Old.Version) {
			_ = m.file.DropReplace(r.Old.Path, r.Old.Version) // it cannot fail
		}
	}
	m.file.Cleanup()
	return m.file.AddReplace(old.Path, old.Version, with.Path, with.Version)
}

func absolute(from, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(from, path)
}

// replacement returns the directive that applies to a version of a module, or nil.
func (m *GoModule) replacement(of module.Version) (found *modfile.Replace) {
	for _, r := range m.file.Replace {
		if r.Old == of || found == nil && r.Old == (module.Version{Path: of.Path}) {
			found = r
		}
	}
	return found
}

// source returns what the module takes in another's place: a folder's absolute
// path, a module and a version, or "".
func (m *GoModule) source(path string) (from string, isFolder bool) {
	switch r := m.replacement(module.Version{Path: path, Version: m.versionOf(path)}); {
	case r == nil:
		return "", false
	case r.New.Version == "":
		return absolute(m.Dir, r.New.Path), true
	default:
		return r.New.String(), false
	}
}

func (m *GoModule) excludes(v module.Version) bool {
	return slices.ContainsFunc(m.file.Exclude, func(x *modfile.Exclude) bool { return x.Mod == v })
}

func everything(string) bool { return true }

// absorb takes on the wanted requirements of another module with their checksums,
// and its Go version, keeping the later of two versions. The go command asks for
// all these before it builds that module's packages.
func (m *GoModule) absorb(other *GoModule, wanted func(path string) bool) {
	var all []*modfile.Require
	for _, r := range m.file.Require {
		all = append(all, &modfile.Require{Mod: r.Mod, Indirect: r.Indirect})
	}
	sums := slices.Clone(other.sums)
	for _, r := range other.file.Require {
		switch i := slices.IndexFunc(all, func(had *modfile.Require) bool { return had.Mod.Path == r.Mod.Path }); {
		case r.Mod.Path == m.Path():
		case !wanted(r.Mod.Path):
			sums = slices.DeleteFunc(sums, func(line string) bool {
				return strings.HasPrefix(line, r.Mod.Path+" "+r.Mod.Version+" ") || strings.HasPrefix(line, r.Mod.Path+" "+r.Mod.Version+"/")
			})
		case i < 0:
			all = append(all, &modfile.Require{Mod: r.Mod, Indirect: true})
		case semver.Compare(all[i].Mod.Version, r.Mod.Version) < 0 && !m.excludes(r.Mod):
			all[i].Mod.Version = r.Mod.Version
		}
	}
	m.file.SetRequireSeparateIndirect(all)
	m.addSums(sums)
	m.raiseGo(other.file.Go)
}

// addSums keeps go.sum in the order that the go command gives it.
func (m *GoModule) addSums(lines []string) {
	key := func(line string) (path, version string) {
		path, rest, _ := strings.Cut(line, " ")
		return path, rest[:max(0, strings.IndexAny(rest, " /"))]
	}
	m.sums = slices.Compact(slices.SortedFunc(slices.Values(append(m.sums, lines...)), func(a, b string) int {
		pathA, versionA := key(a)
		pathB, versionB := key(b)
		return cmp.Or(cmp.Compare(pathA, pathB), semver.Compare(versionA, versionB), cmp.Compare(a, b))
	}))
}

// raiseGo sees that the module's go line is no older than another, which may be nil.
func (m *GoModule) raiseGo(to *modfile.Go) {
	if to == nil || m.file.Go != nil && version.Compare("go"+m.file.Go.Version, "go"+to.Version) >= 0 {
		return
	}
	_ = m.file.AddGoStmt(to.Version) // it has been parsed
	if t := m.file.Toolchain; t != nil && version.IsValid(t.Name) && version.Compare(t.Name, "go"+to.Version) <= 0 {
		m.file.DropToolchainStmt() // go asks for that
	}
}

// adopt has the module build another's packages as that one does. The go command
// reads replace and exclude directives only in the main module, so they are
// copied, unless mine says that this module has made its own choice.
func (m *GoModule) adopt(other *GoModule, mine func(path string) bool) error {
	for _, r := range other.file.Replace {
		if r.Old.Path != m.Path() && !mine(r.Old.Path) {
			if err := m.replace(r.Old, r.New, other.Dir); err != nil {
				return err
			}
		}
	}
	for _, x := range other.file.Exclude {
		if m.versionOf(x.Mod.Path) != x.Mod.Version {
			if err := m.file.AddExclude(x.Mod.Path, x.Mod.Version); err != nil {
				return err
			}
		}
	}
	m.absorb(other, everything)
	return nil
}
