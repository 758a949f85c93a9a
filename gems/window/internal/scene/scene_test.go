package scene

import (
	"errors"
	"fmt"
	"image"
	"io/fs"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/shape"
	"github.com/facet-engine/facet/gems/window"
	"github.com/facet-engine/facet/gems/window/internal/windowtest"
	"github.com/facet-engine/facet/gemtest"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/tick"
	"github.com/facet-engine/facet/transform"
)

var sheet = window.Sheet{Image: "sheet.png", FrameWidth: 8, FrameHeight: 8}

// A stage is a world with a screen of 200 by 180, so that a unit is 10 pixels and
// the origin is at (100, 90).
type stage struct {
	*gemtest.World
	t     *testing.T
	files fstest.MapFS
	scene *Scene
	size  image.Point
}

func newStage(t *testing.T) *stage {
	t.Helper()
	s := &stage{t: t, files: windowtest.Files(), size: image.Pt(200, 180)}
	s.World = gemtest.Options{Assets: s.files, Settings: map[string]any{"/Window/Width": 200, "/Window/Height": 180}}.New(t, window.Gem)
	var err error
	if s.scene, err = New(s.Context()); err != nil {
		t.Fatal(err)
	}
	return s
}

func (s *stage) sprite(x, y float64, sprite window.Sprite) entity.Entity {
	return s.Spawn("Knight", transform.At(geom.V3(x, y, 0)), window.SpriteType.With(sprite))
}

func (s *stage) draw(fraction float64) []*Quad {
	s.t.Helper()
	picture, err := s.scene.Draw(s.size, fraction)
	if err != nil {
		s.t.Fatal(err)
	}
	return slices.Collect(picture.All())
}

// expect compares the first and third corners of each quad.
func (s *stage) expect(fraction float64, want ...string) {
	s.t.Helper()
	var got []string
	for _, q := range s.draw(fraction) {
		got = append(got, fmt.Sprintf("%.0f,%.0f %.0f,%.0f", q.Corners[0].X, q.Corners[0].Y, q.Corners[2].X, q.Corners[2].Y))
	}
	if !slices.Equal(got, want) {
		s.t.Errorf("drew %q, want %q", got, want)
	}
}

func bounds(quads []*Quad) (r image.Rectangle) {
	for _, q := range quads {
		for _, c := range q.Corners {
			p := image.Pt(int(math.Round(float64(c.X))), int(math.Round(float64(c.Y))))
			r = r.Union(image.Rectangle{p, p.Add(image.Pt(1, 1))})
		}
	}
	return image.Rectangle{r.Min, r.Max.Sub(image.Pt(1, 1))}
}

func TestSpritesArePlacedFlippedAndTurned(t *testing.T) {
	s := newStage(t)
	s.sprite(2, 3, window.Sprite{Sheet: sheet})
	s.sprite(0, 0, window.Sprite{Sheet: window.Sheet{Image: `.\sheet.png`}, Size: geom.V2(0, 2), FlipX: true, Offset: geom.V2(1, 1)})
	turned := geom.Transform{Rotation: geom.FromEulerDegrees(geom.V3(0, 0, 90)), Scale: 2}
	s.Spawn("Turned", transform.New(0, turned), window.SpriteType.With(window.Sprite{Size: geom.V2(2, 1)}))
	s.sprite(20, 10, window.Sprite{Sheet: sheet, OnScreen: true})
	s.sprite(0, 0, window.Sprite{Hidden: true})
	s.sprite(11, 0, window.Sprite{})
	s.sprite(0, 0, window.Sprite{Size: geom.V2(math.NaN(), 1)})
	s.expect(1, "115,55 125,65", "150,70 70,90", "90,110 110,70", "16,6 24,14")
}

func TestACanvasTurnsASprite(t *testing.T) {
	s := newStage(t)
	if err := window.DrawBus.ConnectTo(s.Context(), s.Spawn("Painter").ID(), func(c *window.Canvas) {
		c.Sprite(geom.Vec2{}, window.Sprite{Size: geom.V2(4, 2)})
		c.TurnedSprite(geom.Vec2{}, geom.V2(0, 3), window.Sprite{Size: geom.V2(4, 2)})
	}); err != nil {
		t.Fatal(err)
	}
	s.expect(1, "80,80 120,100", "90,110 110,70")
}

