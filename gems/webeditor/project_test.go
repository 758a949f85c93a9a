package webeditor_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/entity"
	combat "github.com/facet-engine/facet/examples/arena/Gems/Combat"
	match "github.com/facet-engine/facet/examples/arena/Gems/Match"
	matcheditor "github.com/facet-engine/facet/examples/arena/Gems/Match/editor"
	steering "github.com/facet-engine/facet/examples/arena/Gems/Steering"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/builtin"
	builtineditor "github.com/facet-engine/facet/gems/builtin/editor"
	"github.com/facet-engine/facet/gems/internal/webtest"
	"github.com/facet-engine/facet/gems/webeditor"
	"github.com/facet-engine/facet/gems/websettings"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/internal/format/assets"
	"github.com/facet-engine/facet/internal/testenv"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/property"
	"github.com/facet-engine/facet/settings"
	"github.com/facet-engine/facet/tick"
)

const arenaLevel = "Levels/arena.prefab"

type bomb struct{}

func (*bomb) Activate(ctx entity.Context) error {
	tick.After(ctx, "fuse", 50*time.Millisecond, func() { panic("boom") })
	return nil
}

// A hunter refers to entities only while it runs.
type hunter struct {
	Hound entity.ID `facet:"state"`
	Hunt  struct {
		Quarry entity.ID `facet:"state"`
	}
}

func (h *hunter) Activate(ctx entity.Context) error {
	hound, err := ctx.World().Spawn("Rex")
	h.Hound, h.Hunt.Quarry = hound.ID(), ctx.ID()
	return err
}

var hunterType = entity.Define(hunter{}, entity.Descriptor{Name: "Hunter", UUID: "{5E1B8C37-64A2-4D9F-8B03-C7F2A9D41E68}"})

// A sampler has a property of each kind.
type sampler struct {
	On     bool
	Count  int `min:"1" max:"9"`
	Hash   uint64
	Title  string
	Mood   string `enum:"Calm,Angry"`
	Delay  time.Duration
	Offset geom.Vec2
	Turn   geom.Quat
	Tint   geom.Color
	Target entity.ID
	Drop   prefab.Ref
	Notes  property.Asset
	Route  []waypoint
	Prices map[string]int
	Serial int64
	Ratio  float64
	Weight float32
	Spot   geom.Vec3
	Tags   []string
	Chest  chest
}

type chest struct {
	Gold int
	Loot map[string]int
}

type waypoint struct {
	At    geom.Vec3
	Speed float64 `min:"1"`
}

var samplerType = entity.DefineData(sampler{Count: 1, Mood: "Calm", Turn: geom.Quat{W: 1}, Tint: geom.RGB(1, 1, 1), Chest: chest{Loot: map[string]int{"gem": 1}}},
	entity.Descriptor{Name: "Sampler", UUID: "{0F4B7C21-93D5-4E8A-B6F0-2A1C5D7E9B34}"})

var bombType = entity.Define(bomb{}, entity.Descriptor{Name: "Bomb", UUID: "{7D2E9A40-5B18-4C6F-A3D7-E04F81B2C695}"})

// A project is a copy of the arena's data, with what the facet command would choose for it.
type project struct {
	t       testing.TB
	address string
	types   []entity.Type // of its own Gem
	websettings.Editor
}

func newProject(t testing.TB) *project {
	p := &project{t, websettings.DefaultAddress, []entity.Type{samplerType, bombType, hunterType, witnessType}, websettings.Editor{Folder: t.TempDir(), Level: arenaLevel}}
	for _, dir := range []string{"Levels", "Prefabs", "Registry"} {
		if err := os.CopyFS(p.path(dir), os.DirFS(filepath.Join(testenv.Root(t), "examples", "arena", dir))); err != nil {
			t.Fatal(err)
		}
	}
	return p
}

func (p *project) path(name string) string { return filepath.Join(p.Folder, name) }

func (p *project) read(name string) string {
	p.t.Helper()
	text, err := os.ReadFile(p.path(name))
	if err != nil {
		p.t.Fatal(err)
	}
	return string(text)
}

func (p *project) write(name, text string) {
	p.t.Helper()
	if err := os.WriteFile(p.path(name), []byte(text), 0o600); err != nil {
		p.t.Fatal(err)
	}
}

// useCrates has the editor open a level of n boxes.
func (p *project) useCrates(n int) {
	const transform = `"T": {"$type": "{27F1E1A1-8D9D-4C3B-BD3A-AFB9762449C0} TransformComponent", "Id": 1, "Parent Entity": `
	crates := make([]string, n)
	for i := range crates {
		crates[i] = fmt.Sprintf(`"Entity_[%d]": {"Id": "Entity_[%[1]d]", "Name": "Crate %[1]d", "Components": {`+transform+
			`"ContainerEntity", "Transform Data": {"Translate": [%d, %d, 0]}}, "B": {"$type": "EditorBoxShapeComponent", "Id": 2}}}`, i+1, i%100*2, i/100*2)
	}
	p.Level = "Levels/crates.prefab"
	p.write(p.Level, `{"ContainerEntity": {"Id": "ContainerEntity", "Name": "Yard", "Components": {`+transform+`""}}}, "Entities": {`+strings.Join(crates, ",\n")+`}}`)
}

func (p *project) serve(more ...gem.Declaration) *webtest.Server {
	p.t.Helper()
	registry := new(settings.Registry)
	for pointer, value := range map[string]any{websettings.EditorPointer: p.Editor, websettings.AddressPointer: p.address} {
		if err := registry.Set(pointer, value); err != nil {
			p.t.Fatal(err)
		}
	}
	testGem := gem.Declare("Test", func() *gem.Module { return &gem.Module{Components: p.types} })
	config := app.Config{Host: gem.Host{Project: "Arena", Kind: gem.Editor, Settings: registry, Assets: assets.New(p.Folder)}}
	for _, d := range append([]gem.Declaration{builtin.Gem, builtineditor.Gem, combat.Gem, steering.Gem, match.Gem, matcheditor.Gem, testGem, webeditor.Gem}, more...) {
		source := d.Source()
		source.Editor = strings.HasSuffix(d.Name, "Editor")
		config.Modules = append(config.Modules, source)
	}
	return webtest.Start(p.t, config)
}
