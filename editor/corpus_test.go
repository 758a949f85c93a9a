package editor_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/facet-engine/facet/editor"
	"github.com/facet-engine/facet/internal/testenv"
	"github.com/facet-engine/facet/prefab"
)

func TestCorpusFilesTakeAnEditAndSaveWithOnlyThatChange(t *testing.T) {
	corpus := testenv.Shared(t, "corpus")
	p := startIn(t, "", corpus, filepath.Join(corpus, "o3de", "AutomatedTesting"), filepath.Join(corpus, "multiplayersample"))
	edited := 0
	check(fs.WalkDir(os.DirFS(corpus), ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(name) != ".prefab" {
			return err
		}
		original := string(must(os.ReadFile(filepath.Join(corpus, name))))
		d, err := editor.Open(p.app, prefab.Ref(name), editor.Options{})
		if err != nil {
			if strings.HasPrefix(original, "{") {
				t.Error(err)
			}
			return nil
		}
		defer d.Close()
		if d.Dirty() {
			t.Errorf("%s: opening changed it", name)
		}
		if d.Root() == "" {
			return nil
		}
		root, _ := d.Entity(d.Root())
		must(d.Rename(root.Key, "Renamed here"))
		if strings.Replace(string(d.Bytes()), "Renamed here", root.Name, 1) != original {
			t.Errorf("%s: more than the name changed", name)
		}
		if some := d.Children(root.Key); len(original) < 100_000 {
			must(d.Duplicate(some...))
			must(d.Delete(some...))
		}
		for d.Dirty() {
			must(d.Undo())
		}
		if string(d.Bytes()) != original {
			t.Errorf("%s: undoing did not restore it", name)
		}
		edited++
		return nil
	}))
	if edited < 150 {
		t.Errorf("only %d files were edited", edited)
	}
}
