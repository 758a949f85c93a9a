package build

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"go/version"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/module"
)

// generatedModule is the path of the module made for a project that is in none.
const generatedModule = "facet.invalid/project"

// prepareModule unpacks the engine, writes the go.mod that the targets are built
// with, and sets the flags that make go build use it. The module may be nil.
//
// That is a copy of the project's own, with what its workspace, its Gems' modules
// and the engine ask for. So nothing that the user does to the original, such as
// go mod tidy, keeps a launcher from building.
func (b *Builder) prepareModule(ctx context.Context, m *GoModule, targets []Target) error {
	file := b.path("go.mod")
	if m == nil {
		m, b.moduleFlags = NewGoModule(b.path(), generatedModule), []string{"-C", b.path()}
	} else {
		// One left from before the project had a module would cut the launchers off from it.
		if err := os.Remove(file); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		file = b.path("build.mod")
		b.moduleFlags = []string{"-modfile", file}
	}
	b.moduleFlags = append(b.moduleFlags, "-mod=readonly", "-overlay", b.path("overlay.json"))
	if err := m.UseEngine(b.Engine, b.Toolchain.Dir); err != nil {
		return err
	}
	if _, err := m.Unpack(b.Engine); err != nil {
		return err
	}
	b.vendorDir = m.vendorDir(b.env.Flags)
	libraries, err := b.useGems(m, targets)
	if err != nil {
		return err
	}
	engine, _, err := b.Engine.module()
	if err != nil {
		return err
	}
	m.absorb(engine, everything)
	b.chooseToolchain(m)

	for {
		if err := b.saveModule(m, libraries, file); err != nil {
			return err
		}
		var missing []string
		if len(libraries) == 0 && b.Like != nil {
			b.needsCgo = b.Like.needsCgo
		} else if len(libraries) > 0 || b.mayBeStatic() && b.env.hasCgo() {
			missing, b.needsCgo = b.listImports(ctx, targets)
		}
		// A module of which only other packages are vendored is taken whole from the cache.
		count := len(libraries)
		libraries = slices.DeleteFunc(libraries, func(v vendored) bool {
			return slices.ContainsFunc(missing, func(path string) bool { return within(v.path, path) })
		})
		if len(libraries) == count {
			return nil
		}
	}
}

// useGems has the module reach the Gems that are in modules of their own, and
// build them as they are built there. It returns the libraries that are vendored.
func (b *Builder) useGems(m *GoModule, targets []Target) (libraries []vendored, err error) {
	gems, err := modulesOfGems(targets)
	if err != nil {
		return nil, err
	}
	original, err := m.clone()
	if err != nil {
		return nil, err
	}
	// The project's choice of a library stands, as it does for go build. So does a Gem's folder.
	live := map[string]bool{EngineModule: true}
	mine := func(path string) bool {
		v := original.versionOf(path)
		return live[path] || original.replaces(path) || v != "" && v != unpublished && !module.IsZeroPseudoVersion(v)
	}
	for _, own := range gems {
		if !m.Requires(own.Path()) {
			if err := m.useFolder(own.Path(), own.Dir); err != nil {
				return nil, err
			}
		}
		_, live[own.Path()] = m.source(own.Path())
	}
	libraries = m.vendored(b.env.Flags)
	replacedBy := map[string]*GoModule{}
	for _, own := range gems {
		if !live[own.Path()] {
			continue
		}
		if err := own.joinWorkspace(); err != nil {
			return nil, err
		}
		if err := checkAgrees(own, replacedBy, mine); err != nil {
			return nil, err
		}
		if err := m.adopt(own, mine); err != nil {
			return nil, err
		}
		libraries = append(libraries, slices.DeleteFunc(own.vendored(b.env.Flags), func(v vendored) bool {
			return v.path == m.Path() || mine(v.path)
		})...)
	}
	_, live[EngineModule] = m.source(EngineModule)
	return slices.DeleteFunc(libraries, func(v vendored) bool {
		dir, _ := m.source(v.path)
		return live[v.path] && isFile(filepath.Join(dir, "go.mod"))
	}), nil
}

// modulesOfGems returns each Go module that holds code of the targets' Gems.
func modulesOfGems(targets []Target) (modules []*GoModule, err error) {
	for _, t := range targets {
		for _, module := range t.Modules {
			if module.gem == nil || module.gem.BuiltIn || module.code.Go == "" {
				continue
			}
			own, err := FindGoModule(filepath.Join(module.gem.Dir, module.code.Go))
			if err != nil {
				return nil, err
			}
			if own != nil && !slices.ContainsFunc(modules, func(had *GoModule) bool { return had.Dir == own.Dir }) {
				modules = append(modules, own)
			}
		}
	}
	return modules, nil
}