func TestThePictureFitsTheWindow(t *testing.T) {
	s := newStage(t)
	s.sprite(2, 3, window.Sprite{})
	s.size = image.Pt(1000, 360)
	s.expect(1, "530,110 550,130")
	if across, world, _ := s.scene.Locate(540, 120); across.Distance(geom.V2(0.6, 1.0/3)) > 1e-9 || world.Distance(geom.V2(2, 3)) > 1e-9 {
		t.Errorf("the sprite's centre is at %v of the screen, and %v", across, world)
	}
}

func TestWhatIsInFront(t *testing.T) {
	s := newStage(t)
	s.Spawn("Camera", window.CameraType.With(window.Camera{SortByY: true}))
	mark := func(n float64) geom.Color { return geom.RGB(n, 0, 0) }
	s.sprite(50, 50, window.Sprite{OnScreen: true, Layer: -9, Tint: mark(9)})
	drawer := s.sprite(0, 0, window.Sprite{Layer: 1, Tint: mark(8)})
	if err := window.DrawBus.ConnectTo(s.Context(), drawer.ID(), func(c *window.Canvas) { c.Rect(geom.Vec2{}, geom.V2(1, 1), mark(7)) }); err != nil {
		t.Fatal(err)
	}
	s.Spawn("Text", window.TextType.With(window.Text{Text: "x", Size: 2, Color: mark(6)}))
	s.sprite(0, -1, window.Sprite{Tint: mark(5)})
	s.sprite(0, 1, window.Sprite{Tint: mark(4)})
	shape.BoxType.Get(s.Spawn("Box", transform.Type.New(), shape.BoxType.New())).Color = mark(3)
	s.Spawn("Map", transform.Type.New(), window.TilesType.With(window.Tiles{Rows: []string{"#"}, Legend: map[string]int{"#": 0}, Tint: mark(2)}))
	s.sprite(0, 0, window.Sprite{Layer: -1, Tint: mark(1)})
	var order []float32
	for _, q := range s.draw(1) {
		order = append(order, q.Color[0])
	}
	if !slices.Equal(order, []float32{1, 2, 3, 4, 5, 6, 7, 8, 9}) {
		t.Errorf("the order is %v", order)
	}
}

func TestMotionIsShownBetweenSteps(t *testing.T) {
	s := newStage(t)
	knight, by := s.sprite(0, 0, window.Sprite{}), geom.V3(2, 0, 0)
	if err := tick.Bus.Connect(s.Context(), tick.Func(func(tick.Time) { transform.Move(knight, by) })); err != nil {
		t.Fatal(err)
	}
	s.Step(1)
	s.expect(0, "95,85 105,95")
	s.expect(0.5, "105,85 115,95")
	by = geom.V3(-8, 0, 0) // a jump
	s.Step(1)
	s.expect(0.5, "35,85 45,95")

	by = geom.V3(2, 0, 0) // a followed sprite stands still on the screen
	s.Spawn("Camera", window.CameraType.With(window.Camera{Target: knight.ID()}))
	s.Step(1)
	s.expect(0.3, "95,85 105,95")
}

func TestOnlyTheTilesInSightAreDrawn(t *testing.T) {
	s := newStage(t)
	rows := slices.Repeat([]string{strings.Repeat("█ ", 500)}, 1000)
	s.Spawn("Map", transform.At(geom.V3(-500, 500, 0)), window.TilesType.With(window.Tiles{Sheet: sheet, Rows: rows, Legend: map[string]int{"█": 2}}))
	quads := s.draw(1)
	if len(quads) != 11*19 || bounds(quads) != image.Rect(-5, -5, 205, 185) || quads[0].Source != image.Rect(16, 0, 24, 8) {
		t.Errorf("%d tiles cover %v", len(quads), bounds(quads))
	}
}

