package prefabdoc_test

import (
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/facet-engine/facet/internal/format/prefabdoc"
	"github.com/facet-engine/facet/internal/testenv"
)

// scanFolders opens a name in the first of the folders that has it.
type scanFolders []string

func (folders scanFolders) Open(name string) (fs.File, error) {
	for _, folder := range folders {
		if f, err := os.DirFS(folder).Open(name); err == nil {
			return f, nil
		}
	}
	return nil, fs.ErrNotExist
}

// corpusLoader finds sources in the folders, and any file by its path in the corpus.
func corpusLoader(t testing.TB, folders []string) *prefabdoc.Loader {
	var fsys scanFolders
	for _, folder := range append(folders, ".") {
		fsys = append(fsys, filepath.Join(testenv.Shared(t, "corpus"), folder))
	}
	return prefabdoc.NewLoader(fsys, nil)
}

func readJSON(t *testing.T, path string, into any) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, into)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestCorpusCountsMatchTheExpectedResults(t *testing.T) {
	type counts struct {
		Entities, Containers int
		EditorOnly           int `json:"editor_only"`
		Problems             map[string]int
	}
	var groups []struct {
		Folders []string `json:"scan_folders"`
		Prefabs map[string]counts
	}
	readJSON(t, testenv.Shared(t, "corpus", "expected", "prefabs.json"), &groups)
	for _, group := range groups {
		loader := corpusLoader(t, group.Folders)
		for _, file := range slices.Sorted(maps.Keys(group.Prefabs)) {
			report := prefabdoc.NewReport(loader.Load(file))
			got := counts{Entities: len(report.Entities), Problems: map[string]int{}}
			for _, e := range report.Entities {
				if e.Container {
					got.Containers++
				}
				if e.EditorOnly {
					got.EditorOnly++
				}
			}
			for _, p := range report.Problems {
				got.Problems[string(p.Kind)]++
			}
			if diff := cmp.Diff(group.Prefabs[file], got); diff != "" {
				t.Errorf("%s (-want +got):\n%s", file, diff)
			}
		}
	}
}

func TestCorpusEntitiesMatchTheExpectedResults(t *testing.T) {
	files, _ := filepath.Glob(filepath.Join(testenv.Shared(t, "corpus", "expected", "entities"), "*.json"))
	if len(files) == 0 {
		t.Fatal("no expected entities")
	}
	for _, file := range files {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".json"), func(t *testing.T) {
			var want struct {
				File     string
				Folders  []string `json:"scan_folders"`
				Entities []prefabdoc.ReportedEntity
			}
			readJSON(t, file, &want)
			got := prefabdoc.NewReport(corpusLoader(t, want.Folders).Load(want.File))
			if diff := cmp.Diff(want.Entities, got.Entities, cmpopts.EquateApprox(0, 1e-4)); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}