// checkAgrees refuses a Gem that replaces a library otherwise than an earlier
// Gem, since a program can hold only one of the two.
func checkAgrees(own *GoModule, replacedBy map[string]*GoModule, settled func(path string) bool) error {
	for _, r := range own.file.Require {
		ours, _ := own.source(r.Mod.Path)
		if ours == "" || settled(r.Mod.Path) {
			continue
		}
		if other := replacedBy[r.Mod.Path]; other != nil {
			if theirs, _ := other.source(r.Mod.Path); theirs != ours && !SameFile(theirs, ours) {
				return fmt.Errorf("%s replaces %s with %s, and %s with %s; choose one with a replace line in the project's go.mod",
					filepath.Join(other.Dir, "go.mod"), r.Mod.Path, theirs, filepath.Join(own.Dir, "go.mod"), ours)
			}
		}
		replacedBy[r.Mod.Path] = own
	}
	return nil
}

// chooseToolchain names the Go to build with, where go would choose another: it
// looks at the project's go.mod alone, and not at the copy.
func (b *Builder) chooseToolchain(m *GoModule) {
	m.file.DropToolchainStmt()
	wanted := "go" + m.file.Go.Version
	if version.Lang(wanted) == wanted {
		wanted += ".0"
	}
	switch running, _, _ := strings.Cut(b.env.Version, " "); {
	case !version.IsValid(running):
	case version.Compare(running, wanted) < 0 && strings.HasSuffix(b.env.Toolchain, "auto"):
		b.Toolchain.Env = append(b.Toolchain.Env, "GOTOOLCHAIN="+wanted)
	case m.workFile != "" && b.env.Toolchain != "local":
		b.Toolchain.Env = append(b.Toolchain.Env, "GOTOOLCHAIN="+running)
	}
}

// saveModule writes the go.mod to build with, and the overlay that goes with it.
func (b *Builder) saveModule(m *GoModule, libraries []vendored, file string) error {
	m, goMods, err := m.useVendored(libraries)
	if err != nil {
		return err
	}
	b.overlay = overlay{Replace: map[string]string{}}
	if users := b.env.Flags.get("overlay"); users != "" {
		text, err := os.ReadFile(absolute(b.Toolchain.Dir, users))
		if err == nil {
			err = json.Unmarshal(text, &b.overlay)
		}
		if err != nil {
			return fmt.Errorf("the -overlay in GOFLAGS: %w", err)
		}
	}
	for path, text := range goMods {
		b.overlay.Replace[path] = b.path("vendored", digest(text)[:16]+".mod")
		if err := writeIfChanged(b.overlay.Replace[path], []byte(text)); err != nil {
			return err
		}
	}
	if err := b.overlay.save(b.path("overlay.json")); err != nil {
		return err
	}
	return m.saveCopy(file)
}

// An overlay shows the go command files in the place of others.
type overlay struct{ Replace map[string]string }

func (o overlay) save(file string) error {
	text, err := json.Marshal(o)
	if err != nil {
		return err
	}
	return writeIfChanged(file, text)
}

// listImports returns the packages that the targets import and go cannot find, and
// whether any but the standard library's has C code.
func (b *Builder) listImports(ctx context.Context, targets []Target) (missing []string, needsCgo bool) {
	const format = "{{if .Error}}{{.ImportPath}}{{else if and .CgoFiles (not .Standard)}}C{{end}}"
	args := []string{"-e", "-deps", "-f", format}
	for _, t := range targets {
		args = append(args, t.Imports()...)
		if t.Main != "" {
			args = append(args, t.Main)
		}
	}
	out, _ := b.goWithModule(ctx, b.Toolchain, "list", args...) // the build reports a failure
	found := strings.Fields(string(out))
	return found, slices.Contains(found, "C")
}

// saveCopy writes the module to a .mod file and the .sum beside it. If they were
// made from the same content they stay, with what the go command has added.
func (m *GoModule) saveCopy(file string) error {
	mod, sum := m.Format()
	heading := fmt.Sprintf("// Generated by facet from %x. DO NOT EDIT.\n\n", sha256.Sum256(slices.Concat(mod, sum)))
	if old, err := os.ReadFile(file); err == nil && strings.HasPrefix(string(old), heading) {
		return nil
	}
	// Without the heading, a kill between the two writes leaves nothing that is trusted.
	if err := os.RemoveAll(file); err != nil {
		return err
	}
	if err := writeIfChanged(strings.TrimSuffix(file, ".mod")+".sum", sum); err != nil {
		return err
	}
	return writeIfChanged(file, append([]byte(heading), mod...))
}

// goWithModule runs a go command with the copy of the project's go.mod, which it
// may complete.
func (b *Builder) goWithModule(ctx context.Context, t Toolchain, command string, args ...string) ([]byte, error) {
	out, err := t.Go(ctx, slices.Concat([]string{command}, b.moduleFlags, args)...)
	if wantsModuleUpdate(err) {
		return t.Go(ctx, slices.Concat([]string{command}, b.moduleFlags, []string{"-mod=mod"}, args)...)
	}
	return out, err
}

// wantsModuleUpdate reports whether the go command failed only because it was not
// allowed to change go.mod or go.sum, as where two modules want different
// versions of a third.
func wantsModuleUpdate(err error) bool {
	failure, ok := errors.AsType[*GoError](err)
	return ok && (strings.Contains(failure.Output, "updates to go.mod needed") || strings.Contains(failure.Output, "missing go.sum entry"))
}
