package editor_test

import (
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path"
	"testing"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/debugdraw"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/builtin"
	"github.com/facet-engine/facet/gems/builtin/editor"
	"github.com/facet-engine/facet/gems/camera"
	"github.com/facet-engine/facet/gems/shape"
	"github.com/facet-engine/facet/gems/tag"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/internal/format/propjson"
	"github.com/facet-engine/facet/internal/testenv"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/snapshot"
)

func start(t *testing.T, assets fs.FS) *app.App {
	t.Helper()
	a, err := app.Start(app.Config{
		Host: gem.Host{Assets: assets}, Logger: slog.New(slog.DiscardHandler),
		Modules: []gem.Source{builtin.Gem.Source(), editor.Gem.Source()},
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = a.Stop() })
	return a
}

func TestStoredFormsExportTheirRuntimeComponents(t *testing.T) {
	a := start(t, os.DirFS("testdata"))
	w := a.World()
	if problems := a.Prefabs().Check("yard.prefab"); len(problems) > 0 {
		t.Fatal(problems)
	}
	if _, err := prefab.Ref("yard.prefab").Spawn(w); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]geom.AABB{
		"Box":      geom.Around(geom.V3(10, 0, 0), geom.V3(2, 1, 1.5)),
		"Sphere":   geom.Around(geom.V3(0, 0, 1), geom.V3(2, 2, 2)),
		"Capsule":  geom.Around(geom.Vec3{}, geom.V3(0.25, 0.25, 2.5)),
		"Cylinder": geom.Around(geom.Vec3{}, geom.V3(0.5, 0.5, 0.5)),
	} {
		if got := boundsByName(w)[name]; got != want {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
	if box, _ := tag.First(w, "solid"); box.Name() != "Box" {
		t.Errorf("the tag is on %q", box.Name())
	}
	if c, ok := camera.Active(w); !ok || c.FieldOfView != 55 || c.Far != 1024 {
		t.Errorf("the camera is %+v", c)
	}

	var canvas debugdraw.Canvas
	canvas.Collect(w)
	drawn := map[debugdraw.Kind]geom.Color{}
	for _, f := range canvas.Figures {
		drawn[f.Kind] = f.Color
	}
	if _, box := drawn[debugdraw.Box]; box || drawn[debugdraw.Sphere] != geom.RGB(1, 0, 0) || len(drawn) != 4 {
		t.Errorf("drew %v", drawn)
	}
}

func boundsByName(w *entity.World) map[string]geom.AABB {
	bounds := map[string]geom.AABB{}
	for id, s := range shape.Bus.All(w) {
		bounds[w.Entity(id).Name()] = s.Bounds()
	}
	return bounds
}

func TestO3DEsOwnLevelsLoadAndSurviveASnapshot(t *testing.T) {
	assets := os.DirFS(testenv.Shared(t, "corpus"))
	a := start(t, assets)
	w := a.World()
	err := fs.WalkDir(assets, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".prefab" {
			return err
		}
		if info, err := entry.Info(); err != nil || info.Size() > 200_000 {
			return err
		}
		for _, p := range a.Prefabs().Check(prefab.Ref(name)) {
			if errors.Is(p, propjson.WrongValue) || errors.Is(p, propjson.UnknownProperty) {
				t.Error(p)
			}
		}
		_, _ = prefab.Ref(name).Spawn(w) // some are broken on purpose
		return nil
	})
	saved, takeErr := snapshot.Take(w)
	if err := errors.Join(err, takeErr); err != nil {
		t.Fatal(err)
	}
	restored := start(t, assets).World()
	problems, err := saved.Restore(restored)
	if shapes := shape.Bus.Len(restored); err != nil || problems != nil || shapes < 20 || shapes != shape.Bus.Len(w) {
		t.Fatalf("%d shapes of %d: %v %v", shapes, shape.Bus.Len(w), err, problems)
	}
}
