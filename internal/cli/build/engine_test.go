package build

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/facet-engine/facet"
	"github.com/facet-engine/facet/internal/testenv"
)

func TestEveryFileThatABuildNeedsIsEmbedded(t *testing.T) {
	needed, err := engineFiles(os.DirFS(testenv.Root(t)))
	if err != nil || !slices.Contains(needed, "entity/world.go") {
		t.Fatalf("the checkout's files are %v, %v", needed, err)
	}
	missing := map[string]string{}
	for _, name := range needed {
		if _, err := fs.Stat(facet.Source(), name); err != nil {
			folder, _, _ := strings.Cut(name, "/")
			missing[folder] = name
		}
	}
	for folder, name := range missing {
		t.Errorf("%s is not embedded; add %s to source.go, or to neededInBuilds if no project uses it. "+
			"Names that start with _, and folders with a go.mod, cannot be embedded", name, folder)
	}
}

func checkout(t *testing.T, files map[string]string) Engine {
	files["go.mod"] = "module " + EngineModule + "\n\ngo 1.26.0\n\nrequire (\n\texample.com/a v1.2.0\n\texample.com/b v1.0.0\n)\n"
	files["go.sum"] = "example.com/a v1.2.0 h1:a\n"
	return Engine(testenv.Tree(t, files))
}

func TestUnpackingLeavesExactlyTheEngine(t *testing.T) {
	engine := checkout(t, map[string]string{
		"app/app.go": "new", "app/same.go": "same", "app/app_test.go": "", "app/testdata/a": "", "docs/a.md": "", ".git/HEAD": "", "README.md": "",
	})
	dir := testenv.Tree(t, map[string]string{"app/app.go": "old", "app/same.go": "same", "app/gone.go": "", "gone/gone.go": ""})
	if err := engine.unpack(dir); err != nil {
		t.Fatal(err)
	}
	var got []string
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, _ error) error {
		got = append(got, name)
		return nil
	})
	if want := []string{".", "app", "app/app.go", "app/same.go", "go.mod", "go.sum"}; !slices.Equal(got, want) {
		t.Errorf("unpacked %v, want %v", got, want)
	}
	if text, _ := os.ReadFile(filepath.Join(dir, "app", "app.go")); string(text) != "new" {
		t.Errorf("a file that differed holds %q", text)
	}
}

func TestUnpackingNeverFollowsALink(t *testing.T) {
	other := testenv.Tree(t, map[string]string{"notes.txt": ""})
	link := filepath.Join(t.TempDir(), "engine")
	if err := os.Symlink(other, link); err != nil {
		t.Skip(err)
	}
	err := checkout(t, map[string]string{}).unpack(link)
	if _, lost := os.Stat(filepath.Join(other, "notes.txt")); err == nil || lost != nil {
		t.Errorf("unpacking gave %v, and the file behind the link %v", err, lost)
	}
}

func TestAFolderThatIsNoCheckoutIsRefused(t *testing.T) {
	if err := Engine(t.TempDir()).unpack(t.TempDir()); err == nil || !strings.Contains(err.Error(), "name a checkout") {
		t.Errorf("got %v", err)
	}
}

func TestUsingTheEngine(t *testing.T) {
	engine := checkout(t, map[string]string{"gemtest/a.go": `package gemtest; import "example.com/a/x"`})
	for _, c := range []struct {
		name, goMod, project string
		want                 []string
		unpacked             string
	}{
		{"an empty module", "go 1.21\n", ".", []string{"go 1.26.0", "=> ./.facet/engine", EngineModule + " v0.0.0", "a v1.2.0 // indirect"}, ".facet/engine"},
		{"a project in a subfolder", "", "my game", []string{`=> "./my game/.facet/engine"`}, "my game/.facet/engine"},
		{"other versions", "go 1.27\nrequire example.com/a v1.1.0\nrequire example.com/b v1.5.0\n", ".", []string{"go 1.27", "a v1.2.0\n", "b v1.5.0\n"}, ".facet/engine"},
		{"a tidied module", "replace " + EngineModule + " => ./.facet/engine\n", ".", []string{EngineModule + " v0.0.0"}, ".facet/engine"},
		{"its own checkout", "replace " + EngineModule + " => ../facet\n", ".", []string{"=> ../facet"}, ""},
		{"a published version", "require " + EngineModule + " v1.2.3\n", ".", []string{EngineModule + " v1.2.3"}, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			dir := testenv.Tree(t, map[string]string{"go.mod": "module example.com/game\n" + c.goMod})
			m, err := FindGoModule(filepath.Join(dir, c.project))
			if err != nil {
				t.Fatal(err)
			}
			if err := m.UseEngine(engine, filepath.Join(dir, c.project)); err != nil {
				t.Fatal(err)
			}
			if err := m.RequireImports(engine); err != nil {
				t.Fatal(err)
			}
			mod, sum := m.Format()
			for _, want := range append(c.want, "h1:a") {
				if !strings.Contains(string(mod)+string(sum), want) {
					t.Errorf("no %q in:\n%s%s", want, mod, sum)
				}
			}
			got, err := m.Unpack(engine)
			if c.unpacked == "" && err == nil || c.unpacked != "" && got != filepath.Join(dir, c.unpacked) {
				t.Errorf("unpacked to %q, %v; want %q", got, err, c.unpacked)
			}
		})
	}
}
