package build

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/semver"
)

// A vendored is a module that has packages in a vendor folder.
type vendored struct {
	path, version, goVersion string
	dir                      string
}

// vendorDir returns the vendor folder that go would build the module from, or "".
func (m *GoModule) vendorDir(flags goFlags) string {
	dir := filepath.Join(m.Dir, "vendor")
	if m.workFile != "" {
		dir = filepath.Join(filepath.Dir(m.workFile), "vendor")
	}
	text, err := os.ReadFile(filepath.Join(dir, "modules.txt"))
	if err != nil || cmp.Or(flags.get("mod"), "vendor") != "vendor" || strings.HasPrefix(string(text), "## workspace") != (m.workFile != "") {
		return ""
	}
	return dir
}

// IsVendored reports whether the module, or its workspace, has a vendor folder.
func (m *GoModule) IsVendored() bool {
	work, _ := findWorkspace(m.Dir) // the build reports a bad one
	return m.vendorDir("") != "" || work != nil && isFile(filepath.Join(filepath.Dir(work.Syntax.Name), "vendor", "modules.txt"))
}

// vendored reads the list of the module's vendor folder, if it is built from one.
func (m *GoModule) vendored(flags goFlags) (modules []vendored) {
	dir := m.vendorDir(flags)
	if dir == "" {
		return nil
	}
	text, _ := os.ReadFile(filepath.Join(dir, "modules.txt")) // it has just been read
	var current vendored
	for _, line := range splitLines(text) {
		switch words := strings.Fields(line); {
		case len(words) > 2 && words[0] == "#":
			current = vendored{path: words[1], version: words[2], dir: filepath.Join(dir, filepath.FromSlash(words[1]))}
		case len(words) > 2 && words[0] == "##" && words[len(words)-2] == "go":
			current.goVersion = words[len(words)-1]
		case len(words) == 1 && current.path != "": // its first package
			modules, current = append(modules, current), vendored{}
		}
	}
	// One that go.mod has moved on from is out of date.
	return slices.DeleteFunc(modules, func(v vendored) bool {
		order := semver.Compare(m.versionOf(v.path), v.version)
		return order > 0 || order < 0 && m.workFile == "" && m.Requires(v.path)
	})
}

// useVendored has a copy of the module take libraries from vendor folders, and
// returns it with the go.mod files that an overlay must give them.
//
// Go's own vendor mode would want the project's go.mod unchanged, and every
// package in one folder. This way the engine is still that of this command, and
// what a vendor folder lacks comes from the module cache.
func (m *GoModule) useVendored(modules []vendored) (_ *GoModule, goMods map[string]string, err error) {
	if m, err = m.clone(); err != nil {
		return nil, nil, err
	}
	goMods = map[string]string{}
	for _, v := range slices.Backward(modules) { // the project's own come first, and win
		text := fmt.Sprintf("module %q\n", v.path)
		if v.goVersion != "" {
			text += "go " + v.goVersion + "\n"
		}
		goMods[filepath.Join(v.dir, "go.mod")] = text
		if err := m.useFolder(v.path, v.dir); err != nil {
			return nil, nil, err
		}
	}
	return m, goMods, nil
}

// A GemModule is a Go module that holds published Gems.
type GemModule struct {
	Dir string
	// Vendored is its folder in the vendor folder, if the project is built from one.
	Vendored string
}

// GemModules finds the modules with these paths, which it downloads if need be.
func (t Toolchain) GemModules(ctx context.Context, paths []string) ([]GemModule, error) {
	m, env, err := t.load(ctx)
	if err != nil {
		return nil, err
	}
	if m == nil {
		return nil, errors.New("the project has no go.mod")
	}
	found := make([]GemModule, len(paths))
	for i, path := range paths {
		g := &found[i]
		if dir, isFolder := m.source(path); isFolder && isFile(filepath.Join(dir, "go.mod")) {
			g.Dir = dir
			continue
		}
		for _, v := range m.vendored(env.Flags) {
			if v.path == path {
				g.Vendored = v.dir
			}
		}
		if g.Dir = g.Vendored; g.Vendored != "" && IsWhole(g.Vendored) {
			continue
		}
		dir, err := t.download(ctx, path)
		if err != nil && (g.Vendored == "" || !isFile(filepath.Join(g.Vendored, "gem.json"))) {
			return nil, err
		}
		g.Dir = cmp.Or(dir, g.Vendored)
	}
	return found, nil
}

func (t Toolchain) download(ctx context.Context, path string) (dir string, err error) {
	out, err := t.Go(ctx, "mod", "download", "-json", "--", path)
	var result struct{ Dir, Error string }
	if json.Unmarshal(out, &result) == nil && result.Error != "" {
		return "", errors.New(result.Error)
	}
	return result.Dir, err
}

// IsWhole reports whether a Gem's folder has all its files. In a vendor folder,
// go mod vendor leaves out those that are not beside Go code.
func IsWhole(gemDir string) bool {
	for dir := gemDir; !isFile(filepath.Join(dir, "go.mod")) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if isFile(filepath.Join(dir, "modules.txt")) && filepath.Base(dir) == "vendor" {
			return false
		}
	}
	return true
}

// CompleteVendored copies the module's assets, settings and other files that are
// not Go to its place in the vendor folder. It reports whether there was a need.
func (g GemModule) CompleteVendored() (bool, error) {
	if g.Vendored == "" || g.Vendored == g.Dir {
		return false, nil
	}
	from := os.DirFS(g.Dir)
	copyFile := func(name string) error {
		content, err := fs.ReadFile(from, name)
		if err != nil {
			return err
		}
		return writeIfChanged(filepath.Join(g.Vendored, filepath.FromSlash(name)), content)
	}
	err := fs.WalkDir(from, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || path.Ext(name) == ".go" || name == "go.mod" || isFile(filepath.Join(g.Vendored, name)) {
			return err
		}
		return copyFile(name)
	})
	if err != nil {
		return false, err
	}
	return true, copyFile("go.mod") // last, since it marks the copy as whole
}
