// Package build makes a project's launchers and Gem libraries. It generates a
// few lines of Go under the project's .facet folder and runs go build, which
// decides what is out of date.
package build

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/facet-engine/facet/internal/dirlock"
	"github.com/facet-engine/facet/internal/host/plan"
)

// WorkDir is the folder of a project that holds all that is generated.
const WorkDir = ".facet"

// A Target is a launcher to build.
type Target struct {
	// Name tells its files from those of other targets.
	Name    string
	Modules []Module
	// Entry is the import path of the package whose Main the launcher calls.
	Entry string
	// Main, if set, is the folder of the project's own main package, which
	// takes the place of Entry.
	Main string
	// Data, if set, is the path of a data folder's archive, to be embedded.
	Data string
	// Postponed leaves it unbuilt, and the others exactly as they would be beside it.
	Postponed bool
}

// Imports returns the packages that the target's generated code may import.
func (t Target) Imports() []string {
	imports := []string{t.Entry, EngineModule + "/launch", EngineModule + "/gem/goplugin"}
	for _, m := range t.Modules {
		if m.Package != "" {
			imports = append(imports, m.Package)
		} else {
			imports = append(imports, CImports...)
		}
	}
	return imports
}

// CImports are the packages that a launcher needs for modules in C.
var CImports = []string{EngineModule + "/gem/cabi", EngineModule + "/gem/cabi/linked"}

// A Launcher is a built [Target].
type Launcher struct {
	Executable string
	Modules    []plan.Module
	// GoRoot is the folder of the Go that built it.
	GoRoot string

	needsCgo bool
}

// A Builder builds the launchers of one project.
type Builder struct {
	Toolchain Toolchain
	Engine    Engine
	// Monolithic links every module into the launcher. Where Go plugins cannot
	// work, Build says so and does the same.
	Monolithic bool
	// Debug builds for a debugger: unoptimized, with DWARF and the sources' real paths.
	Debug bool
	// Like, if set, is an earlier launcher whose packages had the same imports, so that
	// go need not be asked for them.
	Like *Launcher
	// Progress is told of the steps that take a while.
	Progress io.Writer
	// ShipTo, if set, makes a build for other machines, and is a new folder that
	// gets its files. The next build may replace those in [WorkDir] at any time.
	ShipTo string

	env         goEnv
	moduleFlags []string
	overlay     overlay // that every step needs
	vendorDir   string
	needsCgo    bool
	steps       []step
	cModules    []cModule
	noPlugins   bool // Monolithic was set for that reason
}

