package jsondoc_test

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/internal/testenv"
)

var lenient = jsondoc.Options{Comments: true, TrailingCommas: true, TrailingText: true}

func corpusFiles(t testing.TB) []string {
	var paths []string
	for _, tree := range []string{"o3de", "multiplayersample"} {
		err := filepath.WalkDir(testenv.Shared(t, "corpus", tree), func(path string, _ fs.DirEntry, err error) error {
			if slices.Contains([]string{".json", ".prefab", ".setreg", ".setregpatch"}, filepath.Ext(path)) {
				paths = append(paths, path)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return paths
}

func TestCorpusFilesKeepTheirBytesAndOneValueChangesOneLine(t *testing.T) {
	paths, unreadable := corpusFiles(t), 0
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		doc, err := jsondoc.ParseDocument(path, data, lenient)
		if err != nil {
			t.Log(err)
			unreadable++
			continue
		}
		if !bytes.Equal(doc.Bytes(), data) {
			t.Errorf("%s: saving changed it", path)
		}
		leaf := doc.Root
		for leaf.Len() > 0 {
			leaf = leaf.At(leaf.Len() / 2)
		}
		if leaf.Kind() == jsondoc.Object || leaf.Kind() == jsondoc.Array {
			continue
		}
		line := leaf.Position().Line
		leaf.Replace(jsondoc.NewString("changed"))
		before, after := strings.Split(string(data), "\n"), strings.Split(string(doc.Bytes()), "\n")
		if len(before) != len(after) || !strings.Contains(after[line-1], `"changed"`) ||
			!slices.Equal(slices.Delete(before, line-1, line), slices.Delete(after, line-1, line)) {
			t.Errorf("%s: the change was not to line %d alone", path, line)
		}
	}
	// Six prefabs are plain text on purpose, and one settings file has a bad escape.
	if unreadable != 7 {
		t.Errorf("%d of %d files are unreadable, want 7", unreadable, len(paths))
	}
}

func largePrefab(t testing.TB) []byte {
	paths := corpusFiles(t)
	i := slices.IndexFunc(paths, func(path string) bool { return filepath.Base(path) == "NewStarbase.prefab" })
	data, err := os.ReadFile(paths[i])
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestFormatReproducesAFileThatO3DEWrote(t *testing.T) {
	data := largePrefab(t)
	root, err := jsondoc.Parse("", data, jsondoc.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(root.Format(), bytes.TrimSpace(data)) {
		t.Error("the layouts differ")
	}
}

func BenchmarkParse(b *testing.B) {
	data := largePrefab(b)
	b.Run("jsondoc", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			if _, err := jsondoc.Parse("", data, lenient); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("encoding-json", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			var v any
			if err := json.Unmarshal(data, &v); err != nil {
				b.Fatal(err)
			}
		}
	})
}
