package editor_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"strings"
	"testing"

	"github.com/facet-engine/facet/app"
	editing "github.com/facet-engine/facet/editor"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/builtin"
	builtineditor "github.com/facet-engine/facet/gems/builtin/editor"
	"github.com/facet-engine/facet/gems/lua"
	"github.com/facet-engine/facet/gems/lua/editor"
	"github.com/facet-engine/facet/internal/format/assets"
	"github.com/facet-engine/facet/prefab"
)

// start returns an application, and its log.
func start(t *testing.T, kind gem.Kind, files fs.FS, more ...gem.Source) (*app.App, *strings.Builder) {
	t.Helper()
	log := new(strings.Builder)
	a := must(app.Start(app.Config{
		Host: gem.Host{Kind: kind, Assets: files}, Logger: slog.New(slog.NewTextHandler(log, nil)),
		Modules: append(more, builtin.Gem.Source(), builtineditor.Gem.Source(), lua.Gem.Source(), editor.Gem.Source()),
	}))
	t.Cleanup(func() { _ = a.Stop() })
	return a, log
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// plays spawns a prefab's text, and returns what its script logs.
func plays(t *testing.T, text []byte) string {
	t.Helper()
	a, log := start(t, gem.Client, assets.New("testdata"))
	must(must(a.Prefabs().Compile("unsaved.prefab", text)).Spawn(a.World()))
	_, said, _ := strings.Cut(log.String(), "turret: ")
	said, _, _ = strings.Cut(said, `"`)
	if said == "" {
		t.Fatal(log)
	}
	return said
}

const asStored = "0 true Hall 3 0.5 Target prefabs/shell.prefab sounds/bang.wav 2 Target 7"

func TestO3DEsFormIsExported(t *testing.T) {
	a, _ := start(t, gem.Client, assets.New("testdata"))
	if problems := a.Prefabs().Check("o3de.prefab"); len(problems) != 1 || !strings.Contains(problems.Error(), "property Matrix is of a class that Facet lacks") {
		t.Errorf("the problems are %v", problems)
	}
	for _, text := range [][]byte{must(os.ReadFile("testdata/o3de.prefab")), must(a.Prefabs().Export("o3de.prefab"))} {
		if got := plays(t, text); got != asStored {
			t.Errorf("the script has %s", got)
		}
	}
}

func shown(d *editing.Document, key editing.Key) (c editing.Component) {
	return d.Components(key)[len(d.Components(key))-1]
}

func TestTheInspectorEditsAScriptsProperties(t *testing.T) {
	a, _ := start(t, gem.Editor, assets.New("testdata"))
	for _, c := range []struct{ file, within string }{{"o3de.prefab", ""}, {"native.prefab", ""}, {"placed.prefab", "Instance_[1]/"}} {
		t.Run(c.file, func(t *testing.T) {
			d := must(editing.Open(a, prefab.Ref(c.file), editing.Options{}))
			defer d.Close()
			turret, original := editing.Key(c.within+"Entity_[1]"), string(d.Bytes())
			before := shown(d, turret)
			var fields []string
			for f := range before.Form.Properties() {
				fields = append(fields, fmt.Sprint(f.Name, " ", f.Type.Kind))
			}
			speed := before.Form.Field("Speed")
			if len(fields) != 12 || fields[1] != "Speed float" || speed.Doc != "Turns a second" || speed.Max != 10 || len(before.Problems) > 0 ||
				string(before.Values["Script"]) != `"Scripts/Turret.lua"` || string(before.Values["Shell"]) != `"Prefabs/Shell.prefab"` {
				t.Errorf("it shows %q, %s and %q", fields, before.Values, before.Problems)
			}
			for name, value := range map[string]string{"Speed": "11", "Offset": `"up"`, "Target": `"Entity_[9]"`} {
				if _, err := d.SetProperty(turret, before.Key, name, json.RawMessage(value)); !errors.Is(err, editing.ErrInvalid) {
					t.Errorf("setting %s to %s gave %v", name, value, err)
				}
			}
			edits := [][2]string{
				{"Speed", "2.5"}, {"Armed", "false"}, {"Room", `"Yard"`}, {"Offset", "[0.0,0.0,4.0]"}, {"Tint", "[0.0,0.25,0.0,1.0]"},
				{"Target", `"` + string(turret) + `"`}, {"Shell", `""`}, {"Sound", `""`}, {"Delays", "[1.0,2.0,3.0]"},
				{"Friends", `["` + string(turret) + `"]`}, {"Barrel", `{"Length":8.0,"Tip":{"Size":1.0}}`},
			}
			for _, edit := range edits {
				must(d.SetProperty(turret, before.Key, edit[0], json.RawMessage(edit[1])))
				if got := string(shown(d, turret).Values[edit[0]]); got != edit[1] {
					t.Errorf("%s is %s, want %s", edit[0], got, edit[1])
				}
			}
			edited := string(d.Bytes())
			if got := plays(t, d.Bytes()); got != "2.5 false Yard 4 0.25 Turret   3 Turret 8" {
				t.Errorf("the edited script has %s", got)
			}
			if overridden := shown(d, turret).Overridden; (len(overridden) == len(edits)) != (c.within != "") {
				t.Errorf("overridden: %v", overridden)
			}
			if c.file == "o3de.prefab" && !strings.Contains(edited, `"$type": "Matrix3x3"`) {
				t.Error("a value that Facet cannot show was lost")
			}
			for range edits {
				must(d.Undo())
			}
			if string(d.Bytes()) != original {
				t.Errorf("after undoing:\n%s", d.Bytes())
			}
			for range edits {
				must(d.Redo())
			}
			if string(d.Bytes()) != edited {
				t.Errorf("after redoing:\n%s", d.Bytes())
			}
		})
	}
}

func TestAnEditChangesOnlyItsOwnLine(t *testing.T) {
	a, _ := start(t, gem.Editor, assets.New("testdata"))
	d := must(editing.Open(a, "o3de.prefab", editing.Options{}))
	defer d.Close()
	original := string(d.Bytes())
	must(d.SetProperty("Entity_[1]", "Script", "Room", json.RawMessage(`"Yard"`)))
	if got := string(d.Bytes()); got != strings.Replace(original, "Hall", "Yard", 1) {
		t.Errorf("the file is now:\n%s", got)
	}
}

func TestACopyRefersToTheCopies(t *testing.T) {
	a, _ := start(t, gem.Editor, assets.New("testdata"))
	d := must(editing.Open(a, "o3de.prefab", editing.Options{}))
	defer d.Close()
	copies := must(d.Duplicate("Entity_[1]", "Entity_[2]")).Created
	if got := string(shown(d, copies[0]).Values["Target"]); got != `"`+string(copies[1])+`"` {
		t.Errorf("the copy's target is %s, and the copies are %v", got, copies)
	}
}

func TestANewComponentIsWrittenAsO3DEDoes(t *testing.T) {
	a, _ := start(t, gem.Editor, assets.New("testdata"))
	d := must(editing.Open(a, "native.prefab", editing.Options{}))
	defer d.Close()
	key, _, err := d.AddComponent("Entity_[2]", "ScriptEditorComponent")
	if err != nil {
		t.Fatal(err)
	}
	must(d.SetProperty("Entity_[2]", key, "Script", json.RawMessage(`"LuaScripts/Spawnables/NestedSpawner.lua"`)))
	if c := shown(d, "Entity_[2]"); len(c.Values) != 1 || len(c.Problems) != 1 {
		t.Errorf("a script that is missing shows %s and %q", c.Values, c.Problems)
	}
	// These are the ids that O3DE gives to those paths.
	want := []string{"{0246B6C4-BC01-5DDB-B010-492C316C8DDE}", "luascripts/spawnables/nestedspawner.luac"}
	text := string(d.Bytes())
	must(d.SetProperty("Entity_[2]", key, "Script", json.RawMessage(`"Scripts/Turret.lua"`)))
	must(d.SetProperty("Entity_[2]", key, "Shell", json.RawMessage(`"Assets/Prefabs/PinkFlower.prefab"`)))
	for _, part := range append(want, "{80C0CF4E-9A5E-544B-B89E-BC980175A259}", "3875079122", "AzFramework::Scripts::SpawnableScriptAssetRef") {
		if !strings.Contains(text+string(d.Bytes()), part) {
			t.Errorf("%s is not in:\n%s", part, d.Bytes())
		}
	}
}

func TestCheckFindsMistakesInScriptsAndTheirValues(t *testing.T) {
	a, _ := start(t, gem.Editor, assets.New("testdata"))
	module := must(lua.Gem.CreateModuleClass())
	problems := module.Check(gem.HostOf(a.World()))
	if len(problems) != 1 || !strings.Contains(problems[0].Error(), "Broken.lua:3") {
		t.Errorf("the scripts have %v", problems)
	}
	text := string(must(os.ReadFile("testdata/native.prefab")))
	for change, want := range map[[2]string]string{
		{`"Speed": 0`, `"Speed": 11`}:     "Speed is 11",
		{`"Speed": 0`, `"Speed": "fast"`}: "Speed is not a number",
		{"shell.prefab", "none.prefab"}:   "none.prefab",
		{"Turret.lua", "None.lua"}:        "None.lua",
	} {
		found := a.Prefabs().CheckBytes("native.prefab", []byte(strings.Replace(text, change[0], change[1], 1)), module.CheckComponent)
		if len(found) != 1 || !strings.Contains(found.Error(), want) {
			t.Errorf("%s: %v", change[1], found)
		}
	}
}
