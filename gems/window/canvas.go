package window

import (
	"math"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/transform"
)

// DrawBus is dispatched for each picture, between two ticks. A handler must not
// change the world, or a run would depend on whether it is watched.
var DrawBus = entity.NewBus[func(*Canvas)]("Draw")

// A Canvas gathers what the handlers of [DrawBus] draw. The zero value is ready,
// so a test can call [Canvas.Collect] and look at the figures.
type Canvas struct {
	// Layer and OnScreen apply to what is drawn next. Each handler starts in the
	// world, on layer 0.
	Layer    int
	OnScreen bool

	// Figures holds what has been drawn, in order.
	Figures []Figure
	// Pose, if set, gives the poses for [Canvas.Position]. The window sets it.
	Pose func(entity.Entity) geom.Transform

	drawer entity.ID
}

// A Figure is one thing drawn on a [Canvas]: a sprite, a text or else a polygon.
type Figure struct {
	Entity   entity.ID // that drew it
	Layer    int
	OnScreen bool

	At     geom.Vec2 // of the sprite or the text
	Sprite *Sprite
	Text   *Text
	Way    geom.Vec2 // in which the sprite's right side points; zero is unturned

	Polygon []geom.Vec2
	Color   geom.Color
}

// Collect replaces the figures with what the handlers in w draw.
func (c *Canvas) Collect(w *entity.World) {
	c.Figures = c.Figures[:0]
	for id, draw := range DrawBus.All(w) {
		c.Layer, c.OnScreen, c.drawer = 0, false, id
		draw(c)
	}
}

// Position returns where an entity is shown in this picture, which is between
// where it was after the last two ticks. Use it to draw beside a moving sprite.
func (c *Canvas) Position(e entity.Entity) geom.Vec2 {
	pose := transform.World
	if c.Pose != nil {
		pose = c.Pose
	}
	p := pose(e).Translation
	return geom.V2(p.X, p.Y)
}

// Sprite draws a sprite. Its layer is added to the canvas's, and it is on the
// screen if either says so.
func (c *Canvas) Sprite(at geom.Vec2, s Sprite) { c.TurnedSprite(at, geom.Vec2{}, s) }

// TurnedSprite is [Canvas.Sprite] with the sprite's right side pointing in a direction.
func (c *Canvas) TurnedSprite(at, way geom.Vec2, s Sprite) {
	s.Layer, s.OnScreen = s.Layer+c.Layer, s.OnScreen || c.OnScreen
	c.Figures = append(c.Figures, Figure{Entity: c.drawer, Layer: s.Layer, OnScreen: s.OnScreen, At: at, Sprite: &s, Way: way})
}

// Text draws a text, as [Canvas.Sprite] does a sprite.
func (c *Canvas) Text(at geom.Vec2, t Text) {
	t.Layer, t.OnScreen = t.Layer+c.Layer, t.OnScreen || c.OnScreen
	c.Figures = append(c.Figures, Figure{Entity: c.drawer, Layer: t.Layer, OnScreen: t.OnScreen, At: at, Text: &t})
}

// Polygon fills a convex polygon, or any whose corners can all be seen from the first.
func (c *Canvas) Polygon(color geom.Color, corners ...geom.Vec2) {
	c.Figures = append(c.Figures, Figure{
		Entity: c.drawer, Layer: c.Layer, OnScreen: c.OnScreen, Polygon: append([]geom.Vec2(nil), corners...), Color: color,
	})
}

// Rect fills the rectangle from a corner to that corner plus size.
func (c *Canvas) Rect(corner, size geom.Vec2, color geom.Color) {
	far := corner.Add(size)
	c.Polygon(color, corner, geom.V2(far.X, corner.Y), far, geom.V2(corner.X, far.Y))
}

// Line draws a straight line of some width.
func (c *Canvas) Line(from, to geom.Vec2, width float64, color geom.Color) {
	along := to.Sub(from).Normalize().Scale(width / 2)
	side := geom.V2(-along.Y, along.X)
	c.Polygon(color, from.Add(side), to.Add(side), to.Sub(side), from.Sub(side))
}

// Circle fills a circle.
func (c *Canvas) Circle(center geom.Vec2, radius float64, color geom.Color) {
	var corners [48]geom.Vec2
	for i := range corners {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(len(corners)))
		corners[i] = center.Add(geom.V2(cos, sin).Scale(radius))
	}
	c.Polygon(color, corners[:]...)
}
