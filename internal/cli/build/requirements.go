package build

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"
)

// needsOf lists the modules that the engine's libraries import in their turn, on
// any platform. With it a go.mod is written with no go command and no network.
// A test compares it with what go list says.
var needsOf = map[string][]string{
	"github.com/aquasecurity/go-pep440-version": {"github.com/aquasecurity/go-version", "golang.org/x/xerrors"},
	"github.com/fsnotify/fsnotify":              {"golang.org/x/sys"},
	"github.com/ebitengine/oto/v3":              {"github.com/ebitengine/purego", "github.com/jfreymuth/pulse", "golang.org/x/sys"},
	"github.com/hajimehoshi/ebiten/v2": {
		"github.com/ebitengine/hideconsole", "github.com/ebitengine/oto/v3", "github.com/ebitengine/purego", "github.com/hajimehoshi/go-mp3",
		"github.com/jfreymuth/oggvorbis", "github.com/jfreymuth/pulse", "github.com/jfreymuth/vorbis", "golang.org/x/sync", "golang.org/x/sys",
	},
	"golang.org/x/image": {"golang.org/x/sys", "golang.org/x/text"},
	"github.com/nats-io/nats-server/v2": {
		"github.com/antithesishq/antithesis-sdk-go", "github.com/google/go-tpm", "github.com/klauspost/compress",
		"github.com/minio/highwayhash", "github.com/nats-io/jwt/v2", "github.com/nats-io/nkeys", "github.com/nats-io/nuid",
		"golang.org/x/crypto", "golang.org/x/sys", "golang.org/x/time",
	},
	"github.com/nats-io/nats.go": {
		"github.com/klauspost/compress", "github.com/nats-io/nkeys", "github.com/nats-io/nuid", "golang.org/x/crypto", "golang.org/x/sys",
	},
	"github.com/quic-go/quic-go": {"golang.org/x/crypto", "golang.org/x/net", "golang.org/x/sys"},
	"github.com/prometheus/client_golang": {
		"github.com/beorn7/perks", "github.com/cespare/xxhash/v2", "github.com/munnerz/goautoneg", "github.com/prometheus/client_model",
		"github.com/prometheus/common", "github.com/prometheus/procfs", "golang.org/x/sys", "google.golang.org/protobuf",
	},
}

// RequireImports adds the requirements and checksums of the engine's libraries
// that the module's code needs, and no others. One that imports nothing of the
// engine yet gets those of a Gem and its test.
func (m *GoModule) RequireImports(e Engine, more ...string) error {
	engine, files, err := e.module()
	if err != nil || m.Path() == EngineModule {
		return err
	}
	imports := slices.DeleteFunc(append(m.imports(), more...), func(path string) bool { return !within(EngineModule, path) })
	if len(imports) == 0 {
		imports = []string{EngineModule + "/gemtest"}
	}
	needed, lacking := engine.needs(files, imports), false
	for _, r := range engine.file.Require {
		needed[r.Mod.Path] = needed[r.Mod.Path] && !m.excludes(r.Mod)
		lacking = lacking || needed[r.Mod.Path] && !m.hasUsable(r.Mod)
	}
	if lacking {
		// One that is required already has to be as new as the engine asks.
		m.absorb(engine, func(path string) bool { return needed[path] || m.Requires(path) })
	}
	return nil
}

// hasUsable reports whether the module requires a later version of another, or
// the given one with its checksum.
func (m *GoModule) hasUsable(wanted module.Version) bool {
	version := m.versionOf(wanted.Path)
	return version != "" && semver.Compare(version, wanted.Version) >= 0 && (version != wanted.Version || m.replacement(wanted) != nil ||
		slices.ContainsFunc(m.sums, func(line string) bool { return strings.HasPrefix(line, wanted.Path+" "+version+" ") }))
}

// needs returns the modules that some of this module's packages are built from.
func (m *GoModule) needs(files fs.FS, imports []string) map[string]bool {
	needed, seen := map[string]bool{}, map[string]bool{}
	for i := 0; i < len(imports); i++ {
		imported := imports[i]
		if seen[imported] {
			continue
		}
		seen[imported] = true
		if within(m.Path(), imported) {
			imports = append(imports, importsIn(files, path.Join(".", imported[len(m.Path()):]), false)...)
		}
		for _, r := range m.file.Require {
			if within(r.Mod.Path, imported) {
				for _, path := range append([]string{r.Mod.Path}, needsOf[r.Mod.Path]...) {
					needed[path] = true
				}
			}
		}
	}
	return needed
}

// imports returns what the module's packages and their tests import.
func (m *GoModule) imports() (all []string) {
	files := os.DirFS(m.Dir)
	_ = fs.WalkDir(files, ".", func(dir string, entry fs.DirEntry, err error) error { // go cannot build what cannot be read
		if err != nil || !entry.IsDir() {
			return nil
		}
		_, noModule := fs.Stat(files, path.Join(dir, "go.mod"))
		if name := entry.Name(); dir != "." && (noModule == nil || name == "vendor" || name == "testdata" || goIgnores(name)) {
			return fs.SkipDir
		}
		all = append(all, importsIn(files, dir, true)...)
		return nil
	})
	return all
}

// importsIn returns the imports of the package in dir, whatever the platform and tags.
func importsIn(files fs.FS, dir string, tests bool) (imports []string) {
	entries, _ := fs.ReadDir(files, dir) // the compiler reports what is missing or malformed
	for _, entry := range entries {
		name := entry.Name()
		if path.Ext(name) != ".go" || goIgnores(name) || !tests && strings.HasSuffix(name, "_test.go") {
			continue
		}
		text, _ := fs.ReadFile(files, path.Join(dir, name))
		file, _ := parser.ParseFile(token.NewFileSet(), name, string(text), parser.ImportsOnly)
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			imports = append(imports, imported)
		}
	}
	return imports
}

func goIgnores(name string) bool { return name[0] == '.' || name[0] == '_' }

// within reports whether an import path starts with a module's path.
func within(module, importPath string) bool {
	return importPath == module || strings.HasPrefix(importPath, module+"/")
}