func TestShapesAreSeenFromAbove(t *testing.T) {
	lying := geom.Transform{Rotation: geom.FromEulerDegrees(geom.V3(0, 90, 0)), Scale: 1}
	for _, c := range []struct {
		shape entity.Component
		want  image.Rectangle
	}{
		{shape.NewBox(geom.V3(9, 4, 2)), image.Rect(90, 70, 110, 110)},
		{shape.NewCapsule(1, 6), image.Rect(70, 80, 130, 100)},
		{shape.SphereType.New(), image.Rect(95, 85, 105, 95)},
		{shape.CylinderType.New(), image.Rect(95, 85, 105, 95)},
	} {
		s := newStage(t)
		s.Spawn("Shape", transform.New(0, lying), c.shape)
		if got := bounds(s.draw(1)); got != c.want {
			t.Errorf("%s covers %v, want %v", c.shape.Type.Name(), got, c.want)
		}
	}
}

func TestTextIsAlignedAndWrapped(t *testing.T) {
	s := newStage(t)
	text := window.TextType.Get(s.Spawn("Label", window.TextType.With(window.Text{Text: "HHH HHH", Size: 20, OnScreen: true, Offset: geom.V2(100, 50)})))
	near := func(got, want int) bool { return got >= want-3 && got <= want+3 }
	line := bounds(s.draw(1))
	if !near(line.Min.X, 100) || !near(line.Min.Y+line.Dy()/2, 50) {
		t.Errorf("aligned left, it covers %v", line)
	}
	text.Align = window.Right
	if got := bounds(s.draw(1)); !near(got.Max.X, 100) {
		t.Errorf("aligned right, it covers %v", got)
	}
	text.Align, text.Width = window.Center, 60
	if got := bounds(s.draw(1)); !near(got.Min.X+got.Dx()/2, 100) || got.Dx() > 60 || !near(got.Dy(), line.Dy()+23) {
		t.Errorf("centred and wrapped, it covers %v", got)
	}
}

func TestErrorsNameTheFileAndItsUser(t *testing.T) {
	for want, component := range map[string]entity.Component{
		`entity "Knight": Sprite: the image "gone.png" is not found; give`:         window.SpriteType.With(window.Sprite{Sheet: window.Sheet{Image: "gone.png"}}),
		`entity "Knight": Sprite: the image "cut.png" cannot be read: `:            window.SpriteType.With(window.Sprite{Sheet: window.Sheet{Image: "cut.png"}}),
		`entity "Knight": Sprite: the image "sheet.png" has no frame 4, being 32`:  window.SpriteType.With(window.Sprite{Sheet: sheet, Frame: 4}),
		`entity "Knight": Sprite: the animation "run" has no frames`:               window.SpriteType.With(window.Sprite{Sheet: sheet, Animation: "run"}),
		`entity "Knight": Text: the font "sheet.png" cannot be read: `:             window.TextType.With(window.Text{Font: "sheet.png"}),
		`entity "Knight": Tiles: the image "sheet.png" has no frame -1, being 32 `: window.TilesType.With(window.Tiles{Sheet: sheet, Rows: []string{"#"}, Legend: map[string]int{"#": -1}}),
	} {
		s := newStage(t)
		s.files["cut.png"] = &fstest.MapFile{Data: s.files["sheet.png"].Data[:60]}
		s.Spawn("Knight", transform.Type.New(), component)
		_, err := s.scene.Draw(s.size, 1)
		if err == nil || !strings.HasPrefix(err.Error(), want) || errors.Is(err, fs.ErrNotExist) != strings.Contains(want, "gone") {
			t.Errorf("got %v, want %s", err, want)
		} else if checked := s.scene.Files.Check(component.Value); checked == nil || !strings.HasSuffix(err.Error(), checked.Error()) {
			t.Errorf("drawing gives %v, and a check %v", err, checked)
		}
	}
}

func TestAnEditedImageIsReadAgainOnceItIsWhole(t *testing.T) {
	s := newStage(t)
	s.sprite(0, 0, window.Sprite{Sheet: window.Sheet{Image: "sheet.png"}})
	s.draw(1)
	for i, c := range []struct {
		data  []byte
		width int
	}{{[]byte("\x89PNG"), 32}, {windowtest.Sheet(windowtest.Red), 8}} {
		s.files["sheet.png"] = &fstest.MapFile{Data: c.data, ModTime: time.Unix(int64(i), 0)}
		if err := s.scene.Files.Refresh(); (err != nil) != (i == 0) || s.draw(1)[0].Source.Dx() != c.width {
			t.Errorf("edit %d gives %v and %v", i, err, s.draw(1)[0].Source)
		}
	}
}
