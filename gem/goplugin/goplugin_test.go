//go:build linux && cgo

package goplugin

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/facet-engine/facet/internal/testenv"
)

// A bench is a folder with a host program, because a test binary is built with
// other flags than any plugin.
type bench struct {
	*testing.T
	dir string
}

// build uses the flags of the facet command, and so shares its build cache.
func (b bench) build(source, name string, flags ...string) string {
	b.Helper()
	output := filepath.Join(b.dir, name)
	args := slices.Concat([]string{"build", "-C", b.dir, "-trimpath", "-buildvcs=false", "-tags=" + testenv.Tags, "-gcflags=all=-dwarf=false", "-ldflags=-w", "-o", output}, flags, []string{"github.com/facet-engine/facet/gem/goplugin/testdata/" + source})
	if out, err := exec.Command("go", args...).CombinedOutput(); err != nil {
		b.Fatalf("building %s: %v\n%s", name, err, out)
	}
	return output
}

func (b bench) write(name string, content []byte) string {
	b.Helper()
	path := filepath.Join(b.dir, name)
	if err := os.WriteFile(path, content, 0o644); err != nil {
		b.Fatal(err)
	}
	return path
}

// run returns a line for each library, from one process that must end well.
func (b bench) run(libraries ...string) []string {
	b.Helper()
	ctx, cancel := context.WithTimeout(b.Context(), time.Minute)
	defer cancel()
	out, err := exec.CommandContext(ctx, filepath.Join(b.dir, "host"), libraries...).CombinedOutput()
	lines := strings.Split(strings.TrimSpace(string(out)), "\n")
	if err != nil || len(lines) != len(libraries) {
		b.Fatalf("the host ended with %v:\n%s", err, out)
	}
	return lines
}

func (b bench) mentions(line string, wanted ...string) {
	b.Helper()
	for _, want := range wanted {
		if !strings.Contains(line, want) {
			b.Errorf("%q does not mention %q", line, want)
		}
	}
}

const trace = "InitializeDynamicModule CreateModuleClass Activate Deactivate DestroyModuleClass UninitializeDynamicModule <nil>"

func TestPlugins(t *testing.T) {
	if testing.Short() {
		t.Skip("skipped: it builds a host and four plugins")
	}
	testenv.Tool(t, "cc")
	top := bench{t, t.TempDir()}
	if err := testenv.WriteModule(top.dir, testenv.Root(t)); err != nil {
		t.Fatal(err)
	}
	host, whole := top.build("host", "host"), top.build("whole", "whole.so", "-buildmode=plugin")
	content, err := os.ReadFile(whole)
	if err != nil {
		t.Fatal(err)
	}
	run := func(name string, test func(bench)) { t.Run(name, func(t *testing.T) { test(bench{t, top.dir}) }) }

	run("static modules and plugins get the same calls in the same order", func(b bench) {
		for _, first := range []string{"", "1"} {
			b.Setenv("C_FIRST", first)
			if got := b.run("Traced", whole, whole); !slices.Equal(got, []string{trace, trace, trace}) {
				b.Errorf("got %q", got)
			}
		}
	})

	run("a C library loads beside a plugin", func(b bench) {
		source := b.write("gem.c", []byte("#include \"facet.h\"\nstatic const FacetModuleClass c = {0};\nFACET_DECLARE_MODULE_CLASS(c)\n"))
		if got := b.run(whole, testenv.Compile(b, source)); got[1] != "<nil>" {
			b.Error(got[1])
		}
	})

	run("the linker still records each package's hash", func(b bench) {
		const shared = "github.com/facet-engine/facet/gem"
		if ours, theirs := packageHashes(host)[shared], packageHashes(whole)[shared]; len(ours) == 0 || !bytes.Equal(ours, theirs) {
			b.Errorf("the %s symbols hold %x and %x", hashPrefix, ours, theirs)
		}
	})

	run("a bad file is refused, and a good one loads after it", func(b bench) {
		source, _ := filepath.Abs("testdata/traced/traced.go")
		text, _ := os.ReadFile(source)
		overlay, _ := json.Marshal(map[string]any{"Replace": map[string]string{source: b.write("edited.go", append(text, "var Added int\n"...))}})
		// Building in these ways would compile the standard library again, so the record is altered instead.
		claiming := func(name, old, claim string) string {
			if len(old) != len(claim) || !bytes.Contains(content, []byte(old)) {
				b.Fatalf("%q cannot be replaced by %q", old, claim)
			}
			return b.write(name, bytes.ReplaceAll(content, []byte(old), []byte(claim)))
		}
		version, rebuild := runtime.Version(), "go build -buildmode=plugin -trimpath -tags="+testenv.Tags+" -gcflags=all=-dwarf=false -o "+b.dir
		cases := [][]string{
			{filepath.Join(b.dir, "gone.so"), "no such file", "build the Gem"},
			{b.write("text.so", text), "not a dynamic library", "name the Gem's built library"},
			{host, "not a Gem", "-buildmode=plugin"},
			{claiming("shared.so", "=plugin\nbuild\t-compiler=gc", "=c-shared\nbuild\t-compiler="), "-buildmode=c-shared", "build it with -buildmode=plugin"},
			{claiming("flags.so", "-trimpath=true", "-otherkey=true"), "with -trimpath=false, and this program with -trimpath=true", rebuild},
			{claiming("older.so", version, "go0"+version[3:]), "built by go0", rebuild},
			{b.build("whole", "edited.so", "-buildmode=plugin", "-overlay", b.write("overlay.json", overlay)), "another version of github.com/facet-engine/facet/gem/goplugin/testdata/traced", rebuild},
			{b.build("short", "short.so", "-buildmode=plugin"), "no DestroyModuleClass", "gem.Declare"},
		}
		for _, length := range []int{0, 3, 63, 64, 4096, len(content) / 8, len(content) / 2, len(content) - 4096, len(content) - 1} {
			cases = append(cases, []string{b.write(strconv.Itoa(length)+".so", content[:length]), "truncated", "build or copy it again"})
		}
		var libraries []string
		for _, c := range cases {
			libraries = append(libraries, c[0])
		}
		for _, first := range []string{"", "1"} {
			b.Setenv("C_FIRST", first)
			lines := b.run(append(libraries, whole)...)
			for i, c := range cases {
				b.mentions(lines[i], c...)
			}
			b.mentions(lines[len(cases)], trace)
		}
	})

	run("after a panic no plugin is opened, where Go would hang", func(b bench) {
		panics := b.build("panics", "panics.so", "-buildmode=plugin")
		lines := b.run(panics, panics, whole, "Traced")
		b.mentions(lines[0], panics, "panics/main.go:4: no thanks", "correct the Gem's code")
		b.mentions(lines[1], panics+" failed to open; restart")
		b.mentions(lines[2], panics+" failed to open; restart")
		b.mentions(lines[3], trace)
	})

	run("a replaced plugin is not mistaken for the loaded one", func(b bench) {
		first, second := b.write("first.so", content), b.write("second.so", content)
		b.mentions(b.run(first, second+">"+first, first)[2], first, "has changed since it was loaded", "restart")
	})
}

