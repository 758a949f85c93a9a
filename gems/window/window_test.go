package window_test

import (
	"image"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/facet-engine/facet/gems/tag"
	"github.com/facet-engine/facet/gems/window"
	"github.com/facet-engine/facet/gemtest"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/tick"
	"github.com/facet-engine/facet/transform"
)

func TestSheetsAreCutRowByRow(t *testing.T) {
	sheet, size := window.Sheet{FrameWidth: 16, FrameHeight: 8}, image.Pt(50, 16)
	if got, ok := sheet.Cut(size, 4); !ok || got != image.Rect(16, 8, 32, 16) {
		t.Errorf("frame 4 is %v, %v", got, ok)
	}
	for _, frame := range []int{-1, 6} {
		if _, ok := sheet.Cut(size, frame); ok {
			t.Errorf("it has a frame %d", frame)
		}
	}
}

func TestAnimationsFollowTheWorldsTime(t *testing.T) {
	w := gemtest.New(t, window.Gem)
	w.Step(7)
	sprite := window.SpriteType.Get(w.Spawn("Knight", transform.Type.New(), window.SpriteType.With(window.Sprite{
		Animation:  "walk",
		Animations: map[string]window.Animation{"walk": {Frames: []int{4, 5}}, "die": {Frames: []int{8, 9}, Once: true}},
	})))
	var shown []int
	for _, name := range []string{"walk", "walk", "walk", "die", "die", "die"} {
		sprite.Play(name)
		frame, _ := sprite.FrameAt(tick.Now(w.World()).Elapsed)
		shown = append(shown, frame)
		if want := len(shown) == 6; sprite.Finished() != want {
			t.Errorf("after %v, Finished is not %v", shown, want)
		}
		w.Step(6)
	}
	if want := []int{4, 5, 4, 8, 9, 9}; !slices.Equal(shown, want) {
		t.Errorf("showed %v, want %v", shown, want)
	}
}

func TestTilesSpawnTheirPrefabsOnce(t *testing.T) {
	w := gemtest.Options{Assets: fstest.MapFS{"key.prefab": {Data: []byte(`{"ContainerEntity": {"Id": "ContainerEntity", "Name": "Key",
		"Components": {"T": {"$type": "TransformComponent", "Id": 1}}}}`)}}}.New(t, window.Gem)
	e := w.Spawn("Map", transform.At(geom.V3(10, 20, 0)), window.TilesType.With(window.Tiles{
		Rows: []string{"█..", "█.k"}, Spawns: map[string]prefab.Ref{"k": "key.prefab"},
	}))
	e.Deactivate()
	if err := e.Activate(); err != nil {
		t.Fatal(err)
	}
	tiles, cell, keys := window.TilesType.Get(e), image.Pt(2, 1), transform.Children(e)
	if len(keys) != 1 || transform.Position(keys[0]) != geom.V3(12, 19, 0) || tiles.Center(cell) != geom.V3(12, 19, 0) {
		t.Fatalf("spawned %v", keys)
	}
	if got := tiles.Cell(geom.V3(11.6, 18.6, 0)); got != cell {
		t.Errorf("the point is in %v", got)
	}
	tiles.Set(cell, 'é')
	tiles.Set(image.Pt(3, 1), 'x')
	if tiles.Rows[1] != "█.é" || tiles.At(cell) != 'é' || tiles.At(image.Pt(-1, 0)) != 0 {
		t.Errorf("the rows are %q", tiles.Rows)
	}
}

func TestCameraFollowsWithinItsLimits(t *testing.T) {
	w := gemtest.Options{Settings: map[string]any{"/Window/Width": 200, "/Window/Height": 100}}.New(t, window.Gem)
	w.Spawn("Camera", window.CameraType.With(window.Camera{Height: 10, TargetTag: "player", Lag: 1, Max: geom.V2(100, 0)}))
	player := w.Spawn("Player", transform.At(geom.V3(50, 5, 0)), tag.New("player"))
	expect := func(frames int, want geom.Vec2) {
		t.Helper()
		w.Step(frames)
		if got := window.ViewOf(w.World()).Center; got.Distance(want) > 0.01 {
			t.Errorf("the view is around %v, want %v", got, want)
		}
	}
	expect(0, geom.V2(50, 5))
	expect(1, geom.V2(50, 5))
	transform.Move(player, geom.V3(0, 10, 0))
	expect(60, geom.V2(50, 11.32))
	transform.Move(player, geom.V3(500, 0, 0))
	expect(600, geom.V2(90, 15))
	player.Destroy()
	expect(60, geom.V2(90, 15))

	view := window.View{Center: geom.V2(90, 15), Size: geom.V2(20, 10), Screen: window.ScreenSize(w.World())}
	if corner := geom.V2(80, 20); view.ToWorld(geom.Vec2{}) != corner || view.ToScreen(corner) != (geom.Vec2{}) {
		t.Errorf("the top left of %+v is %v", view, view.ToWorld(geom.Vec2{}))
	}
}

func TestANewCameraStartsWhereItsTargetIsInTheFirstTick(t *testing.T) {
	w := gemtest.New(t, window.Gem)
	player := w.Spawn("Player", transform.At(geom.Vec3{}), tag.New("player"))
	w.Spawn("Camera", window.CameraType.With(window.Camera{TargetTag: "player", Lag: 1}))
	transform.Move(player, geom.V3(50, 0, 0))
	if w.Step(1); window.ViewOf(w.World()).Center.X != 50 {
		t.Errorf("the view is around %v, want the player at 50", window.ViewOf(w.World()).Center)
	}
}
