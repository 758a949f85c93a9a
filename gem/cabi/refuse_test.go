package cabi

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/include"
	"github.com/facet-engine/facet/internal/testenv"
)

const emptyGem = `static const FacetModuleClass c = {0}; FACET_DECLARE_MODULE_CLASS(c)`

func write(t testing.TB, name string, content []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, content, 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func (h *host) refuses(library string, cause error, wanted ...string) {
	h.Helper()
	h.must(h.Add(gem.Source{Name: library, Path: library}))
	_, err := h.Load(library, gem.LoadOptions{})
	mentions(h, err, append(wanted, library+": ")...)
	if cause != nil && !errors.Is(err, cause) {
		h.Errorf("%v is not %v", err, cause)
	}
	if len(h.Modules()) != 1 {
		h.Errorf("%s stayed loaded", library)
	}
}

func TestBadLibrariesAreRefusedWithCauseAndCure(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("skipped: these libraries are made with ELF tools")
	}
	type maker func(*testing.T) string
	text := func(text string, flags ...string) maker {
		return func(t *testing.T) string { return compileText(t, text, flags...) }
	}
	file := func(name string, flags ...string) maker {
		return func(t *testing.T) string { return testenv.Compile(t, "testdata/"+name, flags...) }
	}
	cases := []struct {
		name        string
		library     maker
		is          error
		cause, cure string
	}{
		{"missing", func(t *testing.T) string { return filepath.Join(t.TempDir(), "gone.so") }, gem.ErrNotFound, "no such file", "build the Gem"},
		{"a folder", (*testing.T).TempDir, gem.ErrNotAGem, "not a file", "name the Gem's built library"},
		{"text", func(t *testing.T) string { return write(t, "a.so", []byte("hi\n")) }, gem.ErrNotAGem, "not a dynamic library", "name the Gem's built library"},
		{"an object file", text(emptyGem, "-c"), gem.ErrNotAGem, "object file", "link it with -shared"},
		{"another library", text("int answer(void) { return 42; }"), gem.ErrNotAGem, "no InitializeDynamicModule", "FACET_DECLARE_MODULE_CLASS"},
		{"short of an entry point", text(emptyGem, "-DDestroyModuleClass=Other"), gem.ErrNotAGem, "no DestroyModuleClass", "FACET_DECLARE_MODULE_CLASS"},
		{"another engine's", text(`FACET_EXPORT long InitializeDynamicModule(void) { return 1; } FACET_EXPORT void CreateModuleClass(void) { abort(); }
			FACET_EXPORT void DestroyModuleClass(void) { abort(); } FACET_EXPORT void UninitializeDynamicModule(void) { abort(); }`),
			gem.ErrNotAGem, "did not return FACET_ABI_TAG", "build it against facet.h"},
		{"a newer ABI", func(t *testing.T) string {
			newer := strings.Replace(include.Header(), "FACET_ABI_VERSION 2", "FACET_ABI_VERSION 3", 1)
			return compileText(t, `static FacetStatus start(const FacetContext *ctx) { abort(); }
				static const FacetModuleClass c = {.initialize = start}; FACET_DECLARE_MODULE_CLASS(c)`, "-include", write(t, "facet.h", []byte(newer)))
		}, gem.ErrIncompatible, "version 3 of the C ABI, and this program has version 2", "upgrade Facet"},
		{"another processor", func(t *testing.T) string {
			content, _ := os.ReadFile(compileText(t, emptyGem))
			content[18] = 43 // e_machine
			return write(t, "sparc.so", content)
		}, gem.ErrIncompatible, "SPARC", "build it for " + runtime.GOARCH},
		{"an unresolved symbol", text("void absent(void); FACET_EXPORT void f(void) { absent(); }" + emptyGem), gem.ErrIncompatible, "absent", "link it with every library"},
		{"packed structs", file("gem.c", "-fpack-struct", "-w"), nil, `Mover: field "Mode": it is not aligned`, "without packing"},
		{"a constructor that aborts", text("__attribute__((constructor)) static void f(void) { abort(); }" + emptyGem), gem.ErrDamaged, "SIGABRT", "correct its constructors"},
		{"a constructor that exits", text("__attribute__((constructor)) static void f(void) { exit(0); }" + emptyGem), gem.ErrDamaged, "exit status 0", "correct its constructors"},
		{"a constructor that throws", file("gem.cpp", `-DTHROW_IN="constructor"`), gem.ErrDamaged, "thrown in constructor", "correct its constructors"},
		{"a throw in initialize", file("gem.cpp", `-DTHROW_IN="initialize"`), nil, "InitializeDynamicModule: thrown in initialize", "correct that, or disable the Gem"},
		{"a throw in create", file("gem.cpp", `-DTHROW_IN="create"`), nil, "CreateModuleClass: thrown in create", "correct that, or disable the Gem"},
		{"a Rust panic", file("gem.rs", "--cfg=panics"), nil, "InitializeDynamicModule: it panicked", "correct that, or disable the Gem"},
		{"a silent failure", text(`static FacetStatus start(const FacetContext *ctx) { return 1; }
			static const FacetModuleClass c = {.initialize = start}; FACET_DECLARE_MODULE_CLASS(c)`), nil, "without saying why", "facet_fail"},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) { newHost(t).refuses(c.library(t), c.is, c.cause, c.cure) })
	}
}

