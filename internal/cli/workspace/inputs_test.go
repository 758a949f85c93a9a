package workspace

import (
	"io"
	"path/filepath"
	"slices"
	"testing"

	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/internal/cli/watch"
	"github.com/facet-engine/facet/internal/testenv"
)

func TestInputsReachOutsideTheProject(t *testing.T) {
	root := testenv.Tree(t, map[string]string{
		"game/project.json":      `{"project_name": "Game", "gem_names": ["Trees", "Wind"], "external_subdirectories": ["../Trees", "../Wind", "../Later"]}`,
		"game/go.mod":            "module game\nreplace example.com/lib => ../lib\nreplace example.com/engine => ./.facet/engine\n",
		"game/Registry/a.setreg": `{"$import": "../../tuning.json", "Amazon": {"AssetProcessor": {"Settings": {"ScanFolder Top": {"watch": "../top", "recursive": 0}}}}}`,
		"tuning.json":            `{"Speed": 2}`,
		"Trees/gem.json":         `{"gem_name": "Trees"}`,
		"Wind/gem.json":          `{"gem_name": "Wind", "facet": {"modules": {"runtime": {"go": "."}}}}`,
	})
	w, err := Open(t.Context(), filepath.Join(root, "game"), Options{}, io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	got := append(w.codeInputs(), w.dataInputs(gem.Client)...)
	for name, want := range map[string]bool{
		"Trees/gem.json": true, "Trees/Assets": true, "Trees/Registry": true, "Wind": true, "Later/gem.json": true, "lib": true, "tuning.json": true,
		"Trees": false, "game/.facet/engine": false, "top": false,
	} {
		if slices.Contains(got, watch.Input{Path: filepath.Join(root, name)}) != want {
			t.Errorf("%s is watched whole: want %v", name, want)
		}
	}
	if !slices.Contains(got, watch.Input{Path: filepath.Join(root, "top"), Shallow: true}) {
		t.Errorf("the shallow scan folder is not among %v", got)
	}
}

func TestOnlyTheClientHasTheProjectsMain(t *testing.T) {
	for mains, want := range map[string][2]string{
		`"main": "window"`:                          {"window", "."},
		`"main": "window", "server_main": "daemon"`: {"window", "daemon"},
	} {
		dir := testenv.Tree(t, map[string]string{"project.json": `{"project_name": "Game", "facet": {` + mains + `}}`})
		w, err := Open(t.Context(), dir, Options{}, io.Discard)
		if err != nil {
			t.Fatal(err)
		}
		for i, kind := range []gem.Kind{gem.Client, gem.Server} {
			if target, err := w.target(gameRole(kind)); err != nil || filepath.Base(target.Main) != want[i] {
				t.Errorf("%s: the %v has the main %q, and %v", mains, kind, target.Main, err)
			}
		}
	}
}
