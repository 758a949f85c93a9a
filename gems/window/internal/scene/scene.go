// Package scene turns a world into the quads of a picture. It only reads the
// world, and knows no graphics library.
package scene

import (
	"cmp"
	"image"
	"math"
	"time"
	"unicode/utf8"

	"github.com/facet-engine/facet/debugdraw"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/scale"
	"github.com/facet-engine/facet/gems/window"
	"github.com/facet-engine/facet/gems/window/internal/asset"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/tick"
	"github.com/facet-engine/facet/transform"
)

// A Scene makes the pictures of one world.
type Scene struct {
	Files *Files
	// Debug adds what package debugdraw gathers, in front of the world.
	Debug bool

	world   *entity.World
	motion  motion
	sprites *entity.Query2[window.Sprite, transform.Component]
	tiles   *entity.Query2[window.Tiles, transform.Component]
	texts   *entity.Query1[window.Text]
	shapes  []func(*debugdraw.Canvas)
	canvas  window.Canvas
	solids  debugdraw.Canvas
	glyphs  glyphs

	// These are of the latest picture.
	picture           Picture
	view              window.View
	inWorld, onScreen space
	now               time.Duration
}

// New returns the scene of ctx's world, which follows it until ctx ends.
func New(ctx entity.Context) (*Scene, error) {
	w := ctx.World()
	s := &Scene{
		Files: NewFiles(gem.HostOf(w).Assets), world: w,
		motion:  motion{world: w, transforms: entity.NewQuery1(w, transform.Type)},
		sprites: entity.NewQuery2(w, window.SpriteType, transform.Type),
		tiles:   entity.NewQuery2(w, window.TilesType, transform.Type),
		texts:   entity.NewQuery1(w, window.TextType),
		shapes:  shapesOf(w),
	}
	s.canvas.Pose = s.shownPose
	return s, tick.SystemBus.Connect(ctx, &s.motion)
}

// Draw returns the picture for a window of the given size, some fraction of the way
// through the latest step. It is valid until the next call.
func (s *Scene) Draw(size image.Point, fraction float64) (*Picture, error) {
	s.motion.fraction, s.now = fraction, tick.Now(s.world).Elapsed
	s.view = s.motion.currentView()
	p := &s.picture
	*p = Picture{Viewport: fit(s.view.Screen, size), quads: p.quads[:0], runs: p.runs[:0]}
	sortByY := false
	if camera, ok := window.ActiveCamera(s.world); ok {
		p.Background, sortByY = camera.Background, camera.SortByY
	}
	zoom := float64(p.Viewport.Dy()) / s.view.Screen.Y
	s.onScreen = space{geom.V2(float64(p.Viewport.Min.X), float64(p.Viewport.Min.Y)), zoom, 1}
	s.inWorld = space{s.onScreen.origin.Add(s.view.ToScreen(geom.Vec2{}).Scale(zoom)), zoom * s.view.Screen.Y / s.view.Size.Y, -1}

	s.addShapes()
	err := cmp.Or(s.addAllTiles(), s.addSprites(sortByY), s.addTexts(), s.addFigures(), s.addDebug())
	p.sort()
	return p, err
}

// Locate returns where a pixel of the window is in the latest picture: across the
// screen, from 0 to 1, and in the world. It returns false before the first.
func (s *Scene) Locate(x, y float64) (across, world geom.Vec2, ok bool) {
	v := s.picture.Viewport
	if v.Empty() {
		return across, world, false
	}
	across = geom.V2(min(max((x-float64(v.Min.X))/float64(v.Dx()), 0), 1), min(max((y-float64(v.Min.Y))/float64(v.Dy()), 0), 1))
	return across, s.view.ToWorld(geom.V2(across.X*s.view.Screen.X, across.Y*s.view.Screen.Y)), true
}

func (s *Scene) space(onScreen bool) *space {
	if onScreen {
		return &s.onScreen
	}
	return &s.inWorld
}

// shown returns the pose at which an entity is drawn.
func (s *Scene) shown(id entity.ID, t geom.Transform, onScreen bool) pose {
	height := s.view.Size.Y
	if onScreen {
		height = s.view.Screen.Y
	}
	return s.motion.between(id, flatten(t), height)
}

// shownPose is an entity's transform, moved to where it is drawn.
func (s *Scene) shownPose(e entity.Entity) geom.Transform {
	t := transform.World(e)
	at := s.shown(e.ID(), t, false).at
	t.Translation.X, t.Translation.Y = at.X, at.Y
	return t
}

func (s *Scene) addSprites(sortByY bool) error {
	for row := range s.sprites.All() {
		sprite, t := row.Get()
		e, world := s.world.Entity(row.ID()), t.World()
		p := s.shown(row.ID(), world, sprite.OnScreen)
		r := rank{onScreen: sprite.OnScreen, layer: sprite.Layer, kind: spriteKind, depth: world.Translation.Z}
		if sortByY && !sprite.OnScreen {
			r.depth = -p.at.Y
		}
		if err := s.addSprite(r, sprite, p, scale.Of(e)); err != nil {
			return asset.UsedBy(e, "Sprite", err)
		}
	}
	return nil
}

