package editor_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/facet-engine/facet/app"
	editing "github.com/facet-engine/facet/editor"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/input"
	"github.com/facet-engine/facet/gems/lua"
	"github.com/facet-engine/facet/gemtest"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/internal/format/assets"
	"github.com/facet-engine/facet/internal/testenv"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/tick"
	"github.com/facet-engine/facet/transform"
)

func levelOf(name string) prefab.Ref {
	return prefab.Ref(fmt.Sprintf("Levels/Prefab/Lua_Spawnables_%s/Lua_Spawnables_%[1]s.prefab", name))
}

func TestO3DEsSpawnableLevels(t *testing.T) {
	files := assets.New(testenv.Shared(t, "corpus", "o3de", "AutomatedTesting"))
	for name, want := range map[string]string{
		"EntityClearedOnGameModeExit": "1: flower",
		"NestedSpawn":                 "2: flower",
		"DespawnOnEntityDeactivate":   "1: flower, 2: none",
		"SimpleSpawnDespawn":          "1: flower, 302: none, 302: quit",
	} {
		a, _ := start(t, gem.Client, files)
		w := a.World()
		must(levelOf(name).Spawn(w))
		var events []string
		var flower, was entity.Entity
		for frame := 1; frame < 400 && !slices.Contains(events, fmt.Sprint(frame-1, ": quit")); frame++ {
			if err := tick.Step(w, app.DefaultStep); err != nil {
				t.Fatal(err)
			}
			was, flower = flower, entity.Entity{}
			for e := range w.Entities() {
				if e.Name() == "PinkFlower" && !flower.Alive() {
					flower = e
				}
			}
			if flower != was {
				events = append(events, fmt.Sprint(frame, map[bool]string{true: ": flower", false: ": none"}[flower.Alive()]))
			}
			select {
			case <-w.Handle().Stopping():
				events = append(events, fmt.Sprint(frame, ": quit"))
			default:
			}
		}
		if got := strings.Join(events, ", "); got != want || len(lua.Faults(w)) > 0 {
			t.Errorf("%s: got %q and %v, want %q", name, got, lua.Faults(w), want)
		}
		if pose := transform.World(flower); name == "NestedSpawn" && (pose.Scale != 5 || pose.Rotation.EulerDegrees().Distance(geom.V3(0, 0, 90)) > 1e-6) {
			t.Errorf("the nested flower is at %v", pose)
		}
	}
}

func TestO3DEsLevelsAreSavedWithOnlyTheEdit(t *testing.T) {
	a, _ := start(t, gem.Editor, assets.New(testenv.Shared(t, "corpus", "o3de", "AutomatedTesting")))
	d := must(editing.Open(a, levelOf("SimpleSpawnDespawn"), editing.Options{}))
	defer d.Close()
	original := string(d.Bytes())
	for _, e := range d.Entities() {
		for _, c := range d.Components(e.Key) {
			if string(c.Values["DespawnTime"]) == "5.0" {
				must(d.SetProperty(e.Key, c.Key, "DespawnTime", json.RawMessage("7")))
			}
		}
	}
	if got := string(d.Bytes()); got != strings.Replace(original, `"value": 5.0`, `"value": 7.0`, 1) || got == original {
		t.Errorf("the file is now:\n%s", got)
	}
}

func TestO3DEsInputScripts(t *testing.T) {
	dir := assets.New(filepath.Join(testenv.Shared(t, "corpus", "o3de"), "Gems", "StartingPointInput", "Assets"))
	files := fstest.MapFS{
		"input.json": {Data: []byte(`{"Actions": {"Jump": ["Space"], "Walk": ["KeyW"]}}`)},
		"hear.lua": {Data: []byte(`return { OnActivate = function(self)
			for _, id in ipairs({ { "up", "float" }, { "down", "float" }, { "move", "Vector3" } }) do
				local handler = {}
				for _, event in ipairs({ "Begin", "Updating", "End" }) do
					handler["OnEvent" .. event] = function(_, v)
						NoteBus.Broadcast.OnNote(id[1] .. " " .. event .. " " .. (type(v) == "number" and v or v.y))
					end
				end
				GameplayNotificationBus.Connect(handler, GameplayNotificationId(self.entityId, id[1], id[2]))
			end
		end }`)},
	}
	script := func(name string, values map[string]any) entity.Component {
		name = "Scripts/Input/" + name + ".lua"
		files[name] = &fstest.MapFile{Data: must(fs.ReadFile(dir, name))}
		return lua.New(name, values)
	}
	relay := func(name, from, to string) entity.Component {
		return script(name, map[string]any{"IncomingInputEventName": from, "OutgoingGameplayEventName": to})
	}
	components := []entity.Component{
		lua.New("hear.lua", nil), relay("pressed", "Jump", "Down"), relay("released", "jump", "Up"), relay("held", "Walk", "Y"),
		script("vectorized_combination", map[string]any{"XCoordEventName": "X", "YCoordEventName": "Y", "ZCoordEventName": "Z", "OutgoingGameplayEventName": "Move"}),
	}
	notes := entity.NewWorldBus[func(string)]("Note")
	g := gemtest.Options{Assets: files}.New(t, input.Gem, lua.Gem, gem.Declare("Test", func() *gem.Module { return &gem.Module{Buses: []entity.AnyBus{notes}} }))
	var heard []string
	if err := notes.Connect(g.Context(), func(text string) { heard = append(heard, text) }); err != nil {
		t.Fatal(err)
	}
	e := g.Spawn("Player", components...)
	g.Step(must(input.Play(g.World(), "2 Jump\n1\n2 Walk\n1")))
	faults := lua.Faults(g.World())
	e.Deactivate()
	const want = "down Begin 1, up End 1, down End 0, up Begin 0, move Begin 1, move Updating 1, move End 0"
	if got := strings.Join(heard, ", "); got != want || len(faults) > 0 {
		t.Errorf("heard %s; faults: %v", got, faults)
	}
}