func TestALibraryThatNeverFinishesOpeningIsRefused(t *testing.T) {
	defer func(usual time.Duration) { trialTimeout = usual }(trialTimeout)
	h, library := newHost(t), compileText(t, "__attribute__((constructor)) static void f(void) { for (;;) pause(); }"+emptyGem)
	trialTimeout = time.Second
	h.refuses(library, gem.ErrDamaged, "had not finished after 1s", "move that work")
}

func TestALibraryCutAtAnyLengthIsRefused(t *testing.T) {
	h := newHost(t)
	whole, err := os.ReadFile(testenv.Compile(t, "testdata/gem.c"))
	h.must(err)
	for length := 0; length < len(whole); length += 1 + min(length/8, 200) {
		h.refuses(write(t, "cut.so", whole[:length]), gem.ErrDamaged, "truncated", "build or copy it again")
	}
	h.refuses(write(t, "cut.so", whole[:len(whole)-1]), gem.ErrDamaged, "truncated")

	if runtime.GOOS == "linux" { // without its table of sections, only the segments show the cut
		bare := bytes.Clone(whole[:len(whole)/2])
		clear(bare[0x28:0x30])
		clear(bare[0x3c:0x40])
		h.refuses(write(t, "bare.so", bare), gem.ErrDamaged, "truncated")
	}
}

func TestBadDescriptionsAreRefused(t *testing.T) {
	cases := []struct{ change, want string }{
		{`c.name = NULL`, "component 1 of the list, which must end with NULL: it has no name"},
		{`c.name = (char *)0x7000dead0000`, "a pointer leads outside"},
		{`list[1] = (void *)0x7000dead0000`, "component 2 of the list, which must end with NULL"},
		{`c.uuid = "42"`, `"42" is not a UUID`},
		{`c.kind = 3`, "Thing: its kind is 3"},
		{`c.size = 0`, `Thing: field "A": it lies outside`},
		{`c.field_count = 0`, "Thing: it has fields, but its field_count is zero"},
		{`c.fields = NULL, c.field_count = c.size = 0, c.defaults = f`, "Thing: it has defaults, but its size is zero"},
		{`bus.message_count = 0`, "Bell: it has messages, but its message_count is zero"},
		{`c.size = -1`, "the limit is 65536"},
		{`c.fields = NULL`, "its list of fields is NULL"},
		{`c.activate = (FacetMethod)0x7000dead0000`, "a pointer leads outside"},
		{`f[0].offset = -4`, "it lies outside"},
		{`f[0].kind = FACET_VEC3`, "a member of 4 bytes cannot be a FACET_VEC3"},
		{`f[0].kind = 99`, "cannot be a kind 99"},
		{`f[0].count = 3`, "cannot be a FACET_INT"},
		{`f[0].flags = 2`, "its flags are 0x2"},
		{`f[0].min = 1, f[0].max = 5`, "the default of A: 0 is too small"},
		{`f[1].offset = 0`, `field "B": it overlaps "A"`},
		{`f[1].name = "A"`, `two fields are named "A"`},
		{`f[1].count = 1`, "an array cannot hold strings"},
		{`list[1] = &c`, "give one a new UUID"},
		{`m->flags = 8`, "the module's flags are 0x8"},
		{`f[0].kind = FACET_ANY`, "describe it with FACET_SAVED"},
		{`c.load = (FacetMethod)0x7000dead0000`, "a pointer leads outside"},
		{`bus.name = NULL`, "bus 1 of the list, which must end with NULL"},
		{`bus.name = "Price"`, `two buses are named "Price"`},
		{`bus.address = FACET_VEC3`, "its address is a vec3"},
		{`bus.flags = 2`, "Bell: its flags are 0x2"},
		{`ring.args = "int, flot"`, `Bell: message "Ring": "flot" is not a kind; use "float"`},
	}
	var changes strings.Builder
	for i, c := range cases {
		fmt.Fprintf(&changes, "case %d: %s; break;\n", i, c.change)
	}
	h, library := newHost(t), compileText(t, `
		typedef struct { int32_t a; const char *b; } Thing;
		static FacetField f[] = {FACET_PROPERTY(Thing, a, FACET_INT, "A", NULL), FACET_PROPERTY(Thing, b, FACET_STRING, "B", NULL)};
		static FacetComponent c = {.name = "Thing", .uuid = "00000000-0000-4000-8000-000000000041", .size = sizeof(Thing), .fields = f, .field_count = 2};
		static const FacetComponent *list[] = {&c, NULL, NULL};
		static FacetSignature ring = {"Ring", "int", NULL};
		static FacetBus bus = {.name = "Bell", .messages = &ring, .message_count = 1};
		static const FacetBus *const buses[] = {&bus, NULL};
		static FacetStatus create(const FacetContext *ctx, FacetModule *m) {
			FacetValue which = facet_int(0);
			ctx->env->setting(ctx, "/Which", &which);
			switch (which.as.integer) {`+changes.String()+`}
			return FACET_OK;
		}
		static const FacetModuleClass module_class = {.components = list, .create = create, .buses = buses};
		FACET_DECLARE_MODULE_CLASS(module_class)`)
	for i, c := range cases {
		h.must(h.settings.Set("/Which", i))
		_, err := h.Load(library, gem.LoadOptions{})
		mentions(t, err, library, c.want)
	}
	if log := h.log.take(); log != "" {
		t.Errorf("a refused module left something behind: %s", log)
	}
}
