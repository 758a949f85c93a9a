package build

import (
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/facet-engine/facet/internal/testenv"
)

func TestTheEnginesNeedsAreThoseThatGoFinds(t *testing.T) {
	engine, files, err := Engine("").module()
	if err != nil {
		t.Fatal(err)
	}
	var packages []string
	for name := range strings.FieldsSeq("entity gemtest editor launch launch/tools gem/cabi gems/webeditor gems/metrics gems/relay gems/multiplayer gems/directory gems/window gems/window/client") {
		packages = append(packages, EngineModule+"/"+name)
	}
	moduleOf, found := map[string]string{}, map[string]map[string]bool{}
	for _, goos := range []string{"linux", "windows"} {
		list := exec.Command("go", append([]string{"list", "-deps", "-f", `{{.ImportPath}} {{with .Module}}{{.Path}}{{else}}std{{end}} {{join .Deps " "}}`}, packages...)...)
		list.Dir, list.Env = testenv.Root(t), append(os.Environ(), "GOOS="+goos)
		out, err := list.Output()
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(out)) { // each package follows its imports
			words := strings.Fields(line)
			if moduleOf[words[0]] = words[1]; found[words[0]] == nil {
				found[words[0]] = map[string]bool{}
			}
			for _, imported := range words[2:] {
				if m := moduleOf[imported]; m != "" && m != "std" && m != EngineModule {
					found[words[0]][m] = true
				}
			}
		}
	}
	for _, name := range packages {
		if got := engine.needs(files, []string{name}); !maps.Equal(got, found[name]) {
			t.Errorf("%s needs %v, and go finds %v; correct needsOf", name, slices.Sorted(maps.Keys(got)), slices.Sorted(maps.Keys(found[name])))
		}
	}
}

func TestAModuleGainsOnlyWhatItImports(t *testing.T) {
	engine := checkout(t, map[string]string{"one/a.go": `package one; import "example.com/a/x"`, "two/b.go": `package two; import "example.com/b"`})
	for _, c := range []struct{ goMod, want, not string }{
		{"go 1.21\ntoolchain go1.22.0\n", "a v1.2.0", "example.com/b|toolchain"},
		{"go 1.21\ntoolchain go1.99.0\n", "toolchain go1.99.0", "example.com/b"},
		{"require example.com/a v1.1.0\nexclude example.com/a v1.2.0\n", "example.com/a v1.1.0", "example.com/b"},
	} {
		dir := testenv.Tree(t, map[string]string{
			"go.mod": "module example.com/game\n" + c.goMod, "a_test.go": `package a; import "` + EngineModule + `/one"`,
			"other/go.mod": "", "other/b.go": `package b; import "` + EngineModule + `/two"`,
		})
		m, err := FindGoModule(dir)
		if err != nil || m.UseEngine(engine, dir) != nil || m.RequireImports(engine) != nil {
			t.Fatal("the module was not changed: ", err)
		}
		mod, _ := m.Format()
		has := func(text string) bool { return strings.Contains(string(mod), text) }
		if !has(c.want) || slices.ContainsFunc(strings.Split(c.not, "|"), has) {
			t.Errorf("want %q and no %q in:\n%s", c.want, c.not, mod)
		}
	}
}

func TestGoFlagsAreReadAsGoReadsThem(t *testing.T) {
	flags := goFlags(`-mod=mod --mod=vendor -race '-ldflags=all=-X a.b=c -s'`)
	if got := []string{flags.get("mod"), flags.get("race"), flags.get("modfile"), flags.ldflags()}; !slices.Equal(got, []string{"vendor", "true", "", "-X a.b=c -s"}) {
		t.Errorf("got %q", got)
	}
}
