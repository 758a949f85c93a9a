package shipment

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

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
	if err := filesOf(entries...).Install(t.Context(), dir, build); err != nil {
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
		if err := filesOf("a=2", "game=2", taken).Install(t.Context(), dir, "game"); !errors.Is(err, ErrInTheWay) {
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

func TestAKilledInstallBlocksNothing(t *testing.T) {
	// kill takes some of the steps of an install, and reports whether there are more.
	kill := func(dir string, after int, version string) bool {
		made, _ := readRecord(dir)
		made.settle(dir)
		files := filesOf("game="+version, "data/a="+version, "data/only"+version+"/b=", "zebra="+version)
		steps, err := files.stage(t.Context(), dir, "game", made)
		for _, step := range steps[:min(after, len(steps))] {
			err = errors.Join(err, step())
		}
		if err != nil {
			t.Fatalf("after %d steps: %v", after, err)
		}
		if game := sumOf(filepath.Join(dir, "game")); game != "" && (game != sumOf(filepath.Join(dir, "data/a")) || game != sumOf(filepath.Join(dir, "zebra"))) {
			t.Errorf("after %d steps, the executable is beside another build's files", after)
		}
		return after < len(steps)
	}
	for after, more := 0, true; more; after++ {
		dir := t.TempDir()
		install(t, dir, "game", "game=1", "data/a=1", "zebra=1")
		more = kill(dir, after, "2")
		kill(dir, 4, "3")
		install(t, dir, "game", "game=4", "data/a=4")
		expect(t, dir, "data/a=4", "game=4")
	}
}

func TestInstallsIntoOneFolderTakeTurns(t *testing.T) {
	dir, names := t.TempDir(), []string{"a", "b", "c", "d"}
	for _, version := range []string{"1", "2"} { // the second finds each in the record
		var installs sync.WaitGroup
		for _, name := range names {
			installs.Go(func() {
				if err := filesOf(name+"="+version).Install(t.Context(), dir, name); err != nil {
					t.Error(err)
				}
			})
		}
		installs.Wait()
	}
	expect(t, dir, "a=2", "b=2", "c=2", "d=2")
}
