package input

import (
	"encoding/binary"
	"errors"
	"math"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/geom"
)

// The most actions that a [Frame] holds, and how many of them can be directions.
const (
	maxActions    = 64
	maxDirections = 8
)

// fullTilt is a direction's longest value on an axis, as a frame holds it.
const fullTilt = 127

// A Frame is all the input of one frame. It is a small value, safe to copy, keep
// and compare. The zero value has nothing pressed.
type Frame struct {
	frameData
	player *player
}

// frameData is the part of a frame that is sent.
type frameData struct {
	Held, Before uint64 // a bit for each action: in this frame, and the one before
	Tilts        [maxDirections][2]int8
	Place        packedPointer
}

type packedPointer [5]float32

func packPointer(p Pointer) packedPointer {
	return packedPointer{float32(p.X), float32(p.Y), float32(p.World.X), float32(p.World.Y), float32(p.World.Z)}
}

func (p packedPointer) finite() bool {
	sum := 0.0
	for _, v := range p {
		sum += float64(v)
	}
	return !math.IsNaN(sum) && !math.IsInf(sum, 0)
}

// shorten limits a direction to length 1. One that is not a number becomes zero.
func shorten(x, y float64) (float64, float64) {
	length := math.Hypot(x, y)
	if math.IsNaN(length) || math.IsInf(length, 0) {
		return 0, 0
	}
	return x / max(length, 1), y / max(length, 1)
}

func quantize(v float64) int8 { return int8(math.Round(v * fullTilt)) }

// set gives an action its value. A button is down unless that is zero.
func (f *frameData) set(a *action, tilt [2]int8) {
	if tilt != [2]int8{} {
		f.Held |= a.bit()
	}
	if a.isDirection() {
		f.Tilts[a.direction] = tilt
	}
}

// find stops the world and returns nil if the action is not bound.
func (f Frame) find(a Action) *action {
	if f.player == nil {
		return nil
	}
	found := f.player.table.byName[a]
	if found == nil {
		f.player.handle.Stop(f.player.table.unbound(a, caller()))
	}
	return found
}

// Down is [Action.Down] for this frame.
func (f Frame) Down(a Action) bool { return f.Held&f.find(a).bit() != 0 }

// Pressed is [Action.Pressed] for this frame.
func (f Frame) Pressed(a Action) bool { return f.Held&^f.Before&f.find(a).bit() != 0 }

// Released is [Action.Released] for this frame.
func (f Frame) Released(a Action) bool { return f.Before&^f.Held&f.find(a).bit() != 0 }

// Value is [Action.Value] for this frame.
func (f Frame) Value(a Action) float64 { return f.Vector(a).X }

// Vector is [Action.Vector] for this frame.
func (f Frame) Vector(a Action) geom.Vec3 {
	switch found := f.find(a); {
	case f.Held&found.bit() == 0:
		return geom.Vec3{}
	case !found.isDirection():
		return geom.V3(1, 0, 0)
	default:
		// The squares are summed as integers, so that every processor gets the same bits.
		x, y := int(f.Tilts[found.direction][0]), int(f.Tilts[found.direction][1])
		length := max(math.Sqrt(float64(x*x+y*y)), fullTilt)
		return geom.V3(float64(x)/length, float64(y)/length, 0)
	}
}

// Pointer returns the place of the mouse, or of the first finger.
func (f Frame) Pointer() Pointer {
	p := f.Place
	return Pointer{X: float64(p[0]), Y: float64(p[1]), World: geom.V3(float64(p[2]), float64(p[3]), float64(p[4]))}
}

// AppendBinary appends the frame's 52 bytes, for [DecodeFrame].
func (f Frame) AppendBinary(b []byte) ([]byte, error) {
	return binary.Append(b, binary.LittleEndian, f.frameData)
}

// DecodeFrame reads what [Frame.AppendBinary] wrote in a game with the same
// actions in the same order. Whatever the bytes, the frame's numbers are finite,
// and its directions in range.
func DecodeFrame(w *entity.World, data []byte) (Frame, error) {
	f := Frame{player: playerOf(w)}
	if f.player == nil {
		return f, ErrNotEnabled
	}
	n, err := binary.Decode(data, binary.LittleEndian, &f.frameData)
	if err != nil || n != len(data) || !f.Place.finite() || (f.Held|f.Before)>>len(f.player.table.actions) != 0 {
		return Frame{}, errors.New("the bytes are not a frame of this game's input; check that both sides have the same " + bindingsFile)
	}
	return f, nil
}
