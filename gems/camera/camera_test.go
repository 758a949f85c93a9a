package camera_test

import (
	"errors"
	"fmt"
	"log"
	"math"
	"testing"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/camera"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/snapshot"
	"github.com/facet-engine/facet/transform"
)

func Example() {
	world := entity.NewWorld(entity.Options{})
	if _, err := world.Spawn("Eye", transform.At(geom.V3(0, 0, 2)), camera.Type.New()); err != nil {
		log.Fatal(err)
	}
	if view, ok := camera.Active(world); ok {
		fmt.Println(view.Entity().Name(), view.Ray(geom.V2(0, 0), 16.0/9))
	}
	// Output: Eye {{0 0.2 2} {0 1 0}}
}

func TestActiveCameraIsTheLatestChosenAndSurvivesASnapshot(t *testing.T) {
	registry := new(entity.Registry)
	w := entity.NewWorld(entity.Options{Registry: registry})
	expect := func(err error, want string) {
		t.Helper()
		got := ""
		if c, ok := camera.Active(w); ok {
			got = c.Entity().Name()
		}
		if err != nil || got != want {
			t.Fatalf("%q is active, want %q (%v)", got, want, err)
		}
	}
	a, _ := w.Spawn("a", transform.Type.New(), camera.Type.New())
	_, _ = w.Spawn("b", transform.Type.New(), camera.Type.New())
	_, err := w.Spawn("shy", transform.Type.New(), camera.Type.With(camera.Component{}))
	expect(errors.Join(err, registry.Register("Test", transform.Type, camera.Type)), "b")
	camera.Type.Get(a).MakeActive()
	saved, err := snapshot.Take(w)
	expect(err, "a")
	a.Deactivate()
	camera.Type.Get(a).MakeActive()
	expect(nil, "")
	_, err = saved.Restore(w)
	expect(err, "a")
}

func TestATransientCameraKeepsTheViewThroughARewindAndIsInNoHash(t *testing.T) {
	w := entity.NewWorld(entity.Options{})
	level, err := w.Spawn("level", transform.Type.New(), camera.Type.New())
	var before, after entity.Checkpoint
	err = errors.Join(err, w.Checkpoint(&before))
	own, spawnErr := w.Spawn("own", entity.TransientType.New(), transform.Type.New(), camera.Type.New())
	err = errors.Join(err, spawnErr, w.Checkpoint(&after))
	level.Deactivate()
	if err = errors.Join(err, w.Rewind(&before)); err != nil || before.Hash() != after.Hash() {
		t.Fatalf("the hashes differ, or %v", err)
	}
	for _, want := range []entity.Entity{own, level} {
		if c, ok := camera.Active(w); !ok || c.Entity() != want {
			t.Errorf("%s is not active", want.Name())
		}
		camera.Type.Get(level).MakeActive()
	}
}

func TestRayThroughACorner(t *testing.T) {
	for name, c := range map[string]struct {
		camera camera.Component
		want   geom.Ray
	}{
		"perspective":  {camera.Component{FieldOfView: 90, Near: 1}, geom.Ray{Origin: geom.V3(-1, 2, 1), Direction: geom.V3(-1, 2, 1).Scale(1 / math.Sqrt(6))}},
		"orthographic": {camera.Component{Orthographic: true, HalfWidth: 6, Near: 1}, geom.Ray{Origin: geom.V3(-1, 6, 3), Direction: geom.V3(-1, 0, 0)}},
	} {
		turned := geom.Transform{Rotation: geom.Facing(geom.V3(-1, 0, 0)), Scale: 3}
		e, _ := entity.NewWorld(entity.Options{}).Spawn("", transform.New(0, turned), camera.Type.With(c.camera))
		if got := camera.Type.Get(e).Ray(geom.V2(1, 1), 2); !(got.Origin.Distance(c.want.Origin)+got.Direction.Distance(c.want.Direction) < 1e-9) {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
