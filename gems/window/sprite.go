package window

import (
	"image"
	"math"
	"time"

	"github.com/facet-engine/facet/debugdraw"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/property"
	"github.com/facet-engine/facet/tick"
	"github.com/facet-engine/facet/transform"
)

// A Sheet is a PNG or JPEG image that is cut into frames of one size. They are
// numbered from 0, along each row from the top left.
type Sheet struct {
	Image       property.Asset `doc:"A PNG or JPEG file"`
	FrameWidth  int            `min:"0" doc:"Pixels across one frame; 0 is the whole width"`
	FrameHeight int            `min:"0" doc:"Pixels down one frame; 0 is the whole height"`
}

// Cut returns where a frame is in an image of the given size, if it has that frame.
func (s Sheet) Cut(size image.Point, frame int) (image.Rectangle, bool) {
	cell := size
	if s.FrameWidth > 0 {
		cell.X = s.FrameWidth
	}
	if s.FrameHeight > 0 {
		cell.Y = s.FrameHeight
	}
	if cell.X <= 0 || cell.Y <= 0 {
		return image.Rectangle{}, false
	}
	columns, rows := size.X/cell.X, size.Y/cell.Y
	if frame < 0 || frame >= columns*rows {
		return image.Rectangle{}, false
	}
	corner := image.Pt(frame%columns*cell.X, frame/columns*cell.Y)
	return image.Rectangle{Min: corner, Max: corner.Add(cell)}, true
}

// SpriteType is the type of a [Sprite].
var SpriteType = entity.Define(Sprite{Tint: geom.RGB(1, 1, 1)}, only(SpriteService, entity.Descriptor{
	UUID: "{DAF1353A-208A-45C0-B044-DA10F5BC6791}", Description: "A picture, or an animation from a sheet",
	Requires: []entity.Service{transform.Service},
}))

// A Sprite shows a frame of a sheet, centred on its entity. It turns about Z and
// scales with the entity. With no image it is a rectangle in its tint.
type Sprite struct {
	Sheet      `net:"all"`
	Frame      int                  `net:"all,predict" min:"0" doc:"The frame to show while no animation is chosen"`
	Animation  string               `net:"all,predict" doc:"The name of the animation to show; in code, call Play"`
	Animations map[string]Animation `net:"all,rare" doc:"The animations, by name"`

	Size         geom.Vec2  `net:"all" doc:"Width and height. One that is 0 keeps the frame's proportions. If both are, it is one unit wide, or on the screen as large as the frame."`
	Offset       geom.Vec2  `net:"all" doc:"The centre, relative to the entity"`
	Tint         geom.Color `net:"all" doc:"Multiplies the colours; all zero counts as white"`
	FlipX, FlipY bool       `net:"all,predict"`
	Layer        int        `net:"all" doc:"A higher layer is in front"`
	OnScreen     bool       `net:"all" doc:"Place and size it in the screen's pixels, from the top left"`
	Hidden       bool       `net:"all"`

	// Started is the world's time when the animation began.
	Started time.Duration `net:"all,predict,loose" facet:"state"`

	world *entity.World
}

// An Animation is a list of a sheet's frames, shown in turn.
type Animation struct {
	Frames []int
	Rate   float64 `min:"0" doc:"Frames in a second; 0 counts as 10"`
	Once   bool    `doc:"Stay on the last frame, rather than start again"`
}

// position returns how many frames have been shown in full after some time.
func (a Animation) position(elapsed time.Duration) int {
	rate := a.Rate
	if !(rate > 0) {
		rate = 10
	}
	return int(min(max(elapsed.Seconds()*rate, 0), math.MaxInt32))
}

// Activate starts the animation.
func (s *Sprite) Activate(ctx entity.Context) error {
	s.world = ctx.World()
	if !ctx.Restoring() {
		s.Restart()
	}
	return debugdraw.Bus.Connect(ctx, s)
}

// Play changes to an animation, and starts it. It does nothing if that is the one
// shown already, so it can be called in every tick.
func (s *Sprite) Play(animation string) {
	if s.Animation != animation {
		s.Animation = animation
		s.Restart()
	}
}

// Restart shows the animation from its first frame.
func (s *Sprite) Restart() { s.Started = s.now() }

// Finished reports whether an animation that plays once has come to its end.
func (s *Sprite) Finished() bool {
	a := s.Animations[s.Animation]
	return a.Once && a.position(s.now()-s.Started) >= len(a.Frames)
}

// FrameAt returns the frame that is shown at a time of the world. It returns false
// if the chosen animation is not among the sprite's, or has no frames.
func (s *Sprite) FrameAt(now time.Duration) (frame int, ok bool) {
	if s.Animation == "" {
		return s.Frame, true
	}
	a := s.Animations[s.Animation]
	if len(a.Frames) == 0 {
		return s.Frame, false
	}
	i := a.position(now - s.Started)
	if a.Once {
		i = min(i, len(a.Frames)-1)
	}
	return a.Frames[i%len(a.Frames)], true
}

// Extent returns the width and height before the entity's scale, given the size
// of a frame in pixels.
func (s *Sprite) Extent(frame image.Point) geom.Vec2 {
	size, width, height := s.Size, float64(frame.X), float64(frame.Y)
	switch {
	case size.X != 0 && size.Y != 0:
		return size
	case size.X != 0:
		return geom.V2(size.X, size.X*height/width)
	case size.Y != 0:
		return geom.V2(size.Y*width/height, size.Y)
	case s.OnScreen:
		return geom.V2(width, height)
	default:
		return geom.V2(1, height/width)
	}
}

func (s *Sprite) now() time.Duration {
	if s.world == nil {
		return 0
	}
	return tick.Now(s.world).Elapsed
}
