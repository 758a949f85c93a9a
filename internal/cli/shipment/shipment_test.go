package shipment

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/facet-engine/facet/internal/format/assets"
	"github.com/facet-engine/facet/internal/testenv"
)

// filesOf takes entries such as "data/a=content".
func filesOf(entries ...string) Files {
	files := Files{}
	for _, entry := range entries {
		name, content, _ := strings.Cut(entry, "=")
		files[name] = File{From: fstest.MapFS{"f": {Data: []byte(content)}}, Name: "f"}
	}
	return files
}

func expect(t *testing.T, dir string, want ...string) {
	t.Helper()
	var got []string
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, _ error) error {
		if content, err := os.ReadFile(filepath.Join(dir, name)); err == nil && name != recordFile {
			got = append(got, name+"="+string(content))
		}
		return nil
	})
	if !slices.Equal(got, want) {
		t.Errorf("the folder holds %v, want %v", got, want)
	}
}

func install(t *testing.T, dir, build string, entries ...string) {
	t.Helper()
	if err := filesOf(entries...).Install(dir, build); err != nil {
		t.Fatal(err)
	}
}

func TestABuildReplacesOnlyItsOwnFiles(t *testing.T) {
	dir := testenv.Tree(t, map[string]string{"data/save": "mine"})
	install(t, dir, "game", "game=1", "data/old/a=1", "data/edited=1")
	install(t, dir, "server", "server=1")
	if err := os.WriteFile(filepath.Join(dir, "data", "edited"), []byte("mine"), 0o666); err != nil {
		t.Fatal(err)
	}
	for _, taken := range []string{"data/save=2", "data/edited=2", "server=1", "data=2"} {
		if err := filesOf("a=2", "game=2", taken).Install(dir, "game"); !errors.Is(err, ErrInTheWay) {
			t.Errorf("installing %s gave %v", taken, err)
		}
		expect(t, dir, "data/edited=mine", "data/old/a=1", "data/save=mine", "game=1", "server=1")
	}
	install(t, dir, "game", "game=2")
	expect(t, dir, "data/edited=mine", "data/save=mine", "game=2", "server=1")
	if _, err := os.Stat(filepath.Join(dir, "data", "old")); err == nil {
		t.Error("an emptied folder is left")
	}
}

func TestOnlyAssetsAreShipped(t *testing.T) {
	files := map[string]string{}
	for name := range strings.FieldsSeq(`Levels/a.prefab Sounds/it's.ogg project.json go.sum .env .git/HEAD user/save Registry/a.setreg
		Gems/A/gem.json Gems/A/a.GO Gems/A/a.c Gems/A/testdata/x.png Gems/A/liba.so vendor/x/y.txt`) {
		files[name] = ""
	}
	dir := testenv.Tree(t, files)
	install(t, filepath.Join(dir, "out"), "game", "game=", "data/assets/Levels/a.prefab=")
	install(t, dir, "server", "server=")
	all, _ := assets.New(dir).Files()
	var got []string
	for _, f := range Assets(all) {
		got = append(got, f.Name)
	}
	if want := []string{"Levels/a.prefab", "Sounds/it's.ogg"}; !slices.Equal(got, want) {
		t.Errorf("shipped %v, want %v", got, want)
	}
}
