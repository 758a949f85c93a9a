package scaffold

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/internal/testenv"
	"github.com/facet-engine/facet/project"
	"github.com/facet-engine/facet/transform"
)

func TestRegisteringInAnyShapeOfModule(t *testing.T) {
	const both = "import (\n\t\"ENGINE/entity\"\n\t\"ENGINE/gem\"\n)\n"
	for _, c := range []struct{ name, source, want string }{
		{"one line", both + "var m = gem.Module{Components: []entity.Type{A}}", "{A, NewType}"},
		{"a trailing comma", both + "var m = gem.Module{Components: []entity.Type{A,}}", "{A, NewType}"},
		{"comments", both + "var m = gem.Module{Components: []entity.Type{\nA, // first\n}}", "\tA, // first\n\tNewType,\n"},
		{"a variable", both + "var m = gem.Module{Components: types}", "append(types, NewType)"},
		{"nil", both + "var m = gem.Module{Components: nil}", "Components: []entity.Type{NewType}"},
		{"no list", both + "var m = gem.Module{Singleton: true}", "true, Components: []entity.Type{NewType}"},
		{"new", "import \"ENGINE/gem\"\nvar m = new(gem.Module)", "&gem.Module{Components: []entity.Type{NewType}}"},
		{"no import", "import (\n\"ENGINE/gem\"\n)\nvar m = gem.Module{}", "/entity\"\n"},
		{"other names", "import (e \"ENGINE/entity\"; g \"ENGINE/gem\")\nvar m = g.Module{}", "[]e.Type{NewType}"},
		{"two modules", both + "var m = gem.Module{}\nvar Gem = f(gem.Module{Components: x})", "append(x, NewType)"},
		{"Windows line ends", strings.ReplaceAll(both, "\n", "\r\n") + "var m = gem.Module{}", "{NewType}}\r\n"},
		{"no module", both + "var m = other.Module{}", "in 0 places"},
	} {
		t.Run(c.name, func(t *testing.T) {
			dir := testenv.Tree(t, map[string]string{"gem.go": "package p\n" + strings.ReplaceAll(c.source, "ENGINE", "github.com/facet-engine/facet")})
			p, err := readPackage(os.DirFS(dir), dir, ".")
			if err != nil {
				t.Fatal(err)
			}
			_, text, err := p.register("Components", "NewType")
			if err != nil {
				text = []byte(err.Error())
			}
			if !strings.Contains(string(text), c.want) {
				t.Errorf("no %q in:\n%s", c.want, text)
			}
		})
	}
}

func contentOf(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == ".facet" {
			return fs.SkipDir
		}
		text, _ := os.ReadFile(path) // a folder counts as empty
		files[path] = string(text)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestWhatIsRefusedChangesNothing(t *testing.T) {
	dir := testenv.Tree(t, map[string]string{".gitignore": "mine", "Gems/Taken/notes.txt": ""})
	types := new(entity.Registry)
	must := func(_ Result, err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	open := func() Scaffolder {
		p, err := project.Open(dir, project.Options{})
		must(Result{}, err)
		return Scaffolder{Project: p, BuiltIn: types}
	}
	must(Result{}, types.Register("Facet", transform.Type))
	must(NewProject(t.Context(), dir, Empty, "", ""))
	must(open().NewGem(t.Context(), "Weather", Go))
	must(open().NewGem(t.Context(), "Wind", C))
	must(open().NewComponent(t.Context(), "Weather", "Forecast", entity.System))
	must(Result{}, os.WriteFile(filepath.Join(dir, "Gems", "Weather", "Snow_test.go"), []byte("package weather"), 0o666))
	must(Result{}, os.WriteFile(filepath.Join(dir, "Levels", "main", "main.prefab"), []byte("{broken"), 0o666))
	before := contentOf(t, dir)
	if got := before[filepath.Join(dir, ".gitignore")]; got != "mine" {
		t.Errorf(".gitignore became %q", got)
	}
	check := func(want string) func(Result, error) {
		return func(_ Result, err error) {
			t.Helper()
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q", err, want)
			}
			if !maps.Equal(before, contentOf(t, dir)) {
				t.Fatalf("the project changed, after: %v", err)
			}
		}
	}
	check("a project already")(NewProject(t.Context(), dir, Empty, "", ""))
	check("path of the Go module")(NewProject(t.Context(), filepath.Join(dir, "sub"), Empty, "not a path", ""))
	check("name a checkout")(NewProject(t.Context(), filepath.Join(dir, "sub"), Empty, "", "nowhere"))
	for name, want := range map[string]string{
		"Range": "keyword", "Main": "meaning of its own", "weather": "named Weather already", "taken": "exists", "Facet": "engine's own",
		"../Up": "letters and digits", "": "letters and digits", "Aux": "Windows", "Météo": "ASCII",
	} {
		check(want)(open().NewGem(t.Context(), name, Go))
	}
	check("--lang")(open().NewGem(t.Context(), "Sun", "rust"))
	for name, want := range map[string]string{
		"rain": "write Rain", "Gem": "declares Gem", "FORECAST": "named Forecast already", "Wind": "Gem Wind has", "Snow": "exists",
		transform.Type.Name(): "Facet has", "Rain_test": "letters and digits", "Hail": "main.prefab",
	} {
		check(want)(open().NewComponent(t.Context(), "Weather", name, entity.Standard))
	}
	check("main.prefab")(open().NewComponent(t.Context(), "Weather", "Cloud", entity.Editor))
	check("not a standard component")(open().NewComponent(t.Context(), "Weather", "Forecast", entity.Editor))
	check("did you mean Weather")(open().NewComponent(t.Context(), "Wether", "Rain", entity.Standard))
	check("no runtime module in Go")(open().NewComponent(t.Context(), "Wind", "Gust", entity.Standard))
}
