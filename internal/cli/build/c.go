package build

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/facet-engine/facet/include"
)

// A cModule is a module to compile from C or C++ sources.
type cModule struct {
	Module
	dir     string // for its objects
	library string // empty if it is linked into the launcher
}

// planC places a module that has C sources or a prebuilt library.
func (b *Builder) planC(m *Module, links *linkage) (err error) {
	static := b.Monolithic && !b.noPlugins // a C library needs none
	c := cModule{Module: *m, dir: b.cOutput("objects", fileName(m.Name))}
	switch {
	case m.code.Library != "" && static:
		return m.problem(nil, fmt.Sprintf("module %s is the prebuilt library %s, which cannot be linked into one executable", m.Name, m.code.Library),
			`build without --monolithic, or list the Gem's sources under "c"`)
	case m.code.Library != "":
		links.addLoader("cabi")
		m.Library, err = b.findPrebuilt(m)
		return err
	case static:
		c.dir = b.cOutput("linked", fileName(m.Name))
		if err := os.MkdirAll(c.dir, 0o755); err != nil {
			return err
		}
		if m.Package, err = ImportPath(c.dir); err != nil {
			return err
		}
		flags, err := filepath.Rel(b.Toolchain.Dir, filepath.Join(c.dir, linkerFlagsFile))
		if err != nil {
			return err
		}
		links.Modules, links.cFlags = append(links.Modules, *m), append(links.cFlags, "@"+filepath.ToSlash(flags))
	default:
		links.addLoader("cabi")
		c.library = b.cOutput("lib" + fileName(m.Name) + b.librarySuffix())
		m.Library = c.library
	}
	if !slices.ContainsFunc(b.cModules, func(other cModule) bool { return other.dir == c.dir }) {
		b.cModules = append(b.cModules, c)
	}
	return nil
}

func (b *Builder) cOutput(elements ...string) string {
	variant := b.env.OS + "-" + b.env.Arch
	if b.ShipTo != "" {
		variant += "-shipped"
	}
	return b.path("c", variant, filepath.Join(elements...))
}

func (b *Builder) librarySuffix() string {
	return cmp.Or(map[string]string{"windows": ".dll", "darwin": ".dylib"}[b.env.OS], ".so")
}

// findPrebuilt lets a manifest leave out the suffix, and so serve every platform.
func (b *Builder) findPrebuilt(m *Module) (string, error) {
	path := m.inGem(m.code.Library)
	for _, candidate := range []string{path + b.librarySuffix(), path} {
		if isFile(candidate) {
			return candidate, nil
		}
	}
	return "", m.problem(os.ErrNotExist, fmt.Sprintf("module %s: there is no library %s", m.Name, path), `build it, or correct "library"`)
}

