package scaffold

import (
	"go/format"
	"maps"
	"path/filepath"
	"strings"
	"testing"

	"github.com/facet-engine/facet/internal/cli/workspace"
	"github.com/facet-engine/facet/internal/testenv"
)

func TestTheGameBecomesTheProjectsOwn(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "coins")
	if _, err := NewProject(t.Context(), dir, Game, "example.org/mine", ""); err != nil {
		t.Fatal(err)
	}
	w, err := workspace.Open(t.Context(), dir, workspace.Options{}, t.Output())
	if err != nil || len(w.Gems) != 5 {
		t.Fatalf("got %v, want a project of the game and four Gems that it needs", err)
	}
	files := contentOf(t, dir)
	for name, want := range map[string]string{
		levelTestFile: `"example.org/mine/Gems/Game"`, launchersFile: "/gems/window/client", "go.mod": "hajimehoshi/ebiten", "Assets/sheet.png": "PNG",
	} {
		if got := files[filepath.Join(dir, name)]; !strings.Contains(got, want) {
			t.Errorf("no %s in %s:\n%s", want, name, got)
		}
	}
	for name, text := range files {
		if formatted, _ := format.Source([]byte(text)); filepath.Ext(name) == ".go" && (string(formatted) != text || strings.Contains(text, "/internal/")) {
			t.Errorf("%s is not formatted, or imports what a project cannot:\n%s", name, text)
		}
	}
	original, _ := gameFiles.ReadFile("game/Gems/Game/hero.go")
	if id := uuidText.FindString(files[filepath.Join(dir, "Gems", "Game", "hero.go")]); id == "" || id == string(uuidText.Find(original)) {
		t.Errorf("the hero's UUID is %q, want a new one", id)
	}
}

func TestTheGameReplacesNoFile(t *testing.T) {
	dir := testenv.Tree(t, map[string]string{"input.json": "mine"})
	before := contentOf(t, dir)
	if _, err := NewProject(t.Context(), dir, Game, "", ""); err == nil || !strings.Contains(err.Error(), "input.json") {
		t.Errorf("got %v, want an error that names input.json", err)
	}
	if after := contentOf(t, dir); !maps.Equal(before, after) {
		t.Errorf("the folder now has %d files, and had %d", len(after), len(before))
	}
}
