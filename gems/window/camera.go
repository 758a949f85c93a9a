package window

import (
	"errors"
	"math"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/tag"
	"github.com/facet-engine/facet/gems/window/internal/config"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/tick"
	"github.com/facet-engine/facet/transform"
)

const defaultHeight = 18

// CameraType is the type of a [Camera].
var CameraType = entity.Define(Camera{Height: defaultHeight, Background: geom.RGB(0, 0, 0)}, only("Camera2DService", entity.Descriptor{
	Name: "Camera2D", UUID: "{0BCDBDFD-2E8F-42BC-BF37-002C559DE539}", Description: "What the window shows of the world",
	Dependent: []entity.Service{transform.Service},
}))

// A Camera says what the window shows. It follows its target, or else its own
// entity. It moves in the world's ticks, so it is saved and replayed with the game.
type Camera struct {
	Height     float64    `net:"all" min:"0" doc:"The units from the bottom of the view to the top; 0 counts as 18"`
	Target     entity.ID  `doc:"The entity to follow"`
	TargetTag  string     `doc:"Without a Target, follow the first entity that has this tag"`
	Lag        float64    `net:"all" min:"0" doc:"The seconds in which it makes up about two thirds of the way to its target"`
	Offset     geom.Vec2  `doc:"Added to the view's centre at once, as for a shake"`
	Min        geom.Vec2  `doc:"The bottom left of what may be shown"`
	Max        geom.Vec2  `doc:"The top right of what may be shown; an axis has no limit unless this is above Min"`
	Background geom.Color `doc:"The colour behind everything"`
	SortByY    bool       `doc:"In each layer, draw the sprites of entities lower on the screen in front"`
	Priority   int        `doc:"Of the active cameras, the one with the highest is used"`

	// Center is the point of the world that the camera has reached.
	Center geom.Vec2 `facet:"state"`
	// Following is the entity that it followed in the last tick.
	Following entity.ID `facet:"state"`

	entity entity.Entity
}

// Activate starts the camera at its target.
func (c *Camera) Activate(ctx entity.Context) error {
	c.entity = ctx.Entity()
	if !ctx.Restoring() {
		c.Snap()
		c.Following = 0 // a target from the level before may not be in its new place yet
	}
	// On a client the rules do not tick, and each player's camera is their own.
	onClient := tick.Func(func(t tick.Time) {
		if w := ctx.World(); tick.Following(w) && !tick.Paused(w) {
			c.follow(t)
		}
	})
	return errors.Join(tick.Bus.WithOrder(tick.OrderLast-1).Connect(ctx, c), tick.AlwaysBus.WithOrder(tick.OrderLast-1).Connect(ctx, onClient))
}

// Snap moves the camera to its target at once.
func (c *Camera) Snap() {
	if c.entity.Alive() {
		c.Following = 0
		c.follow(tick.Time{})
	}
}

// OnTick follows the target. The camera jumps to one that is new, and stays where
// it is when that is gone.
func (c *Camera) OnTick(t tick.Time) {
	if !tick.Following(c.entity.World()) {
		c.follow(t)
	}
}

func (c *Camera) follow(t tick.Time) {
	goal, target := c.goal()
	switch {
	case target == 0 && c.Following != 0:
	case target != 0 && target == c.Following && c.Lag > 0:
		c.Center = c.Center.Lerp(goal, 1-math.Exp(-t.Delta/c.Lag))
	default:
		c.Center, c.Following = goal, target
	}
}

// goal returns the centre that shows the target. If that is not found, it returns
// the one for the camera's own entity, and no id.
func (c *Camera) goal() (center geom.Vec2, id entity.ID) {
	w, target := c.entity.World(), c.entity
	found := true
	if c.Target != 0 {
		target = w.Entity(c.Target)
		found = target.State() == entity.Active
	} else if c.TargetTag != "" {
		target, found = tag.First(w, c.TargetTag)
	}
	if found {
		id = target.ID()
	} else {
		target = c.entity
	}
	p, half := transform.Position(target), viewSize(c.Height, ScreenSize(w)).Scale(0.5)
	return geom.V2(confine(p.X, c.Min.X, c.Max.X, half.X), confine(p.Y, c.Min.Y, c.Max.Y, half.Y)), id
}

// confine keeps center-half to center+half between two limits, or in their middle.
func confine(center, low, high, half float64) float64 {
	switch {
	case high <= low:
		return center
	case high-low <= 2*half:
		return (low + high) / 2
	default:
		return min(max(center, low+half), high-half)
	}
}

func viewSize(height float64, screen geom.Vec2) geom.Vec2 {
	if !(height > 0) {
		height = defaultHeight
	}
	return screen.Scale(height / screen.Y)
}

var cameras = entity.NewLocal(func(w *entity.World) *entity.Query1[Camera] { return entity.NewQuery1(w, CameraType) })

// ActiveCamera returns the camera that w is seen through, if it has one.
func ActiveCamera(w *entity.World) (active *Camera, ok bool) {
	for row := range cameras.Get(w).All() {
		if c := row.Get(); active == nil || c.Priority > active.Priority {
			active = c
		}
	}
	return active, active != nil
}

// A View is the rectangle of the world that fills the screen.
type View struct {
	Center, Size geom.Vec2
	// Screen is the [ScreenSize].
	Screen geom.Vec2
}

// ViewOf returns the view of w's active camera. With none, it is 18 units high,
// around the origin.
func ViewOf(w *entity.World) View {
	screen := ScreenSize(w)
	c, ok := ActiveCamera(w)
	if !ok {
		return View{Size: viewSize(0, screen), Screen: screen}
	}
	center := c.Center
	if c.Following == 0 { // in a new level, the target may have activated after the camera
		center, _ = c.goal()
	}
	return View{Center: center.Add(c.Offset), Size: viewSize(c.Height, screen), Screen: screen}
}

// ToScreen returns the pixel at which a point of the world is shown.
func (v View) ToScreen(p geom.Vec2) geom.Vec2 {
	scale := v.Screen.Y / v.Size.Y
	return geom.V2(v.Screen.X/2+(p.X-v.Center.X)*scale, v.Screen.Y/2-(p.Y-v.Center.Y)*scale)
}

// ToWorld returns the point of the world that is shown at a pixel.
func (v View) ToWorld(pixel geom.Vec2) geom.Vec2 {
	scale := v.Size.Y / v.Screen.Y
	return geom.V2(v.Center.X+(pixel.X-v.Screen.X/2)*scale, v.Center.Y-(pixel.Y-v.Screen.Y/2)*scale)
}

var screens = entity.NewLocal(func(w *entity.World) *geom.Vec2 {
	c, _ := config.Read(gem.HostOf(w)) // the window and facet check report a wrong value
	return &geom.Vec2{X: float64(c.Width), Y: float64(c.Height)}
})

// ScreenSize returns the settings /Window/Width and /Window/Height, by default 960
// and 540. The picture is scaled to fit the window, so a game sees the same size
// on every display, and with none.
func ScreenSize(w *entity.World) geom.Vec2 { return *screens.Get(w) }
