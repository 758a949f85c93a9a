package window

import (
	"bytes"
	"image"
	_ "image/jpeg" // for image.DecodeConfig
	_ "image/png"
	"time"

	"github.com/facet-engine/facet/debugdraw"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/scale"
	"github.com/facet-engine/facet/gems/window/internal/asset"
	"github.com/facet-engine/facet/geom"
)

// maxDrawnCells is the size of the largest map that a viewer is sent cell by cell.
const maxDrawnCells = 256 * 256

// placeholder outlines what cannot be shown.
var placeholder = geom.RGB(1, 0.2, 0.9)

// Draw shows the sprite in the editor and the viewer, unless it is OnScreen.
func (s *Sprite) Draw(c *debugdraw.Canvas) {
	if s.Hidden || s.OnScreen {
		return
	}
	frame, _ := s.FrameAt(s.now())
	picture, ok := s.picture(s.imageSize(c.Entity().World()), frame)
	picture.FlipX, picture.FlipY, picture.Order = s.FlipX, s.FlipY, 2*s.Layer+1

	stretch, pose, size := scale.Of(c.Entity()), c.Pose(), s.Extent(picture.Source.Size())
	pose.Translation = pose.Point(geom.V3(s.Offset.X*stretch.X, s.Offset.Y*stretch.Y, 0))
	drawPicture(c, pose, geom.V2(size.X*stretch.X, size.Y*stretch.Y), picture, s.Tint, ok)
}

// EditDraw implements [debugdraw.EditDrawer].
func (s *Sprite) EditDraw(c *debugdraw.Canvas) { s.Draw(c) }

// Draw shows the map in the editor and the viewer.
func (t *Tiles) Draw(c *debugdraw.Canvas) {
	if t.Hidden {
		return
	}
	size, first, cells := t.imageSize(c.Entity().World()), len(c.Figures), 0
	for cell, char := range t.All() {
		frame, ok := t.Legend[string(char)]
		if !ok {
			continue
		}
		if cells++; cells > maxDrawnCells {
			c.Figures = c.Figures[:first]
			c.Label(c.Pose().Translation, "This map is too large to show here", placeholder)
			return
		}
		picture, ok := t.picture(size, frame)
		picture.Order = 2 * t.Layer
		drawPicture(c, c.Pose().Mul(geom.At(local(cell))), geom.V2(1, 1), picture, t.Tint, ok)
	}
}

// EditDraw implements [debugdraw.EditDrawer].
func (t *Tiles) EditDraw(c *debugdraw.Canvas) { t.Draw(c) }

func drawPicture(c *debugdraw.Canvas, pose geom.Transform, size geom.Vec2, p debugdraw.Picture, tint geom.Color, found bool) {
	if !found {
		c.SetFilled(false)
		c.Box(pose, geom.V3(size.X, size.Y, 0), placeholder)
		return
	}
	if tint == (geom.Color{}) {
		tint = geom.RGB(1, 1, 1)
	}
	c.Image(pose, size, p, tint)
}

// picture returns a frame of an image of the given size, or a blank square if it has no such frame.
func (s Sheet) picture(size image.Point, frame int) (debugdraw.Picture, bool) {
	if source, ok := s.Cut(size, frame); ok {
		return debugdraw.Picture{File: asset.Clean(s.Image), Source: source}, true
	}
	return debugdraw.Picture{Source: image.Rect(0, 0, 1, 1)}, s.Image == ""
}

type sizeCache struct {
	*asset.Cache[image.Point]
	refreshed time.Time
}

var imageSizes = entity.NewLocal(func(w *entity.World) *sizeCache {
	return &sizeCache{Cache: asset.Format[image.Point]{Decode: func(data []byte) (image.Point, error) {
		c, _, err := image.DecodeConfig(bytes.NewReader(data))
		return image.Pt(c.Width, c.Height), err
	}}.In(gem.HostOf(w).Assets)}
})

// imageSize is zero for an image that cannot be read, which facet check reports.
func (s Sheet) imageSize(w *entity.World) (size image.Point) {
	if s.Image == "" {
		return size
	}
	sizes := imageSizes.Get(w)
	if time.Since(sizes.refreshed) > time.Second {
		sizes.refreshed, _ = time.Now(), sizes.Refresh()
	}
	size, _ = sizes.Get(s.Image)
	return size
}
