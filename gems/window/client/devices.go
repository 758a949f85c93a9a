package client

import (
	"math"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/input"
	"github.com/facet-engine/facet/gems/window/internal/scene"
	"github.com/facet-engine/facet/geom"
)

// keyNames gives each key the name that a browser does. It is empty for one that
// stands for two, as Shift does.
var keyNames = func() (names [ebiten.KeyMax + 1]input.Key) {
	for key := range ebiten.KeyMax + 1 {
		switch name := key.String(); {
		case key == ebiten.KeyAlt || key == ebiten.KeyControl || key == ebiten.KeyShift || key == ebiten.KeyMeta:
		case len(name) == 1:
			names[key] = input.Key("Key" + name)
		default:
			names[key] = input.Key(name)
		}
	}
	return names
}()

var mouseButtons = [...]input.Key{
	ebiten.MouseButtonLeft: input.MouseLeft, ebiten.MouseButtonMiddle: input.MouseMiddle, ebiten.MouseButtonRight: input.MouseRight,
	ebiten.MouseButton3: input.MouseBack, ebiten.MouseButton4: input.MouseForward,
}

var sticks = [...]struct {
	name input.Stick
	x, y ebiten.StandardGamepadAxis
}{
	{input.LeftStick, ebiten.StandardGamepadAxisLeftStickHorizontal, ebiten.StandardGamepadAxisLeftStickVertical},
	{input.RightStick, ebiten.StandardGamepadAxisRightStickHorizontal, ebiten.StandardGamepadAxisRightStickVertical},
}

// devices sends what the player does to a world. It sends only changes, so that
// it can share the world with another source, such as the viewer's page.
type devices struct {
	world *entity.World
	scene *scene.Scene

	keys      [ebiten.KeyMax + 1]bool
	buttons   [len(mouseButtons)]bool
	pads      []ebiten.GamepadID
	pressures [ebiten.StandardGamepadButtonMax + 1]float64
	tilts     [len(sticks)]geom.Vec2
	fingers   []input.Finger
	mouse     geom.Vec2 // in the window's pixels
	aim       geom.Vec2 // the same, of the mouse or the first finger, whichever moved last
	pointer   input.Pointer
}

func (d *devices) poll() {
	d.pollPointer()
	for key := range ebiten.KeyMax + 1 {
		d.send(keyNames[key], &d.keys[key], ebiten.IsKeyPressed(key), inpututil.IsKeyJustPressed(key))
	}
	for i, name := range mouseButtons {
		button := ebiten.MouseButton(i)
		d.send(name, &d.buttons[i], ebiten.IsMouseButtonPressed(button), inpututil.IsMouseButtonJustPressed(button))
	}
	if _, notches := ebiten.Wheel(); notches != 0 {
		input.SendWheel(d.world, notches)
	}
	d.pollPads()
}

// send tells of a button's change. One that is pressed anew while it was down has
// come up between two polls.
func (d *devices) send(name input.Key, was *bool, down, anew bool) {
	if name == "" {
		return
	}
	if *was && (anew || !down) {
		input.Send(d.world, input.Event{Key: name})
	}
	if down && (anew || !*was) {
		input.Send(d.world, input.Event{Key: name, Down: true})
	}
	*was = down
}

// pollPads treats all gamepads as one: the farthest press or tilt counts.
func (d *devices) pollPads() {
	d.pads = ebiten.AppendGamepadIDs(d.pads[:0])
	for i, name := range input.PadButtons() { // in Ebitengine's order too
		pressure := 0.0
		for _, pad := range d.pads {
			pressure = math.Max(pressure, ebiten.StandardGamepadButtonValue(pad, ebiten.StandardGamepadButton(i)))
		}
		if pressure != d.pressures[i] {
			d.pressures[i] = pressure
			input.SendPressure(d.world, name, pressure)
		}
	}
	for i, stick := range sticks {
		var tilt geom.Vec2
		for _, pad := range d.pads {
			if v := geom.V2(ebiten.StandardGamepadAxisValue(pad, stick.x), -ebiten.StandardGamepadAxisValue(pad, stick.y)); v.Len() > tilt.Len() {
				tilt = v
			}
		}
		if tilt != d.tilts[i] {
			d.tilts[i] = tilt
			input.SendStick(d.world, stick.name, tilt.X, tilt.Y)
		}
	}
}

func (d *devices) pollPointer() {
	if mouse := geom.V2(ebiten.CursorPositionF()); mouse != d.mouse {
		d.mouse, d.aim = mouse, mouse
	}
	touches := ebiten.AppendTouchIDs(nil)
	if len(touches) > 0 {
		d.aim = geom.V2(ebiten.TouchPositionF(slices.Min(touches)))
	}
	across, world, ok := d.scene.Locate(d.aim.X, d.aim.Y)
	if !ok {
		return
	}
	if p := (input.Pointer{X: across.X, Y: across.Y, World: geom.V3(world.X, world.Y, 0)}); p != d.pointer {
		d.pointer = p
		input.SendPointer(d.world, p)
	}

	for _, f := range d.fingers {
		if f.Down = slices.Contains(touches, ebiten.TouchID(f.ID)); !f.Down {
			input.SendTouch(d.world, f)
		}
	}
	d.fingers = d.fingers[:0]
	for _, id := range touches {
		at, _, _ := d.scene.Locate(ebiten.TouchPositionF(id))
		f := input.Finger{ID: int(id), X: at.X, Y: at.Y, Down: true}
		d.fingers = append(d.fingers, f)
		input.SendTouch(d.world, f)
	}
}
