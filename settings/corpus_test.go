package settings

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/internal/testenv"
)

func TestCorpusFoldersMergeAsExpected(t *testing.T) {
	corpus := testenv.Shared(t, "corpus")
	data, err := os.ReadFile(filepath.Join(corpus, "expected", "registry.json"))
	if err != nil {
		t.Fatal(err)
	}
	var rows []struct {
		Folder, Platform    string
		Tags, Files, Failed []string
		Settings            json.RawMessage
	}
	if err := json.Unmarshal(data, &rows); err != nil {
		t.Fatal(err)
	}
	for _, row := range rows {
		t.Run(row.Folder, func(t *testing.T) {
			folder := Source{FS: os.DirFS(corpus), Path: row.Folder, Name: "."}
			selection := Selection{Specializations: row.Tags, Platform: row.Platform}
			files, err := selection.files(folder)
			if err != nil || !slices.EqualFunc(files, row.Files, func(c candidate, path string) bool { return c.path == path }) {
				t.Errorf("files = %v, %v; want %v", files, err, row.Files)
			}
			var r Registry
			var failed []string
			for _, p := range r.MergeFolder(folder, selection) {
				failed = append(failed, p.Position.File)
			}
			if !slices.Equal(failed, row.Failed) {
				t.Errorf("failed = %v, want %v", failed, row.Failed)
			}
			want, err := jsondoc.Parse("", row.Settings, jsondoc.Options{})
			if err != nil || !r.root.Equal(want) {
				t.Errorf("the settings differ (%v): got %s", err, r.root)
			}
		})
	}
}
