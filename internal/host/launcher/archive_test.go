package launcher

import (
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/facet-engine/facet/internal/cli/shipment"
	"github.com/facet-engine/facet/internal/host/plan"
)

func TestEmbeddedDataIsAFileSystem(t *testing.T) {
	dir, from := t.TempDir(), fstest.MapFS{"f": {Data: []byte("some content")}}
	files := shipment.Files{"plan.json": {From: from, Name: "f"}, "assets/Été/it's.txt": {From: from, Name: "f"}}
	if err := files.Archive(filepath.Join(dir, plan.Archive), plan.AssetsDir); err != nil {
		t.Fatal(err)
	}
	data, err := openArchive(os.DirFS(dir))
	if err != nil {
		t.Fatal(err)
	}
	if err := fstest.TestFS(data, "plan.json", "assets/Été/it's.txt"); err != nil {
		t.Error(err)
	}
}