func (s *Scene) addSprite(r rank, sprite *window.Sprite, p pose, stretch geom.Vec3) (err error) {
	if sprite.Hidden {
		return nil
	}
	frame, ok := sprite.FrameAt(s.now)
	if !ok {
		return unknownAnimation(sprite)
	}
	q := Quad{Color: tint(sprite.Tint)}
	if q.Texture, q.Source, err = s.Files.frame(sprite.Sheet, frame); err != nil {
		return err
	}
	in, size := s.space(r.onScreen), sprite.Extent(q.Source.Size())
	x, y := sprite.Offset.X*stretch.X, sprite.Offset.Y*stretch.Y
	right, down := size.X*stretch.X/2, size.Y*stretch.Y/2*in.down
	if sprite.FlipX {
		right = -right
	}
	if sprite.FlipY {
		down = -down
	}
	q.Corners = [4]Point{
		in.point(p.point(x-right, y-down)), in.point(p.point(x+right, y-down)),
		in.point(p.point(x+right, y+down)), in.point(p.point(x-right, y+down)),
	}
	s.picture.add(r, &q)
	return nil
}

func (s *Scene) addAllTiles() error {
	for row := range s.tiles.All() {
		if tiles, t := row.Get(); !tiles.Hidden {
			r := rank{layer: tiles.Layer, kind: tileKind, depth: t.World().Translation.Z}
			if err := s.addTiles(r, tiles, s.shown(row.ID(), t.World(), false)); err != nil {
				return asset.UsedBy(s.world.Entity(row.ID()), "Tiles", err)
			}
		}
	}
	return nil
}

// addTiles adds the cells that are in sight. Neighbours compute a shared corner
// alike, so that no seam opens between them.
func (s *Scene) addTiles(r rank, tiles *window.Tiles, p pose) (err error) {
	var sight geom.AABB // in cells
	v := s.picture.Viewport
	for i, corner := range [...]image.Point{v.Min, v.Max, {v.Min.X, v.Max.Y}, {v.Max.X, v.Min.Y}} {
		local := p.inverse(s.inWorld.inverse(corner))
		cell := geom.Around(geom.V3(local.X, -local.Y, 0), geom.V3(1, 1, 0))
		if sight = sight.Union(cell); i == 0 {
			sight = cell
		}
	}
	corner := func(x, y int) Point { return s.inWorld.point(p.point(float64(x)-0.5, 0.5-float64(y))) }
	q := Quad{Color: tint(tiles.Tint)}
	for y, row := range tiles.Rows {
		if float64(y) < sight.Min.Y || float64(y) > sight.Max.Y {
			continue
		}
		for x := 0; row != "" && float64(x) <= sight.Max.X; x++ {
			_, n := utf8.DecodeRuneInString(row)
			char := row[:n]
			if row = row[n:]; float64(x) < sight.Min.X {
				continue
			}
			frame, ok := tiles.Legend[char]
			if !ok {
				continue
			}
			if q.Texture, q.Source, err = s.Files.frame(tiles.Sheet, frame); err != nil {
				return err
			}
			q.Corners = [4]Point{corner(x, y), corner(x+1, y), corner(x+1, y+1), corner(x, y+1)}
			s.picture.add(r, &q)
		}
	}
	return nil
}

func (s *Scene) addTexts() error {
	for row := range s.texts.All() {
		text, e := row.Get(), s.world.Entity(row.ID())
		p := s.shown(row.ID(), transform.World(e), text.OnScreen)
		if err := s.addText(rank{onScreen: text.OnScreen, layer: text.Layer, kind: textKind}, text, p.at, p.right.Len()); err != nil {
			return asset.UsedBy(e, "Text", err)
		}
	}
	return nil
}

func (s *Scene) addFigures() (err error) {
	s.canvas.Collect(s.world)
	for i := range s.canvas.Figures {
		f := &s.canvas.Figures[i]
		switch r := (rank{onScreen: f.OnScreen, layer: f.Layer, kind: figureKind}); {
		case f.Sprite != nil:
			err = s.addSprite(r, f.Sprite, pose{f.At, cmp.Or(f.Way.Normalize(), origin.right)}, geom.V3(1, 1, 1))
		case f.Text != nil:
			err = s.addText(r, f.Text, f.At, 1)
		default:
			s.addPolygon(r, f.Polygon, f.Color)
		}
		if err != nil {
			return asset.UsedBy(s.world.Entity(f.Entity), "DrawBus", err)
		}
	}
	return nil
}

// addPolygon adds a fan of triangles, two to a quad.
func (s *Scene) addPolygon(r rank, corners []geom.Vec2, c geom.Color) {
	in, last := s.space(r.onScreen), len(corners)-1
	for i := 1; i < last; i += 2 {
		s.picture.add(r, &Quad{Color: color(c), Corners: [4]Point{
			in.point(corners[0]), in.point(corners[i]), in.point(corners[i+1]), in.point(corners[min(i+2, last)]),
		}})
	}
}

func (s *Scene) addDebug() error {
	if !s.Debug {
		return nil
	}
	s.solids.Figures = s.solids.Figures[:0]
	s.solids.Collect(s.world)
	r := rank{layer: math.MaxInt, kind: figureKind}
	for _, f := range s.solids.Figures {
		if f.Kind == debugdraw.Image { // sprites and tiles are there already
			continue
		}
		if f.Kind != debugdraw.Label {
			s.addSolid(r, f)
			continue
		}
		label := window.Text{Text: f.Text, Color: f.Color, Align: window.Center, Size: s.view.Size.Y / 36}
		if err := s.addText(r, &label, flat(f.Position), 1); err != nil {
			return err
		}
	}
	return nil
}
