package input

import (
	"math"
	"slices"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/geom"
)

// The buttons of a mouse, which go through [Send] as keys do.
const (
	MouseLeft    Key = "MouseLeft"
	MouseRight   Key = "MouseRight"
	MouseMiddle  Key = "MouseMiddle"
	MouseBack    Key = "MouseBack"
	MouseForward Key = "MouseForward"
	WheelUp      Key = "WheelUp"
	WheelDown    Key = "WheelDown"
)

// Touch is down while any finger is.
const Touch Key = "Touch"

// The buttons of a gamepad, named by their places on the standard layout.
const (
	PadSouth        Key = "PadSouth"
	PadEast         Key = "PadEast"
	PadWest         Key = "PadWest"
	PadNorth        Key = "PadNorth"
	PadLeftBumper   Key = "PadLeftBumper"
	PadRightBumper  Key = "PadRightBumper"
	PadLeftTrigger  Key = "PadLeftTrigger"
	PadRightTrigger Key = "PadRightTrigger"
	PadSelect       Key = "PadSelect"
	PadStart        Key = "PadStart"
	PadLeftThumb    Key = "PadLeftThumb"
	PadRightThumb   Key = "PadRightThumb"
	PadUp           Key = "PadUp"
	PadDown         Key = "PadDown"
	PadLeft         Key = "PadLeft"
	PadRight        Key = "PadRight"
	PadHome         Key = "PadHome"
)

// PadButtons returns a gamepad's buttons in the order of the W3C's standard layout.
func PadButtons() [17]Key {
	return [...]Key{
		PadSouth, PadEast, PadWest, PadNorth, PadLeftBumper, PadRightBumper, PadLeftTrigger, PadRightTrigger,
		PadSelect, PadStart, PadLeftThumb, PadRightThumb, PadUp, PadDown, PadLeft, PadRight, PadHome,
	}
}

// A Stick is a control with two axes. Each of its directions is a [Key], named
// as in LeftStickUp.
type Stick string

// The sticks of a gamepad.
const (
	LeftStick  Stick = "LeftStick"
	RightStick Stick = "RightStick"
)

// A Pointer is the place of the mouse, or of the first finger.
type Pointer struct {
	// X and Y go from 0 to 1 across the view, from its top left corner.
	X, Y float64
	// World is the point of the world that is drawn there.
	World geom.Vec3
}

// A Finger is one touch on the screen.
type Finger struct {
	// ID is the same from when the finger lands until it lifts.
	ID int
	// X and Y go from 0 to 1 across the view, from its top left corner.
	X, Y float64
	// Down is false when the finger lifts.
	Down bool
}

const (
	// deadZone is how far a worn stick may lean when nobody holds it.
	deadZone = 0.2
	// A control goes down at one pressure and comes up at a lower one, so that it does not chatter.
	pressAt, releaseAt = 0.5, 0.4
	// touchReach is the part of the view that a finger drags over to tilt a stick fully.
	touchReach = 0.08
	maxFingers = 32
)

// devices is what the player is doing in one world.
type devices struct {
	held     keySet
	told     keySet  // what the game knows of held
	untold   []Event // while recording, they wait for the frame, which is where a replay puts them
	nextKey  *func(Key)
	pressure map[Key]float64 // of the analogue controls that are not at rest
	pointer  packedPointer
	fingers  []touch
}

var devicesOf = entity.NewLocal(func(*entity.World) *devices { return &devices{pressure: map[Key]float64{}} })

// SendPressure says how far a trigger or another analogue button is pressed,
// from 0 to 1. Halfway, it goes down as a key does. Repeats cost little, so a
// device may be polled.
func SendPressure(w *entity.World, key Key, pressure float64) {
	d := devicesOf.Get(w)
	if pressure > 0 && len(d.pressure) < maxDown {
		d.pressure[key] = min(pressure, 1)
	} else {
		delete(d.pressure, key)
	}
	Send(w, Event{Key: key, Down: pressure >= pressAt || pressure > releaseAt && slices.Contains(d.held, key)})
}

// SendStick says where a stick is, from -1 to 1 on each axis, with right and up
// positive. Give the raw values: the dead zone is taken out here.
func SendStick(w *entity.World, stick Stick, x, y float64) {
	scale := 0.0
	if length := math.Hypot(x, y); length > deadZone {
		scale = (min(length, 1) - deadZone) / (1 - deadZone) / length
	}
	SendPressure(w, Key(stick+"Left"), -x*scale)
	SendPressure(w, Key(stick+"Right"), x*scale)
	SendPressure(w, Key(stick+"Down"), -y*scale)
	SendPressure(w, Key(stick+"Up"), y*scale)
}

// SendWheel taps [WheelUp] if notches is positive, and [WheelDown] if it is negative.
func SendWheel(w *entity.World, notches float64) {
	key := WheelUp
	if notches < 0 {
		key = WheelDown
	}
	if math.Abs(notches) > 0 {
		Send(w, Event{Key: key, Down: true})
		Send(w, Event{Key: key})
	}
}

// SendPointer says where the mouse is. On a touch screen, give it the first finger.
func SendPointer(w *entity.World, p Pointer) {
	if packed := packPointer(p); packed.finite() {
		devicesOf.Get(w).pointer = packed
	}
}

// A touch is a finger, and where it landed.
type touch struct {
	Finger
	startX, startY float64
}

// An area is a part of the view: left, top, right and bottom, from 0 to 1.
type area [4]float64

func (a area) holds(t touch) bool {
	return t.startX >= a[0] && t.startY >= a[1] && t.startX <= a[2] && t.startY <= a[3]
}

// SendTouch says that a finger has landed, moved or lifted. Until it lifts, it
// works the touch button or stick that it landed on.
func SendTouch(w *entity.World, f Finger) {
	d := devicesOf.Get(w)
	switch i := slices.IndexFunc(d.fingers, func(old touch) bool { return old.ID == f.ID }); {
	case i >= 0 && f.Down:
		d.fingers[i].Finger = f
	case i >= 0:
		d.fingers = slices.Delete(d.fingers, i, i+1)
	case f.Down && len(d.fingers) < maxFingers:
		d.fingers = append(d.fingers, touch{f, f.X, f.Y})
	}
	if p := playerOf(w); p != nil {
		for _, c := range p.table.touch {
			switch i := slices.IndexFunc(d.fingers, c.area.holds); {
			case !c.stick:
				Send(w, Event{Key: Key(c.name), Down: i >= 0})
			case i < 0:
				SendStick(w, Stick(c.name), 0, 0)
			default:
				t := d.fingers[i]
				SendStick(w, Stick(c.name), (t.X-t.startX)/touchReach, (t.startY-t.Y)/touchReach)
			}
		}
	}
	Send(w, Event{Key: Touch, Down: len(d.fingers) > 0})
}
