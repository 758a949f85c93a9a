package editor_test

import (
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/debugdraw"
	editing "github.com/facet-engine/facet/editor"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/builtin"
	builtineditor "github.com/facet-engine/facet/gems/builtin/editor"
	"github.com/facet-engine/facet/gems/collision"
	"github.com/facet-engine/facet/gems/collision/editor"
	"github.com/facet-engine/facet/gems/scale"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/internal/testenv"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/problem"
	"github.com/facet-engine/facet/settings"
	"github.com/facet-engine/facet/transform"
)

func start(t *testing.T, kind gem.Kind, assets fs.FS) *app.App {
	t.Helper()
	registry := new(settings.Registry)
	if err := registry.UnmarshalJSON([]byte(`{"Amazon": {"Gems": {"PhysX": {"PhysXSystemConfiguration": {"CollisionConfig": {"Groups": {"GroupPresets": [
		{"Name": "All"},
		{"Name": "NoWater", "Id": {"GroupId": "{11111111-2222-4333-8444-555555555555}"}, "Group": {"Mask": 18446744073709551611}}]}}}}}}}`)); err != nil {
		t.Fatal(err)
	}
	a, err := app.Start(app.Config{
		Host: gem.Host{Kind: kind, Assets: assets, Settings: registry}, Logger: slog.New(slog.DiscardHandler),
		Modules: []gem.Source{builtin.Gem.Source(), builtineditor.Gem.Source(), collision.Gem.Source(), editor.Gem.Source()},
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = a.Stop() })
	return a
}

func TestO3DEsFormsExportColliders(t *testing.T) {
	a := start(t, gem.Client, os.DirFS("testdata"))
	problems := a.Prefabs().Check("yard.prefab")
	if text := fmt.Sprint(problems); len(problems) != 2 || problems.Err() != nil ||
		!strings.Contains(text, `"Statue": its collider is a mesh`) || !strings.Contains(text, `"Shapeless": its shape collider has no shape`) {
		t.Errorf("the problems are %v", problems)
	}
	if _, err := prefab.Ref("yard.prefab").Spawn(a.World()); err != nil {
		t.Fatal(err)
	}
	want := map[string]collision.Collider{
		"Wall":   {Shape: collision.Box(1, 8, 4), Offset: geom.V3(0, 0, 2)},
		"Water":  {Shape: collision.Cylinder(1, 3), Layer: 2},
		"Zone":   {Shape: collision.Sphere(0.5), Trigger: true, SkipQueries: true},
		"Pole":   {Shape: collision.Capsule(0.25, 1), QueriesOnly: true, Rotate: geom.V3(0, 0, 180)},
		"Crate":  {Shape: collision.Box(2, 2, 2), FromShape: true},
		"Hero":   {Shape: collision.Capsule(0.25, 2), Offset: geom.V3(0, 0, 1), Group: "{11111111-2222-4333-8444-555555555555}"},
		"Native": {Shape: collision.Shape{Kind: collision.KindSphere, Size: geom.V3(1, 1, 1), Radius: 0.3, Height: 1}, Trigger: true},
	}
	var hero entity.Entity
	for e := range a.World().Entities() {
		if got, _ := collision.Of(e); got != want[e.Name()] {
			t.Errorf("%s has %+v, want %+v", e.Name(), got, want[e.Name()])
		}
		if delete(want, e.Name()); e.Name() == "Hero" {
			hero = e
		}
	}
	if m := collision.Move(hero, geom.V3(20, 0, 0)); m.Obstacle.Entity.Name() != "Wall" || len(want) > 0 {
		t.Errorf("the hero's move gave %+v, and these are missing: %v", m, want)
	}
}

func TestTheEditorDrawsColliders(t *testing.T) {
	level, err := editing.Open(start(t, gem.Editor, os.DirFS("testdata")), "yard.prefab", editing.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer level.Close()
	var canvas debugdraw.Canvas
	level.Draw(&canvas)
	var got []string
	for _, f := range canvas.Figures {
		if !f.Filled {
			got = append(got, fmt.Sprint(f.Kind, f.Position, f.Size))
		}
	}
	want := []string{
		"box{10 0 2} {1 8 4}", "capsule{0 0 1} {0.5 0.5 2}", "capsule{6 0 1} {0.5 0.5 1}",
		"cylinder{4 0 0} {2 2 3}", "sphere{0 5 0} {0.6 0.6 0.6}", "sphere{2 0 1} {1 1 1}",
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Errorf("drew %q, want %q", got, want)
	}
}

func TestTheCorpusHasCollidersThatRaysHit(t *testing.T) {
	colliders := 0
	for _, project := range []string{"multiplayersample", "o3de/AutomatedTesting", "o3de"} {
		assets := os.DirFS(testenv.Shared(t, "corpus", project))
		a := start(t, gem.Client, assets)
		err := fs.WalkDir(assets, ".", func(name string, _ fs.DirEntry, err error) error {
			if err != nil || path.Ext(name) != ".prefab" || strings.HasPrefix(name, "AutomatedTesting/") {
				return err
			}
			if text, err := fs.ReadFile(assets, name); err != nil || !strings.Contains(string(text), "ColliderComponent") {
				return err
			}
			for _, p := range a.Prefabs().Check(prefab.Ref(name)) {
				if p.Code != "unknown_type" && p.Severity != problem.Note && (strings.Contains(p.Message, "Collider") || strings.Contains(p.Message, "RigidBody") || strings.Contains(p.Message, "CharacterController")) {
					t.Error(p)
				}
			}
			root, err := prefab.Ref(name).Spawn(a.World())
			if err != nil {
				t.Logf("%s: %v", name, err)
				return nil
			}
			colliders += hitEach(t, a.World())
			root.Despawn(a.World())
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	if t.Log(colliders, "colliders"); colliders < 150 {
		t.Error("that is too few")
	}
}

// hitEach drops a ray on each collider, and returns how many there are.
func hitEach(t *testing.T, w *entity.World) (n int) {
	for e := range w.Entities() {
		c, ok := collision.Of(e)
		if !ok || c.SkipQueries || e.State() != entity.Active {
			continue
		}
		center, found := transform.World(e).Point(c.Offset.Mul(scale.Of(e))), false
		for h := range collision.RaycastAll(w, center.Add(geom.V3(0, 0, 1e4)), center, collision.Filter{Triggers: true}) {
			found = found || h.Entity == e
		}
		if n++; !found {
			t.Errorf("a ray misses %q, which has %+v", e.Name(), c)
		}
	}
	return n
}
