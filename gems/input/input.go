// Package input carries key presses into a world. Whatever owns the keyboard,
// such as the editor's viewport or a window library, calls [Send]. Components
// listen on [Bus], or ask [Down] during a tick.
//
// The keys that are down are not part of a snapshot.
package input

import (
	"slices"

	"github.com/facet-engine/facet/entity"
)

// A Key names a place on the keyboard, whatever is printed on it. The names are
// those of a browser's KeyboardEvent.code, so any that it gives will do.
type Key string

// Keys that games often use.
const (
	KeyW       Key = "KeyW"
	KeyA       Key = "KeyA"
	KeyS       Key = "KeyS"
	KeyD       Key = "KeyD"
	ArrowUp    Key = "ArrowUp"
	ArrowDown  Key = "ArrowDown"
	ArrowLeft  Key = "ArrowLeft"
	ArrowRight Key = "ArrowRight"
	Space      Key = "Space"
	Enter      Key = "Enter"
	Escape     Key = "Escape"
)

// maxDown is more keys than a keyboard has.
const maxDown = 256

// An Event is a key going down or coming up.
type Event struct {
	Key  Key
	Down bool
}

// A Handler hears of keys.
type Handler interface {
	OnKey(Event)
}

// Bus tells of each change of a key, after [Down] has taken it into account.
var Bus = entity.NewWorldBus[Handler]("Input")

// Send records an event and dispatches it. One that changes nothing, such as a
// keyboard's repeat, is dropped, as is a press while 256 keys are down. From
// another goroutine, wrap it in [entity.Handle.Post].
func Send(w *entity.World, event Event) {
	keys := &devicesOf.Get(w).held
	switch i := slices.Index(*keys, event.Key); {
	case event.Down && i < 0 && len(*keys) < maxDown:
		*keys = append(*keys, event.Key)
	case !event.Down && i >= 0:
		*keys = slices.Delete(*keys, i, i+1)
	default:
		return
	}
	for handler := range Bus.All(w) {
		handler.OnKey(event)
	}
}

// ReleaseAll lets go of every key, as when a window loses the focus.
func ReleaseAll(w *entity.World) {
	d := devicesOf.Get(w)
	clear(d.pressure)
	d.fingers = nil
	for _, key := range slices.Clone(devicesOf.Get(w).held) {
		Send(w, Event{Key: key})
	}
}

// Down reports whether a key is down.
func Down(w *entity.World, key Key) bool { return slices.Contains(devicesOf.Get(w).held, key) }

// Axis returns -1 while only the first key is down, 1 while only the second is, and else 0.
func Axis(w *entity.World, negative, positive Key) (value float64) {
	if Down(w, negative) {
		value--
	}
	if Down(w, positive) {
		value++
	}
	return value
}