// Build brings the targets and their libraries up to date.
func (b *Builder) Build(ctx context.Context, targets ...Target) ([]Launcher, error) {
	module, err := b.prepare(ctx)
	if err != nil {
		return nil, err
	}
	unlock, err := b.lock(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()

	if err := b.prepareModule(ctx, module, targets); err != nil {
		return nil, err
	}
	b.steps, b.cModules = nil, nil
	launchers := make([]Launcher, len(targets))
	for i, t := range targets {
		if t.Postponed {
			continue
		}
		if launchers[i], err = b.planLauncher(t); err != nil {
			return nil, err
		}
	}
	if err := b.overlay.save(b.path("src", "overlay.json")); err != nil { // for launchers that are built together
		return nil, err
	}
	if err := b.buildC(ctx); err != nil {
		return nil, err
	}
	if err := b.runSteps(ctx); err != nil {
		return nil, err
	}
	return launchers, b.handOver(launchers)
}

// handOver copies what was built to ShipTo, and points the launchers at the copies.
func (b *Builder) handOver(launchers []Launcher) error {
	if b.ShipTo == "" {
		return nil
	}
	for i := range launchers {
		files := []*string{&launchers[i].Executable}
		for j := range launchers[i].Modules {
			files = append(files, &launchers[i].Modules[j].Library)
		}
		for _, file := range files {
			if !strings.HasPrefix(*file, b.path()+string(filepath.Separator)) {
				continue // there is none, or it is prebuilt
			}
			content, err := os.ReadFile(*file)
			*file = filepath.Join(b.ShipTo, filepath.Base(*file))
			if err := cmp.Or(err, os.MkdirAll(b.ShipTo, 0o700), os.WriteFile(*file, content, 0o600)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *Builder) prepare(ctx context.Context) (m *GoModule, err error) {
	if m, b.env, err = b.Toolchain.load(ctx); err != nil {
		return nil, err
	}
	if obstacle := b.env.pluginObstacle(); obstacle != "" && !b.Monolithic {
		fmt.Fprintf(b.Progress, "%s, so the Gems are linked into one executable.\n", obstacle)
		b.Monolithic, b.noPlugins = true, true
	}
	return m, writeIfChanged(b.path(".gitignore"), []byte("*\n"))
}

// lock waits for the project's other builds. If the last was killed, it removes
// the launchers and plugins: go would take one that is cut short for up to date.
func (b *Builder) lock(ctx context.Context) (unlock func(), err error) {
	release, err := dirlock.Lock(ctx, b.path())
	if err != nil {
		return nil, err
	}
	busy := b.output("") + ".busy"
	if isFile(busy) {
		err = os.RemoveAll(b.output(""))
	}
	if err = cmp.Or(err, os.WriteFile(busy, nil, 0o644)); err != nil {
		release()
		return nil, err
	}
	return func() {
		if ctx.Err() == nil {
			_ = os.Remove(busy) // if it stays, the next build links again
		}
		release()
	}, nil
}

// mayBeStatic reports whether cgo is to be switched off unless a package needs it.
func (b *Builder) mayBeStatic() bool {
	return b.Monolithic && os.Getenv("CGO_ENABLED") == "" &&
		!slices.ContainsFunc([]string{"race", "msan", "asan"}, func(flag string) bool { return b.env.Flags.get(flag) == "true" })
}

func (b *Builder) path(elements ...string) string {
	return filepath.Join(b.Toolchain.Dir, WorkDir, filepath.Join(elements...))
}

// output returns the path of a built file, apart from those for other platforms.
func (b *Builder) output(name string) string { return b.path(b.env.OS+"-"+b.env.Arch, name) }

// linkage is the data of the "link" template.
type linkage struct {
	Modules []Module
	Loaders []string // import paths
	Data    bool     // whether there is an archive to embed
	cFlags  []string // for the linker, if some of the modules are C
}

func (l *linkage) addLoader(name string) {
	if path := EngineModule + "/gem/" + name; !slices.Contains(l.Loaders, path) {
		l.Loaders = append(l.Loaders, path)
	}
}

func (b *Builder) planLauncher(t Target) (Launcher, error) {
	name := t.Name
	if b.Monolithic {
		name += "-monolithic"
	}
	if b.Debug {
		name += "-debug"
	}
	launcher := Launcher{Executable: b.output(name + b.env.Exe), GoRoot: b.env.Root, needsCgo: b.needsCgo}
	links := linkage{Data: t.Data != ""}
	if !b.Monolithic {
		links.addLoader("goplugin")
	}
	for _, m := range t.Modules {
		var err error
		switch {
		case m.Package == "":
			err = b.planC(&m, &links)
		case m.Linked || b.Monolithic:
			m.BusPackage, err = b.generateBuses(m)
			links.Modules = append(links.Modules, m)
		default:
			m.Library, err = b.planPlugin(m)
		}
		if err != nil {
			return launcher, err
		}
		launcher.Modules = append(launcher.Modules, m.Module)
	}

	args, err := b.generateLauncher(t, b.path("src", name), links)
	s := step{name: "the " + t.Name + " launcher", modules: links.Modules, output: launcher.Executable, args: args}
	if t.Main == "" && t.Data == "" {
		s.main = b.path("src", name)
	}
	if links.cFlags != nil {
		s.env, s.cFlags = []string{"CGO_ENABLED=1"}, links.cFlags
	} else if b.mayBeStatic() && !b.needsCgo {
		s.env = []string{"CGO_ENABLED=0"} // for a static executable
	}
	b.steps = append(b.steps, s)
	return launcher, err
}

// generateLauncher returns the arguments that tell go build of the launcher.
func (b *Builder) generateLauncher(t Target, dir string, links linkage) ([]string, error) {
	linkFile := filepath.Join(dir, "link.go")
	if err := generate(linkFile, "link", links); err != nil {
		return nil, err
	}
	// An overlay adds files to the project's package without touching its folder.
	main, added := cmp.Or(t.Main, dir), maps.Clone(b.overlay.Replace)
	if t.Main != "" {
		added[filepath.Join(main, "facet_link.go")] = linkFile
	} else if err := generate(filepath.Join(dir, "main.go"), "main", t.Entry); err != nil {
		return nil, err
	}
	if t.Data != "" {
		added[filepath.Join(main, plan.Archive)] = t.Data
	}
	overlayFile := filepath.Join(dir, "overlay.json")
	return []string{"-overlay", overlayFile, main}, overlay{added}.save(overlayFile)
}

// planPlugin returns the path that a module's plugin will have.
func (b *Builder) planPlugin(m Module) (string, error) {
	dir, library := b.path("src", "plugin", fileName(m.Name)), b.output("lib"+fileName(m.Name)+".so")
	if !slices.ContainsFunc(b.steps, func(s step) bool { return s.output == library }) {
		b.steps = append(b.steps, step{name: m.Name, modules: []Module{m}, output: library, args: []string{"-buildmode=plugin", dir}, plugin: true})
	}
	return library, generate(filepath.Join(dir, "main.go"), "plugin", m.withBuses("facetmodule"))
}