func TestAModuleOfAnotherVersionIsNamedWithItsCure(t *testing.T) {
	const noise = "example.com/noise"
	at := func(version string, replace *debug.Module) *debug.BuildInfo {
		return &debug.BuildInfo{Deps: []*debug.Module{{Path: noise, Version: version, Replace: replace}}}
	}
	fork := func(version string) *debug.Module {
		return &debug.Module{Path: "example.com/fork", Version: version, Sum: "h1:"}
	}
	folder := func(path string) *debug.Module { return &debug.Module{Path: path, Version: "(devel)"} }
	for _, c := range []struct {
		host, plugin *debug.BuildInfo
		differing    []string
		cause, fix   string
	}{
		{at("v1.0.0", nil), at("v1.1.0", nil), nil, "noise v1.1.0, and this program with v1.0.0", "go get example.com/noise@v1.0.0"},
		{at("v1.0.0", fork("v1.2.0")), at("v1.0.0", fork("v1.3.0")), nil, "fork v1.3.0, and this program with v1.0.0 => example.com/fork v1.2.0", "=example.com/fork@v1.2.0"},
		{at("v0.0.0", folder("/my noise")), at("v0.0.0", folder("../old")), []string{noise + "/perlin"}, "=> ../old, and this program with v0.0.0 => /my noise", "'example.com/noise=/my noise'"},
		{at("v1.0.0", nil), at("v1.0.0", folder("../old")), []string{noise}, "=> ../old, and this program with v1.0.0", "-dropreplace"},
		{at("v1.0.0", nil), &debug.BuildInfo{Main: *folder(noise)}, []string{noise}, "noise (devel), and this program with v1.0.0", ""},
		{at("v0.0.0", folder("./a")), at("v0.0.0", folder("./a")), []string{noise}, "both name example.com/noise v0.0.0 => ./a", ""},
		{at("v0.0.0", folder("./a")), at("v0.0.0", folder("../a")), nil, "", ""},
	} {
		cause, fixes := compareBuilds(c.host, c.plugin, c.differing)
		if !strings.Contains(cause, c.cause) || (cause == "") != (c.cause == "") || !strings.Contains(strings.Join(fixes, " && "), c.fix) {
			t.Errorf("got %q and %q, want %q and %q", cause, fixes, c.cause, c.fix)
		}
	}
}
