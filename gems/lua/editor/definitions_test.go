package editor_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/facet-engine/facet/behavior"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/lua"
	"github.com/facet-engine/facet/gems/lua/editor"
	"github.com/facet-engine/facet/gemtest"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/internal/testenv"
)

type side int

func (side) EnumNames() []string { return []string{"Red", "Blue"} }

type blow struct {
	Amount float64
	By     side
	Path   []geom.Vec3
}

type wounds interface {
	Take(blow) error
	Count(since time.Duration) (int, map[string]entity.ID)
}

var game = gem.Declare("Game", func() *gem.Module {
	return &gem.Module{Buses: []entity.AnyBus{
		behavior.WithProxy(entity.NewBus[wounds]("Wounds"), func(behavior.Forward) any { return nil }),
		entity.NewWorldBus[func(blow)]("Kill"),
		entity.NewKeyedBus[string, func()]("Vector3"),
		entity.NewWorldBus[func()]("No\nos.exit()"),
	}}
})

func definitionFiles(t *testing.T) map[string]string {
	module, err := editor.Gem.CreateModuleClass()
	if err != nil {
		t.Fatal(err)
	}
	defer editor.Gem.DestroyModuleClass(module)
	files := map[string]string{}
	for _, f := range module.Definitions(gemtest.New(t, lua.Gem, game).World()) {
		files[f.Name] = f.Text
	}
	return files
}

func TestDefinitionsNameEachBusAndBuiltIn(t *testing.T) {
	text := definitionFiles(t)[".facet/lua/facet.lua"]
	want := []string{
		"---@class WoundsBus.Event\n---@field Count fun(address: EntityId, duration: number): number, table<string, EntityId>\n---@field Take fun(address: EntityId, blow: editor_test.blow)\n",
		"---@class editor_test.blow\n---@field Amount number\n---@field By number|\"Red\"|\"Blue\"\n---@field Path (Vector3)[]\n",
		"---@class KillBus.Handler\n---@field OnKill? fun(self: any, blow: editor_test.blow)\n",
		"\nWounds = WoundsBus\n", "---@field OnVector3 fun(address: string)\n",
	}
	for _, g := range lua.Globals() {
		if want = append(want, "\n"+g.Name+" = "); g.Name == "Facet" {
			for _, name := range g.Members {
				want = append(want, "\nfunction Facet."+name+"(")
			}
		}
	}
	for _, part := range want {
		if !strings.Contains(text, part) {
			t.Errorf("they lack %q", part)
		}
	}
	for _, part := range []string{"KillBus.Event", "Vector3 = Vector3Bus", "os.exit"} {
		if strings.Contains(text, part) {
			t.Errorf("they have %q", part)
		}
	}
}

func TestTheLanguageServerAcceptsRightScriptsAndFindsMistakes(t *testing.T) {
	server, err := exec.LookPath("lua-language-server")
	if err != nil {
		t.Skip(err)
	}
	files := definitionFiles(t)
	files["right.lua"] = `---@class Door: Script, KillBus.Handler
local Door = { Properties = { Speed = 1 } }
function Door:OnActivate()
    self.ticks = TickBus.Connect(self)
    self.wounds = WoundsBus.Connect(self, self.entityId)
    Wounds.Event.Take(self.entityId, { Amount = 1, By = "Red", Path = { Vector3(1, 2, 3) + Vector3.CreateZero() } })
    local count, by = WoundsBus.Broadcast.Count(2.5)
    TransformBus.Event.SetWorldX(by.first, count + Vector3(1):GetLength() + Vector2().x + FloatEpsilon)
    local root = Facet.Spawn("a.prefab", { Position = Vector3() })
    Facet.After("end", 1, function() Debug.Log(root:ToString(), TickOrder.Last, vector_EntityId()) end)
end
function Door:OnKill(blow) self.ticks:Disconnect(); print(blow.Amount) end
return Door
`
	files["wrong.lua"] = `WoundsBus.Broadcast.Cuont(1)
WoundsBus.Broadcast.Count("soon")
WoundsBus.Event.Count(EntityId())
KillBus.Broadcast.OnKill({ Amount = 1, By = "Green", Path = {} })
WondsBus.Connect({})
os.exit()
`
	dir, logs := testenv.Tree(t, files), t.TempDir()
	result := filepath.Join(logs, "check.json")
	output, _ := exec.Command(server, "--check", dir, "--check_format=json", "--check_out_path", result, "--logpath", logs, "--metapath", logs).CombinedOutput() // it fails, for wrong.lua
	var found map[string][]struct {
		Message string
		Range   struct{ Start struct{ Line int } }
	}
	if text, err := os.ReadFile(result); err != nil || json.Unmarshal(text, &found) != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	var lines []int
	for file, problems := range found {
		for _, p := range problems {
			if lines = append(lines, p.Range.Start.Line+1); !strings.HasSuffix(file, "wrong.lua") {
				t.Errorf("%s:%d: %s", file, p.Range.Start.Line+1, p.Message)
			}
		}
	}
	if slices.Sort(lines); !slices.Equal(slices.Compact(lines), []int{1, 2, 3, 4, 5, 6}) {
		t.Errorf("want a mistake in each line of wrong.lua, and got %+v", found)
	}
}