func (m *Module) inGem(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(m.gem.Dir, path)
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// buildC brings the planned C modules up to date.
func (b *Builder) buildC(ctx context.Context) error {
	for _, c := range b.cModules {
		if cross := b.env.OS != b.env.HostOS || b.env.Arch != b.env.HostArch; cross && os.Getenv("CC") == "" {
			return c.problem(nil, fmt.Sprintf("module %s is written in C, and needs a compiler for %s/%s", c.Name, b.env.OS, b.env.Arch), "set CC, and for C++ CXX, to a cross-compiler")
		}
		if err := writeIfChanged(b.path("include", "facet.h"), []byte(include.Header())); err != nil {
			return err
		}
		objects, err := b.compileC(ctx, c)
		if err == nil && c.library == "" && b.sharesExecutable(c) {
			objects, err = b.isolate(ctx, c, objects)
		}
		switch {
		case err != nil:
		case c.library != "":
			err = b.linkLibrary(ctx, c, objects)
		default:
			err = c.generatePackage(objects)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func isCPlusPlus(source string) bool {
	return slices.Contains([]string{".cc", ".cpp", ".cxx"}, strings.ToLower(filepath.Ext(source)))
}

func (c cModule) hasCPlusPlus() bool { return slices.ContainsFunc(c.code.C, isCPlusPlus) }

// compiler returns the command that cgo would use.
func (b *Builder) compiler(cPlusPlus bool) []string {
	if cPlusPlus {
		return strings.Fields(b.env.CXX)
	}
	return strings.Fields(b.env.CC)
}

// compileC returns an object for each source. The error is the first in their order.
func (b *Builder) compileC(ctx context.Context, c cModule) ([]string, error) {
	flags := []string{"-O2", "-g", "-Wall", "-fvisibility=hidden", "-I" + b.path("include")}
	if b.env.OS != "windows" {
		flags = append(flags, "-fPIC")
	}
	if b.ShipTo != "" { // debugging information and __FILE__ would name this machine's folders
		for _, dir := range []string{b.Toolchain.Dir, c.gem.Dir} {
			real, _ := filepath.EvalSymlinks(dir) // both have been read
			flags = append(flags, "-ffile-prefix-map="+dir+"=.", "-ffile-prefix-map="+real+"=.")
		}
	}
	if c.library == "" {
		flags = append(flags, "-DFACET_ENTRY_PREFIX="+c.EntryPrefix())
	}
	jobs, objects := make([]*cJob, len(c.code.C)), make([]string, len(c.code.C))
	for i, name := range c.code.C {
		source := c.inGem(name)
		switch {
		case filepath.Ext(source) != ".c" && !isCPlusPlus(source):
			return nil, c.problem(nil, fmt.Sprintf("module %s: %s is not a C or C++ source", c.Name, name), `list only .c, .cc, .cpp and .cxx files; headers are found by #include`)
		case !isFile(source):
			return nil, c.problem(os.ErrNotExist, fmt.Sprintf("module %s: there is no file %s", c.Name, source), `correct its "c" list, whose paths start from the Gem's folder`)
		}
		objects[i] = filepath.Join(c.dir, fmt.Sprintf("%.64s-%.8s.o", fileName(filepath.Base(source)), digest(source)))
		if slices.Contains(objects[:i], objects[i]) {
			return nil, c.problem(nil, fmt.Sprintf("module %s lists %s twice", c.Name, name), "remove one")
		}
		jobs[i] = &cJob{
			module: c, output: objects[i], listsInputs: true, context: c.nearbyHeaders(source),
			command: slices.Concat(b.compiler(isCPlusPlus(source)), flags, c.code.CFlags, []string{"-c", source}),
		}
	}
	errs := make([]error, len(jobs))
	var compilers errgroup.Group
	compilers.SetLimit(runtime.GOMAXPROCS(0))
	for i, job := range jobs {
		compilers.Go(func() error { errs[i] = job.run(ctx); return nil })
	}
	_ = compilers.Wait() // errs holds them
	for _, job := range jobs {
		fmt.Fprint(b.Progress, job.warnings)
	}
	return objects, cmp.Or(errs...)
}

// nearbyHeaders names the headers in the folders that a source searches. A new
// one can take the place of a header that the source includes.
func (c cModule) nearbyHeaders(source string) (headers []string) {
	for _, dir := range append(c.folders(c.code.CFlags, "-I"), filepath.Dir(source)) {
		entries, _ := os.ReadDir(dir) // the compiler, too, passes over a missing one
		for _, entry := range entries {
			if slices.Contains([]string{".h", ".hh", ".hpp", ".hxx"}, filepath.Ext(entry.Name())) {
				headers = append(headers, filepath.Join(dir, entry.Name()))
			}
		}
	}
	return headers
}

// folders returns those that an option such as -I names among the flags.
func (c cModule) folders(flags []string, option string) (dirs []string) {
	for i, flag := range flags {
		dir, ok := strings.CutPrefix(flag, option)
		if ok && dir == "" && i+1 < len(flags) {
			dir = flags[i+1]
		}
		if ok {
			dirs = append(dirs, c.inGem(dir))
		}
	}
	return dirs
}
