package prefab_test

import (
	"encoding/json"
	"log/slog"
	"os"
	"path/filepath"
	"testing"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/builtin"
	"github.com/facet-engine/facet/gems/builtin/editor"
	"github.com/facet-engine/facet/internal/format/assets"
	"github.com/facet-engine/facet/internal/testenv"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/transform"
)

func libraryOf(t *testing.T, folders []string, modules ...gem.Declaration) *prefab.Library {
	t.Helper()
	var types entity.Registry
	for _, declared := range modules {
		module, err := declared.CreateModuleClass()
		if err == nil {
			err = types.Register(declared.Name, module.Components...)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return prefab.NewLibrary(assets.New(folders...), &types, prefab.Options{Logger: slog.New(slog.DiscardHandler)})
}

func TestO3DELevelsRunFromTheirExportsWithEachEntityInItsPlace(t *testing.T) {
	corpus := testenv.Shared(t, "corpus")
	expected, _ := filepath.Glob(filepath.Join(corpus, "expected", "entities", "*.json"))
	if len(expected) == 0 {
		t.Fatal("no expected entities")
	}
	for _, file := range expected {
		t.Run(filepath.Base(file), func(t *testing.T) {
			var want struct {
				File     string
				Folders  []string `json:"scan_folders"`
				Entities []struct {
					Path, Name string
					Position   [3]float64
					EditorOnly bool `json:"editor_only"`
				}
			}
			data, _ := os.ReadFile(file)
			if err := json.Unmarshal(data, &want); err != nil {
				t.Fatal(err)
			}
			folders := []string{corpus}
			for _, folder := range want.Folders {
				folders = append(folders, filepath.Join(corpus, folder))
			}
			flat, err := libraryOf(t, folders, builtin.Gem, editor.Gem).Export(prefab.Ref(want.File))
			if err != nil {
				t.Fatal(err)
			}
			s, err := libraryOf(t, nil, builtin.Gem).Compile("flat", flat)
			if err != nil {
				t.Fatal(err)
			}
			w := newWorld(t)
			spawn(t, w, s)
			unmatched := map[entity.Entity]bool{}
			for e := range w.Entities() {
				unmatched[e] = true
			}
		wanted:
			for _, wanted := range want.Entities {
				wanted.EditorOnly = wanted.EditorOnly && wanted.Path != "ContainerEntity" // the root stays
				for e := range unmatched {
					at := transform.Position(e)
					at.X, at.Y, at.Z = at.X-wanted.Position[0], at.Y-wanted.Position[1], at.Z-wanted.Position[2]
					if !wanted.EditorOnly && e.Name() == wanted.Name && at.Len() < 1e-3 {
						delete(unmatched, e)
						continue wanted
					}
				}
				if !wanted.EditorOnly {
					t.Errorf("there is no %q at %v", wanted.Name, wanted.Position)
				}
			}
			if len(unmatched) > 0 {
				t.Errorf("%d entities too many", len(unmatched))
			}
		})
	}
}
