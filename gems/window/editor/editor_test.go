package editor

import (
	"strings"
	"testing"

	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/window"
	"github.com/facet-engine/facet/gems/window/internal/windowtest"
	"github.com/facet-engine/facet/gemtest"
	"github.com/facet-engine/facet/prefab"
)

func TestACheckOpensTheFilesOfAPrefab(t *testing.T) {
	types := gemtest.New(t, window.Gem).World().Registry()
	for _, c := range []struct{ old, edit, code, want string }{
		{},
		{`"tone.wav"`, `"sheet.png"`, "bad_asset", `main.prefab:7:3: entity "Map": Sound: the sound "sheet.png" cannot be read: its format is unknown; save it again`},
		{`"tone.wav"`, `"gone.wav"`, "missing_asset", `Sound names "gone.wav"`},
		{`"#": 2`, `"#": 4`, "bad_asset", `entity "Map": Tiles: the image "sheet.png" has no frame 4`},
		{`"#": 2`, `"##": 2`, "bad_asset", `"##" matches no cell`},
		{`"Size": [2, 2]`, `"Animations": {"run": {"Frames": [1, 9]}}`, "bad_asset", `entity "Hero": Sprite: the image "sheet.png" has no frame 9`},
	} {
		files := windowtest.Files()
		files["main.prefab"].Data = []byte(strings.Replace(windowtest.Level, c.old, c.edit, 1))
		got := prefab.NewLibrary(files, types, prefab.Options{}).Check("main.prefab", new(checker).check)
		if len(got) != min(len(c.code), 1) || len(got) == 1 && (string(got[0].Code) != c.code || !strings.Contains(got[0].Error(), c.want)) {
			t.Errorf("with %s: got %v, want %s", c.edit, got, c.want)
		}
	}
}

func TestACheckReadsTheSettings(t *testing.T) {
	for width, want := range map[any]int{320: 0, 0: 1, "wide": 1} {
		w := gemtest.Options{Settings: map[string]any{"/Window/Width": width}}.New(t)
		if got := checkSettings(gem.HostOf(w.World())); len(got) != want {
			t.Errorf("a width of %v gives %v", width, got)
		}
	}
}
